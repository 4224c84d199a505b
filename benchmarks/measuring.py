"""What the benchmarks share. Run them from the repository's root, as `python -m benchmarks.NAME`."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from random import Random

from agentchat.design.sampling import sample_tree


def command(*arguments: object, runs: int = 1, python: bool = False) -> tuple[float, float]:
    """The median seconds of a new process, and the peak megabytes of its largest process."""
    seconds, peak_kb = [], 0
    for _ in range(runs):
        started = time.perf_counter()
        words = [sys.executable, *([] if python else ["-m", "agentchat"]), *map(str, arguments)]
        process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(status) > 1:
            raise SystemExit(f"failed: {words}")
        seconds.append(time.perf_counter() - started)
        peak_kb = max(peak_kb, usage.ru_maxrss)
    return statistics.median(seconds), peak_kb / 1024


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
