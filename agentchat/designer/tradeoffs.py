"""The best designs along a trade between two figures."""

import math
from collections.abc import Sequence
from dataclasses import replace
from random import Random

import numpy as np

from agentchat.design.figures import FIGURES
from agentchat.design.grammar import Tree
from agentchat.designer import solving
from agentchat.designer.bounds import Bound
from agentchat.designer.candidate import Candidate
from agentchat.designer.ranking import Ranking
from agentchat.designer.request import Request
from agentchat.designer.score import log
from agentchat.designer.search import QUICK, Search
from agentchat.errors import AgentchatError
from agentchat.flight.result import Result
from agentchat.flight.world import World
from agentchat.progress import Progress
from agentchat.worlds.workshop import workshop_for

POINTS = 10
LEAST_STEP = 0.01  # designs closer than this in a figure tie in it


def front(
    world: World,
    request: Request,
    between: Sequence[str],
    proposals: list[Tree],
    random: Random,
    progress: Progress,
) -> list[Result]:
    """Finds the best design for each figure, then the best in the first at steps in the second."""
    if request.goals:
        raise AgentchatError(
            "A trade-off pushes both of its figures, so it takes nothing else to maximize or minimize."
        )
    workshop, (first, second) = workshop_for(world), between
    search, plain = Search(workshop, request, random, progress), Ranking(workshop, request)

    def best(figure: str, require: dict[str, Bound]) -> Candidate:
        asked = replace(request, require={**request.require, **require}).bettering(figure)
        return search.run(Ranking(workshop, asked), proposals, QUICK)

    ends = [log(second, best(figure, {}).figure(second)) for figure in (first, second)]
    low, high = request.require.get(second, Bound()).window(second)
    for step in np.linspace(ends[0], ends[1], POINTS)[1:-1]:
        level = min(max(math.exp(step) - math.exp(log(second, 0.0)), low), high)
        best(
            first,
            {
                second: Bound(min=level, max=high)
                if FIGURES[second].more_is_better
                else Bound(min=low, max=level)
            },
        )
    found = _unbeaten([c for c in search.checked.values() if plain.score(c).is_satisfying], between)
    if not found:  # the nearest design, to say why there are none
        return solving.generate(world, request, proposals, 1, random, progress)
    chosen = sorted(_spread(found, between), key=lambda candidate: candidate.figure(first))
    return [request.judged(candidate.result()) for candidate in chosen]


def _merits(candidate: Candidate, between: Sequence[str]) -> list[float]:
    """More is better in each."""
    return [
        log(name, candidate.figure(name)) * (1 if FIGURES[name].more_is_better else -1) for name in between
    ]


def _unbeaten(candidates: list[Candidate], between: Sequence[str]) -> list[Candidate]:
    found: list[Candidate] = []
    for candidate in sorted(
        candidates, key=lambda c: (_merits(c, between), -c.figure("mass_kg")), reverse=True
    ):
        if not found or _merits(candidate, between)[1] > _merits(found[-1], between)[1] + LEAST_STEP:
            found.append(candidate)
    return found


def _spread(along: list[Candidate], between: Sequence[str]) -> list[Candidate]:
    """Drops the most crowded design, never an end, until few enough are left."""
    along = list(along)
    merits = np.array([_merits(candidate, between) for candidate in along])
    places = (np.abs(merits - merits[0]) / (np.ptp(merits, axis=0) + 1e-9)).sum(axis=1)
    while len(along) > POINTS:
        crowded = 1 + int(np.argmin(places[2:] - places[:-2]))
        places = np.delete(places, crowded)
        del along[crowded]
    return along
