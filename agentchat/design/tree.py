"""Walking, counting and rebuilding trees. Nothing here changes a tree in place."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from agentchat.design.grammar import (
    COAXIAL_ARM,
    DUAL_BATTERY,
    MASK,
    NODES,
    PART_FIELDS,
    ROOTS,
    Child,
    Field,
    Group,
    Tree,
    types_with_keys,
    world_name,
)

TreePath = tuple[str, ...]


class Slot(NamedTuple):
    """A place in a tree and what stands there."""

    path: TreePath
    field: Field
    value: Any
    copies: int  # how many there are once symmetry is expanded


def fields_of(field: Child | Group, value: Tree) -> tuple[Field, ...]:
    if isinstance(field, Group):
        return field.fields
    node_type = value["node_type"]
    return NODES[types_with_keys(field.kind, value)[0] if node_type == MASK else node_type].fields


def slots(tree: Tree) -> list[Slot]:
    """Every node, group and leaf, depth first. A masked subtree is one slot."""
    found: list[Slot] = []

    def visit(node: Tree, fields: tuple[Field, ...], path: TreePath, copies: int) -> None:
        for field in fields:
            value, place = node[field.key], (*path, field.key)
            count = copies * field.copies if isinstance(field, Child) else copies
            found.append(Slot(place, field, value, count))
            if isinstance(field, Child | Group) and value != MASK:
                visit(value, fields_of(field, value), place, count)

    visit(tree, ROOTS[world_name(tree)], (), 1)
    return found


def counts(tree: Tree) -> dict[str, int]:
    """Propellers and wings after symmetry is expanded."""
    nodes = [(NODES[s.value["node_type"]], s.copies) for s in slots(tree) if isinstance(s.field, Child)]
    return {
        "propellers": sum(node.propellers * copies for node, copies in nodes),
        "wings": sum(node.wings * copies for node, copies in nodes),
    }


def parts_used(tree: Tree, kind: str) -> dict[str, int]:
    """How many of each motor, propeller or battery the aircraft carries, a pusher's aside."""
    used: dict[str, int] = {}
    for slot in slots(tree):
        if slot.field is PART_FIELDS[kind]:
            if kind == "battery":
                copies = battery_count(tree)
            elif value_at(tree, slot.path[:-2])["node_type"] == COAXIAL_ARM:
                copies = 2 * slot.copies
            else:
                copies = slot.copies
            used[slot.value] = used.get(slot.value, 0) + copies
    return used


def battery_name(tree: Tree) -> str:
    return tree["fuselageWithComponents"]["battery"]["batteryType"]


def battery_count(tree: Tree) -> int:
    body = tree["fuselageWithComponents"]
    return body.get("batteryCount", 2 if body["node_type"] == DUAL_BATTERY else 1)


def value_at(tree: Tree, path: TreePath) -> Any:
    value: Any = tree
    for key in path:
        value = value[key]
    return value


def replaced(tree: Tree, changes: Iterable[tuple[TreePath, Any]]) -> Tree:
    """A tree with new values at these paths. It shares the untouched subtrees with the old one."""
    tree = dict(tree)
    for path, value in changes:
        node = tree
        for key in path[:-1]:
            node[key] = node = dict(node[key])
        node[path[-1]] = value
    return tree


def leaves(node: Tree, path: TreePath = ()) -> Iterator[tuple[TreePath, Any]]:
    """Every scalar with its path, `node_type` included, in file order."""
    for key, value in node.items():
        if isinstance(value, dict):
            yield from leaves(value, (*path, key))
        else:
            yield (*path, key), value


def from_leaves(pairs: Iterable[tuple[TreePath, Any]]) -> Tree:
    tree: Tree = {}
    for path, value in pairs:
        node = tree
        for key in path[:-1]:
            node = node.setdefault(key, {})
        node[path[-1]] = value
    return tree


def masked_paths(tree: Tree) -> list[TreePath]:
    return [path for path, value in leaves(tree) if value == MASK]


def changed_paths(old: Tree, new: Tree) -> list[TreePath]:
    """The leaves of `new` that `old` lacks or holds another value for."""
    before = dict(leaves(old))
    return [path for path, value in leaves(new) if before.get(path) != value]


def show_path(path: TreePath) -> str:
    return ".".join(path) or "the top level"
