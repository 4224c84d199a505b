"""One training run from start to finish: data, base, steps, checkpoints, validation and the model card."""

import gc
import itertools
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from torch.utils.tensorboard import SummaryWriter

from agentchat.agent import storage
from agentchat.agent.codecs import CompactCodec
from agentchat.agent.judge.judge import Judge
from agentchat.agent.model import Agent
from agentchat.agent.tasks import Curriculum, Lesson, Sample, Samples, lesson_of
from agentchat.agent.training import bases, devices
from agentchat.agent.training.card import Scores, model_card, scores_lines
from agentchat.agent.training.judge_learner import CaseBook, JudgeLearner
from agentchat.agent.training.learner import CompactLearner, TextLearner, new_learner
from agentchat.agent.training.recipes import COMPACT, Recipe, recipe_for, suited_to_no_judge
from agentchat.agent.training.run_folder import JUDGE, TRANSFORMER, Job, RunFolder
from agentchat.agent.training.trainer import JudgeTrainer, Trainer, TransformerTrainer
from agentchat.agent.training.validation import validated
from agentchat.design.figures import FLIGHT_FIGURES
from agentchat.design.grammar import WORLD_NAMES
from agentchat.errors import AgentchatError
from agentchat.progress import Progress, no_progress
from agentchat.worlds import world_named

TIMED_STEPS = 5
STEPS_A_VALIDATION = 1000
EXAMPLES_A_SYNTHETIC_DESIGN = 4
SYNTHETIC_LIMITS = (1500, 400_000)

# Takes the job and how many designs to make up; gives the samples to train on and those to validate with.
MakeSamples = Callable[[Job, int], tuple[Iterable[Samples], Iterable[Samples]]]


class Run:
    # Known once the designs have been read.
    recipe: Recipe
    info: storage.Info
    transformer: TextLearner | CompactLearner
    judge_weights: Callable[[], dict[str, np.ndarray]]  # as they stand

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
        if job.only and not base.judge_weights:
            raise AgentchatError("--only needs a --base that is a trained compact model with a judge")
        if job.judge is False and base.judge_weights:
            raise AgentchatError(f"{job.base} has a judge, and cannot do without it; leave out --no-judge")
        designs = self._prepare(job, base, make_samples, is_resumed)

        self.transformer, self.judge_weights = new_learner(base, self.recipe), lambda: base.judge_weights
        if self.recipe.reads_numbers and job.only != TRANSFORMER:
            self._loop(JUDGE, self._judge_trainer(job, base), is_resumed, checkpoint_every)
        if job.only != JUDGE:
            self._loop(TRANSFORMER, self._transformer_trainer(job), is_resumed, checkpoint_every)
        if self.is_main:
            self._finish(job, designs)
        self.accelerator.wait_for_everyone()
        self.accelerator.end_training()

    def _prepare(self, job: Job, base: bases.Base, make_samples: MakeSamples, is_resumed: bool) -> int:
        """Settles the samples, the recipe and the model's facts. Gives the number of designs."""
        is_compact = isinstance(base.codec, CompactCodec)
        self.recipe = recipe_for(job, is_compact)
        will_judge = self.recipe.reads_numbers and (job.base == COMPACT or bool(base.judge_weights))
        if self.is_main and not (is_resumed and self.files.has_samples("train")):
            self._write_samples(job, make_samples, is_resumed, will_judge)
        self.accelerator.wait_for_everyone()
        designs, taught = self.files.read_contents()
        if not designs:
            raise AgentchatError("there are no designs to train on")
        if is_compact and not will_judge:
            self.recipe = suited_to_no_judge(self.recipe, designs)
        # A world or a condition counts as learned only if both halves have met it.
        schooling = base.schooling if job.only else base.schooling.joined(taught)
        self.info = storage.Info(
            storage.FORMAT_VERSION, is_compact, self.recipe.reads_numbers, base.codec.vocabulary, schooling
        )
        return designs

    def _write_samples(self, job: Job, make: MakeSamples, is_resumed: bool, will_judge: bool) -> None:
        wanted = self.recipe.steps * self.recipe.batch_size // EXAMPLES_A_SYNTHETIC_DESIGN
        count = min(max(wanted, SYNTHETIC_LIMITS[0]), SYNTHETIC_LIMITS[1])
        # The paper's recipe, and a model continued on users' own results, take only the data given.
        if job.data and job.base != COMPACT:
            count = 0
        train, val = make(job, count if job.synthetic is None else job.synthetic)  # bad data leaves no folder
        if not is_resumed:
            self.files.start(job)
        self.files.write_samples("val", (sample for batch in val for sample in batch.samples))
        self.files.write_training_set(
            train,
            is_written=lambda batch: job.only != JUDGE and not (will_judge and batch.is_for_judge),
            has_cases=self.recipe.reads_numbers and job.only != TRANSFORMER,
        )

    def _judge_trainer(self, job: Job, base: bases.Base) -> Trainer:
        self.progress("Reading the designs", None)
        cases = self.files.read_cases()
        learner = JudgeLearner(cases, base.judge_weights)
        self.judge_weights = learner.weights
        return JudgeTrainer(self.accelerator, learner, CaseBook(cases), self.recipe, job.seed or 0)

    def _transformer_trainer(self, job: Job) -> Trainer:
        self.progress("Reading the designs", None)
        lessons = [lesson for _, lesson in self._fitting("train")]
        gc.freeze()  # or each collection would walk all of them
        tasks = job.part_tasks is not False, job.mask_tasks is not False
        curriculum = Curriculum(lessons, self.info.vocabulary, self.recipe.mixes, *tasks)
        return TransformerTrainer(self.accelerator, self.transformer, curriculum, self.recipe, job.seed or 0)

    def _fitting(self, split: str) -> Iterator[tuple[Sample, Lesson]]:
        """The samples that are not too long for the recipe."""
        codec, longest = self.transformer.codec, self.recipe.longest_design
        for sample in self.files.read_samples(split):
            lesson = lesson_of(sample, codec.vocabulary)
            if longest is None or len(codec.encode(lesson.tree)) <= longest:
                yield sample, lesson

    def _loop(self, half: str, trainer: Trainer, is_resumed: bool, checkpoint_every: int | None) -> None:
        file, steps = self.files.weights[half], self.recipe.steps
        if is_resumed and file.is_file():
            trainer.load_checkpoint(file)
            self.say(f"Resuming the {half} from step {trainer.step:,}.")
        first, device = trainer.step, self.accelerator.device.type
        started = saved = time.monotonic()
        board = (
            SummaryWriter(str(self.files.out / "logs" / half), purge_step=first + 1) if self.is_main else None
        )
        is_validated = half == JUDGE or not self.info.reads_numbers
        while trainer.step < steps:
            loss, step = trainer.train_step(), trainer.step
            left = _duration((time.monotonic() - started) / (step - first) * (steps - step))
            self.progress(
                f"The {half}: step {step:,} of {steps:,}, loss {loss:.3f}, {left} left", step / steps
            )
            if step == min(first + TIMED_STEPS, steps):
                self.say(f"Training the {half} for {steps:,} steps on {device}; expect {left} more.")
            if checkpoint_every:
                is_due = step % checkpoint_every == 0
            else:
                is_due = time.monotonic() - saved >= self.recipe.checkpoint_every_s
            if is_due or step == steps:
                trainer.save_checkpoint(file)
                saved = time.monotonic()
            if board:
                board.add_scalar("train/loss", loss, step)
                if is_validated and step % STEPS_A_VALIDATION == 0 and step < steps:
                    self._log_scores(board, step, loss)
        if board:
            board.close()

    def _log_scores(self, board: SummaryWriter, step: int, loss: float) -> None:
        scores = self._validate()
        self.say(" ".join([f"Step {step:,}, loss {loss:.3f}.", *scores_lines(scores)]))
        for world, name, key in itertools.product(scores, FLIGHT_FIGURES, ("harmonic_mean", "r2")):
            board.add_scalar(f"val/{world}/{name}/{key}", scores[world][name][key] or 0, step)

    def _validate(self) -> Scores:
        self.progress("Validating", None)
        judge = Judge(self.judge_weights()) if self.info.reads_numbers else None
        agent = Agent(self.transformer.network(), self.transformer.codec, self.info, judge, beams=1)
        held = [sample for sample, _ in self._fitting("val")]
        return validated(agent, held, is_on_cpu=self.accelerator.device.type == "cpu")

    def _finish(self, job: Job, designs: int) -> None:
        scores, out, judge_weights = self._validate(), self.files.out, self.judge_weights()
        parameters = self.transformer.model.num_parameters() + sum(w.size for w in judge_weights.values())
        with self.files.finishing() as folder:
            self.transformer.save(folder)
            if judge_weights:
                save_file(judge_weights, folder / storage.JUDGE_FILE)
            for file in folder.glob("*.safetensors"):  # they are written as private, unlike every other file
                shutil.copymode(folder / "config.json", file)
            card = model_card(job, self.recipe, parameters, designs, self.info.schooling, scores)
            (folder / "README.md").write_text(card, encoding="utf-8")
            storage.write_info(folder, self.info, {"command": job.command(), "validation": scores})
        self.say(
            "\n".join(scores_lines(scores)) or "There were no designs to validate on; give some with --val."
        )
        self.say(f"Saved the model in {out}. Use it with: agentchat --model {out}")


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
