"""The two dialogs: help, and the list of saved conversations."""

from rich.console import Group
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static

from agentchat.chat import slash
from agentchat.chat.handlers.settings import EXAMPLES
from agentchat.chat.phrasing import plural
from agentchat.chat.store import Store, Summary
from agentchat.chat.turn import Table
from agentchat.errors import AgentchatError
from agentchat.views.text import plain
from agentchat.views.turn import table_view

KEYS = (
    ("Enter", "send; Ctrl+J or Shift+Enter starts a new line"),
    ("Esc", "cancel the turn that is running"),
    ("↑ ↓", "earlier messages"),
    ("Tab", "complete a /command, or move to the transcript and the designs"),
    ("PgUp PgDn", "scroll the transcript"),
    ("Ctrl+T", "open or fold the latest JSON tree"),
    ("Ctrl+Y", "copy the current design's tree"),
    ("Ctrl+O", "saved conversations"),
    ("Ctrl+N", "new conversation"),
    ("Ctrl+B", "side panel"),
    ("F2", "light or dark"),
    ("Ctrl+P", "command palette"),
    ("Ctrl+Q", "quit"),
)


class HelpScreen(ModalScreen[None]):
    BINDINGS = [("escape,f1,q", "dismiss", "Close")]

    def compose(self) -> ComposeResult:
        tables = (
            Table("", ["key", "does"], [list(row) for row in KEYS]),
            Table("", ["to", "say, for example"], [list(row) for row in EXAMPLES]),
            Table("", ["command", "does"], [[c.example, c.description] for c in slash.COMMANDS.values()]),
        )
        with VerticalScroll(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "Help", "Esc closes"
            yield from (Static(Group(table_view(table), "")) for table in tables)


class ConversationsScreen(ModalScreen[int]):
    """Is dismissed with the id of the conversation chosen."""

    BINDINGS = [("escape", "dismiss", "Close"), ("down", "move(1)", "Next"), ("up", "move(-1)", "Previous")]

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._found: list[Summary] = []

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "Conversations", "Enter opens, Esc closes"
            yield Input(placeholder="Search messages and replies")
            yield OptionList()

    def on_mount(self) -> None:
        self._search("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self._search(event.value)

    def action_move(self, steps: int) -> None:
        options = self.query_one(OptionList)
        if steps > 0:
            options.action_cursor_down()
        else:
            options.action_cursor_up()

    @on(Input.Submitted)
    @on(OptionList.OptionSelected)
    def _open(self) -> None:
        if self._found:
            self.dismiss(self._found[self.query_one(OptionList).highlighted or 0].id)

    def _search(self, words: str) -> None:
        try:
            self._found, note = self._store.search(words), "Nothing found."
        except AgentchatError as error:
            self._found, note = [], str(error)
        lines = [
            Text.assemble(
                (f"{found.updated:%Y-%m-%d %H:%M} {plural(found.turns, 'turn'):>9}  ", "dim"),
                plain(found.title),
            )
            for found in self._found
        ]
        self.query_one(OptionList).set_options(lines or [plain(note, "dim")]).highlighted = 0
