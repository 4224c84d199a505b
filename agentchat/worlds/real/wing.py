"""A finite wing's lift and drag, and a quadplane's in cruise."""

import math
from typing import NamedTuple

from agentchat.design.conditions import SEA_LEVEL_DENSITY, Conditions
from agentchat.flight.forces import GRAVITY_MPS2
from agentchat.parts.catalogue import AIRFOILS
from agentchat.parts.records import Airfoil
from agentchat.worlds.real.quadplane import TAIL_SHARE, QuadplaneAssembly

VISCOSITY_PA_S = 1.8e-5
STALL_MARGIN = 1.3  # the slowest cruise, over the stall speed
TYPICAL_CRUISE_MPS = 18.0


class Polar(NamedTuple):
    """Drag coefficient = `cd_zero` + `induced` × lift coefficient²."""

    area_m2: float
    lift_slope: float  # per radian
    cl_zero: float
    cl_max: float
    cd_zero: float
    induced: float


def wing_polar(airfoil: Airfoil, span_mm: float, chord_mm: float) -> Polar:
    """Of a straight wing at a model aircraft's Reynolds number."""
    aspect_ratio, thickness = span_mm / chord_mm, int(airfoil.name[2:]) / 100
    reynolds = SEA_LEVEL_DENSITY * TYPICAL_CRUISE_MPS * chord_mm / 1000 / VISCOSITY_PA_S
    section_slope = math.degrees(airfoil.lift_slope_per_deg)
    per_aspect = section_slope / (math.pi * aspect_ratio)
    lift_slope = section_slope / (math.sqrt(1 + per_aspect**2) + per_aspect)  # Helmbold
    # Friction on both sides, four fifths of the turbulent value, and Hoerner's factor for thickness.
    friction = 0.074 / reynolds**0.2
    # The tables' greatest lift is for a full-size section. A small one, in a wing with tips, stalls sooner.
    cl_max = 0.9 * airfoil.cl_max * min((reynolds / 3e6) ** 0.08, 1.0)
    span_efficiency = min(max(1.78 * (1 - 0.045 * aspect_ratio**0.68) - 0.64, 0.55), 0.95)  # Raymer
    return Polar(
        area_m2=span_mm * chord_mm * 1e-6,
        lift_slope=lift_slope,
        cl_zero=-lift_slope * math.radians(airfoil.zero_lift_angle_deg),
        cl_max=cl_max,
        cd_zero=2 * friction * (1 + 2 * thickness + 60 * thickness**4) * 0.8,
        induced=1 / (math.pi * span_efficiency * aspect_ratio),
    )


def cruise_polar(assembly: QuadplaneAssembly) -> Polar:
    """The whole aircraft's, with its lift rotors stopped in line with their booms."""
    frame = assembly.airframe
    wing = wing_polar(AIRFOILS[assembly.wings[0].fields["nacaProfile"]], frame.span_mm, frame.chord_mm)
    _, width_mm, height_mm = frame.pod_mm
    drag_mm2 = 0.12 * width_mm * height_mm + 0.006e6 * frame.pod_skin_m2
    drag_mm2 += 0.006 * math.pi * frame.boom.outer_mm * (4 * frame.boom_mm + frame.tail_mm)
    for rotor in assembly.rotors:
        if rotor.side != "pusher":
            drag_mm2 += 0.7 * rotor.motor.can_diameter_mm * (rotor.motor.length_mm + frame.boom.outer_mm)
            drag_mm2 += 0.002 * rotor.propeller.blades * rotor.propeller.diameter_mm**2
    return wing._replace(cd_zero=wing.cd_zero * (1 + TAIL_SHARE) + drag_mm2 * 1e-6 / wing.area_m2)


def stall_speed_mps(polar: Polar, mass_kg: float, conditions: Conditions) -> float:
    return math.sqrt(2 * mass_kg * GRAVITY_MPS2 / (conditions.density * polar.area_m2 * polar.cl_max))
