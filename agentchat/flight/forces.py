"""The forces on a design in steady, level flight. SI units, in the aircraft's own axes.

Everything that pushes on the aircraft is an *effector* with one setting and two loads:

| effector | setting                         | first load      | second load            |
|----------|---------------------------------|-----------------|------------------------|
| the body | pitch, in radians               | drag along x    | drag along z           |
| a rotor  | 0 (no thrust) to 1 (full power) | thrust          | torque                 |
| a wing   | its control surface, 0 to 1     | force along x   | force along its normal |

Each load causes the six accelerations in fixed proportions, which `weigh` works out once.
"""

import math
import struct
from collections.abc import Callable
from typing import Any

import numpy as np

from agentchat.flight.compiled import Floats, Record, Records, helper, kernel
from agentchat.flight.pieces import WING
from agentchat.flight.vectors import (
    DOWN,
    FORWARD,
    ORIGIN,
    Vector,
    cross,
    dot,
    minus,
    moved,
    read,
    scaled,
    write,
)

GRAVITY_MPS2 = 9.8
AXES = 6  # accelerations along x, y and z, then in roll, pitch and yaw

# A world's helper that sets every rotor's `loads` at its `trial` setting. It takes the effectors, the world's
# own table, u and w. With all the rotors at once, it can work in short loops, which a CPU overlaps better.
RotorLoads = Callable[[Records, Any, float, float], None]

BODY, ROTOR, SURFACE = 0, 1, 2
MOUNTING = struct.Struct("7d")  # an effector's position, axis and spin
# Each world lays out these, and then what its rotors need.
EFFECTOR_FIELDS = dict(  # noqa: C408
    position_mm=3,  # these three come first, so that they can be put in front of a ready-made rotor
    axis=3,  # of thrust, or a wing's normal
    spin=1,
    kind=1,
    density=1,  # of the air, in kg/m³
    # The body.
    drag_area_m2=2,  # along x and z
    # A rotor.
    most_thrust_n=1,  # in still air
    # A wing.
    area_m2=1,
    lift_slope=1,  # per radian
    cl_zero=1,
    cl_max=1,
    cd_zero=1,
    induced_drag=1,  # Cd per Cl²
    incidence_rad=1,
    control_rad=1,  # angle of attack gained at full deflection
    max_load_n=1,
    # Accelerations per unit of each load.
    per_first=AXES,
    per_second=AXES,
    # The solver's state.
    setting=1,
    trial=1,
    free=1,
    loads=2,  # at the trial setting
    set_loads=2,  # at `setting`
    slope=AXES,
    # At the best trim found so far.
    best=1,
    current_a=1,
    thrust_n=1,
)


@helper
def _wing_loads(wing: Record, u_mps: float, w_mps: float, setting: float) -> tuple[float, float]:
    """Lift is linear up to the stall, then fades towards that of a flat plate at 90 degrees."""
    across_mps = w_mps * wing.axis[2]
    speed = math.sqrt(u_mps * u_mps + across_mps * across_mps)
    attack = math.atan2(across_mps, u_mps) + wing.incidence_rad + wing.control_rad * (2 * setting - 1)
    cl, separated = wing.cl_zero + wing.lift_slope * attack, 0.0
    if abs(attack) > math.pi / 2:
        cl, separated = math.sin(2 * attack), math.sin(attack) ** 2
    elif abs(cl) > wing.cl_max:
        stall = (math.copysign(wing.cl_max, cl) - wing.cl_zero) / wing.lift_slope
        separated = (attack - stall) / (math.copysign(math.pi / 2, cl) - stall)
        cl = math.copysign(wing.cl_max, cl) * (1 - separated)
    cd = wing.cd_zero + wing.induced_drag * cl * cl + separated
    scale = 0.5 * wing.density * wing.area_m2 * speed
    return scale * (cl * across_mps - cd * u_mps), -scale * (cl * u_mps + cd * across_mps)


@helper
def find_loads(effectors: Records, rotor_loads: RotorLoads, table: Any, u_mps: float, w_mps: float) -> None:
    """At the trial settings. `u_mps` and `w_mps` are the aircraft's speeds along its own x and z."""
    body = effectors[0]
    body.loads[0] = -0.5 * body.density * body.drag_area_m2[0] * u_mps * abs(u_mps)
    body.loads[1] = -0.5 * body.density * body.drag_area_m2[1] * w_mps * abs(w_mps)
    rotor_loads(effectors, table, u_mps, w_mps)
    for wing in effectors:
        if wing.kind == SURFACE:
            wing.loads[0], wing.loads[1] = _wing_loads(wing, u_mps, w_mps, wing.trial)


Matrix = tuple[Vector, Vector, Vector]


@helper
def _add_spread(inertia: Matrix, axis: Vector, mass: float) -> Matrix:
    """Add the inertia of `mass` at a point `axis` away from the centre."""
    own = mass * dot(axis, axis)
    return (
        moved(moved(inertia[0], axis, -mass * axis[0]), (own, 0.0, 0.0), 1.0),
        moved(moved(inertia[1], axis, -mass * axis[1]), (0.0, own, 0.0), 1.0),
        moved(moved(inertia[2], axis, -mass * axis[2]), (0.0, 0.0, own), 1.0),
    )


@helper
def _set_response(response: Floats, force: Vector, moment: Vector, mass_kg: float, inertia: Matrix) -> None:
    a, b, c = inertia
    for axis, row in enumerate((cross(b, c), cross(c, a), cross(a, b))):  # Cramer's rule
        response[axis] = force[axis] / mass_kg
        response[3 + axis] = dot(row, moment) / dot(a, cross(b, c))


@kernel
def _find_masses(pieces: Records, masses: Floats) -> None:
    """Fills 13 numbers: the mass in kg, its centre in mm, and the rows of its inertia in kg·m²."""
    mass, moment = 0.0, ORIGIN
    for piece in pieces:
        mass += piece.mass_kg
        moment = moved(moment, read(piece.balance_mm), piece.mass_kg)
    centre_mm = scaled(moment, 1 / mass)
    inertia = (ORIGIN, ORIGIN, ORIGIN)
    for piece in pieces:
        if piece.mass_kg > 0:
            weight = piece.mass_kg * 1e-6  # for lengths in mm
            inertia = _add_spread(inertia, minus(read(piece.balance_mm), centre_mm), weight)
            for index, axis in enumerate((read(piece.x_axis), read(piece.y_axis), read(piece.z_axis))):
                half, radius = piece.half_mm[index], piece.radii_mm[index]
                if piece.kind == WING and index < 2:
                    half *= (1 + piece.taper) / 2
                # The variance of a rod, or of a disc where there is only a radius.
                variance = (half + radius) ** 2 / (4 if half == 0 and piece.radii_mm[2] == 0 else 3)
                inertia = _add_spread(inertia, axis, weight * variance)
    masses[0] = mass
    write(masses[1:], centre_mm)
    for row in range(3):
        write(masses[4 + 3 * row :], inertia[row])


def masses_of(pieces: Records) -> Floats:
    """What `weigh` needs to know of an assembly's pieces."""
    masses = np.empty(13)
    _find_masses(pieces, masses)
    return masses


@kernel
def weigh(effectors: Records, masses: Floats) -> None:
    """Set the accelerations that each effector's loads cause."""
    mass, centre_mm = masses[0], read(masses[1:])
    inertia = (read(masses[4:]), read(masses[7:]), read(masses[10:]))
    for effector in effectors:
        arm, axis = scaled(minus(read(effector.position_mm), centre_mm), 1e-3), read(effector.axis)
        if effector.kind == ROTOR:
            _set_response(effector.per_first, axis, cross(arm, axis), mass, inertia)
            _set_response(effector.per_second, ORIGIN, scaled(axis, -effector.spin), mass, inertia)
        else:
            normal = DOWN if effector.kind == BODY else axis
            _set_response(effector.per_first, FORWARD, cross(arm, FORWARD), mass, inertia)
            _set_response(effector.per_second, normal, cross(arm, normal), mass, inertia)
