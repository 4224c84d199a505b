"""The simulator's rotors and electrics, and the trims that the shared solver finds with them."""

import math

import numpy as np

from agentchat.design.conditions import SEA_LEVEL_DENSITY
from agentchat.flight.compiled import Floats, Layout, Record, Records, helper, kernel
from agentchat.flight.forces import EFFECTOR_FIELDS, ROTOR
from agentchat.flight.trim import trim_row
from agentchat.worlds.aircraftverse.propellers import ADVANCE_STEPS, CP, CT, RPM_STEP

TOP_SPEED_MPS = 50  # the simulator looks no further
CEILING_STEP_MPS = 5
CEILINGS = TOP_SPEED_MPS // CEILING_STEP_MPS + 2
LEAST_STRIDE_RPS = 1e-4
NO_LIMIT = 100.0  # times a motor's rating: it then stops only at its battery's voltage
CONTROLLER_EFFICIENCY = 0.95
ONE = np.uint64(1)  # an unsigned index spares Numba its check for one counted from the end

EFFECTOR = Layout(
    **EFFECTOR_FIELDS,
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
    ceiling_rps=CEILINGS,  # its speed at setting 1, by airspeed along its axis
    unlimited_rps=1,  # at full throttle in still air, whatever the current
    # On the way to its loads.
    inflow_mps=1,
    floor_rps=1,  # its `_speed_range` at that inflow
    top_rps=1,
    rps_squared=1,
    row=1,
    column=1,
    # At the latest trim, with the motor's own `current_a`.
    rps=1,
    torque_nm=1,
    throttle=1,
    battery_a=1,  # its share of the battery's current
)


@helper
def propeller_loads(rotor: Record, curves: Floats, inflow_mps: float, rps: float) -> tuple[float, float]:
    """Thrust in N and torque in N·m."""
    row, column = _table_place(rotor, inflow_mps, rps)
    return _look_up(rotor, curves, row, column, rps)


@helper
def _table_place(rotor: Record, inflow_mps: float, rps: float) -> tuple[float, float]:
    row = min(rotor.first_row + max(0.0, rps * 60 / RPM_STEP - 1), rotor.last_row - 1e-9)
    return row, inflow_mps / (rps * rotor.diameter_m * rotor.advance_step + 1e-12)


@helper
def _look_up(rotor: Record, curves: Floats, row: float, column: float, rps: float) -> tuple[float, float]:
    if column >= ADVANCE_STEPS + 1:
        return 0.0, 0.0
    i, j = np.uint64(int(row)), np.uint64(int(column))
    faster, onward = row - int(row), column - int(column)
    ct = cp = 0.0
    for at, weight in ((i, 1 - faster), (i + ONE, faster)):
        ct += weight * (curves[at, j, CT] * (1 - onward) + curves[at, j + ONE, CT] * onward)
        cp += weight * (curves[at, j, CP] * (1 - onward) + curves[at, j + ONE, CP] * onward)
    force = rotor.density * (rps * rotor.diameter_m * rotor.diameter_m) ** 2
    return ct * force, cp * force * rotor.diameter_m / (2 * math.pi)


@helper
def motor_draw(rotor: Record, rps: float, torque_nm: float) -> tuple[float, float]:
    """Current in A, and the throttle that it takes."""
    current = rotor.idle_current_a + torque_nm * rotor.amps_per_nm
    return current, (rps * rotor.volts_per_rps + current * rotor.resistance_ohm) / rotor.battery_v


@helper
def _creep(
    rotor: Record, curves: Floats, inflow_mps: float, most_a: float, rps: float, stride: float
) -> tuple[float, float]:
    """One step towards the motor's first limit: the new speed, and the next stride."""
    if stride <= LEAST_STRIDE_RPS:
        return rps, stride
    torque_nm = propeller_loads(rotor, curves, inflow_mps, rps + stride)[1]
    current_a, throttle = motor_draw(rotor, rps + stride, torque_nm)
    return (rps + stride, stride) if (throttle <= 1) & (current_a <= most_a) else (rps, stride / 2)


@kernel
def find_ceilings(rotors: Records, curves: Floats, strides: Floats) -> None:
    """The fastest that a rotor can turn on its battery. `strides` is room for one more than its ceilings.

    Some propellers take less torque again at high speed, so this creeps up on the first limit. The searches
    take turns, so that no step waits for the one before.
    """
    rotor = rotors[0]
    for step in range(len(strides)):
        strides[step] = rotor.battery_v / rotor.volts_per_rps / 16
    longest = math.inf
    while longest > LEAST_STRIDE_RPS:
        rotor.unlimited_rps, strides[-1] = _creep(
            rotor, curves, 0.0, NO_LIMIT * rotor.max_current_a, rotor.unlimited_rps, strides[-1]
        )
        longest = strides[-1]
        for step in range(CEILINGS):
            inflow_mps = float(step * CEILING_STEP_MPS)
            rotor.ceiling_rps[step], strides[step] = _creep(
                rotor, curves, inflow_mps, rotor.max_current_a, rotor.ceiling_rps[step], strides[step]
            )
            longest = max(longest, strides[step])
    rotor.most_thrust_n = propeller_loads(rotor, curves, 0.0, rotor.ceiling_rps[0])[0]


@kernel
def lift_limits(effectors: Records, curves: Floats) -> None:
    """For a hover in which no motor can burn out."""
    for rotor in effectors:
        if rotor.kind == ROTOR:
            rotor.ceiling_rps[0] = rotor.unlimited_rps
            rotor.most_thrust_n = propeller_loads(rotor, curves, 0.0, rotor.unlimited_rps)[0]


@helper
def _rotor_loads(effectors: Records, curves: Floats, u_mps: float, w_mps: float) -> None:
    """Thrust is close to linear in the setting, which suits the solver."""
    for rotor in effectors:
        if rotor.kind == ROTOR:
            inflow_mps = max(0.0, u_mps * rotor.axis[0] + w_mps * rotor.axis[2])
            if inflow_mps != rotor.inflow_mps:  # it stays the same in a hover, and whenever the pitch does
                rotor.inflow_mps = inflow_mps
                rotor.floor_rps, rotor.top_rps = _speed_range(rotor)
            floor, top = rotor.floor_rps, rotor.top_rps
            rotor.rps_squared = floor * floor + rotor.trial * (top * top - floor * floor)
    for rotor in effectors:
        if rotor.kind == ROTOR:
            rotor.rps = math.sqrt(rotor.rps_squared)
            rotor.row, rotor.column = _table_place(rotor, rotor.inflow_mps, rotor.rps)
    for rotor in effectors:
        if rotor.kind == ROTOR:
            rotor.loads[0], rotor.loads[1] = _look_up(rotor, curves, rotor.row, rotor.column, rotor.rps)


@helper
def _speed_range(rotor: Record) -> tuple[float, float]:
    """Revolutions a second at its inflow: with no thrust, and with all that its motor has."""
    steps = rotor.inflow_mps / CEILING_STEP_MPS
    step = np.uint64(int(steps))
    low, high = rotor.ceiling_rps[step], rotor.ceiling_rps[step + ONE]
    ceiling = low + (high - low) * (steps - int(steps))
    return min(ceiling, rotor.inflow_mps / (rotor.diameter_m * rotor.advance_step * ADVANCE_STEPS)), ceiling


@helper
def _record_draw(effectors: Records, curves: Floats, trim: Record) -> None:
    for rotor in effectors:
        rotor.trial = rotor.best
    u_mps, w_mps = trim.speed_mps * math.cos(trim.pitch_rad), trim.speed_mps * math.sin(trim.pitch_rad)
    _rotor_loads(effectors, curves, u_mps, w_mps)
    for rotor in effectors:
        rotor.torque_nm = rotor.loads[1]
    add_up_draw(effectors, trim)


@helper
def add_up_draw(effectors: Records, trim: Record) -> None:
    """Fill in the electrics of each rotor and of the trim, from the rotors' speeds and torques.

    The simulator's battery current ignores the throttle, by which thin air would cost nothing. So it is
    scaled by the motor's power, over what the same thrust and torque would take at sea level.
    """
    trim.current_a = trim.power_w = trim.throttle = trim.motor_load = 0.0
    for rotor in effectors:
        if rotor.kind == ROTOR:
            rotor.current_a, throttle = motor_draw(rotor, rotor.rps, rotor.torque_nm)
            rotor.throttle = min(throttle, 1.0)
            rotor.battery_a = rotor.current_a / CONTROLLER_EFFICIENCY
            if rotor.density != SEA_LEVEL_DENSITY and throttle > 0:
                sea_level_rps = rotor.rps * math.sqrt(rotor.density / SEA_LEVEL_DENSITY)
                rotor.battery_a *= throttle / motor_draw(rotor, sea_level_rps, rotor.torque_nm)[1]
            trim.current_a += rotor.battery_a
            trim.power_w += rotor.battery_a * rotor.battery_v
            trim.throttle = max(trim.throttle, rotor.throttle)
            trim.motor_load = max(trim.motor_load, rotor.current_a / rotor.max_current_a)


@helper
def _start_in_still_air(effectors: Records) -> None:
    """Drops the ranges that `_rotor_loads` has kept, since a ceiling may have changed."""
    for rotor in effectors:
        rotor.inflow_mps, rotor.floor_rps, rotor.top_rps = 0.0, 0.0, rotor.ceiling_rps[0]


@kernel
def draw_at_best(effectors: Records, curves: Floats, trims: Records) -> None:
    _start_in_still_air(effectors)
    _record_draw(effectors, curves, trims[0])


@kernel
def trim_each(effectors: Records, curves: Floats, trims: Records) -> None:
    _start_in_still_air(effectors)
    for row in range(len(trims)):
        trim_row(effectors, _rotor_loads, curves, trims, row)
        _record_draw(effectors, curves, trims[row])
