"""Running a turn's calls in order. Files are written last, so that a cancelled turn leaves none."""

from collections.abc import Sequence

from agentchat.calls import Call, validate
from agentchat.chat import phrasing
from agentchat.chat.handlers import HANDLERS, SLASH_ONLY, Context
from agentchat.chat.handlers.pasting import fills_masks, take_in
from agentchat.chat.turn import Step
from agentchat.chat.understood import describe_call
from agentchat.design.grammar import Tree
from agentchat.design.units import shown_in
from agentchat.errors import AgentchatError
from agentchat.files import write_file


def check_call(call: Call) -> None:
    if call.tool not in SLASH_ONLY:  # those are checked as they are parsed
        validate(call)


def run_steps(
    context: Context, calls: Sequence[Call], trees: Sequence[Tree] = (), may_replace: bool = False
) -> None:
    """An error, or a question about a file, stops the calls after it. `may_replace` is for the first."""
    turn = context.turn
    is_filling = bool(calls) and fills_masks(calls[0], trees)
    if trees and not is_filling:
        turn.steps.append(Step())
        with shown_in(turn.units):
            take_in(context, trees, calls[0] if calls else None)
    first_step = len(turn.steps)
    for index, call in enumerate(calls):
        context.may_replace = may_replace and index == 0
        _run(context, call, trees if is_filling and index == 0 else ())
        context.pasted = []
        if turn.error:
            break
        if context.file_in_the_way:
            turn.after_yes = list(calls[index:])
            break
    _write_files(context)
    with shown_in(turn.units):
        left = calls[len(turn.steps) - first_step :]
        if turn.error:
            turn.add_note(phrasing.skipped_note(left))
        elif turn.after_yes:
            turn.add_note(phrasing.replace_question(context.file_in_the_way, left))


def _run(context: Context, call: Call, to_fill: Sequence[Tree]) -> None:
    turn = context.turn
    turn.steps.append(Step(call.tool))
    try:
        with shown_in(turn.units):
            check_call(call)
            context.step.understood = describe_call(call)
            if to_fill:
                take_in(context, to_fill, call)
            else:
                HANDLERS[call.tool](context, call.arguments)
    except AgentchatError as error:
        _fail(context, len(turn.steps) - 1, error)


def _write_files(context: Context) -> None:
    context.progress("Finishing", None)  # the last moment to cancel
    for file in context.files:
        try:
            write_file(file.path, file.content, file.may_replace)
        except AgentchatError as error:
            _fail(context, file.step_index, error)
            return


def _fail(context: Context, step_index: int, error: AgentchatError) -> None:
    """Takes back what that step and any after it did."""
    turn = context.turn
    turn.steps[step_index:] = [Step(turn.steps[step_index].understood)]
    turn.error, turn.after_yes = str(error), []
