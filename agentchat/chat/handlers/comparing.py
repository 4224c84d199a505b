"""Designs side by side."""

from typing import Any

from agentchat.chat import changes, phrasing
from agentchat.chat.handlers.context import Context
from agentchat.chat.handlers.presenting import say_basis
from agentchat.chat.tables import Amount, Axis, Cell, figure_axis, figure_cell, plot, table
from agentchat.chat.turn import Design, Table
from agentchat.design.conditions import CONDITIONS
from agentchat.design.figures import FIGURES
from agentchat.design.grammar import REAL
from agentchat.errors import AgentchatError
from agentchat.flight.result import Result
from agentchat.parts.records import PART_KINDS

MOST_COLUMNS = 4  # with more designs, each gets a row
MOST_BARS = 12
ROW_FIGURES = (*phrasing.HEADLINE_FIGURES, "propellers", "cost_usd")
BESTS = {
    "hover_time_s": "Longest hover",
    "max_distance_m": "Longest range",
    "mass_kg": "Lightest",
    "cost_usd": "Cheapest",
}


def compare_designs(context: Context, arguments: dict[str, Any]) -> None:
    designs = _chosen(context, arguments)
    context.step.cited += designs
    results = {design.number: design.result for design in designs}
    is_mixed = len({result.world for result in results.values()}) > 1
    in_one_air = results
    if is_mixed:
        real = context.designer.world(REAL)
        in_one_air = {n: real.evaluate(result.design, result.conditions) for n, result in results.items()}
        context.say("They are from both worlds, so the ranking and the bars put every one in real air.")
    make_table = _in_columns if len(designs) <= MOST_COLUMNS else _in_rows
    context.step.tables.append(make_table(results, in_one_air if is_mixed else None))
    names = [f"design {number}" for number in results]
    for name in phrasing.HEADLINE_FIGURES if len(designs) <= MOST_BARS else ():
        values = figure_axis(name, [result.scores[name] for result in in_one_air.values()])
        context.step.plots.append(plot(Axis("", "", range(len(names))), values, "bars", names))
    context.say(_ranking(in_one_air))
    if len({result.conditions for result in results.values()}) > 1:
        context.say("Each is in the conditions that it was made for, and those differ.")
    say_basis(context, *designs)


def _chosen(context: Context, arguments: dict[str, Any]) -> list[Design]:
    every = context.conversation.designs
    if arguments.get("all"):
        numbers = [design.number for design in every]
    elif "designs" in arguments:
        numbers = arguments["designs"]
        if len(numbers) == 1:
            numbers = [*numbers, context.current.number]
    elif len(context.pasted) > 1:
        numbers = [design.number for design in context.pasted]
    elif context.pasted and context.before.current:
        numbers = [context.before.current.number, context.pasted[0].number]
    else:
        numbers = [design.number for design in every[-2:]]
    designs = [context.numbered(number) for number in dict.fromkeys(numbers)]
    if len(designs) < 2:
        raise AgentchatError("It takes two different designs to compare.")
    return designs


def _ranking(results: dict[int, Result]) -> str:
    flying = {number: result for number, result in results.items() if result.flies}
    if not flying:
        return "By estimate, none of them is likely to fly."
    bests = []
    for name, words in BESTS.items():
        pick = max if FIGURES[name].more_is_better else min
        best = pick((result.scores[name], number) for number, result in flying.items())[1]
        bests.append(f"{words}: design {best}.")
    among = "By estimate." if len(flying) == len(results) else "By estimate, among those that fly."
    return " ".join([*bests, among])


def _in_columns(results: dict[int, Result], in_real_air: dict[int, Result] | None) -> Table:
    each = list(results.values())
    rows: list[list[Cell]] = [["verdict", *map(phrasing.short_verdict, each)]]
    if in_real_air:
        rows.append(["world", *(result.world for result in each)])
    for name, figure in FIGURES.items():
        rows.append([figure.label, *(figure_cell(name, result.scores[name]) for result in each)])
        if in_real_air and name in phrasing.FLIGHT_FIGURES:
            cells = [figure_cell(name, result.scores[name]) for result in in_real_air.values()]
            rows.append([f"{figure.label} in real air", *cells])
    for name, condition in CONDITIONS.items():
        if name == "payload_kg" or any(name in result.conditions.given() for result in each):
            rows.append([condition.word.replace("_", " "), *(_condition(name, result) for result in each)])
    rows += [[kind, *(changes.parts_list(result.design, kind) for result in each)] for kind in PART_KINDS]
    return table("Side by side", ["", *(f"design {number}" for number in results)], rows, across=True)


def _in_rows(results: dict[int, Result], in_real_air: dict[int, Result] | None) -> Table:
    columns = ["design", *(FIGURES[name].label for name in ROW_FIGURES), "payload", "verdict"]
    rows: list[list[Cell]] = []
    for number, result in (in_real_air or results).items():
        cells = [figure_cell(name, result.scores[name]) for name in ROW_FIGURES]
        rows.append([str(number), *cells, _condition("payload_kg", result), phrasing.short_verdict(result)])
    return table("Side by side, in real air" if in_real_air else "Side by side", columns, rows)


def _condition(name: str, result: Result) -> Cell:
    if name == "returns_empty":
        return "yes" if result.conditions.returns_empty else "no"
    if name == "temperature_c":
        return Amount(result.conditions.air_temperature_c, "°C")
    return Amount(getattr(result.conditions, name), CONDITIONS[name].unit)
