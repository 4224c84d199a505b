"""The line above the input: what the worker is doing, or what a command could become."""

from rich.text import Text
from textual.widgets import Static

from agentchat.chat import slash
from agentchat.views import styles
from agentchat.views.text import plain

SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
BAR_COLUMNS = 20


class StatusLine(Static):
    _ticks = 0
    _shown = Text()

    def show(self, status: tuple[str, float | None] | None, can_cancel: bool, typed: str) -> None:
        self._ticks += 1
        line = _hint(typed)
        if status and (can_cancel or not line):
            label, fraction = status
            line = Text.assemble((SPINNER[self._ticks % len(SPINNER)] + " ", styles.ACCENT), plain(label))
            if fraction is not None:
                done = round(fraction * BAR_COLUMNS)
                line.append(" " + "━" * done, styles.ACCENT).append("─" * (BAR_COLUMNS - done), styles.QUIET)
            line.append("  Esc cancels" if can_cancel else "  you can type meanwhile", styles.QUIET)
        if line != self._shown:
            self._shown = line
            self.update(line, layout=False)


def _hint(typed: str) -> Text:
    if not slash.is_command(typed):
        return Text()
    name, space, _ = typed.strip("/").partition(" ")
    options = " ".join(option.split()[-1] for option in slash.completions(typed))
    if space and name in slash.COMMANDS and (typed.endswith(" ") or not options):
        return plain(f"{slash.COMMANDS[name].example}   {options}", styles.QUIET)
    return plain(options and f"Tab: {options}", styles.QUIET)
