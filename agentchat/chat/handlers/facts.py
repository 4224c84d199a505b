"""The tools that need no design: facts about parts, and help."""

from typing import Any

from agentchat.chat.conversation import Table
from agentchat.chat.handlers.context import Context
from agentchat.parts.catalogue import aircraftverse_catalogue
from agentchat.parts.lookup import search, short_name
from agentchat.parts.records import MM_PER_INCH

MOST_ROWS = 30
EXAMPLES = (
    ("Design", "give me a hexacopter with 150s hover"),
    ("Check", "will this design fly? (with a tree pasted, or the path to one)"),
    ("Refine", "make it lighter · 20% more range · now with eight rotors"),
    ("Edit", "use 15x5.5 props · arms 5 cm longer"),
    ("Study", "how does hover time change with payload? · compare 1 and 3"),
    ("Fill", 'paste a tree with "<mask>" in it · pick another battery for me'),
    ("Look up", "tell me about the MN4012 · which 6S batteries are there?"),
    ("Go back", "undo · go back to design 2"),
    ("Save", "save it as hex.json (or .stl, .csv)"),
)


def _facts(kind: str, part: Any) -> dict[str, str]:
    mass = {"mass": f"{part.mass_kg * 1000:,.4g} g"} if kind != "airfoil" else {}
    match kind:
        case "motor":
            return mass | {
                "KV": f"{part.kv_rpm_per_v:g}",
                "cells": f"{part.min_cells}–{part.max_cells}S",
                "max current": f"{part.max_current_a:g} A",
                "max power": f"{part.max_power_w:,.0f} W",
                "resistance": f"{part.resistance_ohm * 1000:g} mΩ",
                "shaft": f"{part.shaft_diameter_mm:g} mm",
            }
        case "propeller":
            return mass | {
                "diameter": f"{part.diameter_mm:.0f} mm ({part.diameter_mm / MM_PER_INCH:.3g} in)",
                "pitch": f"{part.pitch_mm:.0f} mm ({part.pitch_mm / MM_PER_INCH:.3g} in)",
                "bore": f"{part.shaft_diameter_mm:.3g} mm",
            }
        case "battery":
            return mass | {
                "capacity": f"{part.capacity_mah:,.0f} mAh",
                "voltage": f"{part.voltage_v:g} V ({part.cells}S)",
                "max current": f"{part.max_current_a:,.0f} A ({part.discharge_rating_c:g}C)",
                "size": f"{part.length_mm:g} × {part.width_mm:g} × {part.thickness_mm:g} mm",
            }
        case "servo":
            return mass | {"size": f"{part.chordwise_mm:g} × {part.thickness_mm:g} × {part.spanwise_mm:g} mm"}
    return {
        "most lift (CL)": f"{part.cl_max:g}",
        "stall": f"{part.stall_angle_deg:g}°",
        "drag (CD0)": f"{part.cd0:g}",
    }


def lookup_component(context: Context, arguments: dict[str, Any]) -> None:
    for kind, found in search(aircraftverse_catalogue(), arguments["query"]).items():
        parts = sorted(found, key=lambda part: getattr(part, "mass_kg", 0))
        if len(parts) == 1:
            facts = ", ".join(f"{label} {value}" for label, value in _facts(kind, parts[0]).items())
            context.say(f"{short_name(parts[0].name)} ({kind}, {parts[0].name} in a tree): {facts}.")
            continue
        rest = f" These are the lightest {MOST_ROWS}; add a size or a name to narrow it." * (
            len(parts) > MOST_ROWS
        )
        context.say(f"{len(parts)} known parts of the kind {kind} match.{rest}")
        rows = [[part.name, *_facts(kind, part).values()] for part in parts[:MOST_ROWS]]
        context.turn.tables.append(Table("", [kind, *_facts(kind, parts[0])], rows))


def show_help(context: Context, arguments: dict[str, Any]) -> None:
    context.say(
        "I design multirotor and winged drones, and only that. Tell me what you need in plain words. "
        "Every figure is a model's estimate, not a flight test."
    )
    context.turn.tables.append(Table("", ["to", "say, for example"], [list(row) for row in EXAMPLES]))
