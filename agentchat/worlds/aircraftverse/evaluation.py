"""A design in the simulator's world: the physics, with the fitted correction."""

import math
from functools import cached_property

from agentchat.flight.result import Limit, Purchase, RotorPoint, SpeedPoint
from agentchat.flight.world import Flight
from agentchat.worlds.aircraftverse import reasons
from agentchat.worlds.aircraftverse.cautions import warnings_for
from agentchat.worlds.aircraftverse.correction import Correction, correct, physical_figures, shifted
from agentchat.worlds.aircraftverse.envelope import Envelope
from agentchat.worlds.aircraftverse.forces import TOP_SPEED_MPS

NEAR_MISS_SLACK = 1.2  # for a design that the simulator trims and our solver just fails to
MOST_THROTTLE = 0.85


class SimulatorFlight(Flight):
    @cached_property
    def envelope(self) -> Envelope:
        return Envelope(self.assembly, self.world.folder, self.conditions.altitude_m)

    @cached_property
    def _outcome(self) -> tuple[float, Correction]:
        plain = self.envelope
        if self.conditions.payload_kg or self.conditions.altitude_m:
            plain = Envelope(self.world.assemble(self.tree), self.world.folder)
        return _corrected(self.envelope, plain)

    @property
    def _correction(self) -> Correction:
        return self._outcome[1]

    @cached_property
    def _estimates(self) -> dict[str, tuple[float, ...]]:
        """The best value and the two ends, for each thing that it can do."""
        found = {}
        for name, value in physical_figures(self.envelope).items():
            if self._correction.hovers if name == "hover_time_s" else self._correction.moves:
                most = TOP_SPEED_MPS if name == "max_speed_mps" else math.inf
                shifts = self._correction.shifts[name]
                found[name] = tuple(float(min(shifted(name, value, shift), most)) for shift in shifts)
        return found

    def _best(self, name: str) -> float:
        return self._estimates[name][0] if name in self._estimates else 0.0

    def _in_hover(self, field: str) -> float:
        return float(self.envelope.hover[field]) if self._correction.hovers else 0.0

    @property
    def hover_time_s(self) -> float:
        return self._best("hover_time_s")

    @property
    def max_distance_m(self) -> float:
        return self._best("max_distance_m")

    @property
    def max_speed_mps(self) -> float:
        return self._best("max_speed_mps")

    @property
    def radius_m(self) -> float:
        return self.max_distance_m / 2

    @property
    def hover_throttle(self) -> float:
        return self._in_hover("throttle")

    @property
    def hover_current_a(self) -> float:
        return self._in_hover("current_a")

    @property
    def hover_power_w(self) -> float:
        return self.hover_current_a * self.assembly.battery.voltage_v

    @property
    def thrust_to_weight(self) -> float:
        return self.envelope.thrust_to_weight

    @property
    def max_payload_kg(self) -> float:
        return self._outcome[0]

    @property
    def survives_motor_out(self) -> bool:
        return False

    @property
    def p_flies(self) -> float:
        return min(self._correction.p_hovers, self._correction.p_moves)

    @cached_property
    def limits(self) -> dict[str, Limit]:
        envelope, battery = self.envelope, self.assembly.battery
        current_a = self.hover_current_a
        if self._correction.moves:
            current_a = max(current_a, float(envelope.trims["current_a"][envelope.cruise_speed_mps]))
        cells = max((battery.cells / rotor.motor.max_cells for rotor in self.assembly.rotors), default=0.0)
        return {
            "battery": Limit(
                "the battery's current rating",
                current_a / battery.max_current_a,
                "its battery is over its rating",
            ),
            "cells": Limit("the motors' cell count", cells, "its battery has too many cells for a motor"),
            "throttle": Limit(
                "the throttle in hover",
                self.hover_throttle / MOST_THROTTLE,
                f"it hovers above {MOST_THROTTLE:.0%} throttle",
            ),
        }

    def intervals(self) -> dict[str, tuple[float, float]]:
        return {
            name: (min(low, best), max(high, best)) for name, (best, low, high) in self._estimates.items()
        }

    def reasons(self) -> list[str]:
        return reasons.reasons_for(self.envelope, self._correction.hovers, self.max_speed_mps, self.p_flies)

    def warnings(self) -> list[str]:
        return warnings_for(self.tree, self.assembly, self.limits["battery"].load)

    def speed_table(self) -> list[SpeedPoint]:
        envelope = self.envelope
        return [
            SpeedPoint(
                speed_mps=speed,
                flight_time_s=float(envelope.times_s[speed]),
                distance_m=float(envelope.distances_m[speed]),
                power_w=float(trim["power_w"]),
                pitch_deg=math.degrees(trim["pitch_rad"]),
                throttle=float(trim["throttle"]),
            )
            for speed, trim in enumerate(envelope.trims)
            if envelope.steady[speed]
        ]

    def rotor_table(self) -> list[RotorPoint]:
        return []

    def purchases(self) -> list[Purchase]:
        return []


def _corrected(envelope: Envelope, plain: Envelope) -> tuple[float, Correction]:
    """The most payload, and the correction for the conditions asked.

    A hover is corrected as it would be in `plain`, so that load and height act on it through physics alone.
    """
    unloaded = correct(plain)
    loaded = unloaded if envelope is plain else correct(envelope)
    tolerance = max(1.0, NEAR_MISS_SLACK * float(plain.hover["residual"]))
    max_payload_kg = envelope.max_payload_kg(tolerance) if unloaded.hovers else 0.0
    if envelope is plain:
        return max_payload_kg, unloaded
    payload_kg = envelope.assembly.payload_kg
    # The solver can miss one trim between two that it finds, so either of the other two signs will do.
    trims = (
        bool(envelope.hover["residual"] < tolerance)
        or payload_kg < max_payload_kg
        or (not payload_kg and envelope.scaled_hover[1])
    )
    return max_payload_kg, loaded._replace(
        hovers=unloaded.hovers and trims,
        p_hovers=min(unloaded.p_hovers, loaded.p_hovers),
        shifts=loaded.shifts | {"hover_time_s": unloaded.shifts["hover_time_s"]},
    )
