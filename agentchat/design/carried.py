"""The parts that a real tree carries with it, so that it gives the same figures on another machine."""

from agentchat.design.grammar import PART_FIELDS, PUSHER_FIELDS, REAL, Tree, world_name
from agentchat.design.tree import slots
from agentchat.parts.catalogue import Catalogue, real_catalogue
from agentchat.parts.estimates import part_from_json, part_to_json
from agentchat.parts.records import Part

KINDS_OF_FIELDS = {field: kind for kind, field in (*PART_FIELDS.items(), *PUSHER_FIELDS.items())}


def carried_parts(tree: Tree) -> list[Part]:
    return [
        part_from_json(kind, {**numbers, "name": name})
        for kind, named in tree.get("parts", {}).items()
        for name, numbers in named.items()
    ]


def carrying(tree: Tree, catalogue: Catalogue) -> Tree:
    """The tree with the numbers of just those of its parts that are not built in."""
    if world_name(tree) != REAL:
        return tree
    carried: Tree = {}
    for slot in slots(tree):
        kind = KINDS_OF_FIELDS.get(slot.field)
        if kind and (part := catalogue.of(kind).get(slot.value)) != real_catalogue().of(kind).get(slot.value):
            numbers = {key: value for key, value in part_to_json(part).items() if key != "name"}
            carried.setdefault(kind, {})[slot.value] = numbers
    rest = {key: value for key, value in tree.items() if key != "parts"}
    return {**rest, "parts": carried} if carried else rest
