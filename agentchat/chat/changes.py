"""A design's parts, and what differs between two designs, as a builder would say it."""

from collections.abc import Iterable, Mapping

from agentchat.design.figures import FIGURES, show
from agentchat.design.grammar import BODY, HUB, Tree
from agentchat.design.tree import TreePath, counts, leaves, parts_used
from agentchat.design.units import written
from agentchat.parts.records import PART_KINDS
from agentchat.worlds import world_of

MOST_DIMENSIONS = 4
DIMENSION_WORDS = {
    "armLength": "arm length",
    "arm1Length": "inner arm length",
    "arm2Length": "outer arm length",
    "span": "wing span",
    "chord": "wing chord",
    "chordInner": "inner chord",
    "chordOuter": "outer chord",
}


def parts_list(tree: Tree, kind: str) -> str:
    known = world_of(tree).catalogue_for(tree).of(kind)
    return (
        ", ".join(f"{count} × {known[name].label}" for name, count in parts_used(tree, kind).items())
        or "none"
    )


def powertrain(tree: Tree) -> str:
    return "; ".join(f"{kind} {parts_list(tree, kind)}" for kind in PART_KINDS)


def tree_changes(old: Tree, new: Tree) -> list[str]:
    """The body is one item, however many of its numbers moved."""
    lists = {kind: (parts_list(old, kind), parts_list(new, kind)) for kind in PART_KINDS}
    changes = [f"{kind} {before} → {after}" for kind, (before, after) in lists.items() if before != after]
    changes += _frame_changes(old, new)
    old_body, new_body = old[BODY.key], new[BODY.key]
    if ("fuselage" in old_body) != ("fuselage" in new_body):
        changes.append("a new body")
    elif old_body.get("fuselage") != new_body.get("fuselage"):
        changes.append("fuselage refitted")
    elif not changes and old_body.get("extraMass", 0) != new_body.get("extraMass", 0):
        changes.append("the frame's mass")
    return changes


def figure_changes(old: Mapping[str, float], new: Mapping[str, float], names: Iterable[str]) -> list[str]:
    changes = []
    for name in dict.fromkeys(names):
        before, after = (show(name, scores[name], like=new[name] or old[name]) for scores in (old, new))
        if before != after:
            changes.append(f"{FIGURES[name].label} {before} → {after}")
    return changes


def _frame_changes(old: Tree, new: Tree) -> list[str]:
    before, after = dict(leaves(old[HUB.key])), dict(leaves(new[HUB.key]))
    if _shape(before) != _shape(after):
        wings = " and a wing" if counts(new)["wings"] else ""
        return [f"a new frame, with {counts(new)['propellers']} propellers{wings}"]
    moved = [path for path, value in after.items() if value != before[path] and isinstance(value, float)]
    if len(moved) > MOST_DIMENSIONS:
        changes = [f"{len(moved)} of the frame's dimensions"]
    else:
        changes = [_dimension_change(path[-1], before[path], after[path]) for path in moved]
    if old[HUB.key].get("pusher") != new[HUB.key].get("pusher"):
        changes.append("another pusher")
    return list(dict.fromkeys(changes))


def _shape(values: dict[TreePath, object]) -> dict[TreePath, object]:
    return {path: value if path[-1] == "node_type" else None for path, value in values.items()}


def _dimension_change(key: str, before: float, after: float) -> str:
    if key in DIMENSION_WORDS:
        return f"{DIMENSION_WORDS[key]} {written(before, 'mm')} → {written(after, 'mm')}"
    return f"{key} {before:.0f} → {after:.0f}"
