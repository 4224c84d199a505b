"""A design's components, each with its place. Millimetres; +x is forward, +y right and +z down."""

from typing import NamedTuple

from agentchat.design.grammar import Tree
from agentchat.flight.components import Clash, Component, Part
from agentchat.flight.pieces import FRAME, PIECE
from agentchat.flight.vectors import Vector
from agentchat.parts.records import Motor, Propeller

PIECE_BYTES = PIECE.dtype.itemsize
_pack_frame = FRAME.packer("pieces", "first_part", "mount", "origin_mm", "x_axis", "z_axis")


class Rotor(NamedTuple):
    part: int  # the propeller; its motor is the part before it
    motor: Motor
    propeller: Propeller
    position_mm: Vector
    thrust_axis: Vector
    side: str  # its socket's class in AircraftVerse's grammar, or "single", "upper", "lower" or "pusher"
    spin: float = 0.0  # 1 is anticlockwise seen from where it pulls. Each world has its own rule

    @property
    def spin_name(self) -> str:
        return "CCW" if self.spin > 0 else "CW"


class Wing(NamedTuple):
    part: int
    fields: Tree
    position_mm: Vector  # the quarter-chord point at mid span
    normal: Vector


class Placement:
    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.rows: list[bytes] = []  # for each component
        self.frames: list[bytes] = []
        self.clashes: list[Clash] = []
        self.rotors: list[Rotor] = []
        self.wings: list[Wing] = []
        self.cargo_piece = 0  # where a payload's mass goes
        self.floor_z_mm = 0.0  # inside a hollow fuselage

    def add(self, component: Component, origin: Vector, x_axis: Vector, z_axis: Vector, mount: int) -> int:
        """Returns the index of the component's first part."""
        first = len(self.parts)
        self.parts += component.parts
        self.rows.append(component.rows)
        pieces = len(component.rows) // PIECE_BYTES
        self.frames.append(_pack_frame(pieces, first, mount, *origin, *x_axis, *z_axis))
        for clash in component.clashes:
            self.clashes.append(Clash(clash.first + first, clash.second + first, *clash[2:]))
        return first

    def mark_cargo(self) -> None:
        """A payload's mass goes to the piece that was added last."""
        self.cargo_piece = sum(map(len, self.rows)) // PIECE_BYTES - 1

    def add_rotor(
        self, motor: Motor, propeller: Propeller, position_mm: Vector, axis: Vector, side: str
    ) -> None:
        """Its propeller is the part that was added last."""
        self.rotors.append(Rotor(len(self.parts) - 1, motor, propeller, position_mm, axis, side))
