"""How well a known part fits a description."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from agentchat.parts import scaling
from agentchat.parts.description import Description, spelling
from agentchat.parts.limits import within
from agentchat.parts.records import MM_PER_INCH, Battery, Motor, Part, Propeller

SOURCE_ORDER = ("own", "described", "standard", "named", "guessed")
# What makes one part bigger than another.
SIZES = {"motor": "max_power_w", "propeller": "diameter_mm", "battery": "capacity_mah"}


def with_numbers(parts: Iterable[Any], said: Description) -> list[Any]:
    """The parts that have every number in the description."""
    found = [part for part in parts if within(part, said.limits)]
    for column, wanted in said.columns.items():
        found = [part for part in found if _has_value(part, column, wanted, said)]
    if said.runs_on_cells:
        found = [motor for motor in found if motor.min_cells <= said.runs_on_cells <= motor.max_cells]
    if said.series:
        found = [propeller for propeller in found if re.search(rf"\d{said.series}$", propeller.label.lower())]
    if said.energy_wh:
        found = [pack for pack in found if math.isclose(pack.energy_wh, said.energy_wh, rel_tol=0.005)]
    if said.cell:
        found = [pack for pack in found if said.cell in pack.label.upper()]
    if said.parallel and (said.parallel > 1 or said.cell):
        found = [pack for pack in found if f"S{said.parallel}P" in pack.label.upper()]
    return found


def _has_value(part: Any, column: str, wanted: Any, said: Description) -> bool:
    value = getattr(part, column)
    if column == "chemistry" and wanted == "lipo" and "capacity_mah" not in said.columns:
        return value != "li-ion"  # LiHV packs are LiPos too
    if isinstance(wanted, str):
        return value == wanted
    if column == "kv_rpm_per_v" and part.source == "named":
        return math.isclose(value, wanted, rel_tol=0.01)  # the KDE4215XF-465 is listed at 468
    if column == "diameter_mm" and "pitch_mm" not in said.columns and part.source == "named":
        return abs(value - wanted) < 0.15 * MM_PER_INCH  # an APC 18.1 is an 18 inch propeller
    return math.isclose(value, wanted, rel_tol=0.001)


def most_typical_first(parts: list[Part]) -> list[Part]:
    def size(part: Part) -> float:
        return math.log(getattr(part, SIZES[part.kind]))

    def oddness(part: Part) -> float:
        if isinstance(part, Propeller):
            odd_pitch = abs(math.log(part.pitch_mm / scaling.pitch_mm(part.diameter_mm)))
            return odd_pitch + 0.2 * abs(part.blades - scaling.blades(part.diameter_mm))
        return 1 if isinstance(part, Battery) and part.chemistry == "li-ion" else 0

    middle = sorted(map(size, parts))[len(parts) // 2] if parts else 0
    return sorted(
        parts, key=lambda p: (SOURCE_ORDER.index(p.source), oddness(p) + abs(size(p) - middle), p.mass_kg)
    )


def with_names(parts: list[Any], said: Description) -> list[Any]:
    for piece in said.name_pieces():
        parts = [part for part in parts if piece in _searchable(part)]
    return parts


@lru_cache(maxsize=16_384)
def _searchable(part: Any) -> str:
    if not isinstance(part, Motor | Propeller | Battery):
        return spelling(part.name)
    text = f"{spelling(part.label)} {part.source}"
    if part.name.startswith("kde_direct"):
        text += " kdedirect"
    if isinstance(part, Propeller) and part.source == "standard":
        text += (
            " carbonfiber carbonfibre cf"
            if scaling.is_carbon(part.diameter_mm, part.pitch_mm)
            else " plastic"
        )
    return text


def distance(part: Part, said: Description) -> float:
    """How far the part is from the stated numbers, as a sum of log ratios."""
    weights = {"cells": 5, "diameter_mm": 3}
    total = 0.0
    for column, wanted in said.columns.items():
        value = getattr(part, column)
        if column == "stator":
            sides = zip(scaling.Stator.from_code(value), scaling.Stator.from_code(wanted), strict=True)
            total += sum(abs(math.log((own + 1) / (other + 1))) for own, other in sides)
        elif not isinstance(wanted, str):
            total += weights.get(column, 1) * abs(math.log((value + 1e-6) / (wanted + 1e-6)))
    return total
