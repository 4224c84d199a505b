"""What is known of a part, or of those that match a description."""

from typing import Any

from agentchat.chat.handlers.context import Context
from agentchat.chat.turn import Table
from agentchat.design.units import written
from agentchat.parts.lookup import search
from agentchat.parts.records import MM_PER_INCH, PART_KINDS

MOST_ROWS = 30
PLURALS = {"battery": "batteries"}
SOURCES = {"own": "your own", "standard": "a standard size, with typical values"}


def lookup_component(context: Context, arguments: dict[str, Any]) -> None:
    """In the current design's world, unless another has been chosen for new ones."""
    conversation = context.conversation
    design = None if conversation.chosen_world else conversation.current
    world = context.world_of(design) if design else context.designer.world(context.world_for_new)
    catalogue = world.catalogue_for(design.recorded.design) if design else world.catalogue
    for kind, found in search(catalogue, arguments["query"]).items():
        if len(found) == 1:
            context.say(_describe(kind, found[0]))
        else:
            _list(context, kind, found)


def _describe(kind: str, part: Any) -> str:
    facts = ", ".join(f"{label} {value}" for label, value in _facts(kind, part).items())
    if kind not in PART_KINDS:
        return f"{part.name} ({kind}): {facts}."
    about = "; ".join(filter(None, [kind, SOURCES.get(part.source)]))
    return f"{part.label} ({about}): {facts}."


def _list(context: Context, kind: str, found: list[Any]) -> None:
    """The user's own come first, so that they are never among those left off."""
    parts = sorted(
        found, key=lambda part: (getattr(part, "source", "") != "own", getattr(part, "mass_kg", 0))
    )
    context.say(f"{len(parts)} known {PLURALS.get(kind, kind + 's')} match.")
    if len(parts) > MOST_ROWS:
        context.say(f"These are the lightest {MOST_ROWS}; add a size or a name to narrow it.")
    rows = [[_name(part), *_facts(kind, part).values()] for part in parts[:MOST_ROWS]]
    context.step.tables.append(Table("", [kind, *_facts(kind, parts[0])], rows))
    if any(getattr(part, "source", "") == "standard" for part in parts[:MOST_ROWS]):
        context.say("Those with no maker's name are standard sizes, with typical values.")


def _name(part: Any) -> str:
    label = getattr(part, "label", part.name)
    return f"{label} (yours)" if getattr(part, "source", "") == "own" else label


def _facts(kind: str, part: Any) -> dict[str, str]:
    match kind:
        case "motor":
            facts = {
                "KV": f"{part.kv_rpm_per_v:g}",
                "cells": f"{part.min_cells}–{part.max_cells}S",
                "max current": written(part.max_current_a, "A"),
                "max power": written(part.max_power_w, "W"),
                "resistance": f"{part.resistance_ohm * 1000:,.3g} mΩ",
            }
        case "propeller":
            facts = {
                "diameter": f"{part.diameter_mm:.0f} mm ({part.diameter_mm / MM_PER_INCH:.3g} in)",
                "pitch": f"{part.pitch_mm:.0f} mm ({part.pitch_mm / MM_PER_INCH:.3g} in)",
                "blades": str(part.blades),
            }
        case "battery":
            facts = {
                "capacity": f"{part.capacity_mah:,.0f} mAh",
                "voltage": f"{part.voltage_v:.3g} V ({part.cells}S)",
                "max current": f"{part.max_current_a:,.0f} A ({part.discharge_rating_c:.3g}C)",
            }
        case "servo":
            size = f"{part.chordwise_mm:g} × {part.thickness_mm:g} × {part.spanwise_mm:g} mm"
            return {"mass": written(part.mass_kg, "kg"), "size": size}
        case _:
            return {
                "most lift (CL)": f"{part.cl_max:g}",
                "stall": f"{part.stall_angle_deg:g}°",
                "drag (CD0)": f"{part.cd0:g}",
            }
    return {"mass": written(part.mass_kg, "kg"), **facts, "rough price": written(part.price_usd, "$")}
