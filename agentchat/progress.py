"""How long jobs report progress, and how they are stopped."""

from collections.abc import Callable

# Takes a label and the fraction done, if known. It may raise Cancelled.
Progress = Callable[[str, float | None], None]


class Cancelled(Exception):
    """Raised by a progress callback to stop the job that called it."""


def no_progress(label: str, fraction: float | None) -> None:
    """The callback for callers that show nothing."""
