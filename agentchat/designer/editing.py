"""Changing one named part or dimension, and nothing else but what must follow."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from agentchat.design.carried import carried_parts
from agentchat.design.conditions import Conditions
from agentchat.design.figures import show
from agentchat.design.grammar import (
    BODY,
    EXTRA_MASS,
    MASK,
    MAX_LENGTH_MM,
    PART_FIELDS,
    PLANE_CHORD,
    PLANE_SPAN,
    REAL,
    TOP,
    WING_CHORDS,
    WING_SPAN,
    Tree,
)
from agentchat.design.tree import Slot, TreePath, battery_count, battery_name, replaced, slots
from agentchat.design.validation import validate
from agentchat.designer import shaping
from agentchat.designer.choices import by_likeness
from agentchat.errors import AgentchatError
from agentchat.flight.world import World
from agentchat.parts.lookup import resolve
from agentchat.parts.matching import SIZES
from agentchat.parts.records import PART_KINDS, Battery, Motor, Part
from agentchat.worlds.real.builds import weighed, with_weighed_difference
from agentchat.worlds.real.built import RealAssembly
from agentchat.worlds.workshop import workshop_for

WING_FIELDS = {"wing_span": (WING_SPAN, PLANE_SPAN), "wing_chord": (*WING_CHORDS, PLANE_CHORD)}
MOST_PARTS_TRIED = 40
SAME_SIZE = 0.07  # of the present size; parts that differ by less are equally near to the size asked


def edited(world: World, tree: Tree, arguments: Mapping[str, Any], conditions: Conditions) -> Tree:
    """`arguments` are those of an `edit_design` call."""
    world, field = world.with_parts(carried_parts(tree)), arguments["field"]
    if field in PART_KINDS:
        return _with_part(world, tree, field, arguments, conditions)
    if field == "battery_count":
        count = _new_value(battery_count(tree), arguments)
        changed = tree if count == battery_count(tree) else workshop_for(world).with_batteries(tree, count)
        changed = _as_weighed(world, tree, changed)
    elif field == "mass":
        changed = _weighed(world, tree, arguments, conditions)
    elif field == "wheelbase":
        changed = _with_wheelbase(world, tree, _new_value(world.assemble(tree).wheelbase_mm, arguments))
    else:
        which = (
            _arms(tree)
            if field == "arm_length"
            else [s for s in slots(tree) if s.field in WING_FIELDS[field]]
        )
        if not which:
            raise AgentchatError("This design has no wings. Ask to add wings first.")
        lengths_mm = [(slot.path, round(_new_value(slot.value, arguments), 6)) for slot in which]
        for _, length_mm in lengths_mm:
            if not 1 <= length_mm <= MAX_LENGTH_MM:
                words = field.replace("_", " ")
                raise AgentchatError(
                    f"The {words} must be from 1 to {MAX_LENGTH_MM:,} mm, not {length_mm:,g} mm."
                )
        changed = replaced(tree, lengths_mm)
    return validate(changed, catalogue=world.catalogue)


def swapped(world: World, tree: Tree, part: Part) -> Tree:
    """With this part in place of each of its kind."""
    return _as_weighed(world, tree, shaping.with_parts(workshop_for(world), tree, {part.kind: part.name}))


def _as_weighed(world: World, old: Tree, new: Tree) -> Tree:
    """An aircraft that was weighed is built already, so its body is not sized afresh for its new parts."""
    if not old[BODY.key].get(EXTRA_MASS.key):
        return new
    before, after = world.assemble(old), world.assemble(new)
    assert isinstance(before, RealAssembly) and isinstance(after, RealAssembly)
    return with_weighed_difference(new, before.extra_kg + before.estimated_body_kg - after.estimated_body_kg)


def with_masks(tree: Tree, redo: str | Sequence[str]) -> Tree:
    """The tree with what `redo` names masked."""
    words = [redo] if isinstance(redo, str) else redo
    return replaced(tree, [(path, MASK) for word in words for path in _places(tree, word)])


def _places(tree: Tree, word: str) -> list[TreePath]:
    if word == "arms":
        return [slot.path for slot in shaping.arms(tree)]
    paths = [slot.path for slot in slots(tree) if slot.field is PART_FIELDS.get(word)]
    if "fuselage" in tree[BODY.key]:
        if word in ("battery", "fuselage"):  # a new battery needs a new fuselage around it
            paths.append((BODY.key, "fuselage"))
    elif word == "battery":
        paths.append((BODY.key, "batteryCount"))
    elif word == "fuselage":
        raise AgentchatError(
            "A real design's body is worked out from its battery and arms, so there is none to choose."
        )
    if not paths:
        raise AgentchatError(f"This design has no {word} to choose.")
    return paths


def _new_value(old: float, arguments: Mapping[str, Any]) -> Any:
    return arguments.get("value", old * arguments.get("factor", 1) + arguments.get("by", 0))


def _arms(tree: Tree) -> list[Slot]:
    """The arms, without the masts that stand on them."""
    return [arm for arm in shaping.arms(tree) if TOP.key not in arm.path]


def _with_wheelbase(world: World, tree: Tree, wanted_mm: float) -> Tree:
    if wanted_mm <= 0:
        raise AgentchatError("That would leave no wheelbase at all.")
    changed = shaping.stretched(world, tree, _arms(tree), "wheelbase_mm", wanted_mm)
    if abs((got_mm := world.assemble(changed).wheelbase_mm) / wanted_mm - 1) > 0.01:
        raise AgentchatError(
            f"The nearest wheelbase that this frame's arms allow is {show('wheelbase_mm', got_mm)}."
        )
    return changed


def _weighed(world: World, tree: Tree, arguments: Mapping[str, Any], conditions: Conditions) -> Tree:
    if world.name != REAL:
        raise AgentchatError(
            "The simulator works a design's mass out. Make it real first, or give the load as a payload."
        )
    mass_kg = _new_value(world.assemble(tree, conditions.payload_kg).mass_kg, arguments)
    return weighed(world, tree, mass_kg, conditions.payload_kg)


def _with_part(
    world: World, tree: Tree, kind: str, arguments: Mapping[str, Any], conditions: Conditions
) -> Tree:
    """Where the words fit several parts, takes the one that suits this design best."""
    if (name := shaping.main_parts(tree).get(kind)) is None:
        raise AgentchatError(f"This design has no {kind} to replace.")
    present = world.catalogue.of(kind)[name]
    if "value" in arguments:
        parts = _plainest(resolve(world.catalogue, kind, arguments["value"]), present)
    else:
        parts = _plainest(_resized(world, tree, present, arguments["factor"]), present)
    world = world.with_parts(parts)
    alike = [part for part in by_likeness(world.catalogue, present) if part in parts]
    usable = _usable(world, tree, alike)[:MOST_PARTS_TRIED]
    trees = [swapped(world, shaping.bare(tree), part) for part in usable]

    def drawbacks(candidate: Tree) -> tuple[bool, int]:
        flight = world.fly(candidate, conditions)
        return not flight.flies, len(flight.faults)

    return shaping.packed(world, min(trees, key=drawbacks), conditions)


def _plainest(parts: Sequence[Part], present: Part) -> set[Part]:
    """Words that name no chemistry keep the present one, and a propeller has the usual number of blades."""
    if isinstance(present, Battery):
        return {part for part in parts if part.columns()["chemistry"] == present.chemistry} or {*parts}
    return {part for part in parts if part.columns().get("blades") == parts[0].columns().get("blades")}


def _usable(world: World, tree: Tree, parts: list[Part]) -> list[Part]:
    """Those that a builder would put on this design, if there are any. Motors must take its battery."""
    workshop, cells = workshop_for(world), world.catalogue.batteries[battery_name(tree)].cells

    def is_usable(part: Part) -> bool:
        if isinstance(part, Motor) and part.max_cells < cells:
            return False
        return workshop.suits(PART_FIELDS[part.kind], part)

    return [part for part in parts if is_usable(part)] or parts


def _resized(world: World, tree: Tree, present: Part, factor: float) -> list[Part]:
    """The parts nearest to `factor` times the present one's size. A battery keeps its voltage if it can."""
    size = SIZES[present.kind]
    ratios = {
        part: getattr(part, size) / getattr(present, size)
        for part in world.catalogue.of(present.kind).values()
    }
    misses = {part: abs(ratio - factor) for part, ratio in ratios.items() if (ratio - 1) * (factor - 1) > 0}
    if isinstance(present, Motor):  # a small fast one may be rated for more power, but is no bigger
        misses = {p: miss for p, miss in misses.items() if (p.mass_kg - present.mass_kg) * (factor - 1) > 0}
    if not misses:
        raise AgentchatError(
            f"No known {present.kind} is {'bigger' if factor > 1 else 'smaller'} than the present one."
        )
    misses = {part: misses[part] for part in _usable(world, tree, [*misses])}
    cells = getattr(present, "cells", None)
    misses = {part: miss for part, miss in misses.items() if getattr(part, "cells", None) == cells} or misses
    least = min(misses.values())
    return [
        part
        for part in by_likeness(world.catalogue, present)
        if misses.get(part, math.inf) <= least + SAME_SIZE
    ]
