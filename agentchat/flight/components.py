"""A component is a few parts that always sit the same way, such as a mount, its motor and its propeller.

Each is given in its own frame. Components repeat, so each is worked out once.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from agentchat.flight.pieces import OUTSIDE_MOUNT, PIECE
from agentchat.flight.vectors import FORWARD, ORIGIN, Vector

_pack_piece = PIECE.packer(
    "part", "mount", "kind", "solid", "drags", "centre_mm", "x_axis", "half_mm", "radii_mm", "taper",
    "slide_mm", "mass_kg", "balance_mm",
)  # fmt: skip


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
        self.rows = b""  # of `PIECE`
        self.clashes: list[Clash] = []
        self._owner = (0, 0, 0)  # of the latest part: its index, its mount and its kind

    def copy(self) -> "Component":
        """To build on."""
        made = Component()
        made.parts, made.clashes, made.rows = self.parts.copy(), self.clashes.copy(), self.rows
        return made

    def add_part(
        self,
        part: Part,
        centre_mm: Vector,
        mount: int = OUTSIDE_MOUNT,
        balance_mm: Sequence[float] | None = None,
        **first_piece: Any,
    ) -> int:
        """Start a part with its main piece, which carries all its mass: by default, at its centre."""
        self._owner = (len(self.parts), mount, part.kind)
        self.parts.append(part)
        self.add_piece(centre_mm, mass_kg=part.mass_kg, balance_mm=balance_mm or centre_mm, **first_piece)
        return len(self.parts) - 1

    def add_piece(
        self,
        centre_mm: Vector,
        *,
        solid: int = 1,
        drags: int = 0,
        x_axis: Vector = FORWARD,
        half_mm: Vector = ORIGIN,
        radii_mm: Vector = ORIGIN,
        taper: float = 1.0,
        slide_mm: float = 0.0,
        mass_kg: float = 0.0,
        balance_mm: Sequence[float] = ORIGIN,
    ) -> None:
        shape = (*centre_mm, *x_axis, *half_mm, *radii_mm, taper, slide_mm)
        self.rows += _pack_piece(*self._owner, solid, drags, *shape, mass_kg, *balance_mm)

    def add_drag_outline(self, centre_mm: Vector, **shape: Any) -> None:
        self.add_piece(centre_mm, solid=0, drags=1, **shape)


def box(size_mm: Vector, rounding_mm: Vector = ORIGIN) -> dict[str, Any]:
    (x, y, z), (round_x, round_y, round_z) = size_mm, rounding_mm
    return {"half_mm": (x / 2 - round_x, y / 2 - round_y, z / 2 - round_z), "radii_mm": rounding_mm}


def cylinder(diameter_mm: float, start_mm: float, length_mm: float) -> dict[str, Any]:
    """On the z axis."""
    return {
        "centre_mm": (0.0, 0.0, start_mm + length_mm / 2),
        "half_mm": (0.0, 0.0, length_mm / 2),
        "radii_mm": (diameter_mm / 2, diameter_mm / 2, 0.0),
    }
