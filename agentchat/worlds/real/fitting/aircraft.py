"""Fit the airframe's loss to whole aircraft, each checked as a user would check it."""

import csv
import math
import statistics
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from agentchat.errors import AgentchatError
from agentchat.flight.result import Result
from agentchat.worlds.real.builds import check_build
from agentchat.worlds.real.fit import FILE_NAME, Fit
from agentchat.worlds.real.sizing import avionics_w
from agentchat.worlds.real.world import real_world

LOSS_LIMITS = (1.0, 1.2)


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
    held_out: list[float]  # each hover's error when its airframe is left out of the fit


def read_hovers(path: Path) -> list[Hover]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            rows = [row for row in csv.DictReader(file) if row["basis"].startswith("hover") and row["mass_kg"]]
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
    """The median of the losses that the airframes ask for. An error is all but linear in the loss's logarithm."""
    least, most = (np.array(_errors(hovers, replace(fit, airframe_loss=loss))) for loss in LOSS_LIMITS)
    exact_at = -least / (most - least)  # as a share of the way between the limits

    def best_share(left_out: tuple[str, ...] | None) -> float:
        shares: dict[tuple[str, ...], list[float]] = {}
        for hover, share in zip(hovers, exact_at, strict=True):
            if hover.airframe != left_out and not hover.is_digitised and math.isfinite(share):
                shares.setdefault(hover.airframe, []).append(share)
        if not shares:
            raise AgentchatError("The fit needs hovers of at least two different aircraft.")
        return min(max(statistics.median(map(statistics.median, shares.values())), 0), 1)

    held_out = least + (most - least) * [best_share(hover.airframe) for hover in hovers]
    loss = LOSS_LIMITS[0] * (LOSS_LIMITS[1] / LOSS_LIMITS[0]) ** best_share(None)
    return AirframeFit(round(loss, 3), held_out.tolist())


def _errors(hovers: list[Hover], fit: Fit) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / FILE_NAME).write_text(fit.to_json(), encoding="utf-8")
        world = real_world(Path(folder))
        return [hover.error(check_build(world, hover.arguments)) for hover in hovers]
