"""Writing a tree one value at a time, in file order, so that whatever is written is grammatical."""

from typing import Any, NamedTuple

from agentchat.design.grammar import NODES, ROOT, Child, Choice, Field, Group, Number, Text, Tree
from agentchat.design.tree import TreePath, from_leaves


class Blank(NamedTuple):
    """A value still to be written. For a `Child`, that is its `node_type`."""

    path: TreePath
    field: Text | Number | Choice | Child
    copies: int
    depth: int  # nodes above it


class Cursor(NamedTuple):
    """Immutable, so that a search can branch from it."""

    pending: tuple[Blank, ...]
    written: tuple[tuple[TreePath, Any], ...] = ()

    def write(self, value: Any) -> "Cursor":
        blank, rest = self.pending[0], self.pending[1:]
        if isinstance(blank.field, Child):
            rest = blanks(NODES[value].fields, blank.path[:-1], blank.copies, blank.depth + 1) + rest
        return Cursor(rest, (*self.written, (blank.path, value)))

    def tree(self) -> Tree:
        return from_leaves(self.written)


def blanks(
    fields: tuple[Field, ...], path: TreePath = (), copies: int = 1, depth: int = 0
) -> tuple[Blank, ...]:
    found: list[Blank] = []
    for field in fields:
        place = (*path, field.key)
        if isinstance(field, Group):
            found += blanks(field.fields, place, copies, depth)
        elif isinstance(field, Child):
            found.append(Blank((*place, "node_type"), field, copies * field.copies, depth))
        else:
            found.append(Blank(place, field, copies, depth))
    return tuple(found)


EMPTY_TREE = Cursor(blanks(ROOT))
