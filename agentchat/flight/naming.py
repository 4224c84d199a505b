"""Each part in words, front and left as seen in flight. Parts that share a name are numbered."""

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
    """For each part, its place and its number among the parts of its kind there, which `totals` counts."""
    part = 0
    for piece in pieces:
        if piece.part == part:  # its main piece comes first
            place = place_of(piece.centre_mm[0], piece.centre_mm[1]) if piece.kind < FUSELAGE else NOWHERE
            places[part] = MAIN if part == 0 and piece.kind == HUB else place
            totals[int(piece.kind), places[part]] += 1
            numbers[part] = totals[int(piece.kind), places[part]]
            part += 1


class Names:
    """Gives a part's name by its index. Only those that are asked for are put into words."""

    def __init__(self, parts: list[Part], pieces: Records) -> None:
        self._parts, self._totals = parts, np.zeros((len(KINDS), len(PLACES)), np.int64)
        places, numbers = np.empty(len(parts), np.int64), np.empty(len(parts), np.int64)
        _find_places(pieces, places, numbers, self._totals)
        self._places, self._numbers = places.tolist(), numbers.tolist()

    def __getitem__(self, index: int) -> str:
        part, place, number = self._parts[index], self._places[index], self._numbers[index]
        if part.kind == SENSOR:
            return part.model
        name = PLACES[place] + KINDS[part.kind]
        return f"{name} {number}" if number > 1 or self._totals.item(part.kind, place) > 1 else name
