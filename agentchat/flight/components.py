"""The shape and mass of each component, in its own frame, as measured from AircraftVerse's CAD models.

A component is a few parts that always sit the same way together, such as a flange, its motor and its
propeller. Components repeat, so each is worked out once.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from agentchat.design.grammar import Tree
from agentchat.parts.records import MOTORS, PROPELLERS, SERVOS
from agentchat.flight import pieces
from agentchat.flight.pieces import AIRFOIL_AXIS, OUTSIDE_MOUNT, PIECE
from agentchat.flight.vectors import FORWARD, ORIGIN, RIGHT, Vector, scaled, turned

TUBE_DIAMETER_MM = 10.0076
TUBE_KG_PER_MM = 0.056778e-3
HUB_HALF_MM = 10.16  # half a hub's thickness, and the distance from its centre to the start of a tube
SOCKET_REACH_MM = 33.02
SOCKET_WIDTH_MM = 19.45
HUB_CORE_DIAMETER_MM = 15.4
FLANGE_KG = 0.02575
FLANGE_POST_MM = 40.64
FLANGE_HEIGHT_MM = 43.815
FLANGE_PLATE_MM = 48.77
SHAFT_PLAY_MM = 0.1

_HUB_KG = {4: 0.024376, 6: 0.032363}
# Hubs with two or three sockets: grams by the angle between the first socket and the second.
_HUB_GRAMS_BY_ANGLE = {
    2: ((45, 65, 90, 135, 180), (12.95, 13.52, 13.873, 14.113, 14.218)),
    3: ((90, 105, 120, 135, 145, 157.5), (19.297, 19.461, 19.507, 19.426, 19.22, 18.55)),
}


class Part(NamedTuple):
    kind: int
    model: str  # a catalogue name, or a sensor's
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


@lru_cache(maxsize=256)
def tube(length_mm: float) -> Component:
    """From the origin along z."""
    made = Component()
    part = Part(pieces.TUBE, "", length_mm * TUBE_KG_PER_MM)
    made.add_part(part, drags=1, **cylinder(TUBE_DIAMETER_MM, 0, length_mm))
    return made


def _hub_mass_kg(socket_angles_deg: Sequence[float]) -> float:
    if len(socket_angles_deg) in _HUB_KG:
        return _HUB_KG[len(socket_angles_deg)]
    between_deg = abs((socket_angles_deg[1] - socket_angles_deg[0] + 180) % 360 - 180)
    return float(np.interp(between_deg, *_HUB_GRAMS_BY_ANGLE[len(socket_angles_deg)])) / 1000


@lru_cache(maxsize=256)
def hub(*socket_angles_deg: float) -> Component:
    """Flat in the x-y plane, with its sockets at angles from x towards y."""
    made = Component()
    part = Part(pieces.HUB, "", _hub_mass_kg(socket_angles_deg))
    outlets = [turned(FORWARD, RIGHT, angle) for angle in socket_angles_deg]
    balance = [sum(axis) / len(outlets) * SOCKET_REACH_MM / 2 for axis in zip(*outlets, strict=True)]
    core = cylinder(HUB_CORE_DIAMETER_MM, -HUB_HALF_MM, 2 * HUB_HALF_MM)
    made.add_part(part, balance_mm=balance, drags=1, **core)
    socket = box((SOCKET_REACH_MM, SOCKET_WIDTH_MM, 2 * HUB_HALF_MM))
    for outlet in outlets:
        made.add_piece(scaled(outlet, SOCKET_REACH_MM / 2), x_axis=outlet, **socket)
    return made


@lru_cache(maxsize=4096)
def rotor(motor_name: str, propeller_name: str) -> Component:
    """A flange standing on the origin, then the motor, then the propeller's disc, along z."""
    motor, propeller = MOTORS[motor_name], PROPELLERS[propeller_name]
    made = Component()
    flange = made.add_part(
        Part(pieces.FLANGE, "", FLANGE_KG),
        (0.0, 0.0, FLANGE_POST_MM / 2),
        balance_mm=(0.0, 0.0, 28.3),
        **box((2 * HUB_HALF_MM, 2 * HUB_HALF_MM, FLANGE_POST_MM)),
    )
    plate = box((FLANGE_PLATE_MM, FLANGE_PLATE_MM, FLANGE_HEIGHT_MM - FLANGE_POST_MM), (6.4, 6.4, 0.0))
    made.add_piece((0.0, 0.0, (FLANGE_POST_MM + FLANGE_HEIGHT_MM) / 2), **plate)
    outline_mm = (FLANGE_PLATE_MM / 2, FLANGE_PLATE_MM / 2, FLANGE_PLATE_MM * 1.1)
    made.add_drag_outline((0.0, 0.0, outline_mm[2] / 2), **box(outline_mm))

    cap_mm = min(max(0.6 * (motor.length_mm - motor.can_length_mm), 0.0), motor.length_mm)
    top_mm = FLANGE_HEIGHT_MM + motor.length_mm
    can = made.add_part(
        Part(pieces.MOTOR, motor_name, motor.mass_kg),
        mount=flange,
        balance_mm=(0.0, 0.0, FLANGE_HEIGHT_MM + 0.47 * motor.length_mm),
        **cylinder(motor.can_diameter_mm, FLANGE_HEIGHT_MM, motor.length_mm - cap_mm),
    )
    made.add_piece(taper=0.6, **cylinder(motor.can_diameter_mm, top_mm - cap_mm, cap_mm))
    made.add_piece(**cylinder(motor.shaft_diameter_mm, FLANGE_HEIGHT_MM, motor.total_length_mm))
    made.add_drag_outline(**cylinder(motor.can_diameter_mm, FLANGE_HEIGHT_MM, 1.5 * motor.length_mm))

    disc = made.add_part(
        Part(pieces.PROPELLER, propeller_name, propeller.mass_kg),
        mount=can,
        **cylinder(propeller.diameter_mm, top_mm, propeller.hub_thickness_mm),
    )
    if motor.shaft_diameter_mm > propeller.shaft_diameter_mm + SHAFT_PLAY_MM:
        sizes = f"{motor.shaft_diameter_mm:g} mm against {propeller.shaft_diameter_mm:.3g} mm"
        made.clashes.append(Clash(can, disc, f"the shaft is thicker than the propeller's bore, {sizes}"))
    return made


def thickness_ratio(wing: Tree) -> float:
    return int(wing["nacaProfile"][2:]) / 100


def wing_mass_kg(wing: Tree) -> float:
    """A skin, and a spar sized for the wing's `load`: AircraftVerse's CAD model to 0.3 g."""
    chords = sorted((wing["chordInner"], wing["chordOuter"]))
    span, chord, taper = wing["span"], sum(chords) / 2, chords[0] / chords[1]
    depth = thickness_ratio(wing) * chord
    strain = wing["load"] * span / (250 * math.pi * depth**3)
    # Where even a solid spar would be too weak, the CAD model has none.
    spar_mm3 = math.pi / 4 * span * depth**2 * (1 - math.sqrt(1 - strain)) if strain < 1 else 0.0
    skin = 0.4443 + 0.04242 * depth**0.6 * (1 + 0.237 * taper + 0.405 * taper**2)
    return 1e-6 * (1.696 * spar_mm3 + span * chord * skin)


class Planform(NamedTuple):
    """A wing in its own frame: the root at z = 0, chords along x, and the straight edge at x = 0."""

    span_mm: float
    root_mm: float
    tip_mm: float
    straight_edge: float  # 0 for the leading edge, 1 for the trailing edge

    def chord_mm(self, z_mm: float) -> float:
        return self.root_mm + (self.tip_mm - self.root_mm) * z_mm / self.span_mm

    def point(self, share_of_chord: float, z_mm: float) -> Vector:
        return ((share_of_chord - self.straight_edge) * self.chord_mm(z_mm), 0.0, z_mm)


def winged(wing: Tree, servo_name: str, plan: Planform, servo_side: float) -> Component:
    """A wing, and its servo on the side of +y or -y."""
    made = Component()
    span, root, tip = plan.span_mm, plan.root_mm, plan.tip_mm
    centroid_mm = span * (root**2 + 2 * root * tip + 3 * tip**2) / (4 * (root**2 + root * tip + tip**2))
    panel = made.add_part(
        Part(pieces.WING, f"NACA {wing['nacaProfile']}", wing_mass_kg(wing)),
        plan.point(AIRFOIL_AXIS, span / 2),
        balance_mm=plan.point(0.42, centroid_mm),
        half_mm=(root / 2, thickness_ratio(wing) * root / 2, span / 2),
        taper=tip / root,
        slide_mm=plan.point(AIRFOIL_AXIS, span)[0] - plan.point(AIRFOIL_AXIS, 0)[0],
        drags=1,
    )
    servo = SERVOS[servo_name]
    inside = made.add_part(
        Part(pieces.SERVO, servo_name, servo.mass_kg),
        (plan.point(0.5, span / 2)[0], servo_side * servo.thickness_mm / 2, span / 2),
        mount=panel,
        **box((servo.chordwise_mm, servo.thickness_mm, servo.spanwise_mm)),
    )
    made.clashes.append(Clash(panel, inside, "the servo is set into its own wing", own_mounting=True))
    return made
