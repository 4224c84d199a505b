"""The search: check the proposals, race their frames against standard ones, then tune and polish the best.

Budgets are counts of checks, never seconds, so a seed gives the same design on any machine.
"""

import json
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from agentchat.design.grammar import BATTERY_COUNT, BODY, EXTRA_MASS, HUB, PART_FIELDS, Tree
from agentchat.design.tree import counts, replaced, slots
from agentchat.designer import shaping
from agentchat.designer.candidate import Candidate
from agentchat.designer.mutation import mutated
from agentchat.designer.outfitter import Outfitter
from agentchat.designer.ranking import Ranking, Score
from agentchat.designer.request import Request
from agentchat.designer.tuning import Tuner
from agentchat.flight.result import Result
from agentchat.progress import Progress
from agentchat.worlds.workshop import EVERYTHING, Freedom, Workshop

PROPOSED_FRAMES = 2  # tuned from among the proposals
CARRIED_OVER = (*PART_FIELDS.values(), BATTERY_COUNT, EXTRA_MASS)  # from a design to another frame
MOST_ROUNDS = 20
TYPICAL_CHECKS = 80
HOPELESS = 0.15  # a frame whose estimate costs this much more than a satisfying design is not tried


class Effort(NamedTuple):
    standard_frames: int
    tuned_frames: int  # the best after the race
    patience_rounds: int  # without a gain, before the tuning of a frame ends
    mutations: int


# Each is tried in turn while the request is unmet.
USUAL = (Effort(3, 1, 2, 6), Effort(4, 2, 6, 60), Effort(6, 3, 6, 120))
FOR_A_GOAL = (Effort(3, 2, 4, 40), Effort(4, 3, 6, 120), Effort(6, 4, 6, 200))
QUICK = (Effort(3, 1, 2, 0),)


def standard_frames(ranking: Ranking, count: int) -> list[Tree]:
    """The plainest frames with the counts asked for, or with the nearest counts that can fly."""
    frames = [frame for frame in ranking.workshop.frames() if ranking.request.fits_layout(frame.tree)]
    costs = [float(ranking.of_frame_figures(frame.figures)) for frame in frames]
    ranked = sorted(range(len(frames)), key=lambda index: 1000 * costs[index] + frames[index].awkwardness)
    return [frames[index].tree for index in ranked[:count] if costs[index] < min(costs) + 5]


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
            for tuner in racing:
                tuner.redraw(thoroughly=True)
            for tuner in self._tuners_for([*proposed, *self._standard(starts, effort.standard_frames)]):
                if tuner not in racing and self._race(tuner, may_skip=attempt == 0):
                    racing.append(tuner)
            racing.sort(key=lambda tuner: tuner.best or ())
            for tuner in racing[: effort.tuned_frames]:
                self._tune(tuner, effort.patience_rounds)
            assert self.best is not None
            for _ in range(effort.mutations):
                self.check(mutated(self.workshop, self.request, self.best.tree, self.freedom, self.random))
            if self.is_satisfied or (attempt and self.score(self.best).unsound):
                break
        assert self.best is not None
        return self.best

    def result(self, candidate: Candidate) -> Result:
        world, conditions = self.workshop.world, self.request.conditions
        return world.evaluate(shaping.packed(world, candidate.tree, conditions), conditions)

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
        for candidate in sorted((self.check(self._conformed(tree)) for tree in proposals), key=self.score):
            if self.request.fits_layout(candidate.tree) or self.freedom is not EVERYTHING:
                best_by_frame.setdefault(candidate.skeleton, candidate.tree)
        return list(best_by_frame.values())[:PROPOSED_FRAMES]

    def _standard(self, starts: Sequence[Tree], count: int) -> list[Tree]:
        if self.freedom is EVERYTHING:
            return [self._conformed(tree) for tree in standard_frames(self.ranking, count)]
        if self.freedom.covers((HUB.key,)):
            hubs = [tree[HUB.key] for tree in standard_frames(self.ranking, count)]
            return [self._conformed(replaced(starts[0], [((HUB.key,), hub)])) for hub in hubs]
        return []

    def _tuners_for(self, frames: list[Tree]) -> list[Tuner]:
        """For the design being refined, and for each of the frames whose counts are not far from the best."""
        wanted: list[tuple[Tree, bool]] = []
        if origin := self.ranking.origin:
            tree = self.check(self._conformed(origin.tree)).tree
            wanted.append((tree, False))
            if self.request.minds_size:
                wanted.append((tree, True))
        costs = [float(self.ranking.of_frame_figures(counts(tree))) for tree in frames]
        for tree, cost in zip(frames, costs, strict=True):
            if cost < min(costs) + 5:
                if origin:  # a new frame starts with the old parts
                    kept = {s.field: s.value for s in slots(wanted[0][0]) if s.field in CARRIED_OVER}
                    tree = shaping.with_values(self.workshop, tree, kept, self.freedom)
                wanted.append((tree, True))
        tuners = []
        for tree, may_shrink in wanted:
            if (key := (shaping.skeleton(tree), may_shrink)) not in self._tuners:
                if origin or "motor" not in shaping.main_parts(tree) or not self.checked:
                    self.check(
                        shaping.cleared(self.workshop, tree, self.freedom, 1.06, 1.0 if may_shrink else None)
                    )
                if "motor" not in shaping.main_parts(tree):
                    continue
                self._tuners[key] = Tuner(
                    Outfitter(self.workshop, self.request, tree, self.freedom, may_shrink)
                )
            tuners.append(self._tuners[key])
        return list(dict.fromkeys(tuners))

    def _race(self, tuner: Tuner, may_skip: bool) -> bool:
        tuner.aim(self.ranking, self.score)
        if may_skip and self.best and self.is_satisfied:
            figures = counts(tuner.outfitter.tree)
            hoped = tuner.expected_costs().min() + self.ranking.of_frame_figures(figures)
            if hoped > self.score(self.best).cost + HOPELESS:
                return False
        for _ in range(2):
            tuner.round(self.check)
        return True

    def _conformed(self, tree: Tree) -> Tree:
        """With the parts asked for, and a body in which nothing touches."""
        workshop, origin = self.workshop, self.ranking.origin
        tree = shaping.with_allowed_parts(workshop, self.request, shaping.bare(tree), self.freedom)
        if workshop.packs_add_up:
            return tree
        if origin is None and self.freedom.covers((BODY.key,)):
            return workshop.with_batteries(tree, 1)
        refitted = workshop.refitted(tree, self.freedom)
        is_crowded = shaping.collision_count(workshop.world, refitted) < shaping.collision_count(
            workshop.world, tree
        )
        return refitted if is_crowded or (origin and not origin.flight.flies) else tree

    def _tune(self, tuner: Tuner, patience_rounds: int) -> None:
        idle_rounds = 0
        for number in range(MOST_ROUNDS):
            if number % 6 == 0:
                tuner.redraw(thoroughly=False)
            before = tuner.best
            tuner.round(self.check)
            is_better = before and tuner.best and tuner.best < before._replace(cost=before.cost - 1e-3)
            idle_rounds = 0 if is_better else idle_rounds + 1
            if idle_rounds >= (patience_rounds if self.is_satisfied else max(patience_rounds, 5)):
                return
