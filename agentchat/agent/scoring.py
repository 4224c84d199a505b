"""AGENT's scores on its other five tasks: generating, filling, and the three on parts."""

import statistics
from collections.abc import Sequence
from random import Random
from typing import Any

from agentchat import flight
from agentchat.agent import tasks
from agentchat.agent.model import Agent
from agentchat.agent.values import is_numeric, tree_items
from agentchat.design.grammar import MASK, Child, Tree
from agentchat.design.tree import replaced
from agentchat.progress import Progress

# The paper's prompts, then two beyond them.
PROMPTS: tuple[dict[str, Any], ...] = (
    *({"hover_time_s": seconds} for seconds in (0, 100, 250)),
    *({"max_distance_m": metres} for metres in (0, 2000, 3000)),
    *({"hover_time_s": 100, "propellers": count} for count in (4, 6)),
    {"hover_time_s": 100, "max_distance_m": 3000, "propellers": 6},
    {"hover_time_s": 600, "propellers": 8},
    {"hover_time_s": 1200, "propellers": 5},
)
PART_TASKS = {
    "describe a part": tasks.DESCRIBE_PART,
    "name a part": tasks.NAME_PART,
    "fill a part": tasks.FILL,
}


def task_scores(agent: Agent, trees: Sequence[Tree], progress: Progress) -> dict[str, Any]:
    """A text model is far slower, so it is asked less."""
    samples, cases = (40, 500) if agent.is_compact else (5, 20)
    random = Random(0)
    generation = []
    for index, asked in enumerate(PROMPTS):
        progress("Scoring generation", index / len(PROMPTS))
        generation.append(_generation(agent, asked, samples))
    progress("Scoring the part tasks", None)
    parts = random.sample(tasks.PARTS, min(cases, len(tasks.PARTS)))
    exact = {
        name: _share_right(agent, [tasks.part_example(command, *part, random) for part in parts])
        for name, command in PART_TASKS.items()
    }
    progress("Scoring filling", None)
    filling = _filling(agent, random.sample(trees, min(cases, len(trees))), random)
    return {"generation": generation, "values_right": exact | filling}


def _generation(agent: Agent, asked: dict[str, float], count: int) -> dict[str, Any]:
    """What the flight model makes of AGENT's raw samples."""
    is_sound = all(asked.values())
    results = [flight.evaluate(tree) for tree in agent.generate(asked, count, seed=0, is_sound=is_sound)]
    got = {name: statistics.median(result.scores[name] for result in results) for name in asked}
    return {"asked": asked, "median": got, "fly": statistics.fmean(result.flies for result in results)}


def _share_right(agent: Agent, examples: list[tasks.Example]) -> float | None:
    pairs = [
        (item.value, value)
        for example, draft in zip(examples, agent.answer(examples), strict=True)
        for item, (_, value) in zip(example.answer, draft.cursor.written, strict=True)
    ]
    return statistics.fmean(true == given for true, given in pairs) if pairs else None


def _filling(agent: Agent, trees: Sequence[Tree], random: Random) -> dict[str, float | None]:
    """One hidden leaf a tree. Most were drawn at random by the dataset's generator, so few can be guessed."""
    examples: dict[bool, list[tasks.Example]] = {False: [], True: []}
    for tree in trees:
        hidden = random.choice([item for item in tree_items(tree) if not isinstance(item.field, Child)])
        prompt = tree_items(replaced(tree, [(hidden.path, MASK)]))
        examples[is_numeric(hidden.field)].append(tasks.Example(tasks.FILL, prompt, [hidden]))
    return {
        "fill a design's part": _share_right(agent, examples[False]),
        "fill a design's number": _share_right(agent, examples[True]),
    }
