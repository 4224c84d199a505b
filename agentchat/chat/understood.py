"""A call in words, with its units, so that the user sees how a message was read."""

from collections.abc import Mapping
from typing import Any

from agentchat.calls import Call
from agentchat.design.conditions import CONDITIONS, describe_condition
from agentchat.design.figures import FIGURES
from agentchat.design.units import written
from agentchat.designer.bounds import Bound
from agentchat.words import listed

EDIT_UNITS = {"battery_count": "", "mass": "kg"}  # every other number is a length
MEASURES = {
    "mass_kg": ("all-up mass", "kg"),
    "dry_mass_kg": ("dry mass", "kg"),
    "wheelbase_mm": ("wheelbase", "mm"),
    "battery_count": ("batteries", ""),
    "propellers": ("propellers", ""),
}
FLAGS = {"extreme": "as far as it goes", "all": "every design"}


def describe_call(call: Call) -> str:
    """`generate_design: propellers 6, hover time 150 s`."""
    phrases = []
    for key, value in call.arguments.items():
        phrases += _phrases(key, value, call.arguments)
    return f"{call.tool}: {', '.join(phrases)}" if phrases else call.tool


def _phrases(key: str, value: Any, arguments: Mapping[str, Any]) -> list[str]:
    if key in CONDITIONS:
        return [describe_condition(key, value)]
    if key in MEASURES:
        label, unit = MEASURES[key]
        return [f"{label} {written(value, unit, exact=True)}"]
    if key in FLAGS:
        return [FLAGS[key]] if value else []
    edit_unit = EDIT_UNITS.get(arguments.get("field", ""), "mm")
    match key:
        case "require":
            return [Bound(**bound).phrase(f) for f, bound in value.items()]
        case "scale":
            return [f"{FIGURES[f].label} × {factor:g}" for f, factor in value.items()]
        case "change":
            return [f"{FIGURES[f].label} {_signed(x, FIGURES[f].unit)}" for f, x in value.items()]
        case "parts":
            return [f"{kind} “{words}”" for kind, words in value.items()]
        case "exclude":
            return [f"no {kind} “{words}”" for kind, words in value.items()]
        case "drop":
            return [f"no requirement on {FIGURES[f].label}" for f in value]
        case "figures":
            return [FIGURES[f].label for f in value]
        case "between":
            return [" against ".join(FIGURES[f].label for f in value)]
        case "maximize" | "minimize":
            return [f"{key} {FIGURES[value].label}"]
        case "field" | "topic" | "units":
            return [value.replace("_", " ")]
        case "value":
            return [
                f"to “{value}”" if isinstance(value, str) else f"to {written(value, edit_unit, exact=True)}"
            ]
        case "factor":
            return [f"× {value:g}"]
        case "by":
            return [f"by {_signed(value, edit_unit)}"]
        case "world":
            return [f"{value} world"]
        case "voltage_v":
            return [f"{value:g} V"]
    return [f"{key} {listed([*map(str, value)]) if isinstance(value, list) else value}"]


def _signed(amount: float, unit: str) -> str:
    return ("-" if amount < 0 else "+") + written(abs(amount), unit, exact=True)
