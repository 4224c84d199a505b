"""The notation for labelled messages, which prompts/README.md explains."""

import re
from dataclasses import dataclass
from pathlib import Path

from agentchat.errors import AgentchatError
from agentchat.reader.labels import STEP_LABELS, Label
from agentchat.reader.steps import Mark, Step

MARK = re.compile(r"\[([^\[\]|]+)\|([a-z_ /]+)\]")
_STEP_OR_MARK = re.compile(rf"<([a-z]+(?: [a-z]+)?)> ?|{MARK.pattern}")


@dataclass(frozen=True)
class Example:
    context: str  # N: no design yet; D: a current design; A: either
    message: str
    steps: list[Step]


def parse_example(line: str) -> Example:
    if not re.match(r"[NDA] <[a-z]", line):
        raise AgentchatError("a line starts with N, D or A, and then a <step>")
    message, steps = parse_steps(line[2:].replace("\\n", "\n"))
    if re.search(r"\|[a-z_ /]+\]|\[[^\]]*\|", message):
        raise AgentchatError("a mark is not closed, or is inside another")
    return Example(line[0], message, steps)


def parse_steps(labelled: str) -> tuple[str, list[Step]]:
    """The message without its labels, and its steps."""
    message, position = "", 0
    steps: list[Step] = []
    for match in _STEP_OR_MARK.finditer(labelled):
        message += labelled[position : match.start()]
        position = match.end()
        kind, words, label_text = match.groups()
        if kind:
            if kind not in STEP_LABELS:
                raise AgentchatError(f"there is no step <{kind}>")
            steps.append(Step(kind, len(message)))
            continue
        labels = [Label.parse(text) for text in label_text.split("/")]
        for label in labels:
            if label not in STEP_LABELS[steps[-1].kind]:
                raise AgentchatError(f"<{steps[-1].kind}> takes no label '{label}'")
        steps[-1].marks.append(Mark(len(message), len(message) + len(words), *labels[:2]))
        message += words
    return message + labelled[position:], steps


def numbered_lines(path: Path) -> list[tuple[int, str]]:
    lines = enumerate(path.read_text(encoding="utf-8").splitlines(), start=1)
    return [(number, line.strip()) for number, line in lines if line.strip() and not line.startswith("#")]
