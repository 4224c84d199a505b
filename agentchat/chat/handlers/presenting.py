"""The sentences that go with a design, whichever tool it came from."""

from dataclasses import replace

from agentchat.chat import changes, phrasing
from agentchat.chat.assumptions import assumed_line
from agentchat.chat.handlers.context import Context
from agentchat.chat.turn import Design
from agentchat.design.figures import FIGURES, FLIGHT_FIGURES
from agentchat.design.grammar import AIRCRAFTVERSE, REAL
from agentchat.words import listed

# The others follow from these, or are on the card.
TOLD_FIGURES = ("hover_time_s", "max_distance_m", "max_speed_mps", "mass_kg", "thrust_to_weight", "cost_usd")


def show(context: Context, design: Design, old: Design | None = None) -> None:
    """Its card and its verdict, and how it differs from the design that it came from."""
    design = _in_present_units(context, design)
    context.step.shown.append(design)
    context.say(phrasing.verdict(design.number, design.result, flew=bool(old and old.result.flies)))
    if old:
        _say_changes(context, old, design)


def show_proposal(
    context: Context,
    design: Design,
    old: Design | None = None,
    may_redesign: bool = True,
    is_brief: bool = False,
) -> None:
    """A design that the search made, with each way in which it is less than was asked for."""
    request, result = design.request, design.result
    show(context, design, old)
    context.say(
        *context.designer.explain(request, result, context.random, context.progress, may_redesign, is_brief)
    )
    for sentence in context.designer.unused_models(result.world):
        context.say_once(sentence)
    if result.unmet or (may_redesign and result.faults):
        context.step.fell_short = True


def say_unmet(context: Context, design: Design) -> None:
    request, scores = design.request, design.result.scores
    missed, passed = [], []
    for name in request.unmet(scores) if design.result.flies else ():
        bound = request.require[name]
        if FIGURES[name].more_is_better and bound.target is not None and scores[name] > bound.target:
            passed.append(bound.phrase(name))
        else:
            missed.append(bound.phrase(name))
    if missed:
        context.say(f"It does not meet your {listed(missed)}.")
    if passed:
        context.say(f"That is more than the {listed(passed)} that you aimed for.")


def recall_what_if(context: Context, design: Design) -> None:
    """So that "why not?" after a what-if gets its answer."""
    tried = context.conversation.what_if
    if tried and tried.number == design.number and tried.result.faults:
        context.say(f"As you tried it: {phrasing.verdict(tried.number, tried.result)}")


def say_assumed(context: Context, *designs: Design) -> None:
    """A person is told when a design is new. A program may see only one turn, so it is told every time."""
    line = assumed_line([design.result for design in designs])
    if any(design.number > len(context.before.designs) for design in designs):
        context.say_once(line)
    else:
        context.step.reminder = line


def say_basis(context: Context, *designs: Design) -> None:
    """What real figures rest on, and what the simulator's would be in real air."""
    say_assumed(context, *designs)
    if len(designs) == 1 and designs[0].result.world == AIRCRAFTVERSE:
        result = designs[0].result
        real = context.designer.world(REAL).evaluate(result.design, result.conditions)
        if real.flies:
            context.say(f"{phrasing.REAL_AIR}: {phrasing.figures(real.scores, FLIGHT_FIGURES)}.")
        else:
            context.say(f"{phrasing.REAL_AIR}: {phrasing.short_verdict(real)}.")


def _in_present_units(context: Context, design: Design) -> Design:
    if design.units == context.turn.units:
        return design
    flight = context.flight_of(design)
    result = replace(design.result, reasons=flight.reasons(), warnings=flight.warnings())
    return replace(design, recorded=result, units=context.turn.units)


def _say_changes(context: Context, old: Design, new: Design) -> None:
    if moved := changes.tree_changes(old.result.design, new.result.design):
        context.say(f"Changed from design {old.number}: {'; '.join(moved)}.")
    else:
        context.say(f"It is the same aircraft as design {old.number}.")
    say_effect(context, old, new)


def say_effect(context: Context, old: Design, new: Design) -> None:
    request = new.request
    names = [*request.require, *request.goals, *TOLD_FIGURES]
    if effects := changes.figure_changes(old.result.scores, new.result.scores, names):
        context.say(f"Effect: {'; '.join(effects)}.")
