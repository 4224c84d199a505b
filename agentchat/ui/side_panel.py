"""The numbered designs, and the requirements that stand for the current one."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import OptionList, Static

from agentchat.chat.conversation import Conversation
from agentchat.chat.turn import Design
from agentchat.design.figures import show
from agentchat.design.units import shown_in
from agentchat.views import styles
from agentchat.views.card import VERDICTS
from agentchat.views.text import plain


class SidePanel(Vertical):
    _units = ""  # that the list is written in

    def compose(self) -> ComposeResult:
        yield Static("Requirements", classes="title")
        yield Static(id="requirements")
        yield Static("Designs", classes="title")
        yield OptionList(id="designs")

    def show(self, conversation: Conversation, is_new: bool = False) -> None:
        current, designs = conversation.current, self.query_one(OptionList)
        with shown_in(conversation.units):
            phrases = current.request.describe() if current else []
            if is_new or conversation.units != self._units:
                designs.clear_options()
            designs.add_options([_line(design) for design in conversation.designs[designs.option_count :]])
        self._units = conversation.units
        self.query_one("#requirements", Static).update(
            plain("\n".join(phrases)) or plain("none yet", styles.QUIET)
        )
        designs.highlighted = current.number - 1 if current else None


def _line(design: Design) -> Text:
    result, scores = design.recorded, design.recorded.scores
    mark = ("!", styles.CAUTION) if result.flies and result.unmet else VERDICTS[result.verdict]
    figures = " ".join(show(name, scores[name]) for name in ("hover_time_s", "mass_kg"))
    return Text.assemble(f"{design.number:>2} ", mark, f" {scores['propellers']}× {figures}", no_wrap=True)
