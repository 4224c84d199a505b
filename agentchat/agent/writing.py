"""From a tree to be written to the form that decoding fills in, and from the filled form back to a tree."""

from collections.abc import Mapping, Sequence
from typing import Any

from agentchat.agent.decoding import Draft, Form
from agentchat.agent.values import Valued, all_fields, part_kind
from agentchat.agent.vocabulary import Vocabulary
from agentchat.design.carried import carrying
from agentchat.design.cursor import Cursor, blanks
from agentchat.design.fuselage import body_like
from agentchat.design.grammar import (
    BODY,
    MASK,
    PART_FIELDS,
    REAL,
    ROOTS,
    Child,
    Text,
    Tree,
    real_tree,
    types_with_keys,
)
from agentchat.design.tree import TreePath, leaves, replaced, slots, value_at
from agentchat.flight.world import World
from agentchat.parts.records import Part

Parts = Mapping[str, Sequence[Part]]  # kind -> the only ones allowed
KINDS_OF_FIELDS = {field: kind for field in all_fields() if (kind := part_kind(field))}


class Writing:
    def __init__(
        self, vocabulary: Vocabulary, world: World, parts: Parts, masked: Tree | None = None
    ) -> None:
        """A new tree, or a completion of `masked`."""
        self.masked = masked
        self.start = masked or (real_tree({}) if world.name == REAL else {})
        catalogue = world.catalogue_for(self.start)
        self.catalogue = catalogue.with_parts(part for kind in parts for part in parts[kind])
        # field -> a name that the model writes -> the part that it stands for
        self.meanings: dict[Any, dict[str, str]] = {}
        for field, kind in KINDS_OF_FIELDS.items():
            asked = parts.get(kind) if field is PART_FIELDS[kind] else None  # a pusher's parts stay free
            self.meanings[field] = vocabulary.stand_ins(kind, asked or catalogue.of(kind).values())
        allowed: dict[TreePath | Valued, tuple[Any, ...]] = {
            field: tuple(names) for field, names in self.meanings.items()
        }
        given = {}
        if masked:
            given = {path: value for path, value in leaves(masked) if value != MASK}
            for path, place, value, _ in slots(masked):
                if isinstance(place, Child) and value != MASK and value["node_type"] == MASK:
                    allowed[(*path, "node_type")] = types_with_keys(place.kind, value)
        self.form = Form(Cursor(blanks(ROOTS[world.name])), given, allowed)

    def tree(self, draft: Draft) -> Tree:
        """With the parts that its names stand for, and the values that AGENT does not write."""
        tree = self.start | draft.cursor.tree()
        changes: list[tuple[TreePath, Any]] = []
        of_fuselage = []
        for path, field, value, _ in slots(tree):
            if field in self.meanings and path not in self.form.given:
                changes.append((path, self.meanings[field][value]))
            elif value == MASK and path[:2] == (BODY.key, "fuselage"):
                of_fuselage.append(path)
            elif value == MASK:
                changes.append((path, field.default if isinstance(field, Text) else 0.0))
        tree = replaced(tree, changes)
        if of_fuselage:  # which follows from the battery
            fitted = {BODY.key: body_like(tree[BODY.key])}
            tree = replaced(tree, [(path, value_at(fitted, path)) for path in of_fuselage])
        return carrying(tree, self.catalogue)
