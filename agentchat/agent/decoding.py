"""Decoding under the grammar: the model only ever chooses among the values that may come next."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from agentchat.agent.codecs import Codec, Ids
from agentchat.agent.network import Network, Prompt
from agentchat.agent.values import Valued, is_numeric, is_written
from agentchat.design.cursor import Blank, Cursor
from agentchat.design.grammar import MASK, NODES, Child
from agentchat.design.tree import TreePath
from agentchat.errors import AgentchatError
from agentchat.progress import Progress

# Past any of these, a segment has to be a rotor or a wing, so that every tree ends.
MOST_COPIES, MOST_DEPTH, MOST_VALUES = 12, 5, 120


class Form(NamedTuple):
    """What an answer has to look like."""

    cursor: Cursor
    given: Mapping[TreePath, Any] = {}  # copied, never asked of the model
    allowed: Mapping[TreePath | Valued, tuple[Any, ...]] = {}  # fewer options, for one place or for a field


class Style(NamedTuple):
    beams: int = 1
    temperature: float = 0.0  # 0 picks the likeliest
    least_share: float = 0.0  # sampling passes over options less likely than this share of the likeliest


class Choices(NamedTuple):
    """A node of the trie that spells out a field's options."""

    ids: np.ndarray
    after: list[Any]  # for each id, more Choices or the value itself
    is_scale: bool  # every id is a whole number, in rising order
    has_zero: bool  # the first id leads to zero alone


class Draft(NamedTuple):
    cursor: Cursor
    previous: TreePath = ()
    forced: Ids = ()
    choices: Choices | None = None  # None when the answer is complete
    score: float = 0.0
    above_zero: tuple[tuple[str, float], ...] = ()  # each figure's chance of not being zero


class _Step(NamedTuple):
    draft: Draft
    token: int
    row: int  # the decoder's, before this step


def decode(
    network: Network,
    codec: Codec,
    prompts: Sequence[Prompt],
    forms: Sequence[Form],
    style: Style,
    seed: int,
    progress: Progress,
) -> list[Draft]:
    """The best answer for each form, from its own prompt or from the only one.

    Values that AGENT does not write are left masked.
    """
    random, decoder, row_count = np.random.default_rng(seed), network.start(prompts), len(prompts)
    beams = [
        [_Step(_at_next_blank(Draft(form.cursor), form, codec), network.start_id, index % len(prompts))]
        for index, form in enumerate(forms)
    ]
    while going := [step for beam in beams for step in beam if step.draft.choices]:
        progress("Asking AGENT", None)
        if (rows := [step.row for step in going]) != list(range(row_count)):
            decoder.keep(rows)
        row_count, logits = len(rows), enumerate(decoder.step([step.token for step in going]))
        for beam, form in zip(beams, forms, strict=True):
            steps = []
            for step in beam:
                if step.draft.choices is None:
                    steps.append(step)
                    continue
                row, scores = next(logits)
                ways = _ways_on(step.draft, scores, form, codec, style, random)
                steps += [_Step(draft, token, row) for draft, token in ways]
            beam[:] = sorted(steps, key=lambda step: -step.draft.score)[: style.beams]
    return [beam[0].draft for beam in beams]


def _ways_on(
    draft: Draft, logits: np.ndarray, form: Form, codec: Codec, style: Style, random: np.random.Generator
) -> list[tuple[Draft, int]]:
    """The best ways to go on by one token."""
    if draft.forced:
        return [(draft._replace(forced=draft.forced[1:]), draft.forced[0])]
    choices = draft.choices
    assert choices is not None
    scores = logits[choices.ids]
    scores -= scores.max()
    if style.temperature:
        if style.least_share:
            scores[scores < math.log(style.least_share)] = -1e9
        scores = scores / style.temperature + random.gumbel(size=len(scores))
        picks = [int(scores.argmax())] if style.beams == 1 else np.argsort(-scores)[: style.beams].tolist()
        scores -= scores[picks[0]]  # or the noise would favour long answers
    else:
        scores -= np.log(np.exp(scores).sum())
        chances = np.exp(scores)
        if choices.has_zero:
            chance = (draft.cursor.pending[0].field.key, float(1 - chances[0]))
            draft = draft._replace(above_zero=(*draft.above_zero, chance))
        picks = _likeliest(choices, chances, style.beams)
    ways = []
    for pick in picks:
        after, score = choices.after[pick], draft.score + float(scores[pick])
        if isinstance(after, Choices):
            way = draft._replace(choices=after, score=score)
        else:
            path = draft.cursor.pending[0].path
            written = Draft(draft.cursor.write(after), path, score=score, above_zero=draft.above_zero)
            way = _at_next_blank(written, form, codec)
        ways.append((way, int(choices.ids[pick])))
    return ways


def _likeliest(choices: Choices, chances: np.ndarray, count: int) -> list[int]:
    """Zero has one option and "more" has many, so the two are weighed as wholes first."""
    if choices.has_zero:
        if chances[0] > 0.5:
            return [0]
        chances[0] = 0
    if choices.is_scale:
        return [int(chances.cumsum().searchsorted(chances.sum() / 2))]
    return np.argsort(-chances)[:count].tolist()


def _at_next_blank(draft: Draft, form: Form, codec: Codec) -> Draft:
    cursor = draft.cursor
    while cursor.pending:
        blank = cursor.pending[0]
        if blank.path in form.given or not (isinstance(blank.field, Valued) and is_written(blank.field)):
            cursor = cursor.write(form.given.get(blank.path, MASK))
            continue
        values = form.allowed.get(blank.path) or form.allowed.get(blank.field)
        choices = _trie(codec, blank.field, values or _open_options(blank, cursor, codec))
        forced = codec.lead(draft.previous, blank.path)
        return Draft(cursor, draft.previous, forced, choices, draft.score, draft.above_zero)
    return draft._replace(cursor=cursor, choices=None)


def _open_options(blank: Blank, cursor: Cursor, codec: Codec) -> tuple[Any, ...] | None:
    """None stands for all of the field's options."""
    is_large = blank.copies > MOST_COPIES or blank.depth > MOST_DEPTH or len(cursor.written) > MOST_VALUES
    if is_large and isinstance(blank.field, Child) and blank.field.kind == "segment":
        known = codec.vocabulary.options(blank.field)
        return tuple(name for name in known if NODES[name].propellers or NODES[name].wings)
    return None


@lru_cache(maxsize=512)
def _trie(codec: Codec, field: Valued, values: tuple[Any, ...] | None) -> Choices:
    def branch(spellings: list[tuple[Ids, Any]], is_root: bool) -> Choices:
        groups: dict[int, list[tuple[Ids, Any]]] = {}
        for ids, value in spellings:
            groups.setdefault(ids[0], []).append((ids[1:], value))
        after = [branch(group, False) if group[0][0] else group[0][1] for group in groups.values()]
        is_number = is_root and is_numeric(field)
        first = next(iter(groups.values()))
        has_zero = is_number and len(first) == 1 and first[0][1] == 0
        is_scale = is_number and not any(isinstance(step, Choices) for step in after)
        return Choices(np.array(list(groups)), after, is_scale, has_zero)

    if not (values := values or codec.vocabulary.options(field)):
        raise AgentchatError(
            f"this model was trained before trees had {field.key}; continue it with finetune"
        )
    return branch([(codec.value(field, value), value) for value in values], True)
