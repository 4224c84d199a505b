"""A batch as tensors. Several examples share a row, masked from each other, so that little is padding.

Rows come in few shapes, too: on a CPU, torch compiles a bf16 kernel for each shape that it meets.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch

from agentchat.agent.network import HIDDEN

LEAST_WIDTH = 32
WIDTH_STEP = 8
MOST_WIDENING = 1.5  # over the longest, since attention's cost grows with the square of a row
NOBODY = -1  # the owner of padding


class Encoded(NamedTuple):
    prompt: list[int]
    answer: list[int]
    numbers: np.ndarray


class Piece(NamedTuple):
    """Owners are indices into `numbers`. Ids and owners are [row, place]."""

    prompts: torch.Tensor
    prompt_owners: torch.Tensor
    written: torch.Tensor  # what the decoder reads: the answers, one place later
    answers: torch.Tensor
    answer_owners: torch.Tensor
    numbers: torch.Tensor

    def masks(self) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """To add to the attention scores: within prompts, within answers, and from answer to prompt."""
        prompts, answers = self.prompt_owners[:, None, None, :], self.answer_owners[:, None, None, :]
        allowed = prompts.mT == prompts, (answers.mT == answers).tril(), answers.mT == prompts
        first, second, third = (torch.where(mask, 0.0, float(HIDDEN)) for mask in allowed)
        return first, second, third

    def loss(self, token_losses: torch.Tensor) -> torch.Tensor:
        """The sum of each example's mean loss a token, so that long trees do not drown short verdicts.

        `token_losses` has one for each of `answer_ids`.
        """
        owners = self.answer_owners[self.is_answer]
        return (token_losses / owners.bincount()[owners]).sum()

    @property
    def answer_ids(self) -> torch.Tensor:
        return self.answers[self.is_answer]

    @property
    def is_answer(self) -> torch.Tensor:
        return self.answer_owners != NOBODY


@dataclass
class _Row:
    prompt_room: int
    answer_room: int
    examples: list[Encoded] = field(default_factory=list)


def pieces(
    examples: Sequence[Encoded], tokens_at_once: int, start_id: int, device: torch.device
) -> Iterator[Piece]:
    """Each has at most so many tokens, or else one row."""
    by_size: dict[int, list[Encoded]] = {}
    for example in sorted(examples, key=_length, reverse=True):
        by_size.setdefault(((_length(example) - 1) // LEAST_WIDTH).bit_length(), []).append(example)
    for alike in by_size.values():
        prompt_width, answer_width = _widths(alike)
        rows = _packed(alike, prompt_width, answer_width)
        most = max(tokens_at_once // (prompt_width + answer_width), 1)
        for first in range(0, len(rows), most):
            arrays = _arrays(rows[first : first + most], prompt_width, answer_width, start_id)
            yield Piece(*(torch.from_numpy(array).to(device) for array in arrays))


def _length(example: Encoded) -> int:
    return max(len(example.prompt), len(example.answer))


def _widths(examples: list[Encoded]) -> list[int]:
    """For prompts and for answers, in such a ratio that a row runs out of room for both at once."""
    sides = [len(example.prompt) for example in examples], [len(example.answer) for example in examples]
    rows = min(sum(lengths) / max(lengths) for lengths in sides)
    widths = [min(sum(lengths) / rows, MOST_WIDENING * max(lengths)) for lengths in sides]
    return [math.ceil(round(width) / WIDTH_STEP) * WIDTH_STEP for width in widths]


def _packed(examples: list[Encoded], prompt_width: int, answer_width: int) -> list[_Row]:
    """Each goes in the first row that has room."""
    rows: list[_Row] = []
    for example in examples:
        prompt, answer = len(example.prompt), len(example.answer)
        row = next((row for row in rows if row.prompt_room >= prompt and row.answer_room >= answer), None)
        if row is None:
            rows.append(row := _Row(prompt_width, answer_width))
        row.prompt_room -= prompt
        row.answer_room -= answer
        row.examples.append(example)
    return rows


def _arrays(rows: list[_Row], prompt_width: int, answer_width: int, start_id: int) -> list[np.ndarray]:
    prompts, prompt_owners = np.zeros((2, len(rows), prompt_width), np.int64)
    written, answers, answer_owners = np.zeros((3, len(rows), answer_width), np.int64)
    prompt_owners[:] = answer_owners[:] = NOBODY
    numbers: list[np.ndarray] = []
    for index, row in enumerate(rows):
        prompt = answer = slice(0, 0)
        for example in row.examples:
            prompt = slice(prompt.stop, prompt.stop + len(example.prompt))
            answer = slice(answer.stop, answer.stop + len(example.answer))
            prompts[index, prompt], answers[index, answer] = example.prompt, example.answer
            written[index, answer] = [start_id, *example.answer[:-1]]
            prompt_owners[index, prompt] = answer_owners[index, answer] = len(numbers)
            numbers.append(example.numbers)
    return [prompts, prompt_owners, written, answers, answer_owners, np.array(numbers, np.float32)]
