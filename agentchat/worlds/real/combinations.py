"""Every pairing of motor and propeller with every pack that it could lift on one frame."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from agentchat.design.conditions import Conditions
from agentchat.flight.compiled import Floats, kernel
from agentchat.flight.forces import GRAVITY_MPS2
from agentchat.parts.records import Battery
from agentchat.worlds.real.aircraft import COAXIAL_SHARE
from agentchat.worlds.real.arms import star_reach_mm
from agentchat.worlds.real.fit import Fit
from agentchat.worlds.real.pack import Pack, flight_time_s, pack_for
from agentchat.worlds.real.pairings import CELL_V, Pairings, pairings
from agentchat.worlds.real.preferences import suits_lift, suits_pack
from agentchat.worlds.real.sizing import star_body_kg
from agentchat.worlds.workshop import columns

TRAY_SHARE = 0.06  # of a pack's mass, that the body gains for it
PACK_COUNTS = (1, 2, 3, 4, 6)
# A quadplane's wing, tail, pod and pusher: so much for what its rotors could raise, and a share of its mass.
PLANE_KG_PER_LIFT, PLANE_LIFT_EXPONENT, PLANE_SHARE = 0.11, 0.85, 0.16
ENOUGH = 30
USUAL_THRUST_TO_WEIGHT = (1.35, 12.0)
USUAL_PACK_SHARE = (0.07, 0.66)  # of the take-off mass
STRONGEST = 2000  # kept where nothing is usual


class Airframe(NamedTuple):
    arms: int
    lifters: int
    has_wing: bool
    spacing: float  # between neighbouring motors, in diameters
    least_reach_mm: float
    extra_kg: float  # by which it was weighed over its estimate
    pack_count: int | None  # if it may not change

    @property
    def thrust_share(self) -> float:
        return COAXIAL_SHARE if self.lifters == 2 * self.arms else 1.0


class Tables(NamedTuple):
    airframe: Airframe
    conditions: Conditions
    fit: Fit
    pairing: dict[str, np.ndarray]
    pack: dict[str, np.ndarray]


@lru_cache(maxsize=3)  # each holds about 7 MB
def combine(
    fit: Fit,
    airframe: Airframe,
    conditions: Conditions,
    options: tuple[tuple[Any, ...], ...],
    is_named: frozenset[str],
) -> tuple[Tables, dict[str, np.ndarray]]:
    """The tables, and for each entry its rows in them, its mass and its thrust to weight."""
    motors, propellers, batteries = options
    counts = (airframe.pack_count,) if airframe.pack_count else PACK_COUNTS
    any_pack = "battery" in is_named or len(counts) == 1
    pack = _packs(batteries, counts, any_pack, conditions.air_temperature_c, conditions.reserve)
    usual = [index for index, part in enumerate(propellers) if suits_lift(part)]
    if "propeller" in is_named and (not usual or usual[0]):  # the first is the most typical of those named
        usual = []
    places = np.array(usual or range(len(propellers)))
    lifting = tuple(propellers[index] for index in places)
    cell_counts = tuple(map(int, np.unique(pack["cells"])))
    found = pairings(
        fit, motors, lifting, cell_counts, conditions.density, {"motor", "propeller"} <= is_named
    )
    pairing = _on_frame(found, airframe, motors, lifting) | {"propeller": places[found.propeller]}

    picks = _sift(pairing, pack, airframe, conditions.payload_kg, USUAL_THRUST_TO_WEIGHT, USUAL_PACK_SHARE)
    if len(picks["pack"]) < ENOUGH:
        picks = _sift(pairing, pack, airframe, conditions.payload_kg, (0.0, math.inf), (0.0, 1.0))
        strongest = np.argsort(-np.minimum(picks["thrust_to_weight"], USUAL_THRUST_TO_WEIGHT[1]))[:STRONGEST]
        picks = {name: column[strongest] for name, column in picks.items()}
    return Tables(airframe, conditions, fit, pairing, pack), picks


@lru_cache(maxsize=8)
def _packs(
    batteries: tuple[Battery, ...],
    counts: tuple[int, ...],
    any_pack: bool,
    temperature_c: float,
    reserve: float,
) -> dict[str, np.ndarray]:
    """Builders put packs in parallel only where no single one is much larger."""
    largest = {
        (b.cells, b.chemistry): b.capacity_mah for b in sorted(batteries, key=lambda b: b.capacity_mah)
    }
    rows = []
    for index, battery in enumerate(batteries):
        for count in counts:
            is_large = (
                battery.capacity_mah
                > (0.5 if count == 2 else 0.7) * largest[battery.cells, battery.chemistry]
            )
            if any_pack or battery.source == "own" or (suits_pack(battery) and (count == 1 or is_large)):
                rows.append((index, count, battery, pack_for(battery, count, temperature_c)))
    if not rows:
        return _packs(batteries, counts, True, temperature_c, reserve)
    indices, numbers, parts, packs = zip(*sorted(rows, key=lambda row: row[2].cells), strict=True)
    table = dict(zip(Pack._fields, np.array(packs, np.float32).T, strict=True))
    table |= columns(parts, "cells", "mass_kg", "price_usd") | {"count": np.array(numbers, np.float32)}
    # The joules that it gives when slowly drawn, and the share of them that is lost for each watt.
    watts = np.array(
        [pack.open_circuit_v * min(pack.capacity_ah * 4, pack.max_current_a / 2) for pack in packs]
    )
    slow_j, fast_j = (
        np.array(
            [
                power_w * flight_time_s(pack, power_w, reserve)
                for pack, power_w in zip(packs, share * watts, strict=True)
            ]
        )
        for share in (0.01, 1.0)
    )
    return table | {
        "battery": np.array(indices),
        "mass_kg": table["mass_kg"] * table["count"],
        "is_own": np.array([part.source == "own" for part in parts], np.float32),
        "is_li_ion": np.array([part.chemistry == "li-ion" for part in parts]),
        "wh_per_kg": np.array([part.energy_wh / part.mass_kg for part in parts], np.float32),
        "energy_j": slow_j.astype(np.float32),
        "loss_per_w": ((slow_j / np.maximum(fast_j, 0.1 * slow_j + 1e-9) - 1) / watts)
        .clip(0)
        .astype(np.float32),
    }


@lru_cache(maxsize=8)
def _part_columns(parts: tuple[Any, ...]) -> dict[str, np.ndarray]:
    sizes = ("diameter_mm", "pitch_mm") if parts[0].kind == "propeller" else ()
    is_own = np.array([part.source == "own" for part in parts], np.float32)
    return columns(parts, "mass_kg", "price_usd", *sizes) | {"is_own": is_own}


def _on_frame(
    found: Pairings, airframe: Airframe, motors: tuple[Any, ...], propellers: tuple[Any, ...]
) -> dict[str, np.ndarray]:
    motor = {name: column[found.motor] for name, column in _part_columns(motors).items()}
    propeller = {name: column[found.propeller] for name, column in _part_columns(propellers).items()}
    numbers, cells = found.numbers, found.cells.astype(np.float32)
    needed_mm = star_reach_mm(airframe.arms, 1.0, airframe.spacing) * propeller["diameter_mm"]
    reach_mm = np.maximum(needed_mm, airframe.least_reach_mm)
    body_kg = np.empty(len(cells), np.float32)
    sizes = (reach_mm, numbers["sized_thrust_n"], numbers["sized_current_a"], cells)
    _weigh_bodies(airframe.arms, airframe.lifters, np.stack(sizes, 1).astype(float), body_kg)
    if airframe.has_wing:
        lift_kg = airframe.lifters * numbers["sized_thrust_n"] / GRAVITY_MPS2
        body_kg = 0.5 * body_kg + PLANE_KG_PER_LIFT * lift_kg**PLANE_LIFT_EXPONENT
    return numbers | {
        "motor": found.motor,
        "cells": cells,
        "reach_mm": reach_mm,
        "spare_reach": reach_mm / needed_mm,
        "body_kg": body_kg,
        "motor_kg": motor["mass_kg"],
        "empty_kg": body_kg
        + airframe.extra_kg
        + airframe.lifters * (motor["mass_kg"] + propeller["mass_kg"]),
        "diameter_mm": propeller["diameter_mm"],
        "pitch_mm": propeller["pitch_mm"],
        "price_usd": motor["price_usd"] + propeller["price_usd"],
        "own_parts": motor["is_own"] + propeller["is_own"],
    }


@kernel
def _weigh_bodies(arms: int, lifters: int, sizes: Floats, masses_kg: Any) -> None:
    for row in range(len(sizes)):
        masses_kg[row] = star_body_kg(
            arms, lifters, sizes[row, 0], sizes[row, 1], sizes[row, 2], sizes[row, 3], 0.0
        )


def _sift(
    pairing: dict[str, np.ndarray],
    pack: dict[str, np.ndarray],
    airframe: Airframe,
    payload_kg: float,
    thrust_range: tuple[float, float],
    pack_range: tuple[float, float],
) -> dict[str, np.ndarray]:
    growth = 1 / (1 - PLANE_SHARE) if airframe.has_wing else 1.0
    lift_kg_per_n = airframe.lifters * airframe.thrust_share / GRAVITY_MPS2
    rotors = (
        lift_kg_per_n * pairing["free_thrust_n"],
        lift_kg_per_n * pairing["limit_thrust_n"],
        airframe.lifters * pairing["sag_per_ohm"],
        growth * (pairing["empty_kg"] + payload_kg),
    )
    by_volts = (pack["open_circuit_v"] / (CELL_V * pack["cells"])) ** 1.7
    packs = (by_volts, pack["resistance_ohm"], growth * (1 + TRAY_SHARE) * pack["mass_kg"])
    ends = np.stack([np.searchsorted(pack["cells"], pairing["cells"], side) for side in ("left", "right")], 1)  # type: ignore[call-overload]
    size = int((ends[:, 1] - ends[:, 0]).sum())
    rows, figures = np.empty((2, size), np.int32), np.empty((2, size), np.float32)
    by_rotor, by_pack = (np.stack(table, 1).astype(np.float32) for table in (rotors, packs))
    count = _keep_within(by_rotor, by_pack, ends, thrust_range, pack_range, rows, figures)
    return {
        "pairing": rows[0, :count].astype(np.min_scalar_type(len(by_rotor))),
        "pack": rows[1, :count].astype(np.min_scalar_type(len(by_pack))),
        "mass_kg": figures[0, :count].copy(),
        "thrust_to_weight": figures[1, :count].copy(),
    }


@kernel
def _keep_within(
    rotors: Any, packs: Any, ends: Any, thrust_range: Any, pack_range: Any, rows: Any, figures: Any
) -> int:
    count = 0
    for i in range(len(rotors)):
        free_kg, limit_kg, sag_per_ohm, unpowered_kg = rotors[i, 0], rotors[i, 1], rotors[i, 2], rotors[i, 3]
        for k in range(ends[i, 0], ends[i, 1]):
            by_volts, ohm, pack_kg = packs[k, 0], packs[k, 1], packs[k, 2]
            mass_kg = unpowered_kg + pack_kg
            if pack_range[0] * mass_kg <= pack_kg <= pack_range[1] * mass_kg:
                thrust_to_weight = min(free_kg * by_volts / (1 + sag_per_ohm * ohm), limit_kg) / mass_kg
                if thrust_range[0] <= thrust_to_weight <= thrust_range[1]:
                    rows[0, count], rows[1, count] = i, k
                    figures[0, count], figures[1, count] = mass_kg, thrust_to_weight
                    count += 1
    return count
