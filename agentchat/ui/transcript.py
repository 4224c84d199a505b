"""The conversation as it scrolls by."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import VerticalGroup, VerticalScroll
from textual.widget import Widget
from textual.widgets import Button, Static

from agentchat.ui.answer import Answer
from agentchat.ui.welcome import Welcome
from agentchat.views.text import plain

TURNS_KEPT = 20  # on the screen, so that turn 500 is drawn as fast as turn 1
MESSAGE_LINES, MESSAGE_CHARS = 4, 1200


class UserMessage(Static):
    def __init__(self, message: str) -> None:
        head = "\n".join(message[:MESSAGE_CHARS].splitlines()[:MESSAGE_LINES])
        text = plain(head)
        if rest := message.strip()[len(head) :].strip():
            text.append_text(plain(f"\n… {len(message.splitlines()):,} lines in all, ending: ", "dim"))
            text.append_text(plain(rest.splitlines()[-1][-200:]))
        super().__init__(text)


class Exchange(VerticalGroup):
    """A message, and the answer once there is one."""

    def __init__(self, message: str, answer: Answer | None = None) -> None:
        super().__init__(UserMessage(message), *(answer.widgets() if answer else ()))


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

    def finish(self, exchange: Exchange, answer: Answer) -> None:
        """Scrolls to the start of the answer, unless the reader has gone back to look at something."""
        is_following = self.max_scroll_y - self.scroll_target_y < 4
        exchange.mount_all(answer.widgets())
        if is_following:
            self.call_after_refresh(self._show_from_start, exchange)

    def _show_from_start(self, exchange: Exchange) -> None:
        """Of a long message, only the end, so that the answer has the room."""
        message_rows = exchange.query_one(UserMessage).outer_size.height
        hidden_rows = max(message_rows - max(self.size.height // 10, 1), 0)
        self.scroll_to(y=exchange.virtual_region.y + hidden_rows, animate=False)

    def keep_place(self) -> None:
        """Call it just before the width changes: what is at the top of the view then stays there."""
        for widget in self.query("Exchange > *"):
            rows_above = self.scroll_y - _top_of(widget)
            if rows_above < widget.outer_size.height:
                share = max(rows_above, 0) / max(widget.outer_size.height, 1)
                self.call_after_refresh(self._scroll_into, widget, share, min(rows_above, 0))
                return

    def _scroll_into(self, widget: Widget, share: float, gap_rows: float) -> None:
        if widget.is_attached:
            y = _top_of(widget) + round(share * widget.outer_size.height) + gap_rows
            self.scroll_to(y=y, animate=False, immediate=True)

    def prepend(self, answers: Sequence[Answer]) -> None:
        is_first = not self.query(Exchange)
        exchanges = [Exchange(answer.turn.message, answer) for answer in answers]
        self.mount_all(exchanges, after=self.query_one(Welcome))
        self.set_hidden_turns(self.hidden_turns - len(answers))
        if exchanges:
            self.call_after_refresh(self._show_from_start, exchanges[-1] if is_first else exchanges[0])


def _top_of(widget: Widget) -> int:
    """The row of the transcript at which a part of an exchange starts."""
    assert isinstance(widget.parent, Exchange)
    return widget.parent.virtual_region.y + widget.virtual_region.y
