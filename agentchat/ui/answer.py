"""A turn as the screen shows it: in the order that brings the answer into a small window."""

from dataclasses import replace
from pathlib import Path

from rich.console import RenderableType
from rich.text import Text
from textual import on
from textual.widget import Widget
from textual.widgets import Collapsible, Static

from agentchat.chat import phrasing
from agentchat.chat.assumptions import assumed_line
from agentchat.chat.turn import Design, Step, Turn
from agentchat.design.units import shown_in
from agentchat.views.card import Card
from agentchat.views.text import plain
from agentchat.views.tree import tree_view
from agentchat.views.turn import call_line, card_of, endings, studies

FIXED_ROWS = 6  # the input and the lines around it, and the end of the message
MARGIN_COLUMNS = 3
SHORT_REPLY_CHARS = 160

Block = RenderableType | tuple[Design, Card]


class Answer:
    """Its cards may load the flight model, so it is made off the screen's thread."""

    def __init__(self, turn: Turn, fit: Path | None) -> None:
        self.turn = turn
        self._opening: list[Text] = []
        self._blocks: list[Block] = []
        has_card = any(step.shown for step in turn.steps)
        # A card fills a small window, so the calls, short replies and what was left undone go ahead of it.
        lines: list[Text] | list[Block] = self._opening if has_card else self._blocks
        with shown_in(turn.units):
            for step in turn.steps:
                lines.append(call_line(step))
                if step.shown or step.plots or step.tables or len(step.reply) > SHORT_REPLY_CHARS:
                    self._blocks += _outcome(step, fit)
                else:
                    lines.append(plain(step.reply))
        if turn.error or turn.ignored or turn.needs_answer:
            lines.extend(endings(turn))
        else:
            self._blocks += endings(turn)

    def widgets(self) -> list[Widget]:
        opening = [line for line in self._opening if line]
        widgets: list[Widget] = [Static(line) for line in opening]
        for block in filter(None, self._blocks):
            if isinstance(block, tuple):
                design, card = block
                widgets += [CardView(card, opening), TreeFold(design)]
            else:
                widgets.append(Static(block))
        return widgets


class CardView(Widget):
    def __init__(self, card: Card, opening: list[Text]) -> None:
        super().__init__()
        self._card, self._opening = card, opening

    def render(self) -> RenderableType:
        columns, rows = self.app.size
        taken = sum(len(line.wrap(self.app.console, columns - MARGIN_COLUMNS)) for line in self._opening)
        return replace(self._card, rows=rows - FIXED_ROWS - taken)


class TreeFold(Collapsible):
    """The tree is drawn when it is first opened."""

    def __init__(self, design: Design) -> None:
        self.design, self._body = design, Static()
        changes = f", {phrasing.plural(len(design.changed), 'value')} changed" if design.changed else ""
        super().__init__(self._body, title=f"JSON tree of design {design.number}{changes}")

    @on(Collapsible.Expanded)
    def _draw(self) -> None:
        self._body.update(tree_view(self.design.recorded.design, self.design.changed))


def _outcome(step: Step, fit: Path | None) -> list[Block]:
    cards = [(design, card_of(design, fit)) for design in step.shown]
    if len(cards) != 1:
        return [plain(step.reply), *cards, *studies(step)]
    [(design, card)] = cards
    card.remarks = plain(_beyond_the_card(step.reply, design))
    return [*cards, *studies(step)]


def _beyond_the_card(reply: str, design: Design) -> str:
    """The reply, less its lines that the card says already."""
    said = (phrasing.verdict(design.number, design.result), assumed_line([design.result]))
    return "\n".join(
        line for line in reply.splitlines() if line not in said and not line.startswith(phrasing.REAL_AIR)
    )
