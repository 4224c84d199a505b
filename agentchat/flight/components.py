"""A component is a few parts that always sit the same way, such as a mount, its motor and its propeller.

Each is given in its own frame. Components repeat, so each is worked out once.
"""

from typing import Any, NamedTuple

from agentchat.flight.pieces import OUTSIDE_MOUNT, PIECE
from agentchat.flight.vectors import FORWARD, ORIGIN, Vector


class Part(NamedTuple):
    kind: int
    model: str  # what a person would order it by, or ""
    mass_kg: float


class Clash(NamedTuple):
    """An interference that a component always has: two of its parts, and what is wrong."""

    first: int
    second: int
    cause: str
    own_mounting: bool = False


class Component:
    """Parts and their pieces. It is built once, then shared, so nothing changes it afterwards."""

    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.rows: list[bytes] = []
        self.clashes: list[Clash] = []
        self._owner: dict[str, int] = {}

    def add_part(self, part: Part, centre_mm: Vector, mount: int = OUTSIDE_MOUNT, **first_piece: Any) -> int:
        """Start a part with its main piece, which carries all its mass."""
        self._owner = {"part": len(self.parts), "mount": mount, "kind": part.kind}
        self.parts.append(part)
        self.add_piece(centre_mm, **{"mass_kg": part.mass_kg, "balance_mm": centre_mm, **first_piece})
        return len(self.parts) - 1

    def add_piece(self, centre_mm: Vector, **fields: Any) -> None:
        defaults = {"solid": 1, "x_axis": FORWARD, "taper": 1}
        self.rows.append(PIECE.pack(centre_mm=centre_mm, **{**self._owner, **defaults, **fields}))

    def add_drag_outline(self, centre_mm: Vector, **shape: Any) -> None:
        self.add_piece(centre_mm, solid=0, drags=1, **shape)


def box(size_mm: Vector, rounding_mm: Vector = ORIGIN) -> dict[str, Any]:
    x, y, z = (size / 2 - radius for size, radius in zip(size_mm, rounding_mm, strict=True))
    return {"half_mm": (x, y, z), "radii_mm": rounding_mm}


def cylinder(diameter_mm: float, start_mm: float, length_mm: float) -> dict[str, Any]:
    """On the z axis."""
    return {
        "centre_mm": (0.0, 0.0, start_mm + length_mm / 2),
        "half_mm": (0.0, 0.0, length_mm / 2),
        "radii_mm": (diameter_mm / 2, diameter_mm / 2, 0.0),
    }
