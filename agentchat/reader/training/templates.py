"""Makes labelled messages, and values to swap into others, from the phrasings in prompts/templates."""

import re
from functools import cache
from random import Random

from agentchat.locations import resource_dir
from agentchat.reader.notation import numbered_lines

_CHOICE = re.compile(r"\(([^()]*)\)")
_BAR_OUTSIDE_MARK = re.compile(r"\|(?![^\[\]]*\])")
_REFERENCE = re.compile(r"\{([a-z_]+)((?: [a-z_]+)*)\}")


@cache
def sections() -> dict[str, list[str]]:
    """A section's name -> its lines, each repeated by its weight."""
    found: dict[str, list[str]] = {}
    lines: list[str] = []
    for path in sorted((resource_dir("prompts") / "templates").glob("*.txt")):
        for _, line in numbered_lines(path):
            if line.startswith("== "):
                lines = found.setdefault(line[3:], [])
            elif weighted := re.fullmatch(r"(\d+)\*(.*)", line):
                lines += [weighted[2].strip()] * int(weighted[1])
            else:
                lines.append(line)
    return found


def expand(section: str, random: Random, arguments: tuple[str, ...] = ()) -> str:
    line = random.choice(sections()[section])
    line = re.sub(r"@(\d)", lambda match: arguments[int(match[1]) - 1], line)
    while _CHOICE.search(line):
        line = _CHOICE.sub(lambda match: random.choice(_BAR_OUTSIDE_MARK.split(match[1])), line)
    line = _REFERENCE.sub(lambda match: expand(match[1], random, tuple(match[2].split())), line)
    return re.sub(r" +(?=[ ,.?:|])|(?<=\[) +", "", line).strip()
