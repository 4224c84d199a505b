"""Checking parsed JSON against the grammar, with messages that say where and why."""

import difflib
import json
import re
from collections.abc import Collection, KeysView
from functools import cache, lru_cache
from typing import Any

from agentchat.design.carried import carried_parts, carrying
from agentchat.design.conditions import CONDITIONS, STANDARD, Conditions, with_conditions
from agentchat.design.grammar import (
    AIRCRAFTVERSE,
    MASK,
    MAX_DEPTH,
    MAX_SEGMENTS,
    NODE_TYPES,
    NODES,
    PART_FIELDS,
    REAL_FORMAT_VERSION,
    REAL_ROOT,
    ROOT,
    ROOTS,
    UNSUPPORTED_NODE_TYPES,
    Child,
    Choice,
    Field,
    Group,
    Number,
    Text,
    Tree,
    real_tree,
    types_with_keys,
)
from agentchat.design.tree import TreePath, show_path
from agentchat.errors import AgentchatError
from agentchat.parts.catalogue import Catalogue, aircraftverse_catalogue, real_catalogue
from agentchat.parts.records import Part

REAL_KEYS = ("world", "format_version", "conditions", "parts")
MASKS = (MASK, "?", None)
MAX_QUOTED_CHARS = 60
PLAIN_NUMBER = re.compile(r"\s*[-+]?\d{1,20}(\.\d*)?\s*")


class TreeError(AgentchatError):
    def __init__(self, path: TreePath, cause: str) -> None:
        super().__init__(path, cause)

    def __str__(self) -> str:
        path, cause = self.args
        return f"at {show_path(path)}: {cause}"


def validate(data: Any, allow_masks: bool = False, catalogue: Catalogue | None = None) -> Tree:
    """The tree in canonical form: fields in file order, names spelled as known, every mask `<mask>`.

    Its parts come from `catalogue`, by default its world's built-in one. Notes that other programs have
    added at the top level are passed over.
    """
    if not isinstance(data, dict):
        raise TreeError((), f"expected a design tree, got {quote(data)}")
    world = str(data.get("world", AIRCRAFTVERSE)).strip().lower()
    if world not in ROOTS:
        raise TreeError(("world",), f"expected {' or '.join(ROOTS)}, got {quote(data['world'])}")
    keys = [field.key for field in ROOTS[world]]
    _refuse_misspelt(data, [*keys, *REAL_KEYS])
    fields = {key: data[key] for key in keys if key in data}
    if world == AIRCRAFTVERSE:
        return _Validator(allow_masks, catalogue or aircraftverse_catalogue()).fields(fields, ROOT, (), 1)
    if str(version := data.get("format_version", REAL_FORMAT_VERSION)) != str(REAL_FORMAT_VERSION):
        raise TreeError(
            ("format_version",),
            f"expected {REAL_FORMAT_VERSION}, got {quote(version)}; is it from a newer agentchat?",
        )
    catalogue = (catalogue or real_catalogue()).with_parts(_carried(data))
    tree = real_tree(_Validator(allow_masks, catalogue).fields(fields, REAL_ROOT, (), 1))
    return carrying(with_conditions(tree, _conditions(data.get("conditions", {}))), catalogue)


def _refuse_misspelt(data: Tree, keys: list[str]) -> None:
    for key in data.keys() - keys:
        missing = [known for known in keys if known not in data and known != "name"]
        if meant := difflib.get_close_matches(str(key)[:MAX_QUOTED_CHARS].lower(), missing, 1, cutoff=0.8):
            raise TreeError((), f"unknown field {quote(key)}; nearest valid: {meant[0]}")


def _carried(data: Tree) -> tuple[Part, ...]:
    parts = data.get("parts", {})
    is_table = isinstance(parts, dict) and all(
        kind in PART_FIELDS and isinstance(named, dict) and all(isinstance(p, dict) for p in named.values())
        for kind, named in parts.items()
    )
    if not is_table:
        raise TreeError(("parts",), 'expected {"motor" | "propeller" | "battery": {name: its numbers}}')
    try:
        return carried_parts(data)
    except (AgentchatError, TypeError) as error:  # from Python, a value may not be JSON
        raise TreeError(("parts",), str(error)) from None


def _conditions(given: Any) -> Conditions:
    if not isinstance(given, dict):
        raise TreeError(("conditions",), f"expected an object, got {quote(given)}")
    for key in given.keys() - CONDITIONS:
        raise TreeError(
            ("conditions",), f"unknown field {quote(key)}; nearest valid: {nearest(key, CONDITIONS)}"
        )
    try:
        return STANDARD.updated(given)
    except AgentchatError as error:
        raise TreeError(("conditions",), str(error)) from None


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
    return str(value).strip().lower().removeprefix("naca").removesuffix(".0").lstrip(" 0")


@lru_cache(maxsize=32)
def _spellings(options: tuple[Any, ...]) -> dict[str, Any]:
    return {_spelling(option): option for option in options}


@cache
def _keys_of(fields: tuple[Field, ...]) -> KeysView[str]:
    return {field.key: field for field in fields}.keys()


class _Validator:
    def __init__(self, allow_masks: bool, catalogue: Catalogue) -> None:
        self.allow_masks, self.catalogue = allow_masks, catalogue
        self.segments = 0

    def fields(self, data: Tree, fields: tuple[Field, ...], path: TreePath, copies: int) -> Tree:
        keys = _keys_of(fields)
        if not data.keys() <= keys:
            key = next(key for key in data if key not in keys)
            raise TreeError(path, f"unknown field {quote(key)}; nearest valid: {nearest(key, keys)}")
        checked: Tree = {}
        for field in fields:
            value = data.get(field.key)
            if type(value) is float and type(field) is Number and field.limits[0] <= value <= field.limits[1]:
                checked[field.key] = value  # as most are
            else:
                checked[field.key] = self.value(data, field, path, copies)
        return checked

    def value(self, parent: Tree, field: Field, parent_path: TreePath, copies: int) -> Any:
        value, path = parent.get(field.key), parent_path + (field.key,)
        if isinstance(value, dict):
            if isinstance(field, Group):
                return self.fields(value, field.fields, path, copies)
            if isinstance(field, Child):
                return self.node(value, field, path, copies * field.copies)
        if isinstance(field, Text):
            if isinstance(value, dict | list):
                raise TreeError(path, f"expected text, got {quote(value)}")
            # A lone surrogate from a \u escape could not be printed or stored.
            return field.default if value in MASKS else str(value).encode(errors="replace").decode()
        if field.key not in parent:
            if isinstance(field, Number) and field.optional:
                return 0.0
            raise TreeError(parent_path, f"the field {quote(field.key)} is missing")
        if value in MASKS:
            return self.mask(path)
        if isinstance(field, Choice):
            return _option(value, field.options or self.catalogue.of(field.noun), field.noun, path)
        if isinstance(field, Number):
            return _number(value, field, path)
        raise TreeError(path, f"expected an object, got {quote(value)}")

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
        written, type_path = rest.pop("node_type"), path + ("node_type",)
        if written in UNSUPPORTED_NODE_TYPES:
            raise TreeError(
                type_path,
                f"cannot evaluate {written}: no AircraftVerse design uses it, so its geometry is unknown; "
                f"nearest supported: {nearest(written, NODE_TYPES[field.kind])}",
            )
        if written not in MASKS:
            node_type = _option(written, NODE_TYPES[field.kind], f"{field.kind} type", type_path)
            return {"node_type": node_type, **self.fields(rest, NODES[node_type].fields, path, copies)}
        self.mask(type_path)
        if not rest:
            return MASK
        if not (candidates := types_with_keys(field.kind, rest)):
            raise TreeError(type_path, f"no {field.kind} type has exactly the fields given beside this mask")
        return {"node_type": MASK, **self.fields(rest, NODES[candidates[0]].fields, path, copies)}


def _option(value: Any, options: Collection[Any], noun: str, path: TreePath) -> Any:
    if type(value) is str and value in options:
        return value
    if isinstance(value, dict | list):
        raise TreeError(path, f"expected a {noun}, got {quote(value)}")
    spellings = _spellings(tuple(options))
    if (spelling := _spelling(value)) not in spellings:
        names = [str(option) for option in spellings.values()]
        raise TreeError(path, f"unknown {noun} {quote(value)}; nearest valid: {nearest(value, names)}")
    return spellings[spelling]


def _number(value: Any, field: Number, path: TreePath) -> float:
    if isinstance(value, str) and PLAIN_NUMBER.fullmatch(value):
        value = float(value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise TreeError(path, f"expected a number, got {quote(value)}")
    low, high = field.limits
    if not low <= value <= high:  # NaN fails this too
        raise TreeError(path, f"{quote(value)} is outside {low:,g} to {high:,g} {field.unit}".rstrip())
    return float(value)
