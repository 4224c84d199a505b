"""The tubes, hubs and rotors of AircraftVerse, as measured from its CAD models."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from agentchat.flight import pieces
from agentchat.flight.components import Clash, Component, Part, box, cylinder
from agentchat.flight.segments import HUB_HALF_MM, Kit
from agentchat.flight.vectors import FORWARD, RIGHT, scaled, turned
from agentchat.parts.records import Motor, Propeller

TUBE_DIAMETER_MM = 10.0076
TUBE_KG_PER_MM = 0.056778e-3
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


@lru_cache(maxsize=256)
def tube(length_mm: float) -> Component:
    """From the origin along z."""
    made = Component()
    part = Part(
        pieces.TUBE, f"{TUBE_DIAMETER_MM:.0f} mm tube, {length_mm:,.1f} mm long", length_mm * TUBE_KG_PER_MM
    )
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


@lru_cache(maxsize=1024)
def _mounted(motor: Motor) -> Component:
    """A flange standing on the origin, then the motor, along z."""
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
    made.add_part(
        Part(pieces.MOTOR, motor.label, motor.mass_kg),
        mount=flange,
        balance_mm=(0.0, 0.0, FLANGE_HEIGHT_MM + 0.47 * motor.length_mm),
        **cylinder(motor.can_diameter_mm, FLANGE_HEIGHT_MM, motor.length_mm - cap_mm),
    )
    made.add_piece(taper=0.6, **cylinder(motor.can_diameter_mm, top_mm - cap_mm, cap_mm))
    made.add_piece(**cylinder(motor.shaft_diameter_mm, FLANGE_HEIGHT_MM, motor.total_length_mm))
    made.add_drag_outline(**cylinder(motor.can_diameter_mm, FLANGE_HEIGHT_MM, 1.5 * motor.length_mm))
    return made


@lru_cache(maxsize=4096)
def rotor(motor: Motor, propeller: Propeller) -> Component:
    """A mounted motor, with the propeller's disc on top."""
    made = _mounted(motor).copy()
    can, top_mm = len(made.parts) - 1, FLANGE_HEIGHT_MM + motor.length_mm
    disc = made.add_part(
        Part(pieces.PROPELLER, propeller.label, propeller.mass_kg),
        mount=can,
        **cylinder(propeller.diameter_mm, top_mm, propeller.hub_thickness_mm),
    )
    if motor.shaft_diameter_mm > propeller.shaft_diameter_mm + SHAFT_PLAY_MM:
        sizes = f"{motor.shaft_diameter_mm:g} mm against {propeller.shaft_diameter_mm:.3g} mm"
        made.clashes.append(Clash(can, disc, f"the shaft is thicker than the propeller's bore, {sizes}"))
    return made


KIT = Kit(
    tube, hub, rotor, mount_height_mm=FLANGE_HEIGHT_MM, foot_below_tube_mm=27.093, socket_depth_mm=22.013
)
