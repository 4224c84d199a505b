"""How an aircraft flies: the user's own build, a design as it stands or in a what-if, or just one figure."""

from dataclasses import replace
from typing import Any

from agentchat.chat import phrasing
from agentchat.chat.handlers.context import Context
from agentchat.chat.handlers.presenting import recall_what_if, say_basis, say_effect, say_unmet, show
from agentchat.chat.turn import BUILT, Design
from agentchat.design import figures
from agentchat.design.conditions import CONDITIONS
from agentchat.design.figures import FIGURES
from agentchat.design.grammar import REAL
from agentchat.designer.request import Request
from agentchat.flight.result import Result
from agentchat.words import listed

MOST_COLLISIONS_NAMED = 3
FEWEST_FOR_MOTOR_OUT = 6


def check_build(context: Context, arguments: dict[str, Any]) -> None:
    from agentchat.worlds.real import builds

    result = builds.check_build(context.designer.world(REAL), arguments)
    design = context.add(result, Request.for_tree(result.design), origin=BUILT)
    if context.world_for_new != REAL:
        context.say("A build is always checked in real air.")
    show(context, design)
    say_basis(context, design)


def evaluate_design(context: Context, arguments: dict[str, Any]) -> None:
    """Conditions given here are a what-if: the design and its requirements stay as they are."""
    is_about_pasted = context.pasted and "design" not in arguments
    for standing in context.pasted if is_about_pasted else [context.design_for(arguments)]:
        design = _in_conditions(context, standing, arguments)
        if names := _figures_asked(arguments):
            _answer(context, design, names, standing)
        else:
            show(context, replace(design, changed=()))
            if design is standing:
                recall_what_if(context, design)
            elif design.result.flies:
                say_effect(context, standing, design)
            say_unmet(context, design)
        say_basis(context, design)


def _in_conditions(context: Context, design: Design, arguments: dict[str, Any]) -> Design:
    conditions = design.result.conditions.updated(arguments)
    if conditions == design.result.conditions:
        if arguments.keys() & CONDITIONS.keys():
            context.step.what_if = design  # in place of any earlier one
        return design
    request = design.request.in_conditions(conditions)
    result = request.judged(context.world_of(design).evaluate(design.result.design, conditions))
    tried = replace(
        design, recorded=result, request=request, estimate=context.guess(result), units=context.turn.units
    )
    context.step.what_if = tried
    return tried


def _figures_asked(arguments: dict[str, Any]) -> list[str]:
    names = list(arguments.get("figures", ()))
    if arguments.get("returns_empty") and "max_distance_m" in names:
        names.append("radius_m")  # the one figure that coming back empty changes
    return list(dict.fromkeys(names))


def _answer(context: Context, design: Design, names: list[str], standing: Design) -> None:
    result = design.result
    context.step.cited.append(design)
    if not result.flies:
        context.say(phrasing.verdict(design.number, result))
    measured = [name for name in names if name not in ("motor_out", "interferences")]
    if measured:
        values = "; ".join(_value(name, result, standing.result) for name in measured)
        doubt = ", if it does fly" if result.verdict == "doubtful" else ""
        context.say(
            f"Design {design.number}{phrasing.setting(result)}, by {phrasing.ESTIMATE}{doubt}: {values}."
        )
    if "interferences" in names:
        context.say(_collisions(result))
    if "motor_out" in names:
        context.say(_motor_out(design))
    if result.flies and result.faults:
        context.say(f"It is not sound: {listed(result.faults)}.")


def _value(name: str, result: Result, standing: Result) -> str:
    value = result.scores[name]
    shown = figures.show(name, value)
    asides = []
    if value and name in result.intervals:
        low, high = (figures.show(name, end, like=value) for end in result.intervals[name])
        asides.append(f"80% interval {low} to {high}")
    if name == "cost_usd":
        asides.append("a rough price of the parts")
    if (before := figures.show(name, standing.scores[name], like=value or None)) != shown:
        asides.append(f"{before} as it stands")
    return (
        f"{FIGURES[name].label} {shown} ({'; '.join(asides)})" if asides else f"{FIGURES[name].label} {shown}"
    )


def _collisions(result: Result) -> str:
    if not result.collisions:
        return "No parts collide: it has 0 interferences."
    pairs = [f"the {hit.first_name} with the {hit.second_name}" for hit in result.collisions]
    if len(pairs) > MOST_COLLISIONS_NAMED:
        pairs[MOST_COLLISIONS_NAMED:] = [f"{len(pairs) - MOST_COLLISIONS_NAMED} more"]
    return f"It has {phrasing.plural(len(result.collisions), 'interference')}: {listed(pairs)}."


def _motor_out(design: Design) -> str:
    result = design.result
    subject = f"by {phrasing.ESTIMATE}, design {design.number}{phrasing.setting(result)}"
    if result.scores["motor_out"]:
        answer = f"Yes: {subject} still hovers with any one motor out, with a fifth of thrust to spare."
        return " ".join([answer, *(warning for warning in result.warnings if "one motor" in warning)])
    if result.scores["propellers"] < FEWEST_FOR_MOTOR_OUT:
        return f"No: {subject} has too few rotors to hover with one motor out."
    return f"No: {subject} cannot hover level with one motor out and a fifth of thrust to spare."
