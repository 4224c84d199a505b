"""Changing one named part or dimension, and nothing else but what must follow."""

from collections.abc import Mapping
from typing import Any

from agentchat import flight
from agentchat.design.fuselage import fitted_body
from agentchat.design.grammar import BODY, MASK, PART_FIELDS, WING_CHORDS, WING_SPAN, Tree
from agentchat.parts.catalogue import aircraftverse_catalogue
from agentchat.parts.lookup import SIZES, resolve
from agentchat.parts.records import CATALOGUE
from agentchat.design.tree import battery_count, battery_name, replaced, slots
from agentchat.design.validation import validate
from agentchat.designer import shaping
from agentchat.designer.mutation import by_likeness
from agentchat.designer.soundness import faults
from agentchat.errors import AgentchatError


def edited(tree: Tree, arguments: Mapping[str, Any], payload_kg: float) -> Tree:
    """`arguments` are those of an `edit_design` call."""
    field = arguments["field"]
    if field in CATALOGUE:
        return _with_part(tree, field, arguments, payload_kg)
    if field == "battery_count":
        return _with_batteries(tree, _new_value(battery_count(tree), arguments))
    wanted = {"wing_span": (WING_SPAN,), "wing_chord": WING_CHORDS}.get(field)
    which = [slot for slot in slots(tree) if slot.field in wanted] if wanted else shaping.arms(tree)
    if not which:
        raise AgentchatError("This design has no wings. Ask to add wings first.")
    return validate(
        replaced(tree, [(slot.path, round(_new_value(slot.value, arguments), 6)) for slot in which])
    )


def with_masks(tree: Tree, redo: str) -> Tree:
    """The tree with what `redo` names masked. A new battery needs a new fuselage around it."""
    if redo == "arms":
        paths = [slot.path for slot in shaping.arms(tree)]
    else:
        paths = [slot.path for slot in slots(tree) if slot.field is PART_FIELDS.get(redo)]
        paths += [(BODY.key, "fuselage")] * (redo in ("battery", "fuselage"))
    if not paths:
        raise AgentchatError(f"This design has no {redo} to choose.")
    return replaced(tree, [(path, MASK) for path in paths])


def _new_value(old: float, arguments: Mapping[str, Any]) -> float:
    return arguments.get("value", old * arguments.get("factor", 1) + arguments.get("by", 0))


def _with_batteries(tree: Tree, count: float) -> Tree:
    if count not in (1, 2):
        raise AgentchatError(f"An AircraftVerse fuselage holds one battery or two, not {count:g}.")
    if count == battery_count(tree):
        return tree
    return {**tree, BODY.key: fitted_body(battery_name(tree), "single" if count == 1 else "side_by_side")}


def _with_part(tree: Tree, kind: str, arguments: Mapping[str, Any], payload_kg: float) -> Tree:
    """Where the words fit several parts, takes the one that suits this design best."""
    if (present := shaping.main_parts(tree).get(kind)) is None:
        raise AgentchatError(f"This design has no {kind} to replace.")
    names = (
        tuple(part.name for part in resolve(aircraftverse_catalogue(), kind, arguments["value"]))
        if "value" in arguments
        else _resized(kind, present, arguments["factor"])
    )
    trees = [shaping.with_parts(tree, {kind: name}) for name in by_likeness(kind, present) if name in names]

    def drawbacks(candidate: Tree) -> tuple[bool, int]:
        result = flight.evaluate(candidate, payload_kg)
        return not result.flies, len(faults(result))

    return min(trees, key=drawbacks)


def _resized(kind: str, present: str, factor: float) -> tuple[str, ...]:
    """The parts nearest to `factor` times the present one's size."""
    sizes = {name: getattr(part, SIZES[kind]) for name, part in CATALOGUE[kind].items()}
    misses = {
        n: abs(size / sizes[present] - factor)
        for n, size in sizes.items()
        if (size - sizes[present]) * (factor - 1) > 0
    }
    if not misses:
        raise AgentchatError(
            f"No known {kind} is {'bigger' if factor > 1 else 'smaller'} than the present one."
        )
    return tuple(name for name, miss in misses.items() if miss <= min(misses.values()) + 0.07)
