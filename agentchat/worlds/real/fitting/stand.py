"""Thrust-stand measurements, and what the model says at the same points."""

import csv
import math
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from agentchat.design.conditions import SEA_LEVEL_DENSITY
from agentchat.errors import AgentchatError
from agentchat.flight.compiled import Floats, Records, kernel
from agentchat.parts.catalogue import aircraftverse_catalogue
from agentchat.parts.estimates import part_from_columns
from agentchat.parts.records import MM_PER_INCH, Motor, Propeller
from agentchat.parts.typical import GRAVITY_MPS2, sized_for
from agentchat.worlds.real.drive import Drive, battery_power_w, drive_with, motor_draw, shaft, static_thrust_n
from agentchat.worlds.real.fit import Constants

HOVER_BAND = (0.2, 0.65)  # of a sweep's greatest thrust
# This set gives no blade count. Its propellers are sold with three, and have the thrust of three.
THREE_BLADED_SET = "fpv_7to9in"


class Point(NamedTuple):
    """A value that was not measured is NaN."""

    sweep: str
    source: str
    family: str  # a motor's name without its KV, since windings of one motor behave alike
    kv_rpm_per_v: float
    stator: str | None
    diameter_mm: float
    pitch_mm: float
    blades: int
    density: float
    voltage_v: float
    throttle: float
    thrust_n: float
    power_w: float
    rps: float
    torque_nm: float


class Predicted(NamedTuple):
    power_w: Floats
    rps: Floats
    torque_nm: Floats
    full_thrust_n: Floats  # NaN but at the points of full throttle


@dataclass(frozen=True)
class Stand:
    """The points, with parts that are made from no more than a hobbyist would know of them."""

    points: np.recarray
    pairs: list[tuple[Motor, Propeller]]
    pair_of_point: np.ndarray
    in_hover_band: np.ndarray

    @classmethod
    def of(cls, points: list[Point], knows_stator: bool = True, knows_pitch: bool = True) -> "Stand":
        pairs: dict[tuple[Motor, Propeller], int] = {}
        indexes = []
        most_thrust_n: dict[str, float] = defaultdict(float)
        for point in points:
            stator, pitch_mm = point.stator if knows_stator else None, point.pitch_mm if knows_pitch else None
            pair = _parts(point.kv_rpm_per_v, stator, point.diameter_mm, pitch_mm, point.blades)
            indexes.append(pairs.setdefault(pair, len(pairs)))
            most_thrust_n[point.sweep] = max(most_thrust_n[point.sweep], point.thrust_n)
        shares = np.array([point.thrust_n / most_thrust_n[point.sweep] for point in points])
        table = np.rec.fromrecords(points, names=Point._fields)  # type: ignore[call-overload]
        return cls(
            table, list(pairs), np.array(indexes), (HOVER_BAND[0] <= shares) & (shares <= HOVER_BAND[1])
        )

    def predict(self, constants: Constants) -> Predicted:
        drives = np.array(
            [drive_with(*pair, constants) for pair in self.pairs], [(f, "f8") for f in Drive._fields]
        )
        inputs = np.column_stack(
            [self.points[name] for name in ("density", "voltage_v", "throttle", "thrust_n")]
        )
        outputs = np.full((len(inputs), len(Predicted._fields)), np.nan)
        _run(drives[self.pair_of_point], inputs, outputs)
        return Predicted(*outputs.T)


@kernel
def _run(drives: Records, inputs: Floats, outputs: Floats) -> None:
    for index in range(len(drives)):
        drive = drives[index]
        density, voltage_v, throttle, thrust_n = (
            inputs[index, 0],
            inputs[index, 1],
            inputs[index, 2],
            inputs[index, 3],
        )
        rps, torque_nm = shaft(drive, density, thrust_n, 0.0, 0.0)
        motor_v, motor_a = motor_draw(drive, rps, torque_nm)
        outputs[index, 0] = battery_power_w(drive, motor_v, motor_a, voltage_v)
        outputs[index, 1] = rps
        outputs[index, 2] = torque_nm
        if throttle >= 1:
            outputs[index, 3] = static_thrust_n(drive, density, voltage_v, 0.0, 1.0, math.inf)


@cache
def _parts(
    kv_rpm_per_v: float, stator: str | None, diameter_mm: float, pitch_mm: float | None, blades: int
) -> tuple[Motor, Propeller]:
    propeller = part_from_columns(
        "propeller", {"diameter_mm": diameter_mm, "pitch_mm": pitch_mm, "blades": blades}
    )
    return sized_for(
        part_from_columns("motor", {"kv_rpm_per_v": kv_rpm_per_v, "stator": stator}), propeller
    ), propeller


def read_points(path: Path) -> list[Point]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            points = [_point(row) for row in csv.DictReader(file)]
    except (OSError, KeyError, ValueError, TypeError) as error:
        raise AgentchatError(f"{path} is not a table of thrust-stand points ({error}).") from None
    return [point for point in points if point.thrust_n > 0 and point.power_w > 0]


def _point(row: dict[str, str]) -> Point:
    def measured(column: str) -> float:
        return float(row[column] or 0) or math.nan

    in_name = re.search(r"(?<!KV)(?<!\d)(\d{4,5})(?!\d|kv)", row["motor"], re.IGNORECASE)
    listed = aircraftverse_catalogue().motors.get(row["catalogue_motor"])
    return Point(
        sweep=row["sweep"],
        source=row["set"],
        family=re.sub(r"\s*(kv\d+|\d+kv|(?<=XF)-\d+)", "", row["motor"], flags=re.IGNORECASE),
        kv_rpm_per_v=float(row["kv"]),
        stator=in_name[1] if in_name else listed and listed.stator,
        diameter_mm=float(row["diameter_in"]) * MM_PER_INCH,
        pitch_mm=float(row["pitch_in"]) * MM_PER_INCH,
        blades=int(row["blades"] or (3 if row["set"] == THREE_BLADED_SET else 2)),
        density=float(row["air_density"] or SEA_LEVEL_DENSITY),
        voltage_v=float(row["voltage_v"]),
        throttle=measured("throttle"),
        thrust_n=measured("thrust_g") * GRAVITY_MPS2 / 1000,
        power_w=measured("current_a") * float(row["voltage_v"]),
        rps=measured("rpm") / 60,
        torque_nm=measured("torque_nm"),
    )
