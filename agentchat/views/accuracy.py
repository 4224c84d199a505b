"""An engine's accuracy as a table, beside the figures that the AGENT paper published."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rich.console import Group, RenderableType

from agentchat.chat.phrasing import figures
from agentchat.chat.turn import Table
from agentchat.design.figures import FIGURES, FLIGHT_FIGURES
from agentchat.design.sources import Labelled
from agentchat.errors import AgentchatError
from agentchat.flight.result import Result
from agentchat.views.text import plain
from agentchat.views.turn import table_view

COLUMNS = {
    "hover_time_s": "hover",
    "max_speed_mps": "speed",
    "max_distance_m": "range",
    "mass_kg": "mass",
    "propellers": "props",
    "interferences": "interf.",
}
# key -> its label, its format, and the paper's values in the order of COLUMNS
ROWS = {
    "harmonic_mean": ("above zero or not", ".3f", (0.908, 0.941, 0.942)),
    "r2": ("R², of those that fly", ".3f", (0.418, 0.427, 0.245, 0.992, 0.980, 0.938)),
    "r2_without_faulty": ("R², less faulty labels", ".3f", ()),
    "median_relative_error": ("median error", ".1%", ()),
    "interval_coverage": ("in the 80% interval", ".1%", ()),
    "median_error": ("median error, kg", ".4f", ()),
    "exact": ("exactly right", ".1%", ()),
}


def accuracy_view(scores: Mapping[str, Any]) -> RenderableType:
    rows = []
    for key, (label, form, published) in ROWS.items():
        values = [scores[name].get(key) for name in COLUMNS]
        if any(value is not None for value in values):
            rows.append([label, *("" if value is None else format(value, form) for value in values)])
        if published:
            blanks = [""] * (len(COLUMNS) - len(published))
            rows.append(["  the paper", *(f"{value:.3f}" for value in published), *blanks])
    title = f"{scores['designs']:,} designs, of which {scores['flying']:,} fly"
    title += f" and {scores['faulty']:,} have a label that is a fault of the simulator's solver"
    note = (
        '"Above zero or not" is the harmonic mean of the accuracies on the two classes. '
        f"p_flies is {scores['calibration_error']:.1%} from the share that fly, on average."
    )
    return Group(table_view(Table(title, ["", *COLUMNS.values()], rows)), plain(note))


def tasks_view(scores: Mapping[str, Any]) -> list[RenderableType]:
    """The tables that only AGENT has."""
    if "generation" not in scores:
        return []
    generation = [
        [
            figures(row["asked"], [*row["asked"]]),
            figures(row["median"], [*row["median"]]),
            f"{row['fly']:.0%}",
        ]
        for row in scores["generation"]
    ]
    right = [
        [task, "" if share is None else f"{share:.1%}"] for task, share in scores["values_right"].items()
    ]
    tables = (
        Table("Raw samples, by the flight model", ["asked", "got (median)", "fly"], generation),
        Table("The other tasks", ["task", "values exactly right"], right),
    )
    return [Group(plain(""), table_view(table)) for table in tables]


def save_plots(results: Sequence[Result], records: Sequence[Labelled], path: Path) -> None:
    from matplotlib.figure import Figure

    page = Figure(figsize=(13, 4.4), layout="constrained")
    for axes, name in zip(page.subplots(1, len(FLIGHT_FIGURES)), FLIGHT_FIGURES, strict=True):
        axes.scatter([r.figures[name] for r in records], [r.scores[name] for r in results], s=8, alpha=0.4)
        axes.axline((0, 0), slope=1, color="grey", linewidth=0.8)
        axes.set(title=f"{FIGURES[name].label} ({FIGURES[name].unit})", xlabel="true", ylabel="predicted")
    try:
        page.savefig(path, format=path.suffix[1:] or "png")
    except ValueError as error:
        raise AgentchatError(f"{path}: {error}") from None
