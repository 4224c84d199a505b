"""Changing a tree within what may change: parts, the body around them, and arms that keep them apart."""

import math
from collections import Counter
from collections.abc import Mapping
from typing import Any

from agentchat.design.carried import KINDS_OF_FIELDS, carrying
from agentchat.design.conditions import Conditions, with_conditions
from agentchat.design.grammar import MAX_LENGTH_MM, PART_FIELDS, REACH, Field, Number, Tree
from agentchat.design.tree import Slot, battery_name, leaves, replaced, slots
from agentchat.designer.choices import by_likeness
from agentchat.designer.request import Request
from agentchat.flight.world import World
from agentchat.worlds.workshop import EVERYTHING, Freedom, Workshop

ARM_KEYS = ("armLength", "arm1Length", "arm2Length")
SHORTEST_ARM_MM = 50.0  # as in the dataset; a socket takes 23 mm of each end
STRETCH = 1.25
MOST_STRETCHES = 7
HALVINGS = 4
_LIFT_KINDS: dict[Field, str] = {field: kind for kind, field in PART_FIELDS.items()}


def bare(tree: Tree) -> Tree:
    """Without what it carries. The search has that in its world and its conditions."""
    return {key: value for key, value in tree.items() if key not in ("conditions", "parts")}


def packed(world: World, tree: Tree, conditions: Conditions) -> Tree:
    """With what it needs to give the same figures anywhere."""
    return carrying(with_conditions(bare(tree), conditions), world.catalogue)


def with_values(
    workshop: Workshop, tree: Tree, values: Mapping[Field, Any], freedom: Freedom = EVERYTHING
) -> Tree:
    """Puts each value in every free place of its field. A new battery gets a body that fits it."""
    changed = replaced(tree, [(s.path, values[s.field]) for s in freedom.slots(tree) if s.field in values])
    return changed if battery_name(changed) == battery_name(tree) else workshop.refitted(changed, freedom)


def with_parts(
    workshop: Workshop, tree: Tree, names: Mapping[str, str], freedom: Freedom = EVERYTHING
) -> Tree:
    values: dict[Field, Any] = {PART_FIELDS[kind]: name for kind, name in names.items()}
    return with_values(workshop, tree, values, freedom)


def with_allowed_parts(workshop: Workshop, request: Request, tree: Tree, freedom: Freedom) -> Tree:
    """Each part that the request rules out gives way to the most alike one that it allows."""
    if not request.parts and not request.exclude:
        return tree
    catalogue, values = workshop.world.catalogue, dict[Field, Any]()
    for slot in freedom.slots(tree):
        if slot.field in KINDS_OF_FIELDS and not request.allows(slot.field, slot.value):
            alike = by_likeness(catalogue, catalogue.of(KINDS_OF_FIELDS[slot.field])[slot.value])
            values[slot.field] = next(part.name for part in alike if request.allows(slot.field, part.name))
    return with_values(workshop, tree, values, freedom)


def parts_in(tree: Tree) -> dict[str, list[str]]:
    """The names of each kind, the most used first. A pusher's are left out."""
    used: dict[str, Counter[str]] = {}
    for slot in slots(tree):
        if slot.field in _LIFT_KINDS:
            used.setdefault(_LIFT_KINDS[slot.field], Counter())[slot.value] += slot.copies
    return {kind: [name for name, _ in names.most_common()] for kind, names in used.items()}


def main_parts(tree: Tree) -> dict[str, str]:
    return {kind: names[0] for kind, names in parts_in(tree).items()}


def skeleton(tree: Tree) -> tuple[str, ...]:
    """What two trees share when they differ only in parts and dimensions."""
    return tuple(value for path, value in leaves(tree["hub"]) if path[-1] == "node_type")


def arms(tree: Tree, freedom: Freedom = EVERYTHING) -> list[Slot]:
    return [s for s in freedom.slots(tree) if isinstance(s.field, Number) and s.field.key in ARM_KEYS]


def scaled(tree: Tree, which: list[Slot], factor: float) -> Tree:
    def length_mm(arm: Slot) -> float:
        shortest_mm = 1.0 if arm.field is REACH else min(arm.value, SHORTEST_ARM_MM)
        return min(max(round(arm.value * factor, 1), shortest_mm), MAX_LENGTH_MM)

    return tree if factor == 1 else replaced(tree, [(arm.path, length_mm(arm)) for arm in which])


def stretched(world: World, tree: Tree, which: list[Slot], figure: str, wanted_mm: float) -> Tree:
    """With these arms scaled until `span_mm` or `wheelbase_mm` is as wanted, if they can make it so."""
    factor, result = 1.0, tree
    for _ in range(8):
        now_mm = getattr(world.assemble(result), figure)
        if not now_mm or abs(now_mm - wanted_mm) < 0.3:
            break
        factor *= wanted_mm / now_mm
        result = scaled(tree, which, factor)
    return result


def collision_count(world: World, tree: Tree) -> int:
    return len(world.assemble(tree).avoidable_collisions)


def cleared(workshop: Workshop, tree: Tree, freedom: Freedom, margin: float, guess: float | None) -> Tree:
    """Scales the free arms to `margin` times the least at which they cause no collision.

    `guess` is a scale to start from. Without one, arms only grow, and only if they have to.
    """
    if not (which := arms(tree, freedom)):
        return tree
    if least_mm := workshop.least_arm_mm(tree):
        is_left = guess is None and which[0].value >= least_mm
        return tree if is_left else replaced(tree, [(which[0].path, float(math.ceil(margin * least_mm)))])

    high = guess or 1.0
    if is_cramped(workshop.world, scaled(tree, which, high)):
        factors = (high * STRETCH**step for step in range(1, MOST_STRETCHES))
        roomy = (f for f in factors if not is_cramped(workshop.world, scaled(tree, which, f)))
        if not (high := next(roomy, 0.0)):
            return tree
    elif guess is None:
        return tree
    else:
        for _ in range(MOST_STRETCHES):
            if is_cramped(workshop.world, scaled(tree, which, high / STRETCH)):
                break
            high /= STRETCH
    low = high / STRETCH
    for _ in range(HALVINGS):
        middle = (low + high) / 2
        if is_cramped(workshop.world, scaled(tree, which, middle)):
            low = middle
        else:
            high = middle
    return scaled(tree, which, high * margin)


def is_cramped(world: World, tree: Tree) -> bool:
    """A collision with a cause is built into a part, such as a shaft too thick, so no arm length cures it."""
    return any(not collision.cause for collision in world.assemble(tree).collisions)
