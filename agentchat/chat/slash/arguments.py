"""What follows a command's name: bare words, then `name=value` settings."""

import re

from agentchat.calls import TOOLS
from agentchat.chat.slash.names import (
    BARE,
    SHORT_NAMES,
    Arguments,
    bare_options,
    properties_of,
    setting_names,
)
from agentchat.chat.slash.values import (
    TRUTHS,
    Unreadable,
    as_key,
    one_of,
    read_relative,
    read_truth,
    read_value,
    read_whole,
    unquoted,
)
from agentchat.design.figures import FIGURE_NAMES, FIGURES
from agentchat.design.validation import nearest
from agentchat.parts.records import PART_KINDS
from agentchat.reader.quantities import parse_bound, parse_quantity
from agentchat.words import listed

NEEDED = {"bench": ("motor", "propeller", "voltage")}
SETTING = re.compile(r"(?:^|\s)([\w-]+)\s*=\s*")
BARE_FLAG = re.compile(r"(?<![^\s])(returns[_-]empty|extreme|motor[_-]out)(?![^\s])(?!\s*=)", re.I)
SAVE_SETTING = re.compile(r"(?:^|\s)(design|format)\s*=\s*(\S+)", re.I)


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
        choices = bare_options(tool) if missing == [BARE.get(tool)] else []
        wanted = f"one of {listed(choices, last='or')}" if choices else f"the {listed(missing)}"
        raise Unreadable("needs two figures." if missing == ["between"] else f"needs {wanted}.")
    arguments: Arguments = {}
    for name, value in settings.items():
        _add(arguments, tool, name, value)
    return [arguments]


def _settings(tool: str, text: str) -> dict[str, str]:
    """By their short names. The bare words are under the name of the argument that they are."""
    known = setting_names(tool)

    def as_setting(flag: re.Match[str]) -> str:
        is_bare_figure = tool in BARE and as_key(flag[0]) in FIGURES and "=" not in text[: flag.start()]
        return f"{flag[0]}=yes" if as_key(flag[0]) in known and not is_bare_figure else flag[0]

    bare, *pieces = SETTING.split(BARE_FLAG.sub(as_setting, text))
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
        settings[name] = unquoted(value.strip(" ,\t\r\n"))
    return settings


def _short_name(word: str, known: list[str]) -> str:
    key = as_key(word)
    spellings = [key, SHORT_NAMES.get(key), FIGURES[key].word if key in FIGURES else None]
    spellings += [long for long, short in SHORT_NAMES.items() if short == key]
    for spelling in spellings:
        if spelling in known:
            return spelling
    advice = f" Nearest: {nearest(key, known)}." if known else ""
    raise Unreadable(f"does not take {word}.{advice}")


def _add(arguments: Arguments, tool: str, name: str, value: str) -> None:
    properties = properties_of(tool)
    key = next((key for key in properties if SHORT_NAMES.get(key, key) == name), None)
    if name in PART_KINDS:
        arguments.setdefault("parts", {})[name] = value
    elif name.startswith("exclude_"):
        arguments.setdefault("exclude", {})[name.removeprefix("exclude_")] = value
    elif key == "designs" and value.lower() == "all":
        arguments["all"] = True
    elif key:
        arguments[key] = read_value(key, properties[key], value)
    elif FIGURES[figure := FIGURE_NAMES[name]].is_yes_or_no and value.lower() in TRUTHS:
        arguments.setdefault("require", {})[figure] = {"min": 1} if read_truth(value) else {"min": 0}
    elif relative := read_relative(value, figure):
        if "scale" not in properties:
            raise Unreadable(
                f"has no present {FIGURES[figure].label} to change; give the value that you want."
            )
        arguments.setdefault("scale" if relative[0] == "factor" else "change", {})[figure] = relative[1]
    else:
        arguments.setdefault("require", {})[figure] = parse_bound(value, figure)


def _edits(settings: dict[str, str]) -> list[Arguments]:
    design = settings.pop("design", None)
    edits = [{"field": field, **_edit(field, value)} for field, value in settings.items()]
    if not edits:
        raise Unreadable("needs something to change.")
    if design:
        edits[0]["design"] = read_whole(design)  # each later edit works on the one before
    return edits


def _edit(field: str, value: str) -> Arguments:
    if field in PART_KINDS and not value.endswith("%"):
        return {"value": value}
    key, number = read_relative(value, field) or (
        "value",
        value if field in PART_KINDS else parse_quantity(value, field),
    )
    is_whole = field == "battery_count" and key != "factor" and float(number).is_integer()
    return {key: int(number) if is_whole else number}


def _save(text: str) -> Arguments:
    arguments: Arguments = {}
    formats = bare_options("save_design")
    for name, value in SAVE_SETTING.findall(text):
        arguments[name.lower()] = read_whole(value) if name.lower() == "design" else one_of(value, formats)
    rest = re.sub(r"^(as|to|into)\s+|^path\s*=\s*", "", SAVE_SETTING.sub("", text).strip())
    first, _, after = rest.partition(" ")
    if first.lower() in formats:
        arguments["format"], rest = first.lower(), re.sub(r"^(as|to|into)\s+", "", after.strip())
    return arguments | {"path": unquoted(rest)} if rest else arguments
