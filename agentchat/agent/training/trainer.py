"""The training loop: the same code for both codecs and for the judge, on one device or several."""

import math
from abc import ABC, abstractmethod
from pathlib import Path
from random import Random

import torch
from accelerate import Accelerator

from agentchat.agent.judge.inputs import Inputs
from agentchat.agent.tasks import Curriculum
from agentchat.agent.training import devices
from agentchat.agent.training.judge_learner import PIECES_A_BATCH, CaseBook, JudgeLearner
from agentchat.agent.training.learner import CompactLearner, TextLearner
from agentchat.agent.training.packing import pieces
from agentchat.agent.training.recipes import Recipe
from agentchat.errors import AgentchatError

MAX_GRADIENT_NORM = 1.0
NO_ROOM = "the GPU has too little free memory for this base; free some and --resume, or use --base compact"


class Trainer(ABC):
    """A step's batch and dropout depend only on the seed and the step, so a resumed run ends the same."""

    def __init__(
        self,
        accelerator: Accelerator,
        learner: TextLearner | CompactLearner | JudgeLearner,
        recipe: Recipe,
        seed: int,
    ) -> None:
        self.accelerator, self.device = accelerator, accelerator.device
        self.recipe, self.seed, self.step = recipe, seed, 0
        try:
            self.learner = learner.to(self.device)
        except torch.OutOfMemoryError:
            raise AgentchatError(NO_ROOM) from None
        self.optimizers = learner.optimizers(recipe.learning_rate, recipe.weight_decay)
        self.mine = slice(accelerator.process_index, None, accelerator.num_processes)  # of a batch

    def train_step(self) -> float:
        """Returns the mean loss."""
        loss = self._mean_over_processes(self._backward()).item()
        # Only now do the processes meet, so that one which ran out of memory has kept in step.
        for weight in self.learner.parameters():
            weight.grad = self._mean_over_processes(weight.grad)
        norm = torch.nn.utils.clip_grad_norm_(self.learner.parameters(), MAX_GRADIENT_NORM)
        if not math.isfinite(loss + norm.item()):
            raise AgentchatError(
                f"the loss is not finite at step {self.step + 1}; the last good checkpoint is kept"
            )
        for optimizer in self.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = optimizer.defaults["lr"] * self.recipe.rate_factor(self.step)
            try:
                optimizer.step()
            except torch.OutOfMemoryError:
                raise AgentchatError(NO_ROOM) from None
        self.step += 1
        return loss

    def _mean_over_processes(self, tensor: torch.Tensor | None) -> torch.Tensor:
        return tensor if self.accelerator.num_processes == 1 else self.accelerator.reduce(tensor, "mean")

    @abstractmethod
    def _backward(self) -> torch.Tensor:
        """Leaves this process's share of the step's gradients, and gives its mean loss."""

    def _random(self) -> Random:
        return Random(f"{self.seed} {self.step}")

    def _autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=devices.has_fast_bf16(self.device))

    def save_checkpoint(self, file: Path) -> None:
        if self.accelerator.is_main_process:
            optimizers = [optimizer.state_dict() for optimizer in self.optimizers]
            partial = file.with_suffix(".partial")
            try:
                torch.save(
                    {"step": self.step, "weights": self.learner.state_dict(), "optimizers": optimizers},
                    partial,
                )
            except RuntimeError:  # how torch reports a write that failed
                partial.unlink(missing_ok=True)
                raise AgentchatError(f"cannot write {file}; free some disk space, then --resume") from None
            partial.replace(file)

    def load_checkpoint(self, file: Path) -> None:
        try:
            state = torch.load(file, map_location="cpu", weights_only=True)
            self.learner.load_state_dict(state["weights"])
        except Exception as error:  # a damaged archive fails in many ways
            raise AgentchatError(f"cannot resume from {file}: {str(error).splitlines()[0]}") from None
        for optimizer, saved in zip(self.optimizers, state["optimizers"], strict=True):
            optimizer.load_state_dict(saved)
        self.step = state["step"]


class TransformerTrainer(Trainer):
    learner: TextLearner | CompactLearner

    def __init__(
        self,
        accelerator: Accelerator,
        learner: TextLearner | CompactLearner,
        curriculum: Curriculum,
        recipe: Recipe,
        seed: int,
    ) -> None:
        super().__init__(accelerator, learner, recipe, seed)
        self.curriculum, self.tokens_at_once = curriculum, devices.tokens_at_once(learner.model, self.device)

    def _backward(self) -> torch.Tensor:
        """Pieces are halved for as long as the memory runs out."""
        while True:
            try:
                return self._backward_in_pieces()
            except torch.OutOfMemoryError:
                if self.tokens_at_once == 1:
                    raise AgentchatError(NO_ROOM) from None
                self.tokens_at_once //= 2

    def _backward_in_pieces(self) -> torch.Tensor:
        learner, random, processes = self.learner.train(), self._random(), self.accelerator.num_processes
        examples = self.curriculum.batch(max(self.recipe.batch_size, processes), random)
        torch.manual_seed(random.getrandbits(32) + self.accelerator.process_index)
        learner.zero_grad()
        rows = [learner.encode(example) for example in examples[self.mine]]
        total, start_id = torch.zeros((), device=self.device), learner.model.config.decoder_start_token_id
        for piece in pieces(rows, self.tokens_at_once, start_id, self.device):
            with self._autocast():
                loss = learner(piece) * processes / len(examples)
            loss.backward()
            total += loss.detach()
        return total


class JudgeTrainer(Trainer):
    learner: JudgeLearner

    def __init__(
        self, accelerator: Accelerator, learner: JudgeLearner, book: CaseBook, recipe: Recipe, seed: int
    ) -> None:
        super().__init__(accelerator, learner, recipe, seed)
        self.book = book

    def _backward(self) -> torch.Tensor:
        self.learner.zero_grad()
        size, processes = self.recipe.batch_size, self.accelerator.num_processes
        total = torch.zeros((), device=self.device)
        for inputs, answers in self.book.batch(size, processes, self._random()):
            with self._autocast():
                loss = self.learner(Inputs(*(array[self.mine] for array in inputs)), answers[self.mine])
            loss = loss * processes / (PIECES_A_BATCH * size)
            loss.backward()
            total += loss.detach()
        return total
