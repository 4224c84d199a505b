"""What the benchmarks share. Run them from the repository's root, as `python -m benchmarks.NAME`."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from random import Random

from agentchat.design.sampling import sample_tree

# A child's peak memory starts from its parent's, so each command is started by a small process of its own.
LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(status, time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def command(*arguments: object, runs: int = 1) -> tuple[float, float]:
    """The median seconds of a new process, and the peak megabytes of its largest process."""
    words = [sys.executable, "-c", LAUNCHER, sys.executable, "-m", "agentchat", *map(str, arguments)]
    outcomes = [map(float, subprocess.check_output(words).split()) for _ in range(runs)]
    statuses, seconds, peaks_kb = zip(*outcomes, strict=True)
    if not set(statuses) <= {0, 1}:
        raise SystemExit(f"failed: {arguments}")
    return statistics.median(seconds), max(peaks_kb) / 1024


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


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
