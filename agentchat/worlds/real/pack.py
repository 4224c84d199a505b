"""Batteries under load: how far they sag, and how long they last.

The functions run in Python and inside kernels, on a `Pack` or on a record with the same fields.
"""

import math
from functools import lru_cache
from typing import NamedTuple

from agentchat.flight.compiled import helper
from agentchat.parts.records import Battery
from agentchat.parts.scaling import CELL_VOLTS


class Cell(NamedTuple):
    """Open-circuit volts by charge, and the resistance of one amp-hour rated at 1C."""

    empty_v: float
    low_v: float
    half_v: float
    full_v: float
    cutoff_v: float  # under load
    ohm_ah: float
    rating_exponent: float


CELLS = {
    "lipo": Cell(
        empty_v=3.3, low_v=3.66, half_v=3.81, full_v=4.16, cutoff_v=3.0, ohm_ah=0.35, rating_exponent=0.8
    ),
    "lihv": Cell(
        empty_v=3.3, low_v=3.68, half_v=3.87, full_v=4.31, cutoff_v=3.0, ohm_ah=0.35, rating_exponent=0.8
    ),
    "li-ion": Cell(
        empty_v=2.8, low_v=3.3, half_v=3.7, full_v=4.15, cutoff_v=2.5, ohm_ah=0.21, rating_exponent=0.5
    ),
}
LOW_CHARGE = 0.1
USABLE_SHARE = 0.97  # of the capacity on the label, when drawn slowly
CAPACITY_LOSS_PER_C = 0.01
WARM_C = 15.0  # a working pack warms itself, so only air colder than this tells on it
CAPACITY_LOSS_PER_DEGREE = 0.007
RESISTANCE_GAIN_PER_DEGREE = 0.025
STEPS = 4


class Pack(NamedTuple):
    """One or more like batteries in parallel."""

    open_circuit_v: float  # half empty
    resistance_ohm: float
    max_current_a: float  # the continuous rating
    capacity_ah: float  # when drawn slowly, at this temperature
    empty_v: float
    low_v: float
    full_v: float
    cutoff_v: float


@lru_cache(maxsize=8192)
def pack_for(battery: Battery, count: int, temperature_c: float) -> Pack:
    cell = CELLS[battery.chemistry]
    cells = battery.voltage_v / CELL_VOLTS[battery.chemistry]  # honours a stated voltage
    capacity_ah = count * battery.capacity_mah / 1000
    cold = max(WARM_C - temperature_c, 0)
    cell_ohm = cell.ohm_ah / battery.discharge_rating_c**cell.rating_exponent / capacity_ah
    return Pack(
        open_circuit_v=cells * cell.half_v,
        resistance_ohm=battery.cells * cell_ohm * math.exp(RESISTANCE_GAIN_PER_DEGREE * cold),
        max_current_a=count * battery.max_current_a,
        capacity_ah=capacity_ah * USABLE_SHARE * math.exp(-CAPACITY_LOSS_PER_DEGREE * cold),
        empty_v=cells * cell.empty_v,
        low_v=cells * cell.low_v,
        full_v=cells * cell.full_v,
        cutoff_v=cells * cell.cutoff_v,
    )


@helper
def loaded_v(pack: Pack, power_w: float) -> float:
    """The volts of a half-empty pack that gives this power. Past the most that it can give, half its own."""
    return _sagged_v(pack, pack.open_circuit_v, power_w)


@helper
def flight_time_s(pack: Pack, power_w: float, reserve: float) -> float:
    """From full until `reserve` of the charge is left, or until the pack sags to its cut-off."""
    power_w = max(power_w, 1e-6)
    cutoff_charge = _charge_at(pack, pack.cutoff_v + pack.resistance_ohm * power_w / pack.cutoff_v)
    used = 1 - max(reserve, cutoff_charge)
    if used <= 0:
        return 0.0
    mean_v = 0.0
    for step in range(STEPS):
        mean_v += _sagged_v(pack, _open_circuit_v(pack, 1 - used * (step + 0.5) / STEPS), power_w) / STEPS
    rate_c = power_w / pack.open_circuit_v / pack.capacity_ah
    return 3600 * used * pack.capacity_ah / (1 + CAPACITY_LOSS_PER_C * rate_c) * mean_v / power_w


@helper
def _sagged_v(pack: Pack, open_circuit_v: float, power_w: float) -> float:
    return open_circuit_v / 2 + math.sqrt(max(open_circuit_v**2 / 4 - pack.resistance_ohm * power_w, 0.0))


@helper
def _open_circuit_v(pack: Pack, charge: float) -> float:
    if charge >= 0.5:
        return pack.open_circuit_v + (pack.full_v - pack.open_circuit_v) * (charge - 0.5) / 0.5
    if charge >= LOW_CHARGE:
        return pack.low_v + (pack.open_circuit_v - pack.low_v) * (charge - LOW_CHARGE) / (0.5 - LOW_CHARGE)
    return pack.empty_v + (pack.low_v - pack.empty_v) * charge / LOW_CHARGE


@helper
def _charge_at(pack: Pack, open_circuit_v: float) -> float:
    """The inverse of `_open_circuit_v`."""
    if open_circuit_v >= pack.open_circuit_v:
        return 0.5 + 0.5 * (open_circuit_v - pack.open_circuit_v) / (pack.full_v - pack.open_circuit_v)
    if open_circuit_v >= pack.low_v:
        return LOW_CHARGE + (0.5 - LOW_CHARGE) * (open_circuit_v - pack.low_v) / (
            pack.open_circuit_v - pack.low_v
        )
    return LOW_CHARGE * (open_circuit_v - pack.empty_v) / (pack.low_v - pack.empty_v)
