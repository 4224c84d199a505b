"""Items to token ids, two ways: one token a value for the compact model, JSON text for a pretrained one."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache
from typing import Any

from agentchat.agent.values import Item, Valued, all_fields, is_numeric
from agentchat.agent.vocabulary import COMMANDS, UNKNOWN, Vocabulary, token_name
from agentchat.design.grammar import MASK
from agentchat.design.tree import TreePath
from agentchat.errors import AgentchatError

Ids = tuple[int, ...]


class Codec(ABC):
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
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


class CompactCodec(Codec):
    def command(self, name: str) -> Ids:
        return (self.vocabulary.ids[name],)

    def _lead(self, previous: TreePath, path: TreePath) -> Ids:
        return ()

    def _value(self, field: Valued, value: Any) -> Ids:
        ids = self.vocabulary.ids
        return (ids.get(token_name(field, value), ids[UNKNOWN]),)


class TextCodec(Codec):
    """`json.dumps` text. Keys and values are tokenized apart, so each value always has the same ids."""

    def __init__(self, vocabulary: Vocabulary, tokenizer: Any) -> None:
        super().__init__(vocabulary)
        self.tokenizer = tokenizer
        self._decimals = cache(self._count_decimals)

    @classmethod
    def for_base(cls, vocabulary: Vocabulary, tokenizer: Any) -> "TextCodec":
        """Adds what the tokenizer lacks: our commands and, for T5's own vocabulary, braces."""
        codec = cls(vocabulary, tokenizer)
        lost = [symbol for symbol in "{}" if tokenizer.unk_token_id in codec._ids(symbol)]
        tokenizer.add_tokens([*COMMANDS, MASK, *lost])
        for field in all_fields():
            options = (codec._json_text(field, value) for value in vocabulary.options(field))
            for text in (f'{{"{field.key}": }},', *options):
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
        return self._ids(" " + self._json_text(field, value))

    def _ids(self, text: str) -> Ids:
        return tuple(self.tokenizer.encode(text, add_special_tokens=False))

    def _json_text(self, field: Valued, value: Any) -> str:
        if value == MASK or not (is_numeric(field) or type(value) is int):
            return json.dumps(value)
        # A fixed number of decimals, so that no value is the start of another.
        return f"{value:.{self._decimals(field)}f}"

    def _count_decimals(self, field: Valued) -> int:
        return max(len(repr(float(value)).partition(".")[2]) for value in self.vocabulary.options(field))
