"""What a handler may read, and how it writes its turn."""

from dataclasses import dataclass, field
from random import Random

from agentchat.chat.conversation import Conversation, Design, Turn
from agentchat.design.tree import changed_paths
from agentchat.designer.designer import Designer
from agentchat.designer.request import Request
from agentchat.errors import AgentchatError
from agentchat.flight.result import Result
from agentchat.progress import Progress

ESTIMATED_FIGURES = ("hover_time_s", "max_distance_m", "max_speed_mps", "mass_kg")


@dataclass
class Context:
    before: Conversation
    turn: Turn
    designer: Designer
    random: Random
    progress: Progress
    can_ask: bool
    may_replace: bool = False
    pasted: list[Design] = field(default_factory=list)

    @property
    def conversation(self) -> Conversation:
        """As it stands with what this turn has done so far."""
        return self.before.after(self.turn)

    @property
    def current(self) -> Design:
        if (design := self.conversation.current) is None:
            raise AgentchatError(
                "There is no design yet. Describe the drone you want, or paste a design tree."
            )
        return design

    def numbered(self, number: int) -> Design:
        designs = self.conversation.designs
        if not 1 <= number <= len(designs):
            there = {0: "there is none yet", 1: "there is only design 1"}.get(
                len(designs), f"they run from 1 to {len(designs)}"
            )
            raise AgentchatError(f"There is no design {number}: {there}.")
        return designs[int(number) - 1]

    def add(
        self, result: Result, request: Request, parent: Design | None = None, is_current: bool = True
    ) -> Design:
        """Gives a design the next number."""
        estimate = {}
        if not result.payload_kg:  # AGENT knows nothing of payloads
            (guess,) = self.designer.agent(self.progress).evaluate([result.design])
            estimate = {figure: guess.scores[figure] for figure in ESTIMATED_FIGURES}
        changed = tuple(changed_paths(parent.result.design, result.design)) if parent else ()
        design = Design(
            len(self.conversation.designs) + 1, request.judged(result), request, changed, estimate
        )
        self.turn.added.append(design)
        self.turn.moves += [design.number] * is_current
        return design

    def show(self, design: Design) -> None:
        """Once for each design, as last given."""
        self.turn.shown = [*(shown for shown in self.turn.shown if shown.number != design.number), design]

    def say(self, *sentences: str) -> None:
        self.turn.reply = "\n".join(filter(None, [self.turn.reply, *sentences]))
