"""The search: check the proposals, race their frames against standard ones, then tune and polish the best.

Budgets are counts of checks, never seconds, so a seed gives the same design on any machine.
"""

import json
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from agentchat.design.grammar import Tree
from agentchat.design.tree import counts
from agentchat.designer import shaping
from agentchat.designer.candidate import Candidate
from agentchat.designer.mutation import mutated
from agentchat.designer.outfitter import ROOMY, TIGHT, Outfitter
from agentchat.designer.ranking import Ranking
from agentchat.designer.request import Request
from agentchat.designer.score import Score
from agentchat.designer.starts import proposed_starts, standard_starts, worth_tuning
from agentchat.designer.tuning import Tuner
from agentchat.progress import Progress
from agentchat.worlds.workshop import EVERYTHING, Freedom, Workshop

PROPOSED_FRAMES = 2  # tuned from among the proposals
MOST_ROUNDS = 20
TYPICAL_CHECKS = 80
HOPELESS = 0.15  # a frame whose estimate costs this much more than a satisfying design is not tried


class Effort(NamedTuple):
    standard_frames: int
    tuned_frames: int  # the best after the race
    patience_rounds: int  # without a gain, before the tuning of a frame ends
    mutations: int


# Each is tried in turn while the request is unmet.
USUAL = (
    Effort(standard_frames=3, tuned_frames=1, patience_rounds=2, mutations=4),
    Effort(standard_frames=4, tuned_frames=2, patience_rounds=6, mutations=60),
    Effort(standard_frames=6, tuned_frames=3, patience_rounds=6, mutations=120),
)
FOR_A_GOAL = (
    Effort(standard_frames=4, tuned_frames=2, patience_rounds=4, mutations=50),
    Effort(standard_frames=4, tuned_frames=3, patience_rounds=6, mutations=120),
    Effort(standard_frames=6, tuned_frames=4, patience_rounds=6, mutations=200),
)
QUICK = (Effort(standard_frames=3, tuned_frames=1, patience_rounds=2, mutations=0),)


def _finalists(racing: list[Tuner], count: int) -> list[Tuner]:
    """The best so far, and the likeliest frame if it missed: that is often just the estimate's error."""
    finalists = sorted(racing, key=lambda tuner: tuner.best or ())[:count]
    for likeliest in racing[:1]:
        if likeliest not in finalists and likeliest.best and likeliest.best.missed:
            finalists.append(likeliest)
    return finalists


class Search:
    """For one choice of parts and conditions. A second `run` builds on what the first has checked."""

    def __init__(
        self,
        workshop: Workshop,
        request: Request,
        random: Random,
        progress: Progress,
        freedom: Freedom = EVERYTHING,
    ) -> None:
        self.workshop, self.request, self.freedom = workshop, request, freedom
        self.random, self.progress = random, progress
        self.checked: dict[str, Candidate] = {}
        self.checks_until_met: int | None = None
        self._tuners: dict[tuple[object, ...], Tuner] = {}

    def run(
        self, ranking: Ranking, starts: Sequence[Tree], efforts: Sequence[Effort] | None = None
    ) -> Candidate:
        """`starts` are AGENT's proposals, or else one tree that has the values which may not change."""
        self.ranking, self._scores = ranking, dict[Candidate, Score]()
        self.best = min(self.checked.values(), key=self.score, default=None)
        racing: list[Tuner] = []
        proposed = self._proposed_frames(starts)
        for attempt, effort in enumerate(efforts or (FOR_A_GOAL if ranking.request.goals else USUAL)):
            margin = TIGHT if attempt or ranking.request.minds_size else ROOMY
            racing = [tuner for tuner in racing if tuner.outfitter.margin == margin]
            self._tuners = {
                key: tuner for key, tuner in self._tuners.items() if tuner.outfitter.margin == margin
            }
            for raced in racing:
                raced.redraw(thoroughly=True)
            standard = standard_starts(ranking, self.freedom, starts, effort.standard_frames)
            for tree, may_shrink in worth_tuning(ranking, self.freedom, [*standard, *proposed]):
                if attempt == 0 and self._is_needless(tree, racing):
                    continue
                tuner = self._tuner(tree, may_shrink, margin)
                if tuner and tuner not in racing and self._race(tuner, may_skip=attempt == 0):
                    racing.append(tuner)
            for tuner in _finalists(racing, effort.tuned_frames):
                self._tune(tuner, effort.patience_rounds)
            assert self.best is not None
            for _ in range(effort.mutations):
                self.check(mutated(self.workshop, self.request, self.best.tree, self.freedom, self.random))
            if self.is_satisfied or (attempt and self.score(self.best).unsound):
                break
        assert self.best is not None
        return self.best

    @property
    def is_satisfied(self) -> bool:
        return self.best is not None and self.score(self.best).is_satisfying

    def score(self, candidate: Candidate) -> Score:
        if candidate not in self._scores:
            self._scores[candidate] = self.ranking.score(candidate)
        return self._scores[candidate]

    def check(self, tree: Tree) -> Candidate:
        if (key := json.dumps(tree)) not in self.checked:
            self.progress("Checking designs", len(self.checked) / (len(self.checked) + TYPICAL_CHECKS / 2))
            self.checked[key] = candidate = Candidate(self.workshop, tree, self.request.conditions)
            if self.best is None or self.score(candidate) < self.score(self.best):
                self.best = candidate
                if self.checks_until_met is None and self.is_satisfied:
                    self.checks_until_met = len(self.checked)
        return self.checked[key]

    def _proposed_frames(self, proposals: Sequence[Tree]) -> list[Tree]:
        best_by_frame: dict[tuple[str, ...], Tree] = {}
        candidates = map(self.check, proposed_starts(self.ranking, self.freedom, proposals))
        for candidate in sorted(candidates, key=self.score):
            best_by_frame.setdefault(candidate.skeleton, candidate.tree)
        return list(best_by_frame.values())[:PROPOSED_FRAMES]

    def _is_needless(self, tree: Tree, racing: list[Tuner]) -> bool:
        """Once the request is met, a frame with the same counts as one in the race would add little."""
        if not self.is_satisfied or self.ranking.others or self.request.minds_size:
            return False
        return any(counts(tuner.outfitter.tree) == counts(tree) for tuner in racing)

    def _tuner(self, tree: Tree, may_shrink: bool, margin: float) -> Tuner | None:
        """None for a frame that has no rotor to choose parts for."""
        if (key := (shaping.skeleton(tree), may_shrink, margin)) not in self._tuners:
            has_rotors = "motor" in shaping.main_parts(tree)
            if self.ranking.origin or not has_rotors:
                self.check(tree)
                self.check(
                    shaping.cleared(self.workshop, tree, self.freedom, margin, 1.0 if may_shrink else None)
                )
            if has_rotors:
                self._tuners[key] = Tuner(
                    Outfitter(self.workshop, self.request, tree, self.freedom, may_shrink, margin)
                )
        return self._tuners.get(key)

    def _race(self, tuner: Tuner, may_skip: bool) -> bool:
        tuner.aim(self.ranking, self.score, thoroughly=not may_skip)
        if may_skip and self.best and self.is_satisfied:
            figures = counts(tuner.outfitter.tree)
            hoped = tuner.expected_costs().min() + self.ranking.of_frame_figures(figures)
            if hoped > self.score(self.best).cost + HOPELESS:
                return False
        tuner.round(self.check)
        if tuner.is_biased():
            tuner.redraw(thoroughly=False)
        tuner.round(self.check)
        return True

    def _tune(self, tuner: Tuner, patience_rounds: int) -> None:
        idle_rounds = 0
        for number in range(MOST_ROUNDS):
            if number % 6 == 0:
                tuner.redraw(thoroughly=False)
            before = tuner.best
            tuner.round(self.check)
            is_better = before and tuner.best and tuner.best < before._replace(cost=before.cost - 1e-3)
            idle_rounds = 0 if is_better else idle_rounds + 1
            is_met = tuner.best is not None and tuner.best.is_satisfying
            if idle_rounds >= (patience_rounds if is_met else max(patience_rounds, 5)):
                return
