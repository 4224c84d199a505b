"""One training run from start to finish: data, base, steps, checkpoints, validation and the model card."""

import gc
import itertools
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import torch
from torch.utils.tensorboard import SummaryWriter

from agentchat.agent import storage
from agentchat.agent.codecs import Codec, CompactCodec
from agentchat.agent.model import Agent
from agentchat.agent.tasks import Curriculum, Lesson, Sample, lesson_of
from agentchat.agent.training import bases, devices
from agentchat.agent.training.card import Scores, model_card, scores_lines
from agentchat.agent.training.learner import new_learner
from agentchat.agent.training.recipes import COMPACT, Recipe, recipe_for, suited_to_no_judge
from agentchat.agent.training.run_folder import Job, RunFolder
from agentchat.agent.training.trainer import Trainer
from agentchat.design.conditions import STANDARD, with_conditions
from agentchat.design.figures import FLIGHT_FIGURES
from agentchat.design.grammar import WORLD_NAMES, world_name
from agentchat.design.sources import Labelled
from agentchat.progress import Progress, no_progress
from agentchat.worlds import world_named
from agentchat.worlds.aircraftverse.accuracy import accuracy

TIMED_STEPS = 5
STEPS_A_VALIDATION = 500
MOST_VALIDATED = {"compact": 2000, "text on a GPU": 400, "text": 16}  # in each world
EXAMPLES_A_SYNTHETIC_DESIGN = 4
SYNTHETIC_LIMITS = (1500, 400_000)

# Takes the job and how many designs to make up; gives the samples to train on and those to validate with.
MakeSamples = Callable[[Job, int], tuple[Iterable[Sample], Iterable[Sample]]]


class Run:
    info: storage.Info  # of the model, once the designs have been read

    def __init__(self, out: Path, say: Callable[[str], None], progress: Progress) -> None:
        self.accelerator = devices.new_accelerator()
        self.is_main = self.accelerator.is_main_process
        self.files = RunFolder(out)
        self.say = say if self.is_main else lambda _: None
        self.progress = progress if self.is_main else no_progress

    def train(
        self, job: Job, make_samples: MakeSamples, resume: bool, overwrite: bool, checkpoint_every: int | None
    ) -> None:
        """Checkpoints go by time, unless `checkpoint_every` gives a count of steps."""
        job, is_resumed = self.files.settle(job, resume, overwrite)
        self.accelerator.wait_for_everyone()
        if job.base is None:
            job = replace(job, base=bases.default_base())
            found = "no" if job.base == COMPACT else "a"
            self.say(f"Chose the base {job.base}, because {found} CUDA GPU was found.")
        self.progress(f"Loading {job.base}", None)
        torch.manual_seed(job.seed or 0)
        catalogues = [world_named(name).catalogue for name in ([job.world] if job.world else WORLD_NAMES)]
        with self.accelerator.main_process_first():
            base = bases.load_base(str(job.base), catalogues)
        is_compact = isinstance(base.codec, CompactCodec)
        recipe = recipe_for(job, is_compact)
        if self.is_main:
            self._prepare_samples(job, recipe, make_samples, is_resumed)
        self.accelerator.wait_for_everyone()

        self.progress("Reading the designs", None)
        lessons = [lesson for _, lesson in self._fitting("train", base.codec, recipe)]
        gc.freeze()  # or each collection would walk all of them
        if is_compact and job.base != COMPACT and not base.number_weights:
            recipe = suited_to_no_judge(recipe, len(lessons))
        vocabulary, tasks = base.codec.vocabulary, (job.part_tasks is not False, job.mask_tasks is not False)
        curriculum = Curriculum(lessons, vocabulary, recipe.mixes, *tasks)
        schooling = base.schooling.joined(curriculum.schooling())
        self.info = storage.Info(
            storage.FORMAT_VERSION, is_compact, recipe.reads_numbers, vocabulary, schooling
        )
        trainer = Trainer(self.accelerator, new_learner(base, recipe), curriculum, recipe, job.seed or 0)
        if is_resumed and self.files.weights.is_file():
            trainer.load_checkpoint(self.files.weights)
            self.say(f"Resuming from step {trainer.step:,}.")
        self._loop(trainer, checkpoint_every)
        if self.is_main:
            self._finish(job, trainer)
        self.accelerator.wait_for_everyone()
        self.accelerator.end_training()

    def _prepare_samples(self, job: Job, recipe: Recipe, make: MakeSamples, is_resumed: bool) -> None:
        if is_resumed and self.files.has_samples("train") and self.files.has_samples("val"):
            return
        wanted = recipe.steps * recipe.batch_size // EXAMPLES_A_SYNTHETIC_DESIGN
        count = min(max(wanted, SYNTHETIC_LIMITS[0]), SYNTHETIC_LIMITS[1])
        # The paper's recipe, and a model continued on users' own results, take only the data given.
        if job.data and job.base != COMPACT:
            count = 0
        train, val = make(job, count if job.synthetic is None else job.synthetic)  # bad data leaves no folder
        if not is_resumed:
            self.files.start(job)
        self.files.write_samples("val", val)
        self.files.write_samples("train", train)

    def _fitting(self, split: str, codec: Codec, recipe: Recipe) -> Iterator[tuple[Sample, Lesson]]:
        """The samples that are not too long for the recipe."""
        for sample in self.files.read_samples(split):
            lesson = lesson_of(sample, codec.vocabulary)
            if recipe.longest_design is None or len(codec.encode(lesson.tree)) <= recipe.longest_design:
                yield sample, lesson

    def _loop(self, trainer: Trainer, checkpoint_every: int | None) -> None:
        steps, first = trainer.recipe.steps, trainer.step
        started = saved = time.monotonic()
        board = SummaryWriter(str(self.files.out / "logs"), purge_step=first + 1) if self.is_main else None
        while trainer.step < steps:
            loss, step = trainer.train_step(), trainer.step
            left = _duration((time.monotonic() - started) / (step - first) * (steps - step))
            self.progress(f"Step {step:,} of {steps:,}, loss {loss:.3f}, {left} left", step / steps)
            if step == min(first + TIMED_STEPS, steps):
                self.say(f"Training {steps:,} steps on {self.accelerator.device.type}; expect {left} more.")
            if checkpoint_every:
                is_due = step % checkpoint_every == 0
            else:
                is_due = time.monotonic() - saved >= trainer.recipe.checkpoint_every_s
            if is_due or step == steps:
                trainer.save_checkpoint(self.files.weights)
                saved = time.monotonic()
            if board:
                self._log(board, trainer, loss)
        if board:
            board.close()

    def _log(self, board: SummaryWriter, trainer: Trainer, loss: float) -> None:
        step = trainer.step
        board.add_scalar("train/loss", loss, step)
        if step % STEPS_A_VALIDATION == 0 and step < trainer.recipe.steps:
            scores = self._validate(trainer)
            self.say(" ".join([f"Step {step:,}, loss {loss:.3f}.", *scores_lines(scores)]))
            for world, name, key in itertools.product(scores, FLIGHT_FIGURES, ("harmonic_mean", "r2")):
                board.add_scalar(f"val/{world}/{name}/{key}", scores[world][name][key] or 0, step)

    def _validate(self, trainer: Trainer) -> Scores:
        self.progress("Validating", None)
        codec, info = trainer.learner.codec, self.info
        agent = Agent(trainer.learner.network(), codec, info, beams=1)
        kind = "compact" if info.is_compact else "text" if trainer.device.type == "cpu" else "text on a GPU"
        held, scores = [sample for sample, _ in self._fitting("val", codec, trainer.recipe)], {}
        for world in map(world_named, info.schooling.worlds):
            samples = [sample for sample in held if world_name(sample.design) == world.name]
            cases = [(sample, STANDARD.updated(sample.conditions)) for sample in samples]
            records = [
                Labelled(with_conditions(sample.design, conditions), sample.figures, {})
                for sample, conditions in cases
                if agent.knows(world, conditions)
            ][: MOST_VALIDATED[kind]]
            if records:
                scores[world.name] = accuracy(
                    agent.evaluate(world, [record.design for record in records]), records
                )
        return scores

    def _finish(self, job: Job, trainer: Trainer) -> None:
        scores, learner, out = self._validate(trainer), trainer.learner, self.files.out
        with self.files.finishing() as folder:
            learner.save(folder)
            (folder / "README.md").write_text(
                model_card(job, trainer, self.info.schooling, scores), encoding="utf-8"
            )
            training: dict[str, object] = {"command": job.command(), "validation": scores}
            storage.write_info(folder, self.info, training)
        self.say(
            "\n".join(scores_lines(scores)) or "There were no designs to validate on; give some with --val."
        )
        self.say(f"Saved the model in {out}. Use it with: agentchat --model {out}")


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
