"""What the benchmarks share. Run them from the repository's root, as `python -m benchmarks.NAME`."""

import copy
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from random import Random
from typing import NamedTuple

import agentchat
from agentchat.design.sampling import sample_tree

# A child's peak memory starts from its parent's, so each command is started by a small process of its own.
LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(status, time.perf_counter() - started, used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    cpu_s: float  # of all its processes
    megabytes: float  # the peak of its largest process


def command(*arguments: object, runs: int = 1) -> Cost:
    """The median cost of a new `agentchat` process."""
    words = [sys.executable, "-c", LAUNCHER, sys.executable, "-m", "agentchat", *map(str, arguments)]
    outcomes = [map(float, subprocess.check_output(words).split()) for _ in range(runs)]
    statuses, seconds, cpu_s, peaks_kb = zip(*outcomes, strict=True)
    if not set(statuses) <= {0, 1}:
        raise SystemExit(f"failed: {arguments}")
    return Cost(statistics.median(seconds), statistics.median(cpu_s), max(peaks_kb) / 1024)


def timed(work: Callable[[], object], runs: int = 3) -> float:
    seconds = []
    for _ in range(runs):
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds)


def write_lines(path: Path, records: Iterable[object]) -> Path:
    with path.open("w") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    return path


def sampled_trees(count: int) -> Iterable[dict]:
    random = Random(2024)
    return (sample_tree(random) for _ in range(count))


def real_trees(count: int) -> Iterable[dict]:
    """200 builds of 3 to 12 rotors with propellers of 5 to 28 inches, each with many arm lengths."""
    random = Random(2024)
    builds = [_build(random) for _ in range(min(count, 200))]
    for _ in range(count):
        tree = copy.deepcopy(random.choice(builds))
        tree["hub"]["mainSegment"]["armLength"] *= random.uniform(1, 1.3)
        yield tree


def _build(random: Random) -> dict:
    inches = random.randint(5, 28)
    battery = f"{random.choice([4, 6] if inches < 18 else [6, 12])}S {random.randint(20, 40) * inches**2}mAh"
    rotors = random.choice([3, 4, 4, 4, 6, 6, 8, 12])
    return agentchat.check(rotors, propeller=f"{inches} inch", battery=battery).design


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
