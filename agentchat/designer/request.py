"""What a design is asked to do."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from agentchat.design.figures import FIGURES, show
from agentchat.design.grammar import Tree
from agentchat.parts.catalogue import aircraftverse_catalogue
from agentchat.parts.lookup import resolve, short_name
from agentchat.design.tree import parts_used
from agentchat.errors import AgentchatError
from agentchat.flight.result import Result

TARGET_TOLERANCE = 0.02


@dataclass(frozen=True)
class Bound:
    target: float | None = None
    min: float | None = None
    max: float | None = None

    def window(self, figure: str) -> tuple[float, float]:
        """The values that meet it."""
        if self.target is None:
            return self.min or 0.0, math.inf if self.max is None else self.max
        slack = 0 if FIGURES[figure].is_count else TARGET_TOLERANCE * self.target
        return self.target - slack, self.target + slack

    def holds(self, figure: str, value: float) -> bool:
        low, high = self.window(figure)
        return low <= value <= high

    def describe(self, figure: str) -> str:
        target, low, high = (
            x if x is None else show(figure, x, exact=True) for x in (self.target, self.min, self.max)
        )
        if low and high:
            return f"{low} to {high}"
        return target or (f"at least {low}" if low else f"at most {high}")


@dataclass(frozen=True)
class Request:
    require: Mapping[str, Bound] = field(default_factory=dict)
    parts: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # kind -> the names allowed
    payload_kg: float = 0.0
    maximize: str | None = None
    minimize: str | None = None

    @classmethod
    def from_arguments(cls, arguments: Mapping[str, Any]) -> "Request":
        """From the arguments of a `generate_design` call."""
        if arguments.get("maximize") and arguments.get("maximize") == arguments.get("minimize"):
            raise AgentchatError(f"Cannot both maximize and minimize {FIGURES[arguments['maximize']].label}.")
        return cls(
            {figure: Bound(**bound) for figure, bound in arguments.get("require", {}).items()},
            {kind: tuple(part.name for part in resolve(aircraftverse_catalogue(), kind, words)) for kind, words in arguments.get("parts", {}).items()},
            arguments.get("payload_kg", 0.0),
            arguments.get("maximize"),
            arguments.get("minimize"),
        )

    def refined(self, arguments: Mapping[str, Any], tree: Tree, scores: Mapping[str, float]) -> "Request":
        """This request after a `refine_design` call on a design with these scores."""
        new = Request.from_arguments(arguments)
        dropped = set(arguments.get("drop", ()))
        require = {figure: bound for figure, bound in self.require.items() if figure not in dropped}
        # "Longer" after "150 s" means that 150 s is now the least, not the aim.
        for goal, side in ((new.maximize, "min"), (new.minimize, "max")):
            if goal in require and require[goal].target is not None:
                require[goal] = Bound(**{side: require[goal].window(goal)[side == "max"]})
        asked = {**_relative_targets(arguments, scores), **new.require}
        maximize, minimize = (new.maximize, new.minimize)
        if not (maximize or minimize):
            maximize, minimize = (
                None if g in dropped or g in asked else g for g in (self.maximize, self.minimize)
            )
        kept = {kind: tuple(parts_used(tree, kind)) for kind in arguments.get("keep", ())}
        parts = {**self.parts, **{kind: names for kind, names in kept.items() if names}, **new.parts}
        return Request(
            require | asked, parts, arguments.get("payload_kg", self.payload_kg), maximize, minimize
        )

    def without_part(self, kind: str) -> "Request":
        return replace(self, parts={other: names for other, names in self.parts.items() if other != kind})

    def eased(self) -> list["Request"]:
        """Without each named part in turn, then all, and without the payload but as near to it as can be."""
        requests = [self.without_part(kind) for kind in self.parts]
        requests += [replace(self, parts={})] * (len(self.parts) > 1)
        strongest = replace(self, payload_kg=0.0, maximize="max_payload_kg", minimize=None)
        return (
            requests
            + [strongest, replace(strongest, parts={})][: bool(self.payload_kg) * (1 + bool(self.parts))]
        )

    def unmet(self, scores: Mapping[str, float]) -> list[str]:
        return [f for f, bound in self.require.items() if f in scores and not bound.holds(f, scores[f])]

    def judged(self, result: Result) -> Result:
        """The result with its `unmet` filled in: figures, and any kind of part that is not the one named."""
        unmet = self.unmet(result.scores) + ["max_payload_kg"] * (result.payload_kg < self.payload_kg)
        unmet += [
            kind for kind, names in self.parts.items() if parts_used(result.design, kind).keys() - names
        ]
        return replace(result, unmet=list(dict.fromkeys(unmet)))

    def describe(self) -> list[str]:
        """One phrase for each thing asked."""
        phrases = [
            f"{FIGURES[figure].label} {bound.describe(figure)}" for figure, bound in self.require.items()
        ]
        for kind, names in self.parts.items():
            phrases.append(
                f"{kind} {short_name(names[0])}" + (f" or {len(names) - 1} like it" if names[1:] else "")
            )
        if self.payload_kg:
            phrases.append(f"payload {show('mass_kg', self.payload_kg, exact=True)}")
        goals = (("highest", self.maximize), ("lowest", self.minimize))
        return phrases + [f"{word} {FIGURES[figure].label}" for word, figure in goals if figure]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Request":
        require = {figure: Bound(**bound) for figure, bound in data["require"].items()}
        parts = {kind: tuple(names) for kind, names in data["parts"].items()}
        return cls(**{**data, "require": require, "parts": parts})


def _relative_targets(arguments: Mapping[str, Any], scores: Mapping[str, float]) -> dict[str, Bound]:
    scale, change = arguments.get("scale", {}), arguments.get("change", {})
    targets = {}
    for figure in {**scale, **change}:
        label, now = FIGURES[figure].label, scores[figure]
        if figure in scale and now == 0:
            raise AgentchatError(
                f"This design's {label} is 0, so no factor changes it. Name the {label} you want."
            )
        target = now * scale.get(figure, 1) + change.get(figure, 0)
        if target < 0:
            raise AgentchatError(f"The {label} is {show(figure, now)} now, so that would take it below zero.")
        is_whole = FIGURES[figure].is_count
        targets[figure] = Bound(
            target=(math.ceil if target > now else math.floor)(round(target, 6))
            if is_whole
            else float(f"{target:.4g}")
        )
    return targets
