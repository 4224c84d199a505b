"""Everything that the assistant shows for one message."""

import re
from pathlib import Path
from typing import NamedTuple

from rich.console import Group, RenderableType
from rich.text import Text

from agentchat.chat.turn import Design, Step, Table, Turn
from agentchat.design.units import shown_in
from agentchat.views import styles
from agentchat.views.card import design_card
from agentchat.views.grid import Column, Grid
from agentchat.views.plot import PlotView
from agentchat.views.text import plain

NUMERIC = re.compile(r"[+\-–$]?\d[\d,.]*( ?\S+)?|–?")  # "18.2 min", or nothing


class Block(NamedTuple):
    view: RenderableType
    design: Design | None = None  # whose card it is


def turn_view(turn: Turn, fit: Path | None = None) -> RenderableType:
    return Group(*(block.view for block in turn_blocks(turn, fit)))


def turn_blocks(turn: Turn, fit: Path | None = None) -> list[Block]:
    """A card fills a small screen, so a turn that has one opens with its calls, its error and its note."""
    endings = [Block(plain(f"✗ {turn.error}", styles.BAD))] if turn.error else []
    if turn.note:
        endings.append(Block(plain(turn.note, styles.CAUTION if turn.ignored or turn.needs_answer else "")))
    with shown_in(turn.units):
        steps = [(_understood(step), _outcome(step, fit)) for step in turn.steps]
    if any(step.shown for step in turn.steps):
        calls = [block for understood, _ in steps for block in understood]
        return calls + endings + [block for _, outcome in steps for block in outcome]
    return [block for understood, outcome in steps for block in understood + outcome] + endings


def table_view(table: Table) -> RenderableType:
    columns = []
    for index, heading in enumerate(table.columns):
        cells = [row[index] for row in table.rows]
        is_numeric = index > 0 and all(map(NUMERIC.fullmatch, cells))
        columns.append(Column(plain(heading), [*map(plain, cells)], "right" if is_numeric else "left"))
    grid = Grid(columns, is_ruled=True)
    return Group(plain(table.title, "bold"), grid) if table.title else grid


def _understood(step: Step) -> list[Block]:
    if not step.understood:
        return []
    tool, _, arguments = step.understood.partition(": ")
    return [Block(Text.assemble("→ ", plain(tool, "bold"), " ", plain(arguments), style=styles.ACCENT))]


def _outcome(step: Step, fit: Path | None) -> list[Block]:
    cards = [design_card(d.result, d.request, d.number, d.estimate, fit) for d in step.shown]
    blocks = [Block(card, design) for card, design in zip(cards, step.shown, strict=True)]
    if len(cards) == 1:
        cards[0].reply = plain(step.reply)
    elif step.reply:
        blocks.insert(0, Block(plain(step.reply)))
    studies = [*map(PlotView, step.plots), *map(table_view, step.tables)]
    return blocks + [Block(Group(Text(), view)) for view in studies]
