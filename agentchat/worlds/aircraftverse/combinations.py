"""Every motor, propeller and battery that could hover together on one frame."""

import math
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from agentchat.design.fuselage import fitted_body
from agentchat.flight.compiled import kernel
from agentchat.flight.forces import GRAVITY_MPS2
from agentchat.parts.records import Part, aircraftverse_numbers
from agentchat.worlds.aircraftverse.components import SHAFT_PLAY_MM
from agentchat.worlds.aircraftverse.core import fuselage_mass_kg
from agentchat.worlds.aircraftverse.forces import CONTROLLER_EFFICIENCY
from agentchat.worlds.aircraftverse.propellers import static_coefficients
from agentchat.worlds.workshop import columns

TYPICAL_MOTOR_KG = 0.12
KEPT_AT_LEAST = 200  # if need be, by keeping some that are overloaded
OVERLOADS = (1.0, 1.5, 3.0, 10.0, math.inf)
_WINDING = ("mass_kg", "kt_nm_per_a", "idle_current_a", "kv_rpm_per_v", "resistance_ohm")


class Airframe(NamedTuple):
    rotors: int
    mass_kg: float  # without motors, propellers, batteries and fuselage; with the payload
    tube_kg_per_mm: float  # more for each mm of propeller diameter
    span_per_diameter: float
    wheelbase_per_span: float
    batteries: int
    density: float


class Tables(NamedTuple):
    airframe: Airframe
    motor: dict[str, np.ndarray]
    propeller: dict[str, np.ndarray]
    battery: dict[str, np.ndarray]


@cache
def body_mass_kg(battery: str) -> float:
    size = fitted_body(battery)["fuselage"]
    return fuselage_mass_kg(
        size["length"], size["horzDiameter"] / 2, size["vertDiameter"] / 2, size["floorHeight"]
    )


@lru_cache(maxsize=3)  # each holds about 10 MB
def combine(
    folder: Path,
    airframe: Airframe,
    motors: tuple[Any, ...],
    propellers: tuple[Any, ...],
    packs: tuple[Any, ...],
) -> tuple[Tables, dict[str, np.ndarray]]:
    """The tables, and for each entry its rows in them and one rotor's thrust, current and back EMF."""
    motor, propeller, battery = map(_columns, (motors, propellers, packs))
    rotors, diameter_m = airframe.rotors, propeller["diameter_mm"][:, None] / 1000

    # By propeller and battery. The coefficients barely change with the motor's mass.
    frame_kg = (
        airframe.mass_kg + rotors * propeller["mass_kg"] + airframe.tube_kg_per_mm * propeller["diameter_mm"]
    )
    packs_kg = np.array(
        [body_mass_kg(pack.name) + airframe.batteries * pack.mass_kg for pack in packs], np.float32
    )
    share_n = (frame_kg[:, None] + packs_kg) * (GRAVITY_MPS2 / rotors)
    typical_n = share_n + TYPICAL_MOTOR_KG * GRAVITY_MPS2
    ct = cp = np.full_like(share_n, 0.1)
    for _ in range(2):
        rpm = 60 * np.sqrt(typical_n / (ct * airframe.density * diameter_m**4))
        ct, cp = (np.maximum(c, 1e-3, dtype=np.float32) for c in static_coefficients(propellers, rpm, folder))
    by_pack = np.stack(
        [share_n, 1 / (ct * airframe.density * diameter_m**4), cp / ct * diameter_m / (2 * math.pi)], -1
    )

    # By motor and battery: the most current, or none where the battery has too many cells.
    limit_a = np.minimum(
        motor["max_current_a"][:, None], motor["max_power_w"][:, None] / battery["voltage_v"]
    )
    limit_a = np.minimum(limit_a, battery["max_current_a"] * (CONTROLLER_EFFICIENCY / rotors))
    limit_a = np.where(motor["max_cells"][:, None] < battery["cells"], np.float32(1e-3), limit_a)
    fits = motor["shaft_diameter_mm"][:, None] <= propeller["shaft_diameter_mm"] + SHAFT_PLAY_MM
    windings = np.stack([motor[name] for name in _WINDING], -1)

    size = len(motors) * len(propellers) * len(packs)
    picks, hovers = np.empty((3, size), np.int16), np.empty((3, size), np.float32)
    for overload in OVERLOADS:
        if overload == math.inf:
            fits[:] = True
        count = _keep_hovering(
            windings, by_pack, battery["voltage_v"], limit_a, fits, overload, picks, hovers
        )
        if count >= min(KEPT_AT_LEAST, size):
            break
    found = dict(zip(("motor", "propeller", "battery"), picks[:, :count].copy(), strict=True))
    found |= zip(("thrust_n", "current_a", "back_v"), hovers[:, :count].copy(), strict=True)
    return Tables(airframe, motor, propeller, battery), found


@kernel
def _keep_hovering(
    windings: Any, by_pack: Any, volts: Any, limit_a: Any, fits: Any, overload: float, picks: Any, hovers: Any
) -> int:
    count = 0
    for i in range(len(windings)):
        motor_n, amps_per_nm, idle_a = windings[i, 0] * GRAVITY_MPS2, 1 / windings[i, 1], windings[i, 2]
        volts_per_rps, ohm = 60 / windings[i, 3], windings[i, 4]
        for j in range(len(by_pack)):
            if not fits[i, j]:
                continue
            for k in range(len(volts)):
                thrust_n = by_pack[j, k, 0] + motor_n
                current_a = thrust_n * by_pack[j, k, 2] * amps_per_nm + idle_a
                if current_a > overload * limit_a[i, k]:
                    continue
                back_v = math.sqrt(thrust_n * by_pack[j, k, 1]) * volts_per_rps
                if back_v + current_a * ohm < 0.9 * overload * volts[k]:
                    picks[0, count], picks[1, count], picks[2, count] = i, j, k
                    hovers[0, count], hovers[1, count], hovers[2, count] = thrust_n, current_a, back_v
                    count += 1
    return count


@lru_cache(maxsize=12)
def _columns(parts: tuple[Part, ...]) -> dict[str, np.ndarray]:
    rating = ("max_current_a",) if parts[0].kind == "battery" else ()
    return columns(parts, *aircraftverse_numbers(parts[0]), "price_usd", *rating)
