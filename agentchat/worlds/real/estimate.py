"""The real world's quick estimate. Its hover follows the flight model; its cruise is a rule of thumb."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from agentchat.design.grammar import BATTERY_COUNT, Field
from agentchat.flight.forces import GRAVITY_MPS2
from agentchat.worlds.real import preferences
from agentchat.worlds.real.arms import wheelbase_per_reach
from agentchat.worlds.real.combinations import PLANE_SHARE, TRAY_SHARE, Tables
from agentchat.worlds.real.preferences import MARGINS, MOST_WIND_SHARE, Build
from agentchat.worlds.real.sizing import avionics_w
from agentchat.worlds.real.soundness import (
    LEAST_BODY_SHARE,
    MOST_HOVER_W_PER_KG,
    MOST_TIP_MACH,
    STEERING_MARGIN,
)
from agentchat.worlds.workshop import Estimate

BEST_RANGE_SHARE = 0.46  # of the speed at which drag would equal the weight


class Shared(NamedTuple):
    tables: Tables
    motor_out_thrust: Callable[[], float]  # the least thrust to weight that survives the loss of a motor
    equip_wing: Callable[[float, int], dict[Field, Any]] | None = None  # from a mass and a cell count
    least_speed_mps: float = 0.0  # that a pusher is chosen for


class StarEstimate(Estimate):
    CHEAP = ("mass_kg", "thrust_to_weight")

    def __init__(self, shared: Shared, picks: dict[str, np.ndarray]) -> None:
        super().__init__(shared, picks)
        self.airframe, self.conditions = shared.tables.airframe, shared.tables.conditions

    def _pairing(self, name: str) -> np.ndarray:
        return self.shared.tables.pairing[name].take(self.picks["pairing"])

    def _pack(self, name: str) -> np.ndarray:
        return self.shared.tables.pack[name].take(self.picks["pack"])

    def chosen(self, kind: str) -> np.ndarray:
        return self._pack(kind) if kind == "battery" else self._pairing(kind)

    def extras(self, index: int) -> dict[Field, Any]:
        return {BATTERY_COUNT: int(self.shared.tables.pack["count"][self.picks["pack"][index]])}

    @property
    def mass_kg(self) -> np.ndarray:
        return self.picks["mass_kg"]

    @property
    def thrust_to_weight(self) -> np.ndarray:
        return self.picks["thrust_to_weight"]

    @cached_property
    def _effort(self) -> np.ndarray:
        """A rotor's thrust in hover, over its pairing's base thrust."""
        share = self.shared.tables.fit.airframe_loss / (self.airframe.lifters * self.airframe.thrust_share)
        return self.mass_kg * (share * GRAVITY_MPS2) / self._pairing("base_thrust_n")

    @cached_property
    def _rotor_w(self) -> np.ndarray:
        effort = np.log(self._effort)
        return self._pairing("base_w") * np.exp(
            effort * (self._pairing("power_slope") + effort * self._pairing("power_curve"))
        )

    @cached_property
    def _calm_w(self) -> np.ndarray:
        electronics_w = avionics_w(2 * self.shared.tables.pairing["reach_mm"])  # type: ignore[arg-type]
        return self.airframe.lifters * self._rotor_w + np.take(electronics_w, self.picks["pairing"])

    def _time_s(self, power_w: np.ndarray) -> np.ndarray:
        return self._pack("energy_j") / (power_w * (1 + self._pack("loss_per_w") * power_w))

    def _power_w(self, speed_mps: Any) -> np.ndarray:
        relative = speed_mps / (BEST_RANGE_SHARE * self._drag_speed_mps)
        return self._calm_w * (0.83 + 0.17 * relative**5)

    @cached_property
    def hover_power_w(self) -> np.ndarray:
        wind_mps = self.conditions.wind_mps
        return np.maximum(self._calm_w, self._power_w(wind_mps)) if wind_mps else self._calm_w

    @cached_property
    def hover_time_s(self) -> np.ndarray:
        return self._time_s(self.hover_power_w)

    @cached_property
    def hover_current_a(self) -> np.ndarray:
        return self.hover_power_w / self._pack("open_circuit_v")

    @cached_property
    def hover_throttle(self) -> np.ndarray:
        pack_v = self._pack("open_circuit_v") - self._pack("resistance_ohm") * self.hover_current_a
        return self._pairing("base_v") * self._effort**0.58 / np.maximum(pack_v, 0.1)

    @property
    def max_payload_kg(self) -> np.ndarray:
        most_kg = (
            self.mass_kg * self.thrust_to_weight / (STEERING_MARGIN * self.shared.tables.fit.airframe_loss)
        )
        return np.maximum(most_kg - self.mass_kg + self.conditions.payload_kg, 0)

    @property
    def motor_out(self) -> np.ndarray:
        return (self.thrust_to_weight >= self.shared.motor_out_thrust()).astype(np.float32)

    @cached_property
    def wheelbase_mm(self) -> np.ndarray:
        return wheelbase_per_reach(self.airframe.arms) * self._pairing("reach_mm")

    @cached_property
    def span_mm(self) -> np.ndarray:
        return self.wheelbase_mm + self._pairing("diameter_mm")

    @cached_property
    def cost_usd(self) -> np.ndarray:
        controller_usd = 4 + 0.09 * self._pairing("sized_current_a") * self._pairing("cells")
        rotors_usd = self.airframe.lifters * (self._pairing("price_usd") + controller_usd + 4)
        return (
            rotors_usd + self._pack("price_usd") * self._pack("count") + 65 + 250 * self._pairing("body_kg")
        )

    @cached_property
    def _drag_speed_mps(self) -> np.ndarray:
        """At which the drag of a level body would equal the weight."""
        area_m2 = 0.1e-6 * self.wheelbase_mm**2 + 0.008 * np.cbrt(self.mass_kg) ** 2
        return np.sqrt(2 * GRAVITY_MPS2 / self.conditions.density * self.mass_kg / area_m2)

    @cached_property
    def _pitch_speed_mps(self) -> np.ndarray:
        rps = self._pairing("base_rps") * np.sqrt(self._effort * self.thrust_to_weight)
        return rps * (self._pairing("pitch_mm") + 0.2 * self._pairing("diameter_mm")) / 1000

    @cached_property
    def _top_airspeed_mps(self) -> np.ndarray:
        """Held back both by drag and by the propellers running out of pitch."""
        by_drag2 = 0.236 * self._drag_speed_mps**2 * (self.thrust_to_weight + 1.2)
        return 1 / np.sqrt(1 / by_drag2 + 0.17 / self._pitch_speed_mps**2)

    @cached_property
    def max_speed_mps(self) -> np.ndarray:
        return np.maximum(self._top_airspeed_mps - self.conditions.wind_mps, 0.1)

    def _best_speed_mps(self, headwind_mps: float) -> np.ndarray:
        return BEST_RANGE_SHARE * self._drag_speed_mps + (0.4 if headwind_mps > 0 else 0.1) * headwind_mps

    def _cruise_w(self, speed_mps: np.ndarray) -> np.ndarray:
        return self._power_w(speed_mps)

    def _one_way_m(self, headwind_mps: float) -> np.ndarray:
        speed_mps = self._best_speed_mps(headwind_mps)
        return self._time_s(self._cruise_w(speed_mps)) * np.maximum(speed_mps - headwind_mps, 0.1)

    @cached_property
    def max_distance_m(self) -> np.ndarray:
        return self._one_way_m(self.conditions.wind_mps)

    @cached_property
    def radius_m(self) -> np.ndarray:
        home_m = self._one_way_m(-self.conditions.wind_mps)
        if self.conditions.returns_empty:
            home_m = home_m * self.mass_kg / (self.mass_kg - self.conditions.payload_kg)
        return self.max_distance_m * home_m / (self.max_distance_m + home_m + 1e-3)

    @cached_property
    def _limits(self) -> dict[str, np.ndarray]:
        body_kg = (
            self._pairing("body_kg") + TRAY_SHARE * self._pack("mass_kg") + max(self.airframe.extra_kg, 0)
        )
        most_w = 1.1 * self.hover_power_w
        if wind_mps := self.conditions.wind_mps:
            most_w = np.maximum(most_w, self._cruise_w(self._best_speed_mps(wind_mps)))
        if self.airframe.has_wing:
            body_kg = body_kg + PLANE_SHARE * self.mass_kg
        return {
            "battery": most_w / self._pack("open_circuit_v") / self._pack("max_current_a"),
            "heat": self._rotor_w / (MOST_HOVER_W_PER_KG * self._pairing("motor_kg")),
            "frame": LEAST_BODY_SHARE * self.mass_kg / body_kg,
            "tips": self._pairing("base_rps") * np.sqrt(self._effort) * self._pairing("diameter_mm")
            * (math.pi / 1000 / self.conditions.sound_speed_mps / MOST_TIP_MACH),
        }  # fmt: skip

    @cached_property
    def loads(self) -> dict[str, np.ndarray]:
        loads = {name: load / MARGINS[name] for name, load in self._limits.items()}
        if self.conditions.wind_mps:
            loads["wind"] = self.conditions.wind_mps / MOST_WIND_SHARE / self._top_airspeed_mps
        return loads

    @cached_property
    def _disc_loading_pa(self) -> np.ndarray:
        return (
            self.mass_kg
            * (4e6 * GRAVITY_MPS2 / math.pi / self.airframe.arms)
            / self._pairing("diameter_mm") ** 2
        )

    @cached_property
    def oddness(self) -> np.ndarray:
        build = Build(
            mass_kg=self.mass_kg,
            thrust_to_weight=self.thrust_to_weight,
            arms=self.airframe.arms,
            disc_loading_pa=self._disc_loading_pa,
            hover_w_per_kg=self._calm_w / self.mass_kg,
            hover_time_s=self.hover_time_s,
            motor_kg=self._pairing("motor_kg"),
            diameter_mm=self._pairing("diameter_mm"),
            spare_reach=1.0 if self.airframe.has_wing else self._pairing("spare_reach"),
            full_current_load=self._pairing("sized_current_a") / self._pairing("max_current_a"),
            heat_load=self._limits["heat"],
            battery_load=self._limits["battery"],
            cells=self._pairing("cells"),
            packs=self._pack("count"),
            pack_share=self._pack("mass_kg") / (self.mass_kg - self.conditions.payload_kg),
            is_li_ion=self._pack("is_li_ion"),
            pack_wh_per_kg=self._pack("wh_per_kg"),
            cost_usd=self.cost_usd,
            own_parts=self._pairing("own_parts") + self._pack("is_own"),
        )
        return preferences.oddness(build)

    @property
    def traits(self) -> list[np.ndarray]:
        pitch_ratio = self._pairing("pitch_mm") / self._pairing("diameter_mm")
        sizes = [
            self.mass_kg,
            self.hover_time_s,
            self._pairing("diameter_mm") ** 2,
            self._pairing("motor_kg") * 100,
        ]
        return [
            *sizes,
            self.thrust_to_weight**2,
            pitch_ratio,
            self._limits["battery"],
            self._pairing("cells"),
        ]
