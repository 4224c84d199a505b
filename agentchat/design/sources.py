"""Streaming designs from files, folders, JSON Lines and standard input."""

import gzip
import io
import itertools
import json
import math
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from agentchat.design.figures import LABEL_NAMES
from agentchat.design.grammar import Tree
from agentchat.design.reading import read_json, tree_from
from agentchat.design.splitting import pieces
from agentchat.errors import AgentchatError

TREE_FILES = ("design_tree.json", "design_seq.json")
LINES_SUFFIXES = {".jsonl", ".ndjson"}
MAX_PLAUSIBLE_MASS_KG = 1000  # a few AircraftVerse labels record tonnes


class Entry(NamedTuple):
    """One design's text, not yet parsed, so that worker processes can share the parsing."""

    origin: str  # the file, and the line or item in it
    text: str
    in_batch: bool = False  # one of the designs in a file or a folder
    error: str = ""  # why it could not be read
    folder: Path | None = None  # the AircraftVerse design folder that it came from

    def tree(self, allow_masks: bool = False) -> Tree:
        """Raises AgentchatError, with the origin in the message."""
        return self.parse(allow_masks)[0]

    def parse(self, allow_masks: bool = False) -> tuple[Tree, Any]:
        """The tree and the JSON value around it."""
        try:
            if self.error:
                raise AgentchatError(self.error)
            data = read_json(self.text)
            return tree_from(data, allow_masks), data
        except AgentchatError as error:
            raise AgentchatError(f"{self.origin}: {error}") from None


class Labelled(NamedTuple):
    design: Tree
    figures: dict[str, float]  # under our names; a corrupt mass is left out
    output: dict[str, Any]  # AircraftVerse's output.json, or our `scores`


def entries(paths: Iterable[str | Path]) -> Iterator[Entry]:
    """Never raises: what cannot be read becomes an entry whose `tree()` does."""
    for path in paths:
        if str(path) == "-":
            found = _stream_entries(sys.stdin.buffer, "standard input", is_named_as_lines=False, is_pipe=True)
            yield from _guarded("standard input", found)
        else:
            yield from _guarded(str(path), _path_entries(Path(path)))


def read_one(path: str | Path, allow_masks: bool = False) -> Tree:
    first, *others = itertools.islice(entries([path]), 2)
    if others:
        raise AgentchatError(f"{path}: holds several designs where one was expected")
    return first.tree(allow_masks)


def labelled(paths: Iterable[str | Path]) -> Iterator[Labelled]:
    """Designs with their results. Raises at the first bad record, naming its file and line."""
    return map(read_labelled, entries(paths))


def read_labelled(entry: Entry) -> Labelled:
    tree, data = entry.parse()
    output = _output(entry, data)
    figures = {}
    for name, label in LABEL_NAMES.items():
        value = output.get(label, output.get(name))
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < math.inf:
            raise AgentchatError(f'{entry.origin}: the results need "{label}", a number of 0 or more')
        figures[name] = float(value)
    if figures["mass_kg"] > MAX_PLAUSIBLE_MASS_KG:
        del figures["mass_kg"]
    return Labelled(tree, figures, output)


def _output(entry: Entry, data: Any) -> dict[str, Any]:
    if entry.folder:
        try:
            output = json.loads((entry.folder / "output.json").read_bytes())
        except (OSError, ValueError) as error:
            raise AgentchatError(f"{entry.folder}: cannot read output.json: {error}") from None
    else:
        output = data.get("output", data.get("scores")) if isinstance(data, dict) else None
    if not isinstance(output, dict):
        raise AgentchatError(f'{entry.origin}: no results; expected {{"design": …, "output": …}}')
    return output


def _guarded(origin: str, found: Iterator[Entry]) -> Iterator[Entry]:
    count = 0
    try:
        for entry in found:
            count += 1
            yield entry
    except (AgentchatError, OSError, EOFError, zlib.error) as error:
        yield Entry(origin, "", count > 0, getattr(error, "strerror", None) or str(error))
    else:
        if not count:
            yield Entry(origin, "", error="holds no design")


def _path_entries(path: Path) -> Iterator[Entry]:
    if not path.is_dir():
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as stream:
            yield from _stream_entries(stream, str(path), _has_suffix(path, LINES_SUFFIXES), is_pipe=False)
    elif file := next((path / name for name in TREE_FILES if (path / name).is_file()), None):
        yield from (entry._replace(folder=path) for entry in entries([file]))
    else:
        members = [member for member in sorted(path.iterdir(), key=_natural_order) if _holds_designs(member)]
        yield from (entry._replace(in_batch=True) for entry in entries(members))


def _holds_designs(path: Path) -> bool:
    if path.is_dir():
        return any((path / name).is_file() for name in TREE_FILES)
    return not path.name.startswith(".") and _has_suffix(path, {".json", *LINES_SUFFIXES})


def _has_suffix(path: Path, suffixes: set[str]) -> bool:
    return any(suffix.lower() in suffixes for suffix in path.suffixes)


def _natural_order(path: Path) -> list[str]:
    return [piece.zfill(20) for piece in re.split(r"(\d+)", path.name)]


def _stream_entries(stream: Any, origin: str, is_named_as_lines: bool, is_pipe: bool) -> Iterator[Entry]:
    text = io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)[:4]), errors="replace")
    for place, piece in pieces(text, is_named_as_lines, is_pipe):
        yield Entry(f"{origin}, {place}", piece, in_batch=True) if place else Entry(origin, piece)
