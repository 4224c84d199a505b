"""Motors, propellers and batteries: what is known of them, and how people name them.

The functions here are those of `agentchat parts`. Each gives a dict of columns for every part concerned.
"""

import builtins
import os
from pathlib import Path
from typing import Any

PartRecords = builtins.list[dict[str, Any]]


def add(path: str | os.PathLike[str]) -> PartRecords:
    """Store the parts in a CSV file, all of them or none. Each replaces any of yours that has its name."""
    from agentchat.parts import own, spreadsheet

    parts = spreadsheet.read_sheet(Path(path)).parts
    own.add(parts)
    return [own.listed(part) for part in parts]


def list(query: str | None = None) -> PartRecords:
    """Your own parts, or with a query all the known parts that fit it, yours first."""
    from agentchat.parts import own

    return [own.listed(part) for part in own.matching(query)]


def remove(name: str) -> PartRecords:
    """Forget one of your own parts. Saved designs keep their copy of it."""
    from agentchat.parts import own

    return [own.listed(part) for part in own.remove(name)]
