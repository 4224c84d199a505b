"""Each part in words, front and left as seen in flight. Parts that share a name are numbered."""

from functools import cache

import numpy as np

from agentchat.flight.compiled import Records, helper, kernel
from agentchat.flight.components import Part
from agentchat.flight.pieces import FUSELAGE, HUB, KINDS, SENSOR

OFF_CENTRE_MM = 15.0  # nearer than this to a centre plane, a part is on neither side of it
PLACES = (
    "rear left ", "rear ", "rear right ", "left ", "centre ", "right ", "front left ", "front ",
    "front right ", "main ", "",
)  # fmt: skip
MAIN, NOWHERE = PLACES.index("main "), PLACES.index("")


@helper
def _side(mm: float) -> int:
    """0 for the negative side, 1 for the middle, 2 for the positive side."""
    if abs(mm) <= OFF_CENTRE_MM:
        return 1
    return 2 if mm > 0 else 0


@helper
def place_of(x_mm: float, y_mm: float) -> int:
    """In `PLACES`."""
    return 3 * _side(x_mm) + _side(y_mm)


@kernel
def _find_places(pieces: Records, places: Records, numbers: Records, totals: Records) -> None:
    """For each part, its place, and its number among the parts of its kind there: 0 for the only one."""
    part = 0
    for piece in pieces:
        if piece.part == part:  # its main piece comes first
            place = place_of(piece.centre_mm[0], piece.centre_mm[1]) if piece.kind < FUSELAGE else NOWHERE
            places[part] = MAIN if part == 0 and piece.kind == HUB else place
            totals[int(piece.kind), places[part]] += 1
            numbers[part] = totals[int(piece.kind), places[part]]
            part += 1
    for piece in pieces:
        if totals[int(piece.kind), places[int(piece.part)]] == 1:
            numbers[int(piece.part)] = 0


def names_of(parts: list[Part], pieces: Records) -> list[str]:
    places, numbers = np.empty(len(parts), np.int64), np.empty(len(parts), np.int64)
    _find_places(pieces, places, numbers, np.zeros((len(KINDS), len(PLACES)), np.int64))
    return [
        part.model if part.kind == SENSOR else _name(part.kind, place, number)
        for part, place, number in zip(parts, places.tolist(), numbers.tolist(), strict=True)
    ]


@cache
def _name(kind: int, place: int, number: int) -> str:
    return PLACES[place] + KINDS[kind] + (f" {number}" if number else "")
