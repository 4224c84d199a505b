"""The fields that AGENT reads and writes, and the values that a new model can give them."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from agentchat.design.grammar import NODES, ROOTS, WORLD_NAMES, Child, Choice, Field, Group, Number, Text
from agentchat.design.tree import TreePath

Valued = Number | Choice | Child
NUMBER_STEPS = 20
ARM_STEPS = 44
LONGEST_ARM_MM = 1200  # big propellers need arms longer than any in the dataset


class Item(NamedTuple):
    path: TreePath
    field: Valued
    value: Any  # one of the vocabulary's options for the field, or MASK


def _geometric(low: float, high: float, count: int) -> list[float]:
    """To three figures."""
    return [float(f"{value:.3g}") for value in np.geomspace(low, high, count)]


def _scales(**values: Sequence[float]) -> dict[str, Choice]:
    return {
        key: Choice(key, "number", tuple(sorted(set(map(float, steps))))) for key, steps in values.items()
    }


# What an evaluation writes, in order: each figure helps to work out the next.
ESTIMATED_FIELDS = _scales(
    propellers=range(33),
    wings=range(17),
    mass_kg=_geometric(0.05, 200, 160),
    span_mm=_geometric(100, 12_000, 64),
    thrust_to_weight=[0, *_geometric(0.2, 16, 40)],
    hover_time_s=[0, *_geometric(10, 7000, 96)],
    max_speed_mps=range(71),
    max_distance_m=[0, *_geometric(30, 400_000, 100)],
    interferences=[*range(10), *np.geomspace(10, 400, 24).round()],
)
# What can be asked for. The order is part of a model's format: see `measures.wished_numbers`.
WISH_FIELDS = ESTIMATED_FIELDS | _scales(
    wheelbase_mm=_geometric(70, 5000, 24),
    radius_m=[0, *_geometric(100, 200_000, 24)],
    max_payload_kg=[0, *_geometric(0.05, 200, 24)],
    cost_usd=_geometric(100, 30_000, 24),
    motor_out=(0, 1),
    coaxial=(0, 1),
)
CONDITION_FIELDS = _scales(
    payload_kg=_geometric(0.02, 100, 32),
    altitude_m=range(0, 6001, 500),
    temperature_c=range(-30, 51, 10),
    wind_mps=range(0, 25, 2),
    reserve=[step / 20 for step in range(13)],
    returns_empty=(0, 1),
)
WORLD = Choice("world", "world", WORLD_NAMES)
# Only asked for, never predicted. It steers samples towards designs that could be built.
SOUND = Choice("sound", "truth value", (False, True))

# What the part tasks describe, and what tells one part from another.
ATTRIBUTE_RANGES: dict[str, dict[str, tuple[float, float]]] = {
    "motor": {
        "mass_kg": (0.003, 3),
        "kv_rpm_per_v": (40, 12_000),
        "resistance_ohm": (0.005, 1),
        "max_current_a": (3, 250),
        "max_power_w": (20, 15_000),
        "max_cells": (1, 24),
    },
    "propeller": {
        "diameter_mm": (40, 1200),
        "pitch_mm": (20, 600),
        "mass_kg": (0.001, 0.5),
        "blades": (2, 6),
    },
    "battery": {
        "mass_kg": (0.01, 12),
        "capacity_mah": (300, 60_000),
        "voltage_v": (3.6, 90),
        "discharge_rating_c": (2, 150),
    },
}
ATTRIBUTE_STEPS = 20
ATTRIBUTE_FIELDS = {
    kind: {
        name: Choice(f"{kind}_{name}", "number", tuple(_geometric(*ends, ATTRIBUTE_STEPS)))
        for name, ends in ranges.items()
    }
    for kind, ranges in ATTRIBUTE_RANGES.items()
}


def is_written(field: Field) -> bool:
    """Names, inert numbers and the fuselage's dimensions, which follow from the battery, are left out."""
    if isinstance(field, Number):
        return field.usual is not None and not field.inert
    return not isinstance(field, Text | Group)


def is_numeric(field: Valued) -> bool:
    return isinstance(field, Number) or (isinstance(field, Choice) and field.noun == "number")


def part_kind(field: Field) -> str | None:
    """Which kind of part the field names, if any."""
    return field.noun if isinstance(field, Choice) and field.noun in ATTRIBUTE_RANGES else None


def all_fields() -> list[Valued]:
    def inside(fields: Sequence[Field]) -> Iterator[Valued]:
        for field in fields:
            if isinstance(field, Group):
                yield from inside(field.fields)
            elif isinstance(field, Valued) and is_written(field):
                yield field

    of_roots = [field for root in ROOTS.values() for field in root]
    of_nodes = [field for node in NODES.values() for field in node.fields]
    attributes = [field for fields in ATTRIBUTE_FIELDS.values() for field in fields.values()]
    of_prompts = [*WISH_FIELDS.values(), *CONDITION_FIELDS.values(), WORLD, SOUND, *attributes]
    return list(dict.fromkeys(inside([*of_roots, *of_nodes, *of_prompts])))


@cache
def new_scale(field: Number | Choice) -> tuple[float, ...]:
    """The numbers that a new model gives a numeric field, rising."""
    if isinstance(field, Choice):
        return tuple(field.options)
    low, high = field.usual or field.limits
    if field.key.startswith("arm"):
        return tuple(np.geomspace(low, max(high, LONGEST_ARM_MM), ARM_STEPS).round().tolist())
    steps = np.linspace(low, high, NUMBER_STEPS).round(2 if high <= 1 else 0).tolist()
    return tuple(sorted({*steps, *(float(value) for value, _ in field.favourites)}))
