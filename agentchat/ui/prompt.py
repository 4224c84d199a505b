"""The input: it grows with its text, sends on Enter, recalls earlier messages and completes commands."""

import os
from collections.abc import Callable
from functools import partial

from textual import events
from textual.widgets import TextArea

from agentchat.chat import slash
from agentchat.design.reading import MAX_TREE_CHARS
from agentchat.views.text import inert

NEW_LINE_KEYS = ("shift+enter", "ctrl+j", "alt+enter")
PASTED_KEYS = ("enter", "ctrl+j", "tab")  # that text holds, besides what prints
PLACEHOLDER = "Describe a drone or your own build, paste a tree, or type / for commands"
# Some terminals send a paste as plain keys. They come faster than anyone types, so an Enter waits a moment
# to see whether it was only the end of a line.
PASTE_GAP_S = 0.03
ENTER_WAIT_S = 0.06


class Prompt(TextArea):
    def __init__(self, send: Callable[[str], bool]) -> None:
        """`send` says whether it took the message."""
        super().__init__(placeholder=PLACEHOLDER, highlight_cursor_line=False)
        self.cursor_blink = False
        self.earlier: list[str] = []
        self._steps_back = 0
        self._draft = ""
        self._send = send
        self._last_key_s = 0.0
        self._waiting_enter: events.Key | None = None

    def show(self, text: str) -> None:
        self.load_text(text)
        self.move_cursor(self.document.end)

    def take(self) -> None:
        """Empties the input, keeping its text for recall."""
        if self.earlier[-1:] != [self.text]:
            self.earlier.append(self.text)
        self._steps_back = 0
        self.show("")

    async def _on_key(self, event: events.Key) -> None:
        is_one_line = self.wrapped_document.height == 1
        is_pasted, self._last_key_s = event.time - self._last_key_s < PASTE_GAP_S, event.time
        follows_line = (
            bool(self._waiting_enter) and is_pasted and (event.is_printable or event.key in PASTED_KEYS)
        )
        if follows_line:
            self._waiting_enter = None
            self._type("\n")
        else:
            self._send_after(self._waiting_enter)

        if event.key == "enter":
            self._waiting_enter = event
            # Through the queue, behind any keys that have come meanwhile.
            self.set_timer(ENTER_WAIT_S, partial(self.call_later, self._send_after, event))
        elif event.key in NEW_LINE_KEYS:
            if not follows_line:  # else it is the second half of a CR LF
                self._type("\n")
        elif event.key == "up" and (is_one_line or self._steps_back or self.cursor_at_start_of_text):
            self._recall(1)
        elif event.key == "down" and self._steps_back:
            self._recall(-1)
        elif event.key == "tab" and (options := slash.completions(self.text)):
            shared = os.path.commonprefix(options)
            self.show(shared if len(shared) > len(self.text) else options[0])
        elif event.key == "tab" and is_pasted:
            self._type("\t")
        else:
            self._steps_back = 0  # once it is edited, the arrows move in the text again
            return
        event.prevent_default()
        event.stop()

    def _type(self, text: str) -> None:
        self.replace(text, *self.selection, maintain_selection_offset=False)

    def _send_after(self, enter: events.Key | None) -> None:
        """Unless that Enter has been dealt with."""
        if enter is not None and enter is self._waiting_enter:
            self._waiting_enter = None
            if self.text.strip() and self._send(self.text):
                self.take()

    async def _on_paste(self, event: events.Paste) -> None:
        event.stop()
        self._send_after(self._waiting_enter)
        if len(self.text) + len(event.text) > MAX_TREE_CHARS:
            event.prevent_default()
            self.notify(
                f"That paste is too large: the limit is {MAX_TREE_CHARS:,} characters.", severity="error"
            )
        else:  # terminals send a line break as a carriage return
            event.text = inert(event.text.replace("\r\n", "\n").replace("\r", "\n"))

    def _recall(self, steps: int) -> None:
        if not self._steps_back:
            self._draft = self.text
        self._steps_back = min(self._steps_back + steps, len(self.earlier))
        self.show(self.earlier[-self._steps_back] if self._steps_back else self._draft)
