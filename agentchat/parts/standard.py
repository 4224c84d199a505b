"""Standard sizes: parts that many makers sell, with typical values."""

from collections.abc import Iterator
from typing import Any

from agentchat.parts.estimates import part_from_columns, rounded
from agentchat.parts.records import MM_PER_INCH, Part, read_rows
from agentchat.parts.scaling import LI_ION_CELLS, LI_ION_PACKAGING


def standard_parts() -> list[Part]:
    return [*_motors(), *_propellers(), *_packs()]


def li_ion_columns(cell: str, series: int, parallel: int) -> dict[str, Any]:
    """A pack that is built from one of the known cylindrical cells."""
    capacity_mah, mass_g, current_a = LI_ION_CELLS[cell]
    return {
        "name": f"{series}S{parallel}P {cell} {capacity_mah * parallel}mAh Li-ion",
        "cells": series,
        "capacity_mah": capacity_mah * parallel,
        "chemistry": "li-ion",
        "mass_kg": rounded(series * parallel * mass_g * LI_ION_PACKAGING / 1000),
        "discharge_rating_c": round(1000 * current_a / capacity_mah, 1),
    }


def _standard(kind: str, columns: dict[str, Any], typical: tuple[str, ...] = ()) -> Part:
    """`typical` are those of the columns that vary between makers."""
    part = part_from_columns(kind, columns, source="standard")
    return part._replace(assumed=tuple(c for c in part.columns() if c in typical or c in part.assumed))


def _motors() -> Iterator[Part]:
    for row in read_rows("standard_motors"):
        for winding in row["kv_and_max_cells"].split():
            kv, max_cells = winding.split(":")
            mass_kg = round(float(row["mass_g"]) / 1000, 5)
            columns = {
                "stator": row["stator"],
                "kv_rpm_per_v": kv,
                "mass_kg": mass_kg,
                "max_cells": max_cells,
            }
            yield _standard("motor", columns, typical=("mass_kg", "max_cells"))


def _propellers() -> Iterator[Part]:
    for row in read_rows("standard_propellers"):
        for size in row["sizes_in"].split():
            diameter_mm, pitch_mm = (round(float(inches) * MM_PER_INCH, 2) for inches in size.split("x"))
            yield _standard(
                "propeller", {"diameter_mm": diameter_mm, "pitch_mm": pitch_mm, "blades": row["blades"]}
            )


def _packs() -> Iterator[Part]:
    for row in read_rows("standard_packs"):
        for cells in map(int, row["cells"].split()):
            for size in row["sizes"].split():
                if row["chemistry"] == "li-ion":
                    parallel, cell = size.split("P:")
                    columns = li_ion_columns(cell, cells, int(parallel))
                else:
                    columns = {"cells": cells, "capacity_mah": size, "chemistry": row["chemistry"]}
                yield _standard("battery", columns, typical=("mass_kg", "discharge_rating_c"))
