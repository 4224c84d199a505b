"""A terminal chat assistant that designs drones. The functions here load on first use; see docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from agentchat.errors import AgentchatError as AgentchatError
from agentchat.version import __version__ as __version__

if TYPE_CHECKING:
    from agentchat.api.benching import bench as bench
    from agentchat.api.checking import check as check
    from agentchat.api.designing import fill as fill
    from agentchat.api.designing import generate as generate
    from agentchat.api.designing import refine as refine
    from agentchat.api.designing import tradeoff as tradeoff
    from agentchat.api.evaluating import Result as Result
    from agentchat.api.evaluating import evaluate as evaluate
    from agentchat.api.evaluating import evaluate_many as evaluate_many
    from agentchat.api.exporting import export as export
    from agentchat.api.trees import Tree as Tree
    from agentchat.api.trees import parse as parse
    from agentchat.api.trees import read as read
    from agentchat.api.trees import to_sequence as to_sequence
    from agentchat.server.serving import mcp as mcp


_NAMES = {
    "api.checking": ("check",),
    "api.exporting": ("export",),
    "server.serving": ("mcp",),
    "api.designing": ("fill", "generate", "refine", "tradeoff"),
    "api.evaluating": ("Result", "evaluate", "evaluate_many"),
    "api.benching": ("bench",),
    "api.trees": ("Tree", "parse", "read", "to_sequence"),
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names}
__all__ = ["AgentchatError", "parts", *_MODULES]


def __getattr__(name: str) -> Any:
    if name == "parts":
        return import_module("agentchat.parts")
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"agentchat.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
