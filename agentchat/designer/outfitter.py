"""One frame with the parts that it may take: their estimate, and the tree for each entry of it."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from agentchat.design.grammar import BODY, PART_FIELDS, Field, Tree
from agentchat.design.tree import value_at
from agentchat.designer import shaping
from agentchat.designer.bounds import Bound
from agentchat.designer.candidate import Candidate
from agentchat.designer.ranking import Ranking
from agentchat.designer.request import Request
from agentchat.parts.records import Part
from agentchat.worlds.workshop import Estimate, Freedom, Job, Workshop

ROOMY, TIGHT = 1.06, 1.015  # arms, over the shortest that keep the parts apart


class Outfitter:
    def __init__(
        self,
        workshop: Workshop,
        request: Request,
        tree: Tree,
        freedom: Freedom,
        may_shrink: bool,
        margin: float = ROOMY,
    ) -> None:
        """Without `may_shrink`, arms keep their length unless something collides."""
        self.workshop, self.request, self.freedom, self.may_shrink = workshop, request, freedom, may_shrink
        self.catalogue, self.parts = workshop.world.catalogue, shaping.main_parts(tree)
        self.margin = margin
        self.tree = shaping.cleared(workshop, tree, freedom, 1.0, 1.0) if may_shrink else tree
        self.arms = shaping.arms(self.tree, freedom)
        self._scales: dict[float, float] = {}  # of the arms, that last did for each propeller diameter

    @cached_property
    def least_sizes_mm(self) -> dict[str, float]:
        """What the arms are stretched to, where the propellers need less."""
        bounds = {name: self.request.require.get(name, Bound()) for name in ("wheelbase_mm", "span_mm")}
        sizes_mm = {name: bound.target or 1.005 * (bound.min or 0) for name, bound in bounds.items()}
        return {name: size_mm for name, size_mm in sizes_mm.items() if size_mm and self.arms}

    @cached_property
    def estimate(self) -> Estimate:
        job = Job(
            tree=self.tree,
            conditions=self.request.conditions,
            options=self.options,
            is_named={*self.request.parts}
            | {kind for kind, parts in self.options.items() if len(parts) == 1},
            barred={kind: frozenset(names) for kind, names in self.request.excluded.items()},
            freedom=self.freedom,
            may_shrink=self.may_shrink and bool(self.arms),
            margin=self.margin,
            least_wheelbase_mm=self.least_sizes_mm.get("wheelbase_mm", 0.0),
            least_speed_mps=self.request.window("max_speed_mps")[0],
        )
        return self.workshop.estimate(job)

    @cached_property
    def options(self) -> dict[str, tuple[Part, ...]]:
        """The parts that the request allows, and that fit where the tree cannot give way."""
        free, options = {slot.field for slot in self.freedom.slots(self.tree)}, {}
        for kind, field in PART_FIELDS.items():
            if field in free:
                options[kind] = self.request.allowed(self.catalogue, kind)
            else:
                options[kind] = (self.catalogue.of(kind)[self.parts[kind]],)
        if "motor" not in self.request.parts:
            options["motor"] = tuple(filter(self._is_usual, options["motor"])) or options["motor"]
        if "fuselage" in self.tree[BODY.key] and not self.freedom.covers((BODY.key, "fuselage")):
            options["battery"] = self._that_fit(options["battery"], lambda battery: battery.name)
        if not self.arms:
            options["propeller"] = self._that_fit(
                options["propeller"], lambda propeller: propeller.diameter_mm
            )
        return options

    def _is_usual(self, motor: Part) -> bool:
        return motor.name == self.parts["motor"] or self.workshop.suits(PART_FIELDS["motor"], motor)

    def _that_fit(self, parts: tuple[Part, ...], size: Callable[[Any], object]) -> tuple[Part, ...]:
        def collisions(part: Part) -> int:
            tree = shaping.with_parts(self.workshop, self.tree, {part.kind: part.name}, self.freedom)
            if least_mm := self.workshop.least_arm_mm(tree):
                return max(math.ceil(least_mm - shaping.arms(tree)[0].value), 0)
            found = self.workshop.world.assemble(tree).collisions
            return sum(part.kind == "battery" or not collision.cause for collision in found)

        counts = {key: collisions(part) for key, part in {size(part): part for part in parts}.items()}
        fewest = min(counts.values())
        return tuple(part for part in parts if counts[size(part)] == fewest)

    def part_costs(self, estimate: Estimate, ranking: Ranking) -> Any:
        costs: Any = 0.0
        for kind, parts in self.options.items():
            usual, special = ranking.precedents.part_costs(kind)
            if not special:
                continue
            table = np.array([special.get(part.name, usual) for part in parts], np.float32)
            costs = costs + table.take(estimate.chosen(kind))
        return costs

    def is_like(self, design: Candidate) -> np.ndarray:
        """For each entry, whether two of its three parts are the design's."""
        same = {}
        for kind, parts in self.options.items():
            place = next((i for i, part in enumerate(parts) if part.name == design.main_parts.get(kind)), -1)
            same[kind] = self.estimate.chosen(kind) == place
        motor, propeller, battery = same.values()
        return (motor & propeller) | (battery & (motor | propeller))

    def build(self, index: int) -> Tree:
        """The frame with that entry's parts, its arms long enough for them and for the size asked."""
        entry = self.estimate.subset(np.array([index]))
        parts: dict[str, Any] = {kind: self.options[kind][entry.chosen(kind)[0]] for kind in PART_FIELDS}
        values: dict[Field, Any] = {PART_FIELDS[kind]: part.name for kind, part in parts.items()}
        tree = shaping.with_values(
            self.workshop, self.tree, values | self.estimate.extras(index), self.freedom
        )
        tree = self._spaced(tree, parts["propeller"].diameter_mm)
        for name, least_mm in self.least_sizes_mm.items():
            if getattr(self.workshop.world.assemble(tree), name) < least_mm:
                tree = shaping.stretched(
                    self.workshop.world, tree, shaping.arms(tree, self.freedom), name, least_mm
                )
        return tree

    def _spaced(self, tree: Tree, diameter_mm: float) -> Tree:
        if not self.may_shrink or not self.arms:
            return shaping.cleared(self.workshop, tree, self.freedom, self.margin, None)
        growth = diameter_mm / self.catalogue.propellers[self.parts["propeller"]].diameter_mm
        if self.workshop.least_arm_mm(tree):
            return shaping.cleared(self.workshop, tree, self.freedom, self.margin, growth)
        # Finding the shortest arms takes many trials, so first try what is likely to do.
        guesses = [self._scales[diameter_mm]] if diameter_mm in self._scales else []
        if self.margin == ROOMY:
            guesses += [growth * ROOMY, growth * ROOMY**2]
        for scale in guesses:
            spaced = shaping.scaled(tree, self.arms, scale)
            if not shaping.is_cramped(self.workshop.world, spaced):
                break
        else:
            spaced = shaping.cleared(self.workshop, tree, self.freedom, self.margin, growth)
            scale = max(value_at(spaced, arm.path) for arm in self.arms) / max(arm.value for arm in self.arms)
        self._scales[diameter_mm] = scale
        return spaced
