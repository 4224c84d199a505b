"""What is known of a part. Records are values: equal numbers make equal parts."""

import csv
from pathlib import Path
from typing import Any, NamedTuple

MM_PER_INCH = 25.4

# What a user can say about each kind of part.
COLUMNS = {
    "motor": (
        "name",
        "kv_rpm_per_v",
        "stator",
        "mass_kg",
        "resistance_ohm",
        "idle_current_a",
        "max_current_a",
        "max_cells",
        "price_usd",
    ),
    "propeller": ("name", "diameter_mm", "pitch_mm", "blades", "mass_kg", "price_usd"),
    "battery": ("name", "cells", "capacity_mah", "chemistry", "mass_kg", "discharge_rating_c", "price_usd"),
}
REQUIRED = {"motor": ("kv_rpm_per_v",), "propeller": ("diameter_mm",), "battery": ("cells", "capacity_mah")}


class Motor(NamedTuple):
    name: str  # its key in a tree and in a catalogue
    mass_kg: float
    kv_rpm_per_v: float
    kt_nm_per_a: float
    resistance_ohm: float
    idle_current_a: float  # at 10 V
    max_current_a: float
    max_power_w: float
    min_cells: int
    max_cells: int
    can_diameter_mm: float
    can_length_mm: float
    length_mm: float
    total_length_mm: float
    shaft_diameter_mm: float
    in_dataset: int = 0  # 1 if AircraftVerse designs use it
    stator: str = ""  # "2216" is 22 mm across and 16 mm tall
    price_usd: float = 0.0
    label: str = ""  # the one name that a person reads
    source: str = "named"  # or "standard", "own", "described", "guessed"
    assumed: tuple[str, ...] = ()  # the columns that were estimated

    @property
    def kind(self) -> str:
        return "motor"

    def columns(self) -> dict[str, Any]:
        return _columns(self)


class Propeller(NamedTuple):
    name: str
    mass_kg: float
    diameter_mm: float
    pitch_mm: float
    hub_thickness_mm: float
    shaft_diameter_mm: float
    in_dataset: int = 0
    blades: int = 2
    price_usd: float = 0.0
    label: str = ""
    source: str = "named"
    assumed: tuple[str, ...] = ()

    @property
    def kind(self) -> str:
        return "propeller"

    def columns(self) -> dict[str, Any]:
        return _columns(self)


class Battery(NamedTuple):
    name: str
    mass_kg: float
    capacity_mah: float
    voltage_v: float  # nominal
    cells: int  # in series
    discharge_rating_c: float
    length_mm: float
    width_mm: float  # stands vertical in AircraftVerse's fuselage
    thickness_mm: float
    chemistry: str = "lipo"  # or "lihv", "li-ion"
    price_usd: float = 0.0
    label: str = ""
    source: str = "named"
    assumed: tuple[str, ...] = ()

    @property
    def kind(self) -> str:
        return "battery"

    @property
    def max_current_a(self) -> float:
        return self.capacity_mah / 1000 * self.discharge_rating_c

    @property
    def energy_wh(self) -> float:
        return self.capacity_mah / 1000 * self.voltage_v

    def columns(self) -> dict[str, Any]:
        return _columns(self)


class Servo(NamedTuple):
    name: str
    mass_kg: float
    chordwise_mm: float
    thickness_mm: float
    spanwise_mm: float


class Airfoil(NamedTuple):
    name: str  # the four NACA digits
    cl_max: float
    stall_angle_deg: float
    zero_lift_angle_deg: float
    lift_slope_per_deg: float
    cd0: float
    cm0: float


class Sensor(NamedTuple):
    mass_kg: float
    size_mm: tuple[float, float, float]  # along x, y and z


# Every fuselage carries all six. The order is that of the tree's fields.
SENSORS = {
    "rpm": Sensor(0.0067, (29, 20, 2)),
    "autoPilot": Sensor(0.049, (84, 44, 12)),
    "current": Sensor(0.0201, (31.1, 18.3, 6)),
    "voltage": Sensor(0.006, (35, 23, 6)),
    "gps": Sensor(0.033, (60, 60, 15.8)),
    "vario": Sensor(0.0031, (31.1, 18.3, 6)),
}

Part = Motor | Propeller | Battery
PART_KINDS = tuple(COLUMNS)


def _columns(part: Part) -> dict[str, Any]:
    columns = {column: getattr(part, column) for column in COLUMNS[part.kind]}
    columns["name"] = part.label
    return columns


def aircraftverse_numbers(part: Part) -> dict[str, float]:
    """The part's numbers under AircraftVerse's headings, in its order. Trained models depend on both."""
    first_added = {"motor": "stator", "propeller": "blades", "battery": "chemistry"}[part.kind]
    return {field: getattr(part, field) for field in part._fields[1 : part._fields.index(first_added)]}


def read_rows(table: str) -> list[dict[str, str]]:
    with (Path(__file__).parent / "data" / f"{table}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def read_table(table: str, record: Any) -> dict[str, Any]:
    types = record.__annotations__
    return {
        row["name"]: record(**{column: types[column](text) for column, text in row.items()})
        for row in read_rows(table)
    }
