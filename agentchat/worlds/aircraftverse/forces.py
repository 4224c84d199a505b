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

from agentchat.flight.compiled import Floats, Layout, Record, Records, helper, kernel
from agentchat.flight.pieces import WING
from agentchat.worlds.aircraftverse.propellers import ADVANCE_STEPS, CP, CT, RPM_STEP
from agentchat.flight.vectors import DOWN, FORWARD, ORIGIN, Vector, cross, dot, minus, moved, read, scaled

GRAVITY_MPS2 = 9.8  # the simulator's value
TOP_SPEED_MPS = 50  # the simulator looks no further
CEILING_STEP_MPS = 5
AXES = 6  # accelerations along x, y and z, then in roll, pitch and yaw

BODY, ROTOR, SURFACE = 0, 1, 2
EFFECTOR = Layout(
    position_mm=3,  # these three come first, so that they can be put in front of a ready-made rotor
    axis=3,  # of thrust, or a wing's normal
    spin=1,
    kind=1,
    density=1,  # of the air, in kg/m³
    # The body.
    drag_area_m2=2,  # along x and z
    # A rotor.
    diameter_m=1,
    first_row=1,  # of its curves
    last_row=1,
    advance_step=1,
    volts_per_rps=1,
    amps_per_nm=1,
    resistance_ohm=1,
    idle_current_a=1,
    max_current_a=1,  # the lower of its current and power limits
    battery_v=1,
    ceiling_rps=TOP_SPEED_MPS // CEILING_STEP_MPS + 2,  # its speed at setting 1, by airspeed along its axis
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
    slope=AXES,
    # At the best trim found so far.
    best=1,
    current_a=1,
    thrust_n=1,
)


@helper
def propeller_loads(rotor: Record, curves: Floats, inflow_mps: float, rps: float) -> tuple[float, float]:
    """Thrust in N and torque in N·m."""
    column = inflow_mps / (rps * rotor.diameter_m * rotor.advance_step + 1e-12)
    if column >= ADVANCE_STEPS + 1:
        return 0.0, 0.0
    row = rotor.first_row + max(0.0, rps * 60 / RPM_STEP - 1)
    row = min(row, rotor.last_row - 1e-9)
    i, j = int(row), int(column)
    faster, onward = row - i, column - j
    ct = cp = 0.0
    for step, weight in enumerate((1 - faster, faster)):
        ct += weight * (curves[i + step, j, CT] * (1 - onward) + curves[i + step, j + 1, CT] * onward)
        cp += weight * (curves[i + step, j, CP] * (1 - onward) + curves[i + step, j + 1, CP] * onward)
    force = rotor.density * (rps * rotor.diameter_m * rotor.diameter_m) ** 2
    return ct * force, cp * force * rotor.diameter_m / (2 * math.pi)


@helper
def motor_draw(rotor: Record, rps: float, torque_nm: float) -> tuple[float, float]:
    """Current in A, and the throttle that it takes."""
    current = rotor.idle_current_a + torque_nm * rotor.amps_per_nm
    return current, (rps * rotor.volts_per_rps + current * rotor.resistance_ohm) / rotor.battery_v


@kernel
def find_ceilings(rotors: Records, curves: Floats, overload: float) -> None:
    """The fastest that each rotor can turn on its battery, drawing up to `overload` times its limit."""
    for rotor in rotors:
        for step in range(len(rotor.ceiling_rps)):
            # Some propellers take less torque again at high speed, so creep up on the first limit.
            rps, stride = 0.0, rotor.battery_v / rotor.volts_per_rps / 16
            while stride > 1e-4:
                torque = propeller_loads(rotor, curves, float(step * CEILING_STEP_MPS), rps + stride)[1]
                current, throttle = motor_draw(rotor, rps + stride, torque)
                if throttle <= 1 and current <= overload * rotor.max_current_a:
                    rps += stride
                else:
                    stride /= 2
            rotor.ceiling_rps[step] = rps
        rotor.most_thrust_n = propeller_loads(rotor, curves, 0.0, rotor.ceiling_rps[0])[0]


@helper
def rotor_speed(rotor: Record, u_mps: float, w_mps: float, setting: float) -> tuple[float, float]:
    """Inflow and revolutions a second. Thrust is close to linear in the setting, which suits the solver."""
    inflow = max(0.0, u_mps * rotor.axis[0] + w_mps * rotor.axis[2])
    step = int(inflow / CEILING_STEP_MPS)
    low, high = rotor.ceiling_rps[step], rotor.ceiling_rps[step + 1]
    ceiling = low + (high - low) * (inflow / CEILING_STEP_MPS - step)
    floor = min(ceiling, inflow / (rotor.diameter_m * rotor.advance_step * ADVANCE_STEPS))
    return inflow, math.sqrt(floor * floor + setting * (ceiling * ceiling - floor * floor))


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
def loads(
    effector: Record, curves: Floats, u_mps: float, w_mps: float, setting: float
) -> tuple[float, float]:
    """`u_mps` and `w_mps` are the aircraft's speeds along its own x and z."""
    if effector.kind == ROTOR:
        inflow, rps = rotor_speed(effector, u_mps, w_mps, setting)
        return propeller_loads(effector, curves, inflow, rps)
    if effector.kind == SURFACE:
        return _wing_loads(effector, u_mps, w_mps, setting)
    return (
        -0.5 * effector.density * effector.drag_area_m2[0] * u_mps * abs(u_mps),
        -0.5 * effector.density * effector.drag_area_m2[1] * w_mps * abs(w_mps),
    )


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
def weigh(effectors: Records, pieces: Records) -> None:
    """From the pieces' masses, set the accelerations that each effector's loads cause."""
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
    for effector in effectors:
        arm, axis = scaled(minus(read(effector.position_mm), centre_mm), 1e-3), read(effector.axis)
        if effector.kind == ROTOR:
            _set_response(effector.per_first, axis, cross(arm, axis), mass, inertia)
            _set_response(effector.per_second, ORIGIN, scaled(axis, -effector.spin), mass, inertia)
        else:
            normal = DOWN if effector.kind == BODY else axis
            _set_response(effector.per_first, FORWARD, cross(arm, FORWARD), mass, inertia)
            _set_response(effector.per_second, normal, cross(arm, normal), mass, inertia)
