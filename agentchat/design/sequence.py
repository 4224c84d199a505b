"""`design_seq.json`: a tree's scalars, depth first, as a list of one-key objects."""

from typing import Any

from agentchat.design.cursor import EMPTY_TREE
from agentchat.design.grammar import MAX_DEPTH, MAX_SEGMENTS, NODE_TYPES, REAL, Child, Text, Tree, world_name
from agentchat.design.tree import leaves
from agentchat.design.validation import TreeError, nearest, quote
from agentchat.errors import AgentchatError

MAX_ENTRIES = 16 * MAX_SEGMENTS  # a wing, the largest segment, has fewer than 16 values


def to_sequence(tree: Tree) -> list[dict[str, Any]]:
    """The tree in the form of `design_seq.json`."""
    if world_name(tree) == REAL:
        raise AgentchatError("design_seq.json is AircraftVerse's form, and cannot hold a real design")
    return [{path[-1]: value} for path, value in leaves(tree)]


def is_sequence(data: Any) -> bool:
    return (
        isinstance(data, list)
        and all(isinstance(entry, dict) and len(entry) == 1 for entry in data)
        and any("node_type" in entry for entry in data)
    )


def from_sequence(entries: list[dict[str, Any]]) -> Tree:
    """The nested form. Its values still need `validate`."""
    if len(entries) > MAX_ENTRIES:
        raise TreeError((), f"the sequence has more than {MAX_ENTRIES:,} entries")
    cursor = EMPTY_TREE
    for number, entry in enumerate(entries, 1):
        ((key, value),) = entry.items()
        while cursor.pending and isinstance(text := cursor.pending[0].field, Text) and text.key != key:
            cursor = cursor.write(text.default)
        if not cursor.pending:
            raise TreeError((), f"entry {number} of the sequence comes after the end of the tree")
        path, field, _, depth = cursor.pending[0]
        if key != path[-1]:
            raise TreeError(path, f"entry {number} of the sequence should hold this, but holds {quote(key)}")
        if depth > MAX_DEPTH + 1:
            raise TreeError(path[:3], f"segments are nested more than {MAX_DEPTH} deep")
        if isinstance(field, Child) and value not in (names := NODE_TYPES[field.kind]):
            raise TreeError(
                path, f"unknown {field.kind} type {quote(value)}; nearest valid: {nearest(value, names)}"
            )
        cursor = cursor.write(value)
    if cursor.pending:
        raise TreeError(cursor.pending[0].path, "the sequence is cut off before this value")
    return cursor.tree()
