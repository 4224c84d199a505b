from pathlib import Path

import click

from agentchat.cli import common
from agentchat.design.grammar import REAL


@click.command()
@click.option("--motor", required=True, metavar="WORDS", help='Such as "2216 920KV" or "MN4014 KV400".')
@click.option("--propeller", required=True, metavar="WORDS", help='Such as "1045" or "5x4.3x3".')
@click.option(
    "--voltage", required=True, type=common.Quantity("voltage_v"), metavar="V", help="Such as 14.8."
)
@click.option(
    "--altitude", type=common.Quantity("altitude_m"), default=0.0, metavar="X", help="Above sea level."
)
@click.option("--temperature", type=common.Quantity("temperature_c"), metavar="X", help="Of the air.")
@common.only_world_option(REAL)
@common.fit_option
@common.json_option
def bench(
    motor: str,
    propeller: str,
    voltage: float,
    altitude: float,
    temperature: float | None,
    fit: Path | None,
    as_json: bool,
) -> None:
    """Estimate one rotor's thrust table, as a thrust stand would give it.

    \b
    Example:
      agentchat bench --motor "2216 920KV" --propeller 1045 --voltage 14.8
    """
    from agentchat.design.conditions import Conditions
    from agentchat.worlds.real.bench import run_bench

    test = run_bench(
        motor, propeller, voltage, Conditions(altitude_m=altitude, temperature_c=temperature), fit
    )
    if as_json:
        for row in test.rows:
            common.print_json(row._asdict())
        return
    from agentchat.views.bench import bench_view

    common.console().print(bench_view(test, voltage))
