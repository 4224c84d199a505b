"""Propeller thrust and power coefficients, from curves fitted to APC's performance data.

Each propeller has a pair of Chebyshev series, Ct and Cp against advance ratio, for every 1,000 rpm.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from safetensors import safe_open

from agentchat.locations import WEIGHTS

CURVES_FILE = "propellers.safetensors"
RPM_STEP = 1000.0
ADVANCE_STEPS = 31  # from standing still to zero thrust
# The simulator marks APC's figures down by a tenth each way.
THRUST_SCALE = 0.9
POWER_SCALE = 1.1
CT, CP = 0, 1


class Rows(NamedTuple):
    """Where one propeller is in `Curves.grid`."""

    first: int  # at 1,000 rpm
    last: int
    zero_thrust_advance: float


class Curves(NamedTuple):
    grid: np.ndarray  # [row, advance step, CT or CP]; a last step of zeros lets the propeller run free
    rows: dict[str, Rows]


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


def static_coefficients(propellers: ArrayLike, rpm: ArrayLike, folder: Path) -> tuple[np.ndarray, np.ndarray]:
    """Ct and Cp in hover, as the flight model uses them. The names broadcast against `rpm` like an array.

    Thrust is Ct·ρ·n²·D⁴ and shaft power Cp·ρ·n³·D⁵, with n in revolutions a second.
    """
    curves, names = load_curves(folder), np.asarray(propellers)
    spans = np.array([curves.rows[name][:2] for name in names.flat], int).reshape(*names.shape, 2)
    first, last = spans[..., 0], spans[..., 1]
    position = np.clip(first + np.asarray(rpm) / RPM_STEP - 1, first, last)
    rows, static = np.arange(len(curves.grid)), curves.grid[:, 0]
    return np.interp(position, rows, static[:, CT]), np.interp(position, rows, static[:, CP])
