"""The protocol's side: standard input and output, one call at a time."""

import asyncio
import json
import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from agentchat.api.arguments import Location, WorldName, optional_path
from agentchat.progress import Cancelled
from agentchat.server.session import Session
from agentchat.server.tools import INSTRUCTIONS, listed_tools
from agentchat.version import __version__

logger = logging.getLogger(__name__)


def mcp(
    *,
    world: WorldName | None = None,
    model: Location | None = None,
    fit: Location | None = None,
    seed: int | None = None,
) -> None:
    """Serves until the client closes standard input. Files are saved only under the working folder."""
    session = Session(Path.cwd(), world=world, model=optional_path(model), fit=optional_path(fit), seed=seed)
    asyncio.run(_serve(server_for(session)))


async def _serve(server: Server) -> None:
    # Inside it, anything else that is printed goes to standard error.
    async with stdio_server() as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())


def server_for(session: Session) -> Server:
    worker = ThreadPoolExecutor(1)  # each call builds on the one before

    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=listed_tools())

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            record = await _run(worker, session, params.name, params.arguments or {})
        except Exception as error:  # a bug: the client would otherwise hear only "internal error"
            logger.exception("%s failed", params.name)
            cause = f"agentchat failed in {params.name}: {type(error).__name__}: {error}"
            return types.CallToolResult(content=[types.TextContent(text=cause)], is_error=True)
        # Some clients show their model only the text, so it holds the whole record.
        text = record.get("error") or json.dumps(record, ensure_ascii=False)
        return types.CallToolResult(
            content=[types.TextContent(text=text)], structured_content=record, is_error="error" in record
        )

    return Server(
        "agentchat",
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def _run(
    worker: ThreadPoolExecutor, session: Session, tool: str, arguments: dict[str, Any]
) -> dict[str, Any]:
    """If the client cancels, the work stops when it next reports progress."""
    unwanted = threading.Event()

    def progress(label: str, fraction: float | None) -> None:
        if unwanted.is_set():
            raise Cancelled

    try:
        return await asyncio.wrap_future(worker.submit(session.call, tool, arguments, progress))
    finally:
        unwanted.set()
