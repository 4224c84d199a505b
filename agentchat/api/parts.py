"""The user's own parts, and one rotor's thrust table."""

from pathlib import Path
from typing import Any

from agentchat.api.arguments import Location, PartGiven, optional_path, plain
from agentchat.design.conditions import Conditions
from agentchat.parts import own
from agentchat.parts.catalogue import real_catalogue
from agentchat.parts.lookup import search
from agentchat.parts.records import PART_KINDS, Part
from agentchat.parts.spreadsheet import read_sheet


def add_parts(path: Location) -> list[dict[str, Any]]:
    """Store the parts in a CSV file, all of them or none. Each replaces any of yours that has its name."""
    parts = read_sheet(Path(path)).parts
    own.add(parts)
    return [part_record(part) for part in parts]


def list_parts(query: str | None = None) -> list[dict[str, Any]]:
    """Your own parts, or with a query all the known parts that fit it, yours first."""
    return [part_record(part) for part in matching_parts(query)]


def remove_part(name: str) -> list[dict[str, Any]]:
    """Forget one of your own parts, and give what was removed. Saved designs keep their copy of it."""
    return [part_record(part) for part in own.remove(name)]


def bench(
    motor: PartGiven,
    propeller: PartGiven,
    voltage_v: float,
    altitude_m: float = 0,
    *,
    temperature_c: float | None = None,
    fit: Location | None = None,
) -> list[dict[str, float]]:
    """One rotor's `thrust_g`, `current_a`, `power_w` and `rpm` for each 5% of `throttle`."""
    from agentchat.worlds.real.bench import run_bench

    air = Conditions(altitude_m=plain(altitude_m), temperature_c=plain(temperature_c))
    test = run_bench(plain(motor), plain(propeller), plain(voltage_v), air, optional_path(fit))
    return [row._asdict() for row in test.rows]


def matching_parts(query: str | None) -> list[Part]:
    if not query:
        return list(own.own_parts())
    found = search(real_catalogue().with_parts(own.own_parts()), query, PART_KINDS)
    return [part for parts in found.values() for part in parts]


def part_record(part: Part) -> dict[str, Any]:
    return {"kind": part.kind, **part.columns(), "source": part.source, "assumed": list(part.assumed)}
