"""What one figure is required to be."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from agentchat.design.figures import FIGURES, show
from agentchat.errors import AgentchatError

TARGET_TOLERANCE = 0.02


@dataclass(frozen=True)
class Bound:
    target: float | None = None
    min: float | None = None
    max: float | None = None

    def window(self, figure: str) -> tuple[float, float]:
        """The values that meet it."""
        low, high = self.min or 0.0, math.inf if self.max is None else self.max
        if self.target is None:
            return low, high
        slack = 0 if FIGURES[figure].is_count else TARGET_TOLERANCE * self.target
        return max(self.target - slack, low), min(self.target + slack, high)

    def holds(self, figure: str, value: float) -> bool:
        low, high = self.window(figure)
        return low <= value <= high

    def phrase(self, figure: str) -> str:
        """With the figure's name."""
        label = FIGURES[figure].label
        if FIGURES[figure].is_yes_or_no:
            return label if self.window(figure)[0] else f"no {label}"
        return f"{label} {self.describe(figure)}"

    def describe(self, figure: str) -> str:
        if FIGURES[figure].is_yes_or_no:
            return show(figure, self.window(figure)[0])
        target, low, high = (
            x if x is None else show(figure, x, exact=True) for x in (self.target, self.min, self.max)
        )
        if target:
            return target
        if low and high:
            return f"{low} to {high}"
        return f"at least {low}" if low else f"at most {high}"


def relative_targets(arguments: Mapping[str, Any], scores: Mapping[str, float]) -> dict[str, Bound]:
    """What `scale` and `change` ask of a design with these scores."""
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
        if FIGURES[figure].is_count:
            whole = math.ceil if target > now else math.floor
            targets[figure] = Bound(target=whole(round(target, 6)))
        else:
            targets[figure] = Bound(target=float(f"{target:.4g}"))
    return targets
