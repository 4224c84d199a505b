"""The values that one model knows. Each field has a finite set, so decoding can be constrained.

A model's folder holds its own vocabulary, so new parts, figures and node types change nothing in it.
"""

import bisect
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from agentchat.agent import values
from agentchat.agent.values import Item, Valued, is_numeric, is_written, part_kind
from agentchat.design.conditions import Conditions
from agentchat.design.grammar import MASK, NODE_TYPES, PART_FIELDS, REAL, Child, Group, Number, Tree
from agentchat.design.tree import TreePath, slots
from agentchat.parts.catalogue import Catalogue
from agentchat.parts.records import Part

PAD, END, UNKNOWN = "<pad>", "</s>", "<unk>"
GENERATE = "<|generate_design|>"
EVALUATE = "<|evaluate_design|>"
FILL = "<|fill_masks|>"
DESCRIBE_PART = "<|generate_component|>"
NAME_PART = "<|name_component|>"
COMMANDS = (GENERATE, EVALUATE, FILL, DESCRIBE_PART, NAME_PART)
SMALLEST_ATTRIBUTE = 1e-3  # keeps logarithms finite

# kind -> name -> the values of `values.ATTRIBUTE_RANGES`
PartTable = dict[str, dict[str, list[float]]]


def scale_name(field: Valued) -> str:
    """Two fields can share a key but not a meaning, such as a bend's angle and a fork's."""
    return f"{field.key}@{field.usual[0]:g}" if isinstance(field, Number) and field.usual else field.key


def token_name(field: Valued, value: Any) -> str:
    return value if value == MASK or isinstance(field, Child) else f"{scale_name(field)}={value}"


def attributes_of(kind: str, part: Part) -> list[float]:
    return [float(getattr(part, name)) for name in values.ATTRIBUTE_RANGES[kind]]


class Vocabulary:
    def __init__(self, tokens: Sequence[str] = (), parts: PartTable | None = None) -> None:
        self.tokens = list(tokens or [PAD, END, UNKNOWN, MASK, *COMMANDS])
        self.parts = parts or {kind: {} for kind in values.ATTRIBUTE_RANGES}
        self.ids = {token: index for index, token in enumerate(self.tokens)}
        self._scales: dict[str, list[str]] = {}
        for token in self.tokens:
            name, _, value = token.partition("=")
            self._scales.setdefault(name, []).append(value)
        # Each keeps its own results. A training set holds millions of items, but few distinct ones.
        self.options, self.part_logs = cache(self._options), cache(self._part_logs)
        self._nearest, self._item = cache(self._find_nearest), cache(Item)

    def extended(self, catalogues: Iterable[Catalogue]) -> "Vocabulary":
        """With today's grammar and these parts. Tokens keep their ids, and scales grow only at their ends."""
        parts = {kind: dict(known) for kind, known in self.parts.items()}
        for catalogue in catalogues:
            for kind, known in parts.items():
                for name, part in catalogue.of(kind).items():
                    known.setdefault(name, attributes_of(kind, part))
        tokens = list(self.tokens)
        for field in values.all_fields():
            options: Iterable[Any]
            if isinstance(field, Child):
                options = NODE_TYPES[field.kind]
            elif of_parts := part_kind(field):
                options = parts[of_parts]
            elif isinstance(field, Number) or is_numeric(field):
                options = _beyond(values.new_scale(field), self.options(field))
            else:
                options = field.options
            tokens += [token_name(field, value) for value in options]
        return Vocabulary(list(dict.fromkeys(tokens)), parts)

    def _options(self, field: Valued) -> tuple[Any, ...]:
        """Empty for a field that the model has never met."""
        if isinstance(field, Child):
            return tuple(name for name in NODE_TYPES[field.kind] if name in self.ids)
        known = self._scales.get(scale_name(field), [])
        if isinstance(field, Number) or is_numeric(field):
            return tuple(sorted(map(float, known)))
        if part_kind(field):
            return tuple(known)
        return tuple(value for value in field.options if str(value) in known)

    def item(self, field: Valued, value: Any, path: TreePath = ()) -> Item:
        """A number becomes the nearest option."""
        if value != MASK and is_numeric(field) and (options := self.options(field)):
            above = min(max(bisect.bisect(options, value), 1), len(options) - 1)
            low, high = options[above - 1], options[above]
            # Only zero becomes zero, since "none" and "a little" are different verdicts.
            is_lower = value - low < high - value and (low != 0 or value == 0)
            value = low if is_lower else high
        return self._item(path or (field.key,), field, value)

    def tree_items(self, tree: Tree, catalogue: Catalogue) -> list[Item]:
        items = []
        for path, field, value, _ in slots(tree):
            if isinstance(field, Group):
                if value == MASK:
                    items += self._masked_items(field, path)
            elif isinstance(field, Child) and value != MASK:
                items.append(self._item((*path, "node_type"), field, value["node_type"]))
            elif isinstance(field, Valued) and is_written(field):
                if value != MASK and (kind := part_kind(field)):
                    value = self.stand_in(kind, catalogue.of(kind)[value])
                items.append(self.item(field, value, path))
        return items

    def _masked_items(self, group: Group, path: TreePath) -> list[Item]:
        items = []
        for field in group.fields:
            if isinstance(field, Group):
                items += self._masked_items(field, (*path, field.key))
            elif isinstance(field, Valued) and is_written(field):
                items.append(self.item(field, MASK, (*path, field.key)))
        return items

    def setting_items(self, world: str, conditions: Conditions) -> list[Item]:
        """Nothing for AircraftVerse in its default conditions, which is all that the paper has."""
        items = [self.item(values.WORLD, world)] if world == REAL else []
        return items + self._known_items(values.CONDITION_FIELDS, conditions.given())

    def wish_items(self, figures: Mapping[str, float], is_sound: bool) -> list[Item]:
        items = [self.item(values.SOUND, True)] if is_sound else []
        return items + self._known_items(values.WISH_FIELDS, figures)

    def part_items(self, kind: str, name: str) -> list[Item]:
        """The name, then the attributes."""
        attributes = dict(zip(values.ATTRIBUTE_RANGES[kind], self.parts[kind][name], strict=True))
        return [
            self.item(PART_FIELDS[kind], name),
            *self._known_items(values.ATTRIBUTE_FIELDS[kind], attributes),
        ]

    def _known_items(self, fields: Mapping[str, Valued], given: Mapping[str, Any]) -> list[Item]:
        return [
            self.item(field, given[key])
            for key, field in fields.items()
            if key in given and self.options(field)
        ]

    def stand_in(self, kind: str, part: Part) -> str:
        """The part's own name if the model knows it, or else that of the known part most like it."""
        return part.name if part.name in self.parts[kind] else self._nearest(kind, part)[0]

    def stand_ins(self, kind: str, parts: Iterable[Part]) -> dict[str, str]:
        """Known name -> the one of `parts` that it stands for: itself if it is there, or else the nearest."""
        parts = list(parts)
        names = {part.name: part.name for part in parts if part.name in self.parts[kind]}
        unseen = [part for part in parts if part.name not in self.parts[kind]]
        for part in sorted(unseen, key=lambda part: self._nearest(kind, part)[1]):
            names.setdefault(self.stand_in(kind, part), part.name)
        return names

    def _part_logs(self, kind: str) -> np.ndarray:
        """[known part, attribute]"""
        return np.log(np.array(list(self.parts[kind].values())) + SMALLEST_ATTRIBUTE)

    def _find_nearest(self, kind: str, part: Part) -> tuple[str, float]:
        known = self.part_logs(kind)
        own = np.log(np.array(attributes_of(kind, part)) + SMALLEST_ATTRIBUTE)
        distances = np.linalg.norm((known - own) / (known.std(axis=0) + 0.1), axis=1)
        return list(self.parts[kind])[distances.argmin()], float(distances.min())


def _beyond(new: Sequence[float], old: Sequence[float]) -> list[float]:
    """The new numbers that lie outside the old ones' range, zero aside."""
    if not (ends := [value for value in old if value != 0]):
        return list(new)
    return [value for value in new if not ends[0] <= value <= ends[-1]]
