"""Fits the correction's trees on one set of designs, and its thresholds and intervals on another."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors.numpy import save_file
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from agentchat.design.figures import FLIGHT_FIGURES
from agentchat.design.sources import Labelled
from agentchat.errors import AgentchatError
from agentchat.progress import Progress
from agentchat.worlds.aircraftverse.accuracy import harmonic_mean, is_solver_fault
from agentchat.worlds.aircraftverse.correction import (
    CORRECTION_FILE,
    LEAF,
    OFFSETS,
    OUTPUTS,
    physical_figures,
)
from agentchat.worlds.aircraftverse.envelope import Envelope
from agentchat.worlds.aircraftverse.features import features
from agentchat.worlds.aircraftverse.world import aircraftverse_world

COVERAGE = 0.8
LARGEST_SHIFT = 1.0
FEWEST_OF_A_CLASS = 20
THRESHOLDS = (0.12, 0.16, 0.2, 0.3, 0.4, 0.5)
LOST_WEIGHT = 0.5  # a wrong "no" costs more where it hides a good design
SETTINGS: dict[str, Any] = {
    "learning_rate": 0.05,
    "max_features": 0.3,
    "min_samples_leaf": 25,
    "early_stopping": False,
    "random_state": 0,
}


class Table(NamedTuple):
    inputs: np.ndarray  # [design, feature]
    above_zero: dict[str, np.ndarray]
    shifts: dict[str, np.ndarray]  # from the physics to the label
    labels: dict[str, np.ndarray]


def fit_correction(
    train: Sequence[Labelled], val: Sequence[Labelled], folder: Path, progress: Progress
) -> None:
    fitted, held = _table(train, folder, progress), _table(val, folder, progress)
    models: list[Any] = []
    bias, thresholds = np.zeros(len(OUTPUTS)), []

    def fit(model: Any, *data: np.ndarray | None) -> Any:
        progress("Fitting the correction", len(models) / len(OUTPUTS))
        models.append(model.fit(*data))
        return model

    for name in FLIGHT_FIGURES[:2]:  # speed and distance are above zero together
        model = HistGradientBoostingClassifier(
            max_iter=200, max_leaf_nodes=24, l2_regularization=8, **SETTINGS
        )
        chances = fit(model, fitted.inputs, fitted.above_zero[name]).predict_proba(held.inputs)[:, 1]
        squares = held.labels[name] ** 2 / (held.labels[name] ** 2).sum()
        scores = [
            harmonic_mean(held.above_zero[name], chances >= least)
            - LOST_WEIGHT * squares[chances < least].sum()
            for least in THRESHOLDS
        ]
        thresholds.append(THRESHOLDS[int(np.argmax(scores))])
    for name in FLIGHT_FIGURES:
        rows, held_rows = fitted.above_zero[name], held.above_zero[name]
        data = fitted.inputs[rows], fitted.shifts[name][rows]
        # Half of all hover times are exactly the physics', which a median keeps and a mean would blur.
        loss = "absolute_error" if name == "hover_time_s" else "squared_error"
        weights = None if name == "max_speed_mps" else np.sqrt(fitted.labels[name][rows])
        fit(HistGradientBoostingRegressor(loss=loss, max_iter=300, **SETTINGS), *data, weights)
        best = models[-1].predict(held.inputs[held_rows])
        low, high = (
            fit(_quantile_model(quantile), *data).predict(held.inputs[held_rows])
            for quantile in ((1 - COVERAGE) / 2, (1 + COVERAGE) / 2)
        )
        # Conformal: widen both ends until they hold the right share of designs that they were not fitted to.
        true = held.shifts[name][held_rows]
        margin = np.quantile(
            np.maximum(np.minimum(low, best) - true, true - np.maximum(high, best)), COVERAGE
        )
        bias[len(models) - 2 : len(models)] = -margin, margin
    bias += [model._baseline_prediction.item() for model in models]
    save_file(
        {**_flattened(models), "bias": bias, "thresholds": np.array(thresholds)}, folder / CORRECTION_FILE
    )


def _quantile_model(quantile: float) -> Any:
    return HistGradientBoostingRegressor(loss="quantile", quantile=quantile, max_leaf_nodes=12, **SETTINGS)


def _table(records: Sequence[Labelled], folder: Path, progress: Progress) -> Table:
    records = [record for record in records if not is_solver_fault(record)]
    labels = {name: np.array([record.figures[name] for record in records]) for name in FLIGHT_FIGURES}
    if min(min((values > 0).sum(), (values == 0).sum()) for values in labels.values()) < FEWEST_OF_A_CLASS:
        raise AgentchatError(
            f"fitting needs at least {FEWEST_OF_A_CLASS} designs that fly and as many that do not, "
            "both to train on and to validate with"
        )
    inputs, physical = [], []
    for done, record in enumerate(records):
        progress("Trimming the labelled designs", done / len(records))
        envelope = Envelope(aircraftverse_world().assemble(record.design), folder)
        inputs.append(features(envelope))
        physical.append(physical_figures(envelope))
    shifts = {}
    for name, offset in OFFSETS.items():
        ratios = (labels[name] + offset) / (np.array([figures[name] for figures in physical]) + offset)
        shifts[name] = np.log(ratios.clip(np.exp(-LARGEST_SHIFT), np.exp(LARGEST_SHIFT)))
    return Table(np.array(inputs), {name: values > 0 for name, values in labels.items()}, shifts, labels)


def _flattened(models: list[Any]) -> dict[str, np.ndarray]:
    """Every tree in the arrays that `correction` walks, with each right child just after its left one.

    scikit-learn has no public way to read these trees, which is why its version has an upper bound.
    """
    feature: list[int] = []
    roots, value, left = [], [], []
    for output, model in enumerate(models):
        for (tree,) in model._predictors:
            roots.append((output, len(feature)))
            queue = [0]
            for index in queue:
                node = tree.nodes[index]
                feature.append(LEAF if node["is_leaf"] else node["feature_idx"])
                value.append(node["value"] if node["is_leaf"] else node["num_threshold"])
                left.append(len(queue))
                queue += [] if node["is_leaf"] else [node["left"], node["right"]]
    columns = {"roots": (roots, np.int32), "feature": (feature, np.int8), "left": (left, np.uint8)}
    return {name: np.array(*column) for name, column in (columns | {"value": (value, np.float64)}).items()}
