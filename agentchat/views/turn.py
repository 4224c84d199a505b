"""Everything that the assistant shows for one message."""

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table as RichTable
from rich.text import Text

from agentchat.chat.turn import Design, Table, Turn
from agentchat.views import styles
from agentchat.views.card import design_card
from agentchat.views.plot import PlotView
from agentchat.views.text import plain


def turn_view(turn: Turn) -> RenderableType:
    """The call as it was understood, the reply, the cards, the plots and the tables."""
    return Group(words_view(turn), *(card_view(d) for step in turn.steps for d in step.shown), *study_views(turn))


def words_view(turn: Turn) -> Text:
    lines = []
    for step in turn.steps:
        if step.understood:
            tool, _, arguments = step.understood.partition(": ")
            lines.append(Text.assemble("→ ", plain(tool, "bold"), " ", plain(arguments), style=styles.ACCENT))
        if step.reply:
            lines.append(plain(step.reply))
    if turn.error:
        lines.append(plain(f"✗ {turn.error}", styles.BAD))
    if turn.note:
        lines.append(plain(turn.note))
    return Text("\n").join(lines)


def card_view(design: Design) -> RenderableType:
    return design_card(design.result, design.request, design.number, design.estimate)


def study_views(turn: Turn) -> list[RenderableType]:
    """The plots and tables, each with a blank line before it."""
    views: list[RenderableType] = []
    for step in turn.steps:
        views += [*map(PlotView, step.plots), *map(table_view, step.tables)]
    return [Group(Text(), view) for view in views]


def table_view(table: Table) -> RenderableType:
    view = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, border_style=styles.QUIET)
    for index, header in enumerate(table.columns):
        is_numeric = index > 0 and all(row[index][:1] in "0123456789+-–" for row in table.rows)
        view.add_column(plain(header), justify="right" if is_numeric else "left", overflow="fold")
    for row in table.rows:
        view.add_row(*map(plain, row))
    return Group(plain(table.title, "bold"), view) if table.title else view
