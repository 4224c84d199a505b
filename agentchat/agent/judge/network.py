"""The judge's layers, written once for NumPy, which runs them, and for torch, which trains them.

The whole design has a state, and so has each rotor and wing. In each round the items propose settings, the
whole sees what forces those add up to and answers with directions, and each item sees how far it pushes
that way.
"""

from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np

from agentchat.agent.judge.answers import FIGURE_SIZES, VERDICTS
from agentchat.agent.judge.inputs import EFFECT_COUNT, ITEM_COUNT, WHOLE_COUNT, Inputs

WHOLE_WIDTH, ITEM_WIDTH = 256, 64
ROUNDS = 4
TRIES = 8  # settings and directions, in a round
USUAL_ITEMS = 6


class Layers(Protocol):
    arrays: Any  # the module: numpy or torch

    def linear(self, name: str, x: Any, is_exact: bool = False) -> Any:
        """`is_exact` keeps it out of bf16, which would round a time by a percent."""

    def relu(self, x: Any) -> Any: ...

    def embedded(self, propellers: Any) -> Any:
        """What was learned of each beyond its data sheet; zeros for one that is new."""


def layer_sizes() -> dict[str, tuple[int, int]]:
    """Each one's inputs and outputs."""
    sizes = {
        "whole": (WHOLE_COUNT, WHOLE_WIDTH),
        "whole_to_item": (WHOLE_COUNT, 2 * ITEM_WIDTH),
        "item_widen": (ITEM_COUNT, 2 * ITEM_WIDTH),
        "item": (2 * ITEM_WIDTH, ITEM_WIDTH),
        "last_widen": (WHOLE_WIDTH, 2 * WHOLE_WIDTH),
        "last_narrow": (2 * WHOLE_WIDTH, WHOLE_WIDTH),
        "answers": (WHOLE_WIDTH, len(FIGURE_SIZES) + len(VERDICTS)),
    }
    for n in range(ROUNDS):
        sizes |= {
            f"settings{n}": (ITEM_WIDTH, TRIES),
            f"whole_widen{n}": (WHOLE_WIDTH + 2 * ITEM_WIDTH + TRIES * EFFECT_COUNT, 3 * WHOLE_WIDTH // 2),
            f"whole_narrow{n}": (3 * WHOLE_WIDTH // 2, WHOLE_WIDTH),
        }
    for n in range(ROUNDS - 1):
        sizes |= {
            f"directions{n}": (WHOLE_WIDTH, EFFECT_COUNT * TRIES),
            f"whole_to_item{n}": (WHOLE_WIDTH, 2 * ITEM_WIDTH),
            f"item_widen{n}": (ITEM_WIDTH + TRIES, 2 * ITEM_WIDTH),
            f"item_narrow{n}": (2 * ITEM_WIDTH, ITEM_WIDTH),
        }
    return sizes


def forward(layers: Layers, inputs: Inputs) -> tuple[Any, Any]:
    """The logarithm of each figure over its usual size, and each verdict's log-odds."""
    arrays, linear, relu, designs = layers.arrays, layers.linear, layers.relu, len(inputs.wholes)
    whole = linear("whole", inputs.wholes, is_exact=True)
    items = linear("item_widen", inputs.items) + layers.embedded(inputs.propellers)
    items = linear("item", relu(items + linear("whole_to_item", inputs.wholes)[:, None]))
    for n in range(ROUNDS):
        settings = (1 + arrays.tanh(linear(f"settings{n}", items))) / 2
        forces, present = (settings.mT @ inputs.effects).reshape(designs, -1), items * inputs.is_item
        seen = arrays.hstack([whole, present.sum(1) / USUAL_ITEMS, arrays.amax(present, 1), forces])
        whole = whole + linear(f"whole_narrow{n}", relu(linear(f"whole_widen{n}", seen)))
        if n < ROUNDS - 1:
            pushes = inputs.effects @ linear(f"directions{n}", whole).reshape(designs, EFFECT_COUNT, TRIES)
            seen = linear(f"item_widen{n}", arrays.concatenate([items, pushes], axis=2))
            items = items + linear(
                f"item_narrow{n}", relu(seen + linear(f"whole_to_item{n}", whole)[:, None])
            )
    whole = whole + linear("last_narrow", relu(linear("last_widen", whole)))
    answers = linear("answers", whole, is_exact=True)
    return answers[:, : len(FIGURE_SIZES)] / 4, answers[:, len(FIGURE_SIZES) :]


class NumpyLayers:
    arrays: Any = np

    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self._codes, self._embeddings = weights["codes"], weights["embeddings"].astype(np.float32)
        self._layers = {}
        for name, (inputs, outputs) in layer_sizes().items():
            matrix, bias = (
                weights[f"layers.{name}.{part}"].astype(np.float32) for part in ("weight", "bias")
            )
            if matrix.shape != (outputs, inputs):
                raise ValueError("its judge has another shape")
            self._layers[name] = matrix.T, bias

    def linear(self, name: str, x: np.ndarray, is_exact: bool = False) -> np.ndarray:
        matrix, bias = self._layers[name]
        return (x.reshape(-1, x.shape[-1]) @ matrix + bias).reshape(*x.shape[:-1], -1)

    def relu(self, x: np.ndarray) -> np.ndarray:
        return np.maximum(x, 0)

    def embedded(self, propellers: np.ndarray) -> np.ndarray:
        rows = self._codes.searchsorted(propellers).clip(max=len(self._codes) - 1)
        return self._embeddings[rows] * (self._codes[rows] == propellers)[..., None]
