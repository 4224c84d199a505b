"""Trees that a message names by path, in place of a paste."""

import os
import re

from agentchat.chat import slash
from agentchat.design.sources import TREE_FILES

# Quoted, or with spaces escaped, as terminals write a file that is dropped on them.
PATH_WORD = re.compile(r"""(?<!\S)(?:"([^"\n]+)"|'([^'\n]+)'|`([^`\n]+)`|((?:\\ |\S)+))""")
TREE_SUFFIX = re.compile(r"\.jsonl?(\.gz)?$", re.I)


def cut_tree_paths(message: str) -> tuple[list[str], str]:
    """The paths in the message that could hold a tree, and the message with "this design" in their place."""
    paths: list[str] = []
    if _names_tree(whole := message.strip()) and os.path.exists(whole):  # a bare path may hold spaces
        return [whole], ""

    def cut(match: re.Match[str]) -> str:
        word = match[match.lastindex or 0]
        path = word.rstrip("?!.,;:") or word
        if not _names_tree(file := os.path.expanduser(path.replace("\\ ", " ").removeprefix("@"))):
            return match[0]
        paths.append(file)
        return ("" if is_command else "this design") + word[len(path) :]

    is_command = slash.is_command(message)
    rest = PATH_WORD.sub(cut, message)
    return paths, "" if rest.strip() == "this design" else rest


def _names_tree(path: str) -> bool:
    if TREE_SUFFIX.search(path):
        return bool(TREE_SUFFIX.sub("", path))
    return path.strip(".") != "" and any(os.path.isfile(os.path.join(path, name)) for name in TREE_FILES)
