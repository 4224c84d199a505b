"""Writing the current design to a file, never over an existing one without a yes."""

import os
import uuid
from pathlib import Path
from typing import Any

from agentchat.chat.handlers.context import Context
from agentchat.errors import AgentchatError

FORMATS = {"json": "tree", "stl": "mesh", "csv": "parts list"}


def save_design(context: Context, arguments: dict[str, Any]) -> None:
    from agentchat.designer.export import WRITERS

    design = context.current
    path, file_format = _destination(arguments, f"design_{design.number}")
    if os.path.lexists(path) and not context.may_replace:
        if not context.can_ask:
            raise AgentchatError(
                f"{path} already exists, so I left it alone. Save under another name, or remove it."
            )
        context.turn.awaiting = "replace"
        context.say(f"{path} already exists. Replace it? (yes or no)")
        return
    content = WRITERS[file_format](design.result.design)
    context.progress("Saving", None)  # the last moment to cancel
    try:
        _write(path, content, context.may_replace)
    except OSError as error:
        raise AgentchatError(f"Cannot write {path}: {error.strerror}.") from None
    context.say(f"Saved the {FORMATS[file_format]} of design {design.number} as {path}.")


def _destination(arguments: dict[str, Any], default_stem: str) -> tuple[Path, str]:
    text, named = arguments.get("path", ""), arguments.get("format")
    if "\0" in text:
        raise AgentchatError("A file name cannot hold a null character.")
    path = Path(os.path.expanduser(text))
    if text.endswith(("/", os.sep)) or os.path.isdir(path):
        path /= default_stem
    suffix = path.suffix.lower().removeprefix(".")
    if suffix in FORMATS and named not in (None, suffix):
        raise AgentchatError(f"{path} ends in .{suffix}, but you asked for {named}. Which do you mean?")
    if suffix in FORMATS:
        return path, suffix
    if suffix.isalpha() and not named:
        raise AgentchatError(f"I cannot write .{suffix} files. I can write .json, .stl and .csv.")
    return path if suffix.isalpha() else path.with_name(f"{path.name}.{named or 'json'}"), named or "json"


def _write(path: Path, content: bytes, may_replace: bool) -> None:
    """A write that fails leaves the old file whole, and no stump of a new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    target = path.with_name(f".{uuid.uuid4().hex}.partial") if may_replace else path
    stream = target.open("xb")
    try:
        with stream:
            stream.write(content)
        target.replace(path)
    except OSError:
        target.unlink()
        raise
