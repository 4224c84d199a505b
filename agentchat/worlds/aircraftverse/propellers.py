"""Propeller thrust and power coefficients, from curves fitted to APC's performance data.

Each propeller has a pair of Chebyshev series, Ct and Cp against advance ratio, for every 1,000 rpm.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import safe_open

from agentchat.locations import WEIGHTS
from agentchat.parts.catalogue import aircraftverse_catalogue
from agentchat.parts.records import Propeller

CURVES_FILE = "propellers.safetensors"
RPM_STEP = 1000.0
ADVANCE_STEPS = 31  # from standing still to zero thrust
# The simulator marks APC's figures down by a tenth each way.
THRUST_SCALE = 0.9
POWER_SCALE = 1.1
CT, CP = 0, 1
PITCH_RATIO_WEIGHT = 4  # the coefficients follow pitch over diameter far more than size


class Rows(NamedTuple):
    """Where one propeller is in `Curves.grid`."""

    first: int  # at 1,000 rpm
    last: int
    zero_thrust_advance: float


@dataclass(frozen=True, eq=False)
class Curves:
    grid: np.ndarray  # [row, advance step, CT or CP]; a last step of zeros lets the propeller run free
    rows: dict[str, Rows]  # by name

    def rows_for(self, propeller: Propeller) -> Rows:
        """One that has no curves of its own takes those of the nearest in pitch ratio, then in size."""
        if propeller.name in self.rows:
            return self.rows[propeller.name]

        def distance(other: Propeller) -> float:
            size = math.log(other.diameter_mm / propeller.diameter_mm)
            pitch_ratio = math.log(other.pitch_mm / propeller.pitch_mm) - size
            return math.hypot(PITCH_RATIO_WEIGHT * pitch_ratio, size)

        known = [part for part in aircraftverse_catalogue().propellers.values() if part.name in self.rows]
        return self.rows[min(known, key=distance).name]


def chebyshev_basis(terms: int) -> np.ndarray:
    """[advance step, term]"""
    return np.cos(np.outer(np.arccos(np.linspace(-1, 1, ADVANCE_STEPS + 1)), np.arange(terms)))


@cache
def load_curves(folder: Path = WEIGHTS / "flight") -> Curves:
    with safe_open(folder / CURVES_FILE, "numpy") as file:
        names = file.metadata()["names"].split()
        series, counts, advances = map(file.get_tensor, ("series", "row_counts", "zero_thrust_advance"))
    grid = np.zeros((len(series), ADVANCE_STEPS + 2, 2), np.float32)
    basis = chebyshev_basis(series.shape[1]).astype(np.float32)
    grid[:, :-1] = np.maximum(basis @ (series * np.array([THRUST_SCALE, POWER_SCALE], np.float32)), 0)
    ends = np.cumsum(counts).tolist()
    rows = {
        name: Rows(end - count, end - 1, advance)
        for name, end, count, advance in zip(names, ends, counts.tolist(), advances.tolist(), strict=True)
    }
    return Curves(grid, rows)


def static_coefficients(
    propellers: Sequence[Propeller], rpm: np.ndarray, folder: Path
) -> tuple[np.ndarray, np.ndarray]:
    """Ct and Cp in hover, as the flight model uses them. `rpm` has a row for each propeller.

    Thrust is Ct·ρ·n²·D⁴ and shaft power Cp·ρ·n³·D⁵, with n in revolutions a second.
    """
    curves = load_curves(folder)
    spans = np.array([curves.rows_for(propeller)[:2] for propeller in propellers])
    first, last = spans[:, :1], spans[:, 1:]
    position = np.clip(first + rpm / RPM_STEP - 1, first, last)
    rows, static = np.arange(len(curves.grid)), curves.grid[:, 0]
    return np.interp(position, rows, static[:, CT]), np.interp(position, rows, static[:, CP])
