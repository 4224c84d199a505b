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
from agentchat.worlds.aircraftverse.forces import TOP_SPEED_MPS

CORRECTION_FILE = "correction.safetensors"
LEAF = -1
# A figure is corrected on the scale log(figure + offset), so that a slow design's error is in m/s.
OFFSETS = {"hover_time_s": 0.0, "max_speed_mps": 30.0, "max_distance_m": 100.0}
LEAST = {"hover_time_s": 1e-3, "max_speed_mps": 1.0, "max_distance_m": 1.0}  # of a design that can do it
MOST = {"max_speed_mps": float(TOP_SPEED_MPS)}
# Two log-odds, then each figure's estimate and the two ends of its interval.
OUTPUTS = (
    "hovers",
    "moves",
    *(f"{name} {end}" for name in FLIGHT_FIGURES for end in ("best", "low", "high")),
)


def physical_figures(envelope: Envelope) -> dict[str, float]:
    """What is corrected. Where the physics finds no trim, these are of its nearest miss."""
    return {
        "hover_time_s": envelope.aircraft.flight_time_s(float(envelope.hover["current_a"])),
        "max_speed_mps": float(envelope.speeds.top),
        "max_distance_m": envelope.speeds.farthest_m,
    }


class Estimate(NamedTuple):
    """A figure, and the ends of its interval."""

    best: float
    low: float
    high: float

    def times(self, factor: float) -> "Estimate":
        return Estimate(self.best * factor, self.low * factor, self.high * factor)


NOTHING = Estimate(0.0, 0.0, 0.0)


class Correction:
    """For a design in still air at sea level, as every label is."""

    def __init__(self, envelope: Envelope) -> None:
        self._forest, self._inputs = _load(envelope.folder), features(envelope)
        self.p_hovers, self.p_moves = (1 / (1 + math.exp(-odds)) for odds in self._answers("hovers", 2))
        least_hovers, least_moves = self._forest.thresholds
        self.hovers, self.moves = self.p_hovers >= least_hovers, self.p_moves >= least_moves

    @property
    def p_flies(self) -> float:
        return min(self.p_hovers, self.p_moves)

    def estimate(self, name: str, physical: float) -> Estimate:
        """What the simulator would give for a figure, where the physics gives `physical`."""
        offset, least, most = OFFSETS[name], LEAST[name], MOST.get(name, math.inf)
        best, low, high = (
            min(max((physical + offset) * math.exp(shift) - offset, least), most)
            for shift in self._answers(f"{name} best", 3)
        )
        return Estimate(best, min(low, best), max(high, best))

    def _answers(self, first_output: str, count: int) -> list[float]:
        forest, first = self._forest, OUTPUTS.index(first_output)
        outputs, walks = forest.bias.copy(), np.empty((2, len(forest.roots)), np.uint32)
        roots = forest.roots[forest.starts[first] : forest.starts[first + count]]
        _add_trees(self._inputs, roots, forest.feature, forest.value, forest.left, walks, outputs)
        return outputs[first : first + count].tolist()


class Forest(NamedTuple):
    roots: Records  # each tree's output and first node
    starts: list[int]  # each output's first tree
    feature: Records  # for each node, the one that it tests, or LEAF
    value: Floats  # its threshold, or a leaf's answer
    left: Records  # its left child, counted from the tree's first node. The right one comes next
    bias: Floats
    thresholds: list[float]  # the least chances of hovering and of moving at which figures are given


@cache
def _load(folder: Path) -> Forest:
    arrays = load_file(folder / CORRECTION_FILE)
    starts = np.searchsorted(arrays["roots"][:, 0], range(len(OUTPUTS) + 1)).tolist()
    return Forest(starts=starts, thresholds=arrays.pop("thresholds").tolist(), **arrays)


@kernel
def _add_trees(
    inputs: Floats,
    roots: Records,
    feature: Records,
    value: Floats,
    left: Records,
    walks: Records,
    outputs: Floats,
) -> None:
    """Goes down all the trees together, a level at a time, so that no step waits for the one before.

    Its indices are unsigned, which spares Numba its check for one counted from the end.
    """
    nodes, unfinished, count = walks[0], walks[1], 0
    for tree in range(len(roots)):
        nodes[tree], unfinished[np.uint64(count)] = roots[tree, 1], tree
        count += feature[nodes[tree]] != LEAF
    while count:
        going, count = count, 0
        for tree in unfinished[:going]:
            node = nodes[tree]
            nodes[tree] = roots[tree, 1] + left[node] + (inputs[np.uint8(feature[node])] > value[node])
            unfinished[np.uint64(count)] = tree
            count += feature[nodes[tree]] != LEAF
    for tree in range(len(roots)):
        outputs[roots[tree, 0]] += value[nodes[tree]]
