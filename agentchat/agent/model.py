"""A trained AGENT, and what can be asked of it."""

import itertools
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from agentchat.agent import storage, tasks
from agentchat.agent.codecs import Codec, CompactCodec
from agentchat.agent.decoding import Draft, Form, Style, decode
from agentchat.agent.values import FIGURE_FIELDS, Item, Valued, tree_items
from agentchat.design.cursor import EMPTY_TREE, Blank, Cursor
from agentchat.design.figures import FIGURES, FLIGHT_FIGURES, flies
from agentchat.design.fuselage import body_like
from agentchat.design.grammar import BODY, MASK, PART_FIELDS, Child, Text, Tree, types_with_keys
from agentchat.design.tree import TreePath, leaves, replaced, slots, value_at
from agentchat.flight.result import Result
from agentchat.progress import Progress, no_progress

TEMPERATURE = 1.0
TEXT_BEAMS = 10  # the paper's; the compact model's answers are too short to gain from it
BATCH_TOKENS = 12_000
ESTIMATE_NOTE = "These are AGENT's own estimates, which the flight model has not checked."


class Agent:
    def __init__(self, model: Any, codec: Codec, beams: int | None = None) -> None:
        self.model, self.codec = model, codec
        self.is_compact = isinstance(codec, CompactCodec)
        self.beams = beams or (1 if self.is_compact else TEXT_BEAMS)

    @classmethod
    def load(cls, folder: Path | None = None) -> "Agent":
        """The model in `folder`, or the shipped one."""
        return cls(*storage.load(folder or storage.SHIPPED))

    def generate(
        self,
        figures: Mapping[str, float],
        count: int,
        seed: int,
        parts: Mapping[str, tuple[str, ...]] | None = None,
        progress: Progress = no_progress,
        is_sound: bool = True,
    ) -> list[Tree]:
        """Samples, unranked and unchecked. `parts` limits the parts of some kinds."""
        form = Form(EMPTY_TREE, allowed=_allowed_parts(parts))
        return self._sample(tasks.GENERATE, tasks.wishes(figures, is_sound), form, count, seed, progress)

    def fill(
        self,
        tree: Tree,
        figures: Mapping[str, float],
        count: int,
        seed: int,
        parts: Mapping[str, tuple[str, ...]] | None = None,
        progress: Progress = no_progress,
    ) -> list[Tree]:
        """Samples of the tree with its masks filled and everything else as given."""
        allowed = _allowed_parts(parts)
        for path, field, value, _ in slots(tree):
            if isinstance(field, Child) and value != MASK and value["node_type"] == MASK:
                allowed[(*path, "node_type")] = types_with_keys(field.kind, value)
        form = Form(EMPTY_TREE, {path: value for path, value in leaves(tree) if value != MASK}, allowed)
        return self._sample(tasks.FILL, tasks.wishes(figures) + tree_items(tree), form, count, seed, progress)

    def evaluate(self, trees: Sequence[Tree]) -> list[Result]:
        blanks = [Item((key,), field, MASK) for key, field in FIGURE_FIELDS.items()]
        drafts = self.answer([tasks.Example(tasks.EVALUATE, tree_items(tree), blanks) for tree in trees])
        return [_result(tree, draft) for tree, draft in zip(trees, drafts, strict=True)]

    def answer(self, examples: Sequence[tasks.Example]) -> list[Draft]:
        """The likeliest values for the places in each example's answer, which has to be flat."""
        prompts = [self.codec.prompt(example.command, example.prompt) for example in examples]
        forms = [
            Form(Cursor(tuple(Blank(i.path, i.field, 1, 0) for i in example.answer))) for example in examples
        ]
        return self._decode(prompts, forms, Style(self.beams), 0, no_progress)

    def _sample(
        self, command: str, items: list[Item], form: Form, count: int, seed: int, progress: Progress
    ) -> list[Tree]:
        prompts = [self.codec.prompt(command, items)] * count
        drafts = self._decode(prompts, [form] * count, Style(self.beams, TEMPERATURE), seed, progress)
        return [_completed(draft.cursor.tree()) for draft in drafts]

    def _decode(
        self, prompts: list[list[int]], forms: list[Form], style: Style, seed: int, progress: Progress
    ) -> list[Draft]:
        """In batches of like length, so that little is padding."""
        order = sorted(range(len(prompts)), key=lambda index: -len(prompts[index]))
        drafts: dict[int, Draft] = {}
        for number in itertools.count():
            if not order:
                break
            size = max(BATCH_TOKENS // (max(len(prompts[order[0]]), 40 * style.beams) * style.beams), 1)
            batch, order = order[:size], order[size:]
            chosen = [prompts[i] for i in batch], [forms[i] for i in batch]
            drafts |= zip(
                batch, decode(self.model, self.codec, *chosen, style, seed + number, progress), strict=True
            )
        return [drafts[index] for index in range(len(prompts))]


def _allowed_parts(parts: Mapping[str, tuple[str, ...]] | None) -> dict[TreePath | Valued, tuple[Any, ...]]:
    return {PART_FIELDS[kind]: names for kind, names in (parts or {}).items()}


def _completed(tree: Tree) -> Tree:
    """Works out the values that AGENT does not write."""
    body = {BODY.key: body_like(tree[BODY.key])}
    return replaced(
        tree,
        [
            (
                path,
                field.default
                if isinstance(field, Text)
                else value_at(body, path)
                if BODY.key in path
                else 0.0,
            )
            for path, field, value, _ in slots(tree)
            if value == MASK
        ],
    )


def _result(tree: Tree, draft: Draft) -> Result:
    written = {key: value for (key,), value in draft.cursor.written}
    scores = {
        key: int(written[key]) if figure.is_count else written[key]
        for key, figure in FIGURES.items()
        if key in written
    }
    chances = dict(draft.above_zero)
    # Each chance is given the figures before it; a text model whose zero shares its first token gives none.
    p_flies = math.prod(chances.get(key, float(scores[key] > 0)) for key in FLIGHT_FIGURES)
    reason = f"AGENT puts full thrust at {written['thrust_to_weight']:.1f} times the weight."
    return Result(tree, flies(scores), p_flies, scores, [reason], [ESTIMATE_NOTE])
