"""The figures on a card: a table of the headline ones and those asked for, and the rest in a line."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from rich.text import Text

from agentchat.design.figures import FIGURES, FLIGHT_FIGURES, show
from agentchat.design.grammar import REAL
from agentchat.exports.summary import FigureLine, figure_lines
from agentchat.flight.result import Result
from agentchat.views import styles
from agentchat.views.grid import Column, Grid

if TYPE_CHECKING:
    from agentchat.designer.request import Request

HEADLINE = ("hover_time_s", "max_distance_m", "max_speed_mps", "mass_kg", "thrust_to_weight")
SAID_ELSEWHERE = ("propellers", "interferences")  # in the parts and the warnings
SHORT_WORDS = {"at least ": "≥ ", "at most ": "≤ ", "highest": "↑ highest", "lowest": "↓ lowest"}


def is_from_agent(result: Result) -> bool:
    return "hover_throttle" not in result.scores  # only a flight model has that figure


def headline_names(result: Result, request: "Request | None") -> list[str]:
    asked = [*request.require, *request.goals] if request else []
    names = [name for name in dict.fromkeys([*HEADLINE, *asked]) if name in result.scores]
    return list(result.scores) if is_from_agent(result) else names


def figures_table(
    result: Result, request: "Request | None", guess: Mapping[str, float], real: Result | None
) -> Grid:
    """`guess` holds AGENT's own figures, and `real` the same aircraft's in real air."""
    lines = figure_lines(result, request, headline_names(result, request))
    if not any(result.scores[name] for name in FLIGHT_FIGURES):  # three zeros would hide the reason
        lines = [line for line in lines if line.name not in FLIGHT_FIGURES or line.asked]

    def beside(scores: Mapping[str, float], style: str) -> list[Text]:
        return [Text(_like(result, line.name, scores), style) for line in lines]

    columns = [
        Column(Text(), [Text(line.label) for line in lines]),
        Column(Text(_source(result)), [Text(line.value, "bold") for line in lines], "right"),
        Column(Text("80% interval"), [Text(line.interval, styles.QUIET) for line in lines], "right"),
        Column(Text("real air"), beside(real.scores if real else {}, styles.ACCENT), "right"),
        Column(Text("asked"), [_asked(line) for line in lines]),
        Column(Text("AGENT's guess"), beside(guess, styles.AGENT), "right"),
    ]
    return Grid([column for column in columns if any(column.cells)], heading_style=styles.QUIET)


def other_figures(result: Result, request: "Request | None") -> list[str]:
    """A phrase for each figure that the table leaves out, but for those that are zero."""
    shown = [*headline_names(result, request), *SAID_ELSEWHERE]
    return [
        f"{figure.label} {show(name, result.scores[name])}"
        for name, figure in FIGURES.items()
        if name not in shown and result.scores.get(name)
    ]


def _source(result: Result) -> str:
    if is_from_agent(result):
        return "AGENT"
    return "estimate" if result.world == REAL else "simulator"


def _like(result: Result, name: str, scores: Mapping[str, float]) -> str:
    """In the unit of the result's own figure, so that the two can be compared by eye."""
    return show(name, scores[name], like=result.scores[name] or None) if name in scores else ""


def _asked(line: FigureLine) -> Text:
    words = line.asked
    for long, short in SHORT_WORDS.items():
        words = words.replace(long, short)
    if line.is_met is None:
        return Text(words)
    return Text(f"✓ {words}", styles.GOOD) if line.is_met else Text(f"✗ {words}", styles.BAD)
