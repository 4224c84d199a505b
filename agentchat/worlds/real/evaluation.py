"""A design in the real world: its figures, with their errors."""

import math
from statistics import NormalDist

import numpy as np

from agentchat.design.carried import carrying
from agentchat.design.conditions import Conditions
from agentchat.design.grammar import Tree
from agentchat.flight import inventory
from agentchat.flight.assembly import Assembly
from agentchat.flight.lazy import lazy
from agentchat.flight.result import Limit, Purchase, Result, RotorPoint, SpeedPoint
from agentchat.flight.world import Flight, World
from agentchat.parts.catalogue import Catalogue
from agentchat.parts.typical import GRAVITY_MPS2
from agentchat.worlds.real import reasons
from agentchat.worlds.real.aircraft import Aircraft, Speeds
from agentchat.worlds.real.built import RealAssembly
from agentchat.worlds.real.errors import Errors, errors_of
from agentchat.worlds.real.fit import load_fit
from agentchat.worlds.real.inventory import assumed, electrics, masses_kg, purchases
from agentchat.worlds.real.soundness import STEERING_MARGIN, limits_of

VERTICAL_S = 120  # a quadplane's minute of hover to take off, and another to land
GRAMS_PER_N = 1000 / GRAVITY_MPS2


class RealFlight(Flight):
    def __init__(self, world: World, tree: Tree, conditions: Conditions, assembly: Assembly) -> None:
        super().__init__(world, tree, conditions, assembly)
        self.aircraft = Aircraft(assembly, conditions, load_fit(world.folder))

    @lazy
    def hovers(self) -> bool:
        """In calm air, however narrowly."""
        return self.aircraft.thrust_margin >= 1 and self.aircraft.calm_hover_time_s > 0

    @lazy
    def _holding(self) -> dict[str, float]:
        """What it takes to stay over one spot; empty if it cannot. A breeze's help is not counted on."""
        wind_mps, hover = self.conditions.wind_mps, self.aircraft.hover
        if not self.hovers:
            return {}
        holding = {name: float(hover[name]) for name in ("power_w", "current_a", "throttle", "motor_load")}
        time_s = self.aircraft.calm_hover_time_s
        if wind_mps:
            trims, times_s, top_mps = self.aircraft.on_rotors
            if wind_mps >= top_mps:
                return {}
            for name, calm in holding.items():
                holding[name] = max(calm, float(np.interp(wind_mps, trims["speed_mps"], trims[name])))
            time_s = min(time_s, float(np.interp(wind_mps, trims["speed_mps"], times_s)))
        return holding | {"time_s": time_s}

    @property
    def hover_time_s(self) -> float:
        return self._holding.get("time_s", 0.0)

    @property
    def hover_throttle(self) -> float:
        return self._holding.get("throttle", 0.0)

    @property
    def hover_power_w(self) -> float:
        return self._holding.get("power_w", 0.0)

    @property
    def hover_current_a(self) -> float:
        return self._holding.get("current_a", 0.0)

    @property
    def hover_motor_load(self) -> float:
        return self._holding.get("motor_load", 0.0)

    @property
    def thrust_to_weight(self) -> float:
        return self.aircraft.thrust_to_weight

    @lazy
    def max_payload_kg(self) -> float:
        """With the thrust in hand that it needs to steer."""
        empty = self.unloaded
        return max(empty.aircraft.most_mass_kg(STEERING_MARGIN) - empty.assembly.mass_kg, 0.0)

    @lazy
    def survives_motor_out(self) -> bool:
        return self.hovers and self.aircraft.survives_motor_out()

    @lazy
    def cruising(self) -> Speeds:
        """How it travels: on its wing if it can, and for as long as take-off and landing leave it."""
        trims, times_s, top_mps = self.aircraft.on_wing
        if self.hover_time_s > VERTICAL_S and len(trims):
            return Speeds(trims, times_s * (1 - VERTICAL_S / self.hover_time_s), top_mps)
        return self.aircraft.on_rotors

    @property
    def is_on_wing(self) -> bool:
        return self.cruising.trims is self.aircraft.on_wing.trims

    def _distances_m(self, headwind_mps: float) -> np.ndarray:
        return self.cruising.times_s * np.maximum(self.cruising.trims["speed_mps"] - headwind_mps, 0)

    def _farthest_m(self, headwind_mps: float) -> float:
        return float(self._distances_m(headwind_mps).max(initial=0)) if self._holding else 0.0

    def one_way_m(self, headwind_mps: float) -> float:
        is_own_wind = headwind_mps == self.conditions.wind_mps
        return self.max_distance_m if is_own_wind else self._farthest_m(headwind_mps)

    @lazy
    def max_distance_m(self) -> float:
        return self._farthest_m(self.conditions.wind_mps)

    @lazy
    def cruise(self) -> np.record | None:
        """The trim that goes farthest."""
        if not self.max_distance_m:
            return None
        return self.cruising.trims[self._distances_m(self.conditions.wind_mps).argmax()]

    @property
    def max_speed_mps(self) -> float:
        return self.cruising.top_mps - self.conditions.wind_mps if self.max_distance_m else 0.0

    @lazy
    def errors(self) -> Errors:
        return errors_of(self.aircraft)

    @lazy
    def p_flies(self) -> float:
        """The chance that its true thrust leaves the margin to steer."""
        margin = self.aircraft.thrust_margin
        if not margin or (margin >= 1 and not self._holding):
            return 0.0
        return NormalDist(sigma=self.errors.lift).cdf(math.log(margin / STEERING_MARGIN))

    @lazy
    def limits(self) -> dict[str, Limit]:
        return limits_of(self)

    def intervals(self) -> dict[str, tuple[float, float]]:
        return self.errors.intervals(self.scores)

    def reasons(self) -> list[str]:
        return reasons.reasons_for(self)

    def warnings(self) -> list[str]:
        return reasons.warnings_for(self)

    def speed_table(self) -> list[SpeedPoint]:
        if not self._holding:
            return []
        trims, times_s, _ = self.cruising
        columns = (
            trims["speed_mps"].round(1),
            times_s,
            self._distances_m(self.conditions.wind_mps),
            trims["power_w"],
            np.degrees(trims["pitch_rad"]),
            trims["throttle"],
        )
        return [SpeedPoint(*row) for row in np.column_stack(columns).tolist()]

    def rotor_table(self) -> list[RotorPoint]:
        """In calm air."""
        if not self.hovers:
            return []
        pack_v = float(self.aircraft.hover["power_w"] / self.aircraft.hover["current_a"])
        fittings = self.assembly.outfit.fittings if isinstance(self.assembly, RealAssembly) else ()
        full_a = {
            (each.motor, each.propeller): each.full_current_a for each in fittings if not each.is_pusher
        }
        return [
            RotorPoint(
                name=self.assembly.rotor_name(rotor),
                spin=rotor.spin_name,
                thrust_g=float(state["thrust_n"]) * self.aircraft.fit.airframe_loss * GRAMS_PER_N,
                rpm=60 * float(state["rps"]),
                current_a=float(state["power_w"]) / pack_v,
                power_w=float(state["power_w"]),
                throttle=float(state["motor_v"]) / pack_v,
                full_current_a=full_a.get((rotor.motor, rotor.propeller)),
            )
            for rotor, state in zip(self.aircraft.lifters, self.aircraft.hover_rotors, strict=True)
        ]

    def purchases(self) -> list[Purchase]:
        return purchases(self.assembly)

    @property
    def cost_usd(self) -> float:
        electrics_usd = sum(item.count * item.price_usd for item in electrics(self.assembly))
        return inventory.cost_usd(self.assembly) + electrics_usd

    def result(self) -> Result:
        result = super().result()
        used = Catalogue.from_parts([part for part, _ in self.assembly.catalogue_parts], takes_any_part=True)
        result.design = carrying(self.tree, used)
        result.parts, result.masses = inventory.main_parts(self.assembly), masses_kg(self.assembly)
        result.assumed = assumed(self.assembly)
        return result
