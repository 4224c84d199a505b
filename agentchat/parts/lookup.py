"""From a user's words for a part ("18x8", "6000mAh 6S", "AT3530") to the known parts that they mean."""

import math
import re
from collections.abc import Callable
from functools import cache
from typing import Any

from rapidfuzz import fuzz, process

from agentchat.parts.records import AIRFOILS, CATALOGUE, SERVOS
from agentchat.errors import AgentchatError

MM_PER_INCH = 25.4
KINDS: dict[str, dict[str, Any]] = {**CATALOGUE, "servo": SERVOS, "airfoil": AIRFOILS}
KIND_WORDS = {
    "motor": r"motors?|engines?",
    "propeller": r"props?|propell?[eo]rs?|blades?|rotors?",
    "battery": r"batt(?:ery|eries|s)?|lipos?|packs?",
    "servo": r"servos?",
    "airfoil": r"a(?:ir|ero)foils?|naca|profiles?",
}
FILLER = {"a", "an", "the", "any", "some", "all", "of", "with", "and", "part", "parts", "spec", "specs", "s"}
FILLER |= {"are", "is", "that", "which", "there", "do", "you", "have", "has", "weigh", "weighing", "for"}
NUMBER = r"(?<![\w.])(\d+(?:\.\d+)?)"


def _near(value: float, wanted: str, share: float = 0.001) -> bool:
    return abs(value - float(wanted)) <= share * float(wanted)


def _is_propeller_size(part: Any, diameter: str, pitch: str, series: str) -> bool:
    own = re.fullmatch(r"([\d.]+)x([\d.]+)(.*)", short_name(part.name).removeprefix("APC ").lower())
    if own is None or not (_near(float(own[1]), diameter) and _near(float(own[2]), pitch)):
        return False
    return series in ("", "s", own[3], own[3] + "s")


# A rating in the words: the kind that has it, its pattern, and the test that a part must pass.
RATINGS: tuple[tuple[str, str, Callable[..., bool]], ...] = (
    ("propeller", NUMBER + r'"?\s*(?:x|by)\s*(\d+(?:\.\d+)?)([a-z]*)', _is_propeller_size),
    (
        "propeller",
        NUMBER + r'[\s-]*(?:inch(?:es)?\b|in\b|")',
        lambda p, n: abs(p.diameter_mm / MM_PER_INCH - float(n)) < 0.15,
    ),
    ("battery", NUMBER + r"\s*mah", lambda b, n: _near(b.capacity_mah, n)),
    ("battery", NUMBER + r"\s*ah\b", lambda b, n: _near(b.capacity_mah / 1000, n)),
    ("battery", r"(?<![\w.])(\d\d?)[\s-]*(?:s|cells?)\b", lambda b, n: b.cells == int(n)),
    ("motor", r"(?<![\w.])(\d\d?)[\s-]*(?:s|cells?)\b", lambda m, n: m.min_cells <= int(n) <= m.max_cells),
    ("battery", NUMBER + r"\s*c\b", lambda b, n: _near(b.discharge_rating_c, n)),
    ("battery", NUMBER + r"\s*v(?:olts?)?\b", lambda b, n: _near(b.voltage_v, n, 0.02)),
    ("motor", NUMBER + r"\s*kv\b", lambda m, n: _near(m.kv_rpm_per_v, n, 0.01)),
    ("motor", r"\bkv\s*(\d+)", lambda m, n: _near(m.kv_rpm_per_v, n, 0.01)),
)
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
}
LIMIT = re.compile(
    r"(?:(?P<below>under|below|(?:less|lighter|smaller|no more) than|at most|up to|max|<=?)"
    r"|(?P<near>around|about|near)|over|above|(?:more|heavier|bigger|larger) than|at least|min|>=?)"
    rf"\s*(?P<number>\d+(?:\.\d+)?)\s*(?P<unit>inches|{'|'.join(LIMITED)})(?![a-z])"
)
SUPERLATIVES = {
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


@cache
def short_name(name: str) -> str:
    """The name as a shop would write it."""
    if name.startswith("apc_propellers_"):
        return "APC " + re.sub(r"(?<=\d)_(?=\d)", ".", name.removeprefix("apc_propellers_"))
    name = name.replace("t_motor_", "T-Motor ").replace("kde_direct_", "")
    if battery := re.fullmatch(r"([A-Za-z]+)(\d+C)?(\d+mAh)(\d+S)(?:1P)?(\d+C)?(.*)", name):
        maker, rating_before, capacity, cells, rating_after, series = battery.groups()
        name = f"{maker} {capacity} {cells} {rating_before or rating_after} {series}".strip()
    return name.replace("_", " ")


def find_parts(kind: str, words: str) -> list[str]:
    """Every known part of this kind that fits all of the words; an exact name fits only itself."""
    parts = KINDS[kind]
    text = words.lower().replace("×", "x").replace("”", '"')
    text = re.sub(r"(?<=\d),(?=\d)", ".", re.sub(r"(?<=\d),(?=\d{3})", "", text))
    text = re.sub(rf"\b(?:{KIND_WORDS[kind]})\b", " ", text)
    spelled = _spelling(text)
    for name in parts:
        if spelled in (
            _spelling(name),
            _spelling(short_name(name)),
            _spelling(short_name(name)).removeprefix("apc"),
        ):
            return [name]
    found = list(parts.values())
    while limit := LIMIT.search(text):
        attribute, size = LIMITED[limit["unit"].replace("inches", "inch")]
        least, most = (0.85, 1.15) if limit["near"] else (0, 1) if limit["below"] else (1, math.inf)
        wanted = float(limit["number"]) * size
        found = [p for p in found if least * wanted <= getattr(p, attribute, math.nan) <= most * wanted]
        text = text.replace(limit[0], " ", 1)
    text = re.sub(r"(?<=mah)(?=\d)|(?<=\ds)(?=\d)", " ", text)
    for rated_kind, pattern, test in RATINGS:
        while rated_kind == kind and (match := re.search(pattern, text)):
            found = [part for part in found if test(part, *match.groups())]
            text = text.replace(match[0], " ", 1)
    extreme = next((word for word in SUPERLATIVES if word in text), "")
    for word in set(text.replace(extreme, "").split()) - FILLER:
        piece = _spelling(word)
        piece = piece.removesuffix("s") if len(piece) > 3 else piece  # "MN2212s"
        found = [p for p in found if piece in _spelling(p.name) or piece in _spelling(short_name(p.name))]
    if extreme and found:
        pick, attribute = SUPERLATIVES[extreme]
        found = [pick(found, key=lambda part: getattr(part, attribute or SIZES.get(kind, "mass_kg"), 0))]
    return [part.name for part in found]


def resolve(kind: str, words: str) -> tuple[str, ...]:
    """Like `find_parts`, but no match is an error that names the nearest parts."""
    if found := find_parts(kind, words):
        return tuple(found)
    raise AgentchatError(f'No known {kind} matches "{words}". Nearest: {_nearest([kind], words)}.')


def search(query: str) -> dict[str, list[str]]:
    """The matching parts by kind, for words that may not say which kind they mean."""
    named = [kind for kind, pattern in KIND_WORDS.items() if re.search(rf"\b(?:{pattern})\b", query.lower())]
    found = {kind: names for kind in named or KINDS if (names := find_parts(kind, query))}
    if not named and "battery" in found and re.search(r"\d\s*s\b", query.lower()):
        return {
            "battery": found["battery"]
        }  # a bare "4S" is a battery, though other parts' names hold it too
    if not found:
        raise AgentchatError(
            f'No known part matches "{query}". Nearest: {_nearest(named or list(KINDS), query)}.'
        )
    return found


def _spelling(text: str) -> str:
    return re.sub(r"[^a-z0-9.]|(?<!\d)\.|\.(?!\d)", "", text.lower())


def _nearest(kinds: list[str], words: str) -> str:
    names = [short_name(name) for kind in kinds for name in KINDS[kind]]
    return ", ".join(
        match[0] for match in process.extract(words, names, scorer=fuzz.WRatio, processor=_spelling, limit=3)
    )
