"""The simulator's quick estimate, which takes all rotors to share the weight equally."""

import math
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from agentchat.design.fuselage import fitted_body
from agentchat.flight.compiled import kernel
from agentchat.flight.forces import GRAVITY_MPS2
from agentchat.parts.records import Battery, Part, aircraftverse_numbers
from agentchat.worlds.aircraftverse.aircraft import USABLE_CHARGE
from agentchat.worlds.aircraftverse.components import SHAFT_PLAY_MM
from agentchat.worlds.aircraftverse.core import fuselage_mass_kg
from agentchat.worlds.aircraftverse.forces import CONTROLLER_EFFICIENCY, TOP_SPEED_MPS
from agentchat.worlds.aircraftverse.propellers import static_coefficients
from agentchat.worlds.workshop import Estimate, columns

DRAG_AREA_M2 = 0.09
TYPICAL_MOTOR_KG = 0.12
KEPT_AT_LEAST = 200  # if need be, by keeping some that are overloaded
OVERLOADS = (1.0, 1.5, 3.0, 10.0, math.inf)
# What a proposal stays under.
MOST_THROTTLE = 0.83
MOST_LOAD = 0.93
UNDER_VOLTED = 0.1  # a motor below its cell range works, but is not what its maker sells it for
UNTRIED = 0.02  # a part that the flight model was fitted without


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


@lru_cache(maxsize=12)
def estimate(
    folder: Path,
    airframe: Airframe,
    motors: tuple[Part, ...],
    propellers: tuple[Part, ...],
    packs: tuple[Battery, ...],
) -> "SimulatorEstimate":
    """For every combination that could hover."""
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
        fits |= overload == math.inf
        count = _keep_hovering(
            windings, by_pack, battery["voltage_v"], limit_a, fits, overload, picks, hovers
        )
        if count >= min(KEPT_AT_LEAST, size):
            break
    found = dict(zip(("motor", "propeller", "battery"), picks[:, :count].copy(), strict=True))
    found |= zip(("thrust_n", "current_a", "back_v"), hovers[:, :count].copy(), strict=True)
    return SimulatorEstimate(Tables(airframe, motor, propeller, battery), found)


_WINDING = ("mass_kg", "kt_nm_per_a", "idle_current_a", "kv_rpm_per_v", "resistance_ohm")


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
    return columns(parts, *{*aircraftverse_numbers(parts[0]), "price_usd"}, *_MORE.get(parts[0].kind, ()))


_MORE = {"battery": ("max_current_a",)}


def oddness(throttle: Any, is_under_volted: Any, untried_parts: Any) -> Any:
    """Above 65% throttle, little is left for gusts."""
    of_parts = np.where(is_under_volted, np.float32(UNDER_VOLTED), np.float32(0)) + UNTRIED * untried_parts
    return 3 * np.maximum(throttle - 0.65, 0) + of_parts


class SimulatorEstimate(Estimate):
    FIGURES = (
        *(
            "hover_time_s",
            "max_speed_mps",
            "max_distance_m",
            "radius_m",
            "mass_kg",
            "span_mm",
            "wheelbase_mm",
        ),
        *(
            "hover_throttle",
            "max_payload_kg",
            "thrust_to_weight",
            "hover_current_a",
            "hover_power_w",
            "cost_usd",
        ),
    )
    CHEAP = ("mass_kg",)
    shared: Tables

    def chosen(self, kind: str) -> np.ndarray:
        return self.picks[kind]

    def _of(self, kind: str, column: str) -> np.ndarray:
        return getattr(self.shared, kind)[column].take(self.picks[kind])

    @cached_property
    def mass_kg(self) -> np.ndarray:
        return self.picks["thrust_n"] * (self.shared.airframe.rotors / GRAVITY_MPS2)

    @cached_property
    def hover_current_a(self) -> np.ndarray:
        return self.picks["current_a"] * (self.shared.airframe.rotors / CONTROLLER_EFFICIENCY)

    @property
    def hover_power_w(self) -> np.ndarray:
        return self.hover_current_a * self._of("battery", "voltage_v")

    @cached_property
    def hover_time_s(self) -> np.ndarray:
        return USABLE_CHARGE * 3.6 * self._of("battery", "capacity_mah") / self.hover_current_a

    @cached_property
    def hover_throttle(self) -> np.ndarray:
        drop_v = self.picks["current_a"] * self._of("motor", "resistance_ohm")
        return (self.picks["back_v"] + drop_v) / self._of("battery", "voltage_v")

    @cached_property
    def _limit_a(self) -> np.ndarray:
        by_power_a = self._of("motor", "max_power_w") / self._of("battery", "voltage_v")
        return np.minimum(self._of("motor", "max_current_a"), by_power_a)

    @cached_property
    def _speed_up(self) -> np.ndarray:
        """The rpm at full throttle, over that in hover."""
        idle_a, ohm, back_v = (
            self._of("motor", "idle_current_a"),
            self._of("motor", "resistance_ohm"),
            self.picks["back_v"],
        )
        drop_v, spare_v = (
            (self.picks["current_a"] - idle_a) * ohm,
            self._of("battery", "voltage_v") - idle_a * ohm,
        )
        return (np.sqrt(back_v**2 + 4 * drop_v * spare_v) - back_v) / (2 * drop_v)

    @cached_property
    def thrust_to_weight(self) -> np.ndarray:
        idle_a = self._of("motor", "idle_current_a")
        by_current = (self._limit_a - idle_a) / (self.picks["current_a"] - idle_a)
        return np.maximum(np.minimum(self._speed_up**2, by_current), 1.01)

    @property
    def max_payload_kg(self) -> np.ndarray:
        return self.mass_kg * (self.thrust_to_weight - 1)

    @cached_property
    def _drag_speed2(self) -> np.ndarray:
        """The square of the speed at which drag equals the weight."""
        return self.mass_kg * (2 * GRAVITY_MPS2 / (self.shared.airframe.density * DRAG_AREA_M2))

    @cached_property
    def max_speed_mps(self) -> np.ndarray:
        """Held back both by drag and by the propellers running out of pitch."""
        rps = self.picks["back_v"] * self._speed_up * self._of("motor", "kv_rpm_per_v") / 60
        by_pitch_mps = 1.5 * rps * self._of("propeller", "pitch_mm") / 1000
        by_drag2 = self._drag_speed2 * np.sqrt(self.thrust_to_weight**2 - 1)
        return np.minimum(1 / np.sqrt(1 / by_drag2 + 1 / by_pitch_mps**2), TOP_SPEED_MPS)

    @cached_property
    def max_distance_m(self) -> np.ndarray:
        return 0.7 * self.hover_time_s / np.sqrt(1 / self._drag_speed2 + 1 / self.max_speed_mps**2)

    @property
    def radius_m(self) -> np.ndarray:
        return self.max_distance_m / 2

    @cached_property
    def span_mm(self) -> np.ndarray:
        return self.shared.airframe.span_per_diameter * self._of("propeller", "diameter_mm")

    @property
    def wheelbase_mm(self) -> np.ndarray:
        return self.shared.airframe.wheelbase_per_span * self.span_mm

    @property
    def cost_usd(self) -> np.ndarray:
        rotor_usd = self._of("motor", "price_usd") + self._of("propeller", "price_usd")
        return self.shared.airframe.rotors * rotor_usd + self._of("battery", "price_usd")

    @cached_property
    def loads(self) -> dict[str, np.ndarray]:
        return {
            "throttle": self.hover_throttle / MOST_THROTTLE,
            "battery": self.hover_current_a / self._of("battery", "max_current_a") / MOST_LOAD,
            "motor": self.picks["current_a"] / self._limit_a / MOST_LOAD,
        }

    @cached_property
    def oddness(self) -> np.ndarray:
        untried = 2 - self._of("motor", "in_dataset") - self._of("propeller", "in_dataset")
        return oddness(
            self.hover_throttle, self._of("battery", "cells") < self._of("motor", "min_cells"), untried
        )

    @property
    def traits(self) -> list[np.ndarray]:
        figures = ("hover_time_s", "max_speed_mps", "max_distance_m", "mass_kg", "span_mm", "max_payload_kg")
        pitch_ratio = self._of("propeller", "pitch_mm") / self._of("propeller", "diameter_mm")
        return [*(getattr(self, name) for name in figures), *self.loads.values(), pitch_ratio]
