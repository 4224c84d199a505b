"""The rotors at the end of a real arm, and how far out they have to be."""

import math

from agentchat.flight.placement import Placement
from agentchat.flight.vectors import DOWN, FORWARD, UP, Vector, moved
from agentchat.parts.records import Motor, Propeller
from agentchat.worlds.real import components
from agentchat.worlds.real.sizing import Tube

LEAST_SPACING = 1.03  # between neighbouring motors, in diameters; tight frames on sale have 1.05
USUAL_SPACING = 1.12


def add_rotors(
    placement: Placement,
    tube: Tube,
    motor: Motor,
    propeller: Propeller,
    end_mm: Vector,
    mount: int,
    is_coaxial: bool,
) -> None:
    sides = {"upper": UP, "lower": DOWN} if is_coaxial else {"single": UP}
    rotor = components.rotor(tube, motor, propeller, share=1 / len(sides))
    for side, axis in sides.items():
        placement.add(rotor, end_mm, FORWARD, axis, mount)
        position_mm = moved(end_mm, axis, components.mount_height_mm(tube) + motor.length_mm)
        placement.add_rotor(motor, propeller, position_mm, axis, side)


def star_reach_mm(arms: int, diameter_mm: float, spacing: float = USUAL_SPACING) -> float:
    """The `armLength` that puts neighbouring motors this many diameters apart."""
    return spacing * diameter_mm / (2 * math.sin(math.pi / arms))


def wheelbase_per_reach(arms: int) -> float:
    """With an odd number of arms, no motor is straight opposite another."""
    return 2.0 if arms % 2 == 0 else 2 * math.cos(math.pi / (2 * arms))
