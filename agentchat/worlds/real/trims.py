"""Level flight in real air. The shared solver finds each rotor's thrust, and the electrics its cost."""

import math

from agentchat.flight.compiled import Floats, Layout, Record, Records, helper, kernel
from agentchat.flight.forces import EFFECTOR_FIELDS, GRAVITY_MPS2, ROTOR
from agentchat.flight.pieces import TUBE, WING
from agentchat.flight.trim import trim_row
from agentchat.flight.world import MOTOR_OUT_SPARE
from agentchat.worlds.real.drive import battery_power_w, most_thrust_n, motor_draw, shaft, throttle
from agentchat.worlds.real.outfit import DRIVE_FIELDS
from agentchat.worlds.real.pack import Pack, flight_time_s, loaded_v

EFFECTOR = Layout(
    **EFFECTOR_FIELDS,
    **DRIVE_FIELDS,
    useful_share=1,  # of its thrust in free air, what lifts the aircraft
    full_thrust_n=1,  # in free air
    nm_per_n=1,  # of torque for the trim to balance
    # At the latest trim.
    rps=1,
    motor_v=1,
    motor_a=1,
    power_w=1,
)
SUPPLY = Layout(**dict.fromkeys(Pack._fields, 1), avionics_w=1, reserve=1)

SOLVER_THRUST_TO_WEIGHT = 5.0  # generous, so that a weak aircraft still shows what thrust it would need
# Along x and along z. Seen from above, the frame also stands in the rotors' faster stream.
BLUFF_CD = (1.15, 3.0)
DISC_CD = 0.02  # blades flap back in edgewise flow


@helper
def _rotor_loads(effectors: Records, table: float, u_mps: float, w_mps: float) -> None:
    for rotor in effectors:
        if rotor.kind == ROTOR:
            thrust_n = rotor.trial * rotor.most_thrust_n
            rotor.loads[0], rotor.loads[1] = thrust_n, thrust_n * rotor.nm_per_n


@kernel
def find_full_thrust(rotors: Records, open_circuit_v: float, source_ohm: float) -> None:
    for rotor in rotors:
        rotor.full_thrust_n = most_thrust_n(rotor, rotor.density, open_circuit_v, source_ohm)
        rotor.nm_per_n = shaft(rotor, rotor.density, rotor.full_thrust_n / 2, 0.0, 0.0)[1] / (
            rotor.full_thrust_n / 2
        )


@kernel
def find_drag(effectors: Records, pieces: Records) -> None:
    """Each part's outline, along x and along z. What parts shelter about offsets what their joints add."""
    body = effectors[0]
    for rotor in effectors:
        body.drag_area_m2[0] += DISC_CD * math.pi / 4 * rotor.diameter_m**2
    for piece in pieces:
        if not piece.drags or piece.kind == WING:
            continue
        for flow in range(2):
            if piece.kind == TUBE:
                across = math.sqrt(max(1 - piece.z_axis[2 * flow] ** 2, 0.0))
                area_mm2 = 4 * piece.half_mm[2] * piece.radii_mm[0] * across
            else:
                other = 2 - 2 * flow
                area_mm2 = (piece.high_mm[1] - piece.low_mm[1]) * (piece.high_mm[other] - piece.low_mm[other])
            body.drag_area_m2[flow] += BLUFF_CD[flow] * area_mm2 * 1e-6


@helper
def _draw(effectors: Records, supply: Record, trim: Record, weight: float) -> float:
    """Fills in the trim's power with each thrust times `weight`, and gives how long the pack lasts."""
    u_mps, w_mps = trim.speed_mps * math.cos(trim.pitch_rad), trim.speed_mps * math.sin(trim.pitch_rad)
    for rotor in effectors:
        if rotor.kind == ROTOR:
            axial_mps = u_mps * rotor.axis[0] + w_mps * rotor.axis[2]
            edgewise_mps = math.sqrt(max(trim.speed_mps**2 - axial_mps**2, 0.0))
            thrust_n = weight * rotor.thrust_n / rotor.useful_share
            rotor.rps, torque_nm = shaft(rotor, rotor.density, thrust_n, axial_mps, edgewise_mps)
            rotor.motor_v, rotor.motor_a = motor_draw(rotor, rotor.rps, torque_nm)
    pack_v = supply.open_circuit_v
    for _ in range(3):  # the controllers' loss depends a little on the sag
        trim.power_w = supply.avionics_w
        for rotor in effectors:
            if rotor.kind == ROTOR:
                rotor.power_w = battery_power_w(rotor, rotor.motor_v, rotor.motor_a, pack_v)
                trim.power_w += rotor.power_w
        pack_v = loaded_v(supply, trim.power_w)
    trim.current_a, trim.throttle, trim.motor_load = trim.power_w / pack_v, 0.0, 0.0
    for rotor in effectors:
        if rotor.kind == ROTOR:
            trim.throttle = max(trim.throttle, throttle(rotor, rotor.motor_v, pack_v))
            trim.motor_load = max(trim.motor_load, rotor.motor_a / rotor.max_current_a)
    return flight_time_s(supply, trim.power_w, supply.reserve)


@helper
def _is_in_reach(trim: Record, time_s: float) -> bool:
    return trim.residual < 1 and time_s > 0 and max(trim.throttle, trim.motor_load, trim.wing_load) <= 1


@helper
def _set_ceilings(effectors: Records, factor: float) -> None:
    for rotor in effectors:
        rotor.most_thrust_n = factor * rotor.full_thrust_n * rotor.useful_share


@kernel
def trim_speeds(effectors: Records, supply: Record, mass_kg: float, trims: Records, times_s: Floats) -> int:
    """Trims at each row's speed in turn. Gives how many it filled, stopping after one out of reach."""
    lift_n = 1e-9
    for rotor in effectors:
        lift_n += rotor.full_thrust_n * rotor.useful_share
    _set_ceilings(effectors, SOLVER_THRUST_TO_WEIGHT * mass_kg * GRAVITY_MPS2 / lift_n)
    for row in range(len(trims)):
        trim_row(effectors, _rotor_loads, 0.0, trims, row)
        times_s[row] = _draw(effectors, supply, trims[row], 1.0)
        if not _is_in_reach(trims[row], times_s[row]):
            return row + 1
    return len(trims)


@kernel
def most_weight(effectors: Records, supply: Record, hover: Record, by_thrust: float) -> float:
    """How many times its weight the latest hover can bear: `by_thrust`, unless the pack sags out first."""
    if _draw(effectors, supply, hover, by_thrust) > 0:
        return by_thrust
    low, high = 0.0, by_thrust
    for _ in range(16):
        middle = (low + high) / 2
        low, high = (middle, high) if _draw(effectors, supply, hover, middle) > 0 else (low, middle)
    return low


@kernel
def survives_each_loss(effectors: Records, trims: Records) -> bool:
    for lost in effectors:
        if lost.kind == ROTOR:
            _set_ceilings(effectors, 1 - MOTOR_OUT_SPARE)
            lost.most_thrust_n = 0.0
            trim_row(effectors, _rotor_loads, 0.0, trims, 0)
            if trims[0].residual >= 1:
                return False
    return True


@kernel
def cruise_speeds(
    pusher: Records, supply: Record, parasite_n: float, induced_n: float, trims: Records, times_s: Floats
) -> int:
    """On the wing, whose drag is `parasite_n` × speed² + `induced_n` / speed². See `trim_speeds`."""
    was_in_reach = False
    for row in range(len(trims)):
        trim = trims[row]
        pusher[0].thrust_n = parasite_n * trim.speed_mps**2 + induced_n / trim.speed_mps**2
        times_s[row] = _draw(pusher, supply, trim, 1.0)
        if _is_in_reach(trim, times_s[row]):
            was_in_reach = True
        elif was_in_reach:
            return row + 1
    return len(trims)
