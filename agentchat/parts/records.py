"""The known parts and their physical constants, from the tables in `data/`."""

import csv
from pathlib import Path
from typing import Any, NamedTuple


class Motor(NamedTuple):
    name: str
    mass_kg: float
    kv_rpm_per_v: float
    kt_nm_per_a: float
    resistance_ohm: float
    idle_current_a: float
    max_current_a: float
    max_power_w: float
    min_cells: int
    max_cells: int
    can_diameter_mm: float
    can_length_mm: float
    length_mm: float
    total_length_mm: float
    shaft_diameter_mm: float
    in_dataset: int  # 1 if AircraftVerse designs use it


class Propeller(NamedTuple):
    name: str
    mass_kg: float
    diameter_mm: float
    pitch_mm: float
    hub_thickness_mm: float
    shaft_diameter_mm: float
    in_dataset: int


class Battery(NamedTuple):
    name: str
    mass_kg: float
    capacity_mah: float
    voltage_v: float
    cells: int
    discharge_rating_c: float
    length_mm: float
    width_mm: float  # stands vertical in the fuselage
    thickness_mm: float

    @property
    def max_current_a(self) -> float:
        return self.capacity_mah / 1000 * self.discharge_rating_c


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


def _read_table(name: str, record: Any) -> dict[str, Any]:
    types = record.__annotations__
    with (Path(__file__).parent / "data" / f"{name}.csv").open(encoding="utf-8") as file:
        return {
            row["name"]: record(**{column: types[column](text) for column, text in row.items()})
            for row in csv.DictReader(file)
        }


MOTORS: dict[str, Motor] = _read_table("motors", Motor)
PROPELLERS: dict[str, Propeller] = _read_table("propellers", Propeller)
BATTERIES: dict[str, Battery] = _read_table("batteries", Battery)
SERVOS: dict[str, Servo] = _read_table("servos", Servo)
AIRFOILS: dict[str, Airfoil] = _read_table("airfoils", Airfoil)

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
# The kinds that users name and choose.
CATALOGUE: dict[str, dict[str, Any]] = {"motor": MOTORS, "propeller": PROPELLERS, "battery": BATTERIES}
