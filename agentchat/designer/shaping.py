"""Changing a tree within what may change: parts, the fuselage around them, and arms that keep them apart."""

from collections.abc import Mapping
from dataclasses import dataclass

from agentchat import flight
from agentchat.design.fuselage import body_like, fitted_body
from agentchat.design.grammar import BODY, MASK, MAX_LENGTH_MM, PART_FIELDS, Number, Tree
from agentchat.design.tree import Slot, TreePath, battery_name, leaves, parts_used, replaced, slots, value_at

ARM_KEYS = ("armLength", "arm1Length", "arm2Length")
SHORTEST_ARM_MM = 50.0  # as in the dataset; a socket takes 23 mm of each end
STRETCH = 1.25
MOST_STRETCHES = 7
HALVINGS = 4


@dataclass(frozen=True)
class Freedom:
    """The subtrees that may change. By default that is all of it."""

    paths: tuple[TreePath, ...] = ((),)

    def covers(self, path: TreePath) -> bool:
        return any(path[: len(free)] == free for free in self.paths)

    def slots(self, tree: Tree) -> list[Slot]:
        return [slot for slot in slots(tree) if self.covers(slot.path)]


EVERYTHING = Freedom()


def with_parts(tree: Tree, parts: Mapping[str, str], freedom: Freedom = EVERYTHING) -> Tree:
    """Puts each part in every free place for its kind. A new battery gets a fuselage that fits it."""
    names = {PART_FIELDS[kind]: name for kind, name in parts.items()}
    changed = replaced(tree, [(s.path, names[s.field]) for s in freedom.slots(tree) if s.field in names])
    return changed if battery_name(changed) == battery_name(tree) else refitted(changed, freedom)


def refitted(tree: Tree, freedom: Freedom = EVERYTHING) -> Tree:
    """Lays the free dimensions of the fuselage out afresh."""
    free = [
        path for path, _ in leaves(tree[BODY.key]["fuselage"], (BODY.key, "fuselage")) if freedom.covers(path)
    ]
    body = {BODY.key: body_like(replaced(tree, [(path, MASK) for path in free])[BODY.key])}
    return replaced(tree, [(path, value_at(body, path)) for path in free])


def with_one_battery(tree: Tree) -> Tree:
    return {**tree, BODY.key: fitted_body(battery_name(tree))}


def main_parts(tree: Tree) -> dict[str, str]:
    """The most used part of each kind."""
    used = {kind: parts_used(tree, kind) for kind in PART_FIELDS}
    return {kind: max(names, key=names.__getitem__) for kind, names in used.items() if names}


def skeleton(tree: Tree) -> tuple[str, ...]:
    """What two trees share when they differ only in parts and dimensions."""
    return tuple(value for path, value in leaves(tree["hub"]) if path[-1] == "node_type")


def arms(tree: Tree, freedom: Freedom = EVERYTHING) -> list[Slot]:
    return [s for s in freedom.slots(tree) if isinstance(s.field, Number) and s.field.key in ARM_KEYS]


def scaled(tree: Tree, which: list[Slot], factor: float) -> Tree:
    def length_mm(old_mm: float) -> float:
        return min(max(round(old_mm * factor, 1), min(old_mm, SHORTEST_ARM_MM)), MAX_LENGTH_MM)

    return tree if factor == 1 else replaced(tree, [(arm.path, length_mm(arm.value)) for arm in which])


def collision_count(tree: Tree) -> int:
    return sum(not collision.own_mounting for collision in flight.assemble(tree).collisions)


def cleared(tree: Tree, freedom: Freedom, margin: float, guess: float | None) -> Tree:
    """Scales the free arms to `margin` times the least at which they cause no collision.

    `guess` is a scale to start from. Without one, arms only grow, and only if they have to.
    """
    which = arms(tree, freedom)
    if not which:
        return tree

    def collisions(factor: float) -> int:
        # One with a cause is built into a part, such as a shaft too thick, so no arm length cures it.
        return sum(
            not collision.cause for collision in flight.assemble(scaled(tree, which, factor)).collisions
        )

    high = guess or 1.0
    if collisions(high):
        factors = (high * STRETCH**step for step in range(1, MOST_STRETCHES))
        if not (high := next((factor for factor in factors if not collisions(factor)), 0.0)):
            return tree
    elif guess is None:
        return tree
    else:
        for _ in range(MOST_STRETCHES):
            if collisions(high / STRETCH):
                break
            high /= STRETCH
    low = high / STRETCH
    for _ in range(HALVINGS):
        middle = (low + high) / 2
        low, high = (middle, high) if collisions(middle) else (low, middle)
    return scaled(tree, which, high * margin)
