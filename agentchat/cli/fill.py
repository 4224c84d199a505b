import sys
from pathlib import Path
from random import Random

import click

from agentchat.cli import common
from agentchat.errors import AgentchatError


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(allow_dash=True))
@click.option("--raw", is_flag=True, help="AGENT's own first answer, unchecked and untuned.")
@common.model_option
@common.seed_option
@common.json_option
def fill(paths: tuple[str, ...], raw: bool, model: Path | None, seed: int | None, as_json: bool) -> None:
    """Complete trees in which "<mask>", "?" or null stands for a value or a subtree.

    \b
    Example:
      agentchat fill battery_masked.json --json
    """
    from agentchat import flight
    from agentchat.design.sources import entries
    from agentchat.designer import shortfall
    from agentchat.designer.designer import Designer
    from agentchat.designer.request import Request

    designer, request, status = Designer(model), Request(), 0
    for entry in entries(paths):
        try:
            tree = entry.tree(allow_masks=True)
        except AgentchatError as error:
            if as_json and (entry.in_batch or len(paths) > 1):
                common.print_json({"error": str(error)})
            common.complain(str(error))
            status = common.EXIT_BAD_INPUT
            continue
        random = Random(seed)
        with common.progress_bar() as progress:
            if raw:
                result = flight.evaluate(designer.sample(request, 1, random, progress, masked=tree)[0])
            else:
                result = designer.fill(tree, request, random, progress)
                result.warnings[:0] = shortfall.explain(request, result, random, progress, may_redesign=False)
        common.print_result(result, as_json)
    sys.exit(status)
