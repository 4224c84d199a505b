"""The search: check the proposals, race their frames, then tune and polish the best.

Budgets are counts of checks, never seconds, so a seed gives the same design on any machine.
"""

import json
from collections.abc import Iterable
from dataclasses import replace
from random import Random

from agentchat import flight
from agentchat.design.grammar import BODY, Tree
from agentchat.design.tree import counts, parts_used
from agentchat.designer import shaping
from agentchat.designer.cost import UNSOUND, Cost
from agentchat.designer.frames import standard_frames
from agentchat.designer.mutation import mutated
from agentchat.designer.shaping import EVERYTHING, Freedom
from agentchat.designer.soundness import LEAST_P_FLIES, faults
from agentchat.designer.tuning import Candidate, Tuner
from agentchat.flight.result import Result
from agentchat.progress import Progress

PROPOSED_FRAMES = 2  # tuned from among the proposals
STANDARD_FRAMES = 3
FIRST_ROUNDS = 2
PATIENCE_ROUNDS = 3
MOST_ROUNDS = 20
MUTATIONS = 30
ATTEMPTS = 3  # each with more effort, while the request is unmet
TYPICAL_CHECKS = 150


def standard_starts(cost: Cost, count: int = STANDARD_FRAMES) -> list[Tree]:
    """The plainest frames with the counts asked for, or with the nearest counts that can fly."""

    def rank(key: tuple[int, int], place: int) -> float:
        (propellers, wings), frame = key, standard_frames()[key][place]
        plainness = (
            frame.awkwardness
            + propellers / 2
            + 4 * (propellers % 2)
            + 4 * wings
            + 9 * (wings % 2)
            + 3 * place
        )
        return 1000 * float(cost.of_figures({"propellers": propellers, "wings": wings})) + plainness

    ranked = sorted(
        (rank(key, i), key, i) for key, found in standard_frames().items() for i in range(len(found[:3]))
    )
    return [standard_frames()[key][place].tree() for _, key, place in ranked[:count]]


def nearest_sound(cost: Cost, proposals: list[Tree], random: Random, progress: Progress) -> Result:
    """If nothing sound has the parts or lifts the payload asked for, those give way."""
    for request in (cost.request, *cost.request.eased()):
        eased = replace(cost, request=request)
        result = Search(eased, random, progress).run(proposals, standard_starts(eased))
        if not faults(result):
            break
    return cost.request.judged(result)


class Search:
    def __init__(self, cost: Cost, random: Random, progress: Progress, freedom: Freedom = EVERYTHING) -> None:
        self.cost, self.random, self.progress, self.freedom = cost, random, progress, freedom
        self.checked: dict[str, Candidate] = {}
        self.best: Candidate | None = None

    def run(self, proposals: Iterable[Tree], frames: Iterable[Tree], attempts: int = ATTEMPTS) -> Result:
        """The best proposals' frames are tuned, and so is each of `frames`."""
        tuners = self._tuners(proposals, frames)
        for tuner in tuners:
            for _ in range(FIRST_ROUNDS):
                tuner.round(self.check)
        for attempt in range(attempts):
            tuners.sort(key=lambda tuner: tuner.best.cost if tuner.best else UNSOUND**2)
            for tuner in tuners[: 1 + attempt + self.cost.has_goal]:
                self._tune(tuner)
            self._polish(MUTATIONS * (1 + 2 * attempt) * (1 + self.cost.has_goal))
            if self._is_satisfied():
                break
        assert self.best is not None
        return self.cost.request.judged(self.best.result)

    def check(self, tree: Tree) -> Candidate:
        if (key := json.dumps(tree)) not in self.checked:
            self.progress("Checking designs", len(self.checked) / (len(self.checked) + TYPICAL_CHECKS / 2))
            payload_kg = self.cost.request.payload_kg
            result, hover = flight.evaluate(tree, payload_kg), flight.check_hover(tree, payload_kg)
            self.checked[key] = candidate = Candidate(self.cost.of_design(result, hover), result, hover)
            if self.best is None or candidate.cost < self.best.cost:
                self.best = candidate
        return self.checked[key]

    def _tuners(self, proposals: Iterable[Tree], frames: Iterable[Tree]) -> list[Tuner]:
        best_by_frame: dict[tuple[str, ...], Tree] = {}
        for candidate in sorted(
            (self.check(self._conformed(tree)) for tree in proposals), key=lambda c: c.cost
        ):
            best_by_frame.setdefault(shaping.skeleton(candidate.result.design), candidate.result.design)
        starts = [*list(best_by_frame.values())[:PROPOSED_FRAMES], *map(self._conformed, frames)]
        origin = self._conformed(self.cost.origin.design) if self.cost.origin else None
        count_cost = [float(self.cost.of_figures(counts(tree))) for tree in starts]
        tuners = []
        if origin:
            self.check(origin)
            tuners.append(Tuner(origin, self.freedom, self.cost, may_shrink=False))
            if self.cost.has_goal or "span_mm" in self.cost.request.require:
                tuners.append(Tuner(origin, self.freedom, self.cost, may_shrink=True))
        distinct = {
            shaping.skeleton(tree): tree
            for tree, c in zip(starts, count_cost, strict=True)
            if c < min(count_cost) + 5
        }
        for tree in distinct.values():
            if origin:  # a new frame starts with the old parts
                tree = shaping.with_parts(tree, shaping.main_parts(origin), self.freedom)
            self.check(shaping.cleared(tree, self.freedom, 1.06, 1.0))
            tuners.append(Tuner(tree, self.freedom, self.cost, may_shrink=True))
        return tuners

    def _conformed(self, tree: Tree) -> Tree:
        """With the parts asked for, and a fuselage in which nothing touches."""
        for kind, names in self.cost.request.parts.items():
            if not parts_used(tree, kind).keys() <= {*names}:
                tree = shaping.with_parts(tree, {kind: names[0]}, self.freedom)
        if self.cost.origin is None and self.freedom.covers((BODY.key,)):
            return shaping.with_one_battery(tree)  # a second one adds mass and no capacity
        refitted = shaping.refitted(tree, self.freedom)
        is_crowded = shaping.collision_count(refitted) < shaping.collision_count(tree)
        return refitted if is_crowded or (self.cost.origin and not self.cost.origin.flies) else tree

    def _tune(self, tuner: Tuner) -> None:
        idle_rounds = 0
        for _ in range(MOST_ROUNDS):
            before = tuner.best
            tuner.round(self.check)
            idle_rounds = (
                0 if before and tuner.best and tuner.best.cost < before.cost - 1e-3 else idle_rounds + 1
            )
            if idle_rounds >= PATIENCE_ROUNDS * (1 + (self.cost.has_goal or not self._is_satisfied())):
                return

    def _polish(self, mutations: int) -> None:
        for _ in range(mutations):
            assert self.best is not None
            self.check(mutated(self.best.result.design, self.freedom, self.cost.request.parts, self.random))

    def _is_satisfied(self) -> bool:
        if self.best is None or self.best.cost > UNSOUND / 40:
            return False
        return self.best.result.p_flies >= LEAST_P_FLIES and not self.cost.request.unmet(
            self.best.result.scores
        )
