"""How good a design is for a request."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from agentchat.design.grammar import Tree
from agentchat.designer.bounds import Bound
from agentchat.designer.candidate import Candidate
from agentchat.designer.precedents import COUNTS, Precedents
from agentchat.designer.request import Request
from agentchat.designer.score import Score, log, miss
from agentchat.worlds.workshop import Workshop

LIKELY = 0.8  # the chance of flying that a proposal should have
# Counts are exact, and a size limit is usually a hard one, so when something must give, it is not these.
IMPORTANCE = {"propellers": 8, "wings": 8, "layout": 8, "mass_kg": 2, "span_mm": 2, "wheelbase_mm": 2}
STEP_SHRINKAGE, STEP_GROWTH = 0.67, 1.25  # the most that mass and span change in a step
STEP_GAIN = 1.35  # beyond this, a step gains nothing by going farther
STEP_IMPORTANCE = 0.3
LEAST_GAIN = 0.015
# Costs, as in `Score.cost`.
MISS = 20.0  # for each factor of e by which a figure is missed
STANDING_STILL = 0.25
JOINT = 0.02


@dataclass(frozen=True)
class Ranking:
    """Its methods that take figures take numbers or arrays, so that they serve for estimates too."""

    workshop: Workshop
    request: Request
    origin: Candidate | None = None  # the design being refined: stay near it
    had_hover_s: float = 0.0  # in the conditions that it was designed for; keep that, unless asked otherwise
    others: tuple[Tree, ...] = ()  # designs already on offer: differ from them

    @cached_property
    def precedents(self) -> Precedents:
        return Precedents(self.request, self.origin, self.others)

    @cached_property
    def figures(self) -> list[str]:
        """All that it looks at, but for the counts."""
        names = ["mass_kg", "hover_time_s", *self.request.require, *self.request.goals, *self.step_bounds]
        if self.least_thrust_to_weight:
            names.append("thrust_to_weight")
        return [name for name in dict.fromkeys(names) if name not in COUNTS]

    @cached_property
    def least_thrust_to_weight(self) -> float:
        """0 where the flight model's own limit is all that holds."""
        usual, (low, high) = self.workshop.least_thrust_to_weight, self.request.window("thrust_to_weight")
        return 0.0 if self.request.extreme or high < usual else min(low or usual, usual)

    @cached_property
    def step_bounds(self) -> dict[str, Bound]:
        if not (self.origin and self.request.is_step):
            return {}
        sizes = {name: self.origin.figure(name) for name in ("mass_kg", "span_mm")}
        return {
            name: Bound(min=STEP_SHRINKAGE * size, max=STEP_GROWTH * size) for name, size in sizes.items()
        }

    @cached_property
    def preference_weight(self) -> float:
        """What builders prefer only breaks ties when a figure is to be pushed as far as it goes."""
        if self.request.goals:
            return 0.15 if self.request.is_step else 0.04
        return 0.4 if self.origin else 1.0

    def score(self, candidate: Candidate) -> Score:
        flight, request = candidate.flight, self.request
        figures = {name: candidate.figure(name) for name in (*COUNTS, *self.figures)}
        strain, unsound = float(self.strain(figures, candidate.loads)), 0.0
        if flight.faults:
            collisions = len(flight.assembly.avoidable_collisions)
            unsound = len(flight.faults) + (0 if flight.flies else 3) + strain + math.log1p(collisions) / 5
        missed = request.unmet(figures) + request.wrong_parts(candidate.tree)
        if not request.fits_layout(candidate.tree):
            missed.append("layout")
        dislike = candidate.oddness + JOINT * len(candidate.skeleton) + 1 - flight.p_flies
        cost = float(self.of_figures(figures)) + self._of_standing_still(figures)
        return Score(
            unsound=unsound,
            strain=strain,
            missed=sum(IMPORTANCE.get(name, 1) for name in missed),
            overstep=float(sum(miss(name, bound, figures[name]) for name, bound in self.step_bounds.items())),
            is_doubtful=flight.p_flies < LIKELY,
            cost=cost + self.precedents.of_design(candidate) + self.preference_weight * dislike,
        )

    def strain(self, figures: Mapping[str, Any], loads: Mapping[str, Any]) -> Any:
        strain = sum(np.maximum(load - 1, 0) for load in loads.values())
        if self.least_thrust_to_weight:
            strain = strain + np.maximum(1 - figures["thrust_to_weight"] / self.least_thrust_to_weight, 0)
        return strain

    def of_figures(self, figures: Mapping[str, Any], blur: float | None = None) -> Any:
        """The cost of those figures that are given.

        Estimates have no `Score`, so with `blur` a miss of that size or more also costs for being a miss.
        """
        cost: Any = self.precedents.of_counts(figures)
        bounds: list[tuple[str, Bound, float]] = [
            *((name, bound, IMPORTANCE.get(name, 1)) for name, bound in self.request.require.items()),
            *((name, bound, STEP_IMPORTANCE) for name, bound in self.step_bounds.items()),
        ]
        for name, bound, importance in bounds:
            if name in figures:
                missed_by = miss(name, bound, figures[name])
                cost = cost + importance * MISS * missed_by
                if blur:
                    cost = cost + importance * MISS / 2 * np.minimum(missed_by / blur, 1)
                if bound.target is not None:
                    off_centre = abs(log(name, figures[name]) - log(name, bound.target))
                    cost = cost + 2 * self.preference_weight * off_centre
        for goal in self.request.goals.keys() & figures.keys():
            gain = self._gain(goal, figures)
            cost = cost - (np.minimum(gain, math.log(STEP_GAIN)) if self._is_stepped(goal) else gain)
        if "mass_kg" in figures:
            cost = cost + self._of_mass(figures["mass_kg"]) + self._of_short_hover(figures["hover_time_s"])
        return cost

    def of_frame_figures(self, figures: Mapping[str, float]) -> float:
        """For those that a frame settles. A count that is missed outweighs all else."""
        return float(self.of_figures(figures, blur=1e-9))

    def _is_stepped(self, goal: str) -> bool:
        return bool(
            self.step_bounds and self.origin and self.origin.flight.flies and self.origin.figure(goal)
        )

    def _gain(self, goal: str, figures: Mapping[str, Any]) -> Any:
        before = log(goal, self.origin.figure(goal)) if self.origin else 0
        return self.request.goals[goal] * (log(goal, figures[goal]) - before)

    def _of_standing_still(self, figures: Mapping[str, float]) -> float:
        """Asked for "lighter", any gain beats none, whatever it changes; a gain that shows beats both."""
        cost = 0.0
        for goal in self.request.goals if self.origin else ():
            if (gain := self._gain(goal, figures)) < LEAST_GAIN:
                cost += STANDING_STILL if gain > 0 else 2 * STANDING_STILL
        return cost

    @cached_property
    def _usual_mass_kg(self) -> float:
        """With no payload to set its size, the lightest would be a toy. 0 where lighter is better."""
        request, usual_kg = self.request, self.workshop.usual_mass_kg
        if not usual_kg or (request.minimize == "mass_kg" and not self.step_bounds):
            return 0.0
        if self.origin:
            return self.origin.figure("mass_kg")
        if request.payload_kg:
            return 0.0
        # A short hover suits a small craft; a large one would have a token battery.
        brevity = min(request.window("hover_time_s")[1] / self.workshop.useful_hover_s, 1)
        return max(min(usual_kg * brevity**0.6, 0.9 * request.window("mass_kg")[1]), 0.01)

    def _of_mass(self, mass_kg: Any) -> Any:
        if not self._usual_mass_kg:
            return self.preference_weight * np.log(mass_kg)
        over = np.log(mass_kg / self._usual_mass_kg)
        cost = 0.5 * np.maximum(over, 0)
        if not (self.request.parts or self.request.names_size):
            cost = cost + 0.3 * np.maximum(-over - 0.2, 0)
        return self.preference_weight * cost

    def _of_short_hover(self, hover_s: Any) -> Any:
        """Unasked, the lightest drone would hover for seconds, and a refined one would lose what it had."""
        if "hover_time_s" in (*self.request.require, self.request.minimize):
            return 0.0
        useful_s = self.had_hover_s or self.workshop.useful_hover_s
        lost = np.maximum(math.log(useful_s) - log("hover_time_s", hover_s), 0)
        return lost * (0.25 if self.had_hover_s and self.request.goals else self.preference_weight)
