"""The tools that make a new design."""

from dataclasses import replace
from typing import Any

from agentchat.chat import phrasing
from agentchat.chat.handlers.context import Context
from agentchat.chat.handlers.presenting import say_basis, say_unmet, show, show_proposal
from agentchat.chat.handlers.settings import choose_world, switch_world
from agentchat.chat.turn import Design
from agentchat.design.figures import FIGURES
from agentchat.design.grammar import REAL
from agentchat.designer.request import Request
from agentchat.errors import AgentchatError
from agentchat.parts.records import PART_KINDS
from agentchat.words import listed

MOST_TO_DIFFER_FROM = 10
REPAIR_ARGUMENTS = {"design", "keep"}  # with no others, a refinement is a repair


def generate_design(context: Context, arguments: dict[str, Any]) -> None:
    old = context.conversation.current
    switch_world(context, arguments.get("world"))
    request, unlike = Request.from_arguments(arguments, context.world_for_new), []
    if old and arguments and arguments.keys() <= {"count", "world"}:  # "another option"
        request = _for_other_options(context, old, context.conversation.chosen_world)
        seen = [design for design in context.conversation.designs if design.request == request]
        unlike = [design.recorded.design for design in [*seen[-MOST_TO_DIFFER_FROM:], old]]
    count = int(arguments.get("count", 1))
    results = context.designer.generate(request, count, context.random, context.progress, unlike)
    designs = []
    for index, result in enumerate(results):
        designs.append(context.add(result, request, origin="new", is_current=index == 0))
        show_proposal(context, designs[-1], is_brief=index > 0)
    say_basis(context, *designs)
    if len(designs) > 1:
        context.say(f"Design {designs[0].number} is the current one; name another to switch.")


def refine_design(context: Context, arguments: dict[str, Any]) -> None:
    if arguments.keys() == {"world"} and context.conversation.current is None:
        return choose_world(context, arguments)
    tried = _what_if_to_fix(context, arguments)
    old = tried or context.design_for(arguments)
    switch_world(context, arguments.get("world"))
    request = old.request.refined(arguments, old.result.design, old.result.scores)
    is_repair = arguments.keys() - {"world"} <= REPAIR_ARGUMENTS and request.world == old.result.world
    if is_repair and not old.result.faults and not old.result.unmet:
        return _say_nothing_to_fix(context, old, arguments)
    if request.conditions != context.numbered(old.number).request.conditions.updated(arguments):
        _say_conditions_taken(context, request)
    result = context.designer.refine(old.result.design, request, context.random, context.progress)
    origin = "refined" if request.world == old.result.world else "converted"
    new = context.add(result, request, f"{origin} from {old.number}", source=old.result.design)
    show_proposal(context, new, old)
    _check_goal(context, arguments, old, new)
    return say_basis(context, new)


def edit_design(context: Context, arguments: dict[str, Any]) -> None:
    from agentchat.designer.editing import edited

    old = context.design_for(arguments)
    world, conditions = context.world_of(old), old.result.conditions
    tree = edited(world, old.result.design, arguments, conditions)
    request = old.request.after_edit(arguments, tree)
    new = context.add(
        world.evaluate(tree, conditions), request, f"edited from {old.number}", old.result.design
    )
    show(context, new, old)
    say_unmet(context, new)
    if new.result.faults:
        context.say_once("Ask me to fix it if you like.")
    say_basis(context, new)


def fill_masks(context: Context, arguments: dict[str, Any]) -> None:
    from agentchat.designer.editing import with_masks

    old = context.design_for(arguments)
    if not (redo := arguments.get("redo")):
        raise AgentchatError(
            f"Nothing in design {old.number} is left open. Name what to choose afresh (the motor, propeller, "
            'battery, fuselage or arms), ask me to fix it, or paste a tree with "<mask>" in it.'
        )
    redo = [redo] if isinstance(redo, str) else redo
    if "fuselage" in redo and old.result.world == REAL:
        context.say("A real design's body is worked out from its battery and arms, so it is always fitted.")
        redo = [word for word in redo if word != "fuselage"]
    if not redo:
        context.step.cited.append(old)
        return
    tried = context.conversation.what_if
    if tried and tried.number == old.number and tried.result.faults:
        old = tried
        _say_conditions_taken(context, tried.request)
    tree, request = old.result.design, old.request.without_parts(redo)
    unlike = tree if set(redo) & set(PART_KINDS) else None
    result = context.designer.fill(with_masks(tree, redo), request, context.random, context.progress, unlike)
    new = context.add(result, request, f"{listed(redo)} chosen afresh for {old.number}", source=tree)
    show_proposal(context, new, old, may_redesign=False)
    if not new.changed:
        context.say(
            f"With the rest as it is, I found no other choice of {listed(redo)} that suits it as well."
        )
    say_basis(context, new)


def _for_other_options(context: Context, old: Design, world: str | None) -> Request:
    request = old.request
    if world and world != request.world and request.parts:
        context.say(f"That world has other parts, so I choose the {listed(list(request.parts))} afresh.")
        request = request.without_parts(PART_KINDS)
    request = request.refined({"world": world} if world else {}, old.result.design, old.result.scores)
    if request.describe():
        context.say(f"I kept your requirements: {listed(request.describe())}.")
    return request


def _what_if_to_fix(context: Context, arguments: dict[str, Any]) -> Design | None:
    """A what-if holds for the refinement that follows it. Later, it holds for a repair, or if it failed."""
    conversation = context.conversation
    tried = conversation.what_if
    if tried is None or arguments.get("design", tried.number) != tried.number:
        return None
    *earlier, _ = (step for turn in conversation.turns[-2:] for step in turn.steps)
    follows_it = bool(earlier and earlier[-1].what_if)
    if arguments.keys() <= REPAIR_ARGUMENTS or (
        (follows_it or tried.result.faults) and "world" not in arguments
    ):
        return tried
    return None


def _say_conditions_taken(context: Context, request: Request) -> None:
    conditions = listed(request.conditions.describe()) or "no load, in calm air at sea level"
    context.say(f"I went on from your what-if, so this is for {conditions}.")


def _say_nothing_to_fix(context: Context, design: Design, arguments: dict[str, Any]) -> None:
    context.step.cited.append(design)
    if "world" in arguments:
        context.say(f"Design {design.number} is already in {phrasing.WORLD_WORDS[design.result.world]}.")
        return
    asked = design.request.describe()
    merits = ["flies", "is sound", *([f"meets what you asked for ({listed(asked)})"] if asked else [])]
    context.say(
        f"There is nothing to fix: by {phrasing.ESTIMATE}, design {design.number} already {listed(merits)}. "
        "Tell me what you would like more or less of.",
        *design.result.warnings,
    )
    say_basis(context, design)


def _check_goal(context: Context, arguments: dict[str, Any], old: Design, new: Design) -> None:
    """Owns up where "lighter" or "faster" brought no gain."""
    for key, sign, word in (("maximize", 1, "higher"), ("minimize", -1, "lower")):
        goal = arguments.get(key)
        if goal and sign * (new.result.scores[goal] - old.result.scores[goal]) <= 0:
            limits = listed(replace(new.request, maximize=None, minimize=None).describe())
            keeping = f" that keeps {limits}" if limits else ""
            context.say(f"I found no sound design with a {word} {FIGURES[goal].label}{keeping}.")
            if goal not in new.result.unmet:
                new.result.unmet.append(goal)
            context.step.fell_short = True
