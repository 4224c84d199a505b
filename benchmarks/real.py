"""One rotor's accuracy and time, beside PyThrust and momentum theory on the same thrust-stand points.

    pip install --no-deps --target DIR setuav-pythrust==0.2.3
    PYTHONPATH=DIR python -m benchmarks.real ../shared/real

agentchat is judged on motors that were left out of its fit, and knows only KV, stator, diameter, pitch and
blades. PyThrust also gets the data sheet's resistance and idle current, where there is one.
"""

import csv
import math
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pythrust
from pythrust.battery import FixedVoltageBattery
from pythrust.propellers.database import PropellerDatabase
from pythrust.propulsion import MotorSpec, PropellerSpec, PropulsionSolver, SystemSpec

import agentchat
from agentchat.worlds.real.bench import THROTTLE_STEPS, thrust_table
from agentchat.worlds.real.fit import load_fit
from agentchat.worlds.real.fitting.rotors import held_out
from agentchat.worlds.real.fitting.stand import Stand, read_points
from benchmarks.measuring import row, timed

THROTTLES = [step / THROTTLE_STEPS for step in range(1, THROTTLE_STEPS + 1)]
CONTROLLER_EFFICIENCY = 0.95  # PyThrust has no controller, so this goes in as the battery's efficiency


@cache
def pythrust_propellers() -> list:
    database = PropellerDatabase()
    database.load(next(Path(pythrust.__file__).parent.glob("data/propellers/*/")))
    return [database.get(name) for name in database.list_propellers()]


def pythrust_rig(point, motor, sheet: dict) -> dict:
    """It has APC's propellers only, so the one of the nearest shape stands in at the true diameter."""

    def unlikeness(entry) -> float:
        shape = math.log(entry.pitch_m / entry.diameter_m * point.diameter_mm / point.pitch_mm)
        size = math.log(1000 * entry.diameter_m / point.diameter_mm)
        return 3 * abs(shape) + abs(size) + 0.5 * abs(entry.metadata.blade_count - point.blades)

    resistance_ohm = float(sheet["resistance_ohm"] or motor.resistance_ohm)
    idle_current_a = float(sheet["idle_current_a"] or motor.idle_current_a)
    return {
        "motor": MotorSpec(point.kv_rpm_per_v, resistance_ohm, idle_current_a, current_max_a=math.inf),
        "battery": FixedVoltageBattery(point.voltage_v, CONTROLLER_EFFICIENCY),
        "system": SystemSpec(),
        "propeller": PropellerSpec(point.diameter_mm / 1000, point.blades),
        "prop_entry": min(pythrust_propellers(), key=unlikeness),
        "rho": point.density,
        "airspeed_mps": 0.0,
    }


def pythrust_table(rig: dict) -> list:
    solver = PropulsionSolver()
    return [solver.solve_operating_point(**rig, throttle=throttle) for throttle in THROTTLES]


def pythrust_errors(stand: Stand, rigs: dict) -> tuple[np.ndarray, np.ndarray]:
    points = stand.points
    power, thrust = np.full(len(points), np.nan), np.full(len(points), np.nan)
    for sweep, rig in rigs.items():
        table = [point for point in pythrust_table(rig) if point.thrust_n > 0]
        log_thrust, log_power = np.log([(point.thrust_n, point.battery_power_w) for point in table]).T
        judged = (points.sweep == sweep) & stand.in_hover_band
        power[judged] = np.interp(np.log(points.thrust_n[judged]), log_thrust, log_power)
        full = (points.sweep == sweep) & (points.throttle >= 1)
        thrust[full] = log_thrust[-1]
    return power - np.log(points.power_w), thrust - np.log(points.thrust_n)


def momentum_errors(stand: Stand) -> np.ndarray:
    """With the one efficiency that suits the sources best, each counting the same."""
    points = stand.points
    disc_m2 = np.pi * (points.diameter_mm / 2000) ** 2
    ideal = np.log(points.thrust_n**1.5 / np.sqrt(2 * points.density * disc_m2) / points.power_w)
    ideal[~stand.in_hover_band] = np.nan
    tries = [ideal - math.log(efficiency) for efficiency in np.arange(0.3, 0.7, 0.005)]
    return min(tries, key=lambda errors: np.mean(by_source(stand, errors)))


def by_source(stand: Stand, errors: np.ndarray) -> list[float]:
    return [median(errors[stand.points.source == source]) for source in dict.fromkeys(stand.points.source)]


def median(errors: np.ndarray) -> float:
    return float(np.nanmedian(np.abs(np.expm1(errors))))


def main(folder: Path) -> None:
    points, fit = read_points(folder / "bench.csv"), load_fit()
    stand = Stand.of(points)
    with (folder / "bench.csv").open(encoding="utf-8") as file:
        sheets = {line["sweep"]: line for line in csv.DictReader(file)}
    # The last point of a sweep has the voltage at full throttle.
    last = {p.sweep: (p, *stand.pairs[pair]) for p, pair in zip(points, stand.pair_of_point, strict=True)}
    rigs = {sweep: pythrust_rig(point, motor, sheets[sweep]) for sweep, (point, motor, _) in last.items()}

    [ours] = held_out([stand], fit.constants)
    theirs = pythrust_errors(stand, rigs)
    models = {"agentchat": ours.power, "PyThrust": theirs[0], "momentum theory": momentum_errors(stand)}
    row("median error in power", *dict.fromkeys(stand.points.source), "mean of sources", "all points")
    for name, errors in models.items():
        medians = by_source(stand, errors)
        row(name, *(f"{value:.1%}" for value in (*medians, np.mean(medians), median(errors))))
    row("full-throttle thrust", f"agentchat {median(ours.thrust):.1%}", f"PyThrust {median(theirs[1]):.1%}")

    def our_tables() -> None:
        for point, motor, propeller in last.values():
            thrust_table(motor, propeller, point.voltage_v, point.density, fit)

    def our_tables_from_columns() -> None:
        for point, *_ in last.values():
            motor = {"kv_rpm_per_v": point.kv_rpm_per_v, "stator": point.stator}
            propeller = {"diameter_mm": point.diameter_mm, "pitch_mm": point.pitch_mm, "blades": point.blades}
            agentchat.bench(motor, propeller, point.voltage_v)

    for name, work in {
        "agentchat, parts ready": our_tables,
        "agentchat.bench, from columns": our_tables_from_columns,
        "PyThrust, parts ready": lambda: [pythrust_table(rig) for rig in rigs.values()],
    }.items():
        row(name, f"{1000 * timed(work) / len(last):.2f} ms for a table of {THROTTLE_STEPS} throttles")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
