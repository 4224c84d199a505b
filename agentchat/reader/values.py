"""Reads the value of a mark: its quantities in the right unit, its counts, or its words."""

import re
from dataclasses import replace

from agentchat.reader.counts import counts_in_words, factor_in_words, rotor_count
from agentchat.reader.quantities import NAMES, SIGNED, fits, in_unit_of
from agentchat.reader.scanning import Quantity, find_quantities
from agentchat.reader.steps import Mark

# the dimension wanted, and the dimension and size of the unit as written -> the size of the unit meant
_LOOKALIKES = {
    ("time", "length", 1.0): 60.0,  # "20m"
    ("speed", "length", 1000.0): 1 / 3.6,  # "90 km" an hour
    ("money", "mass", 0.45359237): 1.0,  # "300 pounds"
}
_QUOTED = re.compile(r"""(?<!\w)["'`“\u2018]([^"'`“”\n]+)["'`”\u2019](?!\w)""")
_BELOW_ZERO = re.compile(r"\s*below(?: zero| freezing|(?! *\w))", re.IGNORECASE)
_BEAUFORT = re.compile(r"\b(?:force|beaufort|bft) ?$", re.IGNORECASE)
_PART_NOUNS = re.compile(r"\s+(?:motors?|prop(?:eller)?s?|blades|batter(?:y|ies)|packs?)$", re.IGNORECASE)


class Values:
    def __init__(self, message: str, marks: list[Mark]) -> None:
        self.message = message
        self._marks = marks
        self._quantities = find_quantities(message)

    def words(self, mark: Mark) -> str:
        return " ".join(self.message[mark.start : mark.end].split()).strip(" ,;:")

    def part_words(self, mark: Mark) -> str:
        """Whole words, though the model may have marked only part of `MN2212-920kv`."""
        before = re.search(r"[A-Za-z0-9]*$", self.message[: mark.start])
        after = re.match(r"""[A-Za-z0-9]*(?:(?<=\d)["”″])?""", self.message[mark.end :])
        assert before and after
        start, end = mark.start - len(before[0]), mark.end + len(after[0])
        if any(other != mark and other.start < mark.start and other.end > start for other in self._marks):
            start = mark.start  # "4x2212" holds a count as well.
        if any(other != mark and other.end > mark.end and other.start < end for other in self._marks):
            end = mark.end
        words = re.sub(r"[()]|,(?=\s)", " ", self.words(replace(mark, start=start, end=end)))
        words = " ".join(words.split()).rstrip(".?!")
        if mark.label.name == "query":
            return words
        if mark.label.name == "prop":  # "4x 5146" holds a count, and "10x 4.5" does not.
            words = re.sub(r"^\d\d? ?[x×] (?=\d{4}|\S+x)", "", words)
        # "1045s" and "MN2212s" are plurals; "4S" and "ML2212S" are not.
        return re.sub(r"(\d{4}|\dx[\d.]+)'?s$", r"\1", _PART_NOUNS.sub("", words))

    def path(self, mark: Mark) -> str:
        """All that is inside the same quotes, or else up to the spaces on either side."""
        for quoted in _QUOTED.finditer(self.message):
            if quoted.start() < mark.end and mark.start < quoted.end():
                return quoted[1]
        before = re.search(r"[^\s(=,]*$", self.message[: mark.start])
        after = re.match(r"[^\s,]*", self.message[mark.end :])
        assert before and after
        path = before[0] + self.message[mark.start : mark.end] + after[0]
        if path.count("(") < path.count(")"):
            path = path.rstrip(".;:!?)")
        return (path.rstrip(".,;:!?") or path).replace("\\ ", " ")

    def counts(self, mark: Mark) -> list[int]:
        words = self.words(mark)
        if mark.label.name == "rotors" and (count := rotor_count(words)):
            return [count]
        in_digits = [int(digits[:9]) for digits in re.findall(r"[0-9]+", words)]
        return in_digits or counts_in_words(words) or [int(found.number) for found in find_quantities(words)]

    def amounts(self, mark: Mark, name: str) -> list[float]:
        """In the unit of `name`. A quantity of another dimension is no amount of it."""
        if NAMES[name][0] == "number":
            return list(self.counts(mark))
        read = [self._as_meant(quantity, name) for quantity in self._quantities_of(mark)]
        if _BELOW_ZERO.search(self.words(mark)):
            read = read[:1]
        return [in_unit_of(quantity, name) for quantity in read if fits(quantity, name)]

    def share(self, mark: Mark) -> float | None:
        """A percentage or a fraction."""
        for quantity in self._quantities_of(mark):
            if quantity.dimension == "number":
                quantity = self._with_earlier_unit(quantity, None)
            if quantity.dimension == "percent" or (quantity.dimension == "ratio" and quantity.number < 1):
                return abs(quantity.number) * quantity.unit_si
        return None

    def factor(self, mark: Mark) -> float | None:
        if self.words(mark).endswith("again") and (share := self.share(mark)):  # "half as much again"
            return 1 + share
        for quantity in self._quantities_of(mark):
            if quantity.dimension in ("number", "ratio", "percent"):
                return quantity.number * quantity.unit_si
        return factor_in_words(self.words(mark))

    def _quantities_of(self, mark: Mark) -> list[Quantity]:
        found = [q for q in self._quantities if q.start < mark.end and mark.start < q.end]
        others = [other for other in self._marks if other.label.name != mark.label.name]
        is_shared = any(q.start < other.end and other.start < q.end for q in found for other in others)
        is_code = re.search(r"\b[A-Za-z]+\d{3}", self.message[mark.start : mark.end])
        if found and not is_shared and not is_code:
            return found
        # The mark is part of something longer, as in "design 2 500 g lighter" or "F450".
        text = re.sub(
            r"^.*?\b[A-Za-z]+(?=\d{3})",
            lambda letters: " " * len(letters[0]),
            self.message[mark.start : mark.end],
        )
        return find_quantities(" " * mark.start + text)

    def _with_earlier_unit(self, quantity: Quantity, dimension: str | None) -> Quantity:
        """As in "12 minutes is too short, make it 20"."""
        for earlier in reversed(self._quantities):
            is_near = quantity.start - 60 < earlier.end <= quantity.start
            is_alike = abs(earlier.number) / 5 <= abs(quantity.number) <= abs(earlier.number) * 5
            if is_near and is_alike and earlier.dimension == (dimension or earlier.dimension) != "number":
                return quantity.with_unit_of(earlier)
        return quantity

    def _as_meant(self, quantity: Quantity, name: str) -> Quantity:
        """With the unit that was left out, or that can be read in two ways."""
        dimension = NAMES[name][0]
        if name not in SIGNED:  # The dash is a list's.
            quantity = replace(quantity, number=abs(quantity.number))
        # "A 450 frame" is in millimetres, whatever length came before it.
        if quantity.dimension == "number" and not (
            NAMES[name] == ("length", 0.001) and quantity.number >= 150
        ):
            quantity = self._with_earlier_unit(quantity, dimension)
        if dimension == "temperature" and _BELOW_ZERO.match(self.message, quantity.end):
            quantity = replace(quantity, number=-abs(quantity.number))
        if name == "wind_mps" and _BEAUFORT.search(self.message, 0, quantity.start):
            return replace(quantity, number=round(0.836 * quantity.number**1.5, 1), dimension="number")
        if quantity.dimension != "number":
            return with_unit_meant(quantity, name)
        return _with_usual_unit(quantity, name)


def with_unit_meant(quantity: Quantity, name: str) -> Quantity:
    """Some units are written like another."""
    dimension = NAMES[name][0]
    unit_si = _LOOKALIKES.get((dimension, quantity.dimension, quantity.unit_si))
    return replace(quantity, dimension=dimension, unit_si=unit_si) if unit_si else quantity


def _with_usual_unit(quantity: Quantity, name: str) -> Quantity:
    """A bare number is in the unit of its name, unless no aircraft is like that: "sub 250" is in grams."""
    dimension, number = NAMES[name][0], abs(quantity.number)
    if dimension == "mass" and number >= 100:
        return replace(quantity, dimension="mass", unit_si=0.001)
    if dimension == "time" and number < 60:
        return replace(quantity, dimension="time", unit_si=60.0)
    if name in ("max_distance_m", "radius_m") and number < 100:
        return replace(quantity, dimension="length", unit_si=1000.0)
    if dimension == "percent" and number > 1:
        return replace(quantity, dimension="percent", unit_si=0.01)
    if dimension == "temperature":
        return replace(quantity, dimension="degrees")
    return quantity
