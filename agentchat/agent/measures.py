"""The exact numbers that a compact model reads beside its tokens, which are rounded.

They are the conditions, the wishes and a design's `sums`.
Their order and meaning are part of a model's format, and each is scaled to about 1.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from agentchat.agent.sums import MOST_ROTORS, ROTOR_COUNT, SUM_COUNT, design_numbers
from agentchat.agent.values import WISH_FIELDS
from agentchat.design.conditions import SEA_LEVEL_DENSITY, Conditions
from agentchat.design.grammar import REAL, Choice, Tree
from agentchat.flight.world import World

# The setting, the wishes and a design's sums come first, then a row for each rotor, and zeros for the rest.
SHARED_COUNT = 8 + 2 * len(WISH_FIELDS) + SUM_COUNT
COUNT = SHARED_COUNT + MOST_ROTORS * ROTOR_COUNT


def prompt_numbers(
    world: str, conditions: Conditions, wishes: Mapping[str, float], design: Sequence[float] | np.ndarray = ()
) -> np.ndarray:
    """`design` is from `design_numbers`, for an evaluation."""
    setting = [
        world == REAL,
        math.log1p(conditions.payload_kg * 4) / 2,
        conditions.payload_kg > 0,
        math.log(conditions.density / SEA_LEVEL_DENSITY) * 4,
        (conditions.air_temperature_c - 15) / 20,
        conditions.wind_mps / 8,
        math.log((1 - conditions.reserve) / 0.8) * 4,
        conditions.returns_empty,
    ]
    given = np.concatenate([setting + wished_numbers(wishes), design])
    numbers = np.zeros(COUNT, np.float32)
    numbers[: len(given)] = given
    return numbers


def judging_numbers(world: World, tree: Tree, conditions: Conditions) -> np.ndarray:
    design = design_numbers(tree, world.assemble(tree), conditions.payload_kg)
    return prompt_numbers(world.name, conditions, {}, design)


def wished_numbers(wishes: Mapping[str, float]) -> list[float]:
    """For each figure, whether it is asked for, and its logarithm about the middle of its scale."""
    numbers = []
    for key, field in WISH_FIELDS.items():
        if key in wishes:
            numbers += [1.0, _log_on_scale(wishes[key], field)]
        else:
            numbers += [0.0, 0.0]
    return numbers


def middle_of(field: Choice) -> float:
    return tuple(field.options)[len(field.options) // 2]


def _log_on_scale(value: float, field: Choice) -> float:
    _, second, *_ = scale = tuple(field.options)
    return math.log((min(max(value, 0), scale[-1]) + second / 2) / middle_of(field))
