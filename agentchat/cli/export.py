from pathlib import Path
from typing import Any

import click

from agentchat.cli import common


@click.command()
@click.argument("tree", type=click.Path(allow_dash=True))
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace OUT if it exists.")
@common.condition_options
@common.world_option
@common.fit_option
def export(tree: str, out: Path, **options: Any) -> None:
    """Write a design as a tree, a mesh, a parts list or a report.

    OUT ends in .json, .stl, .csv or .html. TREE is a file, or - for standard input.

    \b
    Examples:
      agentchat export design.json report.html
      agentchat generate --hover 20min --json | agentchat export - parts.csv
    """
    from agentchat.api import exporting

    with common.progress_bar() as progress:
        progress(common.LOADING, None)
        exporting.export(tree, out, **options)
    common.tell(f"Wrote {out}.")
