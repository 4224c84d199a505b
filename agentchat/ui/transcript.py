"""The conversation as it scrolls by."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual import on
from textual.app import ComposeResult
from textual.containers import VerticalGroup, VerticalScroll
from textual.widgets import Button, Collapsible, OptionList, Static

from agentchat.chat.turn import Design, Turn
from agentchat.views.text import plain
from agentchat.views.tree import tree_view
from agentchat.views.turn import Block, turn_blocks

TURNS_KEPT = 20  # on the screen, so that turn 500 is drawn as fast as turn 1
MESSAGE_LINES, MESSAGE_CHARS = 4, 1200
GREETING = "Tell me what drone you need. I design it and check it with a flight model. Try one of these:"
EXAMPLES = (
    "give me a hexacopter with 150s hover",
    "the lightest drone that carries 1 kg for at least 10 minutes",
    "3 designs with wings and over 5 km of range",
    "which 6S batteries are there?",
    "what can you do?",
)


@dataclass
class Drawn:
    """A turn with its cards, which take long enough to be made off the screen's thread."""

    turn: Turn
    blocks: list[Block]

    @classmethod
    def of(cls, turn: Turn) -> "Drawn":
        return cls(turn, turn_blocks(turn))


class Welcome(VerticalGroup):
    def compose(self) -> ComposeResult:
        yield Static("agentchat", classes="title")
        yield Static(GREETING)
        yield OptionList(*EXAMPLES, id="examples")


class UserMessage(Static):
    def __init__(self, message: str) -> None:
        head = "\n".join(message[:MESSAGE_CHARS].splitlines()[:MESSAGE_LINES])
        text = plain(head)
        if rest := message.strip()[len(head) :].strip():
            text.append_text(plain(f"\n… {len(message.splitlines()):,} lines in all, ending: ", "dim"))
            text.append_text(plain(rest.splitlines()[-1][-200:]))
        super().__init__(text)


class TreeFold(Collapsible):
    """The tree is drawn when it is first opened."""

    def __init__(self, design: Design) -> None:
        self.design, self._body = design, Static()
        changes = f", {len(design.changed)} values changed" if design.changed else ""
        super().__init__(self._body, title=f"JSON tree of design {design.number}{changes}")

    @on(Collapsible.Expanded)
    def _draw(self) -> None:
        self._body.update(tree_view(self.design.result.design, self.design.changed))


class Exchange(VerticalGroup):
    """A message, and the answer once there is one."""

    def __init__(self, message: str, drawn: Drawn | None = None) -> None:
        super().__init__(UserMessage(message), *(_answer(drawn) if drawn else ()))

    def answer(self, drawn: Drawn) -> None:
        self.mount_all(_answer(drawn))


def _answer(drawn: Drawn) -> list[Static | TreeFold]:
    widgets: list[Static | TreeFold] = []
    for view, design in drawn.blocks:
        widgets += [Static(view), TreeFold(design)] if design else [Static(view)]
    return widgets


class Transcript(VerticalScroll):
    def compose(self) -> ComposeResult:
        yield Button("Show earlier turns", id="earlier", compact=True)
        yield Welcome()

    def on_mount(self) -> None:
        self.set_hidden_turns(0)

    def set_hidden_turns(self, count: int) -> None:
        self.hidden_turns = count
        self.query_one("#earlier").display = count > 0

    def clear(self, hidden_turns: int) -> None:
        self.query(Exchange).remove()
        self.query_one(Welcome).display = not hidden_turns
        self.set_hidden_turns(hidden_turns)

    def begin(self, message: str) -> Exchange:
        self.query_one(Welcome).display = False
        dropped = list(self.query(Exchange))[:-TURNS_KEPT]
        self.remove_children(dropped)
        self.set_hidden_turns(self.hidden_turns + len(dropped))
        self.mount(exchange := Exchange(message))
        self.scroll_end(animate=False)
        return exchange

    def finish(self, exchange: Exchange, drawn: Drawn) -> None:
        """Scrolls to the start of the answer, unless the reader has gone back to look at something."""
        is_following = self.max_scroll_y - self.scroll_target_y < 4
        exchange.answer(drawn)
        if is_following:
            self.call_after_refresh(self._show_from_start, exchange)

    def _show_from_start(self, exchange: Exchange) -> None:
        self.scroll_to(y=exchange.virtual_region.y, animate=False)

    def prepend(self, turns: Sequence[Drawn]) -> None:
        is_first = not self.query(Exchange)
        exchanges = [Exchange(drawn.turn.message, drawn) for drawn in turns]
        self.mount_all(exchanges, after=self.query_one(Welcome))
        self.set_hidden_turns(self.hidden_turns - len(turns))
        if exchanges:
            self.call_after_refresh(self._show_from_start, exchanges[-1 if is_first else 0])
