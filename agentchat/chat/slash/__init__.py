"""Slash commands: any tool called directly, with no language model. `/generate hover=150 propellers=6`."""

import re
from typing import NamedTuple

from agentchat.calls import TOOLS, Call, validate
from agentchat.chat.slash.arguments import arguments_of
from agentchat.chat.slash.names import options_of
from agentchat.chat.slash.values import Unreadable
from agentchat.design.validation import nearest
from agentchat.errors import AgentchatError

TOOL_EXAMPLES = {
    "generate": ("generate_design", "hover=15min payload=1kg propellers=4 mass=..4kg"),
    "refine": ("refine_design", "range=+20% keep=motor"),
    "edit": ("edit_design", "arm_length=+5cm"),
    "check": ("check_build", "propellers=4 motor=2216 920KV propeller=1045 battery=4S 5000mAh mass=1.6kg"),
    "evaluate": ("evaluate_design", "payload=500g altitude=2000"),
    "explain": ("explain_design", "limits"),
    "sweep": ("sweep_design", "battery"),
    "tradeoff": ("explore_tradeoff", "hover cost payload=1kg"),
    "fill": ("fill_masks", "motor"),
    "lookup": ("lookup_component", "18 inch propellers"),
    "compare": ("compare_designs", "1 3"),
    "select": ("select_design", "2"),
    "undo": ("undo", ""),
    "save": ("save_design", "hex.stl"),
    "help": ("help", ""),
}
OTHER_EXAMPLES = {
    "bench": ("One rotor's thrust table.", "motor=2216 920KV propeller=1045 voltage=14.8"),
    "tree": ("Print a design's JSON tree.", "design=1"),
    "world": ("Choose the world of new designs: real or aircraftverse.", "aircraftverse"),
    "units": ("Choose the units of replies: metric, imperial or auto.", "imperial"),
}


class Command(NamedTuple):
    tool: str
    description: str
    example: str


COMMANDS = {
    name: Command(tool, TOOLS[tool]["description"], f"/{name} {example}".strip())
    for name, (tool, example) in TOOL_EXAMPLES.items()
} | {name: Command(name, words, f"/{name} {example}") for name, (words, example) in OTHER_EXAMPLES.items()}
NAMES = {name: name for name in COMMANDS} | {command.tool: name for name, command in COMMANDS.items()}
NEXT_COMMAND = re.compile(r"[;\n]\s*(?=/\w+(?:[\s;]|$))")


def is_command(message: str) -> bool:
    """False for a path such as /home/me/tree.json."""
    return bool(re.match(r"\s*/\w*([\s;]|$)", message))


def parse_commands(message: str) -> list[Call]:
    """Commands on lines of their own, or with a semicolon between them, are the steps of one turn."""
    return [call for line in NEXT_COMMAND.split(message) for call in _parse(line)]


def command_at(message: str, position: int) -> str | None:
    """The name of the command that this place in the message belongs to."""
    return NAMES.get(_split(NEXT_COMMAND.split(message[:position])[-1])[0])


def completions(text: str) -> list[str]:
    """Whole lines that a partly typed command could become."""
    name, space, _ = text[1:].partition(" ")
    if not text.startswith("/") or not space:
        return [f"/{command} " for command in COMMANDS if text and f"/{command}".startswith(text)]
    head, _, word = text.rpartition(" ")
    options = options_of(COMMANDS[name].tool) if name in COMMANDS else []
    return [f"{head} {option}" for option in options if option.startswith(word) and option != word]


def _split(line: str) -> tuple[str, str]:
    name, *rest = line.strip().removesuffix(";")[1:].split(None, 1) or [""]
    return name.lower() or "help", "".join(rest)


def _parse(line: str) -> list[Call]:
    name, text = _split(line)
    if name not in NAMES:
        raise AgentchatError(f"There is no /{name}. Nearest: {nearest(name, [f'/{c}' for c in COMMANDS])}.")
    command = COMMANDS[NAMES[name]]
    try:
        calls = [Call(command.tool, arguments) for arguments in arguments_of(command.tool, text)]
    except Unreadable as error:
        raise AgentchatError(f"/{NAMES[name]} {error} For example: {command.example}") from None
    if command.tool in TOOLS:
        for call in calls:
            validate(call)
    return calls
