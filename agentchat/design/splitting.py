"""Splitting a stream of text into one piece for each design, in bounded memory."""

import itertools
import json
import re
from collections.abc import Iterator
from typing import NamedTuple, TextIO

from agentchat.design.reading import MAX_TREE_CHARS, read_json, value_end
from agentchat.design.sequence import is_sequence
from agentchat.errors import AgentchatError

SNIFFED_LINES = 20
WHOLE_TREE_LINE = re.compile(r"(?=.*?node_type)[{\[].*[}\]]\s*")
NO_RECORD = re.compile(r"\s*($|#|//|```)")
ARRAY_START = re.compile(r"\s*\[\s*($|[{\[#/])")
SEQUENCE_START = re.compile(r"\[\s*+\{[^{},]*+\}")  # its first object has one key
BETWEEN_ITEMS = re.compile(r"(?:[\s,\u200b\ufeff]++|(?://|#|```)[^\n]*+|/\*(?s:.*?)\*/)*+")


class Piece(NamedTuple):
    place: str  # "line 3" or "item 3"; empty for a stream's only design
    text: str


def pieces(stream: TextIO, is_named_as_lines: bool, is_pipe: bool) -> Iterator[Piece]:
    """JSON Lines, an array, or trees in prose. A pipe is never kept waiting for a second line."""
    lines = iter(lambda: stream.readline(MAX_TREE_CHARS + 1), "")
    head = _up_to_first_record(lines)
    first = head[-1] if head else ""
    is_array = ARRAY_START.match(first) and not SEQUENCE_START.match(first)
    if not is_array and (is_named_as_lines or _looks_like_lines(head, lines, 1 if is_pipe else 2)):
        yield from _line_pieces(itertools.chain(head, lines))
        return
    text = "".join(head) + stream.read(MAX_TREE_CHARS + 1)
    if len(text) > MAX_TREE_CHARS and first.lstrip().startswith(("[", "{")):
        for number, item in enumerate(_items(text, stream), 1):
            yield Piece(f"item {number}", item)
    else:
        yield from _document_pieces(text)


def _up_to_first_record(lines: Iterator[str]) -> list[str]:
    head = []
    for line in itertools.islice(lines, SNIFFED_LINES):
        head.append(line)
        if len(line) > MAX_TREE_CHARS or not NO_RECORD.match(line):
            break
    return head


def _looks_like_lines(head: list[str], lines: Iterator[str], whole_trees: int) -> bool:
    """Reads on into `head` until that many lines each hold a whole tree."""
    if any(line.startswith("```") for line in head):
        return False
    while head and len(head) < SNIFFED_LINES and len(head[-1]) <= MAX_TREE_CHARS:
        if head[-1].startswith("```"):
            return False
        if WHOLE_TREE_LINE.fullmatch(head[-1]):
            whole_trees -= 1
        if not whole_trees or not (line := next(lines, "")):
            break
        head.append(line)
    return not whole_trees


def _line_pieces(lines: Iterator[str]) -> Iterator[Piece]:
    number, is_new_line = 0, True
    for line in lines:
        if is_new_line:
            number += 1
            if not NO_RECORD.match(line):
                yield Piece(f"line {number}", line)
        is_new_line = line.endswith("\n")  # the rest of an overlong line is skipped


def _document_pieces(text: str) -> Iterator[Piece]:
    """One tree, or several in an array or in prose."""
    data = read_json(text)
    if not _is_array(data) or len(data) < 2:
        yield Piece("", text)
        return
    items = (item for value in data for item in (value if _is_array(value) and value else [value]))
    for number, item in enumerate(items, 1):
        yield Piece(f"item {number}", json.dumps(item))


def _is_array(value: object) -> bool:
    return isinstance(value, list) and not is_sequence(value)


def _items(text: str, stream: TextIO) -> Iterator[str]:
    """The items of arrays, or values that follow one another, in `text` and then the rest of the stream."""
    position, is_in_array = 0, False
    while True:
        if len(text) - position <= MAX_TREE_CHARS and (more := stream.read(2 * MAX_TREE_CHARS)):
            text, position = text[position:] + more, 0
        if (gap := BETWEEN_ITEMS.match(text, position)) and gap[0]:
            position = gap.end()
        elif position == len(text):
            break
        elif is_in_array and text[position] == "]":
            position, is_in_array = position + 1, False
        elif not is_in_array and text[position] == "[" and not SEQUENCE_START.match(text, position):
            position, is_in_array = position + 1, True
        else:
            end = value_end(text, position)
            yield text[position:end]
            if end is None:  # cut off or too large, which reading that piece reports
                return
            position = end
    if is_in_array:
        raise AgentchatError("the array is cut off: it has no closing bracket")
