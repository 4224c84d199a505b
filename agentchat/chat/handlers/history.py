"""The tools that go back to a design."""

from typing import Any

from agentchat.chat.handlers.context import Context
from agentchat.chat.handlers.presenting import say_basis, show
from agentchat.chat.turn import UNDO
from agentchat.errors import AgentchatError


def select_design(context: Context, arguments: dict[str, Any]) -> None:
    design = context.numbered(arguments["design"])
    if design.number != context.current.number:
        context.step.moves.append(design.number)
    _show_current(context, "Now on")


def undo(context: Context, arguments: dict[str, Any]) -> None:
    if len(context.conversation.history) < 2:
        raise AgentchatError("There is no earlier design to go back to.")
    context.step.moves.append(UNDO)
    _show_current(context, "Back to")


def show_tree(context: Context, arguments: dict[str, Any]) -> None:
    from agentchat.exports import render

    design = context.design_for(arguments)
    context.step.cited.append(design)
    context.say(render("json", design.result).decode().rstrip())


def _show_current(context: Context, words: str) -> None:
    design = context.current
    context.say(f"{words} design {design.number}.")
    show(context, design)
    say_basis(context, design)
