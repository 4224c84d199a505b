"""Training batches: messages drawn from the material, most often those that the model still misreads."""

import random
import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from agentchat.reader.grammar import END, LABELS
from agentchat.reader.old_material import Example, draw_example, lexicon
from agentchat.reader.spelling import Speller
from agentchat.reader.tokens import (
    BASE_TOKENS,
    TOKEN_IDS,
    Tokenize,
    mark_tokens,
    prompt_tokens,
    text_between,
)

NO_TARGET = -100
_ROWS, _ROW_TOKENS = 4, 96  # A batch: about 18 messages, packed end to end.
_POOL = 30  # Messages waiting for a row that has room for them.
_CANDIDATES = 8  # Messages drawn for each one that is taught.

Tokens = tuple[list[int], list[int]]  # Inputs, and the label to write after each.


@dataclass(frozen=True)
class Batch:
    tokens: np.ndarray  # (rows, tokens), as are the next two
    positions: np.ndarray
    targets: np.ndarray
    messages: list[tuple[Tokens, tuple[int, slice]]]  # Each with its place in the arrays.


class Lessons:
    """Most messages soon teach nothing, so the choice follows the recent loss of the words in them."""

    def __init__(self, tokenize: Tokenize, seed: int) -> None:
        self._tokenize = tokenize
        self._rng = random.Random(seed)
        self._speller = Speller(lexicon(), tokenize)
        self._pool: list[Tokens] = []
        self._losses: dict[tuple[int, ...], float] = defaultdict(lambda: 1.0)

    def next_batch(self) -> Batch:
        tokens, positions = np.zeros((2, _ROWS, _ROW_TOKENS), np.int64)
        batch = Batch(tokens, positions, np.full_like(tokens, NO_TARGET), [])
        for row in range(_ROWS):
            waiting = self._pool + [self._choose() for _ in range(_POOL - len(self._pool))]
            self._pool, used = [], 0
            for inputs, labels in waiting:
                if used + len(inputs) > _ROW_TOKENS:
                    self._pool.append((inputs, labels))
                    continue
                place = (row, slice(used, used + len(inputs)))
                tokens[place], positions[place], batch.targets[place] = inputs, range(len(inputs)), labels
                batch.messages.append(((inputs, labels), place))
                used += len(inputs)
        return batch

    def note_losses(self, batch: Batch, losses: np.ndarray) -> None:
        for message, place in batch.messages:
            loss = min(float(losses[place].sum()), 2.0)
            for feature in _features(message):
                self._losses[feature] += 0.4 * (loss - self._losses[feature])

    def _choose(self) -> Tokens:
        def worth(message: Tokens) -> float:
            hardest = sorted(self._losses[feature] for feature in _features(message))[-2:]
            return (0.05 + sum(hardest)) ** 2 / len(message[0])

        candidates = [self._draw() for _ in range(_CANDIDATES)]
        return self._rng.choices(candidates, [worth(message) for message in candidates])[0]

    def _draw(self) -> Tokens:
        example = draw_example(self._rng)
        pieces = text_between(example.message, example.marks)
        if self._rng.random() < 0.15:
            pieces = [_with_slips(piece, self._speller, self._rng) for piece in pieces]
        message = encode(example, pieces, self._tokenize)
        return message if len(message[0]) <= _ROW_TOKENS else self._draw()


def _features(message: Tokens) -> set[tuple[int, ...]]:
    """Each token as evidence for the message's tool, and each pair of labels."""
    inputs, targets = message
    labels = [label for label in targets if label != NO_TARGET]
    return {(labels[0], token) for token in inputs} | {(labels[0], *pair) for pair in pairwise(labels)}


def encode(example: Example, pieces: list[str], tokenize: Tokenize) -> Tokens:
    """The prompt and the answer. Marks in the answer are given to the model, not written by it."""
    tokens = prompt_tokens(pieces, example.marks, example.has_design, tokenize)
    tokens.append(TOKEN_IDS[example.tool])
    for mark_token, phrase in zip(mark_tokens(example.marks), example.marked, strict=True):
        tokens += [mark_token, *(TOKEN_IDS[label] for label in phrase)]
    tokens += [TOKEN_IDS[label] for phrase in (*example.unmarked, END) for label in phrase]
    labels = [token - BASE_TOKENS for token in tokens[1:]]
    return tokens[:-1], [label if 0 <= label < len(LABELS) else NO_TARGET for label in labels]


def _with_slips(text: str, speller: Speller, rng: random.Random) -> str:
    """The text as a hasty typist leaves it and the speller mends it."""

    def slip(match: re.Match[str]) -> str:
        word, chance = match[0], rng.random()
        if word in ("a", "the", "an", "to", "of", "is") and chance < 0.3:
            return ""
        if len(word) < 4 or chance > 0.25:
            return word
        at = rng.randrange(1, len(word) - 1)
        swapped = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        return speller.mend_word(rng.choice([swapped, word[:at] + word[at + 1 :]]))

    return re.sub(r"[a-z]+", slip, re.sub(r"[,?']", "", text) if rng.random() < 0.5 else text)
