"""Rejection sampling: draw trees from the grammar, and keep those expected to hover."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from agentchat import flight
from agentchat.design.grammar import Tree
from agentchat.design.sampling import sample_tree
from agentchat.flight.result import Result
from agentchat.machine import in_parallel

CHUNK = 500
LEAST_P_FLIES = 0.7
Chunk = tuple[str, int]  # a seed and a count


def screen(
    count: int, name: str, seed: int | None, folder: Path | None = None
) -> Iterator[tuple[int, list[Result]]]:
    """For each chunk of samples, its size and the flight model's results for the designs kept."""
    seed = Random(seed).getrandbits(32)
    chunks = ((f"{seed} {start}", min(CHUNK, count - start)) for start in range(0, count, CHUNK))
    if name == "flight":
        yield from in_parallel(_by_flight_model, chunks)
        return
    from agentchat.screener.network import Screener

    screener = Screener.load(folder)
    for chunk in chunks:
        trees = _sampled(chunk)
        kept = [
            tree
            for tree, chance in zip(trees, screener.chances(trees), strict=True)
            if chance >= screener.threshold
        ]
        yield len(trees), [flight.evaluate(tree) for tree in kept]


def _sampled(chunk: Chunk) -> list[Tree]:
    random = Random(chunk[0])
    return [sample_tree(random) for _ in range(chunk[1])]


def _by_flight_model(chunk: Chunk) -> tuple[int, list[Result]]:
    results = (flight.evaluate(tree) for tree in _sampled(chunk) if flight.check_hover(tree).hovers)
    return chunk[1], [result for result in results if result.flies and result.p_flies >= LEAST_P_FLIES]
