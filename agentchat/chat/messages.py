"""What a message holds: trees, pasted or named by path, and words for the router or a slash command."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from agentchat.calls import Call
from agentchat.chat import slash
from agentchat.chat.captions import is_caption, without_captions
from agentchat.chat.conversation import Conversation
from agentchat.chat.tree_paths import (
    SAVING,
    STAND_IN,
    TreePathWord,
    find_tree_paths,
    read_trees,
    without_paths,
)
from agentchat.chat.turn import Turn
from agentchat.design.grammar import Tree
from agentchat.design.reading import cut_trees
from agentchat.design.tree import masked_paths
from agentchat.errors import AgentchatError
from agentchat.progress import Progress
from agentchat.reader import MAX_MESSAGE_CHARS, Question, Reading, Router

# Inches, grams and millimetres say nothing: builders everywhere use them for parts.
AMOUNT = r"(?:\d|\b(?:an?|one|two|three|four|five|six|seven|eight|nine|ten|half)\s)[\s-]*"
IMPERIAL = re.compile(rf"{AMOUNT}(?:lbs?|pounds?|oz|ounces?|ft|feet|foot|mph|mi|miles?)\b|\d\s*°F", re.I)
METRIC = re.compile(rf"{AMOUNT}(?:kgs?|kilo\w*|kms?|kph|kmph|m/s|met(?:er|re)s?)\b|\d\s*°C", re.I)
SHOWING = r"(?<!not )(?<!n't )\b(?:show|print|display|see|view)"
ASKS_FOR_TREE = re.compile(rf"{SHOWING}(?: (?:me|the|its|full|raw|design))* (?:json|tree)\b", re.I)
MOST_CHARS_WITH_PATHS = 4 * MAX_MESSAGE_CHARS  # the router counts what is left without them
NO_CHANGE = "All right. I have changed nothing."


class Contents(NamedTuple):
    trees: list[Tree]
    to_run: list[Call]  # none where the reading is only a guess, or asks for nothing


class MessageReader:
    """Loads the router only for a message that needs it."""

    def __init__(self, llm: Path | None, adapter: Path | None) -> None:
        self._llm, self._adapter = llm, adapter
        self._router: Router | None = None

    def router(self, progress: Progress) -> Router:
        self._router = self._router or Router.load(self._llm, progress, self._adapter)
        return self._router

    def read(
        self, turn: Turn, has_design: bool, asked: dict[str, Any] | None, progress: Progress
    ) -> Contents:
        """Also notes the reading in the turn."""
        pasted, words = cut_trees(turn.message)
        if len(words) > MOST_CHARS_WITH_PATHS:
            raise AgentchatError(
                f"That message has {len(words):,} characters besides any tree; "
                f"the most is {MAX_MESSAGE_CHARS:,}."
            )
        question = Question.from_json(asked) if asked else None
        sources = self._paths_to_read(words, find_tree_paths(words), progress)
        trees = pasted + read_trees([path for path in sources if not (pasted and is_caption(path, words))])
        words = _without(words, sources)
        reading = self._read_words(words, has_design or bool(trees), question, progress)
        if pasted and not slash.is_command(words):
            reading = without_captions(reading, words, designs=None if has_design else len(trees))

        turn.calls, turn.ignored, turn.is_answer = reading.calls, reading.ignored, reading.is_answer
        if reading.question:
            turn.question = reading.question.to_json()
            turn.add_note(reading.question.text)
            return Contents(trees, [])
        if trees and all(call.tool == "help" for call in reading.calls):
            turn.calls = [Call("fill_masks" if masked_paths(trees[-1]) else "evaluate_design")]
        elif reading.wants_nothing:
            turn.add_note(NO_CHANGE)
            return Contents(trees, [])
        elif turn.calls and ASKS_FOR_TREE.search(words) and not pasted and not slash.is_command(words):
            return Contents(trees, _ending_with_the_tree(turn, words))
        return Contents(trees, turn.calls)

    def _paths_to_read(self, words: str, paths: list[TreePathWord], progress: Progress) -> list[TreePathWord]:
        """Every path names a tree to read, unless the message saves to it."""
        sure = [path for path in paths if path.is_surely_read]
        if slash.is_command(words):
            return [path for path in paths if path in sure or slash.command_at(words, path.start) != "save"]

        def saves(text: str) -> list[str]:
            calls = self._read_words(text, True, None, progress).calls
            return [call.arguments.get("path", "") for call in calls if call.tool == "save_design"]

        # A file's name looks like a save in itself, so the message must still ask for one without it.
        unsure = [path for path in paths if path not in sure]
        if not unsure or not saves(_without(words, sure, gone=unsure)):
            return paths
        for path in unsure:
            with_it = saves(_without(words, sure))
            is_named = any(path.typed in text for text in with_it)
            if not is_named or len(saves(_without(words, sure, gone=[path]))) < len(with_it):
                sure.append(path)
        return sorted(sure)

    def _read_words(
        self, words: str, has_design: bool, asked: Question | None, progress: Progress
    ) -> Reading:
        if slash.is_command(words):
            return Reading(slash.parse_commands(words))
        if not re.search(r"\w", words):
            return Reading([Call("help")])
        router = self.router(progress)
        progress("Reading your message", None)
        return router.read(words, has_design, asked)


def units_for(message: str, conversation: Conversation) -> str:
    """Unless `/units` has fixed them, replies follow the last message that kept to one system."""
    if conversation.chosen_units != "auto":
        return conversation.chosen_units
    words = message[:MAX_MESSAGE_CHARS]
    is_imperial, is_metric = bool(IMPERIAL.search(words)), bool(METRIC.search(words))
    if is_imperial == is_metric:
        return conversation.units
    return "imperial" if is_imperial else "metric"


def _ending_with_the_tree(turn: Turn, words: str) -> list[Call]:
    """No tool prints a tree, so that wish is read as showing the design, or as saving it with no name."""
    *earlier, last = turn.calls
    design = {name: value for name, value in last.arguments.items() if name == "design"}
    if last.tool == "save_design" and "path" not in last.arguments and not SAVING.search(words):
        turn.calls = [*earlier, Call("evaluate_design", design)]
    if turn.calls[-1] == Call("evaluate_design", design):
        return [*earlier, Call("tree", design)]
    return [*turn.calls, Call("tree")]


def _without(words: str, read: Sequence[TreePathWord], gone: Sequence[TreePathWord] = ()) -> str:
    stand_in = "" if slash.is_command(words) else STAND_IN
    return without_paths(words, dict.fromkeys(read, stand_in) | dict.fromkeys(gone, ""))
