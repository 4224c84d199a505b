"""Tables as CSV, in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from agentchat.design.grammar import AIRCRAFTVERSE, world_name
from agentchat.flight.result import Purchase
from agentchat.flight.world import Flight

PARTS_COLUMNS = (
    "kind",
    "part",
    "quantity",
    "unit_mass_kg",
    "total_mass_kg",
    "unit_price_usd",
    "total_price_usd",
)
FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")  # the starts that a spreadsheet acts on
PLAIN_NUMBER = re.compile(r"[+-]?[\d.,]+%?")
LEAST_REST_KG = 0.0005


def table_csv(columns: Sequence[str | float], rows: Iterable[Sequence[str | float]]) -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer).writerows([_cell(value) for value in row] for row in (columns, *rows))
    text = buffer.getvalue()
    # Excel needs the mark to read anything but ASCII, and programs are better off without it.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", errors="replace")


def parts_csv(flight: Flight) -> bytes:
    rows: list[list[str | float]] = [
        [
            item.kind,
            item.name.replace("×", "x"),
            item.count,
            round(item.mass_kg, 6),
            round(item.count * item.mass_kg, 6),
            round(item.price_usd, 2),
            round(item.count * item.price_usd, 2),
        ]
        for item in parts_and_rest(flight)
    ]
    return table_csv(PARTS_COLUMNS, rows)


def parts_and_rest(flight: Flight) -> list[Purchase]:
    """What to order, and a line for any other mass, so that the list adds up to the aircraft unloaded."""
    items = flight.purchases()
    kinds = [item.kind for item in items]
    items = sorted(items, key=lambda item: kinds.index(item.kind))
    listed_kg = sum(item.count * item.mass_kg for item in items)
    rest_kg = flight.assembly.mass_kg - flight.conditions.payload_kg - listed_kg
    if abs(rest_kg) < LEAST_REST_KG:
        return items
    if world_name(flight.tree) == AIRCRAFTVERSE:
        return [*items, Purchase("cargo", "AircraftVerse's cargo; nothing to order", 1, rest_kg, 0.0)]
    return [*items, Purchase("difference", "from the weighed mass; nothing to order", 1, rest_kg, 0.0)]


def _cell(value: str | float) -> str | float:
    if isinstance(value, str) and FORMULA.match(value) and not PLAIN_NUMBER.fullmatch(value):
        return f"'{value}"
    return value
