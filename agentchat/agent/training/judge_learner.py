"""The judge as it is trained: its layers in torch, the cases that it learns from, and its loss."""

from collections.abc import Iterator, Mapping
from random import Random
from typing import Any

import numpy as np
import torch
from torch import nn

from agentchat.agent.judge.answers import FIGURE_SIZES, HOVERS, MOVES, VERDICTS
from agentchat.agent.judge.drawings import Cases, grouped
from agentchat.agent.judge.inputs import Inputs, inputs_of
from agentchat.agent.judge.network import ITEM_WIDTH, USUAL_ITEMS, forward, layer_sizes
from agentchat.agent.training.muon import Muon
from agentchat.design.figures import FLIGHT_FIGURES

FIGURE_WEIGHTS = [1.0 if name in FLIGHT_FIGURES else 0.2 for name in FIGURE_SIZES]
VERDICT_WEIGHTS = [1.0 if name in (HOVERS, MOVES) else 0.25 for name in VERDICTS]
# That a design's propellers go unnamed, so that the judge can do with a new one's data sheet.
FORGETTING_CHANCE = 0.1
PIECES_A_BATCH = 2
SMALL_LAYERS = ("settings", "answers")  # too narrow for Muon


class CaseBook:
    """The cases as the network reads them, by the width of their groups."""

    def __init__(self, cases: Cases) -> None:
        by_width: dict[int, list[list[np.ndarray]]] = {}
        for group in grouped(cases.drawings):
            *numbers, propellers = inputs_of(group)
            arrays = [
                *(array.astype(np.float16) for array in numbers),
                propellers,
                cases.answers[group.indices],
            ]
            by_width.setdefault(propellers.shape[1], []).append(arrays)
        self._shelves = {
            width: [np.concatenate(arrays) for arrays in zip(*by_width.pop(width), strict=True)]
            for width in list(by_width)
        }

    def batch(self, size: int, least_rows: int, random: Random) -> Iterator[tuple[Inputs, np.ndarray]]:
        """About twice `size` cases, in pieces of one width each. Every case has the same chance."""
        places = [width * len(shelf[0]) for width, shelf in self._shelves.items()]
        generator = np.random.default_rng(random.getrandbits(32))
        for width in random.choices(list(self._shelves), places, k=PIECES_A_BATCH):
            shelf = self._shelves[width]
            rows = generator.integers(len(shelf[0]), size=max(size * USUAL_ITEMS // width, least_rows))
            *inputs, answers = (array[rows] for array in shelf)
            inputs[-1][generator.random(len(rows)) < FORGETTING_CHANCE] = 0
            yield Inputs(*inputs), answers


class JudgeLearner(nn.Module):
    arrays: Any = torch
    codes: torch.Tensor

    def __init__(self, cases: Cases, weights: Mapping[str, np.ndarray]) -> None:
        """`weights` are those of the judge that it continues, if any."""
        super().__init__()
        self.layers = nn.ModuleDict({name: nn.Linear(*size) for name, size in layer_sizes().items()})
        for name, weight in self.layers.named_parameters():
            if "narrow" in name or "answers" in name or "bias" in name:
                nn.init.zeros_(weight)
        known = weights.get("codes", np.zeros(1, np.int64))  # 0 stands for no propeller, or an unnamed one
        codes = np.union1d(known, cases.drawings.rotors["propeller_code"].astype(np.int64))
        embeddings = np.zeros((len(codes), 2 * ITEM_WIDTH), np.float32)
        if weights:
            embeddings[codes.searchsorted(known)] = weights["embeddings"]
            self.load_state_dict({name: torch.tensor(w) for name, w in weights.items()}, strict=False)
        self.register_buffer("codes", torch.from_numpy(codes))
        self.embeddings = nn.Parameter(torch.from_numpy(embeddings))

    def linear(self, name: str, x: torch.Tensor, is_exact: bool = False) -> torch.Tensor:
        if not is_exact:
            return self.layers[name](x)
        with torch.autocast(x.device.type, enabled=False):
            return self.layers[name](x)

    def relu(self, x: torch.Tensor) -> torch.Tensor:
        return x.relu()

    def embedded(self, propellers: torch.Tensor) -> torch.Tensor:
        rows = torch.searchsorted(self.codes, propellers)
        return nn.functional.embedding(rows, self.embeddings.to(self._precision()), padding_idx=0)

    def _precision(self) -> torch.dtype:
        return torch.bfloat16 if torch.is_autocast_enabled(self.codes.device.type) else torch.float32

    def forward(self, inputs: Inputs, answers: np.ndarray) -> torch.Tensor:
        """The sum of the cases' losses."""
        device = self.codes.device
        wholes, *of_items, propellers, right = (torch.from_numpy(a).to(device) for a in (*inputs, answers))
        items, effects, is_item = (numbers.to(self._precision()) for numbers in of_items)
        logs, log_odds = forward(self, Inputs(wholes.float(), items, effects, is_item, propellers))
        figures, chances = right.split([len(FIGURE_SIZES), len(VERDICTS)], dim=1)
        errors = (logs - figures.nan_to_num().clamp(min=1e-6).log()).abs() * (figures > 0)
        weights = chances.isfinite() * torch.tensor(VERDICT_WEIGHTS, device=device)
        surprise = nn.functional.binary_cross_entropy_with_logits(
            log_odds, chances.nan_to_num(), weights, reduction="sum"
        )
        return (errors * torch.tensor(FIGURE_WEIGHTS, device=device)).sum() + surprise

    def optimizers(self, rate: float, decay: float) -> list[torch.optim.Optimizer]:
        matrices, others = list[nn.Parameter](), [self.embeddings]
        for name, weight in self.layers.named_parameters():
            (matrices if weight.ndim == 2 and not name.startswith(SMALL_LAYERS) else others).append(weight)
        adam = torch.optim.AdamW(others, rate, (0.9, 0.98), weight_decay=0, fused=True)
        return [Muon(matrices, rate, decay), adam]

    def weights(self) -> dict[str, np.ndarray]:
        """As they are saved, in half precision."""
        halves = {name: weight.detach().half().cpu().numpy() for name, weight in self.named_parameters()}
        return halves | {"codes": self.codes.cpu().numpy()}
