"""The conversation as it scrolls by."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import VerticalGroup, VerticalScroll
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Button, Static

from agentchat.ui.answer import Answer
from agentchat.ui.welcome import Welcome
from agentchat.views.text import plain

TURNS_KEPT = 20  # on the screen, so that turn 500 is drawn as fast as turn 1
NEAR_THE_END_ROWS = 4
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

    class LaidOut(Message):
        """For the first time, or at a new size."""

    def __init__(self, message: str, answer: Answer | None = None) -> None:
        super().__init__(UserMessage(message), *(answer.widgets() if answer else ()))

    def on_resize(self) -> None:
        self.post_message(self.LaidOut())


class Transcript(VerticalScroll):
    """Laying out takes several passes, so the place to show is held until the reader scrolls away."""

    _place: Callable[[], float] | None = None  # gives the row that belongs at the top of the view

    def compose(self) -> ComposeResult:
        yield Button("Show earlier turns", id="earlier", compact=True)
        yield Welcome()

    def on_mount(self) -> None:
        self.set_hidden_turns(0)

    def set_hidden_turns(self, count: int) -> None:
        self.hidden_turns = count
        self.query_one("#earlier").display = count > 0

    def clear(self, hidden_turns: int) -> None:
        self._place = None
        self.query(Exchange).remove()
        self.query_one(Welcome).display = not hidden_turns
        self.set_hidden_turns(hidden_turns)

    def begin(self, message: str) -> Exchange:
        self.query_one(Welcome).display = False
        dropped = list(self.query(Exchange))[:-TURNS_KEPT]
        self.remove_children(dropped)
        self.set_hidden_turns(self.hidden_turns + len(dropped))
        self.mount(exchange := Exchange(message))
        self._hold(lambda: self.max_scroll_y)
        return exchange

    def finish(self, exchange: Exchange, answer: Answer) -> None:
        """Scrolls to the start of the answer, unless the reader has gone back to look at something."""
        is_following = self._place or self.max_scroll_y - self.scroll_target_y < NEAR_THE_END_ROWS
        exchange.mount_all(answer.widgets())
        if is_following:
            self._hold(partial(self._start_of, exchange))

    def prepend(self, answers: Sequence[Answer]) -> None:
        is_first = not self.query(Exchange)
        exchanges = [Exchange(answer.turn.message, answer) for answer in answers]
        self.mount_all(exchanges, after=self.query_one(Welcome))
        self.set_hidden_turns(self.hidden_turns - len(answers))
        if exchanges:
            self._hold(partial(self._start_of, exchanges[-1] if is_first else exchanges[0]))

    def keep_place(self) -> None:
        """Call it just before the width changes: what is at the top of the view then stays there."""
        if self._place:
            return
        for widget in self.query("Exchange > *"):
            rows = max(widget.outer_size.height, 1)
            if (rows_above := self.scroll_y - _row_in(widget, 0)) < rows:
                self._hold(partial(_row_in, widget, max(rows_above, 0) / rows))
                return

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        has_shrunk = old_value > self.max_scroll_y
        if self._place and not has_shrunk and new_value != self.validate_scroll_y(self._place()):
            self._place = None  # the reader scrolled

    def watch_virtual_size(self) -> None:
        self.call_after_refresh(self._go_to_place)

    def on_exchange_laid_out(self) -> None:
        self._go_to_place()

    def _hold(self, place: Callable[[], float]) -> None:
        self._place = place
        self.call_after_refresh(self._go_to_place)

    def _go_to_place(self) -> None:
        if self._place:
            self.scroll_target_y = self.scroll_y = self._place()

    def _start_of(self, exchange: Exchange) -> int:
        """Of a long message, only the end, so that the answer has the room."""
        message_rows = sum(message.outer_size.height for message in exchange.query(UserMessage))
        return exchange.virtual_region.y + max(message_rows - max(self.size.height // 10, 1), 0)


def _row_in(widget: Widget, share: float) -> int:
    """The transcript's row that is this far down one part of an exchange."""
    exchange_row = widget.parent.virtual_region.y if isinstance(widget.parent, Exchange) else 0
    return exchange_row + widget.virtual_region.y + round(share * widget.outer_size.height)
