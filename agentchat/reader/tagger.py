"""The tuned model: it reads the whole message at once, and says of each word its step and its label."""

import itertools
from dataclasses import dataclass

import numpy as np

from agentchat.reader.adapter import Adapter
from agentchat.reader.engine import Engine
from agentchat.reader.labels import IGNORED, LABELS, STEP_LABELS, STEPS
from agentchat.reader.marking import RIVAL_ODDS, agreeing_within_paths, agreeing_within_quantities, marks_of
from agentchat.reader.steps import Step
from agentchat.reader.words import Encoder, Word

_ALLOWED = np.array([[label in STEP_LABELS[step] for label in LABELS] for step in STEPS])
# Neighbouring words err together, so each counts for less than a whole witness against the start of a step.
_WORD_WEIGHT = 0.3
# What it costs for one step to follow another. Several sentences about an aircraft are seldom about two.
_DESCRIBING = ("generate", "check", "tradeoff")
_PAIR_COSTS = {
    **dict.fromkeys(itertools.product(_DESCRIBING, _DESCRIBING), 12),
    ("check", "generate"): 7,
    **dict.fromkeys([("check", "evaluate"), ("check", "explain parts"), ("check", "compare")], 6),
    **dict.fromkeys([("generate", "lookup"), ("evaluate", "evaluate")], 6),
}
_PAIR_SCORES = -np.array([[_PAIR_COSTS.get((one, other), 0) for other in STEPS] for one in STEPS])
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
    labels = agreeing_within_quantities(message, words, chances.labels)
    labels = agreeing_within_paths(message, words, labels)
    # A step is as likely as the model says, and as likely as the labels that it allows.
    scores = np.log(chances.steps + _TINY) + np.log(labels @ _ALLOWED.T + _TINY)
    # A wish that cannot be met says nothing of the step around it.
    heeded = 1 - labels[:, LABELS.index(IGNORED)]
    scores *= heeded[:, None]
    steps = []
    for first, end in itertools.pairwise([*_step_starts(_WORD_WEIGHT * scores, chances.starts), len(words)]):
        by_kind = scores[first:end].sum(0) / (heeded[first:end].sum() + _TINY)
        second, best = np.argsort(by_kind)[-2:]
        step = Step(STEPS[best], words[first].start)
        if by_kind[second] - by_kind[best] > np.log(RIVAL_ODDS):
            step.rival = STEPS[second]
        step.marks = marks_of(message, words[first:end], labels[first:end] * _ALLOWED[best])
        if _is_all_ignored(message, step, words[end - 1].end):
            step.kind, step.rival = "help", None
        steps.append(step)
    return steps


def _is_all_ignored(message: str, step: Step, end: int) -> bool:
    if [mark.label for mark in step.marks] != [IGNORED]:
        return False
    rest = message[step.start : step.marks[0].start] + message[step.marks[0].end : end]
    return not any(letter.isalnum() for letter in rest)


def _softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(1, keepdims=True))
    return odds / odds.sum(1, keepdims=True)


def _step_starts(scores: np.ndarray, starts: np.ndarray) -> list[int]:
    """The words at which the likeliest sequence of steps starts each one (Viterbi's algorithm)."""
    best = scores[0].copy()
    paths = [[0] for _ in STEPS]
    for place in range(1, len(scores)):
        staying = best + np.log(1 - starts[place] + _TINY)
        following = best[:, None] + _PAIR_SCORES + np.log(starts[place] + _TINY)
        starting, before = following.max(0), following.argmax(0)
        paths = [
            [*paths[before[kind]], place] if starting[kind] > staying[kind] else paths[kind]
            for kind in range(len(STEPS))
        ]
        best = np.maximum(staying, starting) + scores[place]
    return paths[int(best.argmax())]
