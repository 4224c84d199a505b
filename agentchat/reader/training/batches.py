"""Packs labelled messages into rows of tokens, with what the model should say of each word."""

from dataclasses import dataclass, field

import numpy as np

from agentchat.reader.labels import IGNORED, LABELS, PLAIN, STEP_TOOLS, STEPS
from agentchat.reader.training.variations import Draw, Variations
from agentchat.reader.words import Encoder

ROW_TOKENS = 160
ROWS = 4
_MOST_WAITING = 12
_MISREAD_LOSS = 1.0
_LABEL_NUMBERS = {label: number for number, label in enumerate(LABELS)}


@dataclass
class Lesson:
    """One message. From `places` on, each list has an entry for each word."""

    source: str
    tokens: list[int]
    places: list[int] = field(default_factory=list)
    steps: list[int] = field(default_factory=list)
    step_weights: list[float] = field(default_factory=list)
    starts: list[bool] = field(default_factory=list)
    labels: list[tuple[int, int]] = field(default_factory=list)  # The same one twice, unless it is ambiguous.


@dataclass(frozen=True)
class Batch:
    tokens: np.ndarray  # (rows, tokens)
    positions: np.ndarray  # (rows, tokens), 0 wherever a message starts
    places: np.ndarray  # (words,) in the flattened rows
    lessons: list[Lesson]


def lesson_of(draw: Draw, encoder: Encoder) -> Lesson:
    example = draw.example
    tokens, words = encoder.encode(example.message, draw.has_design)
    lesson = Lesson(draw.source, tokens)
    ends = [*(step.start for step in example.steps[1:]), len(example.message)]
    for step, end in zip(example.steps, ends, strict=True):
        inside = [word for word in words if step.start <= word.start < end]
        for word in inside:
            mark = next((m for m in step.marks if m.start < word.end and word.start < m.end), None)
            label = mark.label if mark else PLAIN
            rival = mark.rival if mark and mark.rival else label
            lesson.places.append(word.last_token)
            lesson.steps.append(STEPS.index(step.kind))
            is_outside_step = label == IGNORED and STEP_TOOLS[step.kind] != "help"
            # A step counts about the same however many words it has.
            lesson.step_weights.append(0 if is_outside_step else 0.1 + 2 / len(inside))
            lesson.starts.append(word is inside[0])
            lesson.labels.append((_LABEL_NUMBERS[label], _LABEL_NUMBERS[rival]))
    return lesson


class Batches:
    def __init__(self, variations: Variations, encoder: Encoder) -> None:
        self._variations, self._encoder = variations, encoder
        self._waiting: list[Lesson] = []

    def next(self) -> Batch:
        tokens = np.zeros((ROWS, ROW_TOKENS), np.int64)
        positions = np.zeros_like(tokens)
        places: list[int] = []
        lessons = []
        for row in range(ROWS):
            used = 0
            while lesson := self._fitting(ROW_TOKENS - used):
                end = used + len(lesson.tokens)
                tokens[row, used:end], positions[row, used:end] = lesson.tokens, range(len(lesson.tokens))
                places += [row * ROW_TOKENS + used + place for place in lesson.places]
                lessons.append(lesson)
                used = end
        return Batch(tokens, positions, np.array(places), lessons)

    def note_losses(self, batch: Batch, losses: np.ndarray) -> None:
        """`losses` has one for each word."""
        ends = np.cumsum([len(lesson.places) for lesson in batch.lessons])
        for lesson, own in zip(batch.lessons, np.split(losses, ends), strict=False):
            if own.max() > _MISREAD_LOSS:
                self._variations.again(lesson.source)

    def _fitting(self, room: int) -> Lesson | None:
        """The lesson that has waited longest, of those that fit."""
        while len(self._waiting) < _MOST_WAITING:
            lesson = lesson_of(self._variations.draw(), self._encoder)
            if lesson.places and len(lesson.tokens) <= ROW_TOKENS:
                self._waiting.append(lesson)
        place = next((n for n, lesson in enumerate(self._waiting) if len(lesson.tokens) <= room), None)
        return None if place is None else self._waiting.pop(place)
