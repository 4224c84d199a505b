"""Which motors, propellers and cell counts go together, and a few numbers that sum up each such pairing."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from agentchat.design.conditions import SEA_LEVEL_DENSITY
from agentchat.flight.compiled import Floats, Layout, Records, kernel
from agentchat.parts.records import Motor, Propeller
from agentchat.worlds.real.drive import Drive, battery_power_w, drive_with, motor_draw, shaft, static_thrust_n
from agentchat.worlds.real.fit import Fit
from agentchat.worlds.real.outfit import DRIVE_FIELDS, full_power
from agentchat.worlds.real.pack import CELLS
from agentchat.worlds.real.preferences import is_usual_motor
from agentchat.worlds.workshop import columns

CELL_V, FULL_CELL_V = CELLS["lipo"].half_v, CELLS["lipo"].full_v
TYPICAL_SAG = 0.1  # of the pack's voltage, at full throttle
HOVER_SHARES = (0.15, 0.3, 0.6)  # of the most thrust; each is twice the last
SUITING_LOAD = (0.42, 1.3)  # full-throttle current over the motor's rating
ENOUGH = 40  # with fewer that suit, as where the user named the parts, any that can run are kept
MOST_UNSUITED = 3000

PAIRING = Layout(
    **DRIVE_FIELDS,
    volts=1,
    free_thrust_n=1,  # at full throttle on a pack that does not sag, whatever the current
    sag_per_ohm=1,  # that thrust is divided by 1 + this × the source's resistance
    limit_thrust_n=1,  # at the motor's current limit
    sized_thrust_n=1,  # these two are what its body is sized for
    sized_current_a=1,
    base_thrust_n=1,  # the middle of `HOVER_SHARES`, at which the rest hold
    base_rps=1,
    base_v=1,
    base_w=1,
    power_slope=1,  # log power against log thrust is a parabola
    power_curve=1,
)


class Pairings(NamedTuple):
    motor: np.ndarray  # indices into the parts given
    propeller: np.ndarray
    cells: np.ndarray
    numbers: dict[str, np.ndarray]  # by the fields of `PAIRING`


@lru_cache(maxsize=8)
def pairings(
    fit: Fit,
    motors: tuple[Motor, ...],
    propellers: tuple[Propeller, ...],
    cell_counts: tuple[int, ...],
    density: float,
    may_be_odd: bool = False,
) -> Pairings:
    # Each of a drive's numbers comes from its motor or from its propeller, so a few drives give them all.
    by_motor = np.array([drive_with(motor, propellers[0], fit.constants) for motor in motors])
    by_propeller = np.array([drive_with(motors[0], propeller, fit.constants) for propeller in propellers])
    cells, rated = np.array(cell_counts), columns(motors, "min_cells", "max_cells", "mass_kg")
    loads = _rough_loads(Drive(*by_motor.T), Drive(*by_propeller.T), CELL_V * cells)
    can_run = (cells <= rated["max_cells"][:, None])[:, None, :]
    is_kept = can_run & (cells >= rated["min_cells"][:, None])[:, None, :]
    is_kept = is_kept & (loads >= SUITING_LOAD[0]) & (loads <= SUITING_LOAD[1])
    is_kept &= is_usual_motor(rated["mass_kg"][:, None], columns(propellers, "diameter_mm")["diameter_mm"])[
        ..., None
    ]
    if may_be_odd or is_kept.sum() < ENOUGH:
        misfit = np.abs(np.log(loads)) + np.where(can_run, 0, 100)
        is_kept.flat[np.argsort(misfit, axis=None, kind="stable")[:MOST_UNSUITED]] = True
    motor, propeller, count = np.nonzero(is_kept)

    rows = PAIRING.zeros(len(motor))
    drives = by_motor[motor] + (by_propeller - by_propeller[0])[propeller]
    rows.view(float).reshape(len(rows), -1)[:, : len(Drive._fields)] = drives
    rows["volts"] = CELL_V * cells[count]
    _sum_up(rows, density)
    numbers = {name: rows[name].astype(np.float32) for name in rows.dtype.names or ()}
    return Pairings(motor, propeller, cells[count], numbers)


def _rough_loads(motor: Drive, propeller: Drive, volts: Floats) -> Floats:
    """By motor, propeller and voltage: the full-throttle current over the motor's rating, in closed form."""
    cp = (
        0.8 * propeller.induced_factor * propeller.thrust_coefficient**1.5
        + 1.3 * propeller.profile_coefficient
    )
    w_per_rps3 = ((cp + propeller.stall_coefficient) * SEA_LEVEL_DENSITY * propeller.diameter_m**5)[
        None, :, None
    ]
    volts_per_rps, ohm, most_a = (
        np.asarray(x)[:, None, None] for x in (motor.volts_per_rps, motor.resistance_ohm, motor.max_current_a)
    )
    a_per_rps2 = w_per_rps3 / volts_per_rps
    rps = 2 * volts / (volts_per_rps + np.sqrt(volts_per_rps**2 + 6 * ohm * a_per_rps2 * volts))
    return a_per_rps2 * rps**2 / most_a


@kernel
def _sum_up(rows: Records, density: float) -> None:
    for row in rows:
        row.free_thrust_n = static_thrust_n(row, density, row.volts, 0.0, 1.0, math.inf)
        rps, torque_nm = shaft(row, density, row.free_thrust_n, 0.0, 0.0)
        free_a = motor_draw(row, rps, torque_nm)[1]
        ohm = TYPICAL_SAG * row.volts / free_a
        row.sag_per_ohm = (
            row.free_thrust_n / static_thrust_n(row, density, row.volts, ohm, 1.0, math.inf) - 1
        ) / ohm
        row.limit_thrust_n = row.free_thrust_n * row.max_current_a / free_a
        row.sized_thrust_n, row.sized_current_a = full_power(row, row.volts * FULL_CELL_V / CELL_V, ohm)
        most_n, logs = min(row.free_thrust_n, row.limit_thrust_n), (0.0, 0.0, 0.0)
        for share in HOVER_SHARES:
            rps, torque_nm = shaft(row, density, share * most_n, 0.0, 0.0)
            motor_v, motor_a = motor_draw(row, rps, torque_nm)
            power_w = battery_power_w(row, motor_v, motor_a, row.volts)
            logs = (logs[1], logs[2], math.log(power_w))
            if share == HOVER_SHARES[1]:
                row.base_thrust_n, row.base_rps, row.base_w = share * most_n, rps, power_w
                row.base_v = motor_v
        row.power_slope = (logs[2] - logs[0]) / (2 * math.log(2))
        row.power_curve = (logs[2] + logs[0] - 2 * logs[1]) / (2 * math.log(2) ** 2)
