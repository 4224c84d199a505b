"""A hover at sea level, carried over to another weight and other air without a new trim.

In other air a propeller is taken to give the same thrust for the same torque, by turning faster or slower.
"""

import math

from agentchat.design.conditions import SEA_LEVEL_DENSITY
from agentchat.flight.compiled import Floats, Record, Records, helper, kernel
from agentchat.flight.forces import ROTOR
from agentchat.worlds.aircraftverse.forces import add_up_draw, propeller_loads
from agentchat.worlds.aircraftverse.propellers import RPM_STEP

STEP_RPS = RPM_STEP / 60


@helper
def _speed_up(rotor: Record, curves: Floats, wanted_n: float) -> None:
    """Climbs the propeller's table until it gives the thrust. A dip in the table's torque is passed over."""
    rps, thrust_n, torque_nm = rotor.rps, rotor.thrust_n, rotor.torque_nm
    while thrust_n < wanted_n:
        next_rps = (round(rps / STEP_RPS) + 1) * STEP_RPS
        next_n, next_nm = propeller_loads(rotor, curves, 0.0, next_rps)
        least_growth = next_rps / rps
        next_n, next_nm = max(next_n, thrust_n * least_growth), max(next_nm, torque_nm * least_growth)
        share = min((wanted_n - thrust_n) / (next_n - thrust_n), 1.0)
        rps = math.sqrt(rps * rps + share * (next_rps * next_rps - rps * rps))
        thrust_n, torque_nm = min(next_n, wanted_n), torque_nm + share * (next_nm - torque_nm)
    rotor.rps, rotor.thrust_n, rotor.torque_nm = rps, thrust_n, torque_nm


@kernel
def scale_hover(effectors: Records, curves: Floats, weight: float, density: float, trims: Records) -> None:
    """Changes a hover in place, to have every thrust times `weight`, which is 1 or more."""
    for rotor in effectors:
        if rotor.kind == ROTOR:
            _speed_up(rotor, curves, weight * rotor.thrust_n)
            rotor.rps *= math.sqrt(SEA_LEVEL_DENSITY / density)
            rotor.density = density
    add_up_draw(effectors, trims[0])


@kernel
def spare_thrust(effectors: Records, density: float) -> float:
    """How many times its thrust in this hover every rotor could give, in air of this density."""
    least = math.inf
    for rotor in effectors:
        if rotor.kind == ROTOR and rotor.torque_nm > 0:
            working_a = rotor.current_a - rotor.idle_current_a
            by_current = (rotor.max_current_a - rotor.idle_current_a) / working_a
            # At s times the speed, the motor takes s × back_v + s² × drop_v of the spare volts.
            back_v = rotor.rps * math.sqrt(SEA_LEVEL_DENSITY / density) * rotor.volts_per_rps
            drop_v = working_a * rotor.resistance_ohm
            spare_v = rotor.battery_v - rotor.idle_current_a * rotor.resistance_ohm
            speed_up = 2 * spare_v / (back_v + math.sqrt(back_v * back_v + 4 * drop_v * spare_v))
            least = min(least, by_current, speed_up * speed_up)
    return least
