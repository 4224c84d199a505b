"""Draws training messages from the material: written lines and templates, lengthened, joined and padded."""

import re
from random import Random
from typing import NamedTuple

from agentchat.reader.calls import make_plan
from agentchat.reader.notation import MARK, Example, parse_example
from agentchat.reader.training.rewording import Rewording
from agentchat.reader.training.templates import expand

_TEMPLATE_SHARE = 0.35
_REPEAT_SHARE = 0.7
_REPEAT_DELAY = 100  # lines
_SENTENCE_END = re.compile(r"(?<=[.?!])(?<!no\.) +(?=\S)(?![^\[]*\])")
_STEP = re.compile(r"<([a-z]+)[a-z ]*>")
# Written one after the other, these would read as one step.
_ONE_WISH = {"generate", "refine", "edit", "check", "tradeoff"}


class Draw(NamedTuple):
    example: Example
    has_design: bool
    source: str  # The line that it was made from.


class Variations:
    def __init__(self, lines: list[str], seed: int) -> None:
        self._lines = lines
        self._random = Random(seed)
        self._rewording = Rewording(self._random)
        self._waiting: list[str] = []
        self._missed: list[str] = []
        self._sentences: dict[str, list[str]] = {"generate": [], "refine": [], "check": []}
        for line in lines:
            kinds, sentences = _STEP.findall(line), _SENTENCE_END.split(line.partition("> ")[2])
            if len(kinds) == 1 and kinds[0] in self._sentences and len(sentences) > 1:
                self._sentences[kinds[0]] += sentences
        self._short = [line for line in lines if len(line) < 130 and len(_STEP.findall(line)) == 1]
        self._refinements = [line for line in self._short if "<refine>" in line and "|design]" not in line]

    def again(self, source: str) -> None:
        """A line that was misread comes back soon, reworded. Not always, as its labels may be wrong."""
        if self._chance(_REPEAT_SHARE):
            self._missed.append(source)

    def draw(self) -> Draw:
        source = line = self._next_line()
        if len(line) < 250 and self._chance(0.25):
            line = self._with_borrowed_sentence(line)
        if len(line) < 200 and self._chance(0.15):
            line = self._with_more_wishes(line)
        if len(line) < 170 and self._chance(0.12):
            line = self._joined(line)
        if len(line) < 250:
            line = self._padded(line)
        example = parse_example(self._rewording.apply(line))
        return Draw(example, self._has_design(example), source)

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _expand(self, section: str) -> str:
        return expand(section, self._random)

    def _next_line(self) -> str:
        if len(self._missed) > _REPEAT_DELAY:
            return self._missed.pop(0)
        if self._chance(_TEMPLATE_SHARE):
            return self._template()
        if not self._waiting:
            self._waiting = self._random.sample(self._lines, len(self._lines))
        return self._waiting.pop()

    def _template(self) -> str:
        """One that does not give a figure two values, which its random parts can."""
        while True:
            line = self._expand("message")
            if not _has_clash(line):
                return line

    def _with_borrowed_sentence(self, line: str) -> str:
        """From another message of its kind, so that no sentence is only ever seen in one setting."""
        kinds = _STEP.findall(line)
        if len(kinds) > 1 or not self._sentences.get(kinds[0]) or not MARK.search(line):
            return line
        borrowed = self._random.choice(self._sentences[kinds[0]])
        if _names_in(borrowed) & _names_in(line):
            return line
        start, _, words = line.partition("> ")
        sentences = _SENTENCE_END.split(words)
        sentences.insert(self._random.randint(1, len(sentences)), borrowed)
        return f"{start}> " + " ".join(text if text[-1] in ".?!" else f"{text}." for text in sentences)

    def _with_more_wishes(self, line: str) -> str:
        """Another sentence in the same step."""
        kind = _STEP.findall(line)[-1]
        if kind not in ("generate", "refine") or not MARK.search(line) or "|count]" in line:
            return line
        more = self._expand("more_wishes")
        if kind == "refine" and self._chance(0.5):
            more = self._random.choice(self._refinements).partition("> ")[2]
        ending = "" if line[-1] in ".?!" else self._random.choice((".", ".", ",", ", and", ". Also"))
        longer = f"{line}{ending} {more}"
        return line if _has_clash(longer) else longer

    def _has_design(self, example: Example) -> bool:
        if example.context == "A":
            return self._chance(0.4)
        if example.context == "N":
            return False
        # "Save it" means the same when there is nothing to save.
        return example.steps[0].kind in _ONE_WISH or not self._chance(0.06)

    def _joined(self, line: str) -> str:
        second = self._random.choice(self._short)
        last, following = _STEP.findall(line)[-1], _STEP.findall(second)[0]
        is_unclear = (
            last == following
            or {last, following} <= _ONE_WISH
            or {last, following} & {"help", "nothing"}
            or following in ("generate", "check")
            or (last == "check" and following == "evaluate")
        )
        if is_unclear or second[0] == "N" or "|later]" in line + second:
            return line
        step, _, words = second[2:].partition("> ")
        ending, _, link = self._expand("link").partition("_")
        if line[-1] in ".?!":
            ending = ""
        return f"{line}{ending} {step}> {link} {words}"

    def _padded(self, line: str) -> str:
        """With small talk, background, or a wish that cannot be met."""
        start, _, words = line.partition("> ")
        kinds = _STEP.findall(line)
        if self._chance(0.08):
            words = f"{self._expand('opener')} {words}"
        elif self._chance(0.06) and kinds[0] not in ("help", "nothing"):
            words = f"{self._expand('story')} {words}"
        if kinds[-1] in ("help", "nothing"):
            return f"{start}> {words}"
        ending = "" if words[-1] in ".?!" else self._random.choice(".,")
        if self._chance(0.05):
            wish = (
                "feature_wish" if kinds[-1] in ("generate", "refine") and self._chance(0.7) else "other_wish"
            )
            words = f"{words}{ending} {self._expand(wish)}"
        elif self._chance(0.04):
            words = f"{words}{ending} {self._expand('story')}"
        elif self._chance(0.05):
            words = f"{words}{ending} {self._expand('closer')}"
        return f"{start}> {words}"


def _names_in(line: str) -> set[str]:
    return {label.split()[0] for _, label in MARK.findall(line)}


def _has_clash(line: str) -> bool:
    example = parse_example(line)
    return bool(make_plan(example.message, example.steps).clashes)
