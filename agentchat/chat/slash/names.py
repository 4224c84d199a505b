"""The words that each command takes. They follow from its tool's schema, `FIGURES` and `CONDITIONS`."""

from typing import Any

from agentchat.calls import TOOLS
from agentchat.design.conditions import CONDITIONS
from agentchat.design.figures import FIGURE_NAMES, FIGURES
from agentchat.design.grammar import WORLD_NAMES
from agentchat.design.units import SYSTEMS
from agentchat.parts.records import PART_KINDS

Arguments = dict[str, Any]
# The arguments of the commands that are no tool, as a schema would have them.
OTHER_PROPERTIES: dict[str, Arguments] = {
    "bench": {"parts": {}, "voltage_v": {}, "altitude_m": {}},
    "tree": {"design": {}},
    "world": {"world": {"enum": WORLD_NAMES}},
    "units": {"units": {"enum": (*SYSTEMS, "auto")}},
}
# The argument that a command's bare words are.
BARE = {
    "evaluate_design": "figures",
    "explain_design": "topic",
    "sweep_design": "over",
    "explore_tradeoff": "between",
    "fill_masks": "redo",
    "compare_designs": "designs",
    "select_design": "design",
    "tree": "design",
    "world": "world",
    "units": "units",
}
SHORT_NAMES = {name: condition.word for name, condition in CONDITIONS.items()} | {
    "mass_kg": "mass",
    "dry_mass_kg": "dry_mass",
    "wheelbase_mm": "wheelbase",
    "battery_count": "batteries",
    "voltage_v": "voltage",
}
UNNAMED = ("require", "scale", "change", "parts", "exclude", "field", "value", "factor", "by")


def options_of(tool: str) -> list[str]:
    """What Tab can complete."""
    options = bare_options(tool)
    for name in setting_names(tool):
        if name == BARE.get(tool):
            continue
        schema = properties_of(tool).get(name, {})
        values = choices_in(schema)
        options += [f"{name}={value}" for value in values] or [f"{name}="]
    return options


def properties_of(tool: str) -> Arguments:
    return OTHER_PROPERTIES.get(tool) or TOOLS[tool]["properties"]


def choices_in(schema: Arguments) -> list[str]:
    values = schema.get("items", schema.get("anyOf", [schema])[0]).get("enum", ())
    return list(FIGURE_NAMES) if set(values) == set(FIGURES) else list(values)


def bare_options(tool: str) -> list[str]:
    if tool == "compare_designs":
        return ["all"]
    key = "format" if tool == "save_design" else BARE.get(tool)
    return choices_in(properties_of(tool)[key]) if key else []


def setting_names(tool: str) -> list[str]:
    properties = properties_of(tool)
    names = list(FIGURE_NAMES) if "require" in properties else []
    names += properties.get("field", {}).get("enum", ())
    if "parts" in properties:
        names += PART_KINDS[:2] if tool == "bench" else PART_KINDS
    if "exclude" in properties:
        names += [f"exclude_{kind}" for kind in PART_KINDS]
    return names + [SHORT_NAMES.get(key, key) for key in properties if key not in UNNAMED]
