"""Items to token ids, two ways: one token a value for the compact model, JSON text for a pretrained one."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from agentchat.agent.tasks import COMMANDS
from agentchat.agent.values import (
    ATTRIBUTE_FIELDS,
    FIGURE_FIELDS,
    SOUND,
    Item,
    Valued,
    is_numeric,
    is_written,
    options,
)
from agentchat.design.grammar import MASK, NODES, ROOT, Child, Field, Group, Number
from agentchat.design.tree import TreePath
from agentchat.errors import AgentchatError

Ids = tuple[int, ...]
PAD, END, UNKNOWN = "<pad>", "</s>", "<unk>"


def all_fields() -> list[Valued]:
    def inside(fields: Sequence[Field]) -> Iterator[Valued]:
        for field in fields:
            if isinstance(field, Group):
                yield from inside(field.fields)
            elif isinstance(field, Valued) and is_written(field):
                yield field

    attributes = [field for fields in ATTRIBUTE_FIELDS.values() for field in fields.values()]
    of_nodes = [field for node in NODES.values() for field in node.fields]
    return list(dict.fromkeys(inside([*ROOT, *of_nodes, *FIGURE_FIELDS.values(), SOUND, *attributes])))


class Codec(ABC):
    def __init__(self) -> None:
        # Each instance keeps its own results; a batch asks for the same few again and again.
        self.lead = cache(self._lead)
        self.value = cache(self._value)

    @abstractmethod
    def command(self, name: str) -> Ids: ...

    @abstractmethod
    def _lead(self, previous: TreePath, path: TreePath) -> Ids:
        """What comes between two values. The grammar fixes it, so the model is never asked for it."""

    @abstractmethod
    def _value(self, field: Valued, value: Any) -> Ids:
        """No option's ids are the start of another's."""

    def encode(self, items: Sequence[Item]) -> list[int]:
        ids: list[int] = []
        previous: TreePath = ()
        for path, field, value in items:
            ids += self.lead(previous, path)
            ids += self.value(field, value)
            previous = path
        return ids

    def prompt(self, command: str, items: Sequence[Item]) -> list[int]:
        return [*self.command(command), *self.encode(items)]


def token_name(field: Valued, value: Any) -> str:
    if isinstance(field, Child):
        return value
    # Two fields can share a key but not a meaning, such as a bend's angle and a fork's.
    return f"{field.key}{f'@{field.usual[0]:g}' if isinstance(field, Number) and field.usual else ''}={value}"


class CompactCodec(Codec):
    def __init__(self, vocabulary: Sequence[str] | None = None) -> None:
        """A saved model brings its vocabulary, so that it still opens after more parts become known."""
        super().__init__()
        values = (token_name(field, value) for field in all_fields() for value in options(field))
        self.vocabulary = list(vocabulary or dict.fromkeys([PAD, END, UNKNOWN, MASK, *COMMANDS, *values]))
        self.ids = {token: index for index, token in enumerate(self.vocabulary)}

    def command(self, name: str) -> Ids:
        return (self.ids[name],)

    def _lead(self, previous: TreePath, path: TreePath) -> Ids:
        return ()

    def _value(self, field: Valued, value: Any) -> Ids:
        return (self.ids.get(MASK if value == MASK else token_name(field, value), self.ids[UNKNOWN]),)


class TextCodec(Codec):
    """`json.dumps` text. Keys and values are tokenized apart, so each value always has the same ids."""

    def __init__(self, tokenizer: Any) -> None:
        super().__init__()
        self.tokenizer = tokenizer

    @classmethod
    def for_base(cls, tokenizer: Any) -> "TextCodec":
        """Adds what the tokenizer lacks: our commands and, for T5's own vocabulary, braces."""
        codec = cls(tokenizer)
        lost = [symbol for symbol in "{}" if tokenizer.unk_token_id in codec._ids(symbol)]
        tokenizer.add_tokens([*COMMANDS, MASK, *lost])
        for field in all_fields():
            for text in (f'{{"{field.key}": }},', *(_json_text(field, value) for value in options(field))):
                if "".join(tokenizer.decode(codec._ids(text)).split()) != "".join(text.split()):
                    raise AgentchatError(
                        f"this base's tokenizer cannot write {text}, so it cannot learn design trees"
                    )
        return codec

    def command(self, name: str) -> Ids:
        return self._ids(name)

    def _lead(self, previous: TreePath, path: TreePath) -> Ids:
        shared = 0
        while shared < min(len(previous), len(path)) - 1 and previous[shared] == path[shared]:
            shared += 1
        closing = "}" * (len(previous) - 1 - shared) + ", " if previous else "{"
        return self._ids(closing + ": {".join(map(json.dumps, path[shared:])) + ":")

    def _value(self, field: Valued, value: Any) -> Ids:
        return self._ids(" " + _json_text(field, value))

    def _ids(self, text: str) -> Ids:
        return tuple(self.tokenizer.encode(text, add_special_tokens=False))


def _json_text(field: Valued, value: Any) -> str:
    if value == MASK or not is_numeric(field):
        return json.dumps(value)
    # A fixed number of decimals, so that no value is the start of another.
    return f"{value:.{_decimals(field)}f}"


@cache
def _decimals(field: Valued) -> int:
    return max(len(repr(value).partition(".")[2]) for value in options(field))
