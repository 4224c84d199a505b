"""The tuned model: it reads the whole message at once, and says of each word its step and its label."""

import itertools
import re
from dataclasses import dataclass

import numpy as np

from agentchat.reader.adapter import Adapter
from agentchat.reader.engine import Engine
from agentchat.reader.labels import (
    CONDITION_NAMES,
    FIELD_NAMES,
    FIGURE_NAMES,
    IGNORED,
    LABELS,
    PLAIN,
    STEP_LABELS,
    STEPS,
    Label,
)
from agentchat.reader.quantities import NAMES, fits
from agentchat.reader.scanning import Quantity, find_quantities
from agentchat.reader.steps import Mark, Step
from agentchat.reader.words import Encoder, Word

RIVAL_ODDS = 0.5  # A second reading at least this likely, against the first, is worth a question.
_ALLOWED = np.array([[label in STEP_LABELS[step] for label in LABELS] for step in STEPS])
_VALUE_NAMES = FIELD_NAMES | FIGURE_NAMES | CONDITION_NAMES | {"dry": "dry_mass_kg"}
# Units that are never misread, so that they rule out the labels of other dimensions.
_SURE_DIMENSIONS = ("speed", "power", "money", "voltage", "charge", "kv", "frequency", "energy")
_TINY = 1e-9


@dataclass(frozen=True)
class Chances:
    """What the model makes of each word."""

    steps: np.ndarray  # (words, steps)
    starts: np.ndarray  # (words,) that a step starts here
    labels: np.ndarray  # (words, labels)


class Tagger:
    def __init__(self, engine: Engine, adapter: Adapter) -> None:
        self._engine = engine
        self._head = adapter.head
        self._encoder = Encoder(engine.tokenize, adapter.lexicon)

    def label(self, message: str, has_design: bool) -> list[Step]:
        tokens, words = self._encoder.encode(message, has_design)
        states = self._engine.states_of(tokens)[[word.last_token for word in words]]
        steps, starts, labels = np.split(states @ self._head.T, [len(STEPS), len(STEPS) + 1], axis=1)
        chances = Chances(_softmax(steps), 0.5 + 0.5 * np.tanh(starts[:, 0] / 2), _softmax(labels))
        return read_steps(message, words, chances)


def read_steps(message: str, words: list[Word], chances: Chances) -> list[Step]:
    labels = _agreeing_within_quantities(message, words, chances.labels)
    # A step is as likely as the model says, and as likely as the labels that it allows.
    scores = np.log(chances.steps + _TINY) + np.log(labels @ _ALLOWED.T + _TINY)
    # A wish that cannot be met says nothing of the step around it.
    ignored = labels[:, LABELS.index(IGNORED), None]
    scores = scores * (1 - ignored) + ignored * 0.01 * np.eye(len(STEPS))[STEPS.index("help")]
    steps = []
    for first, end in itertools.pairwise([*_step_starts(scores, chances.starts), len(words)]):
        weight = max(float((1 - ignored[first:end]).sum()), 1)
        by_kind = scores[first:end].sum(0) / weight
        second, best = np.argsort(by_kind)[-2:]
        step = Step(STEPS[best], words[first].start)
        if by_kind[second] - by_kind[best] > np.log(RIVAL_ODDS):
            step.rival = STEPS[second]
        step.marks = _marks(message, words[first:end], labels[first:end] * _ALLOWED[best])
        steps.append(step)
    return steps


def _softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(1, keepdims=True))
    return odds / odds.sum(1, keepdims=True)


def _step_starts(scores: np.ndarray, starts: np.ndarray) -> list[int]:
    """The words at which the likeliest sequence of steps starts each one (Viterbi's algorithm)."""
    best = scores[0].copy()
    paths = [[0] for _ in STEPS]
    for place in range(1, len(scores)):
        leader = int(best.argmax())
        staying = best + np.log(1 - starts[place] + _TINY)
        starting = best[leader] + np.log(starts[place] + _TINY)
        new_path = [*paths[leader], place]
        paths = [new_path if starting > stay else path for path, stay in zip(paths, staying, strict=True)]
        best = np.maximum(staying, starting) + scores[place]
    return paths[int(best.argmax())]


def _agreeing_within_quantities(message: str, words: list[Word], labels: np.ndarray) -> np.ndarray:
    """A number and its unit get one label, of the unit's dimension."""
    labels = labels.copy()
    for quantity in find_quantities(message):
        is_unclear = quantity.aside or re.search(r"\d\s\d", message[quantity.start : quantity.end])
        if quantity.dimension in ("number", "ratio") or is_unclear:
            continue
        inside = [
            n for n, word in enumerate(words) if word.start < quantity.end and quantity.start < word.end
        ]
        shared = labels[inside].mean(0) * [_can_hold(label, quantity) for label in LABELS] + _TINY
        labels[inside] = shared / shared.sum()
    return labels


def _can_hold(label: Label, quantity: Quantity) -> bool:
    name = _VALUE_NAMES.get(label.name)
    if name not in NAMES or label.how not in ("", "min", "max", "between"):
        return True
    is_sure = quantity.dimension in _SURE_DIMENSIONS or (quantity.dimension, quantity.unit_si) in (
        ("mass", 1.0),
        ("mass", 0.001),
        ("time", 60.0),
        ("length", 0.001),
    )
    return not is_sure or fits(quantity, name)


def _marks(message: str, words: list[Word], labels: np.ndarray) -> list[Mark]:
    """Runs of words whose likeliest labels have one name."""
    names = list(dict.fromkeys(label.name for label in LABELS))
    by_name = labels @ np.array([[label.name == name for name in names] for label in LABELS])
    chosen = [names[best] for best in by_name.argmax(1)]
    for place in range(1, len(words) - 1):  # One word does not break a wish in two.
        if chosen[place - 1] == chosen[place + 1] == IGNORED.name and chosen[place] == PLAIN.name:
            chosen[place] = IGNORED.name
    marks = []
    for name, group in itertools.groupby(range(len(words)), key=chosen.__getitem__):
        run = list(group)
        start, end = words[run[0]].start, words[run[-1]].end
        if name == PLAIN.name or not re.search(r"[\w½¼¾]", message[start:end]):
            continue
        mean = labels[run].mean(0)
        ranked = [LABELS[n] for n in np.argsort(-mean)]
        label = next(label for label in ranked if label.name == name)
        rival = next(other for other in ranked if other != label)
        is_close = mean[LABELS.index(rival)] > RIVAL_ODDS * mean[LABELS.index(label)]
        marks.append(Mark(start, end, label, rival if is_close else None))
    return marks
