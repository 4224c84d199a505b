import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from agentchat.cli import common
from agentchat.errors import AgentchatError

if TYPE_CHECKING:
    from agentchat.chat.assistant import Assistant
    from agentchat.chat.conversation import Conversation
    from agentchat.chat.turn import Turn
    from agentchat.design.grammar import Tree


@click.command()
@click.argument("messages", metavar="MESSAGE...", nargs=-1, required=True)
@click.option("--design", type=click.Path(allow_dash=True), help="Start from this tree.")
@click.option("--dry-run", is_flag=True, help="Print each message's calls and run none.")
@click.option("--tree", "with_trees", is_flag=True, help="Print the JSON tree of each new design too.")
@common.resume_option
@common.world_option
@common.llm_option
@common.router_option
@common.model_option
@common.fit_option
@common.seed_option
@common.json_option
def ask(
    messages: tuple[str, ...],
    design: str | None,
    dry_run: bool,
    with_trees: bool,
    resume: bool,
    world: str | None,
    llm: Path | None,
    router: Path | None,
    model: Path | None,
    fit: Path | None,
    seed: int | None,
    as_json: bool,
) -> None:
    """The chat without the screen: one turn for each MESSAGE.

    \b
    Examples:
      agentchat ask "a quad that carries 1 kg for 15 minutes" "make it cheaper and save it as quad.json"
      agentchat ask --design quad.json --json "will it fly with 500 g on board?"
    """
    from agentchat.chat.assistant import Assistant
    from agentchat.chat.conversation import Conversation
    from agentchat.chat.record import turn_record
    from agentchat.chat.store import Store
    from agentchat.design.sources import read_one

    attached = read_one(design, allow_masks=True) if design else None
    assistant = Assistant(llm=llm, model=model, seed=seed, world=world, fit=fit, router=router, can_ask=False)
    conversation = Store().latest() if resume else Conversation()
    conversation.chosen_world = world or conversation.chosen_world
    take_turns = _read_only if dry_run else _run
    turns = []
    for turn in take_turns(assistant, conversation, messages, attached):
        if as_json:
            common.print_json(turn_record(turn))
        else:
            _print(turn, with_message=len(messages) > 1, with_trees=with_trees, fit=fit)
        if turn.error:
            common.complain(turn.error)
        turns.append(turn)
    sys.exit(_status(turns))


def _run(
    assistant: "Assistant", conversation: "Conversation", messages: tuple[str, ...], attached: "Tree | None"
) -> Iterator["Turn"]:
    from agentchat.chat.store import Store

    for message in messages:
        with common.progress_bar() as progress:
            turn = assistant.respond(conversation, message, progress, attached)
        conversation.add(turn)
        if any(step.added for step in turn.steps):
            attached = None
        try:
            Store().save(conversation)
        except AgentchatError as error:
            common.complain(f"this turn was not saved. {error}")
        yield turn


def _read_only(
    assistant: "Assistant", conversation: "Conversation", messages: tuple[str, ...], attached: "Tree | None"
) -> Iterator["Turn"]:
    with common.progress_bar() as progress:
        turns = list(assistant.dry_run(conversation, messages, progress, attached))
    return iter(turns)


def _status(turns: list["Turn"]) -> int:
    if any(turn.error for turn in turns):
        return common.EXIT_BAD_INPUT
    is_left_waiting = any(
        turn.needs_answer and not (after and after.is_answer)
        for turn, after in zip(turns, [*turns[1:], None], strict=True)
    )
    return common.EXIT_UNMET if is_left_waiting or any(turn.fell_short for turn in turns) else 0


def _print(turn: "Turn", with_message: bool, with_trees: bool, fit: Path | None) -> None:
    from dataclasses import replace
    from textwrap import shorten

    from agentchat.views.text import inert
    from agentchat.views.tree import tree_view
    from agentchat.views.turn import turn_view

    console = common.console()
    if with_message:
        console.print(f"\n> {inert(shorten(turn.message, 200))}", style="bold")
    console.print(turn_view(replace(turn, error=None), fit))
    if with_trees:
        for design in (design for step in turn.steps for design in step.added):
            console.print(tree_view(design.result.design, design.changed))
