"""Trade studies: one thing varied on a design, and the rest left as it is."""

from typing import NamedTuple

import numpy as np

from agentchat.design.carried import carried_parts
from agentchat.design.conditions import CONDITIONS, Conditions, conditions_of
from agentchat.design.grammar import Tree
from agentchat.designer import shaping
from agentchat.designer.editing import swapped
from agentchat.errors import AgentchatError
from agentchat.flight.result import Result
from agentchat.flight.world import World
from agentchat.parts.records import Part
from agentchat.progress import Progress

SWEPT = {
    "payload": "payload_kg",
    "altitude": "altitude_m",
    "wind": "wind_mps",
    "temperature": "temperature_c",
}
PAYLOAD_STEPS = 10
ALTITUDES_M = range(0, 6001, 500)
TEMPERATURES_C = range(-20, 51, 10)


class Trial(NamedTuple):
    setting: float | Part
    result: Result


def sweep(world: World, tree: Tree, over: str, conditions: Conditions, progress: Progress) -> list[Trial]:
    """`over` is one of `SWEPT`, or a kind of part, of which every known one is tried."""
    if over in SWEPT:
        now = conditions.air_temperature_c if over == "temperature" else getattr(conditions, SWEPT[over])
        settings = sorted({*map(float, _settings(world, tree, over, conditions)), now})
        return [
            Trial(value, world.evaluate(tree, conditions.updated({SWEPT[over]: value}))) for value in settings
        ]
    if over not in shaping.main_parts(tree):
        raise AgentchatError(f"This design has no {over} to vary.")
    world = world.with_parts(carried_parts(tree))
    parts, trials = world.catalogue.of(over).values(), []
    for index, part in enumerate(parts):
        progress(f"Trying every {over}", index / len(parts))
        changed = swapped(world, tree, part)
        trials.append(
            Trial(part, world.evaluate(shaping.packed(world, changed, conditions_of(tree)), conditions))
        )
    return trials


def _settings(world: World, tree: Tree, over: str, conditions: Conditions) -> range | list[float]:
    if over == "altitude":
        return ALTITUDES_M
    if over == "temperature":
        return TEMPERATURES_C
    figure = "max_payload_kg" if over == "payload" else "max_speed_mps"
    most = world.fly(tree, conditions.updated({SWEPT[over]: 0.0})).figure(figure)
    if not most:
        raise AgentchatError(f"This design cannot fly even with no {over}, so there is nothing to sweep.")
    limits = CONDITIONS[SWEPT[over]].limits
    assert limits is not None
    most = min(most, limits[1])
    if over == "wind":
        return range(0, int(most) + 1, 2 if most < 26 else 5)
    return np.linspace(0, 0.99 * most, PAYLOAD_STEPS + 1).round(2 if most > 0.5 else 3).tolist()
