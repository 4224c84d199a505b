"""Checks on what a user says about a part, so that no impossible value gets further."""

import math
import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from agentchat.errors import AgentchatError
from agentchat.parts.records import COLUMNS, REQUIRED
from agentchat.parts.scaling import CELL_VOLTS, Stator

LONGEST_NAME = 80
RANGES = {
    "motor": {
        "kv_rpm_per_v": (20, 60_000),
        "mass_kg": (0.0005, 10),
        "resistance_ohm": (0.001, 5),
        "idle_current_a": (0.005, 20),
        "max_current_a": (0.2, 500),
        "max_cells": (1, 28),
        "price_usd": (0, 100_000),
    },
    "propeller": {
        "diameter_mm": (25, 1600),
        "pitch_mm": (5, 1000),
        "blades": (2, 8),
        "mass_kg": (0.00005, 3),
        "price_usd": (0, 100_000),
    },
    "battery": {
        "cells": (1, 28),
        "capacity_mah": (50, 200_000),
        "mass_kg": (0.001, 100),
        "discharge_rating_c": (0.5, 250),
        "price_usd": (0, 100_000),
        "voltage_v": (3, 110),
    },
}
WHOLE_NUMBERS = {"cells", "max_cells", "blades"}
PITCH_OVER_DIAMETER = (0.1, 2)
PACK_WH_PER_KG = (30, 450)


class ColumnError(AgentchatError):
    def __init__(self, column: str, problem: str) -> None:
        super().__init__(f"{column}: {problem}")


def checked(kind: str, columns: Mapping[str, Any]) -> dict[str, Any]:
    """The columns that have a value, each as its proper type."""
    given = {}
    for column, value in columns.items():
        if column not in COLUMNS[kind] and column not in RANGES[kind]:
            raise ColumnError(column, f"a {kind} has no such column. It has {', '.join(COLUMNS[kind])}.")
        if value is not None and value != "":
            given[column] = _value(kind, column, value)
    for column in REQUIRED[kind]:
        if column not in given:
            raise ColumnError(column, f"a {kind} needs this value.")
    if kind == "propeller" and "pitch_mm" in given:
        _check_pitch(given)
    if kind == "battery":
        _check_pack(given)
    if kind == "motor" and given.get("idle_current_a", 0) >= given.get("max_current_a", math.inf):
        raise ColumnError("idle_current_a", "it must be less than max_current_a.")
    return given


def _value(kind: str, column: str, value: Any) -> Any:
    if column == "name":
        return _name(value)
    if column == "stator":
        return _stator(value)
    if column == "chemistry":
        return _chemistry(value)
    try:
        number = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if math.isnan(number):
        raise ColumnError(column, f'"{value!s:.40}" is not a number.')
    least, most = RANGES[kind][column]
    if not least <= number <= most:
        raise ColumnError(column, f"{number:g} is not possible for a {kind}; give {least:g} to {most:g}.")
    if column not in WHOLE_NUMBERS:
        return number
    if not number.is_integer():
        raise ColumnError(column, f"{number:g} is not a whole number.")
    return int(number)


def _name(value: Any) -> str:
    name = " ".join(str(value).split())
    has_control_codes = any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name)
    if has_control_codes or not 0 < len(name) <= LONGEST_NAME or name in ("?", "<mask>"):
        raise ColumnError("name", f"give up to {LONGEST_NAME} printable characters that name the part.")
    return name


def _stator(value: Any) -> str:
    # A spreadsheet takes "0802" for a number, and saves it as 802 or 802.0.
    code = re.fullmatch(r"(\d{3,5})(?:\.0+|([.,]\d))?", str(value).strip())
    if code:
        text = code[1].zfill(4) + (code[2] or "").replace(",", ".")
        stator = Stator.from_code(text)
        if 5 <= stator.diameter_mm <= 300 and 1 <= stator.height_mm <= 2 * stator.diameter_mm:
            return text
    raise ColumnError("stator", f'"{value!s:.40}" is not a stator size. 2216 is 22 mm across and 16 mm tall.')


def _chemistry(value: Any) -> str:
    letters = re.sub(r"[^a-z]", "", str(value).lower())
    for chemistry in CELL_VOLTS:
        if letters == chemistry.replace("-", ""):
            return chemistry
    raise ColumnError("chemistry", f'"{value!s:.40}" is not one of {", ".join(CELL_VOLTS)}.')


def _check_pitch(given: dict[str, Any]) -> None:
    least, most = PITCH_OVER_DIAMETER
    if not least <= given["pitch_mm"] / given["diameter_mm"] <= most:
        raise ColumnError(
            "pitch_mm",
            f"{given['pitch_mm']:g} mm is not possible on a propeller of {given['diameter_mm']:g} mm.",
        )


def _check_pack(given: dict[str, Any]) -> None:
    cells = given["cells"]
    if not 3.2 <= given.get("voltage_v", 3.7 * cells) / cells <= 4.4:
        raise ColumnError("voltage_v", f"{cells} cells in series do not give {given['voltage_v']:g} V.")
    if "mass_kg" in given:
        wh_per_kg = 3.7 * cells * given["capacity_mah"] / 1000 / given["mass_kg"]
        least, most = PACK_WH_PER_KG
        if not least <= wh_per_kg <= most:
            raise ColumnError(
                "mass_kg",
                f"{given['mass_kg']:g} kg would make the pack {wh_per_kg:,.0f} Wh/kg; "
                f"packs have {least} to {most}.",
            )
