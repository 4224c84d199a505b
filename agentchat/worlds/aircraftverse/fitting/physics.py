"""Fits the drag and wing constants to the simulator's top speeds and its flight times at speed."""

import math
import statistics
from collections.abc import Sequence
from pathlib import Path
from random import Random

from agentchat.design.sources import Labelled
from agentchat.progress import Progress
from agentchat.worlds.aircraftverse.aircraft import Aircraft
from agentchat.worlds.aircraftverse.constants import BODY_GUESS, WING_GUESS, Constants
from agentchat.worlds.aircraftverse.envelope import are_steady
from agentchat.worlds.aircraftverse.forces import TOP_SPEED_MPS
from agentchat.worlds.aircraftverse.world import aircraftverse_world

DESIGNS_OF_A_KIND = 1500  # with wings, and without
FEWEST_DESIGNS = 50
SLOWEST_MPS = 8  # below this, drag is lost in the noise
# Larger errors are mostly another of several possible trims, so they count for little more.
TYPICAL_TIME_ERROR = 0.02
TYPICAL_SPEED_ERROR_MPS = 1.5
NEAR_RESIDUAL = 30  # a trim that just fails still shows what current the speed takes
UNTRIMMED_ERROR = 0.1
STEPS = (1.6, 1.6, 1.3, 1.3, 1.12, 1.12, 1.05)
LEAST_GAIN = 0.001
# The distance flown at each of two speeds: the best one and the highest.
POINTS = (("Speed_MFD", "Max_Distance"), ("Max_Speed", "Distance_MxSpd"))


class _Case:
    def __init__(self, record: Labelled, folder: Path) -> None:
        self.aircraft = Aircraft(aircraftverse_world().assemble(record.design), folder)
        self.top_mps = record.figures["max_speed_mps"]
        points = [(record.output.get(speed), record.output.get(distance)) for speed, distance in POINTS]
        self.times_s = {
            round(speed): distance / speed
            for speed, distance in points
            if isinstance(speed, int | float) and isinstance(distance, int | float)
            if SLOWEST_MPS <= speed <= TOP_SPEED_MPS and distance > 0
        }

    def loss(self, constants: Constants) -> float:
        trims = self.aircraft.sweep(constants)
        steady = are_steady(trims)
        errors = [(max(steady.nonzero()[0], default=0) - self.top_mps) / TYPICAL_SPEED_ERROR_MPS]
        for speed, time_s in self.times_s.items():
            ratio = self.aircraft.flight_time_s(trims["current_a"][speed]) / time_s
            is_near = trims["residual"][speed] < NEAR_RESIDUAL
            errors.append((math.log(ratio) if is_near else UNTRIMMED_ERROR) / TYPICAL_TIME_ERROR)
        return sum(math.log1p(error**2) for error in errors)


def fit_constants(
    records: Sequence[Labelled], start: Constants, folder: Path, progress: Progress
) -> Constants:
    """The body's on designs without wings, then the wings'. `start` stands in where designs are too few."""
    moving = [record for record in records if record.figures["max_speed_mps"] > 0]
    Random(0).shuffle(moving)
    cases = [_Case(record, folder) for record in moving]
    values = start.values
    for has_wings, guess in ((False, BODY_GUESS), (True, WING_GUESS)):
        chosen = [case for case in cases if bool(case.aircraft.assembly.wings) == has_wings and case.times_s]
        if len(chosen) >= FEWEST_DESIGNS:
            values = _searched(values | guess, list(guess), chosen[:DESIGNS_OF_A_KIND], progress)
    return Constants(values)


def _searched(
    values: dict[str, float], names: list[str], cases: list[_Case], progress: Progress
) -> dict[str, float]:
    """One constant at a time, in shrinking steps: top speeds are whole numbers, so there is no slope."""

    def loss(trial: dict[str, float]) -> float:
        constants = Constants(trial)
        return statistics.fmean(case.loss(constants) for case in cases)

    least = loss(values)
    for done, step in enumerate(STEPS):
        for name in names:
            progress("Fitting drag and wings", done / len(STEPS))
            for factor in (step, 1 / step):
                trial = values | {name: round(values[name] * factor, 4)}
                if (tried := loss(trial)) < least - LEAST_GAIN:
                    values, least = trial, tried
                    break
    return values
