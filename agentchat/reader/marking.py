"""Turns the label probabilities of a step's words into marks."""

import itertools
import re

import numpy as np

from agentchat.reader.labels import (
    CONDITION_NAMES,
    FIELD_NAMES,
    FIGURE_NAMES,
    IGNORED,
    LABELS,
    PART_NAMES,
    PLAIN,
    Label,
)
from agentchat.reader.quantities import NAMES, fits
from agentchat.reader.scanning import Quantity, find_quantities
from agentchat.reader.steps import Mark
from agentchat.reader.values import with_unit_meant
from agentchat.reader.words import Word

RIVAL_ODDS = 0.6  # A second reading at least this likely, against the first, is worth a question.
_LOAD_OR_TOTAL_ODDS = 0.2  # To mistake these gives another aircraft altogether.
_SURE_CUE = 0.6  # A wish with no value counts when its probabilities over the step's words add up to this.
_LEAST_KEPT = 0.003
_PLAIN_WEIGHT = 0.5
_SURE_IGNORED = 0.8
_VALUE_NAMES = FIELD_NAMES | FIGURE_NAMES | CONDITION_NAMES | {"dry": "dry_mass_kg"}
_BOUND_HOWS = ("", "min", "max", "between")
_VALUE_HOWS = (*_BOUND_HOWS, "up", "down")
_IS_VALUE = np.array([_VALUE_NAMES.get(label.name) in NAMES and label.how in _VALUE_HOWS for label in LABELS])
_CUE_HOWS = ("up", "down", "most", "least", "ask", "some", "none", "drop", "keep", "only")
_CUE_NAMES = ("empty", "all", "coaxial", "quadplane")
_IS_CUE = np.array([label.how in _CUE_HOWS or label.name in _CUE_NAMES for label in LABELS])
_NAMES = list(dict.fromkeys(label.name for label in LABELS))
_HAS_NAME = np.array([[label.name == name for name in _NAMES] for label in LABELS])
_WORD_NAMES = (*PART_NAMES, "query")
_TINY = 1e-9


def agreeing_within_quantities(message: str, words: list[Word], chances: np.ndarray) -> np.ndarray:
    """A number and its unit get one label, of the unit's dimension."""
    chances = chances.copy()
    for quantity in find_quantities(message):
        may_be_two = re.search(r"\d\s\d", message[quantity.start : quantity.end])  # "design 2 500 g lighter"
        if quantity.dimension in ("number", "ratio") or may_be_two:
            continue
        inside = [
            place
            for place, word in enumerate(words)
            if word.start < quantity.end and quantity.start < word.end
        ]
        # In "18+ minutes", not every word is marked.
        marked = 1 - chances[inside, LABELS.index(PLAIN)]
        shared = chances[inside[marked.argmax()]] if quantity.aside else chances[inside].mean(0)
        possible = shared * [_can_hold(label, quantity) for label in LABELS] + _TINY
        # It stays as likely to be a wish. If no label of its dimension is in the running, the user is asked.
        kept = possible[_IS_VALUE].sum() / (shared[_IS_VALUE].sum() + _TINY)
        if kept > _LEAST_KEPT:
            shared = np.where(_IS_VALUE, possible / kept, shared)
        chances[inside] = shared
    return chances


def agreeing_within_paths(message: str, words: list[Word], chances: np.ndarray) -> np.ndarray:
    """What is written without a space is one name: the 2 of "out2" is no design's number."""
    chances = chances.copy()
    for chunk in re.finditer(r"[^\s,]+", message):
        inside = [place for place, word in enumerate(words) if chunk.start() <= word.start < chunk.end()]
        named = [place for place in inside if LABELS[chances[place].argmax()].name in ("path", "folder")]
        if named:
            in_name = [place for place in inside if place in named or message[words[place].start].isalnum()]
            chances[min(in_name) : max(in_name) + 1] = chances[named].mean(0)
    return chances


def _can_hold(label: Label, quantity: Quantity) -> bool:
    name = _VALUE_NAMES.get(label.name)
    if name not in NAMES or NAMES[name][0] == "number":
        return True
    is_share = quantity.dimension == "percent" and label.how in ("up", "down")
    return is_share or fits(with_unit_meant(quantity, name), name)


def marks_of(message: str, words: list[Word], chances: np.ndarray) -> list[Mark]:
    """`chances` is (words, labels), with zeros for the labels that the step does not allow."""
    by_name = chances @ _HAS_NAME
    # A value that may be a wish is marked, with a question if need be: to drop it would be silent.
    measured = [found for found in find_quantities(message) if found.dimension != "number"]
    is_measured = [any(found.start <= word.start < found.end for found in measured) for word in words]
    by_name[is_measured, _NAMES.index(PLAIN.name)] *= _PLAIN_WEIGHT
    chosen = [_NAMES[best] for best in by_name.argmax(1)]
    for place in range(1, len(words) - 1):  # One word does not break a wish in two.
        if chosen[place - 1] == chosen[place + 1] == IGNORED.name and chosen[place] == PLAIN.name:
            chosen[place] = IGNORED.name
    marks: list[Mark] = []
    for name, group in itertools.groupby(range(len(words)), key=chosen.__getitem__):
        run = list(group)
        mark = _likeliest(words[run[0]].start, words[run[-1]].end, name, chances[run].mean(0))
        text = message[mark.start : mark.end]
        if [LABELS[chances[place].argmax()].how for place in (run[0], run[-1])] == ["min", "max"]:
            mark = Mark(mark.start, mark.end, Label(name, "between"))
        if name == PLAIN.name or not re.search(r"\w\w|[\d½¼¾]", text):
            continue
        if name == IGNORED.name and chances[run, LABELS.index(IGNORED)].max() < _SURE_IGNORED:
            continue
        if _IS_CUE[LABELS.index(mark.label)] and not find_quantities(text):
            continue
        if marks and _continues(message, marks[-1], mark):
            label = mark.label if mark.label == marks[-1].label else Label(name, "between")
            marks[-1] = Mark(marks[-1].start, mark.end, label)
        else:
            marks.append(mark)
    return sorted([*marks, *_cues(words, chances, marks)], key=lambda mark: mark.start)


def _likeliest(start: int, end: int, name: str, chances: np.ndarray) -> Mark:
    ranked = [LABELS[place] for place in np.argsort(-chances)]
    label = next(label for label in ranked if label.name == name)
    rival = next(other for other in ranked if other != label)
    odds = _LOAD_OR_TOTAL_ODDS if {label, rival} == {Label("payload"), Label("mass")} else RIVAL_ODDS
    is_close = chances[LABELS.index(rival)] > odds * chances[LABELS.index(label)]
    return Mark(start, end, label, rival if is_close else None)


def _continues(message: str, first: Mark, second: Mark) -> bool:
    """Whether two marks are the two ends of a range, or pieces of one part's name."""
    gap = message[first.end : second.start]
    if first.label.name in _WORD_NAMES:
        return first.label == second.label and not re.search(r"[\s,/]", gap)
    if first.label.name != second.label.name or not {first.label.how, second.label.how} <= set(_BOUND_HOWS):
        return False
    is_between = gap.strip() == "and" and message[: first.start].lower().rstrip().endswith("between")
    return first.label.name in _VALUE_NAMES and (is_between or gap.strip() in ("-", "\u2013", "~", "to"))


def _cues(words: list[Word], chances: np.ndarray, marks: list[Mark]) -> list[Mark]:
    """Wishes with no value. Which of "longest possible range" to mark is a toss-up, so the words add up."""
    is_free = [not any(mark.start <= word.start < mark.end for mark in marks) for word in words]
    left = chances * _IS_CUE * np.array(is_free)[:, None]
    cues = []
    while (totals := left.sum(0)).max() >= _SURE_CUE:
        best = int(totals.argmax())
        place = int(left[:, best].argmax())
        cues.append(Mark(words[place].start, words[place].end, LABELS[best]))
        # A word that speaks for this wish speaks for no other.
        left[left[:, best] > 0.15] = 0
        left[:, best] = 0
    return cues
