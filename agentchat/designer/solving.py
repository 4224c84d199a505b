"""The searches behind generating, refining and filling, given AGENT's proposals."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from agentchat.design.carried import KINDS_OF_FIELDS
from agentchat.design.grammar import BODY, MASK, REAL, Child, Tree, types_with_keys
from agentchat.design.tree import masked_paths, replaced, show_path, slots
from agentchat.designer import shaping
from agentchat.designer.candidate import Candidate
from agentchat.designer.ranking import Ranking
from agentchat.designer.request import Request
from agentchat.designer.search import QUICK, Search
from agentchat.errors import AgentchatError
from agentchat.flight.result import Result
from agentchat.flight.world import World
from agentchat.progress import Progress
from agentchat.worlds.workshop import EVERYTHING, Freedom, Workshop, workshop_for


def generate(
    world: World,
    request: Request,
    proposals: list[Tree],
    count: int,
    random: Random,
    progress: Progress,
    unlike: Sequence[Tree] = (),
) -> list[Result]:
    ranking = Ranking(workshop_for(world), request, others=tuple(unlike))
    search, found = _nearest_sound(ranking, proposals, EVERYTHING, random, progress)
    results = [found.result()]
    while len(results) < count:
        was_satisfied = search.is_satisfied
        ranking = replace(search.ranking, others=(*search.ranking.others, found.tree))
        found = search.run(ranking, proposals, QUICK)
        if was_satisfied and (not search.is_satisfied or found.tree in ranking.others):
            found = search.run(ranking, proposals)
        results.append(found.result())
    return [request.judged(result) for result in results]


def refine(
    world: World, request: Request, tree: Tree, proposals: list[Tree], random: Random, progress: Progress
) -> Result:
    workshop, freedom = workshop_for(world), EVERYTHING
    origin = Candidate(workshop, shaping.bare(tree), request.conditions)
    if request.keeps_frame:
        freedom = Freedom(
            ((BODY.key,), *(slot.path for slot in slots(tree) if slot.field in KINDS_OF_FIELDS))
        )
    as_designed = world.fly(tree) if world.name == REAL else origin.flight
    ranking = Ranking(workshop, request, origin, had_hover_s=as_designed.figure("hover_time_s"))
    wings = origin.figure("wings")
    gains_or_loses_wing = request.window("wings")[1] == 0 if wings else request.wants_wings
    if world.name == REAL and gains_or_loses_wing and freedom is EVERYTHING:
        ranking = Ranking(workshop, request)  # another aircraft, on which the old parts would get in the way
    _, found = _nearest_sound(ranking, proposals, freedom, random, progress)
    return request.judged(found.result())


def fill(
    world: World,
    request: Request,
    masked: Tree,
    proposals: list[Tree],
    random: Random,
    progress: Progress,
    unlike: Tree | None,
) -> Result:
    workshop = workshop_for(world)
    search = Search(workshop, request, random, progress, Freedom(tuple(masked_paths(masked))))
    ranking = Ranking(workshop, request, others=(unlike,) if unlike else ())
    return request.judged(search.run(ranking, proposals or [_completed(workshop, masked)]).result())


def _nearest_sound(
    ranking: Ranking, proposals: list[Tree], freedom: Freedom, random: Random, progress: Progress
) -> tuple[Search, Candidate]:
    """If nothing sound has the parts, lifts the payload or stands the wind, those give way."""
    first = None
    for request in (ranking.request, *_lesser(ranking.request)):
        search = Search(ranking.workshop, request, random, progress, freedom)
        found = search.run(replace(ranking, request=request), proposals)
        if (
            not found.flight.faults
            and found.figure("thrust_to_weight") >= search.ranking.least_thrust_to_weight
        ):
            return search, found
        first = first or (search, found)
    assert first is not None
    return first


def _lesser(request: Request) -> list[Request]:
    """Without each named part in turn, then all; then in calm air, or unloaded, but as able as can be."""
    requests = [request.without_parts(kind) for kind in request.parts]
    if len(request.parts) > 1:
        requests.append(replace(request, parts={}))
    for condition, figure in (("wind_mps", "max_speed_mps"), ("payload_kg", "max_payload_kg")):
        if getattr(request.conditions, condition):
            conditions = request.conditions.updated({condition: 0.0})
            ablest = replace(request, conditions=conditions, maximize=figure, minimize=None, is_step=False)
            requests += [ablest, replace(ablest, parts={})] if request.parts else [ablest]
    return requests


def _completed(workshop: Workshop, masked: Tree) -> Tree:
    """With a standard frame's values in place of the masks, for when AGENT does not know the world."""
    frames = sorted(workshop.frames(), key=lambda frame: frame.awkwardness)
    donors = {slot.field: slot.value for frame in frames[::-1] for slot in slots(frame.tree)}
    changes = []
    for path, field, value, _ in slots(masked):
        if value == MASK:
            if field not in donors:
                raise AgentchatError(
                    f"This AGENT model does not know the real world, so {show_path(path)} must be given."
                )
            changes.append((path, donors[field]))
        elif isinstance(field, Child) and value["node_type"] == MASK:
            types = types_with_keys(field.kind, value)
            usual = [node for frame in frames for node in shaping.skeleton(frame.tree) if node in types]
            changes.append(((*path, "node_type"), (usual or types)[0]))
    return replaced(masked, changes)
