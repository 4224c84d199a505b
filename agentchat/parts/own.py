"""The user's own parts, kept in one file in the data folder."""

import json
from pathlib import Path

from agentchat.errors import AgentchatError
from agentchat.locations import data_dir
from agentchat.parts.estimates import part_from_json
from agentchat.parts.records import PART_KINDS, Part

FORMAT_VERSION = 1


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
