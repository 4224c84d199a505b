"""How a question and its answer are spelt in tokens: for the tuned model, and for any instruction model."""

from typing import Protocol

from agentchat.reader.engine import Engine
from agentchat.reader.grammar import END, LABELS, Phrase
from agentchat.reader.marks import Mark
from agentchat.reader.old_material import Example, read_example
from agentchat.reader.tokens import TOKEN_IDS, mark_tokens, prompt_tokens, text_between
from agentchat.calls import TOOLS
from agentchat.locations import resource_dir


class Dialect(Protocol):
    # Tokens that compete for probability besides those the grammar allows.
    rivals: list[int]

    def prompt(self, message: str, marks: list[Mark], has_design: bool) -> list[int]: ...

    def cues(self, marks: list[Mark]) -> list[list[int]]:
        """What asks for each mark's phrase, and last what asks for a phrase without a mark."""

    def spell(self, phrase: Phrase) -> list[int]: ...


class Tuned:
    """One token for each label and mark, and no instructions."""

    # A wish for a label that the grammar forbids is a sign of a misreading, so it lowers the confidence.
    rivals = [TOKEN_IDS[label] for label in LABELS]

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def prompt(self, message: str, marks: list[Mark], has_design: bool) -> list[int]:
        return prompt_tokens(text_between(message, marks), marks, has_design, self._engine.tokenize)

    def cues(self, marks: list[Mark]) -> list[list[int]]:
        return [*([token] for token in mark_tokens(marks)), []]

    def spell(self, phrase: Phrase) -> list[int]:
        return [TOKEN_IDS[label] for label in phrase]


class FewShot:
    """The same answer as lines of text, after instructions and examples."""

    def __init__(self, engine: Engine) -> None:
        self.rivals: list[int] = []
        self._engine = engine
        folder = resource_dir("prompts")
        lines = (folder / "few_shot_examples.txt").read_text(encoding="utf-8").splitlines()
        self._instructions = (
            (folder / "few_shot.txt")
            .read_text(encoding="utf-8")
            .format(
                tools="\n".join(f"{name}: {schema['description']}" for name, schema in TOOLS.items()),
                examples="\n\n".join(_worked(example) for line in lines if (example := read_example(line))),
            )
        )

    def prompt(self, message: str, marks: list[Mark], has_design: bool) -> list[int]:
        text = self._instructions + _question(message.replace("<|", "< |"), has_design)
        return self._engine.tokenize(self._engine.chat_prompt(text) + "tool:", special=True)

    def cues(self, marks: list[Mark]) -> list[list[int]]:
        return [self._engine.tokenize(cue) for cue in (*(f'"{mark.text}":' for mark in marks), "also:")]

    def spell(self, phrase: Phrase) -> list[int]:
        # Some tokenizers put a space before any text, so the phrase is cut from behind a colon.
        return self._engine.tokenize(f": {' '.join(phrase)}\n")[len(self._engine.tokenize(":")) :]


def _question(message: str, has_design: bool) -> str:
    return f"Message ({'there is a design' if has_design else 'no design yet'}): {' '.join(message.split())}"


def _worked(example: Example) -> str:
    lines = [_question(example.message, example.has_design), f"tool: {example.tool}"]
    lines += [
        f'"{m.text}": {" ".join(phrase)}' for m, phrase in zip(example.marks, example.marked, strict=True)
    ]
    return "\n".join(lines + [f"also: {' '.join(phrase)}" for phrase in (*example.unmarked, END)])
