"""The layers through which a compact model reads a prompt's exact numbers."""

import torch
from torch import nn

from agentchat.agent import measures

WIDTH = 256


class Perceptron(nn.Module):
    def __init__(self, outputs: int) -> None:
        super().__init__()
        self.hidden, self.tokens = nn.Linear(measures.COUNT, WIDTH), nn.Linear(WIDTH, outputs)
        for layer in (self.hidden, self.tokens):
            nn.init.kaiming_normal_(layer.weight)

    def forward(self, numbers: torch.Tensor) -> torch.Tensor:
        return self.tokens(self.hidden(numbers).relu())
