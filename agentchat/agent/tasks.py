"""The six tasks, and the mix of them that makes a training batch."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import NamedTuple

from agentchat.agent.values import SOUND, Item, figure_items, item, part_items, tree_items
from agentchat.design.figures import flies
from agentchat.design.grammar import MASK, Child, Tree
from agentchat.parts.records import CATALOGUE
from agentchat.errors import AgentchatError

GENERATE = "<|generate_design|>"
EVALUATE = "<|evaluate_design|>"
FILL = "<|fill_masks|>"
DESCRIBE_PART = "<|generate_component|>"
NAME_PART = "<|name_component|>"
COMMANDS = (GENERATE, EVALUATE, FILL, DESCRIBE_PART, NAME_PART)

PART_SHARE = 0.1  # the rest of a batch is half flying designs and half failed ones
# How often a generation prompt holds each figure: what users ask for most is shown most.
ASKED_CHANCE = {"hover_time_s": 0.8, "propellers": 0.7, "wings": 0.3, "thrust_to_weight": 0.0}
OTHER_ASKED_CHANCE = 0.2


class Sample(NamedTuple):
    """A design to learn from."""

    design: Tree
    figures: dict[str, float]
    is_sound: bool


class Example(NamedTuple):
    command: str
    prompt: list[Item]
    answer: list[Item]


class TaskWeights(NamedTuple):
    generate: float = 1
    evaluate: float = 1
    fill: float = 1


class _Design(NamedTuple):
    tree: list[Item]
    figures: list[Item]
    is_sound: bool


def wishes(figures: Mapping[str, float], is_sound: bool = True) -> list[Item]:
    return [item(SOUND, True)] * is_sound + figure_items(figures)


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
            prompt.append(item(current.field, MASK, inside or current.path))
            answer.append(current)
        else:
            prompt.append(current)
    return prompt, answer


def part_example(command: str, kind: str, name: str, random: Random) -> Example:
    label, *attributes = part_items(kind, name)
    if command == DESCRIBE_PART:
        return Example(command, [label], attributes)
    if command == NAME_PART:
        return Example(command, attributes, [label])
    prompt, answer = masked(attributes, random)
    return Example(command, [label, *prompt], answer)


PART_COMMANDS = (DESCRIBE_PART, NAME_PART, FILL)
PARTS = [(kind, name) for kind, names in CATALOGUE.items() for name in names]


class Curriculum:
    def __init__(
        self,
        samples: Iterable[Sample],
        weights: Sequence[TaskWeights],
        part_tasks: bool = True,
        mask_tasks: bool = True,
    ) -> None:
        """`weights` is for failed designs, then for flying ones."""
        self.part_share = PART_SHARE * part_tasks
        self.part_commands = PART_COMMANDS if mask_tasks else PART_COMMANDS[:-1]
        self.weights = [w if mask_tasks else w._replace(fill=0) for w in weights]
        self.designs: tuple[list[_Design], list[_Design]] = ([], [])
        for sample in samples:
            design = _Design(tree_items(sample.design), figure_items(sample.figures), sample.is_sound)
            self.designs[flies(sample.figures)].append(design)
        if not any(self.designs):
            raise AgentchatError("there are no designs to train on")

    def batch(self, size: int, random: Random) -> list[Example]:
        return [self._example(random) for _ in range(size)]

    def _example(self, random: Random) -> Example:
        if random.random() < self.part_share:
            return part_example(random.choice(self.part_commands), *random.choice(PARTS), random)
        is_flying = random.random() < 0.5
        is_flying ^= not self.designs[is_flying]
        design = random.choice(self.designs[is_flying])
        weights = self.weights[is_flying]
        if design.is_sound:  # these are what it should learn to write, and too alike to teach it to judge
            weights = weights._replace(generate=3 * weights.generate, evaluate=weights.evaluate / 3)
        (command,) = random.choices((GENERATE, EVALUATE, FILL), weights)
        if command == EVALUATE:
            return Example(command, design.tree, design.figures)
        asked = wishes({}, design.is_sound)
        if command == GENERATE or random.random() < 0.3:
            asked += [
                f
                for f in design.figures
                if random.random() < ASKED_CHANCE.get(f.field.key, OTHER_ASKED_CHANCE)
            ]
        if command == GENERATE:
            return Example(command, asked, design.tree)
        prompt, answer = masked(design.tree, random)
        return Example(command, asked + prompt, answer)
