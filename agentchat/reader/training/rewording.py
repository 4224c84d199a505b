"""Gives a labelled line other values, bounds and words, and some typing slips."""

import re
import string
from random import Random

from agentchat.reader.counts import rotor_count
from agentchat.reader.notation import MARK
from agentchat.reader.scanning import find_quantities
from agentchat.reader.training.templates import expand, sections

_BOUND = re.compile(
    r"\b(?:(?:at least|over|above|more than|no less than) \[[^|]*[a-z]\|(?P<least>time|range|speed) min"
    r"|(?:under|below|less than|at most|no more than) \[[^|]*[a-z]\|(?P<most>mass|span|power|current) max"
    r"|(?:about|around|roughly) \[[^|]*[a-z]\|(?P<about>time|range|speed))\](?! ?(?:\+|or |min|max))"
)
_NOTATION_OR_WORD = re.compile(r"<[a-z ]+>|\|[a-z_ /]+\]|\\n|[\w'./]*\w\.\w+|(?P<word>[A-Za-z']+)")
# The labels whose values are drawn from another's section.
_SAME_VALUES = {"dry": "mass", "lift": "payload", "radius": "range", "wingspan": "span", "chord": "arm"}


class Rewording:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._synonyms = {word: line.split() for line in sections()["synonyms"] for word in line.split()}

    def apply(self, line: str) -> str:
        line = _BOUND.sub(self._with_other_bound, line)
        line = MARK.sub(self._with_other_value, line)
        slips = self._random.choice((0, 0, 0, 0, 0.03, 0.15))
        line = line[:2] + _NOTATION_OR_WORD.sub(lambda match: self._with_other_word(match, slips), line[2:])
        if self._chance(0.3):
            line = line.rstrip(".?!")
        if self._chance(0.08):
            line = re.sub(r"[,.?](?= )", "", line)
        return line

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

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
        taken_back = (
            f"{expand(section, self._random)}{expand('sorry', self._random)} " if self._chance(0.02) else ""
        )
        return f"{taken_back}[{expand(section, self._random)}|{mark[2]}]"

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
