"""What earlier designs mean for a new one: a refinement stays near its origin, and an option differs."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from agentchat.design.grammar import COAXIAL_ARM, REAL, Tree
from agentchat.design.tree import changed_paths
from agentchat.designer.candidate import Candidate
from agentchat.designer.request import LAYOUT_NODES, Request
from agentchat.designer.shaping import main_parts, skeleton

COUNTS = ("propellers", "wings")
# Costs, as in `Score.cost`.
UNASKED = {"coaxial": 0.2, "quadplane": 3.0}  # so a wing comes only where nothing else meets the request
LOST_WING = 3.0  # and goes only then
UNTYPICAL_PART = 0.05
OFFERED_PART = 0.25
OFFERED_FRAME = 0.15
SAME_AS_OFFERED = 5.0


class Precedents:
    def __init__(self, request: Request, origin: Candidate | None, others: tuple[Tree, ...]) -> None:
        self.request, self.origin = request, origin
        self.offered = [(main_parts(tree), skeleton(tree)) for tree in others]
        self.change_cost = 0.015 if request.goals else 0.3  # of replacing one kind of part

    def part_costs(self, kind: str) -> tuple[float, dict[str, float]]:
        """The cost of using most parts of a kind, and by name those that cost more or less."""
        usual, special = 0.0, {}
        if self.origin and kind in self.origin.main_parts:
            usual, special = self.change_cost, {self.origin.main_parts[kind]: 0.0}
        elif kind in self.request.parts and not self.request.goals:
            usual, special = UNTYPICAL_PART, {self.request.parts[kind][0].name: 0.0}
        for parts, _ in self.offered:
            if kind in parts:
                special[parts[kind]] = special.get(parts[kind], usual) + OFFERED_PART
        return usual, special

    def of_counts(self, figures: Mapping[str, Any]) -> float:
        """A hexacopter that is made lighter is still one, and a quadplane keeps its wing."""
        cost = 0.0
        for name, had in self._counts_to_keep.items():
            if name in figures:
                change = abs(self._count(name, figures) - had)
                cost += min(change, 1) + change / 50
        if self.request.world == REAL and self._counts_to_keep.get("wings") and figures.get("wings") == 0:
            cost += LOST_WING
        return cost

    @cached_property
    def _counts_to_keep(self) -> dict[str, float]:
        if self.origin is None:
            return {}
        figures = {name: self.origin.figure(name) for name in COUNTS}
        counts = {name: self._count(name, figures) for name in COUNTS}
        if self.request.layout == "coaxial" and COAXIAL_ARM not in self.origin.skeleton:
            counts["propellers"] *= 2  # a quad becomes an X8
        asked = (*self.request.require, *self.request.goals)
        return {name: count for name, count in counts.items() if name not in asked}

    def _count(self, name: str, figures: Mapping[str, Any]) -> float:
        """Without a quadplane's pusher, so that it is more like a quad than like a star of five."""
        if name == "propellers" and self.request.world == REAL and figures.get("wings"):
            return figures[name] - 1
        return figures[name]

    def of_design(self, candidate: Candidate) -> float:
        cost = self._of_layout(candidate) + self._of_changed_frame(candidate)
        for kind, names in candidate.parts.items():
            usual, special = self.part_costs(kind)
            cost += sum(special.get(name, usual) for name in names)
        for parts, nodes in self.offered:
            if nodes == candidate.skeleton:
                cost += SAME_AS_OFFERED if parts == candidate.main_parts else OFFERED_FRAME
        return cost

    def _of_layout(self, candidate: Candidate) -> float:
        cost = 0.0
        for layout, node in LAYOUT_NODES.items():
            is_asked = self.request.layout == layout or (layout == "quadplane" and self.request.wants_wings)
            was_there = self.origin is not None and node in self.origin.skeleton
            if node in candidate.skeleton and not (is_asked or was_there):
                cost += UNASKED[layout] + (4 * self.change_cost if self.origin else 0)
        return cost

    def _of_changed_frame(self, candidate: Candidate) -> float:
        if self.origin is None:
            return 0.0
        if self.origin.skeleton != candidate.skeleton:
            return 6 * self.change_cost
        changed = changed_paths(self.origin.tree, candidate.tree)
        resized = [path for path in changed if not path[-1].endswith("Type")]
        in_hub = sum(path[0] == "hub" for path in resized)
        return self.change_cost * (min(in_hub / 4, 1) + (0.25 if len(resized) > in_hub else 0))
