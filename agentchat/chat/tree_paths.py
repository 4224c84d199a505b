"""Trees that a message names by path, in place of a paste."""

import itertools
import os
import re
from collections.abc import Mapping
from typing import NamedTuple

from agentchat.design.grammar import Tree
from agentchat.design.reading import MAX_TREES_A_MESSAGE
from agentchat.design.sources import TREE_FILES, entries
from agentchat.errors import AgentchatError

# Quoted, or with spaces escaped, as terminals write a file that is dropped on them.
PATH_WORD = re.compile(r"""(?<!\S)(?:"([^"\n]+)"|'([^'\n]+)'|`([^`\n]+)`|((?:\\ |\S)+))""")
TREE_SUFFIX = re.compile(r"\.jsonl?(\.gz)?$", re.I)
# What follows the first path of "save a.json as b.json", and of "save a.json as a mesh".
OTHER_FILE = re.compile(r"\s+(?:(?:as|to|into)\s+)?\S+\.(?:json|stl|csv|html?)\b", re.I)
OTHER_FORM = re.compile(r"\s+(?:as|to|into)\s", re.I)
SAVING = re.compile(r"\b(?:sav|export|writ|stor)", re.I)
STAND_IN = "this design"  # what the router reads in place of a path


class TreePathWord(NamedTuple):
    start: int
    end: int  # before any punctuation that ends the sentence
    typed: str  # without its quotes
    file: str
    is_surely_read: bool  # otherwise it may be where to save


def find_tree_paths(message: str) -> list[TreePathWord]:
    """The paths in a message that could hold a tree. A new file after a word of saving cannot."""
    whole = message.strip()
    if _names_tree(whole) and os.path.exists(whole):  # a bare path may hold spaces
        return [TreePathWord(0, len(message), whole, whole, is_surely_read=True)]
    found = []
    for match in PATH_WORD.finditer(message):
        word = match[match.lastindex or 0]
        typed = word.rstrip("?!.,;:") or word
        file = expanded(typed.replace("\\ ", " ").removeprefix("@"))
        if _names_tree(file):
            end = match.end() - (len(word) - len(typed)) if word == match[0] else match.end()
            exists = os.path.exists(file)
            is_read = bool(OTHER_FILE.match(message, end) or (exists and OTHER_FORM.match(message, end)))
            if exists or is_read or not SAVING.search(message, 0, match.start()):
                found.append(TreePathWord(match.start(), end, typed, file, is_read))
    return found


def read_trees(paths: list[TreePathWord]) -> list[Tree]:
    found = list(itertools.islice(entries(path.file for path in paths), MAX_TREES_A_MESSAGE + 1))
    if len(found) > MAX_TREES_A_MESSAGE:
        raise AgentchatError(
            f"A message can name {MAX_TREES_A_MESSAGE} trees; `agentchat evaluate` takes any number."
        )
    return [entry.tree(allow_masks=True) for entry in found]


def without_paths(message: str, stand_ins: Mapping[TreePathWord, str]) -> str:
    for path in sorted(stand_ins, reverse=True):
        message = message[: path.start] + stand_ins[path] + message[path.end :]
    return "" if stand_ins and message.strip().strip("#*:?!. ") == STAND_IN else message


def expanded(path: str) -> str:
    """With `~` and variables replaced, as a shell would."""
    return path if "\0" in path else os.path.expanduser(os.path.expandvars(path))


def _names_tree(path: str) -> bool:
    if TREE_SUFFIX.search(path):
        return bool(TREE_SUFFIX.sub("", path))
    return path.strip(".") != "" and any(os.path.isfile(os.path.join(path, name)) for name in TREE_FILES)
