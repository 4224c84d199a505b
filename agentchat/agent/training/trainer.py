"""The training loop, on Accelerate: the same code for both codecs, on one device or several."""

import contextlib
import math
from pathlib import Path
from random import Random

import torch
from accelerate import Accelerator

from agentchat.agent.codecs import Codec
from agentchat.agent.decoding import pad
from agentchat.agent.tasks import Curriculum
from agentchat.agent.training.bases import Recipe
from agentchat.agent.training.learner import IGNORED, Learner
from agentchat.errors import AgentchatError

MAX_GRADIENT_NORM = 1.0
Pair = tuple[list[int], list[int]]


class Trainer:
    """A step's batch and dropout depend only on the seed and the step, so a resumed run ends the same."""

    def __init__(
        self,
        accelerator: Accelerator,
        learner: Learner,
        codec: Codec,
        curriculum: Curriculum,
        recipe: Recipe,
        seed: int,
    ) -> None:
        self.accelerator, self.learner, self.codec = accelerator, learner, codec
        self.curriculum, self.recipe, self.seed = curriculum, recipe, seed
        self.wrapped = accelerator.prepare(learner)
        self.optimizers = learner.optimizers(recipe)
        self.peak_rates = [optimizer.defaults["lr"] for optimizer in self.optimizers]
        self.step = 0

    def train_step(self) -> float:
        """Returns the loss a token."""
        accelerator, random = self.accelerator, Random(f"{self.seed} {self.step}")
        examples = self.curriculum.batch(max(self.recipe.batch_size, accelerator.num_processes), random)
        mine = examples[accelerator.process_index :: accelerator.num_processes]
        torch.manual_seed(random.getrandbits(32) + accelerator.process_index)
        pieces = self._pieces(
            [(self.codec.prompt(e.command, e.prompt), self.codec.encode(e.answer)) for e in mine]
        )
        self.learner.train()
        total = torch.zeros((), device=accelerator.device)
        for piece in pieces:
            prompts = pad(
                [prompt for prompt, _ in piece], self.learner.model.config.pad_token_id, accelerator.device
            )
            answers = pad([answer for _, answer in piece], IGNORED, accelerator.device)
            with contextlib.nullcontext() if piece is pieces[-1] else accelerator.no_sync(self.wrapped):
                loss = self.wrapped(prompts, answers) * accelerator.num_processes / len(examples)
                accelerator.backward(loss)
            total += loss.detach()
        norm = accelerator.clip_grad_norm_(self.learner.parameters(), MAX_GRADIENT_NORM)
        mean_loss = accelerator.reduce(total, "mean").item()
        if not math.isfinite(mean_loss + norm.item()):
            raise AgentchatError(
                f"the loss is not finite at step {self.step + 1}; the last good checkpoint is kept"
            )
        for optimizer, peak in zip(self.optimizers, self.peak_rates, strict=True):
            for group in optimizer.param_groups:
                group["lr"] = peak * self.recipe.rate_factor(self.step, self.learner.is_compact)
            optimizer.step()
            optimizer.zero_grad()
        self.step += 1
        return mean_loss

    def _pieces(self, pairs: list[Pair]) -> list[list[Pair]]:
        """Groups examples of like shape, so that little is padding."""
        pieces: list[list[Pair]] = []
        prompt_width = answer_width = 0
        # Verdicts by the length of the tree, then everything else by the length of the answer.
        for prompt, answer in sorted(
            pairs, key=lambda p: (1, len(p[0])) if len(p[0]) >= len(p[1]) else (0, len(p[1]))
        ):
            prompt_width, answer_width = max(prompt_width, len(prompt)), max(answer_width, len(answer))
            is_full = (
                pieces and (len(pieces[-1]) + 1) * (prompt_width + answer_width) > self.recipe.tokens_at_once
            )
            if is_full or not pieces:
                pieces.append([])
                prompt_width, answer_width = len(prompt), len(answer)
            pieces[-1].append((prompt, answer))
        return pieces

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
