"""Asking AGENT for designs."""

import math
from random import Random

from agentchat.agent.judge.choosing import Choosing
from agentchat.agent.model import RAW_DRAFTS, Agent
from agentchat.design.grammar import Tree
from agentchat.design.tree import counts
from agentchat.design.validation import validate
from agentchat.designer.precedents import COUNTS
from agentchat.designer.request import Request
from agentchat.designer.shaping import packed
from agentchat.errors import AgentchatError
from agentchat.flight.world import World
from agentchat.parts.records import PART_KINDS
from agentchat.progress import Progress
from agentchat.worlds.workshop import workshop_for

PROPOSALS = 8
TEXT_MODEL_PROPOSALS = 3  # each takes hundreds of tokens, in ten beams
DRAFTS, DRAFTS_IF_HARD = 2, 6  # for each proposal
HARD_LIMITS = 3
INSIDE_LIMIT = 0.1  # AGENT is asked for a value this far inside a one-sided limit


def raw_samples(
    agent: Agent,
    world: World,
    request: Request,
    count: int,
    random: Random,
    progress: Progress,
    masked: Tree | None,
) -> list[Tree]:
    """New designs, or completions of `masked`."""
    choosing = Choosing(RAW_DRAFTS, _windows(request))
    return _samples(agent, world, request, wishes(request), count, choosing, random, progress, masked)


def proposals(
    agent: Agent,
    world: World,
    request: Request,
    random: Random,
    progress: Progress,
    like: Tree | None,
    masked: Tree | None,
) -> list[Tree]:
    """Starts for a search. A new design that the judge expects to miss is not worth a check."""
    usual = counts(like) if like and not request.layout and not request.wants_wings else {}
    least_thrust = {"thrust_to_weight": (workshop_for(world).least_thrust_to_weight, math.inf)}
    is_hard = len(request.require.keys() - COUNTS) >= HARD_LIMITS
    choosing = Choosing(
        drafts=DRAFTS_IF_HARD if is_hard else DRAFTS,
        windows=least_thrust | _windows(request),
        is_strict=masked is None,
    )
    count = PROPOSALS if agent.is_compact else TEXT_MODEL_PROPOSALS
    return _samples(
        agent, world, request, {**usual, **wishes(request)}, count, choosing, random, progress, masked
    )


def _windows(request: Request) -> dict[str, tuple[float, float]]:
    return {figure: request.window(figure) for figure in request.require}


def _samples(
    agent: Agent,
    world: World,
    request: Request,
    figures: dict[str, float],
    count: int,
    choosing: Choosing,
    random: Random,
    progress: Progress,
    masked: Tree | None,
) -> list[Tree]:
    kinds = [kind for kind in PART_KINDS if kind in request.parts or kind in request.exclude]
    parts = {kind: request.allowed(world.catalogue, kind) for kind in kinds}
    asked = (figures, request.conditions, count, random.getrandbits(32), parts)
    if masked is None:
        trees = agent.generate(world, *asked, progress, request.layout, choosing=choosing)
    else:
        trees = agent.fill(world, masked, *asked, progress, choosing=choosing)
    try:
        checked = [validate(tree, catalogue=world.catalogue) for tree in trees]
    except AgentchatError as error:
        raise AgentchatError(f"Filling the masks makes the tree too large: {error}") from None
    return [packed(world, tree, request.conditions) for tree in checked]


def wishes(request: Request) -> dict[str, float]:
    """One value for each figure, which is all that AGENT can be asked for."""
    found = {}
    for figure, bound in request.require.items():
        low, high = bound.window(figure)
        if figure in ("propellers", "wings"):
            found[figure] = min(max(low + low % 2, 4 if figure == "propellers" else 0), high)
        elif figure == "motor_out":
            found[figure] = low
        elif bound.target is not None or (bound.min and bound.max):
            found[figure] = (low + high) / 2
        else:
            found[figure] = low * (1 + INSIDE_LIMIT) if bound.max is None else high * (1 - INSIDE_LIMIT)
    return found
