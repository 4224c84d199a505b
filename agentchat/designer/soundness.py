"""What every design that we propose must satisfy."""

from agentchat.flight.result import Result

MOST_THROTTLE = 0.85
LEAST_P_FLIES = 0.8


def faults(result: Result) -> list[str]:
    """Why the design is not sound, in words. Empty if it is."""
    collisions = sum(not collision.own_mounting for collision in result.collisions)
    checks = (
        (not result.flies, "it does not fly"),
        (collisions > 0, f"it has {collisions} interference{'s' * (collisions > 1)}"),
        (result.battery_load > 1, "its battery is over its rating"),
        (not result.cells_ok, "its battery has too many cells for a motor"),
        (result.scores["hover_throttle"] > MOST_THROTTLE, f"it hovers above {MOST_THROTTLE:.0%} throttle"),
    )
    return [words for failed, words in checks if failed]
