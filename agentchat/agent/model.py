"""A trained AGENT, and what can be asked of it."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from agentchat.agent import measures, storage
from agentchat.agent.codecs import Codec
from agentchat.agent.decoding import Draft, Form, Style, decode
from agentchat.agent.network import Network, Prompt
from agentchat.agent.tasks import Example
from agentchat.agent.values import ESTIMATED_FIELDS, Item, all_fields, part_kind
from agentchat.agent.vocabulary import EVALUATE, FILL, GENERATE
from agentchat.design.carried import carrying
from agentchat.design.conditions import CONDITIONS, STANDARD, Conditions, conditions_of, with_conditions
from agentchat.design.cursor import Blank, Cursor, blanks
from agentchat.design.figures import FIGURES, FLIGHT_FIGURES, flies
from agentchat.design.fuselage import body_like
from agentchat.design.grammar import (
    BODY,
    MASK,
    PART_FIELDS,
    REAL,
    ROOTS,
    Child,
    Text,
    Tree,
    real_tree,
    types_with_keys,
    world_name,
)
from agentchat.design.tree import leaves, replaced, slots, value_at
from agentchat.errors import AgentchatError
from agentchat.flight.result import Result
from agentchat.flight.world import LEAST_P_FLIES, World
from agentchat.parts.catalogue import Catalogue
from agentchat.parts.records import Part
from agentchat.progress import Progress, no_progress

TEMPERATURE = 1.0
LEAST_SHARE = 0.1  # most unsound samples come of one very unlikely choice
TEXT_BEAMS = 10  # the paper's; the compact model's answers are too short to gain from it
BATCH_TOKENS = 12_000
USUAL_ANSWER_TOKENS = 40
ESTIMATE_NOTE = "These are AGENT's own estimates, which the flight model has not checked."
FIELDS_OF_PARTS = {field: kind for field in all_fields() if (kind := part_kind(field))}
FIGURE_BLANKS = [Item((key,), field, MASK) for key, field in ESTIMATED_FIELDS.items()]

Parts = Mapping[str, Sequence[Part]]  # kind -> the only ones allowed


class Agent:
    def __init__(self, network: Network, codec: Codec, info: storage.Info, beams: int | None = None) -> None:
        self.network, self.codec, self.vocabulary, self.info = network, codec, codec.vocabulary, info
        self.is_compact = info.is_compact
        self.beams = beams or (1 if self.is_compact else TEXT_BEAMS)
        self.is_format_1 = info.format_version == 1  # which goes on decoding as it was released

    @classmethod
    def load(cls, folder: Path | None = None) -> "Agent":
        """The model in `folder`, or the shipped one."""
        return cls(*storage.load(folder or storage.SHIPPED))

    def knows(self, world: World, conditions: Conditions = STANDARD) -> bool:
        """Whether it was trained on this world, and on conditions of these kinds."""
        schooling = self.info.schooling
        return world.name in schooling.worlds and conditions.given().keys() <= {*schooling.conditions}

    def generate(
        self,
        world: World,
        figures: Mapping[str, float],
        conditions: Conditions,
        count: int,
        seed: int,
        parts: Parts | None = None,
        progress: Progress = no_progress,
        layout: str | None = None,
        is_sound: bool = True,
    ) -> list[Tree]:
        """Samples, unranked and unchecked. Figures and conditions that it was not trained on steer nothing."""
        wishes = {"coaxial": {"coaxial": 1}, "quadplane": {"wings": 2}}.get(layout or "", {}) | dict(figures)
        example = self._wishing(GENERATE, world, wishes, conditions, is_sound)
        start = real_tree({}) if world.name == REAL else {}
        trees = self._sample(example, world, start, Form(_empty(world)), parts or {}, count, seed, progress)
        return [with_conditions(tree, conditions) for tree in trees]

    def fill(
        self,
        world: World,
        tree: Tree,
        figures: Mapping[str, float],
        conditions: Conditions,
        count: int,
        seed: int,
        parts: Parts | None = None,
        progress: Progress = no_progress,
    ) -> list[Tree]:
        """Samples of the tree with its masks filled and everything else as given."""
        example = self._wishing(FILL, world, figures, conditions, is_sound=True)
        example.prompt.extend(self.vocabulary.tree_items(tree, world.catalogue_for(tree)))
        node_types = {
            (*path, "node_type"): types_with_keys(field.kind, value)
            for path, field, value, _ in slots(tree)
            if isinstance(field, Child) and value != MASK and value["node_type"] == MASK
        }
        given = {path: value for path, value in leaves(tree) if value != MASK}
        form = Form(_empty(world), given, {**node_types})
        return self._sample(example, world, tree, form, parts or {}, count, seed, progress)

    def evaluate(self, world: World, trees: Sequence[Tree], conditions: Conditions | None = None) -> list[Result]:
        """By default, each in the conditions that it was designed for."""
        settings = [conditions or conditions_of(tree) for tree in trees]
        examples = [self._judging(world, *case) for case in zip(trees, settings, strict=True)]
        return [self._result(world, *case) for case in zip(trees, settings, self.answer(examples), strict=True)]

    def answer(self, examples: Sequence[Example]) -> list[Draft]:
        """The likeliest values for the places in each example's answer, which has to be flat."""
        prompts = [self._prompt(example) for example in examples]
        # In batches of like length, so that little is padding.
        waiting = sorted(range(len(prompts)), key=lambda index: -len(prompts[index].ids))
        drafts: dict[int, Draft] = {}
        while waiting:
            size = self._batch_size(prompts[waiting[0]])
            batch, waiting = waiting[:size], waiting[size:]
            forms = [Form(Cursor(tuple(Blank(i.path, i.field, 1, 0) for i in examples[n].answer))) for n in batch]
            answers = decode(
                self.network, self.codec, [prompts[n] for n in batch], forms, Style(self.beams), 0, no_progress
            )
            drafts.update(zip(batch, answers, strict=True))
        return [drafts[index] for index in range(len(prompts))]

    def _require(self, world: World, conditions: Conditions = STANDARD) -> None:
        if not self.knows(world):
            raise AgentchatError(f"this AGENT model was not trained on the {world.name} world")
        if not self.knows(world, conditions):
            unknown = [name for name in conditions.given() if name not in self.info.schooling.conditions]
            words = " or ".join(CONDITIONS[name].word for name in unknown)
            raise AgentchatError(f"this AGENT model knows nothing of {words}; the flight engine does")

    def _wishing(
        self, command: str, world: World, wishes: Mapping[str, float], conditions: Conditions, is_sound: bool
    ) -> Example:
        self._require(world)
        known = STANDARD.updated({name: getattr(conditions, name) for name in self.info.schooling.conditions})
        items = self.vocabulary.setting_items(world.name, known) + self.vocabulary.wish_items(wishes, is_sound)
        return Example(command, items, [], measures.prompt_numbers(world.name, known, wishes))

    def _judging(self, world: World, tree: Tree, conditions: Conditions) -> Example:
        self._require(world, conditions)
        if world_name(tree) != world.name:
            raise AgentchatError(f"AGENT judges a design only in its own world, which is {world_name(tree)}")
        items = self.vocabulary.setting_items(world.name, conditions)
        example = Example(EVALUATE, items + self.vocabulary.tree_items(tree, world.catalogue_for(tree)), FIGURE_BLANKS)
        if not self.network.reads_numbers:
            return example
        design = measures.design_numbers(tree, world.assemble(tree), conditions.payload_kg)
        return example._replace(numbers=measures.prompt_numbers(world.name, conditions, {}, design))

    def _sample(
        self,
        example: Example,
        world: World,
        start: Tree,
        form: Form,
        parts: Parts,
        count: int,
        seed: int,
        progress: Progress,
    ) -> list[Tree]:
        """`start` has the top-level values that the grammar does not."""
        catalogue = world.catalogue_for(start)
        meanings = {}  # field -> the name that the model writes -> the part that it stands for
        for field, kind in FIELDS_OF_PARTS.items():
            asked = parts.get(kind) if field is PART_FIELDS[kind] else None  # a pusher's parts stay free
            meanings[field] = self.vocabulary.stand_ins(kind, asked or catalogue.of(kind).values())
        form = form._replace(allowed={**form.allowed, **{field: tuple(names) for field, names in meanings.items()}})
        if strangers := [part for kind in parts for part in parts[kind] if catalogue.of(kind).get(part.name) != part]:
            catalogue = catalogue.with_parts(strangers)
        style = Style(self.beams, TEMPERATURE, 0.0 if self.is_format_1 else LEAST_SHARE)
        prompt, trees = self._prompt(example), []
        for number, first in enumerate(range(0, count, size := self._batch_size(prompt))):
            forms = [form] * min(size, count - first)
            for draft in decode(self.network, self.codec, [prompt], forms, style, seed + number, progress):
                tree = start | draft.cursor.tree()
                names = [
                    (path, meanings[field][value])
                    for path, field, value, _ in slots(tree)
                    if field in meanings and path not in form.given
                ]
                trees.append(_completed(replaced(tree, names), catalogue))
        return trees

    def _prompt(self, example: Example) -> Prompt:
        return Prompt(self.codec.prompt(example.command, example.prompt), example.numbers)

    def _batch_size(self, longest: Prompt) -> int:
        return max(BATCH_TOKENS // (max(len(longest.ids), USUAL_ANSWER_TOKENS * self.beams) * self.beams), 1)

    def _result(self, world: World, tree: Tree, conditions: Conditions, draft: Draft) -> Result:
        scores = {key: value for (key,), value in draft.cursor.written}
        chances = {key: float(scores[key] > 0) for key in FLIGHT_FIGURES}  # all that some text models tell
        for key, chance, typical in draft.estimates:
            chances[key] = chance
            if typical and scores[key] and not (self.is_format_1 or FIGURES[key].is_count):
                scores[key] = float(f"{typical:.4g}")
        scores = {key: int(value) if FIGURES[key].is_count else value for key, value in scores.items()}
        p_flies = math.prod(chances[key] for key in FLIGHT_FIGURES)  # each is given the figures before it
        return Result(
            design=tree,
            flies=flies(scores) and p_flies >= LEAST_P_FLIES,
            p_flies=p_flies,
            scores=scores,
            reasons=[f"AGENT puts full thrust at {scores['thrust_to_weight']:.1f} times the weight."],
            warnings=[ESTIMATE_NOTE],
            conditions=conditions,
            world=world.name,
        )


def _empty(world: World) -> Cursor:
    return Cursor(blanks(ROOTS[world.name]))


def _completed(tree: Tree, catalogue: Catalogue) -> Tree:
    """Works out the values that AGENT does not write."""
    body = {BODY.key: body_like(tree[BODY.key])} if "fuselage" in tree[BODY.key] else {}
    changes = []
    for path, field, value, _ in slots(tree):
        if value != MASK:
            continue
        if isinstance(field, Text):
            changes.append((path, field.default))
        elif path[0] in body:
            changes.append((path, value_at(body, path)))
        else:
            changes.append((path, 0.0))
    return carrying(replaced(tree, changes), catalogue)
