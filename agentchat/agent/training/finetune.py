"""One training run from start to finish: data, base, steps, checkpoints, validation and the model card."""

import itertools
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from torch.utils.tensorboard import SummaryWriter

from agentchat.agent import storage
from agentchat.agent.codecs import Codec
from agentchat.agent.model import Agent
from agentchat.agent.tasks import Curriculum, Sample
from agentchat.agent.training import bases
from agentchat.agent.training.card import model_card, scores_line
from agentchat.agent.training.learner import Learner
from agentchat.agent.training.run_folder import Job, RunFolder
from agentchat.agent.training.trainer import Trainer
from agentchat.agent.values import tree_items
from agentchat.design.figures import FLIGHT_FIGURES
from agentchat.design.sources import Labelled
from agentchat.worlds.aircraftverse.accuracy import accuracy
from agentchat.progress import Progress, no_progress

TIMED_STEPS = 5
STEPS_A_VALIDATION = 500
MOST_VALIDATED = {"compact": 2000, "text on a GPU": 400, "text": 16}
EXAMPLES_A_SYNTHETIC_DESIGN = 6
SYNTHETIC_LIMITS = (1500, 250_000)

# Takes the job and how many designs to make up; gives the samples to train on and those to validate with.
MakeSamples = Callable[[Job, int], tuple[Iterable[Sample], Iterable[Sample]]]


class Run:
    def __init__(self, out: Path, say: Callable[[str], None], progress: Progress) -> None:
        has_bf16 = torch.cuda.is_available() and torch.cuda.is_bf16_supported()
        has_gpu = torch.cuda.is_available() or torch.backends.mps.is_available()
        # Never fp16, in which T5 overflows.
        self.accelerator = Accelerator(mixed_precision="bf16" if has_bf16 else "no", cpu=not has_gpu)
        self.is_main = self.accelerator.is_main_process
        self.files = RunFolder(out)
        self.say = say if self.is_main else lambda _: None
        self.progress = progress if self.is_main else no_progress

    def train(
        self, job: Job, make_samples: MakeSamples, resume: bool, overwrite: bool, checkpoint_every: int
    ) -> None:
        job, is_resumed = self.files.settle(job, resume, overwrite)
        if job.base is None:
            job = replace(job, base=bases.default_base())
            found = "no" if job.base == bases.COMPACT else "a"
            self.say(f"Chose the base {job.base}, because {found} CUDA GPU was found.")
        self.progress(f"Loading {job.base}", None)
        torch.manual_seed(job.seed or 0)
        with self.accelerator.main_process_first():
            model, codec = bases.load_base(str(job.base))
        recipe = bases.recipe_for(job, codec, self.accelerator.device)
        if self.is_main:
            self._prepare_samples(job, recipe, make_samples, is_resumed)
        self.accelerator.wait_for_everyone()

        self.progress("Reading the designs", None)
        samples = (s for s in self.files.read_samples("train") if _fits(s, codec, recipe))
        curriculum = Curriculum(
            samples, recipe.task_weights, job.part_tasks is not False, job.mask_tasks is not False
        )
        learner = Learner(model, codec, is_new=job.base == bases.COMPACT)
        trainer = Trainer(self.accelerator, learner, codec, curriculum, recipe, job.seed or 0)
        if is_resumed and self.files.weights.is_file():
            trainer.load_checkpoint(self.files.weights)
            self.say(f"Resuming from step {trainer.step:,}.")
        self._loop(trainer, checkpoint_every)
        if self.is_main:
            self._finish(job, trainer)
        self.accelerator.wait_for_everyone()
        self.accelerator.end_training()

    def _prepare_samples(self, job: Job, recipe: bases.Recipe, make: MakeSamples, is_resumed: bool) -> None:
        if is_resumed and self.files.has_samples("train") and self.files.has_samples("val"):
            return
        wanted = recipe.steps * recipe.batch_size // EXAMPLES_A_SYNTHETIC_DESIGN
        count = min(max(wanted, SYNTHETIC_LIMITS[0]), SYNTHETIC_LIMITS[1])
        # The paper's recipe, and a model continued on users' own results, take only the data given.
        if job.data and job.base != bases.COMPACT:
            count = 0
        train, val = make(job, count if job.synthetic is None else job.synthetic)  # bad data leaves no folder
        if not is_resumed:
            self.files.start(job)
        self.files.write_samples("val", val)
        self.files.write_samples("train", train)

    def _loop(self, trainer: Trainer, checkpoint_every: int) -> None:
        steps, first, started = trainer.recipe.steps, trainer.step, time.monotonic()
        board = SummaryWriter(str(self.files.out / "logs"), purge_step=first + 1) if self.is_main else None
        while trainer.step < steps:
            loss, step = trainer.train_step(), trainer.step
            left = _duration((time.monotonic() - started) / (step - first) * (steps - step))
            self.progress(f"Step {step:,} of {steps:,}, loss {loss:.3f}, {left} left", step / steps)
            if step == min(first + TIMED_STEPS, steps):
                self.say(f"Training {steps:,} steps on {self.accelerator.device.type}; expect {left} more.")
            if step % checkpoint_every == 0 or step == steps:
                trainer.save_checkpoint(self.files.weights)
            if board:
                board.add_scalar("train/loss", loss, step)
            if (
                board
                and step % STEPS_A_VALIDATION == 0
                and step < steps
                and (scores := self._validate(trainer))
            ):
                self.say(f"Step {step:,}, loss {loss:.3f}. {scores_line(scores)}")
                for name, key in itertools.product(FLIGHT_FIGURES, ("harmonic_mean", "r2")):
                    board.add_scalar(f"val/{name}/{key}", scores[name][key] or 0, step)
        if board:
            board.close()

    def _validate(self, trainer: Trainer) -> dict[str, Any] | None:
        is_on_gpu = self.accelerator.device.type != "cpu"
        kind = "compact" if trainer.learner.is_compact else "text on a GPU" if is_on_gpu else "text"
        samples = (s for s in self.files.read_samples("val") if _fits(s, trainer.codec, trainer.recipe))
        records = [Labelled(s.design, s.figures, {}) for s in itertools.islice(samples, MOST_VALIDATED[kind])]
        self.progress("Validating", None)
        agent = Agent(trainer.learner.plain_model().eval(), trainer.codec, beams=1)
        return accuracy(agent.evaluate([record.design for record in records]), records) if records else None

    def _finish(self, job: Job, trainer: Trainer) -> None:
        scores, out = self._validate(trainer), self.files.out
        model, designs = trainer.learner.plain_model(), sum(map(len, trainer.curriculum.designs))
        (out / "README.md").write_text(
            model_card(job, trainer.recipe, model, designs, scores), encoding="utf-8"
        )
        storage.save(out, model, trainer.codec, {"command": job.command(), "validation": scores})
        self.files.clear()
        self.say(
            scores_line(scores) if scores else "There were no designs to validate on; give some with --val."
        )
        self.say(f"Saved the model in {out}. Use it with: agentchat --model {out}")


def _fits(sample: Sample, codec: Codec, recipe: bases.Recipe) -> bool:
    longest = recipe.longest_design
    return longest is None or len(codec.encode(tree_items(sample.design))) <= longest


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
