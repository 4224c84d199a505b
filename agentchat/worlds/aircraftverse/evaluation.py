"""A design in the simulator's world: the physics, with the fitted correction."""

import math

from agentchat.design.conditions import SEA_LEVEL_DENSITY
from agentchat.flight import inventory
from agentchat.flight.forces import GRAVITY_MPS2
from agentchat.flight.lazy import lazy
from agentchat.flight.result import Limit, Purchase, Result, RotorPoint, SpeedPoint
from agentchat.flight.world import Flight
from agentchat.worlds.aircraftverse import cautions, reasons, upsets
from agentchat.worlds.aircraftverse.aircraft import USABLE_CHARGE, Hover
from agentchat.worlds.aircraftverse.baseline import Baseline
from agentchat.worlds.aircraftverse.correction import NOTHING, Estimate
from agentchat.worlds.aircraftverse.envelope import Envelope
from agentchat.worlds.aircraftverse.travel import Travel

MOST_THROTTLE = 0.85


class SimulatorFlight(Flight):
    """Each current and power is what its corrected time implies, so that those shown together agree."""

    @lazy
    def baseline(self) -> Baseline:
        return Baseline(self.assembly, self.world.folder)

    @lazy
    def envelope(self) -> Envelope:
        """The physics with its payload, in its air."""
        if not self.conditions.payload_kg and self.conditions.density == SEA_LEVEL_DENSITY:
            return self.baseline
        return Envelope(self.assembly, self.world.folder, self.conditions.density)

    @lazy
    def hovers(self) -> bool:
        if self.envelope is self.baseline and not self.conditions.wind_mps:
            return self.baseline.correction.hovers
        return self.conditions.payload_kg <= self.baseline.payload_room_kg(self.conditions)

    @lazy
    def p_flies(self) -> float:
        return self.baseline.chance(self.conditions)

    @lazy
    def max_payload_kg(self) -> float:
        return max(self.baseline.payload_room_kg(self.conditions), 0.0)

    @lazy
    def thrust_to_weight(self) -> float:
        return self.baseline.most_lift_n(self.conditions.density) / (self.assembly.mass_kg * GRAVITY_MPS2)

    @lazy
    def survives_motor_out(self) -> bool:
        return self.hovers and upsets.survives_motor_out(self.envelope)

    @property
    def charge_share(self) -> float:
        """What the reserve leaves, over what the simulator uses."""
        return (1 - self.conditions.reserve) / USABLE_CHARGE

    def current_for(self, time_s: float) -> float:
        """The current that brings the battery down to the reserve in this time."""
        return self.baseline.aircraft.charge_as * self.charge_share / time_s if time_s else 0.0

    # Hovering.

    @lazy
    def holding(self) -> Hover:
        """Over one spot, in its wind."""
        return self.baseline.hover_in(self.conditions, self.conditions.wind_mps)

    @property
    def _calm_hover(self) -> Hover:
        return self.baseline.hover_in(self.conditions, 0.0) if self.conditions.wind_mps else self.holding

    @property
    def calm_hover_time_s(self) -> float:
        return self._time_of(self._calm_hover).best if self.conditions.wind_mps else self.hover_time_s

    def _time_of(self, hover: Hover) -> Estimate:
        physical_s = self.baseline.aircraft.flight_time_s(float(hover.trim["current_a"]))
        return self.baseline.correction.estimate("hover_time_s", physical_s).times(self.charge_share)

    @lazy
    def _hover_time(self) -> Estimate:
        return self._time_of(self.holding) if self.hovers else NOTHING

    @property
    def hover_time_s(self) -> float:
        return self._hover_time.best

    @property
    def hover_throttle(self) -> float:
        return float(self.holding.trim["throttle"]) if self.hovers else 0.0

    @property
    def hover_current_a(self) -> float:
        return self.current_for(self.hover_time_s)

    @property
    def hover_power_w(self) -> float:
        return self.hover_current_a * self.assembly.battery.voltage_v

    def rotor_table(self) -> list[RotorPoint]:
        if not self.hovers:
            return []
        corrected = self.hover_current_a / float(self.holding.trim["current_a"])
        fulls_a = self.envelope.aircraft.flat_out().rotors["battery_a"].tolist()
        return [
            RotorPoint(
                name=self.assembly.rotor_name(rotor),
                spin=rotor.spin_name,
                thrust_g=1000 * float(state["thrust_n"]) / GRAVITY_MPS2,
                rpm=60 * float(state["rps"]),
                current_a=corrected * float(state["battery_a"]),
                power_w=corrected * float(state["battery_a"] * state["battery_v"]),
                throttle=float(state["throttle"]),
                full_current_a=full_a,
            )
            for rotor, state, full_a in zip(self.assembly.rotors, self.holding.rotors, fulls_a, strict=True)
        ]

    # Travelling.

    @lazy
    def travel(self) -> Travel:
        return Travel(self)

    def one_way_m(self, headwind_mps: float) -> float:
        return self.travel.range_m(headwind_mps).best

    @property
    def max_distance_m(self) -> float:
        return self.one_way_m(self.conditions.wind_mps)

    @property
    def max_speed_mps(self) -> float:
        return self.travel.ground_speed_mps(self.conditions.wind_mps).best

    def speed_table(self) -> list[SpeedPoint]:
        trims = [self._calm_hover.trim, *self.envelope.trims[1:]]
        return [
            SpeedPoint(
                speed_mps=speed,
                flight_time_s=time_s,
                distance_m=time_s * max(speed - self.conditions.wind_mps, 0),
                power_w=self.current_for(time_s) * self.assembly.battery.voltage_v,
                pitch_deg=math.degrees(trims[speed]["pitch_rad"]),
                throttle=float(trims[speed]["throttle"]),
            )
            for speed, time_s in self.travel.times_s.items()
        ]

    # What is said of it.

    @lazy
    def limits(self) -> dict[str, Limit]:
        battery = self.assembly.battery
        fewest_cells = min((rotor.motor.max_cells for rotor in self.assembly.rotors), default=math.inf)
        return {
            "battery": Limit(
                "the battery's current rating",
                self._most_current_a() / battery.max_current_a,
                "its battery is over its rating",
            ),
            "cells": Limit(
                "the motors' cell count",
                battery.cells / fewest_cells,
                "its battery has too many cells for a motor",
            ),
            "throttle": Limit(
                "the throttle in hover",
                self.hover_throttle / MOST_THROTTLE,
                f"it hovers above {MOST_THROTTLE:.0%} throttle",
            ),
        }

    def _most_current_a(self) -> float:
        """In hover or in cruise, by the physics. A cruise's grows with the load as the hover's does."""
        baseline = self.baseline
        if not self.hovers:
            return (
                float(self.envelope.trims["current_a"][self.envelope.speeds.cruise])
                if self.travel.airspeed.best
                else 0.0
            )
        hover_a = max(float(self.holding.trim["current_a"]), self.hover_current_a)
        if not baseline.correction.moves:
            return hover_a
        calm_a = float(self._calm_hover.trim["current_a"])
        cruise_a = float(baseline.trims["current_a"][baseline.speeds.cruise])
        return max(hover_a, cruise_a * (calm_a / float(baseline.hover["current_a"])))

    def intervals(self) -> dict[str, tuple[float, float]]:
        estimates = {
            "hover_time_s": self._hover_time,
            "max_speed_mps": self.travel.ground_speed_mps(self.conditions.wind_mps),
            "max_distance_m": self.travel.range_m(self.conditions.wind_mps),
        }
        return {name: (low, high) for name, (best, low, high) in estimates.items() if best}

    def reasons(self) -> list[str]:
        return reasons.reasons_for(self)

    def warnings(self) -> list[str]:
        return cautions.warnings_for(self)

    def purchases(self) -> list[Purchase]:
        return inventory.power_purchases(self.assembly) + inventory.frame_purchases(self.assembly)

    @property
    def cost_usd(self) -> float:
        return inventory.cost_usd(self.assembly)

    def result(self) -> Result:
        result = super().result()
        result.parts = inventory.main_parts(self.assembly)
        result.masses = inventory.item_masses_kg(self.assembly)
        return result
