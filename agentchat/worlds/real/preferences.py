"""What builders prefer among sound aircraft, and the margins that a proposal keeps.

The functions take numbers or arrays.
"""

from typing import Any, NamedTuple

import numpy as np

from agentchat.design.conditions import SEA_LEVEL_DENSITY
from agentchat.flight.forces import GRAVITY_MPS2
from agentchat.parts.records import Battery, Motor, Propeller
from agentchat.parts.scaling import Stator
from agentchat.worlds.real.reasons import FULL_CURRENT_SLACK

# The share of each of the flight model's limits that a proposal may use.
MARGINS = {"battery": 0.85, "motor": 0.85, "heat": 0.9, "tips": 0.93, "frame": 0.96}
MOST_WIND_SHARE = 0.85  # of its top airspeed
MOST_STALL_MPS = 17.0  # at sea level; a faster transition takes too much room and charge
MOST_ASPECT_SHARE = 0.8
COMMON_CELLS = (1, 2, 3, 4, 6, 8, 12, 14)
HEAVIEST_USUAL_QUAD_KG = 12.0
# The motor that a propeller usually has: a 1404 for 3 inches, a 2207 for 5, a 2216 for 10, an 8318 for 30.
_LOG_DIAMETERS_MM = np.log([40, 76, 127, 178, 254, 381, 560, 760, 1016])
_LOG_MOTORS_KG = np.log([0.002, 0.008, 0.026, 0.044, 0.064, 0.135, 0.27, 0.58, 1.5])


class Build(NamedTuple):
    mass_kg: Any
    thrust_to_weight: Any
    arms: int
    disc_loading_pa: Any
    hover_w_per_kg: Any
    hover_time_s: Any
    motor_kg: Any
    diameter_mm: Any
    spare_reach: Any  # the arms' length over the least that the propellers need
    full_current_load: Any  # of the motors' rating
    heat_load: Any
    battery_load: Any
    cells: Any
    packs: Any
    pack_share: Any  # of the mass without the payload
    is_li_ion: Any
    pack_wh_per_kg: Any
    own_parts: Any
    cost_usd: Any


def suits_lift(propeller: Propeller) -> bool:
    """Those sold in pairs for multirotors. Of the larger ones, the coarse are for aeroplanes."""
    if propeller.source == "named":
        return propeller.label.endswith("MR")
    if propeller.source != "standard" or propeller.blades > 2:
        return True
    return propeller.pitch_mm < (0.58 if propeller.diameter_mm < 270 else 0.43) * propeller.diameter_mm


def suits_pusher(propeller: Propeller) -> bool:
    is_coarse = 0.5 <= round(propeller.pitch_mm / propeller.diameter_mm, 2) <= 0.85
    return (
        is_coarse and propeller.source != "named" and (propeller.blades == 2 or propeller.diameter_mm < 150)
    )


def is_believable(motor: Motor) -> bool:
    """A search would always pick a motor whose data sheet gives under half the resistance of its size."""
    typical_ohm = Stator.from_code(motor.stator).resistance_ohm(motor.kv_rpm_per_v)
    return motor.source != "named" or motor.resistance_ohm > typical_ohm / 2


def suits_pack(battery: Battery) -> bool:
    return battery.cells in COMMON_CELLS


def is_usual_motor(motor_kg: Any, diameter_mm: Any) -> Any:
    return abs(_motor_size(motor_kg, diameter_mm) - 0.2) < 1.15


def oddness(build: Build) -> Any:
    """0.1 is as bad as a tenth more mass."""
    # The model's thrust is good to about a tenth, and small craft are flown harder.
    comfortable_thrust = 2.2 + _over(0.8, build.mass_kg)
    cost = 0.8 * _over(comfortable_thrust, build.thrust_to_weight)
    cost += 0.03 * _over(build.thrust_to_weight, 2 * comfortable_thrust)
    cost += 0.8 * _over(build.heat_load, 0.6) + 0.6 * _over(build.battery_load, 0.4)
    cost += 0.6 * _over(build.full_current_load, 1) + 1.5 * _over(
        build.full_current_load, FULL_CURRENT_SLACK - 0.1
    )

    usual_log_cells = 1.46 + 0.33 * np.log(build.mass_kg)  # 2S at 100 g, 6S at 3 kg and 12S at 20 kg
    cost += 0.4 * _over(abs(np.log(build.cells) - usual_log_cells), 0.3)
    cost += np.where(build.cells == 8, 0.05, 0) + 0.03 * (build.packs - 1)
    least_pack_share = 0.22 * np.minimum(build.hover_time_s / 540, 1)
    cost += 2 * _over(least_pack_share, build.pack_share) + 0.8 * _over(build.pack_share, 0.48)

    cost += np.where(build.is_li_ion, 0.07, 0)  # its cells sag, and need welding
    cost += 0.15 * np.log(build.cost_usd)

    cost += 0.004 * _over(140, build.pack_wh_per_kg)

    motor_size = _motor_size(build.motor_kg, build.diameter_mm)
    cost += 0.6 * _over(-motor_size, 0.25) + 0.25 * _over(motor_size, 0.5)
    # Huge slow propellers are tossed about by gusts, and small ones waste a large frame.
    cost += 0.4 * _over(np.log(45 / build.disc_loading_pa), 0) + 1.5 * _over(np.log(build.spare_reach), 0.25)
    cost += 0.25 * _over(np.log(build.disc_loading_pa / 125), 0)
    cost += 2 * _over(_waste(build), 0.2)
    if build.arms <= 4:
        cost += 0.1 * np.minimum(_over(np.log(build.mass_kg / HEAVIEST_USUAL_QUAD_KG), 0), 1)
    return cost + 0.025 * abs(build.arms - 4) + (0.3 if build.arms % 2 else 0.0) - 0.1 * build.own_parts


def _waste(build: Build) -> Any:
    """The log of its hover power over what is usual for its discs.

    A short hover should come from a small battery, not from motors that idle the charge away.
    """
    ideal_w_per_kg = GRAVITY_MPS2 * np.sqrt(build.disc_loading_pa / (2 * SEA_LEVEL_DENSITY))
    usual_efficiency = 0.42 * np.minimum(build.diameter_mm / 254, 1) ** 0.45
    return np.log(np.maximum(build.hover_w_per_kg, 1) * usual_efficiency / ideal_w_per_kg)


def _motor_size(motor_kg: Any, diameter_mm: Any) -> Any:
    """The log of its mass over that of the propeller's usual motor."""
    return np.log(motor_kg) - np.interp(np.log(diameter_mm), _LOG_DIAMETERS_MM, _LOG_MOTORS_KG)


def _over(value: Any, limit: Any) -> Any:
    return np.maximum(value - limit, 0)
