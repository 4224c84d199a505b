"""The input: it grows with its text, sends on Enter, recalls earlier messages and completes commands."""

import os
from dataclasses import dataclass

from textual import events
from textual.message import Message
from textual.widgets import TextArea

from agentchat.chat import slash
from agentchat.design.reading import MAX_TREE_CHARS
from agentchat.views.text import inert

NEW_LINE_KEYS = ("shift+enter", "ctrl+j", "alt+enter")
PLACEHOLDER = "Describe a drone, paste a design tree, or type / for commands"


class Prompt(TextArea):
    @dataclass
    class Sent(Message):
        text: str

    def __init__(self) -> None:
        super().__init__(placeholder=PLACEHOLDER, highlight_cursor_line=False)
        self.cursor_blink = False
        self.earlier: list[str] = []
        self._steps_back = 0
        self._draft = ""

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
        if event.key == "enter":
            self.post_message(self.Sent(self.text))
        elif event.key in NEW_LINE_KEYS:
            self.replace("\n", *self.selection, maintain_selection_offset=False)
        elif event.key == "up" and (is_one_line or self._steps_back or self.cursor_at_start_of_text):
            self._recall(1)
        elif event.key == "down" and self._steps_back:
            self._recall(-1)
        elif event.key == "tab" and (options := slash.completions(self.text)):
            shared = os.path.commonprefix(options)
            self.show(shared if len(shared) > len(self.text) else options[0])
        else:
            self._steps_back = 0  # once it is edited, the arrows move in the text again
            return
        event.prevent_default()
        event.stop()

    async def _on_paste(self, event: events.Paste) -> None:
        event.stop()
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
