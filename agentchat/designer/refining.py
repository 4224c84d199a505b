"""What stands of a request when a new one is laid over it. Where the two clash, the newer wins."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from agentchat.design.carried import carried_parts
from agentchat.design.grammar import REAL, Tree, world_name
from agentchat.designer import choices
from agentchat.designer.bounds import Bound, relative_targets
from agentchat.designer.request import Request
from agentchat.errors import AgentchatError
from agentchat.parts.records import PART_KINDS, Part

FRAME_FIGURES = {"propellers", "wings", "wheelbase_mm", "span_mm"}


def refined(old: Request, arguments: Mapping[str, Any], tree: Tree, scores: Mapping[str, float]) -> Request:
    new = Request.from_arguments(arguments, world_name(tree), carried_parts(tree))
    asked = {**relative_targets(arguments, scores), **new.require}
    dropped, keep = set(arguments.get("drop", ())), arguments.get("keep", ())
    layout = new.layout or old.layout
    if new.layout and "propellers" not in asked:
        dropped |= {"propellers", "wings"} if new.layout == "quadplane" else {"propellers"}
    elif "wings" in asked and new.world == REAL:
        dropped.add("propellers")  # a pusher comes or goes with the wing
    if not new.layout and (new.world != REAL or asked.keys() & {"propellers", "wings"}):
        layout = None

    require = {figure: bound for figure, bound in old.require.items() if figure not in dropped}
    for goal, sign in new.goals.items():
        if goal in require and require[goal].target is not None:
            # "Longer" after "150 s" means that 150 s is now the least, not the aim.
            low, high = require[goal].window(goal)
            require[goal] = Bound(min=low) if sign > 0 else Bound(max=high)

    reshapes = new.layout or new.world != world_name(tree) or FRAME_FIGURES & {*asked, *new.goals}
    parts, exclude = _parts(
        old, new, {kind: choices.parts_of(tree, kind) for kind in PART_KINDS if kind in keep}
    )
    request = replace(
        new,
        require=require | asked,
        parts=parts,
        exclude=exclude,
        conditions=old.conditions.updated(arguments),
        layout=layout,
        is_step=bool(new.goals) and not new.extreme,
        keeps_frame="frame" in keep or (old.keeps_frame and not reshapes),
    )
    # A step is taken once. Any other goal stands, and so does that of a step that is now to be an extreme.
    if not new.goals and (new.extreme or not old.is_step):
        maximize, minimize = (None if g in dropped or g in asked else g for g in (old.maximize, old.minimize))
        is_extreme = new.extreme or (old.extreme and bool(maximize or minimize))
        request = replace(request, maximize=maximize, minimize=minimize, extreme=is_extreme)
    return request.settled()


def _parts(
    old: Request, new: Request, kept: dict[str, tuple[Part, ...]]
) -> tuple[dict[str, tuple[Part, ...]], dict[str, tuple[str, ...]]]:
    """The parts named, and the words for those excluded."""
    catalogue, parts, exclude = new.known_parts, {}, {}
    for kind in PART_KINDS:
        barred = new.excluded.get(kind, set())
        standing = tuple(part for part in old.parts.get(kind, ()) if part.name not in barred)
        named = new.parts.get(kind) or kept.get(kind) or standing
        if named and new.world != old.world and kind not in new.parts:
            named = _twins(named, new.world)
        if named:
            parts[kind] = named
        names = {part.name for part in named}
        phrases = [
            words
            for words in old.exclude.get(kind, ())
            if not names or names - choices.names_matching(catalogue, kind, [words])
        ]
        if phrases := [*phrases, *new.exclude.get(kind, ())]:
            exclude[kind] = tuple(dict.fromkeys(phrases))
    return parts, exclude


def _twins(parts: tuple[Part, ...], world: str) -> tuple[Part, ...]:
    if twins := tuple(filter(None, map(choices.known_parts(world).twin, parts))):
        return twins
    first = parts[0]
    raise AgentchatError(
        f"AircraftVerse has no {first.label} {first.kind}, which you asked for. "
        f"Name one of its own with the conversion, or first let me choose the {first.kind}."
    )
