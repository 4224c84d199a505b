"""A whole part from the few numbers that someone gives, with a note of what had to be estimated."""

import math
from collections.abc import Mapping
from typing import Any

from agentchat.errors import AgentchatError
from agentchat.parts import scaling
from agentchat.parts.columns import RANGES, checked
from agentchat.parts.records import COLUMNS, MM_PER_INCH, Battery, Motor, Part, Propeller
from agentchat.parts.scaling import CELL_VOLTS, Stator

CHEMISTRY_NAMES = {"lipo": "LiPo", "lihv": "LiHV", "li-ion": "Li-ion"}
SOURCES = ("named", "standard", "own", "described", "guessed")


def part_from_columns(kind: str, columns: Mapping[str, Any], source: str = "described") -> Any:
    """The part with exactly these values, and typical ones for the rest."""
    given = checked(kind, columns)
    part: Any = {"motor": _motor, "propeller": _propeller, "battery": _battery}[kind](given)
    # An estimate for a very odd part must still be a value that a saved tree can hold.
    ranges = RANGES[kind].items()
    part = part._replace(**{c: min(max(getattr(part, c), least), most) for c, (least, most) in ranges})
    name = given.get("name") or size_name(part)
    assumed = tuple(column for column in COLUMNS[kind][1:] if column not in given)
    return part._replace(name=name, label=name, source=source, assumed=assumed)


def size_name(part: Part) -> str:
    """What a builder would call any part of this size."""
    if isinstance(part, Motor):
        return f"{part.stator} {part.kv_rpm_per_v:g}KV"
    if isinstance(part, Propeller):
        size = f"{part.diameter_mm / MM_PER_INCH:.3g}x{part.pitch_mm / MM_PER_INCH:.3g}"
        return size if part.blades == 2 else f"{size}x{part.blades}"
    return f"{part.cells}S {part.capacity_mah:.0f}mAh {CHEMISTRY_NAMES[part.chemistry]}"


def rounded(value: float, digits: int = 3) -> float:
    return round(value, digits - 1 - math.floor(math.log10(value)))


def _motor(given: dict[str, Any]) -> Motor:
    kv = given["kv_rpm_per_v"]
    if "stator" in given:
        code = given["stator"]
    elif "mass_kg" in given:
        code = Stator.of_mass(given["mass_kg"]).code
    else:
        code = Stator.of_kv(kv).code
    stator = Stator.from_code(code)
    mass_kg = given.get("mass_kg", rounded(stator.motor_mass_kg))
    least_current_a = 3 * given.get("idle_current_a", 0.1)
    max_current_a = given.get("max_current_a", rounded(max(stator.max_current_a(kv), least_current_a), 2))
    max_cells = given.get("max_cells", stator.max_cells(kv))
    length_mm = round(stator.height_mm + min(0.6 * stator.diameter_mm, 24), 1)
    return Motor(
        name="",
        mass_kg=mass_kg,
        kv_rpm_per_v=kv,
        kt_nm_per_a=rounded(scaling.torque_constant_nm_per_a(kv), 5),
        resistance_ohm=given.get("resistance_ohm", rounded(stator.resistance_ohm(kv))),
        idle_current_a=given.get(
            "idle_current_a", rounded(min(stator.idle_current_a(kv), max_current_a / 8))
        ),
        max_current_a=max_current_a,
        max_power_w=rounded(max_current_a * max_cells * CELL_VOLTS["lipo"]),
        min_cells=math.ceil(max_cells / 2),
        max_cells=max_cells,
        can_diameter_mm=round(stator.diameter_mm + min(0.3 * stator.diameter_mm, 7), 1),
        can_length_mm=stator.height_mm,
        length_mm=length_mm,
        total_length_mm=round(1.3 * length_mm, 1),
        shaft_diameter_mm=min(max(round(stator.diameter_mm / 7), 1), 12),
        stator=code,
        price_usd=given.get("price_usd", rounded(scaling.motor_price_usd(mass_kg), 2)),
    )


def _propeller(given: dict[str, Any]) -> Propeller:
    diameter_mm = given["diameter_mm"]
    typical_pitch_mm = round(round(scaling.pitch_mm(diameter_mm) / MM_PER_INCH, 1) * MM_PER_INCH, 2)
    pitch_mm = given.get("pitch_mm", typical_pitch_mm)
    # A size that is written out in full, as 5x4.5, has two blades unless it says otherwise.
    blades = given.get("blades", 2 if "pitch_mm" in given else scaling.blades(diameter_mm))
    return Propeller(
        name="",
        mass_kg=given.get("mass_kg", rounded(scaling.propeller_mass_kg(diameter_mm, pitch_mm, blades))),
        diameter_mm=diameter_mm,
        pitch_mm=pitch_mm,
        hub_thickness_mm=round(4 + diameter_mm / 70, 1),
        shaft_diameter_mm=min(max(round(diameter_mm / 40), 1), 12),
        blades=blades,
        price_usd=given.get(
            "price_usd", rounded(scaling.propeller_price_usd(diameter_mm, pitch_mm, blades), 2)
        ),
    )


def _battery(given: dict[str, Any]) -> Battery:
    cells, capacity_mah, chemistry = given["cells"], given["capacity_mah"], given.get("chemistry", "lipo")
    voltage_v = given.get("voltage_v", round(cells * CELL_VOLTS[chemistry], 1))
    energy_wh = voltage_v * capacity_mah / 1000
    rating_c = given.get("discharge_rating_c", scaling.discharge_rating_c(capacity_mah, chemistry))
    mass_kg = given.get("mass_kg", rounded(scaling.pack_mass_kg(energy_wh, rating_c, chemistry)))
    length_mm, width_mm, thickness_mm = scaling.pack_size_mm(mass_kg)
    return Battery(
        name="",
        mass_kg=mass_kg,
        capacity_mah=capacity_mah,
        voltage_v=voltage_v,
        cells=cells,
        discharge_rating_c=rating_c,
        length_mm=length_mm,
        width_mm=width_mm,
        thickness_mm=thickness_mm,
        chemistry=chemistry,
        price_usd=given.get("price_usd", rounded(scaling.pack_price_usd(energy_wh, chemistry), 2)),
    )


def part_to_json(part: Part) -> dict[str, Any]:
    """Every column, so that a saved part stays the same when the typical values change."""
    data = part.columns() | {"source": part.source, "assumed": list(part.assumed)}
    if isinstance(part, Battery):
        data["voltage_v"] = part.voltage_v
    return data


def part_from_json(kind: str, data: Any) -> Any:
    """The inverse of `part_to_json`. Columns that are left out are estimated."""
    if not isinstance(data, Mapping):
        raise AgentchatError(f"A {kind} is a set of columns, such as {COLUMNS[kind][1]}.")
    columns = dict(data)
    source, assumed = columns.pop("source", "described"), columns.pop("assumed", [])
    if source not in SOURCES or not isinstance(assumed, list | tuple):
        raise AgentchatError(f"A {kind}'s source is one of {', '.join(SOURCES)}, and assumed is a list.")
    part = part_from_columns(kind, columns, source)
    return part._replace(assumed=tuple(c for c in COLUMNS[kind] if c in assumed or c in part.assumed))


def assumptions(part: Part) -> list[str]:
    """A sentence for each value that was estimated, not given."""
    sentences = []
    if part.source == "guessed":
        sentences.append(f"The {part.kind} was not given in full; a {part.label} is typical for this build.")
    for column in part.assumed:
        what, value = _in_words(column, getattr(part, column))
        sentences.append(f"The {part.kind}'s {what} is taken as {value}, which is typical.")
    return sentences


def assumed_summary(part: Part) -> str:
    """The estimated values in a few words, as "typical: 68 g, 106 mΩ, 20 A, 4S". Empty if there are none."""
    values = []
    for column in part.assumed:
        what, value = _in_words(column, getattr(part, column))
        if column == "blades":
            values.append(f"{value} blades")
        elif column in ("kv_rpm_per_v", "stator", "pitch_mm", "diameter_mm"):
            values.append(f"{what} {value}")
        elif column not in ("idle_current_a", "price_usd"):
            values.append(value)
    return f"typical: {', '.join(values)}" if values else ""


def _in_words(column: str, value: Any) -> tuple[str, str]:
    match column:
        case "stator":
            return "stator size", value
        case "chemistry":
            return "chemistry", CHEMISTRY_NAMES[value]
        case "mass_kg":
            return "mass", f"{value * 1000:,.5g} g"
        case "resistance_ohm":
            return "resistance", f"{value * 1000:,.4g} mΩ"
        case "diameter_mm" | "pitch_mm":
            return column.removesuffix("_mm"), f"{value / MM_PER_INCH:.3g} inches"
    what, pattern = {
        "kv_rpm_per_v": ("KV", "{:g}"),
        "idle_current_a": ("idle current", "{:.2g} A"),
        "max_current_a": ("current limit", "{:g} A"),
        "max_cells": ("voltage limit", "{}S"),
        "blades": ("number of blades", "{}"),
        "cells": ("cell count", "{}S"),
        "capacity_mah": ("capacity", "{:,.0f} mAh"),
        "discharge_rating_c": ("discharge rating", "{:g}C"),
        "price_usd": ("price", "${:,.2f}"),
    }[column]
    return what, pattern.format(value)
