"""The layers through which a compact model reads exact numbers, and the judge on top of them."""

import itertools
from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from agentchat.agent import measures
from agentchat.agent.judging import JUDGED_FIGURES, MIDDLES, VERDICTS
from agentchat.agent.network import JUDGE_GAIN, LEAST_ROTOR_SUM
from agentchat.agent.sums import ROTOR_COUNT
from agentchat.agent.tasks import Lesson
from agentchat.design.figures import FLIGHT_FIGURES

ROTOR_FEATURES = 96  # learned for each rotor, and added up
WIDTHS = (measures.SHARED_COUNT + ROTOR_FEATURES, 384, 384, 384)
FIGURE_WEIGHTS = [
    2.0 if key == "hover_time_s" else 0.5 if key in FLIGHT_FIGURES else 0.15 for key in JUDGED_FIGURES
]
VERDICT_WEIGHT = 0.5


class Perceptron(nn.Module):
    def __init__(self, outputs: int) -> None:
        super().__init__()
        self.rotor = nn.Linear(ROTOR_COUNT, ROTOR_FEATURES, bias=False)  # so that a row of zeros adds nothing
        self.hidden = nn.ModuleList(nn.Linear(*sizes) for sizes in itertools.pairwise(WIDTHS))
        self.tokens = nn.Linear(WIDTHS[-1], outputs)
        self.judge = nn.Linear(WIDTHS[-1], len(JUDGED_FIGURES) + len(VERDICTS))
        for layer in (*self.hidden, self.tokens):
            nn.init.kaiming_normal_(layer.weight)
        nn.init.zeros_(self.judge.weight)

    def forward(self, numbers: torch.Tensor) -> torch.Tensor:
        return self.tokens(self._hidden(numbers))

    def judge_loss(self, lessons: Sequence[Lesson]) -> torch.Tensor:
        """The mean. It costs so little that a step can show it many more designs than the transformer."""
        device = self.judge.weight.device
        numbers = torch.from_numpy(np.array([lesson.numbers for lesson in lessons])).to(device).float()
        answers = torch.from_numpy(np.array([lesson.judged for lesson in lessons])).to(device)
        hidden = self._hidden(numbers)
        with torch.autocast(device.type, enabled=False):  # bf16 would round a time by a percent
            outputs = self.judge(hidden.float()) * JUDGE_GAIN
        sizes = [len(JUDGED_FIGURES), len(VERDICTS)]
        (logs, logits), (figures, verdicts) = outputs.split(sizes, dim=1), answers.split(sizes, dim=1)
        ratios = figures.nan_to_num().clamp(min=1e-6) / torch.from_numpy(MIDDLES).to(device)
        errors = (logs - ratios.log()).abs() * (figures > 0) * torch.tensor(FIGURE_WEIGHTS, device=device)
        surprises = nn.functional.binary_cross_entropy_with_logits(
            logits, (verdicts > 0).float(), weight=verdicts.isfinite().float(), reduction="sum"
        )
        return (errors.sum() + VERDICT_WEIGHT * surprises) / len(lessons)

    def _hidden(self, numbers: torch.Tensor) -> torch.Tensor:
        shared, rows = numbers[:, : measures.SHARED_COUNT], numbers[:, measures.SHARED_COUNT :]
        of_rotors = self.rotor(rows.reshape(len(rows), -1, ROTOR_COUNT)).relu().sum(dim=1).float()
        numbers = torch.cat([shared, (of_rotors + LEAST_ROTOR_SUM).log() / 2], dim=1)
        for layer in self.hidden:
            numbers = layer(numbers).relu()
        return numbers
