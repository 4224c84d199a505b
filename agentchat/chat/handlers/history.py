"""The tools that change which design is current."""

from typing import Any

from agentchat.chat import phrasing
from agentchat.chat.conversation import UNDO
from agentchat.chat.handlers.context import Context
from agentchat.errors import AgentchatError


def select_design(context: Context, arguments: dict[str, Any]) -> None:
    design = context.numbered(arguments["design"])
    if design.number != context.current.number:
        context.turn.moves.append(design.number)
    _show_current(context, "Now on")


def undo(context: Context, arguments: dict[str, Any]) -> None:
    if len(context.conversation.history) < 2:
        raise AgentchatError("There is no earlier design to go back to.")
    context.turn.moves.append(UNDO)
    _show_current(context, "Back to")


def _show_current(context: Context, words: str) -> None:
    design = context.current
    context.show(design)
    context.say(f"{words} design {design.number}.", phrasing.verdict(design.number, design.result))
