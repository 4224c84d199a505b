"""The fitted correction: boosted trees that say how the simulator's answer departs from the physics."""

import math
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from agentchat.design.figures import FLIGHT_FIGURES
from agentchat.flight.compiled import Floats, Records, kernel
from agentchat.worlds.aircraftverse.envelope import Envelope
from agentchat.worlds.aircraftverse.features import features

CORRECTION_FILE = "correction.safetensors"
LEAF = -1
# A figure is corrected on the scale log(figure + offset), so that a slow design's error is in m/s.
OFFSETS = {"hover_time_s": 0.0, "max_speed_mps": 30.0, "max_distance_m": 100.0}
LEAST = {"hover_time_s": 1e-3, "max_speed_mps": 1.0, "max_distance_m": 1.0}  # of a design that can do it
# Two log-odds, then each figure's estimate and the two ends of its interval.
OUTPUTS = (
    "hovers",
    "moves",
    *(f"{name} {end}" for name in FLIGHT_FIGURES for end in ("best", "low", "high")),
)


class Correction(NamedTuple):
    hovers: bool
    moves: bool
    p_hovers: float
    p_moves: float
    shifts: dict[str, list[float]]  # figure -> estimate, low end and high end


def physical_figures(envelope: Envelope) -> dict[str, float]:
    """What is corrected. Where the physics finds no trim, these are of its nearest miss."""
    return {
        "hover_time_s": envelope.hover_time_s,
        "max_speed_mps": float(envelope.top_speed_mps),
        "max_distance_m": float(envelope.distances_m[envelope.cruise_speed_mps]),
    }


def shifted(figure: str, value: float, shift: float) -> float:
    return max((value + OFFSETS[figure]) * math.exp(shift) - OFFSETS[figure], LEAST[figure])


def correct(envelope: Envelope) -> Correction:
    model = _load(envelope.folder)
    outputs = model["bias"].copy()
    _add_trees(features(envelope), model["roots"], model["feature"], model["value"], model["left"], outputs)
    hovers, moves, *shifts = outputs.tolist()
    p_hovers, p_moves = 1 / (1 + math.exp(-hovers)), 1 / (1 + math.exp(-moves))
    least_hovers, least_moves = model["thresholds"].tolist()
    by_figure = {name: shifts[3 * index : 3 * index + 3] for index, name in enumerate(FLIGHT_FIGURES)}
    return Correction(p_hovers >= least_hovers, p_moves >= least_moves, p_hovers, p_moves, by_figure)


@cache
def _load(folder: Path) -> dict[str, np.ndarray]:
    return load_file(folder / CORRECTION_FILE)


@kernel
def _add_trees(
    inputs: Floats, roots: Records, feature: Records, value: Records, left: Records, outputs: Floats
) -> None:
    """`roots` has each tree's output and first node. `value` is a threshold, or a leaf's answer."""
    for tree in range(len(roots)):
        node = roots[tree, 1]
        while feature[node] != LEAF:
            node = roots[tree, 1] + left[node] + (inputs[feature[node]] > value[node])
        outputs[roots[tree, 0]] += value[node]
