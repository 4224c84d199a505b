"""Random trees, drawn as AircraftVerse's procedural generator draws them."""

import itertools
from functools import cache
from random import Random
from typing import Any

from agentchat.design.fuselage import LAYOUTS, fitted_body
from agentchat.design.grammar import (
    BODY,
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
from agentchat.design.tree import counts
from agentchat.parts.catalogue import aircraftverse_catalogue

MAX_COPIES = 16  # no joint multiplies an arm beyond this
MAX_JOINTS_DEEP = 3
SMALLEST_PROPELLER_MM = 330
MATCHED_LOAD = (0.3e19, 2e19)  # about the middle three quarters of the pairs that the dataset uses
FEWEST_PROPELLERS = 4  # the dataset, too, left out designs that plainly could not hover
ONE_ROTOR_CHANCE = 0.5  # that every arm has the same motor and propeller


def sample_tree(random: Random) -> Tree:
    tree: Tree = {field.key: field.default for field in ROOT if isinstance(field, Text)}
    tree[BODY.key] = fitted_body(random.choice(battery_names()), random.choice(LAYOUTS), improved=False)
    pairs = [random.choice(_matched_pairs())] if random.random() < ONE_ROTOR_CHANCE else _matched_pairs()
    while True:
        tree[HUB.key] = _sample_node(HUB, random, pairs, False, 1, 0)
        if counts(tree)["propellers"] >= FEWEST_PROPELLERS:
            return {field.key: tree[field.key] for field in ROOT}


@cache
def battery_names() -> tuple[str, ...]:
    return tuple(aircraftverse_catalogue().batteries)


def sample_value(field: Number | Choice, random: Random) -> Any:
    if isinstance(field, Choice):
        return random.choice(tuple(field.options or aircraftverse_catalogue().of(field.noun)))
    draw = random.random()
    for value, chance in field.favourites:
        if (draw := draw - chance) < 0:
            return float(value)
    return round(random.uniform(*(field.usual or field.limits)), 2)


@cache
def _matched_pairs() -> list[tuple[str, str]]:
    """The dataset's motors, each with the propellers that load it neither too lightly nor too hard."""
    catalogue = aircraftverse_catalogue()
    return [
        (motor.name, propeller.name)
        for motor, propeller in itertools.product(catalogue.motors.values(), catalogue.propellers.values())
        if motor.in_dataset
        and propeller.in_dataset
        and propeller.diameter_mm >= SMALLEST_PROPELLER_MM
        # In proportion to the current that the propeller would draw at one voltage, over the motor's limit.
        and MATCHED_LOAD[0]
        < propeller.diameter_mm**4 * propeller.pitch_mm * motor.kv_rpm_per_v**3 / motor.max_current_a
        < MATCHED_LOAD[1]
    ]


@cache
def _node_chances(kind: str, on_centre_line: bool, leaf_only: bool) -> tuple[list[str], list[float]]:
    names = [
        name for name in NODE_TYPES[kind] if not leaf_only or NODES[name].propellers or NODES[name].wings
    ]
    return names, list(itertools.accumulate(NODES[name].chance[1 if on_centre_line else 0] for name in names))


def _sample_node(
    field: Child, random: Random, pairs: list[tuple[str, str]], on_centre_line: bool, copies: int, depth: int
) -> Tree:
    if field.sockets:
        on_centre_line = any(side in "FB" for _, side in field.sockets)
    if field.turns_sideways:
        on_centre_line = not on_centre_line
    copies *= field.copies
    names, chances = _node_chances(
        field.kind, on_centre_line, depth > MAX_JOINTS_DEEP or 2 * copies > MAX_COPIES
    )
    (name,) = random.choices(names, cum_weights=chances)

    def sample_fields(fields: tuple[Field, ...]) -> Tree:
        node: Tree = {}
        for inner in fields:
            if isinstance(inner, Child):
                node[inner.key] = _sample_node(inner, random, pairs, on_centre_line, copies, depth + 1)
            elif isinstance(inner, Group):
                node[inner.key] = sample_fields(inner.fields)
            elif not isinstance(inner, Text):
                node[inner.key] = sample_value(inner, random)
        return node

    node = {"node_type": name, **sample_fields(NODES[name].fields)}
    if NODES[name].propellers:
        node["motor"]["motorType"], node["prop"]["propType"] = random.choice(pairs)
    return node
