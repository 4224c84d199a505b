"""How designs are ordered, and the scale on which their figures are compared."""

import math
from typing import Any, NamedTuple

import numpy as np

from agentchat.design.figures import FIGURES
from agentchat.designer.bounds import Bound


class Score(NamedTuple):
    """Lower is better, and each field matters only where those before it tie."""

    unsound: float  # 0, or the more the farther it is from being sound
    strain: float  # how far it is past the margins that a proposal keeps
    missed: int  # the requirements that it misses, each counted by its importance
    overstep: float  # how much more its size has changed than a step allows
    is_doubtful: bool
    cost: float  # how far it misses by, the goal, and what builders prefer; 0.1 is a tenth more mass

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
