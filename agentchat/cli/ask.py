import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from agentchat.cli import common
from agentchat.errors import AgentchatError

if TYPE_CHECKING:
    from agentchat.chat.assistant import Assistant
    from agentchat.chat.conversation import Conversation, Turn


@click.command()
@click.argument("messages", metavar="MESSAGE...", nargs=-1, required=True)
@click.option("--design", type=click.Path(allow_dash=True), help="Start from this tree.")
@click.option("--dry-run", is_flag=True, help="Print each message's call and run none.")
@click.option("--resume", is_flag=True, help="Carry on with the latest conversation.")
@common.llm_option
@common.model_option
@common.seed_option
@common.json_option
def ask(
    messages: tuple[str, ...],
    design: str | None,
    dry_run: bool,
    resume: bool,
    llm: Path | None,
    model: Path | None,
    seed: int | None,
    as_json: bool,
) -> None:
    """The chat without the screen: one turn for each MESSAGE.

    \b
    Examples:
      agentchat ask "give me a hexacopter with 150s hover" "make it lighter" "save it as hex.json"
      agentchat ask --design hex.json --json "will it fly with 500 g on board?"
    """
    from agentchat.chat.assistant import Assistant
    from agentchat.chat.conversation import Conversation
    from agentchat.chat.store import Store
    from agentchat.design.sources import read_one

    attached = read_one(design, allow_masks=True) if design else None
    assistant, store = Assistant(llm, model, seed, can_ask=False), Store()
    conversation = store.latest() if resume else Conversation()
    status = 0
    for message in messages:
        if dry_run:
            turn = _read_only(assistant, message, has_design=bool(attached or conversation.current))
        else:
            with common.progress_bar() as progress:
                turn = assistant.respond(conversation, message, progress, attached)
            conversation.add(turn)
            attached = None if turn.added else attached
            try:
                store.save(conversation)
            except AgentchatError as error:
                common.complain(f"this turn was not saved. {error}")
        if as_json:
            common.print_json(_record(turn, conversation))
        else:
            _print(turn, show_message=len(messages) > 1)
        if turn.error:
            common.complain(turn.error)
        status = max(status, common.EXIT_BAD_INPUT if turn.error else common.EXIT_UNMET * turn.fell_short)
    sys.exit(status)


def _read_only(assistant: "Assistant", message: str, has_design: bool) -> "Turn":
    from agentchat.chat.conversation import Turn
    from agentchat.chat.phrasing import unused_note

    turn = Turn(message)
    try:
        with common.progress_bar() as progress:
            _, routing = assistant.read(turn, has_design, progress)
        turn.reply = " ".join(filter(None, [routing.doubt, unused_note(routing.unused)]))
    except AgentchatError as error:
        turn.error = str(error)
    return turn


def _record(turn: "Turn", conversation: "Conversation") -> dict[str, Any]:
    designs = turn.shown + [conversation.designs[number - 1] for number in turn.compared]
    tables = ("\n".join(" | ".join(row) for row in [table.columns, *table.rows]) for table in turn.tables)
    record = {
        "tool": turn.call and turn.call.tool,
        "arguments": turn.call.arguments if turn.call else {},
        "reply": "\n".join(filter(None, [turn.understood, turn.reply, *tables, turn.error])),
        "results": [
            {**d.result.to_json(), "number": d.number, "agent_estimate": d.estimate} for d in designs
        ],
        "tables": [vars(table) for table in turn.tables],
        "plots": [vars(plot) for plot in turn.plots],
    }
    return record | {"error": turn.error} if turn.error else record


def _print(turn: "Turn", show_message: bool) -> None:
    from dataclasses import replace
    from textwrap import shorten

    from agentchat.views.text import inert
    from agentchat.views.tree import tree_view
    from agentchat.views.turn import turn_view

    console = common.console()
    if show_message:
        console.print(f"\n> {inert(shorten(turn.message, 200))}", style="bold")
    console.print(turn_view(replace(turn, error=None)))
    for design in turn.shown:
        if design in turn.added:
            console.print(tree_view(design.result.design, design.changed))
