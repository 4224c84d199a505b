"""Generating, refining and filling designs: AGENT proposes, and the search checks and tunes."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from agentchat.design.carried import carried_parts
from agentchat.design.grammar import REAL, Tree, world_name
from agentchat.design.tree import masked_paths
from agentchat.designer.request import Request
from agentchat.flight.result import Result
from agentchat.flight.world import World
from agentchat.machine import one_numpy_thread
from agentchat.parts.own import own_parts
from agentchat.progress import Progress, no_progress
from agentchat.worlds import world_named

if TYPE_CHECKING:
    from agentchat.agent.model import Agent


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

    def unused_models(self, name: str) -> list[str]:
        """A sentence for each of the user's own models that can do nothing in that world."""
        world, sentences = world_named(name, self.fit), []
        if self.fit and world.folder != self.fit:
            sentences.append(f"{self.fit} was not used: it is not a fit of the {name} world.")
        if self.model and not self.agent().knows(world):
            sentences.append(f"{self.model} was not used: it was not trained on the {name} world.")
        return sentences

    @one_numpy_thread()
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

    @one_numpy_thread()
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

    @one_numpy_thread()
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

    @one_numpy_thread()
    def tradeoff(
        self, request: Request, between: Sequence[str], random: Random, progress: Progress = no_progress
    ) -> list[Result]:
        """Designs of which none beats another in both figures, in the order of the first figure."""
        from agentchat.designer.tradeoffs import front

        world = self._world_for(request)
        return front(
            world, request, between, self.proposals(world, request, random, progress), random, progress
        )

    @one_numpy_thread()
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
        from agentchat.designer.proposing import raw_samples

        world = self._world_for(request, masked)
        return raw_samples(self.agent(progress), world, request, count, random, progress, masked)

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
        """AGENT's starts for a search; none where it does not know the world."""
        from agentchat.designer.proposing import proposals

        agent = self.agent(progress)
        return proposals(agent, world, request, random, progress, like, masked) if agent.knows(world) else []
