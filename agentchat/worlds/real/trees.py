"""The trees of the layouts that people build."""

import math

from agentchat.design.grammar import (
    BODY,
    COAXIAL_ARM,
    HUB,
    PLATE_BODY,
    QUADPLANE_HUB,
    ROTOR_ARM,
    STAR_HUBS,
    Tree,
    real_tree,
)
from agentchat.parts.records import Battery, Motor, Propeller

USUAL_AIRFOIL = "4412"
USUAL_ASPECT_RATIO = 8.0


def star_tree(
    arms: int,
    reach_mm: float,
    motor: Motor,
    propeller: Propeller,
    battery: Battery,
    battery_count: int = 1,
    is_coaxial: bool = False,
) -> Tree:
    hub = {"node_type": STAR_HUBS[arms], "mainSegment": _arm(reach_mm, motor, propeller, is_coaxial)}
    return real_tree({HUB.key: hub, BODY.key: plate_body(battery.name, battery_count)})


def quadplane_tree(
    reach_mm: float,
    motor: Motor,
    propeller: Propeller,
    battery: Battery,
    span_mm: float,
    chord_mm: float,
    pusher_motor: Motor,
    pusher_propeller: Propeller,
    battery_count: int = 1,
    is_coaxial: bool = False,
) -> Tree:
    hub = {
        "node_type": QUADPLANE_HUB,
        "mainSegment": _arm(reach_mm, motor, propeller, is_coaxial),
        "wing": {"nacaProfile": USUAL_AIRFOIL, "span": float(span_mm), "chord": float(chord_mm)},
        "pusher": _rotor(pusher_motor, pusher_propeller),
    }
    return real_tree({HUB.key: hub, BODY.key: plate_body(battery.name, battery_count)})


def plate_body(battery: str, count: int = 1) -> Tree:
    return {
        "node_type": PLATE_BODY,
        "battery": {"batteryType": battery},
        "batteryCount": count,
        "extraMass": 0.0,
    }


def typical_wing(mass_kg: float) -> tuple[float, float]:
    """The span and chord, in mm, of quadplanes on sale: 2.3 m at 7 kg and 3.3 m at 24."""
    area_m2 = 0.19 * mass_kg**0.63
    span_mm = round(1000 * math.sqrt(USUAL_ASPECT_RATIO * area_m2), -1)
    return span_mm, round(span_mm / USUAL_ASPECT_RATIO)


def _arm(reach_mm: float, motor: Motor, propeller: Propeller, is_coaxial: bool) -> Tree:
    return {
        "node_type": COAXIAL_ARM if is_coaxial else ROTOR_ARM,
        "armLength": float(reach_mm),
        **_rotor(motor, propeller),
    }


def _rotor(motor: Motor, propeller: Propeller) -> Tree:
    return {"motor": {"motorType": motor.name}, "prop": {"propType": propeller.name}}
