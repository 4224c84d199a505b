"""The tools that make a new design. They import the search late, to keep Numba out of start-up."""

from dataclasses import replace
from typing import Any

from agentchat import flight
from agentchat.chat import phrasing
from agentchat.chat.conversation import Design
from agentchat.chat.handlers.context import Context
from agentchat.design.figures import FIGURES
from agentchat.design.grammar import Tree
from agentchat.parts.records import CATALOGUE
from agentchat.design.tree import changed_paths, masked_paths
from agentchat.designer.request import Request
from agentchat.designer.soundness import faults
from agentchat.errors import AgentchatError


def generate_design(context: Context, arguments: dict[str, Any]) -> None:
    request, old, unlike = Request.from_arguments(arguments), context.conversation.current, []
    if old and arguments.keys() == {"count"} and old.request.describe():  # "show me three other options"
        request, unlike = old.request, [old.result.design]
        context.say(f"I kept your requirements: {phrasing.listed(request.describe())}.")
    count = int(arguments.get("count", 1))
    results = context.designer.generate(request, count, context.random, context.progress, unlike)
    for index, result in enumerate(results):
        _present(context, context.add(result, request, is_current=index == 0), may_redesign=index == 0)
    if len(results) > 1:
        context.say(f"Design {context.current.number} is the current one; name another to switch.")


def refine_design(context: Context, arguments: dict[str, Any]) -> None:
    old = context.current
    request = old.request.refined(arguments, old.result.design, old.result.scores)
    result = context.designer.refine(old.result.design, request, context.random, context.progress)
    new = context.add(result, request, old)
    _present(context, new, old)
    for goal, sign, word in (
        (arguments.get("maximize"), 1, "higher"),
        (arguments.get("minimize"), -1, "lower"),
    ):
        if goal and sign * (result.scores[goal] - old.result.scores[goal]) <= 0:
            limits = phrasing.listed(replace(request, maximize=None, minimize=None).describe())
            keeping = f" that keeps {limits}" if limits else ""
            context.say(f"I found no sound design with a {word} {FIGURES[goal].label}{keeping}.")
            new.result.unmet += [goal] * (goal not in new.result.unmet)
            context.turn.fell_short = True


def edit_design(context: Context, arguments: dict[str, Any]) -> None:
    from agentchat.designer.editing import edited

    old = context.current
    tree = edited(old.result.design, arguments, old.request.payload_kg)
    request = old.request.without_part(field := arguments["field"])
    if field in CATALOGUE and "value" in arguments:  # a part that the user named stays through later refining
        request = request.refined({"parts": {field: arguments["value"]}}, tree, old.result.scores)
    new = context.add(flight.evaluate(tree, request.payload_kg), request, old)
    context.show(new)
    context.say(phrasing.verdict(new.number, new.result, flew=old.result.flies), *_changes(old, new))
    if new.result.flies and (problems := faults(new.result)):
        context.say(f"It is not sound: {phrasing.listed(problems)}. Ask me to fix it if you like.")
    if missed := [
        f"{FIGURES[f].label} {request.require[f].describe(f)}" for f in request.unmet(new.result.scores)
    ]:
        context.say(f"It does not meet your {phrasing.listed(missed)}.")


def fill_masks(context: Context, arguments: dict[str, Any]) -> None:
    from agentchat.designer.editing import with_masks

    old = context.current
    if not (redo := arguments.get("redo")):
        raise AgentchatError(
            f'Design {old.number} has no masks. Paste a tree with "<mask>" in it, '
            "or name what to choose afresh: the motor, propeller, battery, fuselage or arms."
        )
    tree, request = old.result.design, old.request.without_part(redo)
    unlike = tree if redo in CATALOGUE else None
    result = context.designer.fill(with_masks(tree, redo), request, context.random, context.progress, unlike)
    _present(context, context.add(result, request, old), old, may_redesign=False)
    if result.design == tree:
        context.say(f"With the rest as it is, I found no other choice of {redo} that suits it as well.")


def complete(context: Context, masked: Tree, request: Request) -> None:
    """Fills a pasted tree's masks."""
    result = context.designer.fill(masked, request, context.random, context.progress)
    design = replace(context.add(result, request), changed=tuple(changed_paths(masked, result.design)))
    context.turn.added[-1] = design
    places = len(masked_paths(masked))
    context.say(
        f"I filled {places} mask{'s' * (places > 1)} and kept everything else: "
        f"{phrasing.powertrain(result.design)}."
    )
    _present(context, design, may_redesign=False)


def _present(context: Context, design: Design, old: Design | None = None, may_redesign: bool = True) -> None:
    from agentchat.designer.shortfall import explain

    result = design.result
    context.show(design)
    context.say(phrasing.verdict(design.number, result), *(_changes(old, design) if old else ()))
    context.say(*explain(design.request, result, context.random, context.progress, may_redesign))
    context.turn.fell_short |= bool(result.unmet) or (may_redesign and bool(faults(result)))


def _changes(old: Design, new: Design) -> list[str]:
    tree = phrasing.tree_changes(old.result.design, new.result.design)
    effect = phrasing.figure_changes(old.result.scores, new.result.scores)
    return [
        f"Changed from design {old.number}: {tree}."
        if tree
        else f"The tree is the same as design {old.number}.",
        f"Effect: {effect}." if effect else "",
    ]
