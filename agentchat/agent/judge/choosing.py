"""AGENT's choice among its own drafts, by what its judge makes of them."""

import json
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from agentchat.agent.judge.answers import Guess
from agentchat.agent.judge.judge import Judge
from agentchat.design.conditions import Conditions
from agentchat.design.figures import FIGURES
from agentchat.design.grammar import PART_FIELDS, Tree
from agentchat.design.tree import counts, leaves
from agentchat.flight.world import World
from agentchat.machine import batches
from agentchat.progress import Progress

# Costs are beside a miss of a figure, which costs the logarithm of its ratio.
UNSOUND_COST = 0.4
MISCOUNT_COST = 1.0
OFF_WISH_SHARE = 0.05  # of a miss's cost, for a figure that is within its window
SAME_TREE_COST, SAME_PARTS_COST = 0.4, 0.1  # for each better draft that has them
LIKELY_COST = 0.04  # under this, a draft will probably do
MARGIN = 1.03  # inside a window, for the judge's own error
PART_KEYS = {field.key for field in PART_FIELDS.values()}
BATCH_DRAFTS = 256


class Choosing(NamedTuple):
    drafts: int = 1  # written for each sample; with one, the judge is not asked
    windows: Mapping[str, tuple[float, float]] = {}  # the values that would do, where more than a wish would
    is_strict: bool = False  # gives fewer samples, or none, rather than ones that seem to miss


def best_drafts(
    judge: Judge,
    world: World,
    drafts: Sequence[Tree],
    wishes: Mapping[str, float],
    conditions: Conditions,
    choosing: Choosing,
    progress: Progress,
) -> list[Tree]:
    """Those that seem sound and nearest to the wishes, the best first."""
    texts = [json.dumps(tree) for tree in drafts]
    costs: dict[str, float] = {}
    for batch in batches(dict(zip(texts, drafts, strict=True)).items(), BATCH_DRAFTS):
        progress("Asking AGENT", None)
        guesses = judge.guesses(world, [tree for _, tree in batch], [conditions] * len(batch))
        for (text, tree), guess in zip(batch, guesses, strict=True):
            costs[text] = _cost(tree, guess, wishes, choosing)
    waiting = sorted(zip(texts, drafts, strict=True), key=lambda pair: costs[pair[0]])
    if choosing.is_strict:
        waiting = [(text, tree) for text, tree in waiting if costs[text] < LIKELY_COST]
    with_repeats, seen = [], Counter[object]()
    for text, tree in waiting:
        parts = frozenset(value for path, value in leaves(tree) if path[-1] in PART_KEYS)
        with_repeats.append(costs[text] + SAME_TREE_COST * seen[text] + SAME_PARTS_COST * seen[parts])
        seen.update([text, parts])
    best = np.argsort(with_repeats, kind="stable")[: len(drafts) // choosing.drafts]
    return [waiting[index][1] for index in best]


def _cost(tree: Tree, guess: Guess, wishes: Mapping[str, float], choosing: Choosing) -> float:
    cost, counted = UNSOUND_COST * (1 - guess.chances["sound"]), counts(tree)
    for key, (low, high) in (
        {key: (wish, wish) for key, wish in wishes.items()} | {**choosing.windows}
    ).items():
        if key in counted:
            cost += 0 if low <= counted[key] <= high else MISCOUNT_COST
        elif key == "motor_out":
            cost += UNSOUND_COST * max(low - guess.chances[key], guess.chances[key] - high, 0)
        elif key in guess.figures and high > 0 and not FIGURES[key].is_count:
            cost += _miss(guess.figures[key], low, high, wishes.get(key))
    return cost


def _miss(value: float, low: float, high: float, wish: float | None) -> float:
    low, high = low * MARGIN, high / MARGIN
    if low > high:
        low = high = math.sqrt(low * high)
    outside = math.log(max(low / value, value / high, 1))
    return outside + OFF_WISH_SHARE * abs(math.log(value / wish)) if wish else outside
