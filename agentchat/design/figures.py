"""The figures that describe a design, and how they are written for people."""

from collections.abc import Mapping
from typing import NamedTuple


class Figure(NamedTuple):
    label: str
    unit: str
    decimals: int
    is_count: bool = False


FIGURES = {
    "hover_time_s": Figure("hover time", "s", 0),
    "max_distance_m": Figure("range", "m", 0),
    "max_speed_mps": Figure("top speed", "m/s", 1),
    "mass_kg": Figure("mass", "kg", 2),
    "interferences": Figure("interferences", "", 0, is_count=True),
    "propellers": Figure("propellers", "", 0, is_count=True),
    "wings": Figure("wings", "", 0, is_count=True),
    "span_mm": Figure("span", "mm", 0),
    "hover_throttle": Figure("hover throttle", "%", 0),
    "max_payload_kg": Figure("max payload", "kg", 2),
}
# Short names for figures, for commands.
FIGURE_NAMES = {
    "hover": "hover_time_s",
    "distance": "max_distance_m",
    "range": "max_distance_m",
    "speed": "max_speed_mps",
    "mass": "mass_kg",
    "span": "span_mm",
    "throttle": "hover_throttle",
    "max_payload": "max_payload_kg",
    "propellers": "propellers",
    "wings": "wings",
    "interferences": "interferences",
}
# A design flies when all three are above zero.
FLIGHT_FIGURES = ("hover_time_s", "max_speed_mps", "max_distance_m")
# The names that AircraftVerse's output.json gives them.
LABEL_NAMES = {
    "hover_time_s": "Hover_Time",
    "max_distance_m": "Max_Distance",
    "max_speed_mps": "Max_Speed",
    "mass_kg": "Mass",
    "interferences": "Interferences",
}


def flies(figures: Mapping[str, float]) -> bool:
    return all(figures[name] > 0 for name in FLIGHT_FIGURES)


def show(name: str, value: float, exact: bool = False) -> str:
    """A figure with its unit. `exact` keeps the decimals, for a number that the user gave."""
    figure = FIGURES[name]
    if figure.unit == "%":
        value *= 100
    number = f"{value:,.3f}".rstrip("0").rstrip(".") if exact else f"{value:,.{figure.decimals}f}"
    return f"{number}%" if figure.unit == "%" else f"{number} {figure.unit}".rstrip()
