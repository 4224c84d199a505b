"""The simulator's quick estimate, which takes all rotors to share the weight equally."""

from functools import cached_property
from typing import Any

import numpy as np

from agentchat.flight.forces import GRAVITY_MPS2
from agentchat.worlds.aircraftverse.aircraft import USABLE_CHARGE
from agentchat.worlds.aircraftverse.combinations import Tables
from agentchat.worlds.aircraftverse.forces import CONTROLLER_EFFICIENCY, TOP_SPEED_MPS
from agentchat.worlds.workshop import Estimate

DRAG_AREA_M2 = 0.09
# What a proposal stays under.
MOST_THROTTLE = 0.83
MOST_LOAD = 0.93
UNDER_VOLTED = 0.1  # a motor below its cell range works, but is not what its maker sells it for
UNTRIED = 0.02  # a part that the flight model was fitted without


def oddness(throttle: Any, is_under_volted: Any, untried_parts: Any) -> Any:
    """Above 65% throttle, little is left for gusts."""
    of_parts = np.where(is_under_volted, np.float32(UNDER_VOLTED), np.float32(0)) + UNTRIED * untried_parts
    return 3 * np.maximum(throttle - 0.65, 0) + of_parts


class SimulatorEstimate(Estimate):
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
        idle_a = self._of("motor", "idle_current_a")
        ohm = self._of("motor", "resistance_ohm")
        back_v = self.picks["back_v"]
        drop_v = (self.picks["current_a"] - idle_a) * ohm
        spare_v = self._of("battery", "voltage_v") - idle_a * ohm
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
