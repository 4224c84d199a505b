"""Every pairing of motor and propeller with every pack that it could lift on one frame."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from agentchat.design.conditions import Conditions
from agentchat.flight.compiled import Floats, kernel
from agentchat.flight.forces import GRAVITY_MPS2
from agentchat.parts.records import Battery, Propeller
from agentchat.worlds.real.aircraft import COAXIAL_SHARE
from agentchat.worlds.real.arms import star_reach_mm
from agentchat.worlds.real.fit import Fit
from agentchat.worlds.real.pack import Pack, flight_time_s, pack_for
from agentchat.worlds.real.pairings import CELL_V, Pairings, pairings
from agentchat.worlds.real.sizing import star_body_kg
from agentchat.worlds.workshop import columns

TRAY_SHARE = 0.06  # of a pack's mass, that the body gains for it
PACK_COUNTS = (1, 2, 3, 4, 6)
# A quadplane's wing, tail, pod, pusher and electrics, over the mass that its lift rotors would raise.
PLANE_SHARE, PLANE_EXPONENT = 0.27, 0.85
ENOUGH = 30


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


class Sieve(NamedTuple):
    """What an entry must be within to be kept."""

    thrust_to_weight: tuple[float, float]
    pack_share: tuple[float, float]  # of the take-off mass
    heeds_mass: bool


# Each is tried in turn while too few are kept, with pairings that are looser to match.
SIEVES = (
    (Sieve(thrust_to_weight=(1.35, 12.0), pack_share=(0.06, 0.68), heeds_mass=True), 0),
    (Sieve(thrust_to_weight=(1.35, 20.0), pack_share=(0.02, 0.8), heeds_mass=False), 1),
    (Sieve(thrust_to_weight=(0.0, math.inf), pack_share=(0.0, 1.0), heeds_mass=False), 2),
)


class Tables(NamedTuple):
    airframe: Airframe
    conditions: Conditions
    fit: Fit
    pairing: dict[str, np.ndarray]
    pack: dict[str, np.ndarray]


@lru_cache(maxsize=12)
def combine(
    fit: Fit,
    airframe: Airframe,
    conditions: Conditions,
    options: tuple[tuple[Any, ...], ...],
    is_named: frozenset[str],
    most_mass_kg: float,
) -> tuple[Tables, dict[str, np.ndarray]]:
    """The tables, and for each entry its rows in them, its mass and its thrust to weight."""
    motors, propellers, batteries = options
    counts = (airframe.pack_count,) if airframe.pack_count else PACK_COUNTS
    pack = _packs(
        batteries,
        counts,
        "battery" in is_named or len(counts) == 1,
        conditions.air_temperature_c,
        conditions.reserve,
    )
    usual = [index for index, part in enumerate(propellers) if "propeller" in is_named or _suits_lift(part)]
    usual = usual or list(range(len(propellers)))
    lifting, cell_counts = (
        tuple(propellers[index] for index in usual),
        tuple(np.unique(pack["cells"]).astype(int).tolist()),
    )
    for sieve, looseness in SIEVES:
        found = pairings(fit, motors, lifting, cell_counts, conditions.density, looseness)
        pairing = _on_frame(found, airframe, motors, lifting) | {
            "propeller": np.array(usual)[found.propeller]
        }
        picks = _sift(pairing, pack, airframe, conditions.payload_kg, sieve, most_mass_kg)
        if len(picks["pack"]) >= min(ENOUGH, len(found.motor)) and (picks["thrust_to_weight"] > 1.9).any():
            break
    picks |= {kind: pairing[kind].take(picks["pairing"]) for kind in ("motor", "propeller")}
    picks["battery"] = pack["battery"].take(picks["pack"])
    return Tables(airframe, conditions, fit, pairing, pack), picks


def _suits_lift(propeller: Propeller) -> bool:
    """Of APC's, only the multirotor series comes in pairs that are stiff enough. Coarse ones are pushers."""
    if propeller.source == "named":
        return propeller.label.endswith("MR")
    is_small = propeller.diameter_mm < 140
    return propeller.source != "standard" or is_small or propeller.pitch_mm < 0.58 * propeller.diameter_mm


@lru_cache(maxsize=8)
def _packs(
    batteries: tuple[Battery, ...],
    counts: tuple[int, ...],
    any_count: bool,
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
            if count == 1 or any_count or battery.source == "own" or is_large:
                rows.append((index, count, battery, pack_for(battery, count, temperature_c)))
    indices, numbers, parts, packs = zip(*rows, strict=True)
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
    reach_mm, body_kg = np.maximum(needed_mm, airframe.least_reach_mm), np.empty(len(cells), np.float32)
    sizes = (reach_mm, numbers["sized_thrust_n"], numbers["sized_current_a"], cells)
    _weigh_bodies(airframe.arms, airframe.lifters, np.stack(sizes, 1).astype(float), body_kg)
    if airframe.has_wing:
        body_kg = (
            0.5 * body_kg
            + PLANE_SHARE * (airframe.lifters * numbers["sized_thrust_n"] / GRAVITY_MPS2) ** PLANE_EXPONENT
        )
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
    sieve: Sieve,
    most_mass_kg: float,
) -> dict[str, np.ndarray]:
    found = []
    for cells in np.unique(pairing["cells"]):
        rows, packs = np.flatnonzero(pairing["cells"] == cells), np.flatnonzero(pack["cells"] == cells)
        free_n, sag, limit_n, empty_kg = (
            pairing[name][rows, None]
            for name in ("free_thrust_n", "sag_per_ohm", "limit_thrust_n", "empty_kg")
        )
        pack_kg, by_volts = (
            pack["mass_kg"][packs],
            (pack["open_circuit_v"][packs] / (CELL_V * float(cells))) ** 1.7,
        )
        thrust_n = np.minimum(
            free_n * by_volts / (1 + sag * (airframe.lifters * pack["resistance_ohm"][packs])), limit_n
        )
        mass_kg = empty_kg + (payload_kg + (1 + TRAY_SHARE) * pack_kg)
        thrust_to_weight = thrust_n / mass_kg * (airframe.lifters * airframe.thrust_share / GRAVITY_MPS2)
        is_kept = (thrust_to_weight >= sieve.thrust_to_weight[0]) & (
            thrust_to_weight <= sieve.thrust_to_weight[1]
        )
        is_kept &= (pack_kg >= sieve.pack_share[0] * mass_kg) & (pack_kg <= sieve.pack_share[1] * mass_kg)
        if sieve.heeds_mass:
            is_kept &= mass_kg <= 1.1 * most_mass_kg
        row, column = np.nonzero(is_kept)
        found.append((rows[row], packs[column], mass_kg[is_kept], thrust_to_weight[is_kept]))
    names = ("pairing", "pack", "mass_kg", "thrust_to_weight")
    return dict(zip(names, map(np.concatenate, zip(*found, strict=True)), strict=True))
