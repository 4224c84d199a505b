"""What a handler may read, and how it writes its step."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from agentchat.chat.conversation import Conversation
from agentchat.chat.phrasing import HEADLINE_FIGURES
from agentchat.chat.turn import Design, Step, Turn
from agentchat.design.grammar import Tree
from agentchat.design.tree import changed_paths
from agentchat.designer.designer import Designer
from agentchat.designer.request import Request
from agentchat.errors import AgentchatError
from agentchat.flight.result import Result
from agentchat.flight.world import Flight, World
from agentchat.progress import Progress


class FileToWrite(NamedTuple):
    path: Path
    content: bytes
    may_replace: bool
    step_index: int


@dataclass
class Context:
    before: Conversation
    turn: Turn
    designer: Designer
    random: Random
    progress: Progress
    starting_world: str
    can_ask: bool
    folder: Path | None
    may_replace: bool = False
    pasted: list[Design] = field(default_factory=list)  # the message's trees, for its first call
    files: list[FileToWrite] = field(default_factory=list)
    file_in_the_way: Path | None = None

    @property
    def step(self) -> Step:
        return self.turn.steps[-1]

    @property
    def conversation(self) -> Conversation:
        """As it stands with what this turn has done so far."""
        return self.before.after(self.turn)

    @property
    def world_for_new(self) -> str:
        return self.conversation.chosen_world or self.starting_world

    @property
    def current(self) -> Design:
        if (design := self.conversation.current) is None:
            raise AgentchatError(
                "There is no design yet. Describe the drone that you want or have, or paste a design tree."
            )
        return design

    def design_for(self, arguments: Mapping[str, Any]) -> Design:
        return self.numbered(arguments["design"]) if "design" in arguments else self.current

    def numbered(self, number: int) -> Design:
        designs = self.conversation.designs
        if not 1 <= number <= len(designs):
            there = {0: "there is none yet", 1: "there is only design 1"}.get(
                len(designs), f"they run from 1 to {len(designs)}"
            )
            raise AgentchatError(f"There is no design {number}: {there}.")
        return designs[int(number) - 1]

    def world_of(self, design: Design) -> World:
        return self.designer.world(design.recorded.world)

    def flight_of(self, design: Design) -> Flight:
        return self.world_of(design).fly(design.recorded.design, design.recorded.conditions)

    def add(
        self,
        result: Result,
        request: Request,
        origin: str,
        source: Tree | None = None,
        is_current: bool = True,
    ) -> Design:
        """Gives a design the next number. `source` is the tree that it came from."""
        design = Design(
            number=len(self.conversation.designs) + 1,
            recorded=request.judged(result),
            request=request,
            changed=tuple(changed_paths(source, result.design)) if source else (),
            estimate=self.guess(result),
            origin=origin,
            units=self.turn.units,
        )
        self.step.added.append(design)
        if is_current:
            self.step.moves.append(design.number)
        return design

    def guess(self, result: Result) -> dict[str, float]:
        """AGENT's own figures, if it knows the result's world."""
        agent, world = self.designer.agent(self.progress), self.designer.world(result.world)
        if not agent.knows(world, result.conditions):
            return {}
        (guess,) = agent.evaluate(world, [result.design], result.conditions)
        return {name: guess.scores[name] for name in HEADLINE_FIGURES}

    def say_once(self, sentence: str) -> None:
        """Unless an earlier step of this turn has said it."""
        if sentence not in self.turn.reply:
            self.say(sentence)

    def say(self, *sentences: str) -> None:
        self.step.reply = "\n".join(filter(None, [self.step.reply, *sentences]))
