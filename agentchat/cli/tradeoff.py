from typing import TYPE_CHECKING, Any

import click

from agentchat.cli import common
from agentchat.cli.generate import FigureName, model_options, models_in, request_in, request_options
from agentchat.design.figures import FIGURES, show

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
    if as_json:
        for result in results:
            common.print_json(result.to_json())
    else:
        _print(results, first, second)
    common.exit_if_unmet(results)


def _print(results: list["Result"], first: str, second: str) -> None:
    names = list(dict.fromkeys([first, second, "propellers", "mass_kg", "span_mm"]))
    for number, result in enumerate(results, 1):
        figures = ", ".join(f"{FIGURES[name].label} {show(name, result.scores[name])}" for name in names)
        common.tell(f"{number}: {figures}")
