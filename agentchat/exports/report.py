"""A design as one HTML file that needs nothing else. `report.html` holds its words and its look."""

from collections import Counter
from importlib import resources
from pathlib import Path
from typing import Any

import jinja2

from agentchat.design.figures import FIGURES, show
from agentchat.design.units import written
from agentchat.designer.request import Request
from agentchat.designer.sweeps import sweep
from agentchat.errors import AgentchatError
from agentchat.exports import summary
from agentchat.exports.charts import Chart, Curve, Point, Quantity
from agentchat.exports.spreadsheets import parts_and_rest
from agentchat.exports.three_views import ThreeViews
from agentchat.flight.result import Result
from agentchat.flight.world import Flight
from agentchat.progress import no_progress
from agentchat.worlds import world_named


def report_html(result: Result, flight: Flight, request: Request | None, fit: Path | None) -> bytes:
    real = summary.in_real_air(result, fit)
    flights = {"estimate": flight}
    if real:
        flights = {
            "simulator": flight,
            "real air": world_named(real.world, fit).fly(flight.tree, flight.conditions),
        }
    asked = [*request.require, *request.goals] if request else []
    names = [name for name in dict.fromkeys([*asked, *FIGURES]) if name in result.scores]
    page = _template().render(
        result=result,
        real=real,
        summary=summary,
        show=show,
        asked=request.describe() if request else [],
        missed=summary.unmet_labels(result, request),
        figures=summary.figure_lines(result, request, names),
        views=ThreeViews(flight.assembly),
        masses=[(item, kg) for item, kg in Counter(result.masses).most_common() if kg],
        rotors=flight.rotor_table() if result.scores["hover_time_s"] else [],
        charts=[chart for chart in (_power_chart(flights), _payload_chart(flights)) if chart],
        parts=parts_and_rest(flight),
    )
    return page.encode(errors="replace")  # a name may hold half of a surrogate pair


def _template() -> jinja2.Template:
    """Every value is escaped, so that a design's or a part's name stays text."""
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    filters: dict[str, Any] = {"written": written, "points": _svg_points}
    environment.filters.update(filters)
    return environment.from_string(resources.files(__package__).joinpath("report.html").read_text("utf-8"))


def _svg_points(points: list[Point]) -> str:
    return " ".join(f"{x:g},{y:g}" for x, y in dict.fromkeys(points))


def _power_chart(flights: dict[str, Flight]) -> Chart | None:
    tables = {
        name: flight.speed_table() for name, flight in flights.items() if flight.figure("max_speed_mps")
    }
    curves = [
        Curve(name, [(row.speed_mps, row.power_w) for row in rows]) for name, rows in tables.items() if rows
    ]
    if not curves:
        return None
    rows = tables[curves[0].name]
    farthest = max(rows, key=lambda row: row.distance_m)
    marks = {"goes farthest": (farthest.speed_mps, farthest.power_w)}
    if hover_w := flights[curves[0].name].figure("hover_power_w"):
        marks["hover"] = (0, hover_w)
    return Chart(Quantity("airspeed", "m/s"), Quantity("power", "W"), curves, marks)


def _payload_chart(flights: dict[str, Flight]) -> Chart | None:
    curves = [curve for name, flight in flights.items() if (curve := _payload_curve(name, flight)).points]
    if not curves:
        return None
    flight = flights[curves[0].name]
    hover_s = flight.figure("hover_time_s")
    marks = {"this design": (flight.conditions.payload_kg, hover_s)} if hover_s else {}
    return Chart(Quantity("payload", "kg"), Quantity("hover time", "s"), curves, marks)


def _payload_curve(name: str, flight: Flight) -> Curve:
    try:
        trials = sweep(flight.world, flight.tree, "payload", flight.conditions, no_progress)
    except AgentchatError:  # it lifts nothing
        return Curve(name, [])
    hovering = [trial.result for trial in trials if trial.result.scores["hover_time_s"]]
    ends = [(each.payload_kg, each.intervals["hover_time_s"]) for each in hovering]
    return Curve(
        name,
        points=[(each.payload_kg, each.scores["hover_time_s"]) for each in hovering],
        band=[(kg, low) for kg, (low, _) in ends] + [(kg, high) for kg, (_, high) in reversed(ends)],
    )
