"""A message or a list of calls in, a turn out. The screen, `ask` and the MCP server all go through here."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from random import Random

from agentchat.calls import Call, validate
from agentchat.chat import phrasing
from agentchat.chat.conversation import Conversation
from agentchat.chat.handlers import MAKERS, Context
from agentchat.chat.messages import MessageReader, units_for
from agentchat.chat.steps import check_call, run_steps
from agentchat.chat.turn import Step, Turn
from agentchat.chat.understood import describe_call
from agentchat.design.grammar import Tree
from agentchat.design.units import shown_in
from agentchat.designer.designer import Designer
from agentchat.errors import AgentchatError
from agentchat.progress import Progress, no_progress
from agentchat.worlds import default_world_name

YES = re.compile(r"\W*(y|yes|yeah|yep|ok|okay|sure|go ahead|do it|replace|overwrite)( it| please)?\W*", re.I)
NO = re.compile(r"\W*(n|no|nope|cancel|don't|keep it)( thanks)?\W*", re.I)
LONGEST_ANSWER = 40


class Assistant:
    """Loads each model when it is first needed. It never changes a conversation: the caller adds the
    turn, so a cancelled turn leaves no trace. Failures are in the turn's `error`; only `Cancelled`, from
    `progress`, is raised."""

    def __init__(
        self,
        llm: Path | None = None,
        model: Path | None = None,
        seed: int | None = None,
        world: str | None = None,
        fit: Path | None = None,
        router: Path | None = None,
        can_ask: bool = True,
        folder: Path | None = None,
    ) -> None:
        self.seed = seed
        self.world = world  # for new designs, until a conversation chooses another
        self.can_ask = can_ask  # whether someone is there to approve replacing a file
        self.folder = folder  # if given, files are saved only under it
        self.designer = Designer(model, fit)
        self._reader = MessageReader(llm, router)

    def warm_up_steps(self) -> list[Callable[[Progress], object]]:
        """What can be loaded ahead of the first message."""
        return [
            self._reader.router,
            partial(self.designer.load_flight_model, self.world),
            self.designer.agent,
        ]

    def world_for_new(self, conversation: Conversation) -> str:
        return conversation.chosen_world or self.world or default_world_name()

    def respond(
        self,
        conversation: Conversation,
        message: str,
        progress: Progress = no_progress,
        attached: Tree | None = None,
    ) -> Turn:
        turn, earlier = Turn(message, units=units_for(message, conversation)), conversation.last_turn
        answer = message if len(message) <= LONGEST_ANSWER else ""
        try:
            context = self._context(conversation, turn, progress)
            if earlier.after_yes and YES.fullmatch(answer):
                turn.is_answer, turn.calls = True, earlier.after_yes
                run_steps(context, turn.calls, may_replace=True)
            elif earlier.after_yes and NO.fullmatch(answer):
                turn.is_answer = True
                turn.add_note(phrasing.declined_note([describe_call(call) for call in earlier.after_yes[1:]]))
            else:
                has_design = bool(conversation.designs or attached)
                trees, to_run = self._reader.read(turn, has_design, earlier.question, progress)
                run_steps(context, to_run, [attached, *trees] if attached else trees)
        except AgentchatError as error:
            turn.error = str(error)
        turn.add_note(phrasing.ignored_note(turn.ignored, turn.calls))
        if turn.units != conversation.units and not any(step.units for step in turn.steps):
            turn.add_note(phrasing.units_note(turn.units, conversation.units))
        return turn

    def run(
        self,
        conversation: Conversation,
        calls: Sequence[Call],
        trees: Sequence[Tree] = (),
        progress: Progress = no_progress,
    ) -> Turn:
        """Runs calls with no language model. The trees, masks allowed, become designs first."""
        turn = Turn("", list(calls), units=conversation.units)
        try:
            for call in calls:
                validate(call)
            run_steps(self._context(conversation, turn, progress), calls, trees)
        except AgentchatError as error:
            turn.error = str(error)
        return turn

    def dry_run(
        self,
        conversation: Conversation,
        messages: Iterable[str],
        progress: Progress = no_progress,
        attached: Tree | None = None,
    ) -> Iterator[Turn]:
        """Reads each message as it would be read once those before it had run, and runs nothing."""
        has_design = bool(conversation.designs or attached)
        for message in messages:
            turn = Turn(message, units=units_for(message, conversation))
            try:
                trees, to_run = self._reader.read(turn, has_design, conversation.last_turn.question, progress)
                has_design = has_design or bool(trees) or any(call.tool in MAKERS for call in to_run)
                for call in to_run:
                    check_call(call)
                    with shown_in(turn.units):
                        turn.steps.append(Step(describe_call(call)))
            except AgentchatError as error:
                turn.error = str(error)
            turn.add_note(phrasing.ignored_note(turn.ignored, turn.calls))
            conversation = conversation.after(turn)
            yield turn

    def _context(self, conversation: Conversation, turn: Turn, progress: Progress) -> Context:
        return Context(
            before=conversation,
            turn=turn,
            designer=self.designer,
            random=Random(None if self.seed is None else f"{self.seed} {len(conversation.turns)}"),
            progress=progress,
            starting_world=self.world_for_new(conversation),
            can_ask=self.can_ask,
            folder=self.folder,
        )
