"""Small random changes to a tree, for what choosing parts cannot settle: dimensions, mixed parts, repairs."""

import math
from collections.abc import Mapping
from functools import cache
from random import Random

from agentchat.design.grammar import BODY, Child, Choice, Number, Tree
from agentchat.parts.records import CATALOGUE
from agentchat.design.tree import Slot, battery_count, replaced
from agentchat.designer import shaping
from agentchat.designer.frames import arms_for
from agentchat.designer.shaping import Freedom

PLACE_STEP_MM = 200
ALIKE = {
    "motor": ("mass_kg", "kv_rpm_per_v", "max_current_a"),
    "propeller": ("diameter_mm", "diameter_mm", "pitch_mm"),
    "battery": ("mass_kg", "voltage_v", "capacity_mah"),
}


def mutated(tree: Tree, freedom: Freedom, allowed: Mapping[str, tuple[str, ...]], random: Random) -> Tree:
    """`allowed` limits the parts of some kinds."""
    # A fuselage that may change as a whole is laid out by calculation instead.
    is_laid_out = freedom.covers((BODY.key, "fuselage"))
    free = [
        slot
        for slot in freedom.slots(tree)
        if _matters(slot) or (BODY.key in slot.path and isinstance(slot.field, Number) and not is_laid_out)
    ]
    step = random.gauss(0, random.choice((0.02, 0.08, 0.3)))
    draw = random.random()
    if draw < 0.15 and (arms := shaping.arms(tree, freedom)):
        return shaping.scaled(tree, arms, math.exp(step))
    if draw < 0.2 and battery_count(tree) > 1 and freedom.covers((BODY.key,)):
        return shaping.with_one_battery(tree)
    if not free:
        return tree
    slot = random.choice(free)
    if isinstance(slot.field, Number):
        changed = replaced(tree, [(slot.path, _nudged(slot.field, slot.value, step))])
    elif isinstance(slot.field, Child):
        changed = _with_another_arm(tree, slot, random)
    elif isinstance(slot.field, Choice) and (kind := slot.field.noun) in CATALOGUE:
        names = [name for name in by_likeness(kind, slot.value) if name in allowed.get(kind, (name,))]
        name = names[int(len(names) ** random.random()) % len(names)]
        # Alike parts usually change together, so that the design stays simple to build.
        is_alone = freedom is not shaping.EVERYTHING and random.random() < 0.5
        twins = [
            s.path
            for s in free
            if s.field is slot.field and s.value == slot.value and (s is slot or not is_alone)
        ]
        changed = replaced(tree, [(path, name) for path in twins])
        changed = shaping.refitted(changed, freedom) if kind == "battery" else changed
    else:
        assert isinstance(slot.field, Choice)
        changed = replaced(tree, [(slot.path, random.choice(tuple(slot.field.options)))])
    return shaping.cleared(changed, freedom, 1.02, None)


def _matters(slot: Slot) -> bool:
    field = slot.field
    if isinstance(field, Number):
        return field.usual is not None and not field.inert
    return isinstance(field, Choice) or (isinstance(field, Child) and field.kind == "segment")


def _nudged(field: Number, value: float, step: float) -> float:
    """Stays within the dataset's range, or gets no further outside it; an arm may be as long as it needs."""
    low, high = field.usual or field.limits
    if field.unit != "mm":
        new = value + step * (high - low)
    else:  # a place in the fuselage may have to cross zero
        new = value + step * PLACE_STEP_MM if low < 0 else value * math.exp(step)
    high = field.limits[1] if field.key in shaping.ARM_KEYS else max(high, value)
    return round(min(max(new, min(low, value)), high), 2 if high <= 1 else 1)


def _with_another_arm(tree: Tree, slot: Slot, random: Random) -> Tree:
    assert isinstance(slot.field, Child)
    options = arms_for(frozenset(side for _, side in slot.field.sockets)) or arms_for(frozenset())
    arm = min(random.choices(options, k=3), key=lambda option: option.joints + 2 * option.wings)
    parts = {kind: name for kind, name in shaping.main_parts(tree).items() if kind != "battery"}
    return shaping.with_parts(replaced(tree, [(slot.path, arm.segment)]), parts, Freedom((slot.path,)))


@cache
def by_likeness(kind: str, name: str) -> list[str]:
    """Every part of the kind, this one first."""
    parts = CATALOGUE[kind]

    def distance(other: str) -> float:
        return sum(math.log(getattr(parts[other], a) / getattr(parts[name], a)) ** 2 for a in ALIKE[kind])

    return sorted(parts, key=distance)
