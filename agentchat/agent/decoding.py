"""Decoding under the grammar: the model only ever chooses among the values that may come next."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import torch

from agentchat.agent.codecs import Codec, Ids
from agentchat.agent.values import Valued, is_numeric, is_written, options
from agentchat.design.cursor import Blank, Cursor
from agentchat.design.grammar import MASK, NODES, Child
from agentchat.design.tree import TreePath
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


class Choices(NamedTuple):
    """A node of the trie that spells out a field's options."""

    ids: np.ndarray
    after: list[Any]  # for each id, more Choices or the value itself
    is_scale: bool  # every id is a whole number, in rising order
    zero: int | None  # index of the id that leads to zero alone


class Draft(NamedTuple):
    cursor: Cursor
    previous: TreePath = ()
    forced: Ids = ()
    choices: Choices | None = None  # None when the answer is complete
    score: float = 0.0
    above_zero: tuple[tuple[str, float], ...] = ()  # each figure's chance of not being zero


def pad(rows: Sequence[Sequence[int]], filler: int, device: Any) -> torch.Tensor:
    width = max(map(len, rows))
    return torch.from_numpy(np.array([[*row, *[filler] * (width - len(row))] for row in rows])).to(device)


@torch.inference_mode()
def decode(
    model: Any,
    codec: Codec,
    prompts: Sequence[Sequence[int]],
    forms: Sequence[Form],
    style: Style,
    seed: int,
    progress: Progress,
) -> list[Draft]:
    """The best answer to each prompt. Values that AGENT does not write are left masked."""
    random, beams, filler = np.random.default_rng(seed), style.beams, model.config.pad_token_id
    ids = pad(prompts, filler, model.device)
    encoded = model.encoder(input_ids=ids, attention_mask=ids != filler).last_hidden_state
    encoded, mask = encoded.repeat_interleave(beams, 0), (ids != filler).repeat_interleave(beams, 0)
    groups = [[_at_next_blank(Draft(form.cursor), form, codec)] for form in forms]
    tokens, cache = [model.config.decoder_start_token_id] * len(mask), None
    while any(draft.choices for group in groups for draft in group):
        progress("Asking AGENT", None)
        latest = torch.tensor(tokens, device=model.device)[:, None]
        output = model(
            encoder_outputs=(encoded,),
            attention_mask=mask,
            decoder_input_ids=latest,
            cache=cache,
            use_cache=True,
        )
        logits, cache = output.logits[:, 0].float().cpu().numpy(), output.cache
        tokens, parents = [], []
        for index, (group, form) in enumerate(zip(groups, forms, strict=True)):
            steps = [
                (*step, row)
                for row, draft in enumerate(group, index * beams)
                for step in _steps(draft, logits[row], form, codec, style, random)
            ]
            steps = sorted(steps, key=lambda step: -step[0].score)[:beams]
            groups[index] = [draft for draft, _, _ in steps]
            steps += steps[-1:] * (beams - len(steps))
            tokens += [filler if token is None else token for _, token, _ in steps]
            parents += [row for _, _, row in steps]
        if beams > 1:
            cache.reorder_cache(torch.tensor(parents, device=model.device))
    return [group[0] for group in groups]


def _steps(
    draft: Draft, logits: np.ndarray, form: Form, codec: Codec, style: Style, random: np.random.Generator
) -> list[tuple[Draft, int | None]]:
    """The best ways to go on by one token."""
    if (choices := draft.choices) is None:
        return [(draft, None)]
    if draft.forced:
        return [(draft._replace(forced=draft.forced[1:]), draft.forced[0])]
    scores = logits[choices.ids] / (style.temperature or 1)
    scores -= scores.max()
    scores -= np.log(np.exp(scores).sum())
    if style.temperature:
        scores = scores + random.gumbel(size=len(scores))
        picks = np.argsort(-scores)[: style.beams].tolist()
        scores -= scores.max()  # or the noise would favour long answers
    else:
        if choices.zero is not None:
            chance = (draft.cursor.pending[0].field.key, float(1 - np.exp(scores[choices.zero])))
            draft = draft._replace(above_zero=(*draft.above_zero, chance))
        picks = _likeliest(choices, scores, style.beams)
    steps: list[tuple[Draft, int | None]] = []
    for pick in picks:
        after, score = choices.after[pick], draft.score + float(scores[pick])
        if isinstance(after, Choices):
            step = draft._replace(choices=after, score=score)
        else:
            written = draft._replace(
                cursor=draft.cursor.write(after), previous=draft.cursor.pending[0].path, score=score
            )
            step = _at_next_blank(written, form, codec)
        steps.append((step, int(choices.ids[pick])))
    return steps


def _likeliest(choices: Choices, scores: np.ndarray, count: int) -> list[int]:
    """Zero has one option and "more" has many, so the two are weighed as wholes first."""
    chances = np.exp(scores)
    if choices.zero is not None:
        if chances[choices.zero] > 0.5:
            return [choices.zero]
        chances[choices.zero] = 0
    if choices.is_scale:
        return [int(np.searchsorted(np.cumsum(chances), chances.sum() / 2))]
    return np.argsort(-chances)[:count].tolist()


def _at_next_blank(draft: Draft, form: Form, codec: Codec) -> Draft:
    cursor = draft.cursor
    while cursor.pending:
        blank = cursor.pending[0]
        if blank.path in form.given or not (isinstance(blank.field, Valued) and is_written(blank.field)):
            cursor = cursor.write(form.given.get(blank.path, MASK))
            continue
        values = form.allowed.get(blank.path) or form.allowed.get(blank.field) or _open_options(blank, cursor)
        choices = _trie(codec, blank.field, values)
        return draft._replace(cursor=cursor, forced=codec.lead(draft.previous, blank.path), choices=choices)
    return draft._replace(cursor=cursor, choices=None)


def _open_options(blank: Blank, cursor: Cursor) -> tuple[Any, ...] | None:
    """None stands for all of the field's options."""
    is_large = blank.copies > MOST_COPIES or blank.depth > MOST_DEPTH or len(cursor.written) > MOST_VALUES
    if is_large and isinstance(blank.field, Child) and blank.field.kind == "segment":
        return tuple(name for name, node in NODES.items() if node.propellers or node.wings)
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
        return Choices(np.array(list(groups)), after, is_scale, 0 if has_zero else None)

    return branch([(codec.value(field, value), value) for value in values or options(field)], True)
