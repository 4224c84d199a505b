"""How good a design is for a request."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from agentchat.design.figures import FIGURES
from agentchat.design.grammar import Tree
from agentchat.design.tree import changed_paths
from agentchat.designer.bounds import Bound
from agentchat.designer.candidate import Candidate
from agentchat.designer.request import LAYOUT_NODES, Request
from agentchat.designer.shaping import main_parts, skeleton
from agentchat.worlds.workshop import Workshop

LIKELY = 0.8  # the chance of flying that a proposal should have
# Counts are exact, and a size limit is usually a hard one, so when something must give, it is not these.
IMPORTANCE = {"propellers": 8, "wings": 8, "layout": 8, "mass_kg": 2, "span_mm": 2, "wheelbase_mm": 2}
COUNTS = ("propellers", "wings")
STEP_GROWTH = 1.25  # the most that mass and span grow in a step
STEP_GAIN = 1.35  # beyond this, a step gains nothing by going farther
LEAST_GAIN = 0.015
# Costs. 0.1 is about as bad as a tenth more mass.
MISS = 20.0  # for each factor of e by which a figure is missed
STANDING_STILL = 0.25
UNASKED = {"coaxial": 0.2, "quadplane": 3.0}  # so a wing comes only where nothing else meets the request
OFFERED_PART = 0.25
SAME_AS_OFFERED = 5.0


class Score(NamedTuple):
    """Lower is better, and each field matters only where those before it tie."""

    unsound: float  # 0, or the more the farther it is from being sound
    strain: float  # how far it is past the margins that a proposal keeps
    missed: int  # the requirements that it misses, each counted by its importance
    overstep: float  # how much more it has grown than a step allows
    is_doubtful: bool
    cost: float  # how far it misses by, the goal, and what builders prefer

    @property
    def is_satisfying(self) -> bool:
        return not any((self.unsound, self.strain, self.missed, self.overstep, self.is_doubtful))


def log(figure: str, value: Any) -> Any:
    """A scale on which equal steps matter equally, and zero is finite."""
    shifted = value + (1.0 if FIGURES[figure].is_count else 0.01)
    return np.log(shifted) if isinstance(shifted, np.ndarray) else math.log(shifted)


def miss(figure: str, bound: Bound, value: Any) -> Any:
    """How far outside the bound a value is, on the scale of `log`."""
    (low, high), value = bound.window(figure), log(figure, value)
    return np.maximum(np.maximum(log(figure, low) - value, value - log(figure, high)), 0)


@dataclass(frozen=True)
class Ranking:
    workshop: Workshop
    request: Request
    origin: Candidate | None = None  # the design being refined: stay near it
    had_hover_s: float = 0.0  # in the conditions that it was designed for; keep that, unless asked otherwise
    others: tuple[Tree, ...] = ()  # designs already on offer: differ from them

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
        usual, bound = (
            self.workshop.least_thrust_to_weight,
            self.request.require.get("thrust_to_weight", Bound()),
        )
        low, high = bound.window("thrust_to_weight")
        if self.request.extreme or high < usual:
            return 0.0
        return min(low or usual, usual)

    @cached_property
    def step_bounds(self) -> dict[str, Bound]:
        if not (self.origin and self.request.is_step):
            return {}
        figures = [name for name in ("mass_kg", "span_mm") if name != self.request.maximize]
        return {name: Bound(max=STEP_GROWTH * self.origin.figure(name)) for name in figures}

    @cached_property
    def preference_weight(self) -> float:
        """What builders prefer only breaks ties when a figure is to be pushed as far as it goes."""
        if self.request.goals:
            return 0.15 if self.request.is_step else 0.04
        return 0.4 if self.origin else 1.0

    @cached_property
    def _change_cost(self) -> float:
        """Of replacing one kind of part."""
        return 0.015 if self.request.goals else 0.3

    @cached_property
    def _usual_mass_kg(self) -> float:
        """Asked for nothing that sets its size, the lightest would be a toy. 0 where lighter is better."""
        request = self.request
        if not self.workshop.usual_mass_kg or request.minimize == "mass_kg":
            return 0.0
        if self.origin:
            return self.origin.figure("mass_kg")
        if request.payload_kg:
            return 0.0
        return min(
            self.workshop.usual_mass_kg, 0.9 * request.require.get("mass_kg", Bound()).window("mass_kg")[1]
        )

    @cached_property
    def _offered(self) -> list[tuple[dict[str, str], tuple[str, ...]]]:
        return [(main_parts(tree), skeleton(tree)) for tree in self.others]

    def score(self, candidate: Candidate) -> Score:
        flight, request = candidate.flight, self.request
        figures = {name: candidate.figure(name) for name in (*COUNTS, *self.figures)}
        strain = float(self.strain(figures, candidate.loads))
        unsound = 0.0
        if flight.faults:
            collisions = sum(not collision.own_mounting for collision in flight.assembly.collisions)
            unsound = len(flight.faults) + (0 if flight.flies else 3) + strain + math.log1p(collisions) / 5
        missed = request.unmet(figures) + request.wrong_parts(candidate.tree)
        if not request.fits_layout(candidate.tree):
            missed.append("layout")
        cost = float(self.of_figures(figures)) + self._of_frame(candidate) + self._of_standing_still(figures)
        for kind, names in candidate.parts.items():
            usual, special = self.part_costs(kind)
            cost += sum(special.get(name, usual) for name in names)
        cost += self.preference_weight * (candidate.oddness + 1 - flight.p_flies)
        return Score(
            unsound=unsound,
            strain=strain,
            missed=sum(IMPORTANCE.get(name, 1) for name in missed),
            overstep=float(sum(miss(name, bound, figures[name]) for name, bound in self.step_bounds.items())),
            is_doubtful=flight.p_flies < LIKELY,
            cost=cost,
        )

    def strain(self, figures: Mapping[str, Any], loads: Mapping[str, Any]) -> Any:
        """Like `of_figures`, it takes numbers or arrays."""
        strain = sum(np.maximum(load - 1, 0) for load in loads.values())
        if self.least_thrust_to_weight:
            strain = strain + np.maximum(1 - figures["thrust_to_weight"] / self.least_thrust_to_weight, 0)
        return strain

    def of_figures(self, figures: Mapping[str, Any], blur: float | None = None) -> Any:
        """The cost of those figures that are given.

        Estimates have no `Score`, so with `blur` a miss of that size or more also costs for being a miss.
        """
        cost = self._of_changed_counts(figures)
        bounds = [(name, bound, IMPORTANCE.get(name, 1)) for name, bound in self.request.require.items()]
        bounds += [(name, bound, 0.3) for name, bound in self.step_bounds.items()]
        for name, bound, importance in bounds:
            if name in figures:
                missed_by = miss(name, bound, figures[name])
                cost = cost + importance * MISS * missed_by
                if blur:
                    cost = cost + importance * MISS / 2 * np.minimum(missed_by / blur, 1)
                if bound.target is not None:
                    cost = cost + 2 * self.preference_weight * abs(
                        log(name, figures[name]) - log(name, bound.target)
                    )
        for goal, sign in self.request.goals.items():
            if goal in figures:
                gain = self._gain(goal, sign, figures)
                cost = cost - (np.minimum(gain, math.log(STEP_GAIN)) if self._may_step(goal) else gain)
        return cost + self._of_usefulness(figures) if "mass_kg" in figures else cost

    def of_frame_figures(self, figures: Mapping[str, float]) -> float:
        """For those that a frame settles. A count that is missed outweighs all else."""
        return float(self.of_figures(figures, blur=1e-9))

    def part_costs(self, kind: str) -> tuple[float, dict[str, float]]:
        """The cost of using most parts of a kind, and by name those that cost more or less."""
        usual, special = 0.0, {}
        if self.origin and kind in self.origin.main_parts:
            usual, special = self._change_cost, {self.origin.main_parts[kind]: 0.0}
        elif kind in self.request.parts:  # the most typical of those that the user's words fit
            usual, special = 0.05 * self.preference_weight, {self.request.parts[kind][0].name: 0.0}
        for parts, _ in self._offered:
            if kind in parts:
                special[parts[kind]] = special.get(parts[kind], usual) + OFFERED_PART
        return usual, special

    def _may_step(self, goal: str) -> bool:
        return bool(
            self.request.is_step and self.origin and self.origin.flight.flies and self.origin.figure(goal)
        )

    def _gain(self, goal: str, sign: int, figures: Mapping[str, Any]) -> Any:
        return sign * (log(goal, figures[goal]) - (log(goal, self.origin.figure(goal)) if self.origin else 0))

    def _of_changed_counts(self, figures: Mapping[str, Any]) -> Any:
        """A hexacopter that is made lighter is still one."""
        cost = 0.0
        for name in COUNTS:
            if self.origin and name in figures and name not in (*self.request.require, *self.request.goals):
                change = abs(figures[name] - self.origin.figure(name))
                cost += min(change, 1) + change / 50
        return cost

    def _of_usefulness(self, figures: Mapping[str, Any]) -> Any:
        cost = np.log(figures["mass_kg"])
        if self._usual_mass_kg:  # up to there, lighter is no better
            over = cost - math.log(self._usual_mass_kg)
            cost = 0.5 * np.maximum(over, 0)
            if not (self.request.parts or {"span_mm", "wheelbase_mm"} & self.request.require.keys()):
                cost = cost + 0.3 * np.maximum(-over - 0.2, 0)
        cost = self.preference_weight * cost
        if "hover_time_s" in (*self.request.require, self.request.minimize):
            return cost
        # Unasked, the lightest drone would hover for seconds, and a refined one would lose what it had.
        had_s = self.had_hover_s
        useful_s = had_s or self.workshop.useful_hover_s
        lost = np.maximum(math.log(useful_s) - log("hover_time_s", figures["hover_time_s"]), 0)
        return cost + lost * (0.25 if had_s and self.request.goals else self.preference_weight)

    def _of_standing_still(self, figures: Mapping[str, float]) -> float:
        """Asked for "lighter", any gain beats none, whatever it changes; a gain that shows beats both."""
        cost = 0.0
        for goal, sign in self.request.goals.items() if self.origin else ():
            if (gain := self._gain(goal, sign, figures)) < LEAST_GAIN:
                cost += STANDING_STILL if gain > 0 else 2 * STANDING_STILL
        return cost

    def _of_frame(self, candidate: Candidate) -> float:
        cost = 0.02 * self.preference_weight * len(candidate.skeleton)
        for layout, node in LAYOUT_NODES.items():
            is_asked = self.request.layout == layout or (layout == "quadplane" and self.request.wants_wings)
            if (
                node in candidate.skeleton
                and not is_asked
                and not (self.origin and node in self.origin.skeleton)
            ):
                cost += UNASKED[layout] + (4 * self._change_cost if self.origin else 0)
        for parts, nodes in self._offered:
            if nodes == candidate.skeleton:
                cost += SAME_AS_OFFERED if parts == candidate.main_parts else 0.15
        if self.origin is None:
            return cost
        if self.origin.skeleton != candidate.skeleton:
            return cost + 6 * self._change_cost
        moved = [
            path for path in changed_paths(self.origin.tree, candidate.tree) if not path[-1].endswith("Type")
        ]
        in_hub = sum(path[0] == "hub" for path in moved)
        return cost + self._change_cost * (min(in_hub / 4, 1) + (0.25 if len(moved) > in_hub else 0))
