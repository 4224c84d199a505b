"""Trees that a message names by path, in place of a paste."""

import os
import re

from agentchat.design.grammar import Tree
from agentchat.design.sources import TREE_FILES, read_one

# Quoted, or with spaces escaped, as terminals write a file that is dropped on them.
PATH_WORD = re.compile(r"""(?<!\S)(?:"([^"\n]+)"|'([^'\n]+)'|`([^`\n]+)`|((?:\\ |\S)+))""")
TREE_SUFFIX = re.compile(r"\.jsonl?(\.gz)?$", re.I)


def cut_tree_paths(message: str) -> tuple[list[Tree], str]:
    """The trees in the files that the message names, and the message with "this design" in their place."""
    trees: list[Tree] = []
    if _names_tree(whole := message.strip()) and os.path.exists(whole):  # a bare path may hold spaces
        return [read_one(whole, allow_masks=True)], ""

    def cut(match: re.Match[str]) -> str:
        word = match[match.lastindex or 0]
        path = word.rstrip("?!.,;:") or word
        if not _names_tree(file := os.path.expanduser(path.replace("\\ ", " ").removeprefix("@"))):
            return match[0]
        trees.append(read_one(file, allow_masks=True))
        return "this design" + word[len(path) :]

    rest = PATH_WORD.sub(cut, message)
    return trees, "" if rest.strip() == "this design" else rest


def _names_tree(path: str) -> bool:
    if TREE_SUFFIX.search(path):
        return bool(TREE_SUFFIX.sub("", path))
    return path.strip(".") != "" and any(os.path.isfile(os.path.join(path, name)) for name in TREE_FILES)
