"""What this process may use of the computer."""

import itertools
import math
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

Job = TypeVar("Job")
Answer = TypeVar("Answer")

JOBS_BEFORE_WORKERS = 2
MOST_WINDOWS_WORKERS = 61  # a process pool there refuses more
CGROUP_CPU_LIMIT = Path("/sys/fs/cgroup/cpu.max")


def allowed_cpus() -> int:
    """The CPUs granted by affinity and by a container's quota, which can be far fewer than the host has."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    try:
        quota_us, period_us = CGROUP_CPU_LIMIT.read_text().split()
        return min(count, math.ceil(int(quota_us) / int(period_us)))
    except (OSError, ValueError):  # no cgroups, or a quota of "max"
        return count


def worker_count() -> int:
    return min(allowed_cpus(), MOST_WINDOWS_WORKERS) if sys.platform == "win32" else allowed_cpus()


def never() -> bool:
    return False


@contextmanager
def one_numpy_thread() -> Iterator[None]:
    """NumPy's threads wait for each other, so one busy core makes small products many times slower."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield


@cache
def _thread_pools() -> Any:
    import numpy  # noqa: F401 (its pool must exist to be found)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def batches(items: Iterable[Job], size: int, is_idle: Callable[[], bool] = never) -> Iterator[list[Job]]:
    """A batch ends early when `is_idle` says that the next item may be long in coming."""
    batch: list[Job] = []
    for item in items:
        batch.append(item)
        if len(batch) == size or is_idle():
            yield batch
            batch = []
    if batch:
        yield batch


def in_parallel(
    work: Callable[[Job], Answer], jobs: Iterable[Job], is_idle: Callable[[], bool] = never
) -> Iterator[Answer]:
    """Answers in the jobs' order, from a process for each allowed CPU. It reads only a few jobs ahead.

    The first jobs run here: a short task then starts no process, and code is compiled only once.
    """
    jobs, workers = iter(jobs), worker_count()
    yield from map(work, itertools.islice(jobs, JOBS_BEFORE_WORKERS if workers > 1 else None))
    if not (waiting := list(itertools.islice(jobs, 1))):
        return
    import multiprocessing
    from concurrent.futures import Future, ProcessPoolExecutor

    # A fork starts at once, but can hang if torch has started its threads.
    method = "fork" if sys.platform == "linux" and "torch" not in sys.modules else "spawn"
    sys.stdout.flush()  # or each fork would print what is buffered
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context(method), _start_worker)
    running: deque[Future[Answer]] = deque()
    try:
        for job in itertools.chain(waiting, jobs):
            running.append(pool.submit(work, job))
            while running and (len(running) > 3 * workers or running[0].done() or is_idle()):
                yield running.popleft().result()
        yield from (future.result() for future in running)
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    """Ctrl-C is the parent's to handle, and a worker must not outlive a parent that is killed."""
    import multiprocessing
    import threading

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
