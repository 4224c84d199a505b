"""One client's conversation: a tool call in, a turn's record out."""

import os
from pathlib import Path
from typing import Any

from agentchat.calls import Call
from agentchat.chat.assistant import Assistant
from agentchat.chat.conversation import Conversation
from agentchat.chat.record import turn_record
from agentchat.chat.turn import Turn
from agentchat.design.grammar import Tree
from agentchat.design.reading import read_tree, tree_from
from agentchat.design.sources import read_one
from agentchat.errors import AgentchatError
from agentchat.progress import Progress
from agentchat.server.tools import OUTPUT, TREE_ARGUMENTS, takes_a_tree


class Session:
    """It is not stored, so another assistant's trials stay out of the user's own conversations."""

    def __init__(self, folder: Path, **settings: Any) -> None:
        self.folder = folder.resolve()
        self.assistant = Assistant(**settings, can_ask=False, folder=self.folder)
        self.conversation = Conversation()

    def call(self, tool: str, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
        """A failure is in the record's `error`."""
        # Many clients send null for an argument that they leave out.
        given = {name: value for name, value in arguments.items() if value is not None}
        try:
            trees = self._take_trees(given) if takes_a_tree(tool) else []
        except AgentchatError as error:
            turn = Turn(tool, error=str(error))
        else:
            turn = self.assistant.run(self.conversation, [Call(tool, given)], trees=trees, progress=progress)
            self.conversation.add(turn)
        return {key: value for key, value in turn_record(turn).items() if key in OUTPUT["properties"]}

    def _take_trees(self, arguments: dict[str, Any]) -> list[Tree]:
        """Removes the tree from the arguments, which leaves those of the chat's tool."""
        named = [name for name in (*TREE_ARGUMENTS, "design") if name in arguments]
        if len(named) > 1:
            raise AgentchatError(f"Give {' or '.join(named)}, not more than one.")
        if isinstance(arguments.get("design"), dict):
            raise AgentchatError("`design` is a design's number. Give a tree as `tree`.")
        if "tree_file" in arguments:
            return [read_one(self._inside(arguments.pop("tree_file")), allow_masks=True)]
        if "tree" not in arguments:
            return []
        tree = arguments.pop("tree")
        read = read_tree if isinstance(tree, str) else tree_from
        return [read(tree, allow_masks=True)]

    def _inside(self, name: Any) -> Path:
        if not isinstance(name, str) or "\0" in name:
            raise AgentchatError("tree_file must be the name of a file.")
        path = Path(os.path.realpath(self.folder / name))
        if not path.is_relative_to(self.folder):
            raise AgentchatError(f"{name} is outside {self.folder}. Give its content as `tree`.")
        if not path.is_file():
            raise AgentchatError(f"There is no file {name} in {self.folder}.")
        return path
