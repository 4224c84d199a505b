"""A handler for each tool. Each takes the context and the call's arguments, and writes into its step.

They import the search and the flight model late, to keep Numba out of start-up.
"""

from collections.abc import Callable
from typing import Any

from agentchat.chat.handlers import (
    benching,
    comparing,
    designing,
    evaluating,
    explaining,
    history,
    lookup,
    saving,
    settings,
    sweeping,
    tradeoffs,
)
from agentchat.chat.handlers.context import Context

Handler = Callable[[Context, dict[str, Any]], None]

# These have a slash command, but no schema in tools/.
SLASH_ONLY: dict[str, Handler] = {
    "bench": benching.bench,
    "world": settings.choose_world,
    "units": settings.choose_units,
    "tree": history.show_tree,
}
HANDLERS: dict[str, Handler] = {
    "generate_design": designing.generate_design,
    "refine_design": designing.refine_design,
    "edit_design": designing.edit_design,
    "fill_masks": designing.fill_masks,
    "check_build": evaluating.check_build,
    "evaluate_design": evaluating.evaluate_design,
    "explain_design": explaining.explain_design,
    "sweep_design": sweeping.sweep_design,
    "explore_tradeoff": tradeoffs.explore_tradeoff,
    "compare_designs": comparing.compare_designs,
    "select_design": history.select_design,
    "undo": history.undo,
    "save_design": saving.save_design,
    "lookup_component": lookup.lookup_component,
    "help": settings.show_help,
    **SLASH_ONLY,
}
MAKERS = ("generate_design", "check_build", "explore_tradeoff")  # they need no design, and leave one
__all__ = ["HANDLERS", "MAKERS", "SLASH_ONLY", "Context"]
