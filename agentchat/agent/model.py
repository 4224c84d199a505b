"""A trained AGENT, and what can be asked of it."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from agentchat.agent import measures, storage
from agentchat.agent.codecs import Codec
from agentchat.agent.decoding import Draft, Form, Style, decode
from agentchat.agent.judge.answers import HOVERS, MOVES, Guess
from agentchat.agent.judge.choosing import Choosing, best_drafts
from agentchat.agent.judge.judge import Judge
from agentchat.agent.network import Network, Prompt
from agentchat.agent.tasks import Example
from agentchat.agent.values import ESTIMATED_FIELDS, Item
from agentchat.agent.vocabulary import EVALUATE, FILL, GENERATE
from agentchat.agent.writing import Parts, Writing
from agentchat.design.conditions import CONDITIONS, STANDARD, Conditions, conditions_of, with_conditions
from agentchat.design.cursor import Blank, Cursor
from agentchat.design.figures import FIGURES, FLIGHT_FIGURES, flies
from agentchat.design.grammar import MASK, Tree, world_name
from agentchat.design.tree import counts
from agentchat.errors import AgentchatError
from agentchat.flight.result import Result
from agentchat.flight.world import LEAST_P_FLIES, World
from agentchat.machine import one_numpy_thread
from agentchat.progress import Progress, no_progress

TEMPERATURE = 1.0
LEAST_SHARE = 0.04  # most unsound samples come of one very unlikely choice
# From here to a half, a design is doubtful, and keeps its figures. Chosen on the validation designs.
LEAST_CHANCE_TO_HOVER, LEAST_CHANCE_TO_MOVE = 0.25, 0.35
TEXT_BEAMS = 10  # the paper's; the compact model's answers are too short to gain from it
BATCH_TOKENS = 12_000
USUAL_ANSWER_TOKENS = 40
ESTIMATE_NOTE = "These are AGENT's own estimates, which the flight model has not checked."
FIGURE_BLANKS = [Item((key,), field, MASK) for key, field in ESTIMATED_FIELDS.items()]
LAYOUT_WISHES: dict[str | None, dict[str, float]] = {"coaxial": {"coaxial": 1}, "quadplane": {"wings": 2}}
RAW_DRAFTS = 10  # for each sample that nothing will check
UNJUDGED = Choosing()


class Agent:
    def __init__(
        self,
        network: Network,
        codec: Codec,
        info: storage.Info,
        judge: Judge | None,
        beams: int | None = None,
    ) -> None:
        self.network, self.codec, self.vocabulary, self.info = network, codec, codec.vocabulary, info
        self.is_compact = info.is_compact
        self.beams = beams or (1 if self.is_compact else TEXT_BEAMS)
        self.is_format_1 = info.format_version == 1  # which goes on decoding as it was released
        self.judge = judge

    @classmethod
    def load(cls, folder: Path | None = None) -> "Agent":
        """The model in `folder`, or the shipped one."""
        return cls(*storage.load(folder or storage.SHIPPED))

    def knows(self, world: World, conditions: Conditions = STANDARD) -> bool:
        """Whether it was trained on this world, and on conditions of these kinds."""
        schooling = self.info.schooling
        return world.name in schooling.worlds and conditions.given().keys() <= {*schooling.conditions}

    @one_numpy_thread()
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
        choosing: Choosing = UNJUDGED,
    ) -> list[Tree]:
        """Samples that no flight model has checked. What it never met in training steers nothing."""
        wishes = LAYOUT_WISHES.get(layout, {}) | dict(figures)
        writing = Writing(self.vocabulary, world, parts or {})
        trees = self._sample(world, writing, wishes, conditions, is_sound, count, choosing, seed, progress)
        return [with_conditions(tree, conditions) for tree in trees]

    @one_numpy_thread()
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
        choosing: Choosing = UNJUDGED,
    ) -> list[Tree]:
        """Samples of the tree with its masks filled and everything else as given."""
        writing = Writing(self.vocabulary, world, parts or {}, masked=tree)
        return self._sample(world, writing, figures, conditions, True, count, choosing, seed, progress)

    @one_numpy_thread()
    def evaluate(
        self, world: World, trees: Sequence[Tree], conditions: Conditions | None = None
    ) -> list[Result]:
        """By default, each in the conditions that it was designed for."""
        settings = [conditions or conditions_of(tree) for tree in trees]
        cases = list(zip(trees, settings, strict=True))
        for tree, setting in cases:
            self._require(world, setting)
            if world_name(tree) != world.name:
                raise AgentchatError(
                    f"AGENT judges a design only in its own world, which is {world_name(tree)}"
                )
        if self.judge:
            estimates = map(_judged, trees, self.judge.guesses(world, trees, settings))
        else:
            estimates = map(_written, self.answer([self._evaluation(world, *case) for case in cases]))
        return [
            self._result(world, *case, *estimate) for case, estimate in zip(cases, estimates, strict=True)
        ]

    @one_numpy_thread()
    def answer(self, examples: Sequence[Example]) -> list[Draft]:
        """The likeliest values for the places in each example's answer, which has to be flat."""
        prompts = [self._prompt(example) for example in examples]
        # In batches of like length, so that little is padding.
        waiting = sorted(range(len(prompts)), key=lambda index: -len(prompts[index].ids))
        drafts: dict[int, Draft] = {}
        while waiting:
            size = self._batch_size(prompts[waiting[0]])
            batch, waiting = waiting[:size], waiting[size:]
            forms = [
                Form(Cursor(tuple(Blank(i.path, i.field, 1, 0) for i in examples[n].answer))) for n in batch
            ]
            answers = decode(
                self.network,
                self.codec,
                [prompts[n] for n in batch],
                forms,
                Style(self.beams),
                0,
                no_progress,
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

    def _evaluation(self, world: World, tree: Tree, conditions: Conditions) -> Example:
        items = self.vocabulary.setting_items(world.name, conditions)
        return Example(
            EVALUATE, items + self.vocabulary.tree_items(tree, world.catalogue_for(tree)), FIGURE_BLANKS
        )

    def _sample(
        self,
        world: World,
        writing: Writing,
        wishes: Mapping[str, float],
        conditions: Conditions,
        is_sound: bool,
        count: int,
        choosing: Choosing,
        seed: int,
        progress: Progress,
    ) -> list[Tree]:
        self._require(world)
        vocabulary = self.vocabulary
        known = STANDARD.updated({name: getattr(conditions, name) for name in self.info.schooling.conditions})
        items = vocabulary.setting_items(world.name, known) + vocabulary.wish_items(wishes, is_sound)
        if writing.masked:
            items += vocabulary.tree_items(writing.masked, writing.catalogue)
        numbers = measures.prompt_numbers(world.name, known, wishes)
        prompt = self._prompt(Example(FILL if writing.masked else GENERATE, items, [], numbers))
        if not (self.judge and is_sound and choosing.drafts > 1):
            return self._write(prompt, writing, count, seed, progress)
        trees = self._write(prompt, writing, count * choosing.drafts, seed, progress)
        return best_drafts(self.judge, world, trees, wishes, known, choosing, progress)

    def _write(
        self, prompt: Prompt, writing: Writing, count: int, seed: int, progress: Progress
    ) -> list[Tree]:
        style = Style(self.beams, TEMPERATURE, 0.0 if self.is_format_1 else LEAST_SHARE)
        size, trees = self._batch_size(prompt), []
        for number, first in enumerate(range(0, count, size)):
            forms = [writing.form] * min(size, count - first)
            trees += [
                writing.tree(draft)
                for draft in decode(self.network, self.codec, [prompt], forms, style, seed + number, progress)
            ]
        return trees

    def _prompt(self, example: Example) -> Prompt:
        return Prompt(self.codec.prompt(example.command, example.prompt), example.numbers)

    def _batch_size(self, longest: Prompt) -> int:
        return max(BATCH_TOKENS // (max(len(longest.ids), USUAL_ANSWER_TOKENS * self.beams) * self.beams), 1)

    def _result(
        self, world: World, tree: Tree, conditions: Conditions, scores: dict[str, float], p_flies: float
    ) -> Result:
        reason = f"AGENT puts full thrust at {scores['thrust_to_weight']:.1f} times the weight."
        if self.is_format_1:
            del scores["thrust_to_weight"]
        return Result(
            design=tree,
            flies=flies(scores) and p_flies >= LEAST_P_FLIES,
            p_flies=p_flies,
            scores=scores,
            reasons=[reason],
            warnings=[ESTIMATE_NOTE],
            conditions=conditions,
            world=world.name,
        )


def _judged(tree: Tree, guess: Guess) -> tuple[dict[str, float], float]:
    """The judge's scores, and its chance of flying."""
    scores: dict[str, float] = {**counts(tree)}
    scores |= {key: float(f"{guess.figures[key]:.4g}") for key in ESTIMATED_FIELDS if key in guess.figures}
    scores["interferences"] = (
        max(round(scores["interferences"]), 1) if guess.chances["interferences"] > 0.5 else 0
    )
    if guess.chances[HOVERS] < LEAST_CHANCE_TO_HOVER:
        scores["hover_time_s"] = 0.0
    if guess.chances[MOVES] < LEAST_CHANCE_TO_MOVE:
        scores["max_speed_mps"] = scores["max_distance_m"] = 0.0
    return scores, min(guess.chances[HOVERS], guess.chances[MOVES])


def _written(draft: Draft) -> tuple[dict[str, float], float]:
    """The decoder's scores, and its chance of flying."""
    scores = {key: int(value) if FIGURES[key].is_count else value for (key,), value in draft.cursor.written}
    # Each is given the figures before it. A text model whose zero shares its first token gives none.
    chances = dict(draft.above_zero)
    return scores, math.prod(chances.get(key, float(scores[key] > 0)) for key in FLIGHT_FIGURES)
