"""Trade studies: one thing varied on a design, and the rest left as it is."""

from typing import NamedTuple

import numpy as np

from agentchat import flight
from agentchat.design.grammar import Tree
from agentchat.parts.records import CATALOGUE
from agentchat.designer import shaping
from agentchat.errors import AgentchatError
from agentchat.flight.result import Result
from agentchat.progress import Progress

PAYLOAD_STEPS = 10
ALTITUDES_M = range(0, 6001, 500)


class Trial(NamedTuple):
    setting: float | str  # a number, or a part's name
    result: Result


def sweep(tree: Tree, over: str, payload_kg: float, progress: Progress) -> list[Trial]:
    """`over` is `payload`, `altitude`, or a kind of part, of which every known one is tried."""
    if over == "altitude":
        return [Trial(height, flight.evaluate(tree, payload_kg, height)) for height in ALTITUDES_M]
    if over == "payload":
        if not (most_kg := flight.evaluate(tree).scores["max_payload_kg"]):
            raise AgentchatError(
                "This design cannot hover even with no payload, so there is nothing to sweep."
            )
        loads_kg = np.linspace(0, 0.99 * most_kg, PAYLOAD_STEPS + 1).round(2).tolist()
        return [Trial(load, flight.evaluate(tree, load)) for load in sorted({*loads_kg, payload_kg})]
    if over not in shaping.main_parts(tree):
        raise AgentchatError(f"This design has no {over} to vary.")
    trials = []
    for index, name in enumerate(CATALOGUE[over]):
        progress(f"Trying every {over}", index / len(CATALOGUE[over]))
        trials.append(Trial(name, flight.evaluate(shaping.with_parts(tree, {over: name}), payload_kg)))
    return trials
