from typing import Any

import click

from agentchat.cli import common
from agentchat.design.grammar import REAL

MASS = common.Quantity("mass_kg")


@click.command()
@click.option("--propellers", type=int, required=True, metavar="N", help="How many, a pusher included.")
@click.option("--motor", metavar="WORDS", help='Such as "2216 920KV". Left out, a typical one is assumed.')
@click.option("--propeller", required=True, metavar="WORDS", help='Such as 1045, 5x4.3x3 or "15 inch".')
@click.option("--battery", required=True, metavar="WORDS", help='Such as "4S 5000mAh" or "6S2P P42A".')
@click.option("--batteries", "battery_count", type=int, metavar="N", help="Packs in parallel.")
@click.option("--mass", "mass_kg", type=MASS, metavar="MASS", help="All-up, with the battery and any load.")
@click.option("--dry-mass", "dry_mass_kg", type=MASS, metavar="MASS", help="With no battery or load.")
@click.option(
    "--wheelbase",
    "wheelbase_mm",
    type=common.Quantity("wheelbase_mm"),
    metavar="MM",
    help="The largest distance between two motors.",
)
@common.layout_option
@common.condition_options
@common.only_world_option(REAL)
@common.fit_option
@common.json_option
def check(as_json: bool, **build: Any) -> None:
    """How would a build that you have, or plan, fly in real air?

    Whatever you leave out is estimated, and the answer says so.

    \b
    Examples:
      agentchat check --propellers 4 --motor "2216 920KV" --propeller 1045 --battery "4S 5000mAh"
      agentchat check --propellers 6 --propeller "15 inch" --battery "6S 10Ah" --mass 4.2kg --altitude 1500
    """
    from agentchat.api import checking

    with common.progress_bar() as progress:
        progress(common.LOADING, None)
        result = checking.check(**build)
    common.warn_if_unused(build, REAL)
    if as_json:
        common.print_json(result.to_json())
    else:
        common.print_card(result, build["fit"])
