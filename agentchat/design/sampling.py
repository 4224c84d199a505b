"""Random trees, drawn as AircraftVerse's procedural generator draws them."""

import itertools
from functools import cache
from random import Random
from typing import Any

from agentchat.design.fuselage import LAYOUTS, fitted_body
from agentchat.design.grammar import (
    HUB,
    NODE_TYPES,
    NODES,
    ROOT,
    Child,
    Choice,
    Field,
    Group,
    Number,
    Text,
    Tree,
)
from agentchat.design.parts import BATTERIES, MOTORS, PROPELLERS

MAX_COPIES = 16  # no joint multiplies an arm beyond this
MAX_JOINTS_DEEP = 3
BATTERY_NAMES = tuple(BATTERIES)


def sample_tree(random: Random) -> Tree:
    tree = {field.key: field.default for field in ROOT if isinstance(field, Text)}
    body = fitted_body(random.choice(BATTERY_NAMES), random.choice(LAYOUTS), improved=False)
    return {**tree, "hub": _sample_node(HUB, random, False, 1, 0), "fuselageWithComponents": body}


def sample_value(field: Number | Choice, random: Random) -> Any:
    if isinstance(field, Choice):
        return random.choice(_options(field))
    draw = random.random()
    for value, chance in field.favourites:
        if (draw := draw - chance) < 0:
            return float(value)
    return round(random.uniform(*(field.usual or field.limits)), 2)


@cache
def _options(field: Choice) -> tuple[Any, ...]:
    """Motors and propellers are those of the dataset, whose sizes suit each other."""
    if field.options is MOTORS or field.options is PROPELLERS:
        return tuple(
            name
            for name, part in {**MOTORS, **PROPELLERS}.items()
            if part.in_dataset and name in field.options
        )
    return tuple(field.options)


@cache
def _node_chances(kind: str, on_centre_line: bool, leaf_only: bool) -> tuple[list[str], list[float]]:
    names = [
        name for name in NODE_TYPES[kind] if not leaf_only or NODES[name].propellers or NODES[name].wings
    ]
    return names, list(itertools.accumulate(NODES[name].chance[on_centre_line] for name in names))


def _sample_node(field: Child, random: Random, on_centre_line: bool, copies: int, depth: int) -> Tree:
    if field.sockets:
        on_centre_line = any(side in "FB" for _, side in field.sockets)
    on_centre_line ^= field.turns_sideways
    copies *= field.copies
    names, chances = _node_chances(
        field.kind, on_centre_line, depth > MAX_JOINTS_DEEP or 2 * copies > MAX_COPIES
    )
    (name,) = random.choices(names, cum_weights=chances)

    def sample_fields(fields: tuple[Field, ...]) -> Tree:
        node: Tree = {}
        for inner in fields:
            if isinstance(inner, Child):
                node[inner.key] = _sample_node(inner, random, on_centre_line, copies, depth + 1)
            elif isinstance(inner, Group):
                node[inner.key] = sample_fields(inner.fields)
            elif not isinstance(inner, Text):
                node[inner.key] = sample_value(inner, random)
        return node

    return {"node_type": name, **sample_fields(NODES[name].fields)}
