"""How well an engine's results agree with labelled designs."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from agentchat.design.figures import FLIGHT_FIGURES, flies
from agentchat.design.sources import Labelled
from agentchat.design.tree import counts
from agentchat.flight.result import Result

CALIBRATION_BINS = 10


def is_solver_fault(record: Labelled) -> bool:
    """For one design in a thousand, the simulator reports its first guess as a trim at every speed."""
    return record.output.get("Max_uc_at_MFD") == 0.5 and record.figures["max_speed_mps"] == 50


def accuracy(results: Sequence[Result], records: Sequence[Labelled]) -> dict[str, Any]:
    """A score is None where the labels hold too little to work it out."""
    labels = [record.figures | counts(record.design) for record in records]
    flying = np.array([flies(label) for label in labels], bool)
    faulty = np.array([is_solver_fault(record) for record in records], bool)
    report: dict[str, Any] = {
        "designs": len(labels),
        "flying": int(flying.sum()),
        "faulty": int(faulty.sum()),
    }
    for name in (*FLIGHT_FIGURES, "mass_kg", "propellers", "interferences"):
        true = np.array([label.get(name, math.nan) for label in labels], float)
        given = np.array([result.scores[name] for result in results], float)
        known = ~np.isnan(true)
        scores = {"r2": _r2(true[flying & known], given[flying & known])}
        if name in FLIGHT_FIGURES:
            ends = np.array([result.intervals.get(name, (math.nan,) * 2) for result in results])
            ends = ends.reshape(-1, 2)
            scores |= _flight_scores(true, given, flying, ends)
            scores["r2_without_faulty"] = _r2(true[flying & ~faulty], given[flying & ~faulty])
        elif name == "mass_kg":
            scores["median_error"] = _median(np.abs(given - true)[known])
        else:
            scores["exact"] = _mean((given == true)[known])
        report[name] = {key: None if math.isnan(value) else value for key, value in scores.items()}
    report["calibration_error"] = _calibration_error(np.array([r.p_flies for r in results]), flying)
    return report


def harmonic_mean(true: np.ndarray, given: np.ndarray) -> float:
    """Of the accuracies on the two classes."""
    yes, no = _mean(given[true]), _mean(~given[~true])
    return 2 * yes * no / (yes + no) if yes + no else 0.0


def _flight_scores(
    true: np.ndarray, given: np.ndarray, flying: np.ndarray, ends: np.ndarray
) -> dict[str, float]:
    both = flying & (given > 0)
    bounded = (true > 0) & (given > 0) & ~np.isnan(ends[:, 0])
    return {
        "harmonic_mean": harmonic_mean(true > 0, given > 0),
        "median_relative_error": _median(np.abs(given[both] / true[both] - 1)),
        "interval_coverage": _mean(((ends[:, 0] <= true) & (true <= ends[:, 1]))[bounded]),
    }


def _r2(true: np.ndarray, given: np.ndarray) -> float:
    return 1 - _mean((true - given) ** 2) / float(true.var()) if len(true) and true.var() else math.nan


def _calibration_error(chances: np.ndarray, happened: np.ndarray) -> float:
    """The mean gap between the stated chance and the share that fly, in bins of like chance."""
    bins = np.minimum(chances * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, chances - happened)).sum() / max(len(chances), 1))


def _mean(values: np.ndarray) -> float:
    return float(values.mean()) if len(values) else math.nan


def _median(values: np.ndarray) -> float:
    return float(np.median(values)) if len(values) else math.nan
