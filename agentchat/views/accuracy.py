"""An engine's accuracy as a table, beside the figures that the AGENT paper published."""

from collections.abc import Mapping
from typing import Any

from rich.console import Group, RenderableType

from agentchat.chat.conversation import Table
from agentchat.design.figures import FIGURES, FLIGHT_FIGURES
from agentchat.views.text import plain
from agentchat.views.turn import table_view

COLUMNS = (*FLIGHT_FIGURES, "mass_kg", "propellers", "interferences")
# key -> its label, its format, and the paper's values in the order of COLUMNS
ROWS = {
    "harmonic_mean": ("above zero or not", ".3f", (0.908, 0.941, 0.942)),
    "r2": ("R² on designs that fly", ".3f", (0.418, 0.427, 0.245, 0.992, 0.980, 0.938)),
    "median_relative_error": ("median error", ".1%", ()),
    "interval_coverage": ("within the 80% interval", ".1%", ()),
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
            rows.append(
                ["  the paper", *map("{:.3f}".format, published), *[""] * (len(COLUMNS) - len(published))]
            )
    title = f"{scores['designs']:,} designs, of which {scores['flying']:,} fly"
    note = (
        '"Above zero or not" is the harmonic mean of the accuracies on the two classes. '
        f"p_flies is {scores['calibration_error']:.1%} from the share that fly, on average."
    )
    return Group(
        table_view(Table(title, ["", *(FIGURES[name].label for name in COLUMNS)], rows)), plain(note)
    )
