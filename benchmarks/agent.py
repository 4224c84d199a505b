"""What AGENT does alone, and what it saves the search: `python -m benchmarks.agent [MODEL_DIR]`."""

import json
import statistics
import sys
import time
from pathlib import Path
from random import Random

from agentchat.agent.model import MANY_DRAFTS, Agent
from agentchat.design.conditions import STANDARD, Conditions
from agentchat.design.grammar import AIRCRAFTVERSE, REAL, WORLD_NAMES
from agentchat.design.tree import battery_name, parts_used
from agentchat.designer.designer import Designer
from agentchat.designer.examples import tuned_designs
from agentchat.designer.ranking import Ranking
from agentchat.designer.request import Request
from agentchat.designer.search import Search
from agentchat.flight.world import Flight, World
from agentchat.progress import no_progress
from agentchat.worlds import world_named
from agentchat.worlds.workshop import EVERYTHING, workshop_for
from benchmarks.measuring import row

REQUESTS, SAMPLES_A_REQUEST, HARD_REQUESTS = 40, 10, 30
HOVER_RANGE_S = {AIRCRAFTVERSE: (60, 900), REAL: (300, 2100)}
LOADED_SHARE, MOST_PAYLOAD_KG = 0.3, 2.0
SLACK = 0.1  # between a hard request's limits and the design that shows that it can be met
LIMITS = {"mass_kg": "max", "span_mm": "max", "max_speed_mps": "min", "max_distance_m": "min"}


def raw_samples(agent: Agent, world: World, drafts: int) -> None:
    """4 to 8 rotors and a hover time, some with a payload. The flight model only scores the samples."""
    random, flights, errors, distinct = Random(1), [], [], 0
    for seed in range(REQUESTS):
        low, high = HOVER_RANGE_S[world.name]
        wishes = {"propellers": random.randint(4, 8), "hover_time_s": low * (high / low) ** random.random()}
        payload_kg = random.uniform(0.1, MOST_PAYLOAD_KG)
        conditions = Conditions(payload_kg) if random.random() < LOADED_SHARE else STANDARD
        trees = agent.generate(world, wishes, conditions, SAMPLES_A_REQUEST, seed, drafts=drafts)
        distinct += len(set(map(json.dumps, trees)))
        flights += (flown := [world.fly(tree, conditions) for tree in trees])
        errors += [abs(flight.figure("hover_time_s") / wishes["hover_time_s"] - 1) for flight in flown]
    powertrains = {
        (*parts_used(f.tree, "motor"), *parts_used(f.tree, "propeller"), battery_name(f.tree))
        for f in flights
    }
    sound = statistics.fmean(not flight.faults for flight in flights)
    shares = sound, statistics.median(errors), distinct / len(flights), len(powertrains) / len(flights)
    row(world.name, drafts, *(f"{share:.1%}" for share in shares))


def hard_request(flight: Flight, random: Random) -> Request:
    """Its rotors and wings, and three limits that it meets."""
    require = {name: {"target": flight.figure(name)} for name in ("propellers", "wings")}
    for name, side in [("hover_time_s", "min"), *random.sample(sorted(LIMITS.items()), 2)]:
        require[name] = {side: flight.figure(name) * (1 - SLACK if side == "min" else 1 + SLACK)}
    return Request.from_arguments(
        {"require": require, "world": flight.world.name, **flight.conditions.given()}
    )


def checks_needed(designer: Designer, world: World) -> None:
    """Flight checks until the first sound design that meets the request; all of them, if none does."""
    random, workshop, requests = Random(2), workshop_for(world), []
    while len(requests) < HARD_REQUESTS:
        if flights := tuned_designs(world, random, 6):
            requests.append(hard_request(random.choice(flights), random))
    for label in ("standard frames alone", "with AGENT"):
        checks, met = [], 0
        for seed, request in enumerate(requests):
            random = Random(seed)
            proposals = (
                designer.proposals(world, request, random, no_progress) if label == "with AGENT" else []
            )
            search = Search(workshop, request, random, no_progress, EVERYTHING)
            search.run(Ranking(workshop, request), proposals)
            checks.append(search.checks_until_met or len(search.checked))
            met += search.checks_until_met is not None
        row(
            world.name,
            label,
            f"{met} of {len(requests)}",
            statistics.median(checks),
            f"{statistics.fmean(checks):.1f}",
        )


def speed(model: Path | None, world: World) -> None:
    def cpu_ms(work) -> str:
        times = []
        for _ in range(7):
            started = time.process_time()
            work()
            times.append(time.process_time() - started)
        return f"{1000 * statistics.median(times):.0f} ms"

    agent, wishes = Agent.load(model), {"propellers": 6, "hover_time_s": 600}
    trees = agent.generate(world, wishes, STANDARD, 100, seed=0)
    row(
        world.name,
        cpu_ms(lambda: Agent.load(model)),
        cpu_ms(lambda: agent.generate(world, wishes, STANDARD, 16, seed=0)),
        cpu_ms(lambda: agent.generate(world, wishes, STANDARD, 16, seed=0, drafts=MANY_DRAFTS)),
        cpu_ms(lambda: agent.evaluate(world, trees[:1])),
        cpu_ms(lambda: agent.evaluate(world, trees)),
    )


def main(model: Path | None) -> None:
    designer = Designer(model)
    agent = designer.agent()
    worlds = [world for world in map(world_named, WORLD_NAMES) if agent.knows(world)]
    row("world", "drafts a sample", "sound", "median hover error", "distinct", "distinct powertrains")
    for world in worlds:
        for drafts in (1, MANY_DRAFTS):
            raw_samples(agent, world, drafts)
    row("world", "search", "met", "median checks", "mean checks")
    for world in worlds:
        checks_needed(designer, world)
    row("world", "load", "16 proposals", "16 raw samples", "evaluate 1", "evaluate 100")
    for world in worlds:
        speed(model, world)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
