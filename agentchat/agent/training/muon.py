"""The optimizer of the small models' matrices."""

from collections.abc import Iterable

import torch

from agentchat.agent.training.devices import has_fast_bf16

NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)


class Muon(torch.optim.Optimizer):
    """Momentum made orthogonal (Jordan et al., 2024). torch's own always uses bfloat16, slow on most CPUs."""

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
            x = x.bfloat16() if has_fast_bf16(x.device) else x
            for _ in range(5):
                gram = x @ x.mT
                factor = torch.baddbmm(gram, gram, gram, beta=NEWTON_SCHULZ[1], alpha=NEWTON_SCHULZ[2])
                x = torch.baddbmm(x, factor, x, beta=NEWTON_SCHULZ[0])
            for matrix, update in zip(matrices, x.mT if rows > columns else x, strict=True):
                matrix.mul_(1 - group["lr"] * group["decay"])
                matrix.sub_(update, alpha=group["lr"] * max(rows / columns, 1) ** 0.5)
