"""Choosing among a compact model's drafts by its own guesses at them. No flight model has a say."""

import json
from collections.abc import Mapping, Sequence

import numpy as np

from agentchat.agent import measures
from agentchat.agent.network import CompactNetwork
from agentchat.agent.values import WISH_FIELDS
from agentchat.design.conditions import Conditions
from agentchat.design.figures import FIGURES, FLIGHT_FIGURES
from agentchat.design.grammar import Tree
from agentchat.design.tree import counts
from agentchat.flight.world import World
from agentchat.machine import batches
from agentchat.progress import Progress

# The judge gives the logarithm of each of these figures over its scale's middle, then each verdict's logit.
JUDGED_FIGURES = tuple(
    key for key in WISH_FIELDS if key not in ("propellers", "wings", "motor_out", "coaxial")
)
MIDDLES = np.array([measures.middle_of(WISH_FIELDS[key]) for key in JUDGED_FIGURES], np.float32)
VERDICTS = (*FLIGHT_FIGURES, "motor_out", "sound")  # whether each is above zero
UNSOUND_COST = 0.4  # beside a miss of a figure, which costs the logarithm of its ratio
REPEAT_COST = 1.0
BATCH_DRAFTS = 256


def best_drafts(
    network: CompactNetwork,
    world: World,
    drafts: Sequence[Tree],
    wishes: Mapping[str, float],
    conditions: Conditions,
    count: int,
    progress: Progress,
) -> list[Tree]:
    """Those that seem sound and nearest to the wishes, in the order in which they were written."""
    texts = [json.dumps(tree) for tree in drafts]
    costs: dict[str, float] = {}
    for batch in batches(dict(zip(texts, drafts, strict=True)).items(), BATCH_DRAFTS):
        progress("Asking AGENT", None)
        keys, trees = zip(*batch, strict=True)
        costs.update(zip(keys, _costs(network, world, trees, wishes, conditions), strict=True))
    with_repeats = []
    for text in texts:
        with_repeats.append(costs[text])
        costs[text] += REPEAT_COST
    return [drafts[index] for index in sorted(np.argsort(with_repeats)[:count])]


def _costs(
    network: CompactNetwork,
    world: World,
    trees: Sequence[Tree],
    wishes: Mapping[str, float],
    conditions: Conditions,
) -> np.ndarray:
    outputs = network.judge(np.array([measures.judging_numbers(world, tree, conditions) for tree in trees]))
    logs = dict(zip(JUDGED_FIGURES, (outputs[:, : len(MIDDLES)] + np.log(MIDDLES)).T, strict=True))
    chances = dict(zip(VERDICTS, (0.5 + np.tanh(outputs[:, len(MIDDLES) :] / 2) / 2).T, strict=True))
    costs = UNSOUND_COST * (1 - chances["sound"])
    for key, wish in wishes.items():
        if key in ("propellers", "wings"):
            costs += [counts(tree)[key] != wish for tree in trees]
        elif key == "motor_out":
            costs += UNSOUND_COST * abs(wish - chances[key])
        elif key in logs and wish > 0 and not FIGURES[key].is_count:
            costs += abs(logs[key] - np.log(wish))
    return costs
