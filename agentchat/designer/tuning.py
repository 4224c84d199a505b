"""Choosing the motor, propeller and battery for one frame.

Rough figures rank every combination. The flight model checks the best few, a Gaussian process learns how
the rough figures err on this frame, and the ranking is redone.
"""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from agentchat import flight
from agentchat.design.grammar import BODY, PART_FIELDS, Tree
from agentchat.design.tree import battery_count, battery_name
from agentchat.designer import powertrains, shaping
from agentchat.designer.cost import UNLIKELY, UNMET, Cost
from agentchat.designer.shaping import Freedom
from agentchat.flight.result import HoverCheck, Result
from agentchat.parts.records import BATTERIES, CATALOGUE, PROPELLERS

SHORTLIST = 2500
CHECKS_A_ROUND = 3
ROUNDS_A_SHORTLIST = 6
BLUR = 0.02
LENGTH_SCALE = 0.7  # in natural logs of the figures
NOISE = 0.02
OFFSET = 0.05  # keeps the logarithms finite


class Candidate(NamedTuple):
    cost: float
    result: Result
    hover: HoverCheck


class Tuner:
    def __init__(self, tree: Tree, freedom: Freedom, cost: Cost, may_shrink: bool) -> None:
        """Without `may_shrink`, arms keep their length unless something collides."""
        self.tree, self.freedom, self.cost, self.may_shrink = tree, freedom, cost, may_shrink
        self.parts = shaping.main_parts(tree)
        self.best: Candidate | None = None
        self.rounds = 0
        self._tried: list[int] = []
        self._flown: list[int] = []
        self._errors: list[
            list[float]
        ] = []  # for each one flown: log(true / rough) by figure, then unforeseen cost
        self._shortlist = np.zeros(0, int)

    def round(self, check: Callable[[Tree], Candidate]) -> None:
        if "motor" not in self.parts:
            return
        if self.rounds == 0 or self.rounds % ROUNDS_A_SHORTLIST == 2:
            costs = self.rough_costs()
            self._shortlist = np.argpartition(costs, min(SHORTLIST, len(costs) - 1))[:SHORTLIST]
        self.rounds += 1
        untried = np.setdiff1d(self._shortlist, self._tried)
        for index in untried[
            np.argsort(self._expected_cost(untried, self._predicted_errors(untried)))[:CHECKS_A_ROUND]
        ]:
            self._learn(int(index), check(self.build(self.parts_at(index))))

    def build(self, parts: dict[str, str]) -> Tree:
        """The frame with these parts, its arms long enough for them and for the span asked."""
        tree = shaping.with_parts(self.tree, parts, self.freedom)
        growth = PROPELLERS[parts["propeller"]].diameter_mm / PROPELLERS[self.parts["propeller"]].diameter_mm
        margin = 1.015 if self.cost.has_goal or "span_mm" in self.cost.request.require else 1.06
        tree = shaping.cleared(tree, self.freedom, margin, growth if self.may_shrink else None)
        for _ in range(4 if self._least_span_mm else 0):
            if (short := self._least_span_mm / flight.assemble(tree).span_mm) > 1.002:
                tree = shaping.scaled(tree, shaping.arms(tree, self.freedom), short**1.2)
        return tree

    @cached_property
    def _least_span_mm(self) -> float:
        bound = self.cost.request.require.get("span_mm")
        return (bound.target or (bound.min or 0) * 1.005) if bound else 0.0

    @cached_property
    def options(self) -> dict[str, tuple[str, ...]]:
        """The parts that the request allows, and that fit where the tree cannot give way."""
        free = {slot.field for slot in self.freedom.slots(self.tree)}
        options = {
            kind: self.cost.request.parts.get(kind) or tuple(CATALOGUE[kind])
            if field in free
            else (self.parts[kind],)
            for kind, field in PART_FIELDS.items()
        }
        if not self.freedom.covers((BODY.key, "fuselage")):
            options["battery"] = self._that_fit("battery", options["battery"], lambda name: name)
        if not shaping.arms(self.tree, self.freedom):
            options["propeller"] = self._that_fit(
                "propeller", options["propeller"], lambda name: PROPELLERS[name].diameter_mm
            )
        return options

    def _that_fit(self, kind: str, names: tuple[str, ...], size: Callable[[str], object]) -> tuple[str, ...]:
        def collisions(name: str) -> int:
            tree = shaping.with_parts(self.tree, {kind: name}, self.freedom)
            return sum(kind == "battery" or not found.cause for found in flight.assemble(tree).collisions)

        counts = {key: collisions(name) for key, name in {size(name): name for name in names}.items()}
        fewest = min(counts.values())
        return tuple(name for name in names if counts[size(name)] == fewest)

    @cached_property
    def pool(self) -> powertrains.Powertrains:
        tree = shaping.cleared(self.tree, self.freedom, 1.0, 1.0) if self.may_shrink else self.tree
        assembly = flight.assemble(tree, self.cost.request.payload_kg)
        diameter_mm = PROPELLERS[self.parts["propeller"]].diameter_mm
        rotor_kg = sum(r.motor.mass_kg + r.propeller.mass_kg for r in assembly.rotors)
        battery = battery_name(tree)
        body_kg = battery_count(tree) * BATTERIES[battery].mass_kg + powertrains.body_mass_kg(battery)
        tubes_kg = sum(part.mass_kg for part in assembly.parts if part.kind == "tube") * self.may_shrink
        # Rounded, so that like frames share one estimate.
        airframe = powertrains.Airframe(
            len(assembly.rotors),
            round(assembly.mass_kg - rotor_kg - body_kg - tubes_kg, 1),
            round(tubes_kg / diameter_mm, 4),
            round(assembly.span_mm / diameter_mm * 2) / 2,
            battery_count(tree),
        )
        return powertrains.estimate(airframe, *self.options.values())

    @cached_property
    def _part_costs(self) -> np.ndarray:
        costs = self.cost.of_cells(self.pool.traits["least_cells"], self.pool.traits["cells"])
        for kind, names in self.options.items():
            costs = (
                costs + np.array([self.cost.of_part(kind, name) for name in names])[self.pool.choices[kind]]
            )
        return costs.astype(np.float32)

    def _rough(self, indices: np.ndarray | slice) -> dict[str, np.ndarray]:
        figures = {name: values[indices] for name, values in self.pool.figures.items()}
        return figures | {"span_mm": np.maximum(figures["span_mm"], self._least_span_mm)}

    def _expected_cost(
        self, indices: np.ndarray | slice, errors: np.ndarray, blur: float = BLUR
    ) -> np.ndarray:
        rough = self._rough(indices)
        factors = np.exp(errors[:-1]).astype(np.float32)
        figures = {
            name: values * factor for (name, values), factor in zip(rough.items(), factors, strict=True)
        }
        overload = 50 * UNMET * self.cost.of_loads(figures)
        return self.cost.of_figures(figures, blur) + self._part_costs[indices] + overload + errors[-1]

    def rough_costs(self) -> np.ndarray:
        """For the whole pool, allowing for the errors seen lately."""
        errors = (
            np.median(self._errors[-12:], axis=0) if self._errors else np.zeros(len(self.pool.figures) + 1)
        )
        return self._expected_cost(slice(None), errors, blur=20 * BLUR)

    def _predicted_errors(self, indices: np.ndarray) -> np.ndarray:
        if not self._flown:
            return np.zeros(len(self.pool.figures) + 1)
        known, errors = self._features(np.array(self._flown)), np.array(self._errors)
        mean = np.append(errors[:, :-1].mean(axis=0), errors[:, -1].min())
        weights = np.linalg.solve(_kernel(known, known) + NOISE * np.eye(len(known)), errors - mean)
        return (mean + _kernel(self._features(indices), known) @ weights).T

    def _features(self, indices: np.ndarray) -> np.ndarray:
        columns = [*self._rough(indices).values(), self.pool.traits["pitch_ratio"][indices]]
        return np.log(np.stack(columns, axis=1).astype(float) + OFFSET)

    def parts_at(self, index: int) -> dict[str, str]:
        return {kind: names[self.pool.choices[kind][index]] for kind, names in self.options.items()}

    def _learn(self, index: int, candidate: Candidate) -> None:
        self._tried.append(index)
        if self.best is None or candidate.cost < self.best.cost:
            self.best = candidate
        result, rough = candidate.result, self._rough(np.array(index))
        true = {**candidate.hover._asdict(), **result.scores, "battery_load": result.battery_load}
        if not result.flies:  # its figures say nothing, but what is near it is best avoided
            true = {**rough, "hover_throttle": 1.0}
        foreseen = self.cost.of_figures(true) + self._part_costs[index]
        errors = [np.log((true[name] + OFFSET / 10) / (value + OFFSET / 10)) for name, value in rough.items()]
        is_overloaded = self.cost.of_loads(true) > 0  # which the figures' own errors already account for
        self._flown.append(index)
        self._errors.append([*errors, 0.0 if is_overloaded else min(candidate.cost - foreseen, UNLIKELY / 3)])


def _kernel(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    distances2 = (first**2).sum(axis=1)[:, None] + (second**2).sum(axis=1) - 2 * first @ second.T
    return np.exp(-distances2 / (2 * LENGTH_SCALE**2 * 4))
