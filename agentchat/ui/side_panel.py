"""The numbered designs, and the requirements that stand for the current one."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import OptionList, Static

from agentchat.chat.conversation import Conversation
from agentchat.chat.turn import Design
from agentchat.design.figures import show
from agentchat.views import styles
from agentchat.views.text import plain


class SidePanel(Vertical):
    def compose(self) -> ComposeResult:
        yield Static("Requirements", classes="title")
        yield Static(id="requirements")
        yield Static("Designs", classes="title")
        yield OptionList(id="designs")

    def show(self, conversation: Conversation, is_new: bool = False) -> None:
        current, designs = conversation.current, self.query_one(OptionList)
        phrases = current.request.describe() if current else []
        self.query_one("#requirements", Static).update(
            plain("\n".join(phrases)) or plain("none yet", styles.QUIET)
        )
        if is_new:
            designs.clear_options()
        designs.add_options([_line(design) for design in conversation.designs[designs.option_count :]])
        designs.highlighted = current.number - 1 if current else None


def _line(design: Design) -> Text:
    result, scores = design.result, design.result.scores
    mark = (
        ("✗", styles.BAD)
        if not result.flies
        else ("!", styles.CAUTION)
        if result.unmet
        else ("✓", styles.GOOD)
    )
    figures = " ".join(show(name, scores[name]) for name in ("hover_time_s", "mass_kg"))
    return Text.assemble(f"{design.number:>2} ", mark, f" {scores['propellers']}× {figures}", no_wrap=True)
