"""Writing a design as a file."""

import os
from pathlib import Path
from typing import Unpack

from agentchat.api.arguments import GivenConditions, Location, WorldName, optional_path
from agentchat.api.evaluating import evaluate
from agentchat.api.trees import read
from agentchat.design.grammar import Tree, world_name
from agentchat.errors import AgentchatError
from agentchat.files import write_file
from agentchat.flight.result import Result


def export(
    tree: Tree | Result | Location,
    path: Location,
    *,
    overwrite: bool = False,
    world: WorldName | None = None,
    fit: Location | None = None,
    **conditions: Unpack[GivenConditions],
) -> Result:
    """Writes the tree (.json), a mesh (.stl), the parts list (.csv) or a report (.html).

    `tree` may be the path of one. It gives the result that the file was made from.
    """
    from agentchat.exports import FORMATS, render

    path = Path(path).expanduser()
    file_format = path.suffix.lower().removeprefix(".")
    if file_format not in FORMATS:
        raise AgentchatError(f"cannot write {path}: its name must end in one of .{', .'.join(FORMATS)}")
    if os.path.lexists(path) and not overwrite:
        raise AgentchatError(f"{path} already exists; choose another name, or give --overwrite")
    design = read(tree) if isinstance(tree, str | os.PathLike) else tree
    result = evaluate(design, world=world, fit=fit, **conditions)
    if file_format == "json" and result.world != world_name(result.design):
        raise AgentchatError('a tree is saved in its own world; to convert it, tell the chat "make it real"')
    write_file(path, render(file_format, result, fit=optional_path(fit)), may_replace=overwrite)
    return result
