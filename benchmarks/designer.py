"""How fast and how often requests are met in each world, and one hexacopter beside FAST-UAV's."""

import math
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from random import Random

import click

import agentchat
from agentchat.design.grammar import REAL, WORLD_NAMES
from benchmarks.measuring import command, row

# Each job's rotors, payload in kg and minutes of hover, and about what aircraft that are sold for it weigh.
JOBS = [
    (4, 0, 5, 0.1),
    (4, 0, 25, 0.25),
    (4, 0.15, 4, 0.8),
    (4, 0, 35, 0.92),
    (4, 0.3, 35, 3.8),
    (4, 1.6, 24, 6.2),
    (4, 2.7, 30, 9),
    (8, 3, 15, 11),
    (6, 5.5, 16, 15.5),
    (4, 10, 9, 25),
    (4, 15.9, 10, 35),
    (4, 30, 8, 60),
]
POWER_ITEMS = ("battery", "motors", "propellers", "payload")


def random_request(world: str, random: Random) -> dict:
    """Some cannot be met."""
    hover_s = round(math.exp(random.uniform(5.2, 7.8) if world == REAL else random.uniform(3.9, 7.38)))
    payload_kg = random.choice((0, 0.2, 0.5, 1, 2, 5, 10) if world == REAL else (0, 0, 0.5, 2))
    extras = {
        "mass_kg": {"max": round(2 + 3 * payload_kg + hover_s / 300 + random.uniform(0, 2), 1)},
        "max_speed_mps": {"min": random.randint(15, 35)},
        "max_distance_m": {"min": round(hover_s * random.uniform(8, 16))},
        "span_mm": {"max": random.randint(900, 2000)},
    }
    require = {"propellers": random.randint(4, 8), "hover_time_s": hover_s}
    require |= {name: extras[name] for name in random.sample(list(extras), random.randint(0, 2))}
    return {"require": require, "payload_kg": payload_kg, "altitude_m": random.choice((0, 0, 0, 500, 2000))}


def requests(world: str, count: int, clock: Callable[[], float]) -> None:
    def timed(make: Callable[..., list], **asked: object) -> tuple[float, list]:
        started = clock()
        results = make(**asked, world=world)
        return clock() - started, results

    random = Random(1)
    agentchat.generate(world=world)
    runs = [timed(agentchat.generate, **random_request(world, random), seed=seed) for seed in range(count)]
    seconds, results = sorted(s for s, _ in runs), [result for _, [result] in runs]
    tens = [
        timed(agentchat.generate, require={"hover_time_s": s}, count=10, seed=1)[0] for s in (200, 500, 900)
    ]
    pairs = [("hover_time_s", "mass_kg"), ("max_speed_mps", "hover_time_s"), ("max_payload_kg", "cost_usd")]
    fronts = [timed(agentchat.tradeoff, first=first, second=second, seed=1) for first, second in pairs]
    row(
        world,
        f"{sum(not result.faults for result in results)} of {count}",
        sum(not result.unmet for result in results),
        *(f"{s:.2f} s" for s in (statistics.median(seconds), seconds[-1], statistics.median(tens))),
        f"{statistics.median(s for s, _ in fronts):.2f} s",
        min(len(front) for _, front in fronts),
    )


def jobs() -> None:
    row("job", "limit", "mass", "hover", "thrust to weight", "body", "motors in hover", "parts")
    for rotors, payload_kg, minutes, most_kg in JOBS:
        require = {"propellers": rotors, "hover_time_s": {"min": 60 * minutes}, "mass_kg": {"max": most_kg}}
        [result] = agentchat.generate(require, payload_kg=payload_kg, world=REAL, seed=1)
        scores, masses = result.scores, result.masses
        row(
            f"{rotors} rotors, {payload_kg:g} kg, {minutes} min" + (", NOT MET" if result.unmet else ""),
            f"{most_kg:g} kg",
            f"{scores['mass_kg']:.2f} kg",
            f"{scores['hover_time_s'] / 60:.1f} min",
            f"{scores['thrust_to_weight']:.1f}",
            f"{1 - sum(masses.get(item, 0) for item in POWER_ITEMS) / scores['mass_kg']:.0%}",
            f"{scores['hover_power_w'] / masses['motors'] / 1000:.1f} W/g",
            ", ".join(part["name"] for part in result.parts.values()),
        )


def hexacopter(fastuav: str | None, clock: Callable[[], float]) -> None:
    """Each run has a payload one gram apart, so that none reuses the estimate of the one before."""
    seconds = []
    for grams in (2, 1, 0):
        started = clock()
        require = {"propellers": 6, "hover_time_s": {"min": 1080}}
        [result] = agentchat.generate(
            require, payload_kg=5.5 + grams / 1000, minimize="mass_kg", world=REAL, seed=1
        )
        seconds.append(clock() - started)
    options = ("--propellers", 6, "--hover", "1080..", "--payload", 5.5, "--minimize", "mass", "--json")
    cold = command("generate", "--world", REAL, *options, runs=3)
    cold_s = cold.cpu_s if clock is time.process_time else cold.seconds
    row("", "a new process", "once loaded", "mass")
    row(
        "agentchat",
        f"{cold_s:.2f} s",
        f"{statistics.median(seconds):.2f} s",
        f"{result.scores['mass_kg']:.1f} kg",
    )
    if fastuav:
        with tempfile.TemporaryDirectory() as folder:  # it leaves reports in its working folder
            script = Path(__file__).resolve().with_name("fastuav_hexacopter.py")
            output = subprocess.check_output(
                [fastuav, "-I", script, clock.__name__], cwd=folder, stderr=subprocess.DEVNULL, text=True
            )
        start_up_s, sizing_s, mass_kg = map(float, output.splitlines()[-1].split())
        row("FAST-UAV", f"{start_up_s + sizing_s:.2f} s", f"{sizing_s:.2f} s", f"{mass_kg:.1f} kg")


@click.command(help=__doc__)
@click.option("--count", default=60, show_default=True, help="Random requests in each world.")
@click.option("--fastuav", metavar="PYTHON", help="An interpreter that has the fastuav package.")
@click.option("--cpu", is_flag=True, help="Count CPU time, as on a busy machine.")
def main(count: int, fastuav: str | None, cpu: bool) -> None:
    clock = time.process_time if cpu else time.perf_counter
    row("world", "sound", "fully met", "median", "longest", "ten designs", "a front", "fewest on one")
    for world in WORLD_NAMES:
        requests(world, count, clock)
    jobs()
    hexacopter(fastuav, clock)


if __name__ == "__main__":
    main()
