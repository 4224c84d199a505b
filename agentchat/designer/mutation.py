"""Small random changes to a tree, for what choosing parts cannot settle: dimensions, mixed parts, repairs."""

import math
from random import Random

from agentchat.design.carried import KINDS_OF_FIELDS
from agentchat.design.grammar import BODY, PART_FIELDS, Child, Choice, Number, Tree
from agentchat.design.tree import Slot, battery_count, replaced
from agentchat.designer import shaping
from agentchat.designer.choices import by_likeness
from agentchat.designer.request import Request
from agentchat.worlds.workshop import EVERYTHING, Freedom, Workshop

PLACE_STEP_MM = 200
NEAREST_PARTS = 150


def mutated(workshop: Workshop, request: Request, tree: Tree, freedom: Freedom, random: Random) -> Tree:
    # A fuselage that may change as a whole is laid out by calculation instead.
    is_laid_out = freedom.covers((BODY.key, "fuselage"))
    free = [
        slot
        for slot in freedom.slots(tree)
        if _matters(slot) or ("fuselage" in slot.path and isinstance(slot.field, Number) and not is_laid_out)
    ]
    step = random.gauss(0, random.choice((0.02, 0.08, 0.3)))
    draw = random.random()
    if draw < 0.15 and (arms := shaping.arms(tree, freedom)):
        changed = shaping.scaled(tree, arms, math.exp(step))
        return (
            shaping.cleared(workshop, changed, freedom, 1.0, None) if workshop.least_arm_mm(tree) else changed
        )
    if draw < 0.2 and battery_count(tree) > 1 and freedom.covers((BODY.key,)):
        return workshop.with_batteries(tree, battery_count(tree) - 1)
    if not free:
        return tree
    slot = random.choice(free)
    if isinstance(slot.field, Number):
        changed = replaced(tree, [(slot.path, _nudged(slot.field, slot.value, step))])
    elif isinstance(slot.field, Child):
        changed = _with_another_arm(workshop, tree, slot, random)
    elif slot.field in KINDS_OF_FIELDS:
        # Alike parts usually change together, so that the design stays simple to build.
        is_alone = freedom is not EVERYTHING and random.random() < 0.5
        twins = [slot] if is_alone else [s for s in free if s.field is slot.field and s.value == slot.value]
        name = _a_like_part(workshop, request, slot, random)
        changed = replaced(tree, [(twin.path, name) for twin in twins])
        if slot.field is PART_FIELDS["battery"]:
            changed = workshop.refitted(changed, freedom)
    else:
        assert isinstance(slot.field, Choice)
        changed = replaced(tree, [(slot.path, random.choice(tuple(slot.field.options)))])
    return shaping.cleared(workshop, changed, freedom, 1.02, None)


def _matters(slot: Slot) -> bool:
    field = slot.field
    if isinstance(field, Number):
        return field.usual is not None and not field.inert
    return isinstance(field, Choice) or (isinstance(field, Child) and field.kind == "segment")


def _a_like_part(workshop: Workshop, request: Request, slot: Slot, random: Random) -> str:
    catalogue, kind = workshop.world.catalogue, KINDS_OF_FIELDS[slot.field]
    alike = by_likeness(catalogue, catalogue.of(kind)[slot.value])
    if kind not in request.parts:
        alike = [part for part in alike[:NEAREST_PARTS] if workshop.suits(slot.field, part)]
    names = [part.name for part in alike if request.allows(slot.field, part.name)] or [slot.value]
    return names[int(len(names) ** random.random()) % len(names)]


def _nudged(field: Number, value: float, step: float) -> float:
    """Stays within the usual range, or gets no further outside it; an arm may be as long as it needs."""
    low, high = field.usual or field.limits
    if field.unit != "mm":
        new = value + step * (high - low)
    elif low < 0:  # a place in the fuselage may have to cross zero
        new = value + step * PLACE_STEP_MM
    else:
        new = value * math.exp(step)
    high = field.limits[1] if field.key in shaping.ARM_KEYS else max(high, value)
    return round(min(max(new, min(low, value)), high), 2 if high <= 1 else 1)


def _with_another_arm(workshop: Workshop, tree: Tree, slot: Slot, random: Random) -> Tree:
    assert isinstance(slot.field, Child)
    if not (options := workshop.other_arms(slot.field)):
        return tree
    _, segment = min(random.choices(options, k=3), key=lambda option: option[0])
    parts = {kind: name for kind, name in shaping.main_parts(tree).items() if kind != "battery"}
    return shaping.with_parts(workshop, replaced(tree, [(slot.path, segment)]), parts, Freedom((slot.path,)))
