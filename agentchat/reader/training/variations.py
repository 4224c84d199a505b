"""Draws training messages from the material, with other values and words, joined, padded and mistyped."""

import re
import string
from random import Random
from typing import NamedTuple

from agentchat.reader.calls import make_plan
from agentchat.reader.counts import rotor_count
from agentchat.reader.notation import MARK, Example, parse_example
from agentchat.reader.scanning import find_quantities
from agentchat.reader.training.templates import expand, sections

_TEMPLATE_SHARE = 0.35
_REPEAT_SHARE = 0.7
_REPEAT_DELAY = 100  # lines
_SENTENCE_END = re.compile(r"(?<=[.?!])(?<!no\.) +(?=\S)(?![^\[]*\])")
_BOUND = re.compile(
    r"\b(?:(?:at least|over|above|more than|no less than) \[[^|]*[a-z]\|(?P<least>time|range|speed) min"
    r"|(?:under|below|less than|at most|no more than) \[[^|]*[a-z]\|(?P<most>mass|span|power|current) max"
    r"|(?:about|around|roughly) \[[^|]*[a-z]\|(?P<about>time|range|speed))\](?! ?(?:\+|or |min|max))"
)
_STEP = re.compile(r"<([a-z]+)[a-z ]*>")
_NOTATION_OR_WORD = re.compile(r"<[a-z ]+>|\|[a-z_ /]+\]|\\n|[\w'./]*\w\.\w+|(?P<word>[A-Za-z']+)")
# The labels whose values are drawn from another's section.
_SAME_VALUES = {"dry": "mass", "lift": "payload", "radius": "range", "wingspan": "span", "chord": "arm"}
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
        self._waiting: list[str] = []
        self._missed: list[str] = []
        self._sentences: dict[str, list[str]] = {"generate": [], "refine": [], "check": []}
        for line in lines:
            kinds, sentences = _STEP.findall(line), _SENTENCE_END.split(line.partition("> ")[2])
            if len(kinds) == 1 and kinds[0] in self._sentences and len(sentences) > 1:
                self._sentences[kinds[0]] += sentences
        self._short = [line for line in lines if len(line) < 130 and len(_STEP.findall(line)) == 1]
        self._refinements = [line for line in self._short if "<refine>" in line and "|design]" not in line]
        self._synonyms = {word: line.split() for line in sections()["synonyms"] for word in line.split()}

    def again(self, source: str) -> None:
        """A line that was misread comes back soon, in another form. Not always, as its labels may be wrong."""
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
        line = _BOUND.sub(self._with_other_bound, line)
        line = MARK.sub(self._with_other_value, line)
        if len(line) < 250:
            line = self._padded(line)
        slips = self._random.choice((0, 0, 0, 0, 0.03, 0.15))
        line = line[:2] + _NOTATION_OR_WORD.sub(lambda match: self._with_other_word(match, slips), line[2:])
        if self._chance(0.3):
            line = line.rstrip(".?!")
        if self._chance(0.08):
            line = re.sub(r"[,.?](?= )", "", line)
        example = parse_example(line)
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

    def _with_other_bound(self, bound: re.Match[str]) -> str:
        """The same sentence with "under" for "over" shows which word decides."""
        name = bound["least"] or bound["most"] or bound["about"]
        section = f"{_SAME_VALUES.get(name, name)}_value"
        if section not in sections() or not self._chance(0.5):
            return bound[0]
        return expand("bound", self._random, (section, name))

    def _with_other_value(self, mark: re.Match[str]) -> str:
        section = _section_for(mark[1], *mark[2].partition(" ")[::2])
        if section not in sections() or not self._chance(0.5):
            return mark[0]
        taken_back = f"{self._expand(section)}{self._expand('sorry')} " if self._chance(0.02) else ""
        return f"{taken_back}[{self._expand(section)}|{mark[2]}]"

    def _with_other_word(self, match: re.Match[str], slips: float) -> str:
        word = match["word"]
        if not word:
            return match[0]
        if word.lower() in self._synonyms and self._chance(0.2):
            word = self._random.choice(self._synonyms[word.lower()])
        if (
            word.lower() in ("a", "an", "the")
            and self._chance(slips * 2)
            and match.string[match.start() - 1] != "["
        ):
            return "" if match.string[match.end() : match.end() + 1] == " " else word
        if len(word) < 4 or not self._chance(slips):
            return word
        place = self._random.randrange(1, len(word) - 1)
        swapped = word[place + 1] + word[place]
        wrong = self._random.choice(string.ascii_lowercase) + word[place + 1]
        slip = self._random.choice(
            (swapped, word[place + 1], word[place], wrong, word[place] + word[place : place + 2])
        )
        return word[:place] + slip + word[place + 2 :]


def _names_in(line: str) -> set[str]:
    return {label.split()[0] for _, label in MARK.findall(line)}


def _has_clash(line: str) -> bool:
    example = parse_example(line)
    return bool(make_plan(example.message, example.steps).clashes)


def _section_for(words: str, name: str, how: str) -> str | None:
    """The section with other values that would read as naturally in this mark's place."""
    if name == "rotors" and words.isalpha() and rotor_count(words) and not words.endswith("s"):
        return "copter"
    if name == "prop" and not how and re.fullmatch(r"\d{4}|[\d.]+ ?x ?[\d.]+", words):
        return "prop_name"
    if name == "motor" and not how and re.search(r"\d{4}.*kv", words, re.IGNORECASE):
        return "motor_name"
    if name == "battery" and not how and re.search(r"\ds.* \d{3}", words, re.IGNORECASE):
        return "battery_name"
    if name == "path" and re.fullmatch(r"\S+\.(json|stl|html)", words):
        return "path"
    quantities = find_quantities(words)
    is_one_quantity = [(found.start, found.end) for found in quantities] == [(0, len(words))]
    if not is_one_quantity or how not in ("", "min", "max", "up", "down") or quantities[0].aside:
        return None
    if quantities[0].dimension in ("number", "ratio", "percent") or not re.search(r"\d", words):
        return None
    return f"{_SAME_VALUES.get(name, name)}_value"
