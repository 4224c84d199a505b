from typing import Any

import click

from agentchat.cli import common
from agentchat.cli.request_options import FigureName, model_options, models_in, request_in, request_options

MOST_RAW_SAMPLES = 10_000


@click.command()
@request_options
@click.option("--maximize", type=FigureName(), metavar="FIGURE", help="Such as hover_time_s or hover.")
@click.option("--minimize", type=FigureName(), metavar="FIGURE", help="Such as mass_kg or mass.")
@click.option(
    "--count", type=click.IntRange(1, MOST_RAW_SAMPLES), default=1, metavar="N", help="How many designs."
)
@click.option("--raw", is_flag=True, help="AGENT's own samples, unchecked and untuned.")
@model_options
@common.json_option
def generate(count: int, raw: bool, as_json: bool, **options: Any) -> None:
    """Design a drone. R is 150, 150.., ..150 or 100..200, with an optional unit.

    \b
    Examples:
      agentchat generate --propellers 4 --payload 1kg --hover 15min.. --wheelbase ..700
      agentchat generate --layout quadplane --payload 1kg --mass ..7kg --maximize range --json
      agentchat generate --world aircraftverse --propellers 6 --hover 150
    """
    from agentchat.api import designing
    from agentchat.designer.request import Request

    request = request_in(options)
    with common.progress_bar() as progress:
        results = designing.generate(**request, **models_in(options), count=count, raw=raw, progress=progress)
    common.warn_if_unused(options, results[0].world)
    for result in results:
        common.print_result(result, as_json, options["fit"], Request.from_arguments(request))
    if not raw:
        common.exit_if_unmet(results)
