"""The wing that hangs on a `WingArm`, with its servo."""

import math
from typing import NamedTuple

from agentchat.design.grammar import Tree
from agentchat.flight import pieces
from agentchat.flight.components import Clash, Component, Part, box
from agentchat.flight.pieces import AIRFOIL_AXIS
from agentchat.flight.vectors import Vector
from agentchat.parts.catalogue import SERVOS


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
        Part(
            pieces.WING,
            f"NACA {wing['nacaProfile']}, {span:,.0f} × {(root + tip) / 2:,.0f} mm",
            wing_mass_kg(wing),
        ),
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
