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
from agentchat.design.reading import MAX_TREE_CHARS, read_json, tree_from
from agentchat.design.sequence import is_sequence
from agentchat.errors import AgentchatError

TREE_FILES = ("design_tree.json", "design_seq.json")
LINES_SUFFIXES = {".jsonl", ".ndjson"}
SNIFFED_LINES = 20
WHOLE_TREE_LINE = re.compile(r"(?=.*?node_type)[{\[].*[}\]]\s*")
NO_RECORD = re.compile(r"\s*($|#|//|```)")
MAX_PLAUSIBLE_MASS_KG = 1000  # a few AircraftVerse labels record tonnes


class Entry(NamedTuple):
    """One design's text, not yet parsed, so that worker processes can share the parsing."""

    origin: str  # the file, and the line in JSON Lines
    text: str
    in_batch: bool = False  # a line of JSON Lines, or one design of a folder of designs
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
            yield from _guarded("standard input", _stream_entries(sys.stdin.buffer, "standard input", None))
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
    except (OSError, EOFError, zlib.error) as error:
        yield Entry(origin, "", count > 0, getattr(error, "strerror", None) or str(error))
    else:
        if not count:
            yield Entry(origin, "", error="holds no design")


def _path_entries(path: Path) -> Iterator[Entry]:
    if not path.is_dir():
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as stream:
            yield from _stream_entries(
                stream, str(path), bool(LINES_SUFFIXES & {*map(str.lower, path.suffixes)})
            )
    elif file := next((path / name for name in TREE_FILES if (path / name).is_file()), None):
        yield from (entry._replace(folder=path) for entry in entries([file]))
    else:
        members = [member for member in sorted(path.iterdir(), key=_natural_order) if _holds_designs(member)]
        yield from (entry._replace(in_batch=True) for entry in entries(members))


def _holds_designs(path: Path) -> bool:
    if path.is_dir():
        return any((path / name).is_file() for name in TREE_FILES)
    return not path.name.startswith(".") and bool(
        {".json", *LINES_SUFFIXES} & {*map(str.lower, path.suffixes)}
    )


def _natural_order(path: Path) -> list[str]:
    return [piece.zfill(20) for piece in re.split(r"(\d+)", path.name)]


def _stream_entries(stream: Any, origin: str, named_as_lines: bool | None) -> Iterator[Entry]:
    """`named_as_lines` is None for a pipe, which has no name and must not be kept waiting."""
    encoding = json.detect_encoding(stream.peek(4)[:4])
    text = io.TextIOWrapper(stream, encoding, errors="replace")
    lines = iter(lambda: text.readline(MAX_TREE_CHARS + 1), "")
    head = list(itertools.islice(lines, 1))
    is_array = "".join(head).strip() == "["  # whatever the file's name
    if is_array or not (named_as_lines or _looks_like_lines(head, lines, 1 if named_as_lines is None else 2)):
        yield from _document_entries(origin, "".join(head) + text.read(MAX_TREE_CHARS + 1))
        return
    number, is_continued = 0, False
    for line in itertools.chain(head, lines):
        number += not is_continued
        if not is_continued and not NO_RECORD.match(line):
            yield Entry(f"{origin}, line {number}", line, in_batch=True)
        is_continued = not line.endswith("\n")  # the rest of an overlong line is skipped


def _looks_like_lines(head: list[str], lines: Iterator[str], whole_trees: int) -> bool:
    """Reads on into `head` until that many lines each hold a whole tree."""
    while (
        head
        and len(head) < SNIFFED_LINES
        and not head[-1].startswith("```")
        and len(head[-1]) <= MAX_TREE_CHARS
    ):
        whole_trees -= bool(WHOLE_TREE_LINE.fullmatch(head[-1]))
        if not whole_trees or not (line := next(lines, "")):
            break
        head.append(line)
    return not whole_trees


def _document_entries(origin: str, text: str) -> Iterator[Entry]:
    """One tree, or several in an array or in prose."""
    try:
        data = read_json(text)
    except AgentchatError as error:
        yield Entry(origin, "", error=str(error))
        return
    if isinstance(data, list) and len(data) > 1 and not is_sequence(data):
        yield from (
            Entry(f"{origin}, item {n}", json.dumps(item), in_batch=True) for n, item in enumerate(data, 1)
        )
    else:
        yield Entry(origin, text)
