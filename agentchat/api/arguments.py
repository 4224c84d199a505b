"""The kinds of argument that the API's functions share, and their check."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, TypedDict

from agentchat.design.conditions import CONDITIONS
from agentchat.design.grammar import Tree
from agentchat.design.reading import tree_from
from agentchat.errors import AgentchatError
from agentchat.flight.result import Result

Location = str | os.PathLike[str]
WorldName = Literal["real", "aircraftverse"]
Requirements = Mapping[str, Mapping[str, float] | float]  # a bare number is a target
PartGiven = str | Mapping[str, Any]  # words, or the columns of `parts add`


class GivenConditions(TypedDict, total=False):
    """The keywords of `design.conditions.CONDITIONS`. None is the same as leaving one out."""

    payload_kg: float | None
    altitude_m: float | None
    temperature_c: float | None
    wind_mps: float | None
    reserve: float | None
    returns_empty: bool | None


def optional_path(location: Location | None) -> Path | None:
    return None if location is None else Path(location)


def checked_tree(tree: Tree | Result, allow_masks: bool = False) -> Tree:
    """A result stands for its design, as it does in the commands."""
    return tree_from(tree.design if isinstance(tree, Result) else tree, allow_masks)


def check_condition_names(conditions: Mapping[str, Any]) -> None:
    """A misspelt keyword would otherwise be passed over."""
    for name in conditions:
        if name not in CONDITIONS:
            raise AgentchatError(f"there is no argument {name}; the conditions are {', '.join(CONDITIONS)}")


def call_arguments(tool: str, require: Requirements | None = None, **others: Any) -> dict[str, Any]:
    """A chat tool's arguments, checked against its schema. Those that are None are left out."""
    from agentchat.calls import Call, validate

    arguments = {name: plain(value) for name, value in others.items() if value is not None}
    if require:
        bounds = plain(require)
        if not isinstance(bounds, dict):
            raise AgentchatError('require must be a dict, such as {"hover_time_s": 600}')
        arguments["require"] = {
            name: bound if isinstance(bound, dict) else {"target": bound} for name, bound in bounds.items()
        }
    checked = dict(arguments)
    if isinstance(parts := arguments.get("parts"), dict):
        # The schemas know only words. A part's columns are checked when it is made.
        checked["parts"] = {kind: kind if isinstance(part, dict) else part for kind, part in parts.items()}
    validate(Call(tool, checked))
    return arguments


def plain(value: Any) -> Any:
    """As JSON would hold it, so that NumPy's numbers, tuples and any mapping will do."""
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value
