"""What an empty conversation shows."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from agentchat.views.notes import labelled

GREETING = "I design drones, and check your own build. Every figure is an estimate."
WORLDS = {
    "real": "Drones that you could build, flown in real air.",
    "aircraftverse": "That dataset's designs, as its simulator flies them.",
}
EXAMPLES = (
    "a quad that carries 1 kg for at least 15 minutes",
    "check my 500 mm quad: 2216 920KV motors, 1045 props, 4S 5000mAh",
    "a quadplane under 7 kg that carries 1 kg as far as possible",
    "in AircraftVerse, give me a hexacopter with 150s hover",
    "what can you do?",
)


class Welcome(VerticalGroup):
    def compose(self) -> ComposeResult:
        yield Static("agentchat", classes="title")
        yield Static(GREETING)
        yield Static("Two worlds", classes="title")
        rows = [(Text(f"/world {name}", "cyan"), Text(words)) for name, words in WORLDS.items()]
        yield Static(labelled(rows, label_columns=1 + max(len(label) for label, _ in rows)))
        examples = OptionList(*(Option(words, id=words) for words in EXAMPLES), id="examples")
        examples.border_title = "Pick one, or type your own"
        yield examples
