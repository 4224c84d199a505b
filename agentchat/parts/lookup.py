"""From a user's words for a part ("18x8", "6000mAh 6S", "AT3530") to the parts that they mean."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any

from agentchat.errors import AgentchatError
from agentchat.parts import scaling
from agentchat.parts.catalogue import Catalogue
from agentchat.parts.described import described_part, missing_columns
from agentchat.parts.estimates import part_from_columns
from agentchat.parts.named import RIGHT_NAMES, shop_name
from agentchat.parts.notation import Description, normalised, read_words
from agentchat.parts.records import MM_PER_INCH, PART_KINDS, Battery, Motor, Part, Propeller

Words = str | Mapping[str, Any]  # what a user calls a part, or its columns
LONGEST_WORDS = 200
KIND_WORDS = {
    "motor": r"(?<!t-)motors?|engines?",
    "propeller": r"props?|propell?[eo]rs?|rotors?",
    "battery": r"batt(?:ery|eries|s)?|packs?",
    "servo": r"servos?",
    "airfoil": r"a(?:ir|ero)foils?|naca|profiles?",
}
FILLER = {"a", "an", "the", "any", "some", "all", "of", "with", "and", "part", "parts", "spec", "specs", "s"}
FILLER |= {"are", "is", "that", "which", "there", "do", "you", "have", "has", "weigh", "weighing", "for"}
FILLER |= {"blade", "blades", "brushless", "outrunner", "size", "generic", "typical", "at", "each"}
SOURCE_ORDER = ("own", "described", "standard", "named", "guessed")
# A unit after "under" or "over": the attribute that it limits, and its size in that attribute's unit.
LIMITED = {
    **dict.fromkeys(("g", "grams"), ("mass_kg", 0.001)),
    **dict.fromkeys(("inch", "in", '"'), ("diameter_mm", MM_PER_INCH)),
    **dict.fromkeys(("s", "cells"), ("cells", 1)),
    "kg": ("mass_kg", 1),
    "mm": ("diameter_mm", 1),
    "cm": ("diameter_mm", 10),
    "mah": ("capacity_mah", 1),
    "ah": ("capacity_mah", 1000),
    "kv": ("kv_rpm_per_v", 1),
    "w": ("max_power_w", 1),
    "a": ("max_current_a", 1),
    "wh": ("energy_wh", 1),
    "c": ("discharge_rating_c", 1),
}
LIMIT = re.compile(
    r"(?:(?P<below>under|below|(?:less|lighter|smaller|no more) than|at most|up to|max|<=?)"
    r"|(?P<near>around|about|near)|over|above|(?:more|heavier|bigger|larger) than|at least|min|>=?)"
    rf"\s*(?P<number>\d+(?:\.\d+)?)\s*(?P<unit>inches|{'|'.join(LIMITED)})(?![a-z])"
)
RANGE = re.compile(
    r"(?:between\s+)?(?<![\w.])(\d+(?:\.\d+)?)\s*(-|to|and)\s*(\d+(?:\.\d+)?)\s*"
    rf"(inches|{'|'.join(LIMITED)})(?![a-z])"
)
KV_CLASSES = {"low kv": "under 450 kv", "high kv": "over 1500 kv"}
SUPERLATIVES = {
    "cheapest": (min, "price_usd"),
    "lightest": (min, "mass_kg"),
    "heaviest": (max, "mass_kg"),
    "smallest": (min, ""),
    "biggest": (max, ""),
    "largest": (max, ""),
    "strongest": (max, ""),
    "most powerful": (max, ""),
}
# What makes one part bigger than another.
SIZES = {"motor": "max_power_w", "propeller": "diameter_mm", "battery": "capacity_mah"}


def short_name(name: str) -> str:
    """Going: use `part.label`."""
    return shop_name(RIGHT_NAMES.get(name, name))


def resolve(catalogue: Catalogue, kind: str, words: Words) -> tuple[Any, ...]:
    """Every part that fits, the most typical first. If none does, one that is made to fit, or an error."""
    if not isinstance(words, str | Mapping):
        raise AgentchatError(f"A {kind} is given in words or as a dict of columns, not as {words!r:.40}.")
    if isinstance(words, Mapping):
        if not catalogue.takes_any_part:
            raise AgentchatError(f"The aircraftverse world takes only its own parts: name a {kind}.")
        return (part_from_columns(kind, words),)
    if found := find_parts(catalogue, kind, words):
        return tuple(found)
    if catalogue.takes_any_part and kind in PART_KINDS:
        said = describe(kind, words)
        if not missing_columns(kind, said):
            return (described_part(kind, said, words),)
        # An unknown maker's part of a known size is much like any other of that size.
        if said.columns and (found := _fitting(catalogue.of(kind).values(), said)):
            return tuple(_most_typical_first(found))
        if said.columns:
            return (described_part(kind, said, words),)
    raise AgentchatError(f'No known {kind} matches "{words}".{_nearest(catalogue, [kind], words)}')


def find_parts(catalogue: Catalogue, kind: str, words: str) -> list[Any]:
    """Every known part of this kind that fits all of the words; an exact name fits only itself."""
    if named := part_named(catalogue, kind, words):
        if getattr(named, "source", "") != "standard":
            return [named]
        own = [part for part in catalogue.of(kind).values() if part.source == "own"]
        return [*_fitting(own, describe(kind, words)), named]
    text = _without_kind(kind, words)
    if not _spelling(text) and not re.search(r"\w", words):
        return []
    text, limits = _take_limits(text)
    found = [
        part
        for part in catalogue.of(kind).values()
        if all(least <= getattr(part, attribute, math.nan) <= most for attribute, least, most in limits)
    ]
    extreme = next((word for word in SUPERLATIVES if word in text), "")
    said = read_words(kind, text.replace(extreme, ""))
    found = _fitting(found, said)
    for piece in name_pieces(said):
        found = [part for part in found if piece in _searchable(part)]
    if extreme and found:
        pick, attribute = SUPERLATIVES[extreme]
        return [pick(found, key=lambda part: getattr(part, attribute or SIZES.get(kind, "mass_kg"), 0))]
    return _most_typical_first(found) if catalogue.takes_any_part and kind in PART_KINDS else found


def search(
    catalogue: Catalogue, query: str, kinds: Sequence[str] = tuple(KIND_WORDS)
) -> dict[str, list[Any]]:
    """The matching parts by kind, for words that may not say which kind they mean."""
    named = [kind for kind in kinds if re.search(rf"\b(?:{KIND_WORDS[kind]})\b", query.lower())]
    found = {}
    for kind in named or kinds:
        if parts := find_parts(catalogue, kind, query):
            found[kind] = parts
    if not named and "battery" in found and re.search(r"\d\s*s\b", query.lower()):
        return {"battery": found["battery"]}  # a bare "4S" is a battery, though motors run on it too
    if not found:
        nearest = _nearest(catalogue, named or kinds, query)
        raise AgentchatError(f'No known part matches "{query}".{nearest}')
    return found


def part_named(catalogue: Catalogue, kind: str, words: str) -> Any:
    """The part with just this name, in any case and spacing, or None."""
    names = _names(catalogue, kind)
    exact = catalogue.of(kind).get(words)
    return exact or names.get(_spelling(words)) or names.get(_spelling(_without_kind(kind, words)))


def describe(kind: str, words: str) -> Description:
    """The numbers that the words state outright."""
    text, _ = _take_limits(_without_kind(kind, words))
    return read_words(kind, text)


def name_pieces(said: Description) -> list[str]:
    """The words that are left once the numbers are read: a maker, or a model's name."""
    pieces = [
        _spelling(word) or word.strip("-/,.;:()'\"") for word in said.rest.split() if word not in FILLER
    ]
    return [piece.removesuffix("s") if len(piece) > 3 else piece for piece in pieces if piece]  # "MN2212s"


def _without_kind(kind: str, words: str) -> str:
    if len(words) > LONGEST_WORDS:
        raise AgentchatError(f"Name the {kind} in {LONGEST_WORDS} characters or fewer.")
    return re.sub(rf"\b(?:{KIND_WORDS[kind]})\b", " ", normalised(words))


def _take_limits(text: str) -> tuple[str, list[tuple[str, float, float]]]:
    """Cut out "under 100 g" and "1400-1600 KV", as an attribute with its least and most value."""
    limits = []
    for words, limit_words in KV_CLASSES.items():
        text = text.replace(words, limit_words).replace(words.replace(" ", "-"), limit_words)
    for match in RANGE.finditer(text):
        attribute, size = LIMITED[match[4].replace("inches", "inch")]
        least, most = float(match[1]) * size, float(match[3]) * size
        # "2212-920kv" and "2205-2300kv" are a stator and its KV, and "3-6S" is a motor's rating.
        is_size = attribute == "kv_rpm_per_v" and match[2] == "-" and least % 50 != 0
        if least < most and not is_size and attribute != "cells":
            limits.append((attribute, least, most))
            text = text.replace(match[0], " ", 1)
    while limit := LIMIT.search(text):
        attribute, size = LIMITED[limit["unit"].replace("inches", "inch")]
        wanted = float(limit["number"]) * size
        if limit["near"]:
            limits.append((attribute, 0.85 * wanted, 1.15 * wanted))
        elif limit["below"]:
            limits.append((attribute, 0, wanted))
        else:
            limits.append((attribute, wanted, math.inf))
        text = text.replace(limit[0], " ", 1)
    return text, limits


def _fitting(parts: Iterable[Any], said: Description) -> list[Any]:
    found = list(parts)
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


def _most_typical_first(parts: list[Part]) -> list[Part]:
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


@lru_cache(maxsize=32)
def _names(catalogue: Catalogue, kind: str) -> dict[str, Any]:
    """Labels come last and win, since a few of AircraftVerse's names belong to another part."""
    parts = catalogue.of(kind).values()
    names = {}
    if kind == "propeller" and not catalogue.takes_any_part:  # all are APC's, so people leave that out
        names = {_spelling(part.label).removeprefix("apc"): part for part in parts}
    names |= {_spelling(part.name): part for part in parts}
    names |= {_spelling(getattr(part, "label", "")): part for part in parts}
    names.pop("", None)
    return names


@cache
def _searchable(part: Any) -> str:
    if not isinstance(part, Motor | Propeller | Battery):
        return _spelling(part.name)
    text = f"{_spelling(part.label)} {part.source}"
    if part.name.startswith("kde_direct"):
        text += " kdedirect"
    if isinstance(part, Propeller) and part.source == "standard":
        text += (
            " carbonfiber carbonfibre cf"
            if scaling.is_carbon(part.diameter_mm, part.pitch_mm)
            else " plastic"
        )
    return text


def _spelling(text: str) -> str:
    return re.sub(r"[^\w.]|_|(?<!\d)\.|\.(?!\d)", "", text.lower())


def _nearest(catalogue: Catalogue, kinds: Sequence[str], words: str) -> str:
    """Nearest by the numbers where the words have any, and else by the spelling."""
    from rapidfuzz import fuzz, process

    if not _spelling(words):
        return ""
    for kind in kinds:
        said = describe(kind, words)
        if said.columns and (len(kinds) == 1 or not name_pieces(said)):
            parts = sorted(catalogue.of(kind).values(), key=lambda part: _distance(part, said))
            return f" Nearest: {', '.join(part.label for part in parts[:3])}."
    names = [getattr(part, "label", part.name) for kind in kinds for part in catalogue.of(kind).values()]
    matches = process.extract(words, names, scorer=fuzz.WRatio, processor=_spelling, limit=3)
    return f" Nearest: {', '.join(match[0] for match in matches)}."


def _distance(part: Part, said: Description) -> float:
    weights = {"cells": 5, "diameter_mm": 3}
    distance = 0.0
    for column, wanted in said.columns.items():
        value = getattr(part, column)
        if column == "stator":
            sides = zip(scaling.Stator.from_code(value), scaling.Stator.from_code(wanted), strict=True)
            distance += sum(abs(math.log((own + 1) / (other + 1))) for own, other in sides)
        elif not isinstance(wanted, str):
            distance += weights.get(column, 1) * abs(math.log((value + 1e-6) / (wanted + 1e-6)))
    return distance
