"""Checking parsed JSON against the grammar, with messages that say where and why."""

import difflib
import json
import re
from collections.abc import Collection
from functools import cache
from typing import Any

from agentchat.design.grammar import (
    MASK,
    MAX_DEPTH,
    MAX_SEGMENTS,
    NODE_TYPES,
    NODES,
    ROOT,
    UNSUPPORTED_NODE_TYPES,
    Child,
    Choice,
    Field,
    Group,
    Number,
    Text,
    Tree,
    types_with_keys,
)
from agentchat.design.tree import TreePath, show_path
from agentchat.errors import AgentchatError

MASKS = (MASK, "?", None)
MAX_QUOTED_CHARS = 60
PLAIN_NUMBER = re.compile(r"\s*[-+]?\d{1,20}(\.\d*)?\s*")


class TreeError(AgentchatError):
    def __init__(self, path: TreePath, cause: str) -> None:
        super().__init__(path, cause)

    def __str__(self) -> str:
        path, cause = self.args
        return f"at {show_path(path)}: {cause}"


def validate(data: Any, allow_masks: bool = False) -> Tree:
    """The tree in canonical form: fields in file order, names spelled as known, every mask `<mask>`."""
    if not isinstance(data, dict):
        raise TreeError((), f"expected a design tree, got {quote(data)}")
    return _Validator(allow_masks).fields(data, ROOT, (), 1)


def quote(value: Any) -> str:
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    text = json.dumps(value)
    return text if len(text) <= MAX_QUOTED_CHARS else text[:MAX_QUOTED_CHARS] + "…"


def nearest(word: Any, names: Collection[str], count: int = 3) -> str:
    lowered = {name.lower(): name for name in names}
    matches = difflib.get_close_matches(str(word)[:MAX_QUOTED_CHARS].lower(), lowered, count, cutoff=0)
    return ", ".join(lowered[match] for match in matches)


def _spelling(value: Any) -> str:
    """Ignores case and spaces, and the zeros that a NACA profile loses when typed as a number."""
    return str(value).strip().lower().removeprefix("naca").lstrip(" 0")


@cache
def _spellings(field: Choice | Child) -> dict[str, Any]:
    options = NODE_TYPES[field.kind] if isinstance(field, Child) else field.options
    return {_spelling(option): option for option in options}


class _Validator:
    def __init__(self, allow_masks: bool) -> None:
        self.allow_masks = allow_masks
        self.segments = 0

    def fields(self, data: Tree, fields: tuple[Field, ...], path: TreePath, copies: int) -> Tree:
        keys = [field.key for field in fields]
        for key in data:
            if key not in keys:
                raise TreeError(path, f"unknown field {quote(key)}; nearest valid: {nearest(key, keys)}")
        return {field.key: self.value(data, field, path, copies) for field in fields}

    def value(self, parent: Tree, field: Field, parent_path: TreePath, copies: int) -> Any:
        value, path = parent.get(field.key), (*parent_path, field.key)
        if isinstance(field, Text):
            if isinstance(value, dict | list):
                raise TreeError(path, f"expected text, got {quote(value)}")
            # A lone surrogate from a \u escape could not be printed or stored.
            return field.default if value in MASKS else str(value).encode(errors="replace").decode()
        if field.key not in parent:
            raise TreeError(parent_path, f"the field {quote(field.key)} is missing")
        if value in MASKS:
            return self.mask(path)
        if isinstance(field, Number):
            return _number(value, field, path)
        if isinstance(field, Choice):
            return _option(value, field, field.noun, path)
        if not isinstance(value, dict):
            raise TreeError(path, f"expected an object, got {quote(value)}")
        if isinstance(field, Group):
            return self.fields(value, field.fields, path, copies)
        return self.node(value, field, path, copies * field.copies)

    def mask(self, path: TreePath) -> str:
        if not self.allow_masks:
            raise TreeError(path, "this value is masked; complete the tree first with `agentchat fill`")
        return MASK

    def node(self, data: Tree, field: Child, path: TreePath, copies: int) -> Any:
        if field.kind == "segment":
            self.segments += copies
        if len(path) > MAX_DEPTH + 1:
            raise TreeError(path[:3], f"segments are nested more than {MAX_DEPTH} deep")
        if self.segments > MAX_SEGMENTS:
            raise TreeError(path, f"more than {MAX_SEGMENTS} segments once symmetry is expanded")
        if "node_type" not in data:
            raise TreeError(path, 'the field "node_type" is missing')
        rest = dict(data)
        written, type_path = rest.pop("node_type"), (*path, "node_type")
        if written in UNSUPPORTED_NODE_TYPES:
            raise TreeError(
                type_path,
                f"cannot evaluate {written}: no AircraftVerse design uses it, so its geometry is unknown; "
                f"nearest supported: {nearest(written, NODE_TYPES[field.kind])}",
            )
        if written not in MASKS:
            node_type = _option(written, field, f"{field.kind} type", type_path)
            return {"node_type": node_type, **self.fields(rest, NODES[node_type].fields, path, copies)}
        self.mask(type_path)
        if not rest:
            return MASK
        if not (candidates := types_with_keys(field.kind, rest)):
            raise TreeError(type_path, f"no {field.kind} type has exactly the fields given beside this mask")
        return {"node_type": MASK, **self.fields(rest, NODES[candidates[0]].fields, path, copies)}


def _option(value: Any, field: Choice | Child, noun: str, path: TreePath) -> Any:
    options = _spellings(field)
    if isinstance(value, dict | list):
        raise TreeError(path, f"expected a {noun}, got {quote(value)}")
    if (spelling := _spelling(value)) not in options:
        names = [str(option) for option in options.values()]
        raise TreeError(path, f"unknown {noun} {quote(value)}; nearest valid: {nearest(value, names)}")
    return options[spelling]


def _number(value: Any, field: Number, path: TreePath) -> float:
    if isinstance(value, str) and PLAIN_NUMBER.fullmatch(value):
        value = float(value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise TreeError(path, f"expected a number, got {quote(value)}")
    low, high = field.limits
    if not low <= value <= high:  # NaN fails this too
        raise TreeError(path, f"{quote(value)} is outside {low:,g} to {high:,g} {field.unit}".rstrip())
    return float(value)
