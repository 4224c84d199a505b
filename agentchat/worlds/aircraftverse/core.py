"""The component at the centre of every design: fuselage, batteries, sensors, cargo case and cargo."""

import math
from functools import lru_cache

from agentchat.design.fuselage import WALL_MM
from agentchat.flight import pieces
from agentchat.flight.components import Clash, Component, Part, box, cylinder
from agentchat.flight.overlap import cavity_half_width_mm
from agentchat.flight.segments import HUB_HALF_MM
from agentchat.flight.vectors import Vector
from agentchat.parts.records import SENSORS, Battery

SHAVED_MM = 2.0  # the fuselage's belly is cut flat by this much, at z = 0
WALL_PLAY_MM = 0.5
CASE_KG = 0.1
CASE_SIZE_MM = (250.0, 250.0, 125.0)
CASE_CENTRE_MM = (0.0, 0.0, 112.82)
CARGO_KG = 0.5
CARGO_SIZE_MM = (225.0, 225.0, 112.5)
CARGO_CENTRE_MM = (0.0, 0.0, 116.07)

_SENSOR_WORDS = {"autoPilot": "autopilot", "gps": "GPS", "vario": "variometer"}
_SENSOR_PARTS = {
    key: Part(pieces.SENSOR, _SENSOR_WORDS.get(key, f"{key} sensor"), sensor.mass_kg)
    for key, sensor in SENSORS.items()
}


def fuselage_mass_kg(length: float, a: float, b: float, floor: float) -> float:
    """The shell and the floor, less the shaved belly. In mm; `a` and `b` are the semi-axes in y and z."""

    def volume(a: float, b: float) -> float:
        return math.pi * a * b * (length + 4 / 3 * b)

    def level_cut(a: float, b: float, height: float) -> float:
        share = math.sqrt(1 - (height / b) ** 2) if abs(height) < b else 0.0
        return 2 * a * share * length + math.pi * a * b * share**2

    inner = (max(a - WALL_MM, 0.0), max(b - WALL_MM, 0.0))
    solid_mm3 = volume(a, b) - volume(*inner) + WALL_MM * level_cut(*inner, b - floor + WALL_MM / 2)
    return max(1.5506e-6 * solid_mm3 - 2.072e-6 * level_cut(a, b, b - SHAVED_MM), 1e-6)


def _cuts_wall(centre: Vector, size: Vector, length_mm: float, radii: Vector) -> bool:
    """Whether a box, placed from the fuselage's centre, has a corner in the wall."""
    x, y, z = (abs(middle) + extent / 2 for middle, extent in zip(centre, size, strict=True))
    return y > cavity_half_width_mm(x, z, length_mm, radii) + WALL_PLAY_MM


@lru_cache(maxsize=1024)
def core(battery: Battery, layout_items: tuple[tuple[str, float], ...]) -> Component:
    """In the aircraft's frame. The fuselage is the first part and the cargo is the last piece."""
    layout = dict(layout_items)
    length, a, b = layout["length"], layout["horzDiameter"] / 2, layout["vertDiameter"] / 2
    centre_z, floor_z = SHAVED_MM - b, SHAVED_MM - layout["floorHeight"]
    made = Component()
    shell = made.add_part(
        Part(
            pieces.FUSELAGE,
            f"fuselage, {length + 2 * b:,.0f} × {2 * a:,.0f} × {2 * b:,.0f} mm",
            fuselage_mass_kg(length, a, b, layout["floorHeight"]),
        ),
        (0.0, 0.0, centre_z),
        balance_mm=(0.0, 0.0, centre_z + 0.1 * b),
        half_mm=(length / 2, 0.0, 0.0),
        radii_mm=(b, a, b),
    )
    # The simulator's drag sees a round capsule of the mean diameter.
    made.add_drag_outline((0.0, 0.0, centre_z), half_mm=(length / 2, 0.0, 0.0), radii_mm=((a + b) / 2,) * 3)

    battery_box = (battery.length_mm, battery.thickness_mm, battery.width_mm)
    batteries = ("battery",) if "batteryX" in layout else ("battery1", "battery2")
    items = [(key, Part(pieces.BATTERY, battery.label, battery.mass_kg), battery_box) for key in batteries]
    items += [(key, part, SENSORS[key].size_mm) for key, part in _SENSOR_PARTS.items()]
    for key, part, size in items:
        x, y, z = layout[key + "X"], layout[key + "Y"], floor_z - size[2] / 2
        index = made.add_part(part, (x, y, z), mount=shell, **box(size))
        if _cuts_wall((x, y, z - centre_z), size, length, (b, a, b)):
            made.clashes.append(Clash(shell, index, "it does not fit inside the wall"))
    if len(batteries) == 2 and layout["battery1Y"] == layout["battery2Y"]:
        made.clashes.append(Clash(shell + 1, shell + 2, "end to end, one battery's leads touch the other"))

    case = made.add_part(
        Part(pieces.CASE, "", CASE_KG),
        CASE_CENTRE_MM,
        balance_mm=(0.0, 0.0, 111.8),
        **box(CASE_SIZE_MM, (25.0, 25.0, 25.0)),
    )
    made.add_piece(**cylinder(20, 2 * HUB_HALF_MM, 30))
    made.add_drag_outline(CASE_CENTRE_MM, **box(CASE_SIZE_MM))
    cargo = Part(pieces.CARGO, "", CARGO_KG)
    made.add_part(cargo, CARGO_CENTRE_MM, mount=case, **box(CARGO_SIZE_MM, (22.5, 22.5, 22.5)))
    return made
