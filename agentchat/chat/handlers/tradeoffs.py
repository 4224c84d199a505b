"""The best designs along a trade between two figures, numbered to pick from."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from agentchat.chat import phrasing, tables
from agentchat.chat.handlers.context import Context
from agentchat.chat.handlers.presenting import say_assumed, show_proposal
from agentchat.chat.handlers.settings import switch_world
from agentchat.chat.turn import Design, Plot, Table
from agentchat.design.figures import FIGURES
from agentchat.designer.request import Request
from agentchat.flight.result import Result
from agentchat.words import listed

ALSO_LISTED = ("mass_kg", "hover_time_s", "cost_usd", "propellers", "wheelbase_mm")


def explore_tradeoff(context: Context, arguments: dict[str, Any]) -> None:
    between = arguments["between"]
    switch_world(context, arguments.get("world"))
    request = _request(context, {key: value for key, value in arguments.items() if key != "between"}, between)
    results = context.designer.tradeoff(request, between, context.random, context.progress)
    has_current = context.conversation.current is not None
    designs = [
        context.add(result, request, origin="from a trade-off", is_current=not has_current and index == 0)
        for index, result in enumerate(results)
    ]
    if all(design.result.unmet or design.result.faults for design in designs):
        context.say("No sound design that I found meets the requirements, so there is no trade-off to show.")
        show_proposal(context, designs[0])
    else:
        _show_front(context, designs, between)
    say_assumed(context, *designs)


def front_study(results: Mapping[int, Result], between: Sequence[str]) -> tuple[Plot, Table]:
    """`results` are by their designs' numbers."""
    names = list(dict.fromkeys([*between, *ALSO_LISTED]))
    rows: list[list[tables.Cell]] = [
        [str(number), *(tables.figure_cell(name, result.scores[name]) for name in names)]
        for number, result in results.items()
    ]
    title = " against ".join(FIGURES[name].label for name in between).capitalize()
    x, y = (
        tables.figure_axis(name, [result.scores[name] for result in results.values()]) for name in between
    )
    return (
        tables.plot(x, y, "scatter", [str(number) for number in results]),
        tables.table(title, ["design", *(FIGURES[name].label for name in names)], rows),
    )


def _request(context: Context, wishes: dict[str, Any], between: list[str]) -> Request:
    """What stands for the current design holds here too, unless the call brings requirements of its own."""
    old = context.conversation.current
    if old is None or "require" in wishes:
        return Request.from_arguments(wishes, context.world_for_new)
    standing = replace(old.request, maximize=None, minimize=None, extreme=False, keeps_frame=False)
    request = standing.refined({**wishes, "drop": between}, old.result.design, old.result.scores)
    if kept := [phrase for phrase in request.describe() if phrase in standing.describe()]:
        context.say(f"I kept what you asked of design {old.number}: {listed(kept)}.")
    return request


def _show_front(context: Context, designs: list[Design], between: list[str]) -> None:
    plot, table = front_study({design.number: design.result for design in designs}, between)
    context.step.plots.append(plot)
    context.step.tables.append(table)
    context.step.cited += designs

    first, last = designs[0], designs[-1]
    ends = [phrasing.figures(design.result.scores, between) for design in (first, last)]
    if first is last:
        context.say(f"I found no trade here: design {first.number} is best in both, with {ends[0]}.")
    else:
        context.say(
            f"By {phrasing.ESTIMATE}, the best designs run from design {first.number} ({ends[0]}) "
            f"to design {last.number} ({ends[1]})."
        )
    context.say(f"Design {context.current.number} is the current one; name another to pick it.")
