"""Makes training messages from the phrasings in `prompts/router/`. The README beside it has the notation."""

import random
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache

from agentchat.reader.grammar import SKIP, Phrase, marked_phrases, unmarked_phrases
from agentchat.reader.marks import Mark, find_marks
from agentchat.calls import TOOLS
from agentchat.locations import resource_dir

_CHOICE = re.compile(r"\(([^()]*)\)")
_REFERENCE = re.compile(r"<([a-z_]+)((?: [a-z_]+)*)>")
_LABELLED = re.compile(r"\{([^{}=]*)= ([a-z_ ]+)\}")


@dataclass(frozen=True)
class Example:
    """A message and the answer to it."""

    message: str
    has_design: bool
    tool: str
    marks: list[Mark]
    marked: list[Phrase]  # One for each mark.
    unmarked: list[Phrase]


@cache
def sections() -> dict[str, list[str]]:
    """Section name -> its lines, each repeated by its weight."""
    found: dict[str, list[str]] = {}
    lines: list[str] = []
    for path in sorted((resource_dir("prompts") / "router").glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("## "):
                lines = found.setdefault(line[3:], [])
            elif weighted := re.fullmatch(r"(\d+)\*(.*)", line):
                lines += [weighted[2].strip()] * int(weighted[1])
            elif line and not line.startswith("# "):
                lines.append(line)
    return found


def lexicon() -> Counter[str]:
    """How often the material uses each word."""
    text = " ".join(line for lines in sections().values() for line in lines)
    text = re.sub(r"= [a-z_ ]+\}|<[a-z_$0-9 ]+>", " ", text)
    return Counter(re.findall(r"[a-z]{2,}", text.lower()))


def expand(section: str, arguments: list[str], rng: random.Random) -> str:
    line = rng.choice(sections()[section])
    line = re.sub(r"\$(\d)\b", lambda match: arguments[int(match[1]) - 1], line)
    while _CHOICE.search(line):
        line = _CHOICE.sub(lambda match: rng.choice(match[1].split("|")), line)
    return _REFERENCE.sub(lambda match: expand(match[1], match[2].split(), rng), line)


def read_example(labelled: str) -> Example | None:
    """The example that an expanded line describes; None if marks or grammar cannot express its labels."""
    message, position = "", 0
    spans: list[tuple[range, Phrase]] = []
    labelled = " ".join(labelled.split())
    for match in _LABELLED.finditer(labelled):
        message = (message + labelled[position : match.start()]).rstrip(" ") + " " * (
            labelled[position : match.start()].endswith(" ")
        )
        text = match[1].strip()
        spans.append((range(len(message), len(message) + len(text)), tuple(match[2].split())))
        message, position = message + text, match.end()
    message += labelled[position:]

    tool, *unmarked = dict.fromkeys(phrase for span, phrase in spans if not span)
    has_design = ("no_design",) not in unmarked
    unmarked = [phrase for phrase in unmarked if phrase != ("no_design",)]
    marks = find_marks(message)
    marked = [next((phrase for span, phrase in spans if mark.end - 1 in span), SKIP) for mark in marks]
    is_expressible = (
        tool[0] in TOOLS
        and marked.count(SKIP) + sum(1 for span, _ in spans if span) == len(marks)
        and all(phrase in marked_phrases(tool[0], m.kind) for m, phrase in zip(marks, marked, strict=True))
        and all(phrase in unmarked_phrases(tool[0]) for phrase in unmarked)
    )
    return Example(message, has_design, tool[0], marks, marked, unmarked) if is_expressible else None


def draw_example(rng: random.Random) -> Example:
    while True:
        if example := read_example(expand("message", [], rng)):
            return example
