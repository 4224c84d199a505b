"""One message in, one turn out. The screen and `agentchat ask` both go through here."""

import re
from collections.abc import Callable
from pathlib import Path
from random import Random

from agentchat.chat import slash
from agentchat.chat.attachments import cut_tree_paths
from agentchat.chat.conversation import Conversation, Turn
from agentchat.chat.handlers import Context, run
from agentchat.chat.phrasing import describe_call, unused_note
from agentchat.reader import Router, Routing
from agentchat.calls import Call, validate
from agentchat.design.grammar import Tree
from agentchat.design.reading import cut_trees
from agentchat.design.sources import read_one
from agentchat.design.tree import masked_paths
from agentchat.designer.designer import Designer
from agentchat.errors import AgentchatError
from agentchat.progress import Progress, no_progress

YES = re.compile(r"\W*(y|yes|yeah|yep|ok|okay|sure|go ahead|do it|replace|overwrite)( it| please)?\W*", re.I)
NO = re.compile(r"\W*(n|no|nope|cancel|don't|keep it)( thanks)?\W*", re.I)


class Assistant:
    """Loads each model when it is first needed. It never changes a conversation: the caller adds the
    turn, so a cancelled turn leaves no trace."""

    def __init__(
        self,
        llm: Path | None = None,
        model: Path | None = None,
        seed: int | None = None,
        can_ask: bool = True,
    ) -> None:
        self.llm, self.seed = llm, seed
        self.can_ask = can_ask  # whether someone is there to approve replacing a file
        self.designer = Designer(model)
        self._router: Router | None = None

    def warm_up_steps(self) -> list[Callable[[Progress], object]]:
        """What can be loaded ahead of the first message."""
        return [self._load_router, self.designer.load_flight_model, self.designer.agent]

    def respond(
        self,
        conversation: Conversation,
        message: str,
        progress: Progress = no_progress,
        attached: Tree | None = None,
    ) -> Turn:
        """Failures are in the turn's `error`. Only `Cancelled`, from `progress`, is raised."""
        turn = Turn(message)
        random = Random(None if self.seed is None else f"{self.seed} {len(conversation.turns)}")
        context = Context(conversation, turn, self.designer, random, progress, self.can_ask)
        previous = conversation.turns[-1] if conversation.turns else Turn("")
        try:
            if previous.awaiting and previous.call and YES.fullmatch(message[:40]):
                turn.call, turn.understood = previous.call, previous.understood
                context.may_replace = previous.awaiting == "replace"
                run(context, previous.call)
            elif previous.awaiting and NO.fullmatch(message[:40]):
                turn.reply = "All right, I left everything as it was."
            else:
                trees, routing = self.read(turn, bool(conversation.current or attached), progress)
                self._act(context, [attached, *trees] if attached else trees, routing)
        except AgentchatError as error:
            turn.error = str(error)
        return turn

    def read(
        self, turn: Turn, has_design: bool, progress: Progress = no_progress
    ) -> tuple[list[Tree], Routing]:
        """The trees in the turn's message and the call that the rest makes, noted in the turn but not run."""
        trees, words = cut_trees(turn.message)
        paths, rest = cut_tree_paths(words)
        if paths and not (rest and self._is_about_writing(words, rest, progress)):
            trees, words = trees + [read_one(path, allow_masks=True) for path in paths], rest
        routing = self._route(words, has_design or bool(trees), progress)
        if trees and (routing.call is None or routing.call.tool == "help"):
            tool = "fill_masks" if masked_paths(trees[-1]) else "evaluate_design"
            routing = Routing(Call(tool), None, routing.unused)
        if routing.call is None:
            raise AgentchatError(routing.doubt or "I could not read that as a request. Please rephrase it.")
        turn.call, turn.understood = routing.call, describe_call(routing.call)
        return trees, routing

    def _is_about_writing(self, words: str, without_paths: str, progress: Progress) -> bool:
        """Otherwise, the paths in a message name trees to read."""
        call = self._route(without_paths if slash.is_command(words) else words, True, progress).call
        return call is not None and call.tool == "save_design"

    def _act(self, context: Context, trees: list[Tree], routing: Routing) -> None:
        assert routing.call is not None
        validate(routing.call)
        run(context, routing.call, trees, doubt=routing.doubt)
        context.say(unused_note(routing.unused))

    def _route(self, words: str, has_design: bool, progress: Progress) -> Routing:
        if slash.is_command(words):
            return Routing(slash.parse_command(words), None, [])
        if not re.search(r"\w", words):
            return Routing(Call("help"), None, [])
        router = self._load_router(progress)
        progress("Reading your message", None)
        return router.route(words, has_design)

    def _load_router(self, progress: Progress) -> Router:
        self._router = self._router or Router.load(self.llm, progress)
        return self._router
