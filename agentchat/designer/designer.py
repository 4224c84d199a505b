"""Generating, refining and filling designs: AGENT proposes, and the search checks and tunes."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from agentchat import flight
from agentchat.design.grammar import Tree
from agentchat.design.tree import masked_paths, replaced
from agentchat.designer.request import Request
from agentchat.errors import AgentchatError
from agentchat.flight.result import Result
from agentchat.progress import Progress, no_progress

if TYPE_CHECKING:
    from agentchat.agent.model import Agent

PROPOSALS = 16
TEXT_MODEL_PROPOSALS = 3  # each takes hundreds of tokens, in ten beams
INSIDE_LIMIT = 0.1  # AGENT is asked for a value this far inside a one-sided limit


class Designer:
    """Cheap to make. The search, and so Numba, and AGENT, and so torch, load on first use."""

    def __init__(self, model: Path | None = None) -> None:
        self.model = model
        self._agent: Agent | None = None

    def load_flight_model(self, progress: Progress = no_progress) -> None:
        progress("Loading the flight model, which the very first run compiles", None)
        from agentchat.designer.frames import standard_frames

        flight.evaluate(standard_frames()[4, 0][0].tree())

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
        from agentchat.designer.cost import Cost
        from agentchat.designer.search import nearest_sound

        proposals = self.sample(request, self._proposal_count(progress), random, progress)
        results: list[Result] = []
        for _ in range(count):
            cost = Cost(request, others=(*unlike, *(result.design for result in results)))
            results.append(nearest_sound(cost, proposals, random, progress))
        return results

    def refine(
        self, tree: Tree, request: Request, random: Random, progress: Progress = no_progress
    ) -> Result:
        """A sound design that meets the request and is as near to `tree` as the search can find."""
        from agentchat.designer.cost import Cost
        from agentchat.designer.search import nearest_sound

        origin = flight.evaluate(tree, request.payload_kg)
        counts = {
            name: origin.scores[name] for name in ("propellers", "wings") if name not in request.require
        }
        cost = Cost(request, origin)
        proposals = self.agent(progress).generate(
            counts | _wishes(request),
            self._proposal_count(progress),
            random.getrandbits(32),
            request.parts,
            progress,
        )
        result = nearest_sound(cost, proposals, random, progress)
        return replace(
            result, design={**tree, **{k: v for k, v in result.design.items() if isinstance(v, dict)}}
        )

    def fill(
        self,
        tree: Tree,
        request: Request,
        random: Random,
        progress: Progress = no_progress,
        unlike: Tree | None = None,
    ) -> Result:
        """The best completion found. What is given never changes, so it may not be sound."""
        from agentchat.designer.cost import Cost
        from agentchat.designer.search import Search, standard_starts
        from agentchat.designer.shaping import Freedom

        freedom = Freedom(tuple(masked_paths(tree)))
        if not freedom.paths:
            return request.judged(flight.evaluate(tree, request.payload_kg))
        cost = Cost(request, others=(unlike,) if unlike else ())
        proposals = self.sample(request, self._proposal_count(progress), random, progress, masked=tree)
        hubs = [frame["hub"] for frame in standard_starts(cost)] if freedom.covers(("hub",)) else []
        frames = [replaced(proposals[0], [(("hub",), hub)]) for hub in hubs]
        return Search(cost, random, progress, freedom).run(proposals, frames)

    def sample(
        self,
        request: Request,
        count: int,
        random: Random,
        progress: Progress = no_progress,
        masked: Tree | None = None,
    ) -> list[Tree]:
        """AGENT's own designs, or its completions of `masked`: unranked and untuned."""
        from agentchat.design.validation import validate

        agent, arguments = (
            self.agent(progress),
            (_wishes(request), count, random.getrandbits(32), request.parts, progress),
        )
        trees = agent.generate(*arguments) if masked is None else agent.fill(masked, *arguments)
        try:
            return [validate(tree) for tree in trees]
        except AgentchatError as error:
            raise AgentchatError(f"Filling the masks makes the tree too large: {error}") from None

    def _proposal_count(self, progress: Progress) -> int:
        return PROPOSALS if self.agent(progress).is_compact else TEXT_MODEL_PROPOSALS


def _wishes(request: Request) -> dict[str, float]:
    """One value for each figure, which is all that AGENT can be asked for."""
    wishes = {}
    for figure, bound in request.require.items():
        low, high = bound.window(figure)
        if figure in ("propellers", "wings"):
            wishes[figure] = min(max(low + low % 2, 4 if figure == "propellers" else 0), high)
        elif bound.target is not None or (bound.min and bound.max):
            wishes[figure] = (low + high) / 2
        else:
            wishes[figure] = low * (1 + INSIDE_LIMIT) if bound.max is None else high * (1 - INSIDE_LIMIT)
    return wishes
