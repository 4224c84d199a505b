"""Typical values against makers' data sheets, and small aircraft against their stated flight times.

python -m benchmarks.parts ../shared/real
"""

import csv
import statistics
import sys
from pathlib import Path

import agentchat
from agentchat.parts.catalogue import real_catalogue
from agentchat.parts.estimates import part_from_columns
from agentchat.parts.records import MM_PER_INCH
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
    typical_values(Path(sys.argv[1]))
    small_aircraft(Path(sys.argv[1]))
