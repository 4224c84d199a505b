"""Finding and parsing design trees in text as people really paste and save it."""

import json
import re
from collections.abc import Iterator
from typing import Any

from agentchat.design.grammar import MAX_DEPTH, Tree
from agentchat.design.sequence import from_sequence, is_sequence
from agentchat.design.tree import TreePath
from agentchat.design.validation import TreeError, quote, validate
from agentchat.errors import AgentchatError

MAX_TREE_CHARS = 1_000_000
MAX_TREES_A_MESSAGE = 20
MAX_BRACKETS = 2 * MAX_DEPTH + 16  # nesting that no valid tree reaches, however it is wrapped
MAX_STRAY_BRACES = 4  # unclosed ones in the prose before a tree

TOKEN = re.compile(
    r"""(?P<json_string>"(?:[^"\\\n]|\\.)*+"(?!\w))
      | (?P<string>'(?:[^'\\\n]|\\.)*+' | [“”„"][^“”"\n]{0,200}+[“”"] | [‘’][^‘’\n]{0,200}+[‘’])
      | (?P<comment>(?://|\#)[^\n]* | /\*(?s:.*?)(?:\*/|\Z))
      | (?P<word><mask> | \? | [A-Za-z_]\w*)
      | (?P<number>-?\d[\d.]*(?:[eE][-+]?\d+)?)
      | (?P<space>[\s\u200b\ufeff]+)
      | (?P<other>.)""",
    re.VERBOSE,
)
OPENING = re.compile(
    r"""(?:\[\s*+)?\{(?:[\s\u200b]|(?://|\#)[^\n]{0,200}+|/\*.{0,200}?\*/){0,400}+["'“”„‘’]?\w+["'“”‘’]?\s*:"""
)
TREE_KEY = re.compile(r"""\b(?:hub|node_type|generator_version|fuselageWithComponents)["'“”‘’]?\s*:""")
WORDS = {"True": "true", "False": "false", "None": "null", "nan": "NaN", "inf": "Infinity"}
LITERALS = {*WORDS.values()}
PLAIN_DECODER = json.JSONDecoder()


def read_tree(text: str, allow_masks: bool = False) -> Tree:
    """The one tree in the text."""
    return tree_from(read_json(text), allow_masks)


def read_json(text: str) -> Any:
    """The JSON value that holds the text's tree, still wrapped and unchecked."""
    _check_size(text)
    try:
        return STRICT_DECODER.decode(text)
    except (ValueError, RecursionError):
        values = [value for _, _, value in _find(text)]
    if not values:
        raise AgentchatError(
            'no design tree found: expected a JSON object with "hub" and "fuselageWithComponents"'
        )
    return values[0] if len(values) == 1 else values


def tree_from(data: Any, allow_masks: bool = False) -> Tree:
    """The tree in a parsed value: bare, under `design`, or as a sequence."""
    if isinstance(data, dict) and "design" in data and "hub" not in data:
        data = data["design"]
    if is_sequence(data):
        data = from_sequence(data)
    elif isinstance(data, list) and len(data) == 1 and isinstance(data[0], dict):
        return tree_from(data[0], allow_masks)
    elif isinstance(data, list) and data and all(isinstance(item, dict) for item in data):
        raise AgentchatError(f"found {len(data)} trees where one was expected")
    return validate(data, allow_masks)


def cut_trees(message: str) -> tuple[list[Tree], str]:
    """The trees in a message, masks allowed, and the words around them."""
    _check_size(message)
    trees, words, position = [], [], 0
    for start, end, value in _find(message):
        is_array = isinstance(value, list) and not is_sequence(value)
        trees += [tree_from(item, allow_masks=True) for item in (value if is_array else [value])]
        if len(trees) > MAX_TREES_A_MESSAGE:
            raise AgentchatError(
                f"a message can hold {MAX_TREES_A_MESSAGE} trees; `agentchat evaluate` takes any number"
            )
        words.append(message[position:start])
        position = end
    if not trees:
        return [], message
    prose = re.sub(r"```\w*", " ", " ".join([*words, message[position:]]))
    return trees, " ".join(prose.split())


def value_end(text: str, start: int) -> int | None:
    """Where the value at `start` ends, be it strict JSON or not. None if the text ends first."""
    try:
        return PLAIN_DECODER.raw_decode(text, start)[1]
    except (ValueError, RecursionError):
        if text[start] not in "{[":
            raise AgentchatError(f"expected a design tree, got {quote(text[start : start + 20])}") from None
    _, end, open_path = _to_strict_json(text, start)
    return end if open_path is None else None


def _check_size(text: str) -> None:
    if len(text) > MAX_TREE_CHARS:
        raise AgentchatError(f"too large: the limit for one tree or message is {MAX_TREE_CHARS:,} characters")


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        for key, value in pairs:
            if found[key] is not value and found[key] != value:
                raise AgentchatError(
                    f"the field {quote(key)} is given twice in one object, with different values"
                )
    return found


STRICT_DECODER = json.JSONDecoder(object_pairs_hook=_without_duplicates)


def _find(text: str) -> Iterator[tuple[int, int, Any]]:
    """Start, end and value of each bracketed stretch that holds a tree."""
    position = 0
    unclosed: list[TreePath] = []
    while len(unclosed) <= MAX_STRAY_BRACES and (opening := OPENING.search(text, position)):
        start = opening.start()
        strict, end, open_path = _to_strict_json(text, start)
        if not TREE_KEY.search(text, start, end):
            position = end
        elif open_path is None:
            yield start, end, _parse(strict, first_line=text.count("\n", 0, start))
            position, unclosed = end, []
        else:
            unclosed.append(open_path)
            position = opening.end()
            if TREE_KEY.search(opening[0]) or '"' in opening[0]:  # a tree's own brace, not one of the prose
                break
    if unclosed:
        raise TreeError(unclosed[-1], "the tree is cut off here, or a closing brace is missing")


def _to_strict_json(text: str, start: int) -> tuple[str, int, TreePath | None]:
    """Rewrites the bracketed value at `start`. Also gives its end, and the path left open if it has none."""
    pieces: list[str] = []
    keys: list[str] = []  # the latest key at each open bracket
    last = 0  # index of the last piece that is not blank
    for token in TOKEN.finditer(text, start):
        kind, piece = token.lastgroup, token[0]
        if kind in ("space", "comment"):
            pieces.append(" " + "\n" * piece.count("\n"))  # line numbers stay right
            continue
        if kind == "string":
            piece = json.dumps(piece[1:-1].replace("\\'", "'"))
        elif kind == "word":
            piece = WORDS.get(piece, piece)
            piece = piece if piece in LITERALS else f'"{piece}"'
        elif piece in ("{", "["):
            keys.append("")
            if len(keys) > MAX_BRACKETS:
                raise TreeError(tuple(filter(None, keys))[:3], f"nested more than {MAX_DEPTH} deep")
        elif piece == ":":
            keys[-1] = pieces[last].strip('"')[:40]
        elif piece in ("}", "]"):
            if pieces[last] == ",":
                pieces[last] = ""
            keys.pop()
        last = len(pieces)
        pieces.append(piece)
        if not keys:
            return "".join(pieces), token.end(), None
    return "".join(pieces), len(text), tuple(filter(None, keys))


def _parse(strict: str, first_line: int) -> Any:
    try:
        return STRICT_DECODER.decode(strict)
    except json.JSONDecodeError as error:
        path = _to_strict_json(strict[: error.pos], 0)[2] or ()
        raise TreeError(path, f"not valid JSON on line {first_line + error.lineno}: {error.msg}") from None
    except ValueError:  # Python refuses integers of thousands of digits
        raise TreeError((), "a number is far too long") from None
