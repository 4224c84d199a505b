"""Running a turn's calls in order. Files are written last, so that a cancelled turn leaves none."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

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
        with _step(context):
            take_in(context, trees, calls[0] if calls else None)
    first_step = len(turn.steps)
    for index, call in enumerate(calls):
        if turn.error or turn.after_yes:
            break
        context.may_replace = may_replace and index == 0
        with _step(context, call):
            check_call(call)
            if is_filling and index == 0:
                take_in(context, trees, call)
            else:
                HANDLERS[call.tool](context, call.arguments)
        context.pasted = []
        if context.file_in_the_way:
            turn.after_yes = list(calls[index:])
    _write_files(context)
    left = calls[len(turn.steps) - first_step :]
    if turn.error:
        turn.add_note(phrasing.skipped_note(_described(left, turn.units)))
    elif turn.after_yes:
        turn.add_note(phrasing.replace_question(context.file_in_the_way, _described(left, turn.units)))


@contextmanager
def _step(context: Context, call: Call | None = None) -> Iterator[None]:
    turn = context.turn
    turn.steps.append(Step(_described([call], turn.units)[0] if call else ""))
    try:
        with shown_in(turn.units):
            yield
    except AgentchatError as error:
        _fail(context, len(turn.steps) - 1, error)


def _described(calls: Sequence[Call], units: str) -> list[str]:
    with shown_in(units):
        return [describe_call(call) for call in calls]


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
