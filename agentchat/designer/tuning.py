"""Choosing the motor, propeller and battery for one frame.

The world's estimate ranks every combination. The flight model checks the best few, a Gaussian process learns
how the estimate errs on this frame, and the ranking is redone.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from agentchat.design.figures import FIGURES
from agentchat.design.grammar import Tree
from agentchat.designer.candidate import Candidate
from agentchat.designer.outfitter import Outfitter
from agentchat.designer.ranking import Ranking
from agentchat.designer.score import Score
from agentchat.worlds.workshop import Estimate

SAMPLE = 12_000
BEST_OF_SAMPLE = 25
USUAL_SLACK, GOAL_SLACK = 1.1, 3.0  # an extreme is rare, and so may lie far from the sample's best
CHUNK = 30_000  # ranked at a time, which keeps the memory low
LONGLIST = 6000
SHORTLIST = 800
CHECKS_A_ROUND = 3
MOST_BIAS = 0.04
BLUR = 0.02
WIDE_BLUR = 0.4
STRAIN_COST = 400.0
FORGIVEN_STRAIN = 0.06  # times the blur, since the estimate may err either way
MOST_SURPRISE = 1.0  # the most cost that one design's unforeseen drawbacks lay on those like it
LENGTH_SCALE = 1.4  # in natural logs of the traits
NOISE = 0.02
OFFSET = 0.005  # keeps the logarithms finite


class Tuner:
    def __init__(self, outfitter: Outfitter) -> None:
        self.outfitter = outfitter
        self.tried: dict[int, Candidate] = {}  # by index into the estimate
        self._longlist = np.zeros(0, int)
        self._listed_for: Ranking | None = None

    def aim(self, ranking: Ranking, score: Callable[[Candidate], Score], thoroughly: bool) -> None:
        """Start on a ranking. What earlier ones have taught stays."""
        self.ranking, self._score = ranking, score
        self._names = [name for name in ranking.figures if self.outfitter.estimate.knows(name)]
        self._lessons: dict[int, tuple[list[float], float]] = {}
        if self._listed_for is None or self._listed_for.request != ranking.request:
            self._draw_longlist({}, GOAL_SLACK if thoroughly or ranking.request.goals else USUAL_SLACK)
        self._draw_shortlist({})

    @property
    def best(self) -> Score | None:
        return min(map(self._score, self.tried.values()), default=None)

    def round(self, check: Callable[[Tree], Candidate]) -> None:
        costs = self.expected_costs()
        for place in np.argsort(costs, kind="stable")[:CHECKS_A_ROUND]:
            if costs[place] < np.inf:
                index = int(self.indices[place])
                self.tried[index] = check(self.outfitter.build(index))

    def expected_costs(self) -> np.ndarray:
        """For each of `indices`. Those already tried are infinite."""
        if not self.tried:
            return self._costs(self._rough, {}, BLUR) + self._of_parts
        places = np.searchsorted(self.indices, list(self.tried))
        errors, known = self._errors(), self._traits[places]
        mean = np.append(errors[:, :-1].mean(axis=0), 0)
        weights = np.linalg.solve(_kernel(known, known) + NOISE * np.eye(len(known)), errors - mean)
        *by_name, surprise = (mean + _kernel(self._traits, known) @ weights).T
        factors = dict(zip(self._rough, np.exp(by_name), strict=True))
        costs = self._costs(self._rough, factors, BLUR) + self._of_parts + surprise
        costs[places] = np.inf
        return costs

    def redraw(self, thoroughly: bool) -> None:
        """List the promising combinations afresh, allowing for the errors seen lately."""
        if not self.tried:
            return
        factors = self._factors()
        if thoroughly or self.is_biased():
            self._draw_longlist(factors, GOAL_SLACK if thoroughly else self._slack)
        self._draw_shortlist(factors)

    def is_biased(self) -> bool:
        """Whether the estimate errs so much in a figure asked for that the longlist lacks what meets it."""
        if self.best is None or not self.best.missed:
            return False
        return any(
            abs(factor / self._listed_with.get(name, 1.0) - 1) > MOST_BIAS
            for name, factor in self._factors().items()
            if name in self.ranking.request.require
        )

    def _factors(self) -> dict[str, float]:
        """True over rough, for each figure and load."""
        errors = np.median(self._errors()[-12:, :-1], axis=0)
        return dict(zip(self._rough, np.exp(errors).tolist(), strict=True))

    def _draw_longlist(self, factors: Mapping[str, float], slack: float) -> None:
        """A sample shows in what range of the cheap figures the best lie, and only that range is ranked."""
        whole = self.outfitter.estimate
        is_near = np.ones(len(whole), bool)
        if len(whole) > 2 * SAMPLE:
            odd_stride = (len(whole) // SAMPLE) | 1
            sample = whole.subset(np.arange(0, len(whole), odd_stride))
            best = _least(self._wide_costs(sample, factors), BEST_OF_SAMPLE)
            for name in whole.CHEAP:
                values, of_best = getattr(whole, name), getattr(sample, name)[best]
                is_near &= (values >= of_best.min() / slack) & (values <= of_best.max() * slack)
            if origin := self.ranking.origin:  # what keeps two of its parts is worth a look wherever it lies
                is_near |= self.outfitter.is_like(origin)
        indices = np.flatnonzero(is_near)
        costs = np.empty(len(indices), np.float32)
        for start in range(0, len(indices), CHUNK):
            near = whole.subset(indices[start : start + CHUNK])
            of_parts = self.outfitter.part_costs(near, self.ranking)
            costs[start : start + CHUNK] = self._costs(self._figures(near), factors, WIDE_BLUR) + of_parts
        indices = indices[_least(costs, 4 * LONGLIST)]
        self._longlist = indices[_least(self._wide_costs(whole.subset(indices), factors), LONGLIST)]
        self._long, self._listed_for = whole.subset(self._longlist), self.ranking
        self._listed_with, self._slack = factors, slack

    def _wide_costs(self, estimate: Estimate, factors: Mapping[str, float]) -> np.ndarray:
        return self._costs(self._figures(estimate), factors, WIDE_BLUR) + self._choice_costs(estimate)

    def _draw_shortlist(self, factors: Mapping[str, float]) -> None:
        costs = self._wide_costs(self._long, factors)
        self.indices = np.array(sorted({*self._longlist[_least(costs, SHORTLIST)].tolist(), *self.tried}))
        short = self.outfitter.estimate.subset(self.indices)
        self._rough, self._of_parts = self._figures(short), self._choice_costs(short)
        self._traits = np.log(np.stack(short.traits, axis=1).astype(float) + 10 * OFFSET)

    def _figures(self, estimate: Estimate) -> dict[str, np.ndarray]:
        """Those that the ranking looks at, and the loads."""
        figures = {name: getattr(estimate, name) for name in self._names}
        for name, least_mm in self.outfitter.least_sizes_mm.items():
            figures[name] = np.maximum(figures[name], least_mm)
        return figures | estimate.loads

    def _choice_costs(self, estimate: Estimate) -> np.ndarray:
        return (
            self.outfitter.part_costs(estimate, self.ranking)
            + self.ranking.preference_weight * estimate.oddness
        )

    def _costs(self, rough: Mapping[str, Any], factors: Mapping[str, Any], blur: float) -> Any:
        values = {name: value * factors[name] for name, value in rough.items()} if factors else rough
        figures = {name: values[name] for name in self._names}
        loads = {name: value for name, value in values.items() if name not in figures}
        strain = np.maximum(self.ranking.strain(figures, loads) - FORGIVEN_STRAIN * blur, 0)
        return self.ranking.of_figures(figures, blur) + STRAIN_COST * strain

    def _errors(self) -> np.ndarray:
        """A row for each one tried: the log of true over rough for each of `_rough`, then the surprise."""
        for index in self.tried.keys() - self._lessons.keys():
            self._lessons[index] = self._lesson(int(np.searchsorted(self.indices, index)), self.tried[index])
        errors, unforeseen = zip(*(self._lessons[index] for index in self.tried), strict=True)
        surprises = np.minimum(np.array(unforeseen) - min(*unforeseen, 1e6), MOST_SURPRISE)
        return np.column_stack([errors, surprises])

    def _lesson(self, place: int, candidate: Candidate) -> tuple[list[float], float]:
        if not candidate.flight.flies:  # its figures say nothing, but what is near it is best avoided
            return [0.0] * len(self._rough), np.inf
        true = {
            name: candidate.figure(name) if name in self._names else candidate.loads[name]
            for name in self._rough
        }
        # A yes or a no has no error to scale. Where it is wrong, that counts as a surprise.
        true |= {name: self._rough[name][place] for name in self._names if FIGURES[name].is_count}
        errors = [
            np.log((true[name] + OFFSET) / (rough[place] + OFFSET)) for name, rough in self._rough.items()
        ]
        score = self._score(candidate)
        figures = {name: true[name] for name in self._names}
        is_explained = self.ranking.strain(figures, {n: v for n, v in true.items() if n not in figures}) > 0
        if (score.unsound or score.strain or score.is_doubtful) and not is_explained:
            return errors, np.inf
        return errors, score.cost - self.ranking.of_figures(figures) - self._of_parts[place]


def _least(costs: np.ndarray, count: int) -> np.ndarray:
    return np.arange(len(costs)) if len(costs) <= count else np.argpartition(costs, count)[:count]


def _kernel(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    distances2 = (first**2).sum(axis=1)[:, None] + (second**2).sum(axis=1) - 2 * first @ second.T
    return np.exp(-distances2 / (2 * LENGTH_SCALE**2))
