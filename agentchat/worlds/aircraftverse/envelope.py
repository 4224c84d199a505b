"""What physics alone says that a design can do, before any fitted correction."""

import math
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from agentchat.design.conditions import SEA_LEVEL_DENSITY
from agentchat.flight.assembly import Assembly
from agentchat.flight.compiled import Record, Records, helper, kernel
from agentchat.flight.lazy import lazy
from agentchat.worlds.aircraftverse.aircraft import LEAST_CURRENT_A, Aircraft, Hover
from agentchat.worlds.aircraftverse.constants import load_constants
from agentchat.worlds.aircraftverse.forces import TOP_SPEED_MPS


class Speeds(NamedTuple):
    """Whole speeds in m/s at which it flies forwards. Where there is none, each is its nearest miss."""

    slowest: int
    cruise: int  # goes farthest
    top: int
    farthest_m: float
    count_steady: int


def are_steady(trims: Records) -> np.ndarray:
    return (trims["residual"] < 1) & (trims["wing_load"] <= 1)


@helper
def is_steady(trim: Record) -> bool:
    return trim.residual < 1 and trim.wing_load <= 1


@helper
def distance_m(trim: Record, charge_as: float) -> float:
    return charge_as / max(trim.current_a, LEAST_CURRENT_A) * trim.speed_mps


@kernel
def _find_speeds(trims: Records, charge_as: float, fastest: int) -> tuple[int, int, int, float, int]:
    slowest = cruise = top = count = 0
    nearest, least_miss, farthest_m = 1, math.inf, -math.inf
    for speed in range(1, fastest + 1):
        trim = trims[speed]
        if is_steady(trim):
            slowest, top, count = slowest or speed, speed, count + 1
            if distance_m(trim, charge_as) > farthest_m:
                cruise, farthest_m = speed, distance_m(trim, charge_as)
        elif max(trim.residual, trim.wing_load) < least_miss:
            nearest, least_miss = speed, max(trim.residual, trim.wing_load)
    if count:
        return slowest, cruise, top, farthest_m, count
    return nearest, nearest, nearest, distance_m(trims[nearest], charge_as), 0


class Envelope:
    """Each figure is worked out when it is first asked for."""

    def __init__(self, assembly: Assembly, folder: Path, density: float = SEA_LEVEL_DENSITY) -> None:
        self.assembly, self.folder = assembly, folder
        self.aircraft = Aircraft(assembly, folder, density)

    @lazy
    def hovering(self) -> Hover:
        """Its nearest miss, if it does not hover."""
        return self.aircraft.hover()

    @property
    def hover(self) -> Any:
        return self.hovering.trim

    @lazy
    def unlimited(self) -> Hover:
        return self.aircraft.unlimited_hover()

    @lazy
    def trims(self) -> Records:
        """One for each whole speed, from 0 m/s."""
        return self.aircraft.sweep(load_constants(self.folder))

    @lazy
    def speeds(self) -> Speeds:
        return self.speeds_up_to(TOP_SPEED_MPS)

    def speeds_up_to(self, fastest_mps: float) -> Speeds:
        return Speeds(*_find_speeds(self.trims, self.aircraft.charge_as, int(fastest_mps)))
