"""Any instruction model as the router, for `--llm`. It writes the material's steps and marks."""

import json
import re

from agentchat.errors import AgentchatError
from agentchat.locations import resource_dir
from agentchat.reader.engine import Engine
from agentchat.reader.labels import PLAIN, STEP_LABELS
from agentchat.reader.notation import numbered_lines, parse_example, parse_steps
from agentchat.reader.steps import Mark, Step
from agentchat.reader.words import spans_of_words

MOST_REPLY_TOKENS = 300
_MOST_STEPS = 4
_MOST_MARKS = 12


class Instructed:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        folder = resource_dir("prompts")
        self._turns: list[tuple[str, str]] = []
        for _, line in numbered_lines(folder / "few_shot_examples.txt"):
            example = parse_example(line)
            self._turns.append(("user", _question(example.message, has_design=example.context != "N")))
            self._turns.append(("assistant", _answer(example.message, example.steps)))
        # Not every chat template has a system role.
        instructions = (folder / "few_shot.txt").read_text(encoding="utf-8")
        self._turns[0] = ("user", f"{instructions}\n{self._turns[0][1]}")

    def label(self, message: str, has_design: bool) -> list[Step]:
        # The notation's own signs, and a template's control tokens, must not come from the user.
        safe = re.sub(r"[\[\]|\s\x00-\x1f]", " ", message)
        prompt = self._engine.chat_prompt([*self._turns, ("user", _question(safe, has_design))])
        reply = self._engine.reply(prompt, _grammar(safe), MOST_REPLY_TOKENS)
        if reply is None:
            raise AgentchatError("I lost track of that message. Could you rephrase it more briefly?")
        quoted, steps = parse_steps(reply)
        position = 0
        for step in steps:
            step.start, marks = position, []
            for mark in step.marks:
                words = quoted[mark.start : mark.end]
                start = safe.find(words, position) if words in safe[position:] else safe.find(words)
                position = start + len(words)
                marks.append(Mark(start, position, mark.label))
            step.marks = list(dict.fromkeys(marks))
        return steps


def _question(message: str, has_design: bool) -> str:
    return f"Message ({'there is a design' if has_design else 'no design yet'}): {message}"


def _answer(message: str, steps: list[Step]) -> str:
    return " ".join(
        f"<{step.kind}>" + "".join(f" [{message[mark.start : mark.end]}|{mark.label}]" for mark in step.marks)
        for step in steps
    )


def _grammar(message: str) -> str:
    """Steps with their own labels, on words that stand together in the message."""
    spans = spans_of_words(message)
    rules = [
        f'root ::= step (" " step){{0,{_MOST_STEPS - 1}}}',
        "step ::= " + " | ".join(f"step{n}" for n in range(len(STEP_LABELS))),
        "words ::= " + " | ".join(f"word{n}" for n in range(len(spans))),
    ]
    for n, (kind, labels) in enumerate(STEP_LABELS.items()):
        options = " | ".join(f'"{label}"' for label in sorted(labels - {PLAIN}))
        rules.append(f'step{n} ::= "<{kind}>" (" [" words "|" ({options}) "]"){{0,{_MOST_MARKS}}}')
    for n, (start, end) in enumerate(spans):
        rule = f"word{n} ::= {json.dumps(message[start:end], ensure_ascii=False)}"
        if n + 1 < len(spans):
            rule += f' ("{message[end : spans[n + 1][0]]}" word{n + 1})?'
        rules.append(rule)
    return "\n".join(rules)
