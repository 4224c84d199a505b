from pathlib import Path

import click

from agentchat.cli import common
from agentchat.out_folders import replacing


@click.command("fit-flight")
@click.option("--data", type=common.EXISTING, required=True, help="Labelled designs to fit on.")
@common.val_option
@click.option("--propeller-tables", type=common.EXISTING, help="A CSV of propeller, rpm, J, Ct and Cp.")
@common.out_option
@common.overwrite_option
def fit_flight(
    data: Path, val: Path | None, propeller_tables: Path | None, out: Path, overwrite: bool
) -> None:
    """Refit the model of AircraftVerse's simulator: propeller curves, drag, wings and the correction.

    \b
    Example:
      agentchat fit-flight --data train.jsonl.gz --val val.jsonl.gz --out my_fit
      agentchat evaluate design.json --fit my_fit
    """
    from agentchat.dataset.splits import train_and_val
    from agentchat.views.accuracy import accuracy_view
    from agentchat.worlds.aircraftverse.fitting.refit import refit

    with replacing(out, "fit-flight", overwrite) as folder, common.progress_bar() as progress:
        scores = refit(*train_and_val(data, val), propeller_tables, folder, progress)
    common.console().print("On the validation designs:", accuracy_view(scores))
