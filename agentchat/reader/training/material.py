"""The messages in prompts/messages. Run this module on such files to check them."""

import re
import sys
from collections import Counter
from pathlib import Path

from agentchat.calls import validate
from agentchat.errors import AgentchatError
from agentchat.locations import resource_dir
from agentchat.reader.calls import Plan, make_plan
from agentchat.reader.notation import numbered_lines, parse_example

_LEAST_USES = 3  # A rarer word may itself be a typing slip.


def written_lines() -> list[str]:
    paths = sorted((resource_dir("prompts") / "messages").glob("*.txt"))
    return [line for path in paths for _, line in numbered_lines(path)]


def lexicon_of(lines: list[str]) -> list[str]:
    """Their words, the commonest first."""
    text = " ".join(parse_example(line).message for line in lines)
    uses = Counter(re.findall(r"[a-z]{2,}", text.lower()))
    return [word for word, count in uses.most_common() if count >= _LEAST_USES]


def plan_of(line: str) -> Plan:
    """Raises AgentchatError unless the line's labels make valid calls."""
    example = parse_example(line)
    plan = make_plan(example.message, example.steps)
    for mark in plan.unread:
        raise AgentchatError(f"'{example.message[mark.start : mark.end]}' holds no value for '{mark.label}'")
    for first, _ in plan.clashes:
        raise AgentchatError(f"'{first.label}' is given two values")
    for call in plan.calls:
        validate(call)
    return plan


def check(paths: list[Path], shows_calls: bool) -> int:
    """Print each faulty line, and return how many there are."""
    good = faults = 0
    for path in paths:
        for number, line in numbered_lines(path):
            try:
                plan = plan_of(line)
            except AgentchatError as error:
                print(f"{path}:{number}: {error}\n    {line}")
                faults += 1
                continue
            good += 1
            if shows_calls:
                print(line, *(f"{call.tool} {call.arguments}" for call in plan.calls), sep="\n    ")
    print(f"{good} good lines, {faults} faulty")
    return faults


if __name__ == "__main__":
    names = [name for name in sys.argv[1:] if name != "--calls"]
    sys.exit(1 if check([Path(name) for name in names], shows_calls="--calls" in sys.argv) else 0)
