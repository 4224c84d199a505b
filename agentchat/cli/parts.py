from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from agentchat.cli import common
from agentchat.parts.records import MM_PER_INCH

if TYPE_CHECKING:
    from agentchat.parts.records import Part

# A column's heading, and the size of its unit in the unit shown.
SHOWN = {
    "kv_rpm_per_v": ("KV", 1),
    "stator": ("stator", 1),
    "mass_kg": ("g", 1000),
    "resistance_ohm": ("mΩ", 1000),
    "idle_current_a": ("idle A", 1),
    "max_current_a": ("max A", 1),
    "max_cells": ("max S", 1),
    "diameter_mm": ("inches", 1 / MM_PER_INCH),
    "pitch_mm": ("pitch", 1 / MM_PER_INCH),
    "blades": ("blades", 1),
    "cells": ("S", 1),
    "capacity_mah": ("mAh", 1),
    "chemistry": ("chemistry", 1),
    "discharge_rating_c": ("C", 1),
    "price_usd": ("$", 1),
}


@click.group()
def parts() -> None:
    """Your own motors, propellers and batteries. Designs, `check` and `bench` then know them by name.

    \b
    Examples:
      agentchat parts add motors.csv
      agentchat parts list "2216 motors"
    """


@parts.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@common.json_option
def add(file: Path, as_json: bool) -> None:
    """Store the parts in a CSV file. Its headings tell their kind; those before the semicolon are enough.

    \b
      motor      kv_rpm_per_v; name, stator, mass_kg, resistance_ohm, idle_current_a,
                 max_current_a, max_cells, price_usd
      propeller  diameter_mm; name, pitch_mm, blades, mass_kg, price_usd
      battery    cells, capacity_mah; name, chemistry, mass_kg, discharge_rating_c, price_usd

    \b
    Example:
      agentchat parts add motors.csv
    """
    from agentchat.parts import own
    from agentchat.parts.spreadsheet import read_sheet

    sheet = read_sheet(file)
    replaced = own.add(sheet.parts)
    _print(sheet.parts, as_json)
    if sheet.unused_headings:
        common.complain(f"these columns were not used: {', '.join(sheet.unused_headings)}")
    if not as_json:
        common.tell(f"Stored {len(sheet.parts):,} in {own.store_path()}.")
    if replaced:
        common.complain(f"replaced your earlier {', '.join(part.label for part in replaced)}")


@parts.command("list")
@click.argument("query", nargs=-1)
@common.json_option
def list_(query: tuple[str, ...], as_json: bool) -> None:
    """Show your own parts, or all the known parts that fit QUERY.

    \b
    Example:
      agentchat parts list "6S packs under 800 g"
    """
    from agentchat.parts import own

    found = own.matching(" ".join(query))
    _print(found, as_json)
    if not found and not as_json:
        common.tell('You have no parts of your own. Add some with `parts add`, or try `parts list "2216"`.')


@parts.command()
@click.argument("name", nargs=-1, required=True)
def remove(name: tuple[str, ...]) -> None:
    """Forget one of your own parts. Saved designs keep their copy of it.

    \b
    Example:
      agentchat parts remove "Holybro 2216"
    """
    from agentchat.parts import own

    for part in own.remove(" ".join(name)):
        common.tell(f"Removed the {part.kind} {part.label}.")


def _print(found: "Sequence[Part]", as_json: bool) -> None:
    from agentchat.chat.turn import Table
    from agentchat.parts.own import listed
    from agentchat.parts.records import COLUMNS
    from agentchat.views.turn import table_view

    if as_json:
        for part in found:
            common.print_json(listed(part))
        return
    for kind, (_, *columns) in COLUMNS.items():
        rows = [
            [part.label, *(_cell(part, column) for column in columns)] for part in found if part.kind == kind
        ]
        if rows:
            common.console().print(
                table_view(Table("", [kind, *(SHOWN[column][0] for column in columns)], rows))
            )
    if any(part.assumed for part in found):
        common.tell("~ marks a typical value, not one that was given.")


def _cell(part: "Part", column: str) -> str:
    value = getattr(part, column)
    text = value if isinstance(value, str) else f"{value * SHOWN[column][1]:.6g}"
    return f"~{text}" if column in part.assumed else text
