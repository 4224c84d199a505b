"""Many tuned, sound designs at little cost, for AGENT to learn from."""

import math
from random import Random

import numpy as np

from agentchat.design.conditions import STANDARD, Conditions
from agentchat.design.grammar import REAL
from agentchat.designer import shaping
from agentchat.designer.bounds import Bound
from agentchat.designer.candidate import Candidate
from agentchat.designer.outfitter import Outfitter
from agentchat.designer.ranking import Ranking
from agentchat.designer.request import Request
from agentchat.designer.tuning import STRAIN_COST
from agentchat.flight.world import Flight, World
from agentchat.worlds.workshop import EVERYTHING, Frame, workshop_for

HOVER_RANGE_S = {"real": (120, 4200), "aircraftverse": (30, 2000)}
COMMON_PROPELLERS = 8
WORST_RANK = 400  # taking only the best for each hover time would cost AGENT its variety
MASS_SHARE = 0.5  # of real designs that are sized to a mass as well as to a hover time


def tuned_designs(world: World, random: Random, count: int) -> list[Flight]:
    """Up to `count`, on one random frame in random conditions, for hover times across the whole range."""
    workshop, conditions = workshop_for(world), _conditions(world, random)
    frames = workshop.frames()
    [frame] = random.choices(frames, [_chance(frame) for frame in frames])
    ranking = Ranking(
        workshop, Request({"hover_time_s": Bound(min=0)}, conditions=conditions, world=world.name)
    )
    outfitter = Outfitter(workshop, ranking.request, frame.tree, EVERYTHING, may_shrink=True)
    estimate = outfitter.estimate
    figures = {name: getattr(estimate, name) for name in ranking.figures}
    costs = (
        ranking.of_figures(figures) + estimate.oddness + STRAIN_COST * ranking.strain(figures, estimate.loads)
    )
    hover_s, flights = figures["hover_time_s"], []
    by_hover = np.argsort(hover_s)
    for wanted_s in np.geomspace(*HOVER_RANGE_S[world.name], count) * random.uniform(0.95, 1.05):
        first, last = np.searchsorted(
            hover_s, np.array([wanted_s / 1.02, wanted_s * 1.02], np.float32), sorter=by_hover
        )
        if not len(near := by_hover[first:last]):
            continue
        near_costs = costs[near]
        if world.name == REAL and random.random() < MASS_SHARE:
            log_kg = np.log(figures["mass_kg"][near])
            near_costs = near_costs + 4 * np.abs(log_kg - random.uniform(log_kg.min(), log_kg.max()))
        rank = int(min(len(near), WORST_RANK) ** random.random()) - 1
        tree = outfitter.build(int(near[np.argpartition(near_costs, rank)[rank]]))
        candidate = Candidate(workshop, shaping.packed(world, tree, conditions), conditions)
        if ranking.score(candidate).is_satisfying:
            flights.append(candidate.flight)
    return flights


def _chance(frame: Frame) -> float:
    """Falls with awkwardness, but slowly enough that odd counts and wings come up."""
    figures = frame.figures
    return math.exp(-frame.awkwardness / 5) / (
        1 + max(figures["propellers"] - COMMON_PROPELLERS, 0) + figures["wings"]
    )


def _conditions(world: World, random: Random) -> Conditions:
    given: dict[str, float] = {}
    if random.random() < (0.65 if world.name == REAL else 0.35):
        most_kg = 25 if world.name == REAL else 6
        given["payload_kg"] = float(f"{math.exp(random.uniform(math.log(0.05), math.log(most_kg))):.2g}")
    if random.random() < 0.2:
        given["altitude_m"] = 100.0 * random.randint(3, 50)
    if world.name == REAL:
        if random.random() < 0.15:
            given["temperature_c"] = float(random.randint(-15, 45))
        if random.random() < 0.15:
            given["wind_mps"] = float(random.randint(2, 14))
        if random.random() < 0.1:
            given["reserve"] = random.choice((0.1, 0.15, 0.25, 0.3, 0.4))
    return STANDARD.updated(given)
