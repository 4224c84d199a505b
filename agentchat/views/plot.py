"""A sweep or a trade-off as a line, a scatter or bars."""

from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderResult
from rich.table import Table
from rich.text import Text

from agentchat.chat.turn import Plot
from agentchat.exports.charts import tick_label, ticks
from agentchat.views import styles
from agentchat.views.canvas import DOTS_DOWN, Canvas
from agentchat.views.text import inert, plain

MAX_WIDTH = 90
ROWS_PER_TICK = 2
CURRENT_MARK = "◆"
CURRENT_STYLE = f"bold {styles.CAUTION}"


@dataclass
class PlotView:
    plot: Plot

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        plot, width = self.plot, min(options.max_width, MAX_WIDTH)
        if not plot.y:
            return
        title = Text(" by ").join(plain(label, "bold") for label in (plot.y_label, plot.x_label) if label)
        if plot.current is not None:
            title.append_text(
                Text.assemble("   ", (CURRENT_MARK, CURRENT_STYLE), (" this design", styles.QUIET))
            )
        yield title
        if plot.style == "bars":
            yield _bars(plot, width)
        else:
            yield from _chart(plot, width)


def _bars(plot: Plot, width: int) -> Table:
    values = [tick_label(value) for value in plot.y]
    name_columns = min(max(map(len, plot.names)), width // 2)
    room = max(width - name_columns - max(map(len, values)) - 4, 1)
    grid = Table.grid(padding=(0, 1, 0, 0))
    grid.add_column(width=1)
    grid.add_column(width=name_columns, overflow="fold")
    for index, (name, value, words) in enumerate(zip(plot.names, plot.y, values, strict=True)):
        is_current = index == plot.current
        halves = round(2 * room * value / (max(plot.y) or 1))
        bar = Text("━" * (halves // 2) + "╸" * (halves % 2), CURRENT_STYLE if is_current else styles.ACCENT)
        mark = Text(CURRENT_MARK if is_current else "", CURRENT_STYLE)
        grid.add_row(mark, plain(name), Text.assemble(bar, " ", words))
    return grid


def _chart(plot: Plot, width: int) -> list[Text]:
    # Numbered points need the room between them more than they need the zero.
    least_y = min(plot.y) if plot.names else min(0, *plot.y)
    x_ticks = ticks(min(plot.x), max(plot.x), max(width // 12, 2))
    y_ticks = ticks(least_y, max(plot.y), 5)
    labels = {index * ROWS_PER_TICK: tick_label(tick) for index, tick in enumerate(reversed(y_ticks))}
    margin, gaps = max(map(len, labels.values())) + 1, len(x_ticks) - 1
    columns_per_tick = max((width - margin - 2 - len(tick_label(x_ticks[-1]))) // gaps, 1)
    canvas = Canvas(columns_per_tick * gaps + 1, max(labels) + 1)
    # Ticks fall in the middle of their character.
    points = [
        (
            (x - x_ticks[0]) / (x_ticks[-1] - x_ticks[0]) * (canvas.width - 2),
            (y_ticks[-1] - y) / (y_ticks[-1] - y_ticks[0]) * (canvas.height - DOTS_DOWN) + DOTS_DOWN // 2,
        )
        for x, y in zip(plot.x, plot.y, strict=True)
    ]
    if plot.style == "line" and len(points) > 1:
        canvas.line(points, styles.ACCENT)
    elif not plot.names:
        for point in points:
            canvas.mark(point, "•", styles.ACCENT)
    for point, name in zip(points, plot.names, strict=False):
        canvas.label(point, inert(name), f"bold {styles.ACCENT}")
    if plot.current is not None:
        canvas.mark(points[plot.current], CURRENT_MARK, CURRENT_STYLE)
    lines = [
        Text.assemble((f"{labels[row]} ┤" if row in labels else "│").rjust(margin + 1), line)
        for row, line in enumerate(canvas.lines())
    ]
    for line in lines:
        line.stylize(styles.QUIET, 0, margin + 1)
    axis = " " * margin + "└" + ("┬" + "─" * (columns_per_tick - 1)) * gaps + "┬"
    numbers = " " * (margin + 1) + "".join(tick_label(tick).ljust(columns_per_tick) for tick in x_ticks)
    return [*lines, Text(axis, styles.QUIET), Text(numbers.rstrip(), styles.QUIET)]
