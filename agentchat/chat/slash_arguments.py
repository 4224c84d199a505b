"""What follows a slash command's name: bare words, then `name=value` settings.

The settings that a command takes follow from its tool's schema, `FIGURES` and `CONDITIONS`.
"""

import re
from collections.abc import Collection
from typing import Any

from agentchat.calls import TOOLS
from agentchat.chat.understood import listed
from agentchat.design.conditions import CONDITIONS
from agentchat.design.figures import FIGURE_NAMES, FIGURES
from agentchat.design.grammar import WORLD_NAMES
from agentchat.design.units import SYSTEMS
from agentchat.design.validation import nearest
from agentchat.parts.records import PART_KINDS
from agentchat.reader.quantities import parse_bound, parse_quantity

Arguments = dict[str, Any]
# The arguments of the commands that are no tool, as a schema would have them.
OTHER_PROPERTIES: dict[str, Arguments] = {
    "bench": {"parts": {}, "voltage_v": {}, "altitude_m": {}},
    "tree": {"design": {}},
    "world": {"world": {"enum": WORLD_NAMES}},
    "units": {"units": {"enum": (*SYSTEMS, "auto")}},
}
# The argument that a command's bare words are.
BARE = {
    "evaluate_design": "figures",
    "explain_design": "topic",
    "sweep_design": "over",
    "explore_tradeoff": "between",
    "fill_masks": "redo",
    "compare_designs": "designs",
    "select_design": "design",
    "tree": "design",
    "world": "world",
    "units": "units",
}
SHORT_NAMES = {name: condition.word for name, condition in CONDITIONS.items()} | {
    "mass_kg": "mass",
    "dry_mass_kg": "dry_mass",
    "wheelbase_mm": "wheelbase",
    "battery_count": "batteries",
    "voltage_v": "voltage",
}
UNNAMED = ("require", "scale", "change", "parts", "exclude", "field", "value", "factor", "by")
NEEDED = {"bench": ("motor", "propeller", "voltage")}
TRUTHS = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}
SETTING = re.compile(r"(?:^|\s)([\w-]+)\s*=\s*")
BARE_FLAG = re.compile(r"(?<![^\s])(returns[_-]empty|extreme|motor[_-]out)(?![^\s])(?!\s*=)", re.I)
RELATIVE = re.compile(
    r"(?P<percent>[-+]\d+(?:\.\d+)?)\s*%|[x*](?P<factor>\d+(?:\.\d+)?)|(?P<sign>[-+])(?P<amount>.+)"
)
SAVE_SETTING = re.compile(r"(?:^|\s)(design|format)\s*=\s*(\S+)", re.I)


class Unreadable(Exception):
    """Its text follows the command's name."""


def arguments_of(tool: str, text: str) -> list[Arguments]:
    """Those of each call that the command makes: `/edit` makes one for each thing that it changes."""
    if tool == "lookup_component":
        if not text:
            raise Unreadable("needs a name or a description.")
        return [{"query": text}]
    if tool == "save_design":
        return [_save(text)]
    settings = _settings(tool, text)
    required = [*NEEDED.get(tool, ()), *TOOLS.get(tool, {}).get("required", ())]
    if tool == "edit_design":
        return _edits(settings)
    if missing := [name for name in required if name not in settings]:
        choices = _bare_options(tool) if missing == [BARE.get(tool)] else []
        wanted = f"one of {listed(choices, last='or')}" if choices else f"the {listed(missing)}"
        raise Unreadable("needs two figures." if missing == ["between"] else f"needs {wanted}.")
    arguments: Arguments = {}
    for name, value in settings.items():
        _add(arguments, tool, name, value)
    return [arguments]


def options_of(tool: str) -> list[str]:
    """What Tab can complete."""
    options = _bare_options(tool)
    for name in _setting_names(tool):
        if name == BARE.get(tool):
            continue
        schema = _properties(tool).get(name, {})
        values = _choices(schema)
        options += [f"{name}={value}" for value in values] or [f"{name}="]
    return options


def _properties(tool: str) -> Arguments:
    return OTHER_PROPERTIES.get(tool) or TOOLS[tool]["properties"]


def _choices(schema: Arguments) -> list[str]:
    values = schema.get("items", schema.get("anyOf", [schema])[0]).get("enum", ())
    return list(FIGURE_NAMES) if set(values) == set(FIGURES) else list(values)


def _bare_options(tool: str) -> list[str]:
    if tool == "compare_designs":
        return ["all"]
    key = "format" if tool == "save_design" else BARE.get(tool)
    return _choices(_properties(tool)[key]) if key else []


def _setting_names(tool: str) -> list[str]:
    properties = _properties(tool)
    names = list(FIGURE_NAMES) if "require" in properties else []
    names += properties.get("field", {}).get("enum", ())
    if "parts" in properties:
        names += PART_KINDS[:2] if tool == "bench" else PART_KINDS
    if "exclude" in properties:
        names += [f"exclude_{kind}" for kind in PART_KINDS]
    return names + [SHORT_NAMES.get(key, key) for key in properties if key not in UNNAMED]


def _settings(tool: str, text: str) -> dict[str, str]:
    """By their short names. The bare words are under the name of the argument that they are."""
    known = _setting_names(tool)
    text = BARE_FLAG.sub(lambda flag: f"{flag[0]}=yes" if _key(flag[0]) in known else flag[0], text)
    bare, *pieces = SETTING.split(text)
    pairs = [(_short_name(key, known), value) for key, value in zip(pieces[::2], pieces[1::2], strict=True)]
    if bare.strip():
        if tool not in BARE:
            raise Unreadable(
                f"cannot read “{bare.strip()}”; it takes {'name=value' if known else 'nothing'}."
            )
        pairs.insert(0, (BARE[tool], bare))
    settings = {}
    for name, value in pairs:
        if name in settings:
            raise Unreadable(f"was given {name} twice.")
        settings[name] = _unquoted(value.strip(" ,\t\r\n"))
    return settings


def _key(word: str) -> str:
    return word.lower().replace("-", "_")


def _short_name(word: str, known: list[str]) -> str:
    key = _key(word)
    spellings = [key, SHORT_NAMES.get(key), FIGURES[key].word if key in FIGURES else None]
    spellings += [long for long, short in SHORT_NAMES.items() if short == key]
    for spelling in spellings:
        if spelling in known:
            return spelling
    advice = f" Nearest: {nearest(key, known)}." if known else ""
    raise Unreadable(f"does not take {word}.{advice}")


def _unquoted(text: str) -> str:
    """A lone closing quote stays: it means inches."""
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text


def _add(arguments: Arguments, tool: str, name: str, value: str) -> None:
    properties = _properties(tool)
    key = next((key for key in properties if SHORT_NAMES.get(key, key) == name), None)
    if name in PART_KINDS:
        arguments.setdefault("parts", {})[name] = value
    elif name.startswith("exclude_"):
        arguments.setdefault("exclude", {})[name.removeprefix("exclude_")] = value
    elif key == "designs" and value.lower() == "all":
        arguments["all"] = True
    elif key:
        arguments[key] = _value(key, properties[key], value)
    elif FIGURES[figure := FIGURE_NAMES[name]].is_yes_or_no and value.lower() in TRUTHS:
        arguments.setdefault("require", {})[figure] = {"min": 1} if _truth(value) else {"min": 0}
    elif relative := _relative(value, figure):
        if "scale" not in properties:
            raise Unreadable(
                f"has no present {FIGURES[figure].label} to change; give the value that you want."
            )
        arguments.setdefault("scale" if relative[0] == "factor" else "change", {})[figure] = relative[1]
    else:
        arguments.setdefault("require", {})[figure] = parse_bound(value, figure)


def _value(key: str, schema: Arguments, text: str) -> Any:
    words = text.replace(",", " ").split()
    if key in ("figures", "between", "drop"):
        return [_figure(word) for word in words]
    if key in ("maximize", "minimize"):
        return _figure(text)
    if key in ("keep", "redo"):
        chosen = [_one_of(word, _choices(schema)) for word in words]
        return chosen[0] if key == "redo" and len(chosen) == 1 else chosen
    if key == "topic":  # what follows says which figure or part is meant
        return _one_of(words[0] if words else "", schema["enum"])
    if "enum" in schema:
        return _one_of(text, schema["enum"])
    if schema.get("type") == "boolean":
        return _truth(text)
    if key == "designs":
        return [_whole(word) for word in words]
    if key == "design" or schema.get("type") == "integer":
        return _whole(text)
    if key == "payload_kg" and text.startswith("+"):
        raise Unreadable("takes the whole payload, not a change in it.")
    return parse_quantity(text, key)


def _figure(word: str) -> str:
    return word if word in FIGURES else FIGURE_NAMES[_one_of(word, FIGURE_NAMES)]


def _one_of(word: str, choices: Collection[str]) -> str:
    for spelling in (_key(word), _key(word).removesuffix("s")):
        if spelling in choices:
            return spelling
    raise Unreadable(f"does not know “{word}”; it takes {listed(list(choices), last='or')}.")


def _truth(text: str) -> bool:
    if text.lower() not in TRUTHS:
        raise Unreadable(f"needs yes or no, not “{text}”.")
    return TRUTHS[text.lower()]


def _whole(text: str) -> int:
    if not re.fullmatch(r"#?[0-9]{1,9}", text):
        raise Unreadable(f"needs a whole number, not “{text}”.")
    return int(text.removeprefix("#"))


def _relative(value: str, name: str) -> tuple[str, float] | None:
    """`+20%` and `x1.2` are factors; `+5cm` is an amount."""
    if not (match := RELATIVE.fullmatch(value)):
        return None
    if match["sign"]:
        amount = parse_quantity(match["amount"], name)
        return "by", -amount if match["sign"] == "-" else amount
    return "factor", 1 + float(match["percent"]) / 100 if match["percent"] else float(match["factor"])


def _edits(settings: dict[str, str]) -> list[Arguments]:
    design = settings.pop("design", None)
    edits = [{"field": field, **_edit(field, value)} for field, value in settings.items()]
    if not edits:
        raise Unreadable("needs something to change.")
    if design:
        edits[0]["design"] = _whole(design)  # each later edit works on the one before
    return edits


def _edit(field: str, value: str) -> Arguments:
    if field in PART_KINDS and not value.endswith("%"):
        return {"value": value}
    key, number = _relative(value, field) or (
        "value",
        value if field in PART_KINDS else parse_quantity(value, field),
    )
    is_whole = field == "battery_count" and key != "factor" and float(number).is_integer()
    return {key: int(number) if is_whole else number}


def _save(text: str) -> Arguments:
    arguments: Arguments = {}
    formats = _bare_options("save_design")
    for name, value in SAVE_SETTING.findall(text):
        arguments[name.lower()] = _whole(value) if name.lower() == "design" else _one_of(value, formats)
    rest = re.sub(r"^(as|to|into)\s+|^path\s*=\s*", "", SAVE_SETTING.sub("", text).strip())
    first, _, after = rest.partition(" ")
    if first.lower() in formats:
        arguments["format"], rest = first.lower(), re.sub(r"^(as|to|into)\s+", "", after.strip())
    return arguments | {"path": _unquoted(rest)} if rest else arguments
