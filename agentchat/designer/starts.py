"""The trees that a search starts from."""

from collections.abc import Sequence

from agentchat.design.grammar import BATTERY_COUNT, BODY, EXTRA_MASS, HUB, PART_FIELDS, Tree
from agentchat.design.tree import counts, replaced, slots
from agentchat.designer import shaping
from agentchat.designer.ranking import Ranking
from agentchat.designer.request import Request
from agentchat.worlds.workshop import EVERYTHING, Frame, Freedom

CARRIED_OVER = (*PART_FIELDS.values(), BATTERY_COUNT, EXTRA_MASS)  # from a design to another frame
AWKWARD = 0.02
WRONG_COUNT = 5.0  # less than any missed count costs


def standard_starts(ranking: Ranking, freedom: Freedom, given: Sequence[Tree], count: int) -> list[Tree]:
    """The plainest frames with the counts asked for, or with the nearest counts that can fly.

    Where only the hub may change, they take the rest from the first tree given.
    """
    if not freedom.covers((HUB.key,)):
        return []
    request = ranking.request
    frames = [f for f in ranking.workshop.frames() if request.fits_layout(f.tree) and _is_welcome(request, f)]
    costs = [ranking.of_frame_figures(frame.figures) for frame in frames]
    ranked = sorted(range(len(frames)), key=lambda index: costs[index] + AWKWARD * frames[index].awkwardness)
    trees = [frames[index].tree for index in ranked[:count] if costs[index] < min(costs) + WRONG_COUNT]
    if freedom is not EVERYTHING:
        trees = [replaced(given[0], [((HUB.key,), tree[HUB.key])]) for tree in trees]
    return [conformed(ranking, freedom, tree) for tree in trees]


def proposed_starts(ranking: Ranking, freedom: Freedom, proposals: Sequence[Tree]) -> list[Tree]:
    """Without those whose frame would be a surprise, if there is a choice of frame."""
    if freedom is EVERYTHING:
        frames = ranking.workshop.frames()
        unwelcome = {
            shaping.skeleton(frame.tree) for frame in frames if not _is_welcome(ranking.request, frame)
        }
        proposals = [
            t for t in proposals if ranking.request.fits_layout(t) and shaping.skeleton(t) not in unwelcome
        ]
    return [conformed(ranking, freedom, tree) for tree in proposals]


def _is_welcome(request: Request, frame: Frame) -> bool:
    if frame.needs == "layout":
        return request.layout is not None
    return not frame.needs or frame.needs in request.require


def worth_tuning(ranking: Ranking, freedom: Freedom, frames: list[Tree]) -> list[tuple[Tree, bool]]:
    """The design being refined and the frames with the best counts, with whether its arms may shrink."""
    costs = [ranking.of_frame_figures(counts(tree)) for tree in frames]
    frames = [tree for tree, cost in zip(frames, costs, strict=True) if cost < min(costs) + WRONG_COUNT]
    if ranking.origin is None:
        return [(tree, True) for tree in frames]
    origin = conformed(ranking, freedom, ranking.origin.tree)
    kept = {slot.field: slot.value for slot in slots(origin) if slot.field in CARRIED_OVER}
    own = [(origin, False), (origin, True)] if ranking.request.minds_size else [(origin, False)]
    return own + [(shaping.with_values(ranking.workshop, tree, kept, freedom), True) for tree in frames]


def conformed(ranking: Ranking, freedom: Freedom, tree: Tree) -> Tree:
    """With the parts asked for, and a body in which nothing touches."""
    workshop, origin = ranking.workshop, ranking.origin
    tree = shaping.with_allowed_parts(workshop, ranking.request, shaping.bare(tree), freedom)
    if origin is None and not workshop.packs_add_up and freedom.covers((BODY.key,)):
        return workshop.with_batteries(tree, 1)
    if (refitted := workshop.refitted(tree, freedom)) == tree:
        return tree
    before, after = (shaping.collision_count(workshop.world, each) for each in (tree, refitted))
    return refitted if after < before or (origin and not origin.flight.flies) else tree
