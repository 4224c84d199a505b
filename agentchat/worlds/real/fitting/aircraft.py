"""Fit the airframe's loss to whole aircraft, each checked as a user would check it."""

import csv
import math
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from agentchat.errors import AgentchatError
from agentchat.flight.compiled import Floats
from agentchat.flight.result import Result
from agentchat.worlds.real.builds import check_build
from agentchat.worlds.real.fit import FILE_NAME, Fit
from agentchat.worlds.real.sizing import avionics_w
from agentchat.worlds.real.world import real_world

LOSS_LIMITS = (1.0, 1.2)
# Arms and a body under the rotors take about 5% of their thrust. Few aircraft were measured, and makers'
# times include cameras and computers, so that figure counts as much as this many airframes.
USUAL_LOSS = 1.05
USUAL_LOSS_WEIGHT = 6


class Hover(NamedTuple):
    """A measured power, or a maker's time to an empty battery."""

    name: str
    airframe: tuple[str, ...]  # the same for one aircraft at its several loads
    arguments: dict[str, Any]  # of `check_build`
    power_w: float | None
    time_s: float | None
    has_avionics: bool
    is_digitised: bool  # read off a plot, with a doubtful mass: judged, but not fitted to

    def error(self, result: Result) -> float:
        """The logarithm of predicted over true power. A time that is too long is a power that is too low."""
        if self.time_s:
            return math.log(self.time_s / max(result.scores["hover_time_s"], 1))
        power_w = result.scores["hover_power_w"]
        if not self.has_avionics:
            power_w -= avionics_w(result.scores["wheelbase_mm"])
        return math.log(max(power_w, 1) / (self.power_w or 1))


class AirframeFit(NamedTuple):
    loss: float
    held_out: Floats  # each hover's error when its airframe is left out of the fit


def read_hovers(path: Path) -> list[Hover]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            rows = [
                row for row in csv.DictReader(file) if row["basis"].startswith("hover") and row["mass_kg"]
            ]
        return [_hover(row) for row in rows if row["hover_power_w"] or row["hover_time_min"]]
    except (OSError, KeyError, ValueError, TypeError, AttributeError) as error:
        raise AgentchatError(f"{path} is not a table of aircraft ({error}).") from None


def _hover(row: dict[str, str]) -> Hover:
    units = {"cells": "S", "capacity_mah": "mAh", "energy_wh": "Wh"}
    battery = " ".join(row[column] + unit for column, unit in units.items() if row[column])
    if row["voltage_v"] and not row["cells"]:
        battery += f" {round(float(row['voltage_v']) / 4)}S"
    size = f"{row['diameter_in']}x{row['pitch_in']}" if row["pitch_in"] else f"{row['diameter_in']} inch"
    motor = f"{row['motor']} {row['kv']}KV" if row["kv"] else row["motor"]
    parts = {"motor": motor, "propeller": size, "battery": battery}
    return Hover(
        name=row["name"],
        airframe=(row["kind"], row["rotors"], row["diameter_in"]),
        arguments={
            "propellers": int(row["rotors"]),
            "parts": {kind: words for kind, words in parts.items() if words},
            "mass_kg": float(row["mass_kg"]),
            "reserve": 0,
        },
        power_w=float(row["hover_power_w"] or 0) or None,
        time_s=None if row["hover_power_w"] else 60 * float(row["hover_time_min"]),
        has_avionics="no avionics" not in row["note"],
        is_digitised="digitised" in row["note"],
    )


def fit_airframe(hovers: list[Hover], fit: Fit) -> AirframeFit:
    """The mean of the losses that the airframes ask for. An error is near linear in the log of the loss."""
    least, most = (np.array(_errors(hovers, replace(fit, airframe_loss=loss))) for loss in LOSS_LIMITS)
    low, high = np.log(LOSS_LIMITS)
    slopes = np.maximum((most - least) / (high - low), 1)
    asked_for = low - least / slopes

    def best_log_loss(left_out: tuple[str, ...] | None) -> float:
        by_airframe = defaultdict(list)
        for hover, log_loss in zip(hovers, asked_for, strict=True):
            if hover.airframe != left_out and not hover.is_digitised:
                by_airframe[hover.airframe].append(log_loss)
        votes = [*map(fmean, by_airframe.values()), *[math.log(USUAL_LOSS)] * USUAL_LOSS_WEIGHT]
        return min(max(fmean(votes), low), high)

    held_out = least + slopes * (np.array([best_log_loss(hover.airframe) for hover in hovers]) - low)
    return AirframeFit(round(math.exp(best_log_loss(None)), 3), held_out)


def _errors(hovers: list[Hover], fit: Fit) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / FILE_NAME).write_text(fit.to_json(), encoding="utf-8")
        world = real_world(Path(folder))
        return [hover.error(check_build(world, hover.arguments)) for hover in hovers]
