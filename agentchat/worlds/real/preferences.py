"""What builders prefer among sound aircraft, and the margins that a proposal keeps.

The functions take numbers or arrays.
"""

from typing import Any, NamedTuple

import numpy as np

from agentchat.worlds.real.reasons import FULL_CURRENT_SLACK

# The share of each of the flight model's limits that a proposal may use.
MARGINS = {"battery": 0.85, "motor": 0.85, "heat": 0.9, "tips": 0.93, "frame": 0.96}
MOST_WIND_SHARE = 0.85  # of its top airspeed
MOST_STALL_MPS = 17.0  # at sea level; a faster transition takes too much room and charge
MOST_ASPECT_SHARE = 0.8
UNCOMMON_CELLS = (5, 7, 8, 9, 10, 11, 13)
HEAVIEST_USUAL_QUAD_KG = 12.0


class Build(NamedTuple):
    mass_kg: Any
    thrust_to_weight: Any
    lifters: int
    disc_loading_pa: Any
    motor_kg: Any
    diameter_mm: Any
    spare_reach: Any  # the arms' length over the least that the propellers need
    full_current_load: Any  # of the motors' rating
    heat_load: Any
    battery_load: Any
    cells: Any
    packs: Any
    own_parts: Any


def oddness(build: Build) -> Any:
    """0.1 is as bad as a tenth more mass."""
    # The model's thrust is good to about a tenth, and small craft are flown harder.
    comfortable_thrust = 2.2 + _over(0.8, build.mass_kg)
    cost = 0.8 * _over(comfortable_thrust, build.thrust_to_weight)
    cost = cost + 0.8 * _over(build.heat_load, 0.6) + 0.6 * _over(build.battery_load, 0.4)
    cost = (
        cost
        + np.where(build.full_current_load > FULL_CURRENT_SLACK, 0.15, 0)
        + 0.3 * _over(build.full_current_load, 1)
    )

    usual_cells = 4.3 * build.mass_kg**0.33  # 2S at 100 g, 6S at 3 kg and 12S at 20 kg
    cost = cost + 0.4 * _over(abs(np.log(build.cells / usual_cells)), 0.35)
    cost = cost + np.where(np.isin(build.cells, UNCOMMON_CELLS), 0.05, 0) + 0.03 * (build.packs - 1)

    usual_motor_kg = 0.06 * (build.diameter_mm / 254) ** 2.05
    motor_size = np.log(build.motor_kg / usual_motor_kg)
    cost = cost + 0.5 * _over(-motor_size, 0.5) + 0.2 * _over(motor_size, 0.95)
    # Huge slow propellers are tossed about by gusts, and small ones waste a large frame.
    cost = (
        cost
        + 0.4 * _over(np.log(28 / build.disc_loading_pa), 0)
        + 1.5 * _over(np.log(build.spare_reach), 0.25)
    )
    if build.lifters <= 4:
        cost = cost + 0.1 * np.minimum(_over(np.log(build.mass_kg / HEAVIEST_USUAL_QUAD_KG), 0), 1)
    return cost - 0.1 * build.own_parts


def _over(value: Any, limit: Any) -> Any:
    return np.maximum(value - limit, 0)
