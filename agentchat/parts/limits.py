"""Words that bound a part without stating it: "under 100 g", "1400-1600 KV"."""

import math
import re
from typing import Any, NamedTuple

from agentchat.parts.records import MM_PER_INCH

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


class Limit(NamedTuple):
    attribute: str
    least: float
    most: float


def within(part: Any, limits: list[Limit]) -> bool:
    return all(least <= getattr(part, attribute, math.nan) <= most for attribute, least, most in limits)


def take_limits(text: str) -> tuple[str, list[Limit]]:
    """The text without its limits, and the limits."""
    limits = []
    for words, limit_words in KV_CLASSES.items():
        text = text.replace(words, limit_words).replace(words.replace(" ", "-"), limit_words)
    for match in RANGE.finditer(text):
        attribute, size = LIMITED[match[4].replace("inches", "inch")]
        least, most = float(match[1]) * size, float(match[3]) * size
        # "2212-920kv" and "2205-2300kv" are a stator and its KV, and "3-6S" and "50-100C" are ratings.
        is_size = attribute == "kv_rpm_per_v" and match[2] == "-" and least % 50 != 0
        if least < most and not is_size and attribute not in ("cells", "discharge_rating_c"):
            limits.append(Limit(attribute, least, most))
            text = text.replace(match[0], " ", 1)
    while limit := LIMIT.search(text):
        attribute, size = LIMITED[limit["unit"].replace("inches", "inch")]
        wanted = float(limit["number"]) * size
        if limit["near"]:
            limits.append(Limit(attribute, 0.85 * wanted, 1.15 * wanted))
        elif limit["below"]:
            limits.append(Limit(attribute, 0, wanted))
        else:
            limits.append(Limit(attribute, wanted, math.inf))
        text = text.replace(limit[0], " ", 1)
    return text, limits
