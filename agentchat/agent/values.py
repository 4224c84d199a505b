"""The values that AGENT reads and writes. Each field has a finite set, so decoding can be constrained."""

import bisect
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from agentchat.design.grammar import (
    MASK,
    NODE_TYPES,
    PART_FIELDS,
    Child,
    Choice,
    Field,
    Group,
    Number,
    Text,
    Tree,
)
from agentchat.parts.records import CATALOGUE, aircraftverse_numbers
from agentchat.design.tree import TreePath, slots

Valued = Number | Choice | Child
NUMBER_STEPS = 12
ATTRIBUTE_STEPS = 16


class Item(NamedTuple):
    path: TreePath
    field: Valued
    value: Any  # one of `options(field)`, or MASK


def _steps(low: float, high: float, count: int, decimals: int, geometric: bool = True) -> list[float]:
    return np.round((np.geomspace if geometric else np.linspace)(low, high, count), decimals).tolist()


def _scale(key: str, values: list[float]) -> Choice:
    return Choice(key, "number", tuple(sorted({float(value) for value in values})))


# In the order that they are written, each one helping to work out the next.
FIGURE_FIELDS = {
    field.key: field
    for field in (
        _scale("propellers", [*range(33)]),
        _scale("wings", [*range(17)]),
        _scale("mass_kg", _steps(1.4, 60, 96, 2)),
        _scale("span_mm", _steps(350, 8000, 40, 0)),
        _scale("thrust_to_weight", [0, *_steps(0.2, 16, 40, 2)]),
        _scale("hover_time_s", [0, *_steps(10, 2400, 80, 0)]),
        _scale("max_speed_mps", [*range(51)]),
        _scale("max_distance_m", [0, *_steps(30, 60_000, 80, 0)]),
        _scale("interferences", [*range(10), *_steps(10, 400, 24, 0)]),
    )
}
# Only asked for, never predicted. It steers samples towards designs that could be built.
SOUND = Choice("sound", "truth value", (False, True))

ATTRIBUTES = {
    "motor": ("mass_kg", "kv_rpm_per_v", "resistance_ohm", "max_current_a", "max_power_w", "max_cells"),
    "propeller": ("diameter_mm", "pitch_mm", "mass_kg"),
    "battery": ("mass_kg", "capacity_mah", "voltage_v", "discharge_rating_c"),
}


def _attribute_field(kind: str, attribute: str) -> Choice:
    values = [getattr(part, attribute) for part in CATALOGUE[kind].values()]
    return _scale(f"{kind}_{attribute}", _steps(min(values), max(values), ATTRIBUTE_STEPS, 3))


ATTRIBUTE_FIELDS = {kind: {a: _attribute_field(kind, a) for a in names} for kind, names in ATTRIBUTES.items()}


def standard_scores(kind: str) -> np.ndarray:
    """[part, constant], in the catalogue's order: the standard scores of the constants' logarithms."""
    logs = np.log(np.array([[*aircraftverse_numbers(part).values()] for part in CATALOGUE[kind].values()], float) + 1e-3)
    return (logs - logs.mean(axis=0)) / logs.std(axis=0)


def is_written(field: Field) -> bool:
    """Names, inert numbers and the fuselage's dimensions, which follow from the battery, are left out."""
    if isinstance(field, Number):
        return field.usual is not None and not field.inert
    return not isinstance(field, Text | Group)


def is_numeric(field: Valued) -> bool:
    return isinstance(field, Number) or (isinstance(field, Choice) and field.noun == "number")


@cache
def options(field: Valued) -> tuple[Any, ...]:
    if isinstance(field, Child):
        return NODE_TYPES[field.kind]
    if isinstance(field, Choice):
        return tuple(field.options)
    low, high = field.usual or field.limits
    if field.key.startswith("arm"):  # big propellers need arms longer than any in the dataset
        return tuple(_steps(low, 1200, 44, 0))
    steps = _steps(low, high, NUMBER_STEPS, 2 if high <= 1 else 0, geometric=False)
    return tuple(sorted({*steps, *(float(value) for value, _ in field.favourites)}))


def snapped(field: Valued, value: Any) -> Any:
    """The nearest option. Only zero becomes zero, since "none" and "a little" are different verdicts."""
    if value == MASK or not is_numeric(field):
        return value
    values = options(field)
    above = min(max(bisect.bisect(values, value), 1), len(values) - 1)
    is_lower = value - values[above - 1] < values[above] - value and (values[above - 1] != 0 or value == 0)
    return values[above - is_lower]


@cache
def _shared_item(path: TreePath, field: Valued, value: Any) -> Item:
    """A training set holds millions of items, but few distinct ones."""
    return Item(path, field, value)


def item(field: Valued, value: Any, path: TreePath | None = None) -> Item:
    return _shared_item(path or (field.key,), field, snapped(field, value))


def tree_items(tree: Tree) -> list[Item]:
    items = []
    for path, field, value, _ in slots(tree):
        if isinstance(field, Group) and value == MASK:
            items += [
                item(f, MASK, (*path, f.key)) for f in field.fields if isinstance(f, Valued) and is_written(f)
            ]
        elif isinstance(field, Child) and value != MASK:
            items.append(item(field, value["node_type"], (*path, "node_type")))
        elif isinstance(field, Valued) and is_written(field):
            items.append(item(field, value, path))
    return items


def figure_items(figures: Mapping[str, float]) -> list[Item]:
    return [item(field, figures[key]) for key, field in FIGURE_FIELDS.items() if key in figures]


def part_items(kind: str, name: str) -> list[Item]:
    """The name, then the attributes."""
    part = CATALOGUE[kind][name]
    attributes = [
        item(field, getattr(part, attribute)) for attribute, field in ATTRIBUTE_FIELDS[kind].items()
    ]
    return [item(PART_FIELDS[kind], name), *attributes]
