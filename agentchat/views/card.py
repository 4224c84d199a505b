"""The design card. It puts the answer first: the verdict, the warnings, the figures and the parts."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from agentchat.exports import summary
from agentchat.flight.result import Result
from agentchat.views import styles
from agentchat.views.drawing import Drawing
from agentchat.views.figures import figures_table, is_from_agent
from agentchat.views.grid import Grid
from agentchat.views.notes import Row, alerts, labelled, parts, small_print
from agentchat.worlds import world_named

if TYPE_CHECKING:
    from agentchat.designer.request import Request

FRAME_COLUMNS = 4  # the border and its padding
GAP = 2
LABEL_COLUMNS = 10
MAX_WIDTH = 150
MIN_DRAWING_COLUMNS, MAX_DRAWING_COLUMNS = 34, 56
MIN_TEXT_COLUMNS = 68
VERDICTS = {
    "flies": ("✓", styles.GOOD),
    "flies, not sound": ("!", styles.CAUTION),
    "doubtful": ("?", styles.BAD),
    "does not fly": ("✗", styles.BAD),
}


@dataclass
class Card:
    """Its words are all written by the time that it is made, and so in the units of that time."""

    title: Text
    subtitle: Text
    colour: str
    alerts: list[Row]
    figures: Grid
    parts: list[Row]
    small_print: list[Row]
    drawing: Drawing | None
    remarks: Text | None = None  # the assistant's, to follow the parts
    rows: int | None = None  # that are in view, if it is on a screen

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width = min(options.max_width, MAX_WIDTH)
        inside = width - FRAME_COLUMNS
        text_columns = max(console.measure(self.figures, options=options).maximum, MIN_TEXT_COLUMNS)
        room = min(inside - text_columns - GAP, MAX_DRAWING_COLUMNS)
        body: RenderableType
        if self.drawing and room >= MIN_DRAWING_COLUMNS:
            body = Table.grid()
            for columns in (inside - room - GAP, GAP, room):
                body.add_column(width=columns)
            words = self._words(console, inside - room - GAP)
            body.add_row(words, "", self.drawing.fitted(room, rows=16, is_stacked=True))
        elif self.drawing:
            drawing = self.drawing.fitted(inside, rows=12, is_stacked=False)
            body = Group(self._words(console, inside), Text(), drawing)
        else:
            body = self._words(console, inside)
        yield Panel(
            body,
            title=self.title,
            title_align="left",
            subtitle=self.subtitle,
            subtitle_align="right",
            border_style=self.colour,
            width=width,
        )

    def _words(self, console: Console, columns: int) -> Group:
        """As loosely as leaves the alerts, the figures and the parts in view."""
        alerts, parts = labelled(self.alerts), labelled(self.parts, LABEL_COLUMNS)
        rest: list[RenderableType] = [Text(), self.remarks] if self.remarks else []
        if self.small_print:
            rest += [Text(), labelled(self.small_print, LABEL_COLUMNS)]
        options = console.options.update(width=columns, height=None)
        for answer in (Group(alerts, self.figures, Text(), parts), Group(alerts, self.figures, parts)):
            if self.rows is None or len(console.render_lines(answer, options)) < self.rows:
                return Group(answer, *rest)
        openings = labelled(self.alerts, is_cut=True)
        return Group(openings, self.figures, parts, *([Text(), alerts] if self.alerts else []), *rest)


def design_card(
    result: Result,
    request: "Request | None" = None,
    number: int | None = None,
    guess: Mapping[str, float] | None = None,
    fit: Path | None = None,
) -> Card:
    """`guess` holds AGENT's own figures. `fit` is the flight model that gave the result."""
    real, drawing = None, None
    if not is_from_agent(result):
        from agentchat.exports.sketch import Sketch  # late, so that the screen is up before NumPy loads

        real = summary.in_real_air(result, fit)
        drawing = Drawing(Sketch(world_named(result.world, fit).assemble(result.design, result.payload_kg)))
    mark, colour = VERDICTS[result.verdict]
    title = Text.assemble((f"Design {number}  " if number else "Design  ", "bold default"))
    title.append(f"{mark} {result.verdict}", f"bold {colour}")
    if result.verdict == "doubtful":
        title.append(f" ({summary.chance(result)} chance)", colour)
    if missed := summary.unmet_labels(result, request):
        title.append(f"  misses {', '.join(missed)}", styles.CAUTION)
    title.append(f"  {summary.WORLD_TITLES[result.world]}", "not bold dim default")
    return Card(
        title=title,
        subtitle=Text(f"chance of flying {summary.chance(result)} · estimates, not a flight test"),
        colour=styles.CAUTION if missed and result.flies else colour,
        alerts=alerts(result),
        figures=figures_table(result, request, guess or {}, real),
        parts=parts(result),
        small_print=small_print(result, request, real),
        drawing=drawing,
    )
