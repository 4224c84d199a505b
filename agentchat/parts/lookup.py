"""From a user's words for a part ("18x8", "6000mAh 6S", "AT3530") to the parts that they mean."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from agentchat.errors import AgentchatError
from agentchat.parts.catalogue import Catalogue
from agentchat.parts.described import described_part, missing_columns
from agentchat.parts.description import KIND_WORDS, spelling, without_kind
from agentchat.parts.estimates import part_from_columns
from agentchat.parts.matching import SIZES, distance, most_typical_first, with_names, with_numbers
from agentchat.parts.notation import SUPERLATIVES, describe
from agentchat.parts.records import PART_KINDS

LEAST_LIKENESS = 50  # of 100, for a name to be offered as near
Words = str | Mapping[str, Any]  # what a user calls a part, or its columns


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
        # An unknown maker's part of a known size is much like any other of that size.
        if (
            said.columns
            and missing_columns(kind, said)
            and (found := with_numbers(catalogue.of(kind).values(), said))
        ):
            return tuple(most_typical_first(found))
        if said.columns:
            return (described_part(kind, said, words),)
    raise AgentchatError(f'No known {kind} matches "{words}".{_nearest(catalogue, [kind], words)}')


def find_parts(catalogue: Catalogue, kind: str, words: str) -> list[Any]:
    """Every known part of this kind that fits all of the words; an exact name fits only itself."""
    parts = catalogue.of(kind).values()
    if named := part_named(catalogue, kind, words):
        if getattr(named, "source", "") != "standard":
            return [named]
        # A standard size's name is a size, which the user's own parts may have too.
        return [*with_numbers((part for part in parts if part.source == "own"), describe(kind, words)), named]
    if not spelling(words):
        return []
    said = describe(kind, words)
    found = with_names(with_numbers(parts, said), said)
    if said.superlative and found:
        pick, attribute = SUPERLATIVES[said.superlative]
        return [pick(found, key=lambda part: getattr(part, attribute or SIZES.get(kind, "mass_kg"), 0))]
    return most_typical_first(found) if catalogue.takes_any_part and kind in PART_KINDS else found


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
    return exact or names.get(spelling(words)) or names.get(spelling(without_kind(kind, words)))


@lru_cache(maxsize=32)
def _names(catalogue: Catalogue, kind: str) -> dict[str, Any]:
    """Labels come last and win, since a few of AircraftVerse's names belong to another part."""
    parts = catalogue.of(kind).values()
    names = {}
    if kind == "propeller" and not catalogue.takes_any_part:  # all are APC's, so people leave that out
        names = {spelling(part.label).removeprefix("apc"): part for part in parts}
    names |= {spelling(part.name): part for part in parts}
    names |= {spelling(getattr(part, "label", "")): part for part in parts}
    names.pop("", None)
    return names


def _nearest(catalogue: Catalogue, kinds: Sequence[str], words: str) -> str:
    """Nearest by the numbers where the words have any, and else by the spelling."""
    from rapidfuzz import fuzz, process

    if not spelling(words):
        return ""
    for kind in kinds:
        said = describe(kind, words)
        if said.columns and (len(kinds) == 1 or not said.name_pieces()):
            parts = sorted(catalogue.of(kind).values(), key=lambda part: distance(part, said))
            return f" Nearest: {', '.join(part.label for part in parts[:3])}."
    names = [getattr(part, "label", part.name) for kind in kinds for part in catalogue.of(kind).values()]
    matches = process.extract(
        words, names, scorer=fuzz.WRatio, processor=spelling, limit=3, score_cutoff=LEAST_LIKENESS
    )
    return f" Nearest: {', '.join(match[0] for match in matches)}." if matches else ""
