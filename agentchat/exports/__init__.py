"""A design as a file's bytes: its tree, a mesh, a parts list or a report. See docs/exports.md."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from agentchat.design.conditions import with_conditions
from agentchat.errors import AgentchatError
from agentchat.exports.spreadsheets import parts_csv, table_csv
from agentchat.flight.result import Result
from agentchat.worlds import world_named

if TYPE_CHECKING:
    from agentchat.designer.request import Request

__all__ = ["FORMATS", "render", "table_csv"]

FORMATS = ("json", "stl", "csv", "html")


def render(
    file_format: str, result: Result, request: "Request | None" = None, fit: Path | None = None
) -> bytes:
    """`request` is what a report sets the results against. `fit` is the model that gave the result."""
    if file_format == "json":
        return (json.dumps(with_conditions(result.design, result.conditions), indent=2) + "\n").encode()
    flight = world_named(result.world, fit).fly(result.design, result.conditions)
    if file_format == "csv":
        return parts_csv(flight)
    if file_format == "stl":
        from agentchat.exports.mesh import mesh_stl

        return mesh_stl(flight.assembly)
    if file_format == "html":
        from agentchat.exports.report import report_html

        return report_html(result, flight, request, fit)
    raise AgentchatError(f"the format must be one of {', '.join(FORMATS)}, not {file_format!r}")
