"""Typical values, propellers and small aircraft, against what their makers state.

python -m benchmarks.parts ../shared
"""

import csv
import gzip
import math
import statistics
import sys
from collections import defaultdict
from pathlib import Path

import agentchat
from agentchat.parts.catalogue import real_catalogue
from agentchat.parts.estimates import part_from_columns
from agentchat.parts.records import MM_PER_INCH
from agentchat.worlds.real.drive import drive_for, shaft
from agentchat.worlds.real.fit import load_fit
from benchmarks.measuring import row


def read(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def report(what: str, ratios: list[float]) -> None:
    errors = [ratio - 1 for ratio in ratios]
    row(what, len(errors), f"{statistics.median(map(abs, errors)):.0%}", f"{statistics.median(errors):+.0%}")


def typical_values(folder: Path) -> None:
    named = [m for m in real_catalogue().motors.values() if m.source == "named" and "stator" not in m.assumed]
    typical = [
        part_from_columns("motor", {"kv_rpm_per_v": m.kv_rpm_per_v, "stator": m.stator}) for m in named
    ]
    for column in ("mass_kg", "resistance_ohm", "idle_current_a", "max_current_a"):
        ratios = [
            getattr(guess, column) / getattr(motor, column)
            for guess, motor in zip(typical, named, strict=True)
        ]
        report(f"T-Motor and KDE motors: {column}", ratios)

    def motor(line: dict) -> dict:
        return {"kv_rpm_per_v": line["kv_rpm_per_v"], "stator": line["stator"]}

    def propeller(line: dict) -> dict:
        diameter_mm, pitch_mm = (float(line[column]) * MM_PER_INCH for column in ("diameter_in", "pitch_in"))
        return {"diameter_mm": diameter_mm, "pitch_mm": pitch_mm, "blades": line.get("blades")}

    def battery(line: dict) -> dict:
        return {column: line[column] for column in ("cells", "capacity_mah", "chemistry")}

    for table, columns in (
        ("small_motors", motor),
        ("small_propellers", propeller),
        ("large_propellers", propeller),
        ("small_packs", battery),
    ):
        lines = read(folder / f"{table}.csv")
        parts = [part_from_columns(columns.__name__, columns(line)) for line in lines]
        report(
            f"{table}: mass",
            [1000 * p.mass_kg / float(x["mass_g"]) for p, x in zip(parts, lines, strict=True)],
        )


def apc_propellers(path: Path) -> None:
    """Shaft power at the same thrust and airspeed, for APC's electric propellers with tips near 90 m/s."""
    curves = defaultdict(lambda: defaultdict(list))
    with gzip.open(path, "rt") as file:
        for line in csv.DictReader(file):
            if line["propeller"].endswith(("E", "MR")):
                curves[line["propeller"]][float(line["rpm"]) / 60].append(
                    [float(line[c]) for c in ("J", "Ct", "Cp")]
                )
    catalogue, ratios = real_catalogue(), defaultdict(list)
    for name, by_rps in curves.items():
        drive = drive_for(catalogue.motors["2216 920KV"], catalogue.propellers[name], load_fit())
        size_m = drive.diameter_m
        rps = min(by_rps, key=lambda rps: abs(math.pi * rps * size_m - 90))
        working = [point for point in by_rps[rps] if point[1] > 0 and point[2] > 0]
        best = max(working, key=lambda point: point[0] * point[1] / point[2])
        for what, (advance, ct, cp) in (("standing still", working[0]), ("at best efficiency", best)):
            our_rps, torque_nm = shaft(drive, 1.0, ct * rps**2 * size_m**4, advance * rps * size_m, 0.0)
            ratios[f"power, {what}"].append(math.tau * our_rps * torque_nm / (cp * rps**3 * size_m**5))
            ratios[f"rpm, {what}"].append(our_rps / rps)
    for what, values in ratios.items():
        report(f"APC's tables: {what}", values)


def small_aircraft(folder: Path) -> None:
    """Their makers seldom say how they flew. Ours is a hover to an empty battery."""
    ratios: dict[str, list[float]] = {}
    for line in read(folder / "small_aircraft.csv"):
        if not line["stated_flight_min"]:
            continue
        result = agentchat.check(
            propellers=4,
            motor=line["motor"].partition(" or ")[0] or None,
            propeller=f"{line['propeller_in']} inch",
            battery=line["battery"],
            dry_mass_kg=float(line["dry_mass_g"]) / 1000,
            reserve=0,
        )
        size = "3 inches and over" if float(line["propeller_in"]) >= 3 else "under 3 inches"
        ratio = result.scores["hover_time_s"] / 60 / float(line["stated_flight_min"])
        ratios.setdefault(size, []).append(ratio)
    for size, values in ratios.items():
        report(f"flight time, propellers of {size}", values)


if __name__ == "__main__":
    row("", "count", "median error", "median bias")
    shared = Path(sys.argv[1])
    typical_values(shared / "real")
    apc_propellers(shared / "aircraftverse" / "propeller_tables.csv.gz")
    small_aircraft(shared / "real")
