"""What AGENT does alone: `python -m benchmarks.agent [MODEL_DIR]`."""

import json
import statistics
import sys
import time
from pathlib import Path
from random import Random

from agentchat.agent.judge.choosing import Choosing
from agentchat.agent.model import RAW_DRAFTS, Agent
from agentchat.design.conditions import STANDARD, Conditions
from agentchat.design.grammar import AIRCRAFTVERSE, REAL, WORLD_NAMES
from agentchat.design.tree import battery_name, parts_used
from agentchat.flight.world import World
from agentchat.worlds import world_named
from benchmarks.measuring import row

SEED = 3
REQUESTS, SAMPLES_A_REQUEST = 100, 10
HOVER_RANGE_S = {AIRCRAFTVERSE: (60, 900), REAL: (300, 2100)}
LOADED_SHARE, MOST_PAYLOAD_KG = 0.3, 2.0


def raw_samples(agent: Agent, world: World, drafts: int) -> None:
    """4 to 8 rotors and a hover time, some with a payload. The flight model only scores the samples."""
    random, flights, errors, distinct = Random(SEED), [], [], 0
    for seed in range(REQUESTS):
        low, high = HOVER_RANGE_S[world.name]
        wishes = {"propellers": random.randint(4, 8), "hover_time_s": low * (high / low) ** random.random()}
        payload_kg = random.uniform(0.1, MOST_PAYLOAD_KG)
        conditions = Conditions(payload_kg) if random.random() < LOADED_SHARE else STANDARD
        trees = agent.generate(world, wishes, conditions, SAMPLES_A_REQUEST, seed, choosing=Choosing(drafts))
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
        cpu_ms(lambda: agent.generate(world, wishes, STANDARD, 16, seed=0, choosing=Choosing(RAW_DRAFTS))),
        cpu_ms(lambda: agent.evaluate(world, trees[:1])),
        cpu_ms(lambda: agent.evaluate(world, trees)),
    )


def main(model: Path | None) -> None:
    agent = Agent.load(model)
    worlds = [world for world in map(world_named, WORLD_NAMES) if agent.knows(world)]
    row("world", "drafts a sample", "sound", "median hover error", "distinct", "distinct powertrains")
    for world in worlds:
        for drafts in (1, RAW_DRAFTS):
            raw_samples(agent, world, drafts)
    row("world", "load", "16 drafts", "16 raw samples", "evaluate 1", "evaluate 100")
    for world in worlds:
        speed(model, world)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
