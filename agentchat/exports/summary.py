"""What a card and a report both say of a result, in the reader's units."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from agentchat.design.figures import FIGURES, show
from agentchat.design.grammar import AIRCRAFTVERSE, REAL
from agentchat.flight.result import Result
from agentchat.worlds import world_named

if TYPE_CHECKING:
    from agentchat.designer.request import Request

WORLD_TITLES = {REAL: "real world", AIRCRAFTVERSE: "AircraftVerse's simulator"}
WHY_THEY_DIFFER = (
    "The simulator overstates the current at part throttle, ignores battery sag, and has its own drag."
)


class FigureLine(NamedTuple):
    name: str
    label: str
    value: str
    interval: str  # each of these three may be empty
    asked: str
    is_met: bool | None  # None where no bound was asked for


def figure_lines(result: Result, request: "Request | None", names: Iterable[str]) -> list[FigureLine]:
    lines = []
    for name in names:
        asked, is_met = "", None
        if request and (bound := request.require.get(name)):
            asked, is_met = bound.describe(name), name not in unmet(result, request)
        elif request and name in request.goals:
            asked = "highest" if request.goals[name] > 0 else "lowest"
        value = show(name, result.scores[name])
        lines.append(FigureLine(name, FIGURES[name].label, value, _interval(result, name), asked, is_met))
    return lines


def unmet(result: Result, request: "Request | None") -> list[str]:
    """Figures, kinds of part and "layout"."""
    return list(dict.fromkeys([*result.unmet, *(request.unmet(result.scores) if request else [])]))


def unmet_labels(result: Result, request: "Request | None") -> list[str]:
    return [FIGURES[name].label if name in FIGURES else name for name in unmet(result, request)]


def chance(result: Result) -> str:
    """Never 0% or 100%, and rounded down, so that a doubtful design never reads as an even chance."""
    if result.p_flies > 0.99:
        return "over 99%"
    if result.p_flies < 0.01:
        return "under 1%"
    return f"{int(100 * result.p_flies)}%"


def in_real_air(result: Result, fit: Path | None) -> Result | None:
    """The same aircraft by the real world's physics, if these are the simulator's figures."""
    if result.world != AIRCRAFTVERSE:
        return None
    return world_named(REAL, fit).evaluate(result.design, result.conditions)


def real_air_line(real: Result) -> str:
    """Its verdict in real air, and why the figures there are not the simulator's."""
    cause = "; ".join(real.faults) if real.flies else " ".join(real.reasons).rstrip(".")
    return f"{real.verdict}{f' ({cause})' if cause else ''}. {WHY_THEY_DIFFER}"


def _interval(result: Result, name: str) -> str:
    """As "15.1–21.0 min", in the unit of the figure itself."""
    if name not in result.intervals or not result.scores[name]:
        return ""
    low, high = (show(name, end, like=result.scores[name]) for end in result.intervals[name])
    return f"{low.split()[0].removesuffix('%')}–{high}"
