import sys
from collections.abc import Iterable
from pathlib import Path

import click

from agentchat.cli import common
from agentchat.locations import cache_dir, data_dir

CREDIT = "AircraftVerse is by Cobb et al. (NeurIPS 2023), under CC BY 4.0: doi:10.5281/zenodo.6525446."


@click.group()
def data() -> None:
    """Get AircraftVerse into your data folder, to train on or to report against.

    \b
    Examples:
      agentchat data fetch
      agentchat data import AircraftVerse_1.zip
    """


@data.command()
@click.option("--url", help="A Zenodo record's API address, in place of AircraftVerse's own.")
def fetch(url: str | None) -> None:
    """Download the dataset (12.3 GB) and import it. Run it again to resume.

    \b
    Example:
      agentchat data fetch
    """
    from agentchat.dataset import fetching

    folder = cache_dir() / "downloads"
    with common.progress_bar() as progress:
        zips = fetching.fetch(url or fetching.RECORD_URL, folder, progress)
    common.tell(f"{CREDIT}\nOnce they are imported, you may delete the zips in {folder}.")
    _import(zips)


@data.command("import")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=common.EXISTING)
def import_(paths: tuple[Path, ...]) -> None:
    """Add the designs in zips, folders or JSON Lines. Nothing is unpacked.

    \b
    Example:
      agentchat data import ~/Downloads/AircraftVerse_*.zip
    """
    _import(paths)


def _import(paths: Iterable[Path]) -> None:
    from agentchat.dataset.importing import import_designs

    folder, errors = data_dir() / "aircraftverse", []

    def skip(message: str) -> None:
        errors.append(message)
        common.complain(f"skipped {message}")

    with common.progress_bar() as progress:
        sizes = import_designs(paths, folder, skip, progress)
    by_split = ", ".join(f"{size:,} {split}" for split, size in sizes.items())
    common.tell(f"{folder} now holds {sum(sizes.values()):,} designs: {by_split}.")
    common.tell(f"Train on them with: agentchat finetune --data {folder} --out DIR")
    if errors:
        sys.exit(common.EXIT_BAD_INPUT)
