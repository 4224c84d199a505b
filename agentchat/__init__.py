"""A terminal chat assistant that designs drones. The functions here load on first use; see `api`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from agentchat.errors import AgentchatError

if TYPE_CHECKING:
    from agentchat.api import (
        Result,
        Tree,
        evaluate,
        evaluate_many,
        fill,
        generate,
        parse,
        read,
        refine,
        to_sequence,
    )

__all__ = [
    "AgentchatError",
    "Result",
    "Tree",
    "evaluate",
    "evaluate_many",
    "fill",
    "generate",
    "parse",
    "read",
    "refine",
    "to_sequence",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("agentchat.api"), name)
