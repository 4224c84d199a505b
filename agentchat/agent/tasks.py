"""The six tasks, and the mix of them that makes a training batch."""

from collections.abc import Iterable
from random import Random
from typing import Any, NamedTuple

import numpy as np

from agentchat.agent import measures
from agentchat.agent.judge.drawings import Drawings
from agentchat.agent.values import ESTIMATED_FIELDS, WISH_FIELDS, Item
from agentchat.agent.vocabulary import DESCRIBE_PART, EVALUATE, FILL, GENERATE, NAME_PART, Vocabulary
from agentchat.design.conditions import STANDARD, Conditions
from agentchat.design.figures import flies
from agentchat.design.grammar import MASK, Child, Tree, world_name
from agentchat.errors import AgentchatError
from agentchat.worlds import world_of

PART_SHARE = 0.1
PART_COMMANDS = (DESCRIBE_PART, NAME_PART, FILL)
# How often a generation prompt holds each figure: what users ask for most is shown most.
ASKED_CHANCE = {"hover_time_s": 0.8, "propellers": 0.75, "wings": 0.3, "mass_kg": 0.3, "interferences": 0.05}
OTHER_ASKED_CHANCES = (0.06, 0.06, 0.45)  # one is drawn for a prompt, since some users set many limits
ALWAYS_ASKED = ("wings", "coaxial")  # if a sound design has them, so that they come only when asked for
NO_NUMBERS = np.zeros(measures.COUNT, np.float32)


class Sample(NamedTuple):
    """A design to learn from. It is plain data, for `json.dumps`."""

    design: Tree
    figures: dict[str, float]
    is_sound: bool
    conditions: dict[str, Any]  # those that differ from the defaults
    is_exemplary: bool  # sound, and not by chance: tuned, written to order, or the user's own
    chances: dict[str, float] = {}  # of a figure above zero, where a flight model is unsure


class Samples(NamedTuple):
    samples: list[Sample]
    drawings: Drawings  # of the same designs, for the judge
    is_for_judge: bool = False  # alone, where there is one: they show nothing new of how trees are written


class Example(NamedTuple):
    command: str
    prompt: list[Item]
    answer: list[Item]
    numbers: np.ndarray = NO_NUMBERS


class Mix(NamedTuple):
    """A kind of design's share of a batch, and the relative weights of its tasks."""

    share: float
    generate: float = 1
    evaluate: float = 1
    fill: float = 1


class Mixes(NamedTuple):
    """By kind of design. An exemplary one also counts as flying."""

    failed: Mix
    flying: Mix
    exemplary: Mix


class Lesson(NamedTuple):
    """A sample, in a model's vocabulary."""

    world: str
    conditions: Conditions
    tree: list[Item]
    figures: dict[str, float]
    is_sound: bool
    is_exemplary: bool


def masked(items: list[Item], random: Random) -> tuple[list[Item], list[Item]]:
    """The items with one to three leaves or whole nodes masked, and the values that the masks hide."""
    chosen = set(random.sample(range(len(items)), min(random.choice((1, 1, 2, 3)), len(items))))
    prompt, answer, inside = [], [], None
    for index, current in enumerate(items):
        if inside and current.path[: len(inside)] == inside:
            answer.append(current)
        elif index in chosen:
            is_subtree = isinstance(current.field, Child) and random.random() < 0.8
            inside = current.path[:-1] if is_subtree else None
            prompt.append(Item(inside or current.path, current.field, MASK))
            answer.append(current)
        else:
            prompt.append(current)
    return prompt, answer


def part_example(command: str, items: list[Item], random: Random) -> Example:
    """`items` are from `Vocabulary.part_items`."""
    label, *attributes = items
    if command == DESCRIBE_PART:
        return Example(command, [label], attributes)
    if command == NAME_PART:
        return Example(command, attributes, [label])
    prompt, answer = masked(attributes, random)
    return Example(command, [label, *prompt], answer)


def lesson_of(sample: Sample, vocabulary: Vocabulary) -> Lesson:
    tree, world = sample.design, world_name(sample.design)
    conditions = STANDARD.updated(sample.conditions)
    items = vocabulary.tree_items(tree, world_of(tree).catalogue_for(tree))
    return Lesson(world, conditions, items, sample.figures, sample.is_sound, sample.is_exemplary)


class Curriculum:
    def __init__(
        self,
        lessons: Iterable[Lesson],
        vocabulary: Vocabulary,
        mixes: Mixes,
        part_tasks: bool = True,
        mask_tasks: bool = True,
    ) -> None:
        self.lessons, self.vocabulary = list(lessons), vocabulary
        if not self.lessons:
            raise AgentchatError("there are no designs to train on")
        self.part_share = PART_SHARE if part_tasks else 0.0
        self.part_commands = PART_COMMANDS if mask_tasks else (DESCRIBE_PART, NAME_PART)
        self.parts = [
            vocabulary.part_items(kind, name) for kind, names in vocabulary.parts.items() for name in names
        ]
        failed = [lesson for lesson in self.lessons if not flies(lesson.figures)]
        flying = [lesson for lesson in self.lessons if flies(lesson.figures)]
        exemplary = [lesson for lesson in flying if lesson.is_exemplary]
        self.pools = [
            (pool, mix if mask_tasks else mix._replace(fill=0))
            for pool, mix in zip((failed, flying, exemplary), mixes, strict=True)
            if pool
        ]
        self.shares = [mix.share for _, mix in self.pools]

    def batch(self, size: int, random: Random) -> list[Example]:
        return [self._example(random) for _ in range(size)]

    def _example(self, random: Random) -> Example:
        if random.random() < self.part_share:
            return part_example(random.choice(self.part_commands), random.choice(self.parts), random)
        ((pool, mix),) = random.choices(self.pools, self.shares)
        lesson, vocabulary = random.choice(pool), self.vocabulary
        (command,) = random.choices((GENERATE, EVALUATE, FILL), (mix.generate, mix.evaluate, mix.fill))
        setting = vocabulary.setting_items(lesson.world, lesson.conditions)
        if command == EVALUATE:
            answer = [vocabulary.item(field, lesson.figures[key]) for key, field in ESTIMATED_FIELDS.items()]
            return Example(command, setting + lesson.tree, answer)
        wishes = _some_wishes(lesson, random) if command == GENERATE or random.random() < 0.5 else {}
        prompt = setting + vocabulary.wish_items(wishes, lesson.is_sound)
        numbers = measures.prompt_numbers(lesson.world, lesson.conditions, wishes)
        if command == GENERATE:
            return Example(command, prompt, lesson.tree, numbers)
        shown, answer = masked(lesson.tree, random)
        return Example(command, prompt + shown, answer, numbers)


def _some_wishes(lesson: Lesson, random: Random) -> dict[str, float]:
    wishes, other_chance = {}, random.choice(OTHER_ASKED_CHANCES)
    for key in WISH_FIELDS:
        if (value := lesson.figures.get(key)) is None:
            continue
        is_needed = key in ALWAYS_ASKED and value > 0 and lesson.is_sound
        if is_needed or random.random() < ASKED_CHANCE.get(key, other_chance):
            wishes[key] = value
    return wishes
