"""How good a design is for a request, as one number; lower is better.

The terms come in tiers, each far above the next: being sound, meeting the request, being likely to fly,
and then taste.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from agentchat.design.figures import FIGURES
from agentchat.design.grammar import Tree
from agentchat.parts.records import BATTERIES, MOTORS, PROPELLERS
from agentchat.design.tree import changed_paths, parts_used
from agentchat.designer.request import Request
from agentchat.designer.shaping import main_parts, skeleton
from agentchat.designer.soundness import LEAST_P_FLIES, MOST_THROTTLE, faults
from agentchat.flight.result import HoverCheck, Result

UNSOUND = 10_000.0
UNMET = 10.0  # for each figure missed, and twice that again for each factor of e that it is missed by
UNLIKELY = 3.0
# Counts are exact, and a size limit is usually a hard one, so when something must give, it is not these.
IMPORTANCE = {"propellers": 8.0, "wings": 8.0, "mass_kg": 2.0, "span_mm": 2.0}
# A search finds a model's holes, so it stays inside each limit by a margin.
LIMITS = {"hover_throttle": MOST_THROTTLE - 0.02, "battery_load": 0.93, "motor_load": 0.93}
MOST_RESIDUAL = 0.3
LEAST_SPEED_MPS = 4
COMFORTABLE_THROTTLE = 0.65  # leaves room for gusts
STANDING_STILL = 0.25
LEAST_GAIN = 0.015
USEFUL_HOVER_S = 180.0  # aimed for where no hover time is asked


def log(figure: str, value: Any) -> Any:
    """A scale on which equal steps matter equally, and zero is finite."""
    return np.log(value + (1.0 if FIGURES[figure].is_count else 0.01))


@dataclass(frozen=True)
class Cost:
    request: Request
    origin: Result | None = None  # the design being refined: stay near it
    others: tuple[Tree, ...] = ()  # designs already on offer: differ from them

    @cached_property
    def has_goal(self) -> bool:
        return bool(self.request.maximize or self.request.minimize)

    @cached_property
    def _taste(self) -> float:
        """Taste only breaks ties when a figure is to be pushed as far as it goes."""
        return 0.04 if self.has_goal else 0.4 if self.origin else 1.0

    @cached_property
    def _change(self) -> float:
        """The price of replacing one kind of part."""
        return 0.015 if self.has_goal else 0.3

    @cached_property
    def _reference_parts(self) -> tuple[dict[str, str], list[dict[str, str]]]:
        return main_parts(self.origin.design) if self.origin else {}, [
            main_parts(tree) for tree in self.others
        ]

    def of_figures(self, scores: Mapping[str, Any], blur: float = 1e-9) -> Any:
        """Takes numbers or arrays, and skips absent figures. `blur` softens the limits, for estimates."""
        request, cost = self.request, 0.0
        for figure in ("propellers", "wings"):
            if (
                self.origin
                and figure in scores
                and figure not in (*request.require, request.maximize, request.minimize)
            ):
                change = abs(scores[figure] - self.origin.scores[figure])
                cost += min(change, 1) * UNLIKELY / 3 + change / 50  # a hexacopter made lighter is still one
        for figure, bound in request.require.items():
            if figure in scores:
                value, (low, high) = log(figure, scores[figure]), bound.window(figure)
                miss = np.maximum(
                    np.maximum(float(log(figure, low)) - value, value - float(log(figure, high))), 0
                )
                cost = cost + IMPORTANCE.get(figure, 1) * UNMET * (np.minimum(miss / blur, 1) + 2 * miss)
                if bound.target is not None:
                    cost = cost + 2 * self._taste * np.abs(value - float(log(figure, bound.target)))
        for goal, sign in ((request.maximize, -1), (request.minimize, 1)):
            if goal and goal in scores:
                cost = cost + sign * log(goal, scores[goal])
        return cost + self._tastes(scores) if "mass_kg" in scores else cost

    def _tastes(self, scores: Mapping[str, Any]) -> Any:
        strain = np.maximum(scores["hover_throttle"] - COMFORTABLE_THROTTLE, 0)
        cost = self._taste * (np.log(scores["mass_kg"]) + 3 * strain)
        if "hover_time_s" in (*self.request.require, self.request.minimize):
            return cost
        # Unasked, the lightest drone would hover for seconds, and a refined one would lose what it had.
        had_s = self.origin.scores["hover_time_s"] if self.origin else 0.0
        lost = np.maximum(math.log(had_s or USEFUL_HOVER_S) - log("hover_time_s", scores["hover_time_s"]), 0)
        return cost + lost * (0.25 if had_s and self.has_goal else self._taste)

    def of_part(self, kind: str, name: str) -> float:
        kept, offered = self._reference_parts
        part = MOTORS.get(name) or PROPELLERS.get(name)
        untried = part is not None and not part.in_dataset  # the flight model was fitted without it
        return (
            0.02 * self._taste * untried
            + self._change * (kept.get(kind, name) != name)
            + 0.25 * sum(parts.get(kind) == name for parts in offered)
        )

    def of_loads(self, loads: Mapping[str, Any]) -> Any:
        """How far past its limits the powertrain is."""
        return sum(np.maximum(loads[name] - limit, 0) for name, limit in LIMITS.items())

    def of_cells(self, least_cells: Any, cells: Any) -> Any:
        """A motor run below its cell range works, but is not what its maker sells it for."""
        return 0.1 * self._taste * (cells < least_cells)

    def of_design(self, result: Result, hover: HoverCheck) -> float:
        tree, scores = result.design, result.scores
        used = {kind: parts_used(tree, kind) for kind in ("motor", "propeller", "battery")}
        cost = float(self.of_figures(scores)) + self._of_frame(tree)
        cost += sum(self.of_part(kind, name) for kind, names in used.items() for name in names)
        cells = BATTERIES[next(iter(used["battery"]))].cells
        cost += self.of_cells(max((MOTORS[name].min_cells for name in used["motor"]), default=0), cells)
        cost += self._of_standing_still(scores)
        if result.p_flies < LEAST_P_FLIES:
            cost += UNLIKELY * (1 + LEAST_P_FLIES - result.p_flies)
        cost += self._taste * (1 - result.p_flies)
        loads = {**hover._asdict(), "battery_load": max(result.battery_load, hover.battery_load)}
        strain = float(self.of_loads(loads)) + math.log(max(hover.residual / MOST_RESIDUAL, 1)) / 10
        strain += 0.1 * (scores["max_speed_mps"] < LEAST_SPEED_MPS)
        if not (found := faults(result)):
            return cost + (strain > 0) * UNSOUND / 20 * (1 + strain)
        collisions = sum(not collision.own_mounting for collision in result.collisions)
        return cost + UNSOUND * (len(found) + 3 * (not result.flies) + strain + math.log1p(collisions) / 5)

    def _of_standing_still(self, scores: Mapping[str, float]) -> float:
        """Asked for "lighter", any gain beats none, whatever it changes; a gain that shows beats both."""
        gains = [
            sign * float(log(goal, scores[goal]) - log(goal, self.origin.scores[goal]))
            for goal, sign in ((self.request.maximize, 1), (self.request.minimize, -1))
            if goal and self.origin
        ]
        return sum(STANDING_STILL * ((gain <= 0) + (gain < LEAST_GAIN)) for gain in gains)

    def _of_frame(self, tree: Tree) -> float:
        nodes = skeleton(tree)
        cost = 0.02 * self._taste * len(nodes)
        for other in self.others:
            is_twin = main_parts(other) == main_parts(tree)
            cost += (skeleton(other) == nodes) * (UNMET / 2 if is_twin else 0.15)
        if self.origin is None:
            return cost
        if skeleton(self.origin.design) != nodes:
            return cost + 6 * self._change
        moved = changed_paths(self.origin.design, tree)
        arms = sum(path[0] == "hub" and not path[-1].endswith("Type") for path in moved)
        return cost + self._change * (min(arms / 4, 1) + any("fuselage" in path for path in moved) / 4)
