"""What the judge says of a design. The order is part of a model's format."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

FIGURE_SIZES = {  # about the usual one
    "hover_time_s": 300,
    "max_speed_mps": 25,
    "max_distance_m": 4000,
    "mass_kg": 4,
    "span_mm": 1200,
    "thrust_to_weight": 1.5,
    "interferences": 4,
    "wheelbase_mm": 900,
    "radius_m": 3000,
    "max_payload_kg": 2,
    "cost_usd": 1000,
}
HOVERS, MOVES = "hover_time_s", "max_speed_mps"
VERDICTS = (HOVERS, MOVES, "interferences", "motor_out", "sound")  # whether each is above zero


class Guess(NamedTuple):
    figures: dict[str, float]  # each as it would be if it is above zero
    chances: dict[str, float]  # of each verdict


def guesses(logs: np.ndarray, log_odds: np.ndarray) -> list[Guess]:
    """From the network's outputs."""
    figures = np.exp(logs.clip(-30, 30)) * list(FIGURE_SIZES.values())
    chances = (1 + np.tanh(log_odds.astype(float) / 2)) / 2
    return [
        Guess(
            dict(zip(FIGURE_SIZES, its_figures, strict=True)), dict(zip(VERDICTS, its_chances, strict=True))
        )
        for its_figures, its_chances in zip(figures.tolist(), chances.tolist(), strict=True)
    ]


def right_answers(figures: Mapping[str, float], chances: Mapping[str, float]) -> list[float]:
    """Each figure over its usual size, then each verdict's chance; NaN for what is not known."""
    known = {name: float(figures[name] > 0) for name in VERDICTS if name in figures} | dict(chances)
    return [
        *(figures.get(name, np.nan) / size for name, size in FIGURE_SIZES.items()),
        *(known.get(name, np.nan) for name in VERDICTS),
    ]
