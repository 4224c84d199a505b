"""A compact model's guesses at designs, and its choice among its own drafts. No flight model has a say."""

import json
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from agentchat.agent import measures
from agentchat.agent.network import CompactNetwork
from agentchat.agent.values import WISH_FIELDS
from agentchat.design.conditions import Conditions
from agentchat.design.figures import FIGURES, FLIGHT_FIGURES
from agentchat.design.grammar import PART_FIELDS, Tree
from agentchat.design.tree import counts, leaves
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
MISCOUNT_COST = 1.0
SAME_TREE_COST, SAME_PARTS_COST = 0.4, 0.1  # for each better draft that has them
PART_KEYS = {field.key for field in PART_FIELDS.values()}
BATCH_DRAFTS = 256


class Guess(NamedTuple):
    figures: dict[str, float]  # each as it would be if it is above zero
    chances: dict[str, float]  # of each verdict


def guesses(network: CompactNetwork, numbers: Sequence[np.ndarray]) -> list[Guess]:
    """`numbers` are from `measures.judging_numbers`."""
    logs, logits = np.split(network.judge(np.array(numbers)).clip(-30, 30), [len(JUDGED_FIGURES)], axis=1)
    return [
        Guess(dict(zip(JUDGED_FIGURES, figures, strict=True)), dict(zip(VERDICTS, chances, strict=True)))
        for figures, chances in zip(
            (np.exp(logs) * MIDDLES).tolist(), (1 / (1 + np.exp(-logits))).tolist(), strict=True
        )
    ]


def best_drafts(
    network: CompactNetwork,
    world: World,
    drafts: Sequence[Tree],
    wishes: Mapping[str, float],
    conditions: Conditions,
    count: int,
    progress: Progress,
) -> list[Tree]:
    """Those that seem sound and nearest to the wishes, the best first."""
    texts = [json.dumps(tree) for tree in drafts]
    costs: dict[str, float] = {}
    for batch in batches(dict(zip(texts, drafts, strict=True)).items(), BATCH_DRAFTS):
        progress("Asking AGENT", None)
        numbers = [measures.judging_numbers(world, tree, conditions) for _, tree in batch]
        for (text, tree), guess in zip(batch, guesses(network, numbers), strict=True):
            costs[text] = _cost(tree, guess, wishes)
    waiting = sorted(zip(texts, drafts, strict=True), key=lambda pair: costs[pair[0]])
    with_repeats, seen = [], Counter[object]()
    for text, tree in waiting:
        parts = frozenset(value for path, value in leaves(tree) if path[-1] in PART_KEYS)
        with_repeats.append(costs[text] + SAME_TREE_COST * seen[text] + SAME_PARTS_COST * seen[parts])
        seen.update([text, parts])
    return [waiting[index][1] for index in np.argsort(with_repeats, kind="stable")[:count]]


def _cost(tree: Tree, guess: Guess, wishes: Mapping[str, float]) -> float:
    cost, counted = UNSOUND_COST * (1 - guess.chances["sound"]), counts(tree)
    for key, wish in wishes.items():
        if key in counted:
            cost += 0 if counted[key] == wish else MISCOUNT_COST
        elif key == "motor_out":
            cost += UNSOUND_COST * abs(wish - guess.chances[key])
        elif key in guess.figures and wish > 0 and not FIGURES[key].is_count:
            cost += abs(math.log(guess.figures[key] / wish))
    return cost
