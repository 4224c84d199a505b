"""Fit the real world from the start, and measure it on what was left out."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from agentchat.errors import AgentchatError
from agentchat.flight.compiled import Floats
from agentchat.progress import Progress
from agentchat.worlds.real.fit import FILE_NAME, Z_80, Errors, Fit
from agentchat.worlds.real.fitting.aircraft import fit_airframe, read_hovers
from agentchat.worlds.real.fitting.rotors import FOLDS, KIND_SOURCES, fit_constants, held_out
from agentchat.worlds.real.fitting.stand import Stand, read_points

LEAST_AIRFRAME_ERROR = 0.03


class Score(NamedTuple):
    """Errors are of predicted over measured, on motors or aircraft that the fit did not see."""

    what: str
    points: int
    median_error: float
    median_bias: float
    inside_interval: float  # the share that lie inside the 80% interval


def refit(data: Path, out: Path, progress: Progress) -> list[Score]:
    """`data` holds bench.csv and aircraft.csv."""
    points, hovers = read_points(data / "bench.csv"), read_hovers(data / "aircraft.csv")
    if len({point.family for point in points if point.throttle >= 1}) < FOLDS:
        raise AgentchatError(f"bench.csv needs tests to full throttle of at least {FOLDS} different motors.")
    if all(hover.is_digitised for hover in hovers):
        raise AgentchatError("aircraft.csv needs a hover with a mass, and a measured power or a stated time.")
    progress("Fitting the rotor", 0.0)
    stands = [Stand.of(points), Stand.of(points, knows_stator=False), Stand.of(points, knows_pitch=False)]
    constants = fit_constants(stands[0])
    progress("Leaving motors out", 0.2)
    known, no_stator, no_pitch = held_out(stands, constants)
    table = stands[0].points
    # A maker's kind table is not the truth that an interval of power should hold.
    is_fair = ~np.isin(table.source, KIND_SOURCES)
    errors = Errors(
        power=_deviation(known.power[is_fair]),
        thrust=_deviation(known.thrust),
        power_without_stator=_deviation(no_stator.power[is_fair]),
        thrust_without_stator=_deviation(no_stator.thrust),
        power_without_pitch=_deviation(no_pitch.power[is_fair]),
        thrust_without_pitch=_deviation(no_pitch.thrust),
        airframe=0.0,
    )

    progress("Fitting the airframe", 0.9)
    airframe = fit_airframe(hovers, Fit(constants, 1.0, errors))
    is_digitised = np.array([hover.is_digitised for hover in hovers])
    whole = _deviation(airframe.held_out[~is_digitised])
    beyond_rotor = math.sqrt(max(whole**2 - errors.power**2, LEAST_AIRFRAME_ERROR**2))
    fit = Fit(constants, airframe.loss, errors._replace(airframe=round(beyond_rotor, 4)))
    (out / FILE_NAME).write_text(fit.to_json(), encoding="utf-8")

    def rotor_score(what: str, errors: Floats, judged: np.ndarray, calibrated_on: np.ndarray) -> Score:
        """Each motor's interval comes from the errors of the others."""
        deviations = np.zeros(len(errors))
        for family in set(table.family):
            deviations[table.family == family] = _deviation(errors[calibrated_on & (table.family != family)])
        return _score(what, errors[judged], deviations[judged])

    every = np.ones(len(table), bool)
    scores = [
        rotor_score(f"power, {source}", known.power, table.source == source, is_fair)
        for source in dict.fromkeys(table.source)
    ]
    for note, result in (("", known), (", no stator", no_stator), (", no pitch", no_pitch)):
        scores.append(rotor_score(f"power, all{note}", result.power, every, is_fair))
        scores.append(rotor_score(f"full thrust{note}", result.thrust, every, every))
    scores.append(_score("aircraft's hover power", airframe.held_out[~is_digitised], whole))
    scores.append(_score("the same, read off plots", airframe.held_out[is_digitised], whole))
    return [score for score in scores if score.points]


def _deviation(errors: Floats) -> float:
    """The standard deviation of the normal curve whose 80% interval holds 80% of these."""
    measured = errors[np.isfinite(errors)]
    if not len(measured):
        raise AgentchatError("There are too few different motors in bench.csv to measure the fit's error.")
    return round(float(np.quantile(np.abs(measured), 0.8)) / Z_80, 4)


def _score(what: str, errors: Floats, deviations: Floats | float) -> Score:
    is_measured = np.isfinite(errors)
    if not is_measured.any():
        return Score(what, 0, math.nan, math.nan, math.nan)
    shares = np.expm1(errors[is_measured])
    is_inside = (np.abs(errors) <= Z_80 * deviations)[is_measured]
    return Score(
        what, len(shares), float(np.median(np.abs(shares))), float(np.median(shares)), float(is_inside.mean())
    )
