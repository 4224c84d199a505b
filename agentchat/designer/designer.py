"""Generating, refining and filling designs: AGENT proposes, and the search checks and tunes."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from agentchat.design.carried import carried_parts
from agentchat.design.grammar import REAL, Tree, world_name
from agentchat.design.tree import counts, masked_paths
from agentchat.designer.request import Request
from agentchat.errors import AgentchatError
from agentchat.flight.result import Result
from agentchat.flight.world import World
from agentchat.parts.own import own_parts
from agentchat.parts.records import PART_KINDS
from agentchat.progress import Progress, no_progress
from agentchat.worlds import world_named

if TYPE_CHECKING:
    from agentchat.agent.model import Agent

PROPOSALS = 8
TEXT_MODEL_PROPOSALS = 3  # each takes hundreds of tokens, in ten beams
INSIDE_LIMIT = 0.1  # AGENT is asked for a value this far inside a one-sided limit


class Designer:
    """Cheap to make. The search, and so Numba, and AGENT load on first use."""

    def __init__(self, model: Path | None = None, fit: Path | None = None) -> None:
        self.model, self.fit = model, fit
        self._agent: Agent | None = None

    def world(self, name: str | None = None) -> World:
        """With the user's own parts, where it takes them."""
        world = world_named(name, self.fit)
        return world.with_parts(own_parts()) if world.name == REAL else world

    def load_flight_model(self, name: str | None = None, progress: Progress = no_progress) -> None:
        progress("Loading the flight model, which the very first run compiles", None)
        from agentchat.designer import solving

        world = self.world(name)
        solving.generate(world, Request(world=world.name), [], 1, Random(0), no_progress)

    def agent(self, progress: Progress = no_progress) -> "Agent":
        if self._agent is None:
            progress("Loading AGENT", None)
            from agentchat.agent.model import Agent

            self._agent = Agent.load(self.model)
        return self._agent

    def generate(
        self,
        request: Request,
        count: int,
        random: Random,
        progress: Progress = no_progress,
        unlike: Sequence[Tree] = (),
    ) -> list[Result]:
        """Designs that differ from each other. Each is the nearest sound one if the request cannot be met."""
        from agentchat.designer import solving

        request = replace(request, is_step=False, keeps_frame=False)
        world = self._world_for(request)
        proposals = self.proposals(world, request, random, progress)
        return solving.generate(world, request, proposals, count, random, progress, unlike)

    def refine(
        self, tree: Tree, request: Request, random: Random, progress: Progress = no_progress
    ) -> Result:
        """A sound design that meets the request, in its world, and is as near to `tree` as can be found."""
        from agentchat.designer import solving
        from agentchat.designer.converting import converted

        world = self._world_for(request, tree)
        tree = converted(tree, world, request.conditions)
        proposals = [] if request.keeps_frame else self.proposals(world, request, random, progress, like=tree)
        result = solving.refine(world, request, tree, proposals, random, progress)
        return replace(result, design=result.design | {k: v for k, v in tree.items() if isinstance(v, str)})

    def fill(
        self,
        tree: Tree,
        request: Request,
        random: Random,
        progress: Progress = no_progress,
        unlike: Tree | None = None,
    ) -> Result:
        """The best completion found. What is given never changes, so it may not be sound."""
        from agentchat.designer import solving

        if request.world != world_name(tree):
            request = replace(request, world=world_name(tree), parts={}, layout=None)
        world = self._world_for(request, tree)
        if not masked_paths(tree):
            return request.judged(world.evaluate(tree, request.conditions))
        proposals = self.proposals(world, request, random, progress, masked=tree)
        return solving.fill(world, request, tree, proposals, random, progress, unlike)

    def tradeoff(
        self, request: Request, between: Sequence[str], random: Random, progress: Progress = no_progress
    ) -> list[Result]:
        """Designs of which none beats another in both figures, in the order of the first figure."""
        from agentchat.designer.tradeoffs import front

        world = self._world_for(request)
        return front(
            world, request, between, self.proposals(world, request, random, progress), random, progress
        )

    def explain(
        self,
        request: Request,
        result: Result,
        random: Random,
        progress: Progress = no_progress,
        may_redesign: bool = True,
        is_brief: bool = False,
    ) -> list[str]:
        """A sentence on each way in which a proposal is less than was asked for.

        `may_redesign` is false for a filled tree, whose given values had to stay. `is_brief` leaves out the
        search for what stands in the way, as for the second of several designs.
        """
        from agentchat.designer.shortfall import explain

        world = self._world_for(request, result.design)
        return explain(world, request, result, random, progress, may_redesign, is_brief)

    def sample(
        self,
        request: Request,
        count: int,
        random: Random,
        progress: Progress = no_progress,
        masked: Tree | None = None,
    ) -> list[Tree]:
        """AGENT's own designs, or its completions of `masked`: unchecked and untuned."""
        world = self._world_for(request, masked)
        return self._sample(world, request, _wishes(request), count, random, progress, masked, is_raw=True)

    def _world_for(self, request: Request, tree: Tree | None = None) -> World:
        world = self.world(request.world)
        carried = carried_parts(tree) if tree and world.name == REAL else []
        return world.with_parts([*carried, *(part for parts in request.parts.values() for part in parts)])

    def proposals(
        self,
        world: World,
        request: Request,
        random: Random,
        progress: Progress,
        like: Tree | None = None,
        masked: Tree | None = None,
    ) -> list[Tree]:
        agent = self.agent(progress)
        if not agent.knows(world):
            return []
        wishes = (counts(like) if like and not request.layout else {}) | _wishes(request)
        count = PROPOSALS if agent.is_compact else TEXT_MODEL_PROPOSALS
        return self._sample(world, request, wishes, count, random, progress, masked)

    def _sample(
        self,
        world: World,
        request: Request,
        wishes: dict[str, float],
        count: int,
        random: Random,
        progress: Progress,
        masked: Tree | None,
        is_raw: bool = False,
    ) -> list[Tree]:
        from agentchat.agent.model import FEW_DRAFTS, MANY_DRAFTS
        from agentchat.design.validation import validate
        from agentchat.designer.shaping import packed

        kinds = [kind for kind in PART_KINDS if kind in request.parts or kind in request.exclude]
        parts = {kind: request.allowed(world.catalogue, kind) for kind in kinds}
        agent, arguments = (
            self.agent(progress),
            (wishes, request.conditions, count, random.getrandbits(32), parts, progress),
        )
        drafts = MANY_DRAFTS if is_raw else FEW_DRAFTS
        if masked is None:
            trees = agent.generate(world, *arguments, request.layout, drafts=drafts)
        else:
            trees = agent.fill(world, masked, *arguments, drafts=drafts)
        try:
            return [
                packed(world, validate(tree, catalogue=world.catalogue), request.conditions) for tree in trees
            ]
        except AgentchatError as error:
            raise AgentchatError(f"Filling the masks makes the tree too large: {error}") from None


def _wishes(request: Request) -> dict[str, float]:
    """One value for each figure, which is all that AGENT can be asked for."""
    wishes: dict[str, float] = {}
    for figure, bound in request.require.items():
        low, high = bound.window(figure)
        if figure in ("propellers", "wings"):
            wishes[figure] = min(max(low + low % 2, 4 if figure == "propellers" else 0), high)
        elif figure == "motor_out":
            wishes[figure] = low
        elif bound.target is not None or (bound.min and bound.max):
            wishes[figure] = (low + high) / 2
        else:
            wishes[figure] = low * (1 + INSIDE_LIMIT) if bound.max is None else high * (1 - INSIDE_LIMIT)
    return wishes
