"""The flight checks that AGENT saves on hard requests: `python -m benchmarks.checks [MODEL_DIR]`."""

import statistics
import sys
import time
from pathlib import Path
from random import Random

from agentchat.design.grammar import WORLD_NAMES
from agentchat.designer.designer import Designer
from agentchat.designer.examples import tuned_designs
from agentchat.designer.ranking import Ranking
from agentchat.designer.request import Request
from agentchat.designer.search import Search
from agentchat.flight.world import Flight
from agentchat.machine import one_numpy_thread
from agentchat.progress import no_progress
from agentchat.worlds import world_named
from agentchat.worlds.workshop import workshop_for
from benchmarks.measuring import row

SEED, REQUESTS = 2, 50
SIDES = {"mass_kg": "max", "span_mm": "max", "max_speed_mps": "min", "max_distance_m": "min"}
NEAR_BEST = 0.05


def limits(flight: Flight, names: list[str], slack: float) -> dict:
    sides = {name: SIDES.get(name, "min") for name in names}
    return {
        name: {side: flight.figure(name) * (1 - slack if side == "min" else 1 + slack)}
        for name, side in sides.items()
    }


def request_for(flight: Flight, require: dict, **more: str) -> Request:
    """With the design's rotors, wings and conditions."""
    counts = {name: {"target": flight.figure(name)} for name in ("propellers", "wings")}
    arguments = {"require": counts | require, "world": flight.world.name, **flight.conditions.given(), **more}
    return Request.from_arguments(arguments)


def hard_requests(flight: Flight, random: Random) -> dict[str, Request]:
    """One of each kind. A sound design shows that each can be met."""
    others = random.sample(sorted(SIDES), 2)
    names, within = ["hover_time_s", *others], limits(flight, others, NEAR_BEST)
    longest = searched(request_for(flight, within, maximize="hover_time_s"), [], Random(0)).best.flight
    return {
        "three limits, 10% away": request_for(flight, limits(flight, names, 0.1)),
        "three limits, 2% away": request_for(flight, limits(flight, names, 0.02)),
        "three targets": request_for(flight, {name: {"target": flight.figure(name)} for name in names}),
        "near the longest hover": request_for(flight, within | limits(longest, ["hover_time_s"], NEAR_BEST)),
    }


def searched(request: Request, proposals: list, random: Random) -> Search:
    workshop = workshop_for(world_named(request.world))
    search = Search(workshop, request, random, no_progress)
    search.run(Ranking(workshop, request), proposals)
    return search


def effort(requests: list[Request], designer: Designer | None) -> tuple[int, float, float, float]:
    """How many are met; the mean checks until then (all, if never); the share met at once; the CPU ms."""
    searches, started = [], time.process_time()
    for seed, request in enumerate(requests):
        random, world = Random(seed), world_named(request.world)
        proposals = designer.proposals(world, request, random, no_progress) if designer else []
        searches.append(searched(request, proposals, random))
    cpu_ms = 1000 * (time.process_time() - started) / len(requests)
    checks = [search.checks_until_met or len(search.checked) for search in searches]
    met = sum(search.checks_until_met is not None for search in searches)
    return met, statistics.fmean(checks), checks.count(1) / len(checks), cpu_ms


@one_numpy_thread()
def main(model: Path | None) -> None:
    designer = Designer(model)
    row("world", "request", "met", "mean checks", "ratio", "met at the first check", "CPU ms")
    for world in filter(designer.agent().knows, map(world_named, WORLD_NAMES)):
        random, cases = Random(SEED), []
        while len(cases) < REQUESTS:
            if flights := tuned_designs(world, random, 6):
                cases.append(hard_requests(random.choice(flights), random))
        for kind in cases[0]:
            requests = [case[kind] for case in cases]
            alone, helped = effort(requests, None), effort(requests, designer)
            met, checks, at_once, cpu_ms = zip(alone, helped, strict=True)
            row(
                world.name,
                kind,
                "{} → {}".format(*met),
                "{:.1f} → {:.1f}".format(*checks),
                f"{checks[1] / checks[0]:.2f}",
                "{:.0%} → {:.0%}".format(*at_once),
                "{:.0f} → {:.0f}".format(*cpu_ms),
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
