"""The model as it is trained: its loss and its optimizers."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import nn

from agentchat.agent.codecs import Codec, CompactCodec
from agentchat.agent.training.bases import Recipe, token_features

IGNORED = -100
EMBEDDING_RATE_FACTOR = 3.0  # T5's embeddings and position biases are of size 1, far above its matrices
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)


class Learner(nn.Module):
    def __init__(self, model: Any, codec: Codec, is_new: bool) -> None:
        super().__init__()
        self.model = model
        self.is_compact = isinstance(codec, CompactCodec)
        if isinstance(codec, CompactCodec):
            self.register_buffer("features", token_features(codec), persistent=False)
            self.mapping = nn.Parameter(
                torch.randn(self.features.shape[1], model.config.d_model) * 0.5 * is_new
            )

    def forward(self, prompts: torch.Tensor, answers: torch.Tensor) -> torch.Tensor:
        """The sum of each example's mean loss a token, so that long trees do not drown short verdicts."""
        inputs = {
            "input_ids": prompts,
            "attention_mask": prompts != self.model.config.pad_token_id,
            "decoder_input_ids": self.model.prepare_decoder_input_ids_from_labels(answers),
            "use_cache": False,
        }
        weights = {"shared.weight": self._embeddings()} if self.is_compact else {}
        logits = torch.func.functional_call(self.model, weights, kwargs=inputs).logits
        losses = nn.functional.cross_entropy(
            logits.flatten(0, 1).float(), answers.flatten(), reduction="none"
        )
        return (losses.view_as(answers).sum(dim=1) / (answers != IGNORED).sum(dim=1)).sum()

    def _embeddings(self) -> torch.Tensor:
        return self.model.shared.weight + self.features @ self.mapping

    @torch.no_grad()
    def plain_model(self) -> Any:
        """A copy with the features folded into its embedding table: an ordinary T5 model."""
        if not self.is_compact:
            return self.model
        copy = type(self.model)(self.model.config).to(self.model.device)
        copy.load_state_dict(self.model.state_dict())
        copy.shared.weight.copy_(self._embeddings())
        return copy

    def optimizers(self, recipe: Recipe) -> list[torch.optim.Optimizer]:
        rate, decay = recipe.learning_rate, recipe.weight_decay
        if not self.is_compact:
            return [torch.optim.AdamW(self.parameters(), rate, weight_decay=decay)]
        matrices: list[torch.Tensor] = []
        others: list[torch.Tensor] = []
        for name, weight in self.named_parameters():
            (matrices if weight.ndim == 2 and ".block." in name and "bias" not in name else others).append(
                weight
            )
        adam = torch.optim.AdamW(
            others, EMBEDDING_RATE_FACTOR * rate, (0.9, 0.98), weight_decay=0, fused=True
        )
        return [Muon(matrices, rate, decay), adam]


class Muon(torch.optim.Optimizer):
    """Momentum made orthogonal (Jordan et al., 2024). torch's own uses bfloat16, slow on most CPUs."""

    def __init__(self, matrices: Iterable[torch.Tensor], rate: float, decay: float) -> None:
        by_shape: dict[torch.Size, list[torch.Tensor]] = {}
        for matrix in matrices:
            by_shape.setdefault(matrix.shape, []).append(matrix)
        super().__init__([{"params": group} for group in by_shape.values()], {"lr": rate, "decay": decay})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:
        for group in self.param_groups:
            matrices = group["params"]
            gradients = torch.stack([matrix.grad for matrix in matrices])
            momentum = self.state[matrices[0]].setdefault("momentum", torch.zeros_like(gradients))
            momentum.lerp_(gradients, 0.05)
            rows, columns = matrices[0].shape
            x = gradients.lerp(momentum, 0.95)
            x = x.mT if rows > columns else x
            x = x / (x.norm(dim=(1, 2), keepdim=True) + 1e-7)
            for _ in range(5):
                gram = x @ x.mT
                x = NEWTON_SCHULZ[0] * x + (NEWTON_SCHULZ[1] * gram + NEWTON_SCHULZ[2] * gram @ gram) @ x
            for matrix, update in zip(matrices, x.mT if rows > columns else x, strict=True):
                matrix.mul_(1 - group["lr"] * group["decay"])
                matrix.sub_(update, alpha=group["lr"] * max(rows / columns, 1) ** 0.5)
