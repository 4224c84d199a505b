from collections.abc import Mapping
from typing import Any

import click

from agentchat.cli import common
from agentchat.design.conditions import CONDITIONS
from agentchat.design.figures import FIGURE_NAMES, FIGURES

PARTS = {"motor": "2216 920KV", "propeller": "10x4.5", "battery": "4S 5000mAh"}
MOST_RAW_SAMPLES = 10_000


class FigureName(click.Choice):
    """A figure's name or its short word."""

    def __init__(self) -> None:
        super().__init__(list(dict.fromkeys([*FIGURES, *FIGURE_NAMES])))

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        word = super().convert(value.lower().replace("-", "_"), param, ctx)
        return FIGURE_NAMES.get(word, word)


request_options = common.stacked(
    common.figure_options,
    common.layout_option,
    *(
        click.option(f"--{kind}", metavar="WORDS", help=f'Such as "{words}".')
        for kind, words in PARTS.items()
    ),
    *(
        click.option(f"--exclude-{kind}", metavar="WORDS", help=f"No {kind} that fits these.")
        for kind in PARTS
    ),
    common.condition_options,
)
model_options = common.stacked(
    common.world_option, common.model_option, common.fit_option, common.seed_option
)


def request_in(options: Mapping[str, Any]) -> dict[str, Any]:
    """A tool's arguments, from the values of `request_options`."""
    request = {
        "require": common.requirements_in(options),
        "parts": {kind: options[kind] for kind in PARTS if options[kind] is not None},
        "exclude": {kind: words for kind in PARTS if (words := options[f"exclude_{kind}"]) is not None},
        **{name: options.get(name) for name in ("layout", "maximize", "minimize", *CONDITIONS)},
    }
    return {name: value for name, value in request.items() if value not in (None, {})}


def models_in(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: options[name] for name in ("world", "model", "fit", "seed")}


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
    common.warn_if_unused(options["fit"], results[0].world)
    for result in results:
        common.print_result(result, as_json, options["fit"], Request.from_arguments(request))
    if not raw:
        common.exit_if_unmet(results)
