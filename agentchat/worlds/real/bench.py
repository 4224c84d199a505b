"""One rotor on a thrust stand."""

import math
from pathlib import Path
from typing import NamedTuple

from agentchat.design.conditions import Conditions
from agentchat.design.grammar import REAL
from agentchat.errors import AgentchatError
from agentchat.parts.lookup import Words
from agentchat.parts.own import own_parts
from agentchat.parts.records import Motor, Propeller
from agentchat.parts.typical import GRAVITY_MPS2, one_part, sized_for
from agentchat.worlds import world_named
from agentchat.worlds.real.drive import battery_power_w, drive_for, motor_draw, shaft, static_thrust_n
from agentchat.worlds.real.fit import Z_80, Fit, load_fit

THROTTLE_STEPS = 20
VOLTAGE_LIMITS = (2, 120)


class BenchRow(NamedTuple):
    """The low and high values are the ends of 80% intervals. That of the power is at this thrust."""

    throttle: float
    thrust_g: float
    current_a: float
    power_w: float
    rpm: float
    grams_per_w: float
    thrust_low_g: float
    thrust_high_g: float
    power_low_w: float
    power_high_w: float
    over_limit: bool  # the motor carries more than its rated current


class Bench(NamedTuple):
    motor: Motor
    propeller: Propeller
    rows: list[BenchRow]


def run_bench(motor: Words, propeller: Words, voltage_v: float, air: Conditions, fit: Path | None) -> Bench:
    """`fit` is a refitted model's folder."""
    world = world_named(REAL, fit)
    catalogue = world.catalogue.with_parts(own_parts())
    propeller_part = one_part(catalogue, "propeller", propeller)
    motor_part = sized_for(one_part(catalogue, "motor", motor), propeller_part)
    rows = thrust_table(motor_part, propeller_part, voltage_v, air.density, load_fit(world.folder))
    return Bench(motor_part, propeller_part, rows)


def thrust_table(
    motor: Motor, propeller: Propeller, voltage_v: float, density: float, fit: Fit
) -> list[BenchRow]:
    """On a supply that does not sag. Like a real stand, it runs on past the motor's rating."""
    least_v, most_v = VOLTAGE_LIMITS
    if (
        isinstance(voltage_v, bool)
        or not isinstance(voltage_v, int | float)
        or not least_v <= voltage_v <= most_v
    ):
        raise AgentchatError(f"the voltage must be a number from {least_v} to {most_v} V, not {voltage_v!r}")
    drive = drive_for(motor, propeller, fit)
    thrust_spread = math.exp(Z_80 * fit.thrust_error(motor, propeller))
    power_spread = math.exp(Z_80 * fit.power_error(motor, propeller))
    rows = []
    for step in range(1, THROTTLE_STEPS + 1):
        duty = step / THROTTLE_STEPS
        thrust_n = static_thrust_n(drive, density, voltage_v, 0.0, duty, math.inf)
        rps, torque_nm = shaft(drive, density, thrust_n, 0.0, 0.0)
        motor_v, motor_a = motor_draw(drive, rps, torque_nm)
        power_w = battery_power_w(drive, motor_v, motor_a, voltage_v)
        thrust_g = 1000 * thrust_n / GRAVITY_MPS2
        rows.append(
            BenchRow(
                throttle=duty,
                thrust_g=thrust_g,
                current_a=power_w / voltage_v,
                power_w=power_w,
                rpm=60 * rps,
                grams_per_w=thrust_g / power_w,
                thrust_low_g=thrust_g / thrust_spread,
                thrust_high_g=thrust_g * thrust_spread,
                power_low_w=power_w / power_spread,
                power_high_w=power_w * power_spread,
                over_limit=motor_a > motor.max_current_a,
            )
        )
    return rows
