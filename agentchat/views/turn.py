"""Everything that the assistant shows for one message."""

import re
from pathlib import Path

from rich.console import Group, RenderableType
from rich.text import Text

from agentchat.chat.turn import Design, Step, Table, Turn
from agentchat.design.units import shown_in
from agentchat.views import styles
from agentchat.views.card import Card, design_card
from agentchat.views.grid import Column, Grid
from agentchat.views.plot import PlotView
from agentchat.views.text import plain

NUMERIC = re.compile(r"[+\-–$]?\d[\d,.]*( ?\S+)?|–?")  # "18.2 min", or nothing


def turn_view(turn: Turn, fit: Path | None = None) -> RenderableType:
    """For printing: each step in full, then the error and the note. The screen has its own order."""
    views: list[RenderableType] = []
    with shown_in(turn.units):
        for step in turn.steps:
            views += [line for line in (call_line(step), plain(step.reply)) if line]
            views += [card_of(design, fit) for design in step.shown]
            views += studies(step)
    return Group(*views, *endings(turn))


def call_line(step: Step) -> Text:
    """The call as it was understood; empty if the step had none."""
    if not step.understood:
        return Text()
    tool, _, arguments = step.understood.partition(": ")
    return Text.assemble("→ ", plain(tool, "bold"), " ", plain(arguments), style=styles.ACCENT)


def card_of(design: Design, fit: Path | None) -> Card:
    return design_card(design.result, design.request, design.number, design.estimate, fit)


def studies(step: Step) -> list[RenderableType]:
    """The plots and tables, each with a blank line before it."""
    return [Group(Text(), view) for view in (*map(PlotView, step.plots), *map(table_view, step.tables))]


def endings(turn: Turn) -> list[Text]:
    lines = [plain(f"✗ {turn.error}", styles.BAD)] if turn.error else []
    if turn.note:
        lines.append(plain(turn.note, styles.CAUTION if turn.ignored or turn.needs_answer else ""))
    return lines


def table_view(table: Table) -> RenderableType:
    columns = []
    for index, heading in enumerate(table.columns):
        cells = [row[index] for row in table.rows]
        is_numeric = index > 0 and all(map(NUMERIC.fullmatch, cells))
        columns.append(Column(plain(heading), [*map(plain, cells)], "right" if is_numeric else "left"))
    grid = Grid(columns, is_ruled=True)
    return Group(plain(table.title, "bold"), grid) if table.title else grid
