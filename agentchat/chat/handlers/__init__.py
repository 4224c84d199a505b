"""A handler for each tool. Each takes the context and the call's arguments, and writes into the turn."""

from collections.abc import Callable, Sequence
from typing import Any

from agentchat import flight
from agentchat.chat.handlers import designing, facts, history, saving, studies
from agentchat.chat.handlers.context import Context
from agentchat.calls import Call
from agentchat.design.grammar import Tree
from agentchat.design.tree import masked_paths
from agentchat.designer.request import Request

HANDLERS: dict[str, Callable[[Context, dict[str, Any]], None]] = {
    "generate_design": designing.generate_design,
    "refine_design": designing.refine_design,
    "edit_design": designing.edit_design,
    "fill_masks": designing.fill_masks,
    "evaluate_design": studies.evaluate_design,
    "sweep_design": studies.sweep_design,
    "compare_designs": studies.compare_designs,
    "select_design": history.select_design,
    "undo": history.undo,
    "save_design": saving.save_design,
    "lookup_component": facts.lookup_component,
    "help": facts.show_help,
}
# A wrong guess at one of these changes nothing, so it is run and owned up to.
READ_ONLY = ("evaluate_design", "sweep_design", "compare_designs", "lookup_component", "help")
__all__ = ["Context", "run"]


def run(context: Context, call: Call, pasted: Sequence[Tree] = (), doubt: str | None = None) -> None:
    """Numbers the pasted trees, filling any masks, then runs the call; with a `doubt`, it asks first."""
    if doubt and call.tool in READ_ONLY:
        context.say(f"{doubt} If that is not what you meant, put it another way.")
        doubt = None
    # With masks to fill, what the message asks for is what to fill them for.
    is_filling = any(map(masked_paths, pasted)) and call.tool in (
        "fill_masks",
        "generate_design",
        "refine_design",
    )
    is_filling = is_filling and not doubt and not call.arguments.keys() & {"redo", "scale", "change", "count"}
    for tree in pasted:
        if masked_paths(tree):
            designing.complete(context, tree, Request.from_arguments(call.arguments if is_filling else {}))
        else:
            design = context.add(flight.evaluate(tree), Request())
            context.pasted.append(design)
            if call.tool != "evaluate_design" or doubt:
                context.say(f"The tree you gave is design {design.number}.")
    if doubt:
        context.turn.awaiting = "reading"
        context.say(f"{doubt} Say yes if that is what you meant, or put it another way.")
    elif not is_filling:
        HANDLERS[call.tool](context, call.arguments)
