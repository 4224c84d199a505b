"""What physics alone says that a design can do, before any fitted correction."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from agentchat.design.conditions import Conditions
from agentchat.flight.assembly import Assembly
from agentchat.flight.compiled import Floats, Records
from agentchat.flight.forces import GRAVITY_MPS2
from agentchat.worlds.aircraftverse.aircraft import Aircraft
from agentchat.worlds.aircraftverse.constants import load_constants

PAYLOAD_HALVINGS = 10
NO_LIMIT = 100.0  # as an overload: motors stop only at their battery's voltage


def are_steady(trims: Records) -> np.ndarray:
    return (trims["residual"] < 1) & (trims["wing_load"] <= 1)


class Envelope:
    """Each figure is worked out when it is first asked for."""

    def __init__(self, assembly: Assembly, folder: Path, altitude_m: float = 0.0) -> None:
        self.assembly, self.folder, self.altitude_m = assembly, folder, altitude_m
        self.aircraft = Aircraft(assembly, folder, Conditions(altitude_m=altitude_m).density)

    @cached_property
    def hover(self) -> Any:
        return self.aircraft.hover()

    @cached_property
    def trims(self) -> Records:
        """One for each whole speed, from 0 m/s."""
        return self.aircraft.sweep(load_constants(self.folder))

    @cached_property
    def steady(self) -> np.ndarray:
        return are_steady(self.trims)

    @cached_property
    def scaled_hover(self) -> tuple[float, bool]:
        return Aircraft(self.assembly, self.folder).scaled_hover(self.aircraft.density)

    @cached_property
    def hover_time_s(self) -> float:
        """Of the nearest miss, if it does not hover."""
        if self.altitude_m or self.assembly.payload_kg:
            return self.scaled_hover[0]
        return float(self.aircraft.flight_time_s(self.hover["current_a"]))

    @cached_property
    def times_s(self) -> Floats:
        """The simulator's battery current ignores the throttle, by which thin air would lengthen a flight.

        So at altitude the sea-level time is scaled by the motors' electrical power in the two trims.
        """
        sea_level = Envelope(self.assembly, self.folder).trims if self.altitude_m else self.trims
        thinning = (sea_level["power_w"] + 1e-9) / (self.trims["power_w"] + 1e-9)
        return self.aircraft.flight_time_s(sea_level["current_a"]) * thinning

    @cached_property
    def distances_m(self) -> Floats:
        return self.times_s * self.trims["speed_mps"]

    @cached_property
    def forward_speeds(self) -> np.ndarray:
        """The steady speeds above zero; where there is none, the nearest miss."""
        speeds = self.steady[1:].nonzero()[0]
        if len(speeds):
            return speeds + 1
        return np.maximum(self.trims["residual"], self.trims["wing_load"])[1:].argmin(keepdims=True) + 1

    @property
    def top_speed_mps(self) -> int:
        return int(self.forward_speeds[-1])

    @cached_property
    def cruise_speed_mps(self) -> int:
        """The speed that goes farthest."""
        return int(self.forward_speeds[self.distances_m[self.forward_speeds].argmax()])

    @cached_property
    def unlimited(self) -> Aircraft:
        """The same aircraft with motors that cannot burn out."""
        return Aircraft(self.assembly, self.folder, self.aircraft.density, NO_LIMIT)

    @cached_property
    def unlimited_hover(self) -> Any:
        return self.unlimited.hover()

    @cached_property
    def thrust_to_weight(self) -> float:
        """At full throttle and the best pitch, with no regard for balance or for the motors' limits."""
        return self.unlimited.most_lift_n() / (self.assembly.mass_kg * GRAVITY_MPS2)

    def max_payload_kg(self, tolerance: float) -> float:
        """The most load with which the hover's residual stays under `tolerance`, as it must with none."""
        empty_kg = self.assembly.mass_kg - self.assembly.payload_kg
        low, high = 0.0, max(self.aircraft.most_lift_n() / GRAVITY_MPS2 - empty_kg, 0.0)
        for _ in range(PAYLOAD_HALVINGS):
            middle = (low + high) / 2
            low, high = (
                (middle, high) if self.aircraft.hover(middle)["residual"] < tolerance else (low, middle)
            )
        return low
