import sys
from typing import Any

import click

from agentchat.cli import common
from agentchat.design.grammar import world_name
from agentchat.errors import AgentchatError


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(allow_dash=True))
@click.option("--raw", is_flag=True, help="AGENT's own first answer, unchecked and untuned.")
@common.condition_options
@common.world_option
@common.model_option
@common.fit_option
@common.seed_option
@common.json_option
def fill(paths: tuple[str, ...], world: str | None, as_json: bool, **options: Any) -> None:
    """Complete trees in which "<mask>", "?" or null stands for a value or a subtree.

    Each stays in its world, and keeps every value that is given.

    \b
    Example:
      agentchat fill battery_masked.json --json
    """
    from agentchat.api import designing
    from agentchat.design.sources import entries

    status = 0
    for entry in entries(paths):
        try:
            tree = entry.tree(allow_masks=True)
            if world not in (None, own := world_name(tree)):
                raise AgentchatError(f"{entry.origin} is filled in its own world, {own}; leave out --world")
            with common.progress_bar() as progress:
                result = designing.fill(tree, **options, progress=progress)
        except AgentchatError as error:
            common.report_bad_input(str(error), as_json and (entry.in_batch or len(paths) > 1))
            status = common.EXIT_BAD_INPUT
            continue
        common.warn_if_unused(options, result.world)
        common.print_result(result, as_json, options["fit"])
    sys.exit(status)
