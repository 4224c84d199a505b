"""A trained judge: its guesses at designs. No flight model has a say."""

from collections.abc import Mapping, Sequence

import numpy as np

from agentchat.agent.judge.answers import Guess, guesses
from agentchat.agent.judge.drawings import drawn, grouped
from agentchat.agent.judge.inputs import inputs_of
from agentchat.agent.judge.network import NumpyLayers, forward
from agentchat.design.conditions import Conditions
from agentchat.design.grammar import Tree
from agentchat.flight.world import World


class Judge:
    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self.layers = NumpyLayers(weights)

    def guesses(self, world: World, trees: Sequence[Tree], settings: Sequence[Conditions]) -> list[Guess]:
        """The world only lays each design out."""
        found: dict[int, Guess] = {}
        for group in grouped(drawn(zip(trees, map(world.assemble, trees), settings, strict=True))):
            answers = guesses(*forward(self.layers, inputs_of(group)))
            found.update(zip(group.indices.tolist(), answers, strict=True))
        return [found[index] for index in range(len(trees))]
