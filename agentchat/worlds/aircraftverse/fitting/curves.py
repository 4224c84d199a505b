"""Fits the propeller curves to APC's tables."""

import csv
import gzip
from collections import defaultdict
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from agentchat.errors import AgentchatError
from agentchat.parts.catalogue import aircraftverse_catalogue
from agentchat.worlds.aircraftverse.propellers import ADVANCE_STEPS, CURVES_FILE, RPM_STEP, chebyshev_basis

TERMS = 10
END_WEIGHT = 30.0  # hover sits on one end of a curve and zero thrust on the other, so both must be exact

Sheets = dict[float, list[tuple[float, float, float]]]  # rpm -> rows of J, Ct and Cp


def _read_tables(path: Path) -> dict[str, Sheets]:
    tables: dict[str, Sheets] = defaultdict(lambda: defaultdict(list))
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
            for row in csv.DictReader(file):
                point = (float(row["J"]), float(row["Ct"]), float(row["Cp"]))
                tables[row["propeller"]][float(row["rpm"])].append(point)
    except (KeyError, TypeError, ValueError, csv.Error):
        raise AgentchatError(f"{path}: expected a CSV file with the columns propeller,rpm,J,Ct,Cp") from None
    return tables


def _resample(sheets: Sheets) -> tuple[np.ndarray, float]:
    """[rpm step, advance step, Ct or Cp], and the advance ratio of the last step."""
    speeds = sorted(sheets)
    advances = np.linspace(0, sheets[speeds[0]][-1][0], ADVANCE_STEPS + 1)
    columns = [np.array(sheets[rpm]).T for rpm in speeds]
    given = np.array([[np.interp(advances, j, ct), np.interp(advances, j, cp)] for j, ct, cp in columns])
    steps = np.arange(1, round(speeds[-1] / RPM_STEP) + 1) * RPM_STEP
    even = np.apply_along_axis(lambda values: np.interp(steps, speeds, values), 0, given)
    return even.transpose(0, 2, 1), advances[-1]


def fit_curves(tables_path: Path, folder: Path) -> float:
    """Writes the curves. Returns their rms error as a share of each curve's peak."""
    tables = _read_tables(tables_path)
    names = [name for name in aircraftverse_catalogue().propellers if name in tables]
    if not names:
        raise AgentchatError(f"{tables_path}: has no rows for any propeller of AircraftVerse's catalogue")
    grids, advances = zip(*(_resample(tables[name]) for name in names), strict=True)
    values, basis = np.concatenate(grids), chebyshev_basis(TERMS)
    weights = np.ones((ADVANCE_STEPS + 1, 1))
    weights[[0, -1]] = END_WEIGHT
    series = (np.linalg.pinv(basis * weights) @ (values * weights)).astype(np.float16)
    tensors = {
        "series": series,
        "row_counts": np.array([len(grid) for grid in grids], np.int32),
        "zero_thrust_advance": np.array(advances),
    }
    save_file(tensors, folder / CURVES_FILE, {"names": " ".join(names)})
    return float(np.sqrt(np.mean(((basis @ series - values) / values.max(1, keepdims=True)) ** 2)))
