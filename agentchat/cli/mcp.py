from typing import Any

import click

from agentchat.cli import common


@click.command()
@common.world_option
@common.model_option
@common.fit_option
@common.seed_option
def mcp(**settings: Any) -> None:
    """Serve the chat's tools to another assistant, over the Model Context Protocol.

    It speaks on standard input and output. It saves only under the folder where it was started, and never
    replaces a file.

    \b
    Example:
      cd ~/drones && agentchat mcp
    """
    from agentchat.server import serving

    serving.mcp(**settings)
