"""Slash commands: any tool called directly, with no language model. `/generate hover=150 propellers=6`."""

import re
from typing import Any, NamedTuple

from agentchat.reader.quantities import parse_bound, parse_quantity
from agentchat.calls import TOOLS, Call, validate
from agentchat.design.figures import FIGURE_NAMES, FIGURES
from agentchat.parts.records import CATALOGUE
from agentchat.design.validation import nearest
from agentchat.errors import AgentchatError

QUANTITY_NAMES = {"payload": "payload_kg", "altitude": "altitude_m"}
EXAMPLES = {
    "generate": "hover=150 propellers=6 mass=..3kg",
    "refine": "distance=+20% keep=motor",
    "edit": "arm_length=+5cm",
    "evaluate": "payload=500g altitude=2000",
    "sweep": "battery",
    "fill": "motor",
    "lookup": "18 inch propellers",
    "compare": "1 3",
    "select": "2",
    "undo": "",
    "save": "hex.stl",
    "help": "",
}
SETTING = re.compile(r"(?:^|\s)(\w+)\s*=\s*")
RELATIVE = re.compile(
    r"(?P<percent>[-+]\d+(?:\.\d+)?)\s*%|[x*](?P<factor>\d+(?:\.\d+)?)|(?P<sign>[-+])(?P<amount>.+)"
)


class Command(NamedTuple):
    tool: str
    description: str
    example: str


COMMANDS = {
    name: Command(tool, schema["description"], f"/{name} {example}".strip())
    for name, example in EXAMPLES.items()
    for tool, schema in TOOLS.items()
    if tool.partition("_")[0] == name
}


def is_command(message: str) -> bool:
    """False for a path such as /home/me/tree.json."""
    return bool(re.match(r"\s*/\w*(\s|$)", message))


def parse_command(message: str) -> Call:
    name, _, rest = " ".join(message.split())[1:].partition(" ")
    name = name.lower().partition("_")[0]
    if name not in COMMANDS:
        raise AgentchatError(f"There is no /{name}. Nearest: {nearest(name, [f'/{c}' for c in COMMANDS])}.")
    try:
        call = Call(
            COMMANDS[name].tool, _arguments(name, message.strip()[1:].split(None, 1)[1]) if rest else {}
        )
    except (ValueError, KeyError):
        raise AgentchatError(f"Cannot read that. For example: {COMMANDS[name].example}") from None
    validate(call)
    return call


def completions(text: str) -> list[str]:
    """Whole lines that a partly typed command could become."""
    name, space, _ = text[1:].partition(" ")
    if not text.startswith("/") or not space:
        return [f"/{command} " for command in COMMANDS if text and f"/{command}".startswith(text)]
    head, _, word = text.rpartition(" ")
    return [f"{head} {option}" for option in _words(name) if option.startswith(word) and option != word]


def _words(name: str) -> list[str]:
    properties = TOOLS[COMMANDS[name].tool]["properties"] if name in COMMANDS else {}
    words = []
    for key, schema in properties.items():
        if key in ("over", "redo"):
            words += schema["enum"]
        elif key in ("require", "parts", "field"):
            names = FIGURE_NAMES if key == "require" else CATALOGUE if key == "parts" else schema["enum"]
            words += [f"{setting}=" for setting in names]
        elif key in ("maximize", "minimize", "drop", "keep"):
            words += [f"{key}={value}" for value in (CATALOGUE if key == "keep" else FIGURE_NAMES)]
        elif key in ("payload_kg", "altitude_m", "count"):
            words.append(key.partition("_")[0] + "=")
    return words


def figure_named(word: str) -> str:
    """Raises KeyError for a word that is no figure."""
    return word if word in FIGURES else FIGURE_NAMES[word.lower()]


def _arguments(name: str, text: str) -> dict[str, Any]:
    match name:
        case "sweep" | "fill":
            return {"over" if name == "sweep" else "redo": text.lower()}
        case "lookup":
            return {"query": text}
        case "select":
            return {"design": int(text)}
        case "compare":
            return {"designs": [int(word) for word in text.replace(",", " ").split()]}
        case "save":
            return (
                {"format": text.lower()}
                if text.lower() in ("json", "stl", "csv")
                else {"path": text.strip("\"'")}
            )
    before, *pieces = SETTING.split(text)
    settings = [
        (key.lower(), value.strip(" ,\"'")) for key, value in zip(pieces[::2], pieces[1::2], strict=True)
    ]
    if before.strip() or len(dict(settings)) < len(settings):
        raise ValueError(text)
    if name == "edit":
        ((field, value),) = settings
        return {"field": field, **_edit(field, value)}
    arguments: dict[str, Any] = {}
    for key, value in settings:
        _add_setting(arguments, key, value)
    return arguments


def _add_setting(arguments: dict[str, Any], key: str, value: str) -> None:
    if (quantity := QUANTITY_NAMES.get(key, key)) in QUANTITY_NAMES.values():
        arguments[quantity] = parse_quantity(value, quantity)
    elif key in CATALOGUE:
        arguments.setdefault("parts", {})[key] = value
    elif key in ("maximize", "minimize"):
        arguments[key] = figure_named(value)
    elif key in ("drop", "keep"):
        words = value.replace(",", " ").split()
        arguments[key] = words if key == "keep" else [figure_named(word) for word in words]
    elif key == "count":
        arguments[key] = int(value)
    elif relative := _relative(value, figure := figure_named(key)):
        arguments.setdefault({"factor": "scale", "by": "change"}[relative[0]], {})[figure] = relative[1]
    else:
        arguments.setdefault("require", {})[figure] = parse_bound(value, figure)


def _edit(field: str, value: str) -> dict[str, Any]:
    if field in CATALOGUE:
        return {"value": value}
    if field == "battery_count":
        return {"value": int(value)}
    key, number = _relative(value, "span_mm") or ("value", parse_quantity(value, "span_mm"))
    return {key: number}


def _relative(value: str, figure: str) -> tuple[str, float] | None:
    """`+20%` and `x1.2` are factors; `+5cm` is an amount."""
    if not (match := RELATIVE.fullmatch(value)):
        return None
    if match["sign"]:
        return "by", parse_quantity(match["amount"], figure) * (-1 if match["sign"] == "-" else 1)
    return "factor", 1 + float(match["percent"]) / 100 if match["percent"] else float(match["factor"])
