"""Rejection sampling: draw trees from the grammar, and keep those that the simulator is expected to hover."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

from agentchat.design.grammar import AIRCRAFTVERSE, Tree
from agentchat.design.sampling import sample_tree
from agentchat.flight.result import Result
from agentchat.machine import in_parallel
from agentchat.worlds import world_named

CHUNK = 500
LEAST_P_FLIES = 0.7
Chunk = tuple[str, int, Path | None]  # a seed, a count, and a refitted flight model


def screen(
    count: int, name: str, seed: int | None, folder: Path | None = None, fit: Path | None = None
) -> Iterator[tuple[int, list[Result]]]:
    """For each chunk of samples, its size and the flight model's results for the designs kept."""
    seed = Random(seed).getrandbits(32)
    chunks = ((f"{seed} {start}", min(CHUNK, count - start), fit) for start in range(0, count, CHUNK))
    if name == "flight":
        yield from in_parallel(_by_flight_model, chunks)
        return
    from agentchat.screener.network import Screener

    screener, world = Screener.load(folder), world_named(AIRCRAFTVERSE, fit)
    for chunk in chunks:
        trees = _sampled(chunk)
        chances = zip(trees, screener.chances(trees), strict=True)
        yield len(trees), [world.evaluate(tree) for tree, chance in chances if chance >= screener.threshold]


def may_hover(flight: Any) -> bool:
    """Whether a simulator's flight finds a hover trim, which is far quicker to tell than whether it flies."""
    return bool(flight.envelope.hover["residual"] < 1)


def _sampled(chunk: Chunk) -> list[Tree]:
    seed, count, _ = chunk
    random = Random(seed)
    return [sample_tree(random) for _ in range(count)]


def _by_flight_model(chunk: Chunk) -> tuple[int, list[Result]]:
    _, count, fit = chunk
    flights = filter(may_hover, map(world_named(AIRCRAFTVERSE, fit).fly, _sampled(chunk)))
    return count, [flight.result() for flight in flights if flight.flies and flight.p_flies >= LEAST_P_FLIES]
