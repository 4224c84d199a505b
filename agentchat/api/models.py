"""Models stay loaded between calls."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from agentchat.api.arguments import Location, optional_path

if TYPE_CHECKING:
    from agentchat.designer.designer import Designer


def designer(model: Location | None, fit: Location | None = None) -> "Designer":
    """AGENT loads once, and again only if its folder changes."""
    folder = optional_path(model)
    changed = tuple(file.stat().st_mtime_ns for file in folder.glob("*.safetensors")) if folder else ()
    return _designer(folder, optional_path(fit), changed)


@lru_cache(maxsize=2)
def _designer(folder: Path | None, fit: Path | None, changed_ns: tuple[int, ...]) -> "Designer":
    from agentchat.designer.designer import Designer

    return Designer(folder, fit)
