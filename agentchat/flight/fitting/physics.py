"""Fits the drag and wing constants to the flight times that the simulator reports at speed."""

import math
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
from scipy.optimize import least_squares

from agentchat.design.sources import Labelled
from agentchat.flight.aircraft import Aircraft
from agentchat.flight.assembly import Assembly
from agentchat.flight.constants import FIRST_GUESS, Constants
from agentchat.flight.envelope import NO_LIMIT
from agentchat.progress import Progress

DESIGNS_OF_A_KIND = 2500  # with wings, and without
SLOWEST_MPS = 8  # below this, drag is lost in the noise
STRIDE_MPS = 12  # the solver is led up to each speed in steps of this
TYPICAL_ERROR = 0.02  # larger errors are mostly another of several possible trims, so they count little
UNTRIMMED_ERROR = 0.3
PULL_TO_GUESS = 0.05
MOST_ROUNDS = 12
# The distance flown at each of two speeds: the best one and the highest.
POINTS = (("Speed_MFD", "Max_Distance"), ("Max_Speed", "Distance_MxSpd"))


class _Case:
    def __init__(self, record: Labelled, folder: Path) -> None:
        self.aircraft = Aircraft(Assembly(record.design), folder, overload=NO_LIMIT)
        self.times_s = _reported_times_s(record)
        self.speeds_mps = sorted({*range(0, max(self.times_s), STRIDE_MPS), *self.times_s})

    def errors(self, constants: Constants) -> list[float]:
        trims = dict(zip(self.speeds_mps, self.aircraft.sweep(constants, self.speeds_mps), strict=True))
        return [
            math.log(self.aircraft.flight_time_s(trims[speed]["current_a"]) / time_s)
            if trims[speed]["residual"] < 1
            else UNTRIMMED_ERROR
            for speed, time_s in self.times_s.items()
        ]


def _reported_times_s(record: Labelled) -> dict[int, float]:
    points = [(record.output.get(speed), record.output.get(distance)) for speed, distance in POINTS]
    return {
        round(speed): distance / speed
        for speed, distance in points
        if isinstance(speed, int | float) and isinstance(distance, int | float)
        if SLOWEST_MPS <= speed <= 50 and distance > 0
    }


def fit_constants(records: Sequence[Labelled], folder: Path, progress: Progress) -> tuple[Constants, float]:
    """The constants, and the median relative error in flight time that they leave."""
    usable = [record for record in records if _reported_times_s(record)]
    Random(0).shuffle(usable)
    cases: tuple[list[_Case], list[_Case]] = ([], [])
    for record in usable:
        case = _Case(record, folder)
        if len(kind := cases[bool(case.aircraft.assembly.wings)]) < DESIGNS_OF_A_KIND:
            kind.append(case)
    guess, calls = np.array(list(FIRST_GUESS.values())), 0

    def constants(factors: np.ndarray) -> Constants:
        return Constants(dict(zip(FIRST_GUESS, (guess * factors).round(6).tolist(), strict=True)))

    def errors(factors: np.ndarray) -> np.ndarray:
        nonlocal calls
        calls += 1
        progress("Fitting drag and wings", calls / (MOST_ROUNDS * (len(guess) + 1)))
        trial = constants(factors)
        return np.array([error for kind in cases for case in kind for error in case.errors(trial)])

    def slopes(factors: np.ndarray) -> np.ndarray:
        """A design that jumps to another trim under a small change says nothing about the slope."""
        base, step = errors(factors), 0.02
        changes = np.array([errors(factors + step * unit) - base for unit in np.eye(len(guess))]).T
        changes[np.abs(changes).max(axis=1) > step] = 0
        return np.vstack([changes / step, PULL_TO_GUESS * np.eye(len(guess))])

    if not usable:
        return constants(np.ones(len(guess))), math.nan
    fit = least_squares(
        lambda factors: np.append(errors(factors), PULL_TO_GUESS * (factors - 1)),
        np.ones(len(guess)),
        slopes,
        bounds=(0.01, 20),
        loss="cauchy",
        f_scale=TYPICAL_ERROR,
        max_nfev=MOST_ROUNDS,
    )
    return constants(fit.x), float(np.median(np.abs(errors(fit.x))))
