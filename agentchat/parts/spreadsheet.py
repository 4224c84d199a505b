"""Parts from a CSV file, as a spreadsheet saves it."""

import csv
import io
import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from agentchat.errors import AgentchatError
from agentchat.parts.columns import RANGES, ColumnError
from agentchat.parts.estimates import part_from_columns
from agentchat.parts.records import COLUMNS, MM_PER_INCH, REQUIRED, Part

LARGEST_FILE_BYTES = 2_000_000
MOST_PROBLEMS_SHOWN = 10
NOT_PARTS = ("", "total", "totals", "sum", "average")  # an empty row, or one that sums up the others
# Other headings for a column, and the size of their unit in the column's own.
OTHER_HEADINGS = {
    "kv": ("kv_rpm_per_v", 1.0),
    "kv_rpm_v": ("kv_rpm_per_v", 1.0),
    "mass_g": ("mass_kg", 0.001),
    "weight_g": ("mass_kg", 0.001),
    "weight_kg": ("mass_kg", 1.0),
    "resistance_mohm": ("resistance_ohm", 0.001),
    "diameter_in": ("diameter_mm", MM_PER_INCH),
    "pitch_in": ("pitch_mm", MM_PER_INCH),
}


class Sheet(NamedTuple):
    parts: list[Part]
    unused_headings: list[str]


class Header(NamedTuple):
    kind: str
    headings: list[str]  # in lower case, with underscores

    def column(self, heading: str) -> str | None:
        column = _column_and_unit(heading)[0]
        return column if column in COLUMNS[self.kind] else None


def read_sheet(path: Path) -> Sheet:
    """Every part in the file, or an error that lists what is wrong by row and column."""
    parts: dict[tuple[str, str], Part] = {}
    problems, unused = [], []
    header = None
    for number, cells in enumerate(_rows(path), start=1):
        try:
            if new_header := _header(cells):
                header = new_header
                unused += [heading for heading in header.headings if heading and not header.column(heading)]
            elif header and _first_word(cells) not in NOT_PARTS:
                part = _part(header, cells)
                if parts.setdefault((part.kind, part.name), part) != part:
                    raise ColumnError("name", f'an earlier row is also called "{part.name}".')
        except ColumnError as error:
            problems.append(f"row {number}, column {error}")
        except AgentchatError as error:
            problems.append(f"row {number}: {error}")
    if problems:
        more = len(problems) - MOST_PROBLEMS_SHOWN
        lines = problems[:MOST_PROBLEMS_SHOWN] + ([f"and {more:,} more"] if more > 0 else [])
        raise AgentchatError(f"Nothing was stored from {path}:\n  " + "\n  ".join(lines))
    if not parts:
        raise AgentchatError(f"{path} has headings, but no parts under them.")
    return Sheet(list(parts.values()), list(dict.fromkeys(unused)))


def _rows(path: Path) -> list[list[str]]:
    """Split by whichever of comma, semicolon and tab gives a row of headings."""
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE_BYTES + 1)
    except OSError as error:
        raise AgentchatError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > LARGEST_FILE_BYTES:
        raise AgentchatError(f"{path} is over {LARGEST_FILE_BYTES // 1_000_000} MB; split it.")
    text = data.decode(json.detect_encoding(data), errors="replace")
    for delimiter in ",;\t":
        try:
            rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            continue
        if any(_kinds(cells) for cells in rows):
            return rows
    needed = "; ".join(f"{' and '.join(columns)} for a {kind}" for kind, columns in REQUIRED.items())
    raise AgentchatError(f"{path} is not a CSV file with a row of headings. These are needed: {needed}.")


def _first_word(cells: list[str]) -> str:
    return next((cell.strip(" :").lower() for cell in cells if cell.strip()), "")


def _heading(cell: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", cell.lower()))


def _column_and_unit(heading: str) -> tuple[str, float]:
    return OTHER_HEADINGS.get(heading, (heading, 1.0))


def _kinds(cells: list[str]) -> list[str]:
    columns = {_column_and_unit(_heading(cell))[0] for cell in cells}
    return [kind for kind, required in REQUIRED.items() if columns.issuperset(required)]


def _header(cells: list[str]) -> Header | None:
    kinds = _kinds(cells)
    if not kinds:
        return None
    # A motor's table may well give its diameter, so the first kind wins.
    header = Header(kinds[0], [_heading(cell) for cell in cells])
    columns = [header.column(heading) for heading in header.headings]
    for column in filter(None, columns):
        if columns.count(column) > 1:
            raise ColumnError(column, "there are two columns for this.")
    return header


def _part(header: Header, cells: list[str]) -> Part:
    if any(cell.strip() for cell in cells[len(header.headings) :]):
        raise AgentchatError(
            "it has more cells than there are headings. Put quotes round any that holds a comma."
        )
    columns: dict[str, Any] = {}
    for heading, cell in zip(header.headings, cells, strict=False):
        column, text = header.column(heading), cell.strip()
        if column is None or text.lower() in ("", "-", "–", "n/a"):
            continue
        if "\N{REPLACEMENT CHARACTER}" in text:
            raise ColumnError(column, 'a letter cannot be read. Save the file as "CSV UTF-8".')
        columns[column] = _number(header.kind, heading, text) if column in RANGES[header.kind] else text
    return part_from_columns(header.kind, columns, source="own")


def _number(kind: str, heading: str, text: str) -> float | str:
    """In the column's own unit. Text that is no number comes back as it is, to be refused with the rest."""
    column, unit = _column_and_unit(heading)
    own_unit = {"kv_rpm_per_v": "kv", "cells": "s", "max_cells": "s"}.get(column, heading.rpartition("_")[2])
    digits = re.sub(rf"[\s'’]|{own_unit}$", "", text.lower())
    if column == "price_usd":
        digits = digits.strip("$")
    readings = []
    if re.fullmatch(r"[-+]?\d*[.,]?\d+(e[-+]?\d+)?", digits):
        readings.append(float(digits.replace(",", ".")) * unit)
    if grouped := re.fullmatch(r"([1-9]\d{0,2}(?:([.,])\d{3})+)(?:(?!\2)[.,](\d+))?", digits):
        readings.append(float(re.sub(r"\D", "", grouped[1]) + "." + (grouped[3] or "0")) * unit)
    # "5,200" is 5200 as a capacity and 5.2 as a mass, since nothing else is possible.
    least, most = RANGES[kind][column]
    possible = [reading for reading in readings if least <= reading <= most]
    if len(possible) > 1 and "," in digits:
        raise ColumnError(
            column, f'"{text}" could be {possible[0] / unit:g} or {possible[1] / unit:g}; write one.'
        )
    return round((possible or readings)[0], 9) if readings else text
