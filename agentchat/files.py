"""Writing one file without losing what was there."""

import os
import shutil
import uuid
from pathlib import Path

from agentchat.errors import AgentchatError


def write_file(path: Path, content: bytes, may_replace: bool) -> None:
    """Replacing keeps the file's mode, and writes a link's target.

    A write that fails leaves the old file whole, and no stump of a new one.
    """
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not os.path.lexists(path):
            _create(path, content)
        elif may_replace:
            _replace(Path(os.path.realpath(path)), content)
        else:
            raise AgentchatError(f"{path} already exists, so I left it alone.")
    except OSError as error:
        raise AgentchatError(f"Cannot write {path}: {error.strerror}.") from None
    except ValueError:
        raise AgentchatError("A file name cannot hold a null character.") from None


def _create(path: Path, content: bytes, mode_of: Path | None = None) -> None:
    stream = path.open("xb")
    try:
        with stream:
            if mode_of:
                shutil.copymode(mode_of, path)  # before a private file's content is in it
            stream.write(content)
    except BaseException:
        path.unlink()
        raise


def _replace(target: Path, content: bytes) -> None:
    if not os.path.lexists(target):  # the target of a link
        return _create(target, content)
    if not target.is_file():
        raise AgentchatError(f"Cannot write {target}: it is not an ordinary file.")
    if not os.access(target, os.W_OK):
        raise AgentchatError(f"Cannot write {target}: it is read-only.")
    partial = target.with_name(f".{uuid.uuid4().hex}.partial")
    _create(partial, content, mode_of=target)
    try:
        return os.replace(partial, target)
    finally:
        partial.unlink(missing_ok=True)
