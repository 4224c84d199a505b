"""A design tree as JSON, with what changed picked out."""

import json
from collections.abc import Collection, Iterator

from rich.text import Text

from agentchat.design.grammar import Tree
from agentchat.design.tree import TreePath
from agentchat.views import styles

INDENT = "  "
CHANGED_MARK = "▌"  # so that a change shows without colour too


def tree_view(tree: Tree, changed: Collection[TreePath] = ()) -> Text:
    """With nothing changed it is plain JSON; otherwise a margin marks the changed leaves."""
    view = Text(overflow="fold")
    for path, line in [((), Text("{")), *_lines(tree, ()), ((), Text("}"))]:
        if path in changed:
            line = Text(f"{CHANGED_MARK} {line.plain}", styles.CHANGED)
        elif changed:
            line.pad_left(2)
        view.append_text(line).append("\n")
    view.rstrip()
    return view


def _lines(node: Tree, parent: TreePath) -> Iterator[tuple[TreePath, Text]]:
    """`json.dumps` writes control codes as escapes, so no name can act on the terminal."""
    indent = INDENT * (len(parent) + 1)
    for position, (key, value) in enumerate(node.items(), 1):
        path, comma = (*parent, key), "," if position < len(node) else ""
        start = Text.assemble(indent, (json.dumps(key), "blue"), ": ")
        if isinstance(value, dict):
            yield path, start.append("{")
            yield from _lines(value, path)
            yield (), Text(f"{indent}}}{comma}")
        else:
            style = styles.GOOD if isinstance(value, str) else styles.AGENT
            yield path, start.append(json.dumps(value), style).append(comma)
