"""The one background thread that loads and runs the models, so that the screen never waits for them."""

import itertools
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from queue import PriorityQueue
from typing import Any

from agentchat.errors import AgentchatError
from agentchat.progress import Cancelled, Progress


@dataclass(eq=False)
class Job:
    work: Callable[[Progress], Any]
    on_done: Callable[[Any], None] = lambda _: None  # these two run on the screen's thread
    on_error: Callable[[str], None] = lambda _: None
    cancelled: threading.Event = field(default_factory=threading.Event)


class Worker:
    """Not one of Textual's, which an app waits for when it quits; loading a model cannot be interrupted."""

    def __init__(self, report: Callable[[Job, Callable[[Any], None], Any], object]) -> None:
        """`report` is called from the thread with a finished job, one of its callbacks and the argument."""
        self.status: tuple[str, float | None] | None = None  # None when idle
        self._report = report
        self._queue: PriorityQueue[tuple[bool, int, Job | None]] = PriorityQueue()
        self._order = itertools.count()
        self._is_stopped = False
        threading.Thread(target=self._run, daemon=True).start()

    def submit(self, job: Job, can_wait: bool = False) -> Job:
        """A job that can wait lets later ones go first."""
        self._queue.put((can_wait, next(self._order), job))
        return job

    def stop(self) -> None:
        self._is_stopped = True
        self._queue.put((False, -1, None))

    def _run(self) -> None:
        while job := self._queue.get()[2]:
            self._do(job)
            if self._queue.empty():
                self.status = None

    def _do(self, job: Job) -> None:
        def progress(label: str, fraction: float | None) -> None:
            if job.cancelled.is_set() or self._is_stopped:
                raise Cancelled
            self.status = (label, fraction)

        try:
            progress("Working", None)
            self._report(job, job.on_done, job.work(progress))
        except Cancelled:
            pass
        except AgentchatError as error:
            self._report(job, job.on_error, str(error))
        except Exception as error:  # a bug must not take the conversation down with it
            self._report(job, job.on_error, f"Something went wrong inside agentchat: {error!r}")
