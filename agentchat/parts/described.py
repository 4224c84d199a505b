"""A part that no catalogue has, made from the words that describe it."""

import re
from typing import Any

from agentchat.errors import AgentchatError
from agentchat.parts.columns import LONGEST_NAME, ColumnError
from agentchat.parts.description import Description
from agentchat.parts.estimates import part_from_columns
from agentchat.parts.limits import within
from agentchat.parts.records import COLUMNS, REQUIRED
from agentchat.parts.scaling import CELL_VOLTS, LI_ION_CELLS, blades
from agentchat.parts.standard import li_ion_columns

EXAMPLES = {"motor": "2216 920KV", "propeller": "10x4.5", "battery": "4S 5000mAh"}
COLUMN_WORDS = {
    "kv_rpm_per_v": "KV",
    "diameter_mm": "diameter",
    "cells": "cell count",
    "capacity_mah": "capacity",
}


def missing_columns(kind: str, said: Description) -> list[str]:
    return [column for column in REQUIRED[kind] if column not in _columns(kind, said)]


def described_part(kind: str, said: Description, words: str) -> Any:
    if kind == "battery":
        _refuse_other_batteries(said)
    if missing := missing_columns(kind, said):
        needed = " and ".join(COLUMN_WORDS[column] for column in missing)
        raise AgentchatError(
            f'No known {kind} matches "{words}". Give its {needed}, as in "{EXAMPLES[kind]}".'
        )
    columns = _columns(kind, said)
    # Words beyond the size, such as a maker or a mass, tell this part from the standard one.
    is_plain_size = not said.name_pieces() and not said.series and not said.parallel
    if not is_plain_size or {"mass_kg", "discharge_rating_c", "max_current_a"} & said.columns.keys():
        columns["name"] = " ".join(words.split())[:LONGEST_NAME]
    try:
        part = part_from_columns(kind, columns)
    except ColumnError as error:
        raise AgentchatError(f'"{words}" is not a possible {kind}. {error}') from None
    if not within(part, said.limits):
        raise AgentchatError(f'No known {kind} matches "{words}", and a typical one of that size would not.')
    typical = {"blades", "chemistry", "mass_kg", "discharge_rating_c"} - said.columns.keys()
    return part._replace(assumed=tuple(c for c in COLUMNS[kind] if c in part.assumed or c in typical))


def _refuse_other_batteries(said: Description) -> None:
    """Words that are left over would otherwise pass for a maker's name, and the pack for one LiPo."""
    if re.search(r"\b(?:li-?fe|lfp\b|ni-?mh|ni-?cd|lead|sla\b|alkaline)", said.rest):
        raise AgentchatError("I can model only LiPo, LiHV and Li-ion batteries.")
    if re.search(r"\b(?:\d\s*x(?![a-z])|x\s*\d\b|two\b|three\b|four\b)", said.rest):
        raise AgentchatError("That is several packs. Describe one, and give the number of batteries apart.")


def _columns(kind: str, said: Description) -> dict[str, Any]:
    """What was said, and what follows from it."""
    columns = dict(said.columns)
    if kind == "motor" and said.runs_on_cells:
        columns.setdefault("max_cells", said.runs_on_cells)
    if said.is_size_code:  # unlike "5x4.3", a code does not imply two blades
        columns.setdefault("blades", blades(columns["diameter_mm"]))
    if kind != "battery" or not columns.get("cells"):
        return columns
    if said.parallel and said.parallel > 1 and columns.get("discharge_rating_c", 0) < 15:
        # Packs are sold by their strings when they are of round cells.
        columns.setdefault("chemistry", "li-ion")
    cells = int(columns["cells"])
    if said.energy_wh and "capacity_mah" not in columns:
        voltage_v = columns.get("voltage_v", cells * CELL_VOLTS[columns.get("chemistry", "lipo")])
        columns["capacity_mah"] = round(1000 * said.energy_wh / max(voltage_v, 1), 1)
    cell = said.cell
    if not cell and said.parallel and columns.get("chemistry") == "li-ion" and "capacity_mah" not in columns:
        cell = "21700"
    if cell:
        capacity_mah = LI_ION_CELLS[cell][0]
        parallel = said.parallel or max(round(columns.get("capacity_mah", 0) / capacity_mah), 1)
        columns = li_ion_columns(cell, cells, parallel) | columns
    return columns
