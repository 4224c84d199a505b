"""What some words say about a part, as it is gathered from them."""

import re
from dataclasses import dataclass, field
from typing import Any

from agentchat.errors import AgentchatError
from agentchat.parts.limits import Limit

LONGEST_WORDS = 200
KIND_WORDS = {
    "motor": r"(?<!t-)motors?|engines?",
    "propeller": r"props?|propell?[eo]rs?|rotors?",
    "battery": r"batt(?:ery|eries|s)?|packs?",
    "servo": r"servos?",
    "airfoil": r"a(?:ir|ero)foils?|naca|profiles?",
}
FILLER = {"a", "an", "the", "any", "some", "all", "of", "with", "and", "part", "parts", "spec", "specs", "s"}
FILLER |= {"are", "is", "that", "which", "there", "do", "you", "have", "has", "weigh", "weighing", "for"}
FILLER |= {"blade", "blades", "brushless", "outrunner", "size", "generic", "typical", "at", "each"}


@dataclass
class Description:
    """Reading a number takes it out of `rest`."""

    rest: str
    columns: dict[str, Any] = field(default_factory=dict)
    limits: list[Limit] = field(default_factory=list)
    superlative: str | None = None
    runs_on_cells: int | None = None  # of a motor
    series: str = ""  # of an APC propeller: the "MR" of 10x4.5MR
    is_size_code: bool = False  # a propeller written as "5043"
    parallel: int | None = None  # of a pack, and so are the next two
    cell: str = ""
    energy_wh: float | None = None

    def name_pieces(self) -> list[str]:
        """The words that are left once the numbers are read: a maker, or a model's name."""
        words = [word for word in self.rest.split() if word not in FILLER]
        pieces = [spelling(word) or word.strip("-/,.;:()'\"") for word in words]
        # A plural, as in "MN2212s", is no part of the name.
        return [piece.removesuffix("s") if len(piece) > 3 else piece for piece in pieces if piece]

    def take(self, pattern: str) -> re.Match[str] | None:
        match = re.search(pattern, self.rest)
        if match:
            self.rest = f"{self.rest[: match.start()]} {self.rest[match.end() :]}"
        return match

    def take_column(self, column: str, pattern: str, unit: float = 1) -> None:
        while match := self.take(pattern):
            self.state(column, round(float(match[1]) * unit, 6))

    def state(self, column: str, value: Any) -> None:
        if self.columns.setdefault(column, value) != value:
            raise AgentchatError(f"That gives two values for {column}: {self.columns[column]} and {value}.")


def spelling(text: str) -> str:
    """Letters, digits and decimal points alone, so that case and spacing do not matter."""
    return re.sub(r"[^\w.]|_|(?<!\d)\.|\.(?!\d)", "", text.lower())


def without_kind(kind: str, words: str) -> str:
    """In lower case, with plain numbers, and without words like "motors"."""
    if len(words) > LONGEST_WORDS:
        raise AgentchatError(f"Name the {kind} in {LONGEST_WORDS} characters or fewer.")
    text = words.lower().translate(str.maketrans("×*”″‑–", 'xx""--')).replace("''", '"')
    text = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", text)
    text = re.sub(r"(?<=\d)[. ](?=\d00\s*mah)", "", text)  # "5.200 mAh"
    text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    return re.sub(rf"\b(?:{KIND_WORDS[kind]})\b", " ", text)
