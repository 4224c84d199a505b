"""A turn as the screen shows it: in the order that brings the answer into a small window."""

from dataclasses import replace
from pathlib import Path

from rich.console import RenderableType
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

ROWS_NOT_THE_CARDS = 9  # the input and the lines around it; the message, the call and the card's heading
REAL_AIR = "In real air, by estimate"  # how the reply's sentence on it opens

Block = RenderableType | tuple[Design, Card]


class Answer:
    """Its cards may load the flight model, so it is made off the screen's thread."""

    def __init__(self, turn: Turn, fit: Path | None) -> None:
        self.turn = turn
        with shown_in(turn.units):
            outcomes = [_outcome(step, fit) for step in turn.steps]
        calls = [call_line(step) for step in turn.steps]
        results = [block for outcome in outcomes for block in outcome]
        self._blocks: list[Block]
        if not any(step.shown for step in turn.steps):
            steps = [
                block for call, outcome in zip(calls, outcomes, strict=True) for block in (call, *outcome)
            ]
            self._blocks = [*steps, *endings(turn)]
        elif turn.error or turn.ignored or turn.needs_answer:  # a card would push that out of view
            self._blocks = [*calls, *endings(turn), *results]
        else:
            self._blocks = [*calls, *results, *endings(turn)]

    def widgets(self) -> list[Widget]:
        widgets: list[Widget] = []
        for block in filter(None, self._blocks):
            if isinstance(block, tuple):
                widgets += [CardView(block[1]), TreeFold(block[0])]
            else:
                widgets.append(Static(block))
        return widgets


class CardView(Widget):
    def __init__(self, card: Card) -> None:
        super().__init__()
        self._card = card

    def render(self) -> RenderableType:
        return replace(self._card, rows=self.app.size.height - ROWS_NOT_THE_CARDS)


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
        line for line in reply.splitlines() if line not in said and not line.startswith(REAL_AIR)
    )
