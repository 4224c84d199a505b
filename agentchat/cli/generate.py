import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from agentchat.cli import common
from agentchat.design.figures import FIGURE_NAMES, FIGURES

RANGES = {
    "hover": "Hover time, in s.",
    "distance": "Range, in m.",
    "speed": "Top speed, in m/s.",
    "mass": "Mass with the payload, in kg.",
    "span": "Largest horizontal extent, in mm.",
    "propellers": "Number of propellers.",
    "wings": "Number of wings.",
}
PARTS = {"motor": "AT3530", "propeller": "18x8", "battery": "6000mAh 6S"}
FIGURE = click.Choice([*FIGURES, *(name for name in FIGURE_NAMES if name not in FIGURES)])
MOST_RAW_SAMPLES = 10_000


def request_options(command: Callable[..., None]) -> Callable[..., None]:
    for kind, example in reversed(PARTS.items()):
        command = click.option(f"--{kind}", metavar="WORDS", help=f'Such as "{example}".')(command)
    for name, text in reversed(RANGES.items()):
        command = click.option(f"--{name}", type=common.Range(FIGURE_NAMES[name]), metavar="R", help=text)(
            command
        )
    return command


@click.command()
@request_options
@common.payload_option
@click.option("--maximize", type=FIGURE, metavar="FIGURE", help="A figure, such as hover_time_s or hover.")
@click.option("--minimize", type=FIGURE, metavar="FIGURE", help="A figure, such as mass_kg or mass.")
@click.option(
    "--count", type=click.IntRange(1, MOST_RAW_SAMPLES), default=1, metavar="N", help="How many designs."
)
@click.option("--raw", is_flag=True, help="AGENT's own samples, unranked and untuned.")
@common.model_option
@common.seed_option
@common.json_option
def generate(
    count: int, raw: bool, model: Path | None, seed: int | None, as_json: bool, **asked: Any
) -> None:
    """Design a drone. R is 150, 150.., ..150 or 100..200, with an optional unit.

    \b
    Examples:
      agentchat generate --propellers 6 --hover 3min --mass ..4kg
      agentchat generate --payload 2kg --maximize hover --json
    """
    from agentchat import api
    from agentchat.designer.request import Request
    from agentchat.designer.soundness import faults

    arguments = {
        "require": {FIGURE_NAMES[name]: asked[name] for name in RANGES if asked[name]},
        "parts": {kind: asked[kind] for kind in PARTS if asked[kind] is not None},
        "payload_kg": asked["payload_kg"],
        **{goal: FIGURE_NAMES.get(asked[goal], asked[goal]) for goal in ("maximize", "minimize")},
    }
    with common.progress_bar() as progress:
        results = api.generate(**arguments, count=count, raw=raw, seed=seed, model=model, progress=progress)
    request = Request.from_arguments(arguments)
    for result in results:
        common.print_result(result, as_json, request)
    sys.exit(common.EXIT_UNMET * (not raw and any(result.unmet or faults(result) for result in results)))
