"""The parts that a real tree carries with it, so that it gives the same figures on another machine."""

import json
from functools import lru_cache

from agentchat.design.grammar import PART_FIELDS, PUSHER_FIELDS, REAL, Field, Tree, world_name
from agentchat.parts.catalogue import Catalogue, real_catalogue
from agentchat.parts.estimates import part_from_json, part_to_json
from agentchat.parts.records import Part

KINDS_OF_FIELDS: dict[Field, str] = {
    field: kind for kind, field in (*PART_FIELDS.items(), *PUSHER_FIELDS.items())
}
_KINDS_OF_KEYS = {field.key: kind for kind, field in PART_FIELDS.items()}


def carried_parts(tree: Tree) -> tuple[Part, ...]:
    return _read_parts(json.dumps(tree["parts"])) if tree.get("parts") else ()


@lru_cache(maxsize=1024)
def _read_parts(text: str) -> tuple[Part, ...]:
    return tuple(
        part_from_json(kind, {**numbers, "name": name})
        for kind, named in json.loads(text).items()
        for name, numbers in named.items()
    )


def carrying(tree: Tree, catalogue: Catalogue) -> Tree:
    """The tree with the numbers of just those of its parts that are not built in."""
    if world_name(tree) != REAL:
        return tree
    rest = {key: value for key, value in tree.items() if key != "parts"}
    carried: Tree = {}
    for kind, name in _named_parts(rest):
        if (part := catalogue.of(kind).get(name)) and part != real_catalogue().of(kind).get(name):
            numbers = part_to_json(part)
            del numbers["name"]
            carried.setdefault(kind, {})[name] = numbers
    return {**rest, "parts": carried} if carried else rest


def _named_parts(node: Tree) -> list[tuple[str, str]]:
    found = []
    for key, value in node.items():
        if isinstance(value, dict):
            found += _named_parts(value)
        elif key in _KINDS_OF_KEYS:
            found.append((_KINDS_OF_KEYS[key], value))
    return found
