"""The exact numbers that a compact model reads beside its tokens, which are rounded.

They are the conditions and the wishes. Their order and meaning are part of a model's format, and each is
scaled to about 1.
"""

import math
from collections.abc import Mapping

import numpy as np

from agentchat.agent.values import WISH_FIELDS
from agentchat.design.conditions import SEA_LEVEL_DENSITY, Conditions
from agentchat.design.grammar import REAL, Choice

COUNT = 8 + 2 * len(WISH_FIELDS)


def prompt_numbers(world: str, conditions: Conditions, wishes: Mapping[str, float]) -> np.ndarray:
    """The setting; then for each figure, whether it is asked for, and its logarithm."""
    numbers = [
        world == REAL,
        math.log1p(conditions.payload_kg * 4) / 2,
        conditions.payload_kg > 0,
        math.log(conditions.density / SEA_LEVEL_DENSITY) * 4,
        (conditions.air_temperature_c - 15) / 20,
        conditions.wind_mps / 8,
        math.log((1 - conditions.reserve) / 0.8) * 4,
        conditions.returns_empty,
    ]
    for key, field in WISH_FIELDS.items():
        numbers += [1.0, _log_on_scale(wishes[key], field)] if key in wishes else [0.0, 0.0]
    return np.array(numbers, np.float32)


def _log_on_scale(value: float, field: Choice) -> float:
    """About the scale's middle."""
    scale = tuple(field.options)
    return math.log((min(max(value, 0), scale[-1]) + scale[1] / 2) / scale[len(scale) // 2])
