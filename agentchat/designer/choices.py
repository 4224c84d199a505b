"""Which parts a design may use."""

import math
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from agentchat.design.carried import carried_parts
from agentchat.design.grammar import REAL, Tree, world_name
from agentchat.design.tree import parts_used
from agentchat.parts.catalogue import Catalogue, aircraftverse_catalogue, real_catalogue
from agentchat.parts.estimates import part_from_json, part_to_json
from agentchat.parts.lookup import find_parts
from agentchat.parts.own import own_parts
from agentchat.parts.records import Part

# What makes two parts alike, with how much each attribute counts.
ALIKE = {
    "motor": {"mass_kg": 1, "kv_rpm_per_v": 1, "max_current_a": 1},
    "propeller": {"diameter_mm": 2, "pitch_mm": 1, "blades": 1},
    "battery": {"mass_kg": 1, "voltage_v": 1, "capacity_mah": 1},
}


def known_parts(world: str, carried: Iterable[Part] = ()) -> Catalogue:
    """All that the user's words can name in a world."""
    if world != REAL:
        return aircraftverse_catalogue()
    return real_catalogue().with_parts(own_parts()).with_parts(carried)


def parts_of(tree: Tree, kind: str) -> tuple[Part, ...]:
    catalogue = known_parts(world_name(tree), carried_parts(tree))
    return tuple(catalogue.of(kind)[name] for name in parts_used(tree, kind))


def names_matching(catalogue: Catalogue, kind: str, phrases: Iterable[str]) -> set[str]:
    """A phrase such as "KDE or T-Motor" matches the parts of both."""
    pieces = [piece for words in phrases for piece in re.split(r",\s|\s(?:n?or|and)\s", words)]
    return {part.name for piece in pieces for part in find_parts(catalogue, kind, piece)}


@lru_cache(maxsize=2048)
def by_likeness(catalogue: Catalogue, part: Part) -> list[Part]:
    """Every part of the same kind, the most alike first."""
    parts, places = _places(catalogue, part.kind)
    return [
        parts[index] for index in ((places - _place(part)) ** 2).sum(axis=1).argsort(kind="stable").tolist()
    ]


@lru_cache(maxsize=16)
def _places(catalogue: Catalogue, kind: str) -> tuple[list[Part], Any]:
    import numpy as np  # late, since a request is made before anything slow has loaded

    parts = list(catalogue.of(kind).values())
    return parts, np.array([_place(part) for part in parts])


def _place(part: Part) -> list[float]:
    return [math.sqrt(weight) * math.log(getattr(part, name)) for name, weight in ALIKE[part.kind].items()]


def stored(part: Part) -> str | dict[str, Any]:
    """A built-in part's name, or any other's numbers."""
    return part.name if part.source in ("named", "standard") else part_to_json(part)


def restored(world: str, kind: str, data: str | Mapping[str, Any]) -> Part:
    if isinstance(data, str):
        return (real_catalogue() if world == REAL else aircraftverse_catalogue()).of(kind)[data]
    return part_from_json(kind, data)
