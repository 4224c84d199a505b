"""Trees that come with a message: each gets a number, once any masks in it are filled."""

from collections.abc import Sequence

from agentchat.calls import Call
from agentchat.chat import changes, phrasing
from agentchat.chat.handlers.context import Context
from agentchat.chat.handlers.presenting import say_basis, show_proposal
from agentchat.chat.turn import PASTED
from agentchat.design.grammar import Tree, world_name
from agentchat.design.tree import masked_paths
from agentchat.designer.request import Request

FILLING_TOOLS = ("fill_masks", "generate_design", "refine_design")
NOT_FOR_FILLING = {"redo", "scale", "change", "count", "design", "world"}


def fills_masks(call: Call, trees: Sequence[Tree]) -> bool:
    """Whether the call says what to fill the masks for, and is then done."""
    return (
        any(map(masked_paths, trees))
        and call.tool in FILLING_TOOLS
        and not NOT_FOR_FILLING & {*call.arguments}
    )


def take_in(context: Context, trees: Sequence[Tree], call: Call | None) -> None:
    wishes = call.arguments if call and fills_masks(call, trees) else {}
    for tree in trees:
        request = Request.for_tree(tree)
        if masked_paths(tree):
            _fill(
                context, tree, Request.from_arguments(request.conditions.given() | wishes, world_name(tree))
            )
            continue
        result = context.designer.world(world_name(tree)).evaluate(tree)
        design = context.add(result, request, origin=PASTED)
        context.pasted.append(design)
        if call is None or call.tool != "evaluate_design":
            context.say(f"The tree that you gave is design {design.number}.")


def _fill(context: Context, masked: Tree, request: Request) -> None:
    result = context.designer.fill(masked, request, context.random, context.progress)
    design = context.add(result, request, origin="filled in", source=masked)
    masks = phrasing.plural(len(masked_paths(masked)), "mask")
    context.say(f"I filled {masks} and kept everything else: {changes.powertrain(result.design)}.")
    show_proposal(context, design, may_redesign=False)
    say_basis(context, design)
