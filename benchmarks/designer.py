"""Random requests: how fast and how often they are met, and what AGENT's proposals buy."""

import math
import statistics
import time
from collections.abc import Callable
from random import Random

import click

import agentchat
from agentchat import api, flight
from agentchat.design.grammar import BODY, Tree
from agentchat.design.sampling import sample_tree
from agentchat.design.tree import replaced
from agentchat.designer.cost import Cost
from agentchat.designer.editing import with_masks
from agentchat.designer.request import Bound, Request
from agentchat.designer.search import Search, standard_starts
from agentchat.designer.soundness import LEAST_P_FLIES, faults
from agentchat.progress import no_progress
from benchmarks.measuring import row

BUDGET_S = 0.3


def hover_request(random: Random) -> dict[str, float]:
    return {"propellers": random.randint(4, 8), "hover_time_s": round(math.exp(random.uniform(3.9, 7.38)))}


def mixed_request(random: Random) -> dict:
    """Some cannot be met."""
    require: dict = hover_request(random)
    extras = {
        "mass_kg": {"max": round(2 + require["hover_time_s"] / 300 + random.uniform(0, 2), 1)},
        "max_speed_mps": {"min": random.randint(15, 35)},
        "max_distance_m": {"min": round(require["hover_time_s"] * random.uniform(8, 16))},
        "span_mm": {"max": random.randint(900, 2000)},
        "wings": {"min": 1},
    }
    require |= {name: extras[name] for name in random.sample(list(extras), random.randint(0, 2))}
    return {"require": require, "payload_kg": 0 if "mass_kg" in require else random.choice((0, 0, 0.5, 2))}


def is_good(result: agentchat.Result) -> bool:
    return not faults(result) and result.p_flies >= LEAST_P_FLIES


def requests(count: int) -> None:
    random, seconds, results = Random(1), [], []
    for seed in range(count):
        started = time.perf_counter()
        results += agentchat.generate(**mixed_request(random), seed=seed)
        seconds.append(time.perf_counter() - started)
    print(
        f"{count} requests: median {statistics.median(seconds):.2f} s, longest {max(seconds):.2f} s;", end=" "
    )
    print(f"{sum(map(is_good, results))} sound, {sum(not result.unmet for result in results)} fully met")
    masked = []
    for result in filter(is_good, results[: count // 3]):
        redo = random.choice(("motor", "propeller", "battery", "arms", "hub", "body"))
        place = {"hub": ("hub",), "body": (BODY.key,)}.get(redo)
        masked.append(replaced(result.design, [(place, "?")]) if place else with_masks(result.design, redo))
    sound = sum(not faults(agentchat.fill(tree, seed=0)) for tree in masked)
    print(f"{len(masked)} fills of sound designs: {sound} sound")


def raw_samples(count: int) -> None:
    random = Random(2)
    asked = [hover_request(random) for _ in range(count)]
    pairs = [
        (a, result)
        for seed, a in enumerate(asked)
        for result in agentchat.generate(a, count=10, raw=True, seed=seed)
    ]
    right = statistics.fmean(result.scores["propellers"] == a["propellers"] for a, result in pairs)
    error = statistics.median(
        abs(result.scores["hover_time_s"] / a["hover_time_s"] - 1) for a, result in pairs
    )
    fly, sound = (statistics.fmean(test(r) for _, r in pairs) for test in (lambda r: r.flies, is_good))
    distinct = len({repr(result.design) for _, result in pairs}) / len(pairs)
    print(f"{len(pairs)} raw samples: {right:.1%} right count, {fly:.1%} fly, {sound:.1%} sound,", end=" ")
    print(f"{distinct:.1%} distinct, median hover error {error:.1%}")


def proposals(count: int) -> None:
    designer = api.designer(None)
    sources: dict[str, Callable[[Request, Random], list[Tree]]] = {
        "AGENT": lambda request, random: designer.sample(request, 16, random),
        "random grammar samples": lambda request, random: [sample_tree(random) for _ in range(16)],
    }
    row("proposals", "checked", "best is sound, within 10%", "met after tuning", "with standard frames too")
    for name, propose in sources.items():
        random, checked, near, tuned, framed = Random(3), 0, 0, 0, 0
        for seed in range(count):
            asked = hover_request(random)
            cost, draws = (
                Cost(Request({figure: Bound(value) for figure, value in asked.items()})),
                Random(seed),
            )
            search, deadline = Search(cost, draws, no_progress), time.perf_counter() + BUDGET_S
            while time.perf_counter() < deadline:
                for tree in propose(cost.request, draws):
                    search.check(tree)
            found = [candidate.result for candidate in sorted(search.checked.values(), key=lambda c: c.cost)]
            checked += len(found)
            near += any(
                is_good(r)
                and r.scores["propellers"] == asked["propellers"]
                and abs(r.scores["hover_time_s"] / asked["hover_time_s"] - 1) <= 0.1
                for r in found
            )
            best = [result.design for result in found[:16]]
            alone, helped = (
                Search(cost, Random(seed), no_progress).run(best, f) for f in ([], standard_starts(cost))
            )
            tuned, framed = (
                tuned + (is_good(alone) and not alone.unmet),
                framed + (is_good(helped) and not helped.unmet),
            )
        row(name, checked // count, *(f"{met / count:.0%}" for met in (near, tuned, framed)))


@click.command(help=__doc__)
@click.option("--count", default=300, show_default=True)
def main(count: int) -> None:
    flight.evaluate(agentchat.generate(seed=0)[0].design)
    requests(count)
    raw_samples(count // 3)
    proposals(count // 6)


if __name__ == "__main__":
    main()
