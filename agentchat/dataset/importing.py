"""Turns AircraftVerse's zips or folders into three JSON Lines files, reading only the trees and results."""

import gzip
import json
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePosixPath

from filelock import FileLock

from agentchat.dataset.splits import SPLITS, split_of
from agentchat.design.reading import MAX_TREE_CHARS
from agentchat.design.sources import TREE_FILES, Entry, entries, read_labelled
from agentchat.errors import AgentchatError
from agentchat.progress import Progress


def import_designs(
    paths: Iterable[Path], folder: Path, complain: Callable[[str], None], progress: Progress
) -> dict[str, int]:
    """Adds to what `folder` holds, leaving out repeats and bad records. Returns each split's new size."""
    new: dict[str, list[str]] = {split: [] for split in SPLITS}
    for count, entry in enumerate(entry for path in paths for entry in _entries(path)):
        progress(f"Read {count:,} designs", None)
        try:
            record = read_labelled(entry)
            new[split_of(record.design)].append(
                json.dumps({"design": record.design, "output": record.output}) + "\n"
            )
        except AgentchatError as error:
            complain(str(error))
    if not any(new.values()):
        raise AgentchatError("found no design with its results to import")
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".importing.lock"):
        return {split: _merge(folder / f"{split}.jsonl.gz", lines) for split, lines in new.items()}


def _merge(file: Path, lines: list[str]) -> int:
    if file.exists():
        try:
            with gzip.open(file, "rt") as stream:
                lines = [*stream, *lines]
        except (EOFError, ValueError, zlib.error, gzip.BadGzipFile):
            raise AgentchatError(f"{file} is damaged; move it aside and import again") from None
    if lines := list(dict.fromkeys(lines)):
        partial = file.with_name(f".{file.name}.partial")
        with gzip.open(partial, "wt", compresslevel=6) as stream:
            stream.writelines(lines)
        partial.replace(file)
    return len(lines)


def _entries(path: Path) -> Iterator[Entry]:
    if path.is_dir():
        found = sorted(
            {*path.rglob("*.zip"), *(file.parent for name in TREE_FILES for file in path.rglob(name))}
        )
        for member in found or [path]:
            yield from _zip_entries(member) if member.is_file() else entries([member])
    else:
        yield from _zip_entries(path) if path.suffix.lower() == ".zip" else entries([path])


def _zip_entries(path: Path) -> Iterator[Entry]:
    try:
        with zipfile.ZipFile(path) as archive:
            for member in map(PurePosixPath, archive.namelist()):
                if member.name == TREE_FILES[0]:
                    yield _zip_entry(archive, member, f"{path}: {member.parent}")
    except zipfile.BadZipFile as error:
        yield Entry(str(path), "", error=f"{error}; is its download complete?")


def _zip_entry(archive: zipfile.ZipFile, tree: PurePosixPath, origin: str) -> Entry:
    texts = []
    for member in (tree, tree.with_name("output.json")):
        try:
            with archive.open(str(member)) as stream:
                data = stream.read(MAX_TREE_CHARS + 1)
        except (KeyError, zipfile.BadZipFile, zlib.error, RuntimeError):
            return Entry(origin, "", error=f"{member.name} is missing or damaged")
        texts.append(data.decode(json.detect_encoding(data), errors="replace"))
    return Entry(origin, '{{"design": {}, "output": {}}}'.format(*texts))
