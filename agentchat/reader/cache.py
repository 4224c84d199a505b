"""The router's GGUF in the user's cache: built once, and again if it is damaged or out of date."""

import hashlib
import zlib
from pathlib import Path

from filelock import AcquireReturnProxy, FileLock, Timeout

from agentchat.errors import AgentchatError
from agentchat.locations import cache_dir
from agentchat.progress import Progress
from agentchat.reader.adapter import Adapter


def router_gguf(adapter: Adapter, progress: Progress) -> Path:
    """The file is named `<adapter's hash>-<its own checksum>.gguf`, so its name vouches for it."""
    key = hashlib.sha256(adapter.path.read_bytes()).hexdigest()[:16]
    folder = cache_dir() / "router"
    if path := _find_intact(folder, key):
        return path

    from agentchat.reader.convert import write_gguf
    from agentchat.reader.download import download_base

    try:
        folder.mkdir(parents=True, exist_ok=True)
        with _wait_for_lock(folder, progress):
            if path := _find_intact(folder, key):  # Another first run built it meanwhile.
                return path
            partial = folder / "building.partial"
            try:
                write_gguf(download_base(adapter.base, progress), adapter, partial, progress)
                _remove_stale(folder, key)
                return partial.replace(folder / _name(partial, key))
            finally:
                partial.unlink(missing_ok=True)
    except OSError as error:
        raise AgentchatError(
            f"Could not build the router in {folder}: {error.strerror or error}. "
            "It needs 400 MB; AGENTCHAT_HOME moves it elsewhere."
        ) from error


def _remove_stale(folder: Path, key: str) -> None:
    """The newest of another adapter stays, so that going back and forth with `--router` builds nothing."""
    for damaged in folder.glob(f"{key}-*.gguf"):
        damaged.unlink()
    for old in sorted(folder.glob("*.gguf"), key=lambda path: path.stat().st_mtime)[:-1]:
        old.unlink()


def _name(path: Path, key: str) -> str:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return f"{key}-{checksum:08x}.gguf"


def _find_intact(folder: Path, key: str) -> Path | None:
    # Checked on every load, because llama.cpp runs damaged weights without complaint.
    return next((path for path in folder.glob(f"{key}-*.gguf") if path.name == _name(path, key)), None)


def _wait_for_lock(folder: Path, progress: Progress) -> AcquireReturnProxy:
    lock = FileLock(folder / "building.lock")
    while True:
        try:
            return lock.acquire(timeout=0.2)
        except Timeout:
            progress("Waiting for another agentchat to build the router", None)
