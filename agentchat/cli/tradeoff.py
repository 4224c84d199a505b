from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from agentchat.cli import common
from agentchat.cli.request_options import FigureName, model_options, models_in, request_in, request_options

if TYPE_CHECKING:
    from agentchat.flight.result import Result


@click.command()
@click.argument("first", metavar="FIGURE", type=FigureName())
@click.argument("second", metavar="FIGURE", type=FigureName())
@request_options
@model_options
@common.json_option
def tradeoff(first: str, second: str, as_json: bool, **options: Any) -> None:
    """The best designs along a trade between two figures.

    FIGURE is a name such as hover_time_s, or an option's word such as hover. R is 150, 150.., ..150 or
    100..200, with an optional unit. With --json, each design's result has its tree.

    \b
    Example:
      agentchat tradeoff mass hover --payload 1kg --propellers 4
    """
    from agentchat.api import designing

    with common.progress_bar() as progress:
        results = designing.tradeoff(
            first, second, **request_in(options), **models_in(options), progress=progress
        )
    common.warn_if_unused(options, results[0].world)
    if as_json:
        for result in results:
            common.print_json(result.to_json())
    else:
        _print(results, (first, second), options["fit"])
    common.exit_if_unmet(results)


def _print(results: list["Result"], between: tuple[str, str], fit: Path | None) -> None:
    from agentchat.chat.handlers.tradeoffs import front_study
    from agentchat.views.plot import PlotView
    from agentchat.views.turn import table_view

    if all(result.unmet or result.faults for result in results):
        common.tell("No sound design that was found meets the request. This is the nearest.")
        common.print_card(results[0], fit)
        return
    plot, table = front_study(dict(enumerate(results, 1)), between)
    common.console().print(PlotView(plot), "", table_view(table))
    common.tell("These are estimates, not flight tests. With --json, each line holds a design's tree.")
