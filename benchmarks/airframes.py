"""The real world's bodies and wings beside published frames, quadplanes on sale and AeroSandbox.

python benchmarks/airframes.py DATA [--aerosandbox PYTHON]

DATA holds frames.csv and vtols.csv. PYTHON is an interpreter that has the `aerosandbox` package.
"""

import argparse
import csv
import json
import math
import statistics
import subprocess
from pathlib import Path

from agentchat.design.conditions import Conditions
from agentchat.design.tree import replaced
from agentchat.parts.catalogue import AIRFOILS
from agentchat.worlds import world_named
from agentchat.worlds.real.builds import check_build
from agentchat.worlds.real.trees import typical_wing
from agentchat.worlds.real.wing import TYPICAL_CRUISE_MPS, wing_polar

FRAME_ITEMS = ("body", "arms", "mounts", "landing gear")
WINGS_MM = ((1400, 200), (2200, 280), (2600, 230), (3200, 400))
LIFTS = (0.4, 0.6, 0.8)
AEROSANDBOX = """
import json, sys
import aerosandbox as asb, numpy as np
out = []
for span_mm, chord_mm in json.loads(sys.argv[1]):
    foil = asb.Airfoil("naca4412")
    ends = [asb.WingXSec([0, y, 0], chord_mm / 1000, airfoil=foil) for y in (0, span_mm / 2000)]
    plane = asb.Airplane(wings=[asb.Wing(xsecs=ends, symmetric=True)])
    alpha = np.arange(-2.0, 22.0)
    aero = asb.AeroBuildup(plane, asb.OperatingPoint(velocity=float(sys.argv[2]), alpha=alpha)).run()
    out.append({"cl": aero["CL"].tolist(), "cd": aero["CD"].tolist()})
print(json.dumps(out))
"""


def rows_of(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def frame_ratios(data: Path) -> dict[str, float]:
    """Our frame's mass over the published one, with typical parts for its propellers."""
    ratios = {}
    for row in rows_of(data / "frames.csv"):
        if row["kind"] != "frame" or not row["wheelbase_mm"]:
            continue
        rotors, wheelbase_mm = int(row["rotors"] or 4), float(row["wheelbase_mm"])
        inches = row["propeller_in"] or round(0.8 * wheelbase_mm * math.sin(math.pi / rotors) / 25.4)
        asked = {"propellers": rotors, "wheelbase_mm": wheelbase_mm, "parts": {"propeller": f"{inches} inch"}}
        masses = check_build(world_named("real"), asked).masses
        ratios[row["name"]] = 1000 * sum(masses[item] for item in FRAME_ITEMS) / float(row["frame_mass_g"])
    return ratios


def endurance_ratios(data: Path) -> dict[str, float]:
    """Our time on the wing over the maker's, at its cruise speed, down to a tenth of the charge."""
    ratios, world = {}, world_named("real")
    for row in rows_of(data / "vtols.csv"):
        if not (row["battery_ah"] and row["cruise_mps"] and row["endurance_min"]):
            continue
        mass_kg, span_mm = float(row["mass_kg"]), 1000 * float(row["wing_span_m"])
        area_mm2 = 1e6 * float(row["wing_area_m2"] or 0) or math.prod(typical_wing(mass_kg))
        battery = {"cells": int(row["battery_cells"]), "capacity_mah": 1000 * float(row["battery_ah"])}
        parts = {
            "battery": battery | {"mass_kg": 0.35 * mass_kg},
            "propeller": f"{round(7 * mass_kg**0.42)} inch",
        }
        tree = check_build(world, {"layout": "quadplane", "parts": parts, "mass_kg": mass_kg}).design
        tree = replaced(
            tree, [(("hub", "wing", "span"), span_mm), (("hub", "wing", "chord"), area_mm2 / span_mm)]
        )
        trims, times_s, _ = world.fly(tree, Conditions(reserve=0.1)).aircraft.on_wing
        nearest = abs(trims["speed_mps"] - float(row["cruise_mps"])).argmin()
        ratios[row["name"]] = times_s[nearest] / 60 / float(row["endurance_min"])
    return ratios


def wing_ratios(python: str) -> dict[str, float]:
    """Our bare wing's drag and greatest lift over AeroSandbox's."""
    import numpy as np

    command = [python, "-c", AEROSANDBOX, json.dumps(WINGS_MM), str(TYPICAL_CRUISE_MPS)]
    ratios, answers = {}, json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    for (span_mm, chord_mm), theirs in zip(WINGS_MM, answers, strict=True):
        ours, stall = wing_polar(AIRFOILS["4412"], span_mm, chord_mm), int(np.argmax(theirs["cl"]))
        for cl in LIFTS:
            their_cd = np.interp(cl, theirs["cl"][:stall], theirs["cd"][:stall])
            ratios[f"{span_mm} × {chord_mm} mm, drag at CL {cl}"] = (
                ours.cd_zero + ours.induced * cl**2
            ) / their_cd
        ratios[f"{span_mm} × {chord_mm} mm, greatest lift"] = ours.cl_max / theirs["cl"][stall]
    return ratios


def show(title: str, ratios: dict[str, float]) -> None:
    values = list(ratios.values())
    print(f"\n{title}: median {statistics.median(values):.2f}, from {min(values):.2f} to {max(values):.2f}")
    for name, ratio in ratios.items():
        print(f"  {ratio:.2f}  {name}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--aerosandbox", metavar="PYTHON")
    options = parser.parse_args()
    show("Frame mass, ours over published", frame_ratios(options.data))
    show("Quadplane endurance, ours over stated", endurance_ratios(options.data))
    if options.aerosandbox:
        show("Wing, ours over AeroSandbox", wing_ratios(options.aerosandbox))
