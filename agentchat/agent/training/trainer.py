"""The training loop: the same code for both codecs, on one device or several."""

import math
from pathlib import Path
from random import Random

import torch
from accelerate import Accelerator

from agentchat.agent.tasks import Curriculum
from agentchat.agent.training import devices
from agentchat.agent.training.learner import CompactLearner, TextLearner
from agentchat.agent.training.packing import pieces
from agentchat.agent.training.recipes import Recipe
from agentchat.errors import AgentchatError

MAX_GRADIENT_NORM = 1.0
JUDGED_AN_EXAMPLE = 8
NO_ROOM = "the GPU has too little free memory for this base; free some and --resume, or use --base compact"


class Trainer:
    """A step's batch and dropout depend only on the seed and the step, so a resumed run ends the same."""

    def __init__(
        self,
        accelerator: Accelerator,
        learner: TextLearner | CompactLearner,
        curriculum: Curriculum,
        recipe: Recipe,
        seed: int,
    ) -> None:
        self.accelerator, self.device = accelerator, accelerator.device
        self.curriculum, self.recipe, self.seed = curriculum, recipe, seed
        try:
            self.learner = learner.to(self.device)
        except torch.OutOfMemoryError:
            raise AgentchatError(NO_ROOM) from None
        self.optimizers = learner.optimizers(recipe)
        self.tokens_at_once = devices.tokens_at_once(learner.model, self.device)
        self.step = 0

    def train_step(self) -> float:
        """Returns the loss a token."""
        loss = self._mean_over_processes(self._backward_in_pieces()).item()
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

    def _backward_in_pieces(self) -> torch.Tensor:
        """Pieces are halved for as long as the memory runs out."""
        while True:
            try:
                return self._backward()
            except torch.OutOfMemoryError:
                if self.tokens_at_once == 1:
                    raise AgentchatError(NO_ROOM) from None
                self.tokens_at_once //= 2

    def _backward(self) -> torch.Tensor:
        """This process's share of the step's gradients, and its mean loss."""
        learner, random = self.learner.train(), Random(f"{self.seed} {self.step}")
        mine = slice(self.accelerator.process_index, None, self.accelerator.num_processes)
        examples = self.curriculum.batch(max(self.recipe.batch_size, self.accelerator.num_processes), random)
        torch.manual_seed(random.getrandbits(32) + self.accelerator.process_index)
        learner.zero_grad()
        rows, total = (
            [learner.encode(example) for example in examples[mine]],
            torch.zeros((), device=self.device),
        )
        autocast = torch.autocast(
            self.device.type, torch.bfloat16, enabled=devices.has_fast_bf16(self.device)
        )
        for piece in pieces(
            rows, self.tokens_at_once, learner.model.config.decoder_start_token_id, self.device
        ):
            with autocast:
                loss = learner(piece) * self.accelerator.num_processes / len(examples)
            loss.backward()
            total += loss.detach()
        if isinstance(learner, CompactLearner) and learner.numbers:
            lessons = self.curriculum.for_judge(JUDGED_AN_EXAMPLE * len(examples), random)
            with autocast:
                loss = learner.numbers.judge_loss(lessons[mine])
            loss.backward()
        return total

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
