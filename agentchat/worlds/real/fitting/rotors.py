"""Fit the constants of a propeller, motor and controller, and measure them on motors that were left out."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares

from agentchat.flight.compiled import Floats
from agentchat.worlds.real.fit import Constants
from agentchat.worlds.real.fitting.stand import Stand


class Prior(NamedTuple):
    usual: float
    least: float
    most: float


# Each constant stays where physics puts it. Left free, one absurd value would hide the errors of the others.
PRIORS = {
    "thrust_coefficient": Prior(0.1, 0.07, 0.14),
    "thrust_pitch_exponent": Prior(0.9, 0.5, 1.3),
    "thrust_blades_exponent": Prior(0.6, 0.3, 0.9),
    "thrust_size_exponent": Prior(0, -0.4, 0.2),
    "induced_factor": Prior(1.17, 1.08, 1.3),
    "profile_coefficient": Prior(0.007, 0.002, 0.014),
    "profile_reynolds_exponent": Prior(0.35, 0.1, 0.6),
    "profile_size_exponent": Prior(-0.3, -0.8, 0),
    "tip_speed_loss": Prior(4, 0, 20),
    "resistance_factor": Prior(1.4, 1, 2),
    "idle_factor": Prior(1, 0.5, 1.6),
    "idle_speed_exponent": Prior(0.5, 0.2, 1),
    "inductive_drop": Prior(0.5, 0, 1.5),
    "controller_efficiency": Prior(0.96, 0.92, 0.99),
    "part_throttle_loss": Prior(0.2, 0, 0.6),
    "part_throttle_speed_exponent": Prior(0.5, 0, 1.5),
    "ripple_loss": Prior(1, 0, 3),
    "controller_idle_w": Prior(0.5, 0.1, 1.5),
}
PRIOR_WEIGHT = 0.02
# These tables show less power than independent tests do. Each gets a factor of its own that is then
# dropped, so that they teach the trends but not the level.
KIND_SOURCES = ("tmotor_xlsx", "tmotor_web", "kde_xlsx")
SOURCE_WEIGHTS = {"strawson_5in": 2}  # the only tests that no maker ran
OUTLIER = 0.05  # errors beyond this count by their size, not its square
FOLDS = 6


class HeldOut(NamedTuple):
    """The logarithm of predicted over measured at each point, NaN where it is not judged."""

    power: Floats
    thrust: Floats


def fit_constants(stand: Stand, used: np.ndarray | None = None, start: Constants | None = None) -> Constants:
    points = stand.points
    weights = _weights(stand) * (1 if used is None else used)
    usual, least, most = np.array(
        [*(PRIORS[name] for name in Constants._fields), *[(0, -0.3, 0.3)] * len(KIND_SOURCES)]
    ).T
    is_kind_source = np.array([points.source == source for source in KIND_SOURCES], float)
    count = len(Constants._fields)

    def residuals(values: Floats) -> Floats:
        predicted = stand.predict(Constants(*values[:count].tolist()))
        errors_and_weights = (
            (
                np.log(predicted.power_w / points.power_w) - values[count:] @ is_kind_source,
                np.where(stand.in_hover_band, 1, 0.3),
            ),
            (np.log(predicted.rps / points.rps), 0.3),
            (np.log(predicted.torque_nm / points.torque_nm), 0.1),
            (np.log(predicted.full_thrust_n / points.thrust_n), 1),
        )
        misfits = [
            _softened(np.nan_to_num(errors)) * np.sqrt(weights * weight)
            for errors, weight in errors_and_weights
        ]
        return np.concatenate([*misfits, PRIOR_WEIGHT * (values - usual) / (most - least)])

    first = usual if start is None else np.array([*start, *usual[count:]])
    solution = least_squares(residuals, first, bounds=(least, most), x_scale=most - least, ftol=1e-4)
    return Constants(*(float(f"{value:.4g}") for value in solution.x[:count]))


def held_out(stands: list[Stand], start: Constants) -> list[HeldOut]:
    """Fit on the first stand without some of its motors, and judge those motors on every stand."""
    points = stands[0].points
    families = list(
        dict.fromkeys(points.family)
    )  # in the table's order, so each fold has some of each source
    results = [HeldOut(np.full(len(points), np.nan), np.full(len(points), np.nan)) for _ in stands]
    for fold in range(FOLDS):
        left_out = np.isin(points.family, families[fold::FOLDS])
        constants = fit_constants(stands[0], ~left_out, start)
        for stand, result in zip(stands, results, strict=True):
            predicted = stand.predict(constants)
            judged = left_out & stand.in_hover_band
            result.power[judged] = np.log(predicted.power_w / points.power_w)[judged]
            result.thrust[left_out] = np.log(predicted.full_thrust_n / points.thrust_n)[left_out]
    return results


def _weights(stand: Stand) -> Floats:
    """A motor counts the same however many points it has."""
    points_of = Counter(stand.points.family)
    weights = np.array([1 / points_of[family] for family in stand.points.family])
    weights *= [SOURCE_WEIGHTS.get(source, 1) for source in stand.points.source]
    return weights / weights.sum()


def _softened(errors: Floats) -> Floats:
    return np.sign(errors) * OUTLIER * np.sqrt(2 * (np.hypot(1, errors / OUTLIER) - 1))
