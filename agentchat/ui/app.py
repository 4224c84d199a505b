"""The chat: it takes messages, has the worker answer them, and saves and shows each turn."""

import contextlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from textual import events, on
from textual.app import App, ComposeResult, SystemCommand
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Button, Footer, OptionList

from agentchat.chat import slash
from agentchat.chat.assistant import Assistant
from agentchat.chat.conversation import Conversation
from agentchat.chat.store import Store
from agentchat.chat.turn import Turn
from agentchat.errors import AgentchatError
from agentchat.exports import render
from agentchat.exports.summary import WORLD_TITLES
from agentchat.locations import data_dir
from agentchat.ui.answer import Answer, TreeFold
from agentchat.ui.prompt import Prompt
from agentchat.ui.screens import ConversationsScreen, HelpScreen
from agentchat.ui.side_panel import SidePanel
from agentchat.ui.status import StatusLine
from agentchat.ui.transcript import Exchange, Transcript
from agentchat.ui.worker import Job, Worker
from agentchat.views.text import inert

WIDE_COLUMNS = 120  # from here on there is room for the side panel
TURNS_A_PAGE = 8
THEME_FILE = "theme.txt"


@dataclass
class JobEnded(Message):
    job: Job
    callback: Callable[[Any], None]
    outcome: Any


class ChatApp(App[None]):
    TITLE = "agentchat"
    CSS_PATH = "app.tcss"
    AUTO_FOCUS = "Prompt, Input, VerticalScroll.dialog"
    BINDINGS = [
        Binding("f1", "help", "Help"),
        Binding("escape", "cancel", "Cancel", show=False),
        Binding("ctrl+t", "fold_tree", "Tree"),
        Binding("ctrl+y", "copy_tree", "Copy", priority=True),
        Binding("ctrl+o", "conversations", "Open"),
        Binding("ctrl+n", "new", "New"),
        Binding("ctrl+b", "side_panel", "Panel"),
        Binding("ctrl+q", "quit", "Quit", priority=True),
        Binding("f2", "toggle_dark", "Light or dark", show=False),
        Binding("pageup", "page(-1)", "Scroll up", show=False, priority=True),
        Binding("pagedown", "page(1)", "Scroll down", show=False, priority=True),
    ]

    def __init__(self, assistant: Assistant, resume: bool = False) -> None:
        super().__init__()
        self.assistant, self.store, self._resume = assistant, Store(), resume
        self.conversation = Conversation()
        self.worker = Worker(lambda *ended: self.post_message(JobEnded(*ended)))
        self.running: tuple[Job, Exchange, str] | None = None
        self._drawing: Job | None = None
        self._was_wide: bool | None = None
        self.transcript = Transcript()
        self.prompt = Prompt(self.send)
        self.side_panel = SidePanel()
        self._status = StatusLine()

    def compose(self) -> ComposeResult:
        with Horizontal():
            yield Vertical(self.transcript, self._status, self.prompt)
            yield self.side_panel
        yield Footer(compact=True)

    def on_mount(self) -> None:
        with contextlib.suppress(OSError, ValueError):
            if (theme := (data_dir() / THEME_FILE).read_text()) in self.available_themes:
                self.theme = theme
        self.watch(self, "theme", self._remember_theme, init=False)
        self.prompt.focus()
        self._open(self.store.latest if self._resume else Conversation)
        self.set_interval(0.1, self._show_status)
        self.call_after_refresh(self._warm_up)

    def on_unmount(self) -> None:
        self.worker.stop()

    def on_resize(self, event: events.Resize) -> None:
        self.transcript.keep_place()
        if (is_wide := event.size.width >= WIDE_COLUMNS) != self._was_wide:  # else the user's choice stands
            self.side_panel.display = self._was_wide = is_wide

    def on_job_ended(self, event: JobEnded) -> None:
        if not event.job.cancelled.is_set():
            event.callback(event.outcome)

    def _warm_up(self) -> None:
        for step in self.assistant.warm_up_steps():
            self.worker.submit(Job(step, on_error=self._complain), can_wait=True)

    def _show_status(self) -> None:
        self._status.show(
            self.worker.status, self.running is not None, self.prompt.document.get_line(0)[:200]
        )

    def _complain(self, message: str) -> None:
        self.notify(inert(message), severity="error", timeout=20, markup=False)

    def _remember_theme(self, theme: str) -> None:
        with contextlib.suppress(OSError):
            data_dir().mkdir(parents=True, exist_ok=True, mode=0o700)
            (data_dir() / THEME_FILE).write_text(theme)

    # A turn.

    @on(OptionList.OptionSelected, "#examples")
    def _send_example(self, event: OptionList.OptionSelected) -> None:
        self.send(str(event.option.id))

    @on(OptionList.OptionSelected, "#designs")
    def _select_design(self, event: OptionList.OptionSelected) -> None:
        self.send(f"/select {event.option_index + 1}")

    def send(self, message: str) -> bool:
        if self.running:
            self.notify("I am still on your last message. Esc cancels it.")
            return False
        conversation = self.conversation
        job = Job(
            lambda progress: self._answer(self.assistant.respond(conversation, message, progress)),
            on_done=self._finish,
            on_error=lambda error: self._finish(self._answer(Turn(message, error=error))),
        )
        self.running = (self.worker.submit(job), self.transcript.begin(message), message)
        self.prompt.focus()
        return True

    def _answer(self, turn: Turn) -> Answer:
        return Answer(turn, self.assistant.designer.fit)

    def _finish(self, answer: Answer) -> None:
        assert self.running is not None
        exchange, self.running = self.running[1], None
        self.conversation.add(answer.turn)
        try:
            self.store.save(self.conversation)
        except AgentchatError as error:
            self._complain(f"This turn is not saved yet; I will try again after the next. {error}")
        self.transcript.finish(exchange, answer)
        self.side_panel.show(self.conversation)
        self._show_world()

    def _show_world(self) -> None:
        world, design = self.assistant.world_for_new(self.conversation), self.conversation.current
        self.prompt.border_title = WORLD_TITLES[world]
        if design and design.recorded.world != world:
            current = f"design {design.number}: {WORLD_TITLES[design.recorded.world]}"
            self.prompt.border_title = f"{current} · new designs: {WORLD_TITLES[world]}"

    def action_cancel(self) -> None:
        if self.running:
            (job, exchange, message), self.running = self.running, None
            job.cancelled.set()
            exchange.remove()
            if not self.prompt.text:  # selected, so that typing replaces it
                self.prompt.show(message)
                self.prompt.select_all()
            self.notify("Cancelled. Nothing was changed.", timeout=2)
        self.prompt.focus()

    # Conversations.

    def action_new(self) -> None:
        self._open(Conversation)

    def action_conversations(self) -> None:
        def open_chosen(key: int | None) -> None:
            if key is not None:
                self._open(partial(self.store.load, key))

        self.push_screen(ConversationsScreen(self.store), open_chosen)

    def _open(self, load: Callable[[], Conversation]) -> None:
        try:
            self.store.save(self.conversation)  # in case the last try failed
        except AgentchatError as error:
            self._complain(f"This conversation is not saved, so I kept it open. {error}")
            return
        try:
            conversation = load()
        except AgentchatError as error:
            self._complain(str(error))
            conversation = self.conversation
        self.action_cancel()
        self.conversation = conversation
        self.prompt.earlier = [inert(turn.message) for turn in conversation.turns]
        self.side_panel.show(conversation, is_new=True)
        self._show_world()
        self.transcript.clear(hidden_turns=len(conversation.turns))
        self._show_earlier()

    @on(Button.Pressed, "#earlier")
    def _show_earlier(self) -> None:
        if self._drawing:
            self._drawing.cancelled.set()
        if turns := self.conversation.turns[: self.transcript.hidden_turns][-TURNS_A_PAGE:]:
            job = Job(
                lambda _: [self._answer(turn) for turn in turns], self.transcript.prepend, self._complain
            )
            self._drawing = self.worker.submit(job)

    # The other keys, and the palette.

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """A dialog keeps the keys to itself."""
        return len(self.screen_stack) <= 1 or action not in ("help", "conversations", "new", "page")

    def action_help(self) -> None:
        self.push_screen(HelpScreen())

    def action_help_quit(self) -> None:
        """Ctrl+C, with nothing selected: it stops whatever is nearest."""
        if self.running:
            self.action_cancel()
        elif self.prompt.text:
            self.prompt.take()
        else:
            self.exit()

    def action_page(self, direction: int) -> None:
        self.transcript.scroll_relative(y=direction * (self.transcript.size.height - 2), animate=False)

    def action_side_panel(self) -> None:
        self.transcript.keep_place()
        self.side_panel.display = not self.side_panel.display

    def action_fold_tree(self) -> None:
        for fold in list(self.transcript.query(TreeFold))[-1:]:
            fold.collapsed = not fold.collapsed

    def action_copy_tree(self) -> None:
        """The tree that has the focus, or else the current design's."""
        folds = [node for node in (self.focused or self.prompt).ancestors if isinstance(node, TreeFold)]
        if (design := folds[0].design if folds else self.conversation.current) is None:
            return self.notify("There is no design to copy yet.")
        self.copy_to_clipboard(render("json", design.recorded).decode())
        # The terminal is only asked to copy, and never says whether it did.
        return self.notify(
            f"Sent the tree of design {design.number} to the terminal's clipboard. "
            "If nothing pastes, this terminal does not allow that: use /save."
        )

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        yield SystemCommand("New conversation", "Start with no designs", self.action_new)
        yield SystemCommand("Saved conversations", "Search them and open one", self.action_conversations)
        yield SystemCommand("Copy the tree", "The current design as JSON", self.action_copy_tree)
        yield SystemCommand("Help", "Keys, examples and commands", self.action_help)
        for name, command in slash.COMMANDS.items():
            yield SystemCommand(f"/{name}", command.description, partial(self.prompt.show, f"/{name} "))
        yield from super().get_system_commands(screen)
