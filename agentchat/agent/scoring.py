"""AGENT's scores in the simulator's world on its other tasks: generating, filling, and those on parts."""

import statistics
from collections.abc import Sequence
from random import Random
from typing import Any

from agentchat.agent import measures, tasks
from agentchat.agent.judge.choosing import Choosing
from agentchat.agent.model import RAW_DRAFTS, Agent
from agentchat.agent.values import is_numeric
from agentchat.agent.vocabulary import DESCRIBE_PART, FILL, NAME_PART
from agentchat.design.conditions import STANDARD
from agentchat.design.grammar import MASK, PART_FIELDS, Child, Tree
from agentchat.flight.world import World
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
PART_TASKS = {"describe a part": DESCRIBE_PART, "name a part": NAME_PART, "fill a part": FILL}


def task_scores(agent: Agent, world: World, trees: Sequence[Tree], progress: Progress) -> dict[str, Any]:
    """A text model is far slower, so it is asked less."""
    samples, cases = (40, 500) if agent.is_compact else (5, 20)
    random, vocabulary = Random(0), agent.vocabulary
    generation = []
    for index, asked in enumerate(PROMPTS):
        progress("Scoring generation", index / len(PROMPTS))
        generation.append(_generation(agent, world, asked, samples))
    progress("Scoring the part tasks", None)
    known = [
        (kind, name)
        for kind in PART_FIELDS
        for name in world.catalogue.of(kind)
        if name in vocabulary.parts[kind]
    ]
    parts = [vocabulary.part_items(*part) for part in random.sample(known, min(cases, len(known)))]
    exact = {
        name: _share_right(agent, [tasks.part_example(command, items, random) for items in parts])
        for name, command in PART_TASKS.items()
    }
    progress("Scoring filling", None)
    filling = _filling(agent, world, random.sample(trees, min(cases, len(trees))), random)
    return {"generation": generation, "values_right": exact | filling}


def _generation(agent: Agent, world: World, asked: dict[str, float], count: int) -> dict[str, Any]:
    """What the flight model makes of AGENT's raw samples."""
    trees = agent.generate(
        world, asked, STANDARD, count, seed=0, is_sound=all(asked.values()), choosing=Choosing(RAW_DRAFTS)
    )
    flights = [world.fly(tree) for tree in trees]
    got = {name: statistics.median(flight.figure(name) for flight in flights) for name in asked}
    return {"asked": asked, "median": got, "fly": statistics.fmean(flight.flies for flight in flights)}


def _share_right(agent: Agent, examples: list[tasks.Example]) -> float | None:
    pairs = [
        (item.value, value)
        for example, draft in zip(examples, agent.answer(examples), strict=True)
        for item, (_, value) in zip(example.answer, draft.cursor.written, strict=True)
    ]
    return statistics.fmean(true == given for true, given in pairs) if pairs else None


def _filling(agent: Agent, world: World, trees: Sequence[Tree], random: Random) -> dict[str, float | None]:
    """One hidden leaf a tree. Most were drawn at random by the dataset's generator, so few can be guessed."""
    numbers: list[tasks.Example] = []
    names: list[tasks.Example] = []
    for tree in trees:
        items = agent.vocabulary.tree_items(tree, world.catalogue)
        hidden = random.choice([item for item in items if not isinstance(item.field, Child)])
        prompt = [item._replace(value=MASK) if item is hidden else item for item in items]
        example = tasks.Example(FILL, prompt, [hidden], measures.prompt_numbers(world.name, STANDARD, {}))
        (numbers if is_numeric(hidden.field) else names).append(example)
    return {
        "fill a design's part": _share_right(agent, names),
        "fill a design's number": _share_right(agent, numbers),
    }
