from pathlib import Path

import click

from agentchat.cli import common
from agentchat.out_folders import replacing


@click.command("fit-real")
@click.option("--data", type=common.FOLDER, required=True, help="A folder with bench.csv and aircraft.csv.")
@common.out_option
@common.overwrite_option
def fit_real(data: Path, out: Path, overwrite: bool) -> None:
    """Refit the real world to thrust-stand tests and whole aircraft. Use the result with --fit.

    \b
    Example:
      agentchat fit-real --data measurements --out my_fit
    """
    from agentchat.chat.turn import Table
    from agentchat.views.turn import table_view
    from agentchat.worlds.real.fitting.refit import refit

    with replacing(out, "fit-real", overwrite) as folder, common.progress_bar() as progress:
        scores = refit(data, folder, progress)
    rows = [
        [
            s.what,
            f"{s.points:,}",
            f"{s.median_error:.1%}",
            f"{s.median_bias:+.1%}",
            f"{s.inside_interval:.0%}",
        ]
        for s in scores
    ]
    columns = ["", "points", "median error", "bias", "in 80% interval"]
    common.console().print(table_view(Table("On motors and aircraft that were left out", columns, rows)))
