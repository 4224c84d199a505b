"""The user's own parts, kept in one file in the data folder."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from agentchat.errors import AgentchatError
from agentchat.files import write_file
from agentchat.locations import data_dir
from agentchat.parts.catalogue import real_catalogue
from agentchat.parts.estimates import part_from_json, part_to_json
from agentchat.parts.lookup import search
from agentchat.parts.records import PART_KINDS, Part

FORMAT_VERSION = 1
MOST_PARTS = 5000


def store_path() -> Path:
    return data_dir() / "parts.json"


def own_parts() -> tuple[Part, ...]:
    path = store_path()
    if not path.exists():
        return ()
    try:
        stored = json.loads(path.read_text(encoding="utf-8"))
        if stored["format_version"] > FORMAT_VERSION:
            raise AgentchatError("A newer agentchat wrote it.")
        return tuple(part_from_json(kind, data) for kind in PART_KINDS for data in stored[kind])
    except (OSError, ValueError, KeyError, TypeError, AgentchatError) as error:
        raise AgentchatError(
            f"Your parts in {path} cannot be read; mend or move that file. {error}"
        ) from None


def matching(query: str | None) -> list[Part]:
    """The user's own parts, or with a query every known part that fits it."""
    if not query:
        return list(own_parts())
    found = search(real_catalogue().with_parts(own_parts()), query, PART_KINDS)
    return [part for parts in found.values() for part in parts]


def listed(part: Part) -> dict[str, Any]:
    return {"kind": part.kind, **part.columns(), "source": part.source, "assumed": list(part.assumed)}


def add(parts: Iterable[Part]) -> list[Part]:
    """Stores them, and gives the different ones of the same names that they replace."""
    with _changing() as stored:
        replaced = []
        for part in parts:
            if stored.setdefault(_key(part), part) != part:
                replaced.append(stored[_key(part)])
                stored[_key(part)] = part
        if len(stored) > MOST_PARTS:
            raise AgentchatError(
                f"That would make {len(stored):,} parts of your own; the most is {MOST_PARTS:,}."
            )
    return replaced


def remove(name: str) -> list[Part]:
    """The name may be in any letter case, unless that leaves it unclear."""
    with _changing() as stored:
        found = [part for part in stored.values() if part.name == name]
        found = found or [part for part in stored.values() if part.name.casefold() == name.strip().casefold()]
        if len({part.name for part in found}) != 1:
            raise AgentchatError(f'You have no part called "{name}". `agentchat parts list` shows yours.')
        for part in found:
            del stored[_key(part)]
    return found


def _key(part: Part) -> tuple[str, str]:
    return part.kind, part.name


@contextmanager
def _changing() -> Iterator[dict[tuple[str, str], Part]]:
    """The stored parts, written back if the block ends well. Another program that changes them waits."""
    from filelock import FileLock

    path = store_path()
    with FileLock(path.with_suffix(".lock")):
        stored = {_key(part): part for part in own_parts()}
        yield stored
        by_kind = {kind: [part_to_json(p) for p in stored.values() if p.kind == kind] for kind in PART_KINDS}
        text = json.dumps({"format_version": FORMAT_VERSION, **by_kind}, indent=1)
        write_file(path, text.encode(), may_replace=True)
