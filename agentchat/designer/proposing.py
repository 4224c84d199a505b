"""Asking AGENT for designs."""

from random import Random

from agentchat.agent.model import Agent
from agentchat.design.grammar import Tree
from agentchat.design.validation import validate
from agentchat.designer.request import Request
from agentchat.designer.shaping import packed
from agentchat.errors import AgentchatError
from agentchat.flight.world import World
from agentchat.parts.records import PART_KINDS
from agentchat.progress import Progress

INSIDE_LIMIT = 0.1  # AGENT is asked for a value this far inside a one-sided limit


def sample(
    agent: Agent,
    world: World,
    request: Request,
    count: int,
    drafts: int,
    random: Random,
    progress: Progress,
    masked: Tree | None = None,
    usual: dict[str, int] | None = None,
) -> list[Tree]:
    """New designs, or completions of `masked`. `usual` holds for figures that the request leaves open."""
    kinds = [kind for kind in PART_KINDS if kind in request.parts or kind in request.exclude]
    parts = {kind: request.allowed(world.catalogue, kind) for kind in kinds}
    asked = ({**(usual or {}), **wishes(request)}, request.conditions, count, random.getrandbits(32), parts)
    if masked is None:
        trees = agent.generate(world, *asked, progress, request.layout, drafts=drafts)
    else:
        trees = agent.fill(world, masked, *asked, progress, drafts=drafts)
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
