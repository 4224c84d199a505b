"""Laying a fuselage out around its battery."""

import math
from functools import cache
from typing import Literal

from agentchat.design.grammar import DUAL_BATTERY, MASK, SINGLE_BATTERY, Tree
from agentchat.parts.catalogue import aircraftverse_catalogue
from agentchat.parts.records import SENSORS

Layout = Literal["single", "side_by_side", "end_to_end"]
LAYOUTS: tuple[Layout, ...] = ("single", "side_by_side", "end_to_end")

WALL_MM = 3.0  # and the floor
CLEARANCE_MM = 1.0
# Each sensor's centre, outwards from the side of the battery pack. Negative is to port.
SENSOR_OFFSETS_MM = {
    "rpm": -85.3,
    "autoPilot": 29,
    "current": -65.15,
    "voltage": 82.8,
    "gps": -25,
    "vario": 61.15,
}


def fitted_body(battery: str, layout: Layout = "single", improved: bool = True) -> Tree:
    """A `fuselageWithComponents` node.

    AircraftVerse's own rule puts the weight off centre, which a plain quadcopter cannot trim out, and lets
    the sensors cut the wall beside a low battery. `improved` slides the contents sideways until they balance
    and widens the fuselage until they clear it.
    """
    return {
        "node_type": SINGLE_BATTERY if layout == "single" else DUAL_BATTERY,
        "battery": {"batteryType": battery},
        "fuselage": dict(_dimensions_mm(battery, layout, improved)),
    }


def body_like(body: Tree) -> Tree:
    """The fitted body that agrees best with the dimensions of `body` that are not masked."""
    battery, given = body["battery"]["batteryType"], body["fuselage"]
    layouts = LAYOUTS[:1] if body["node_type"] == SINGLE_BATTERY else LAYOUTS[1:]

    def disagreement_mm(fitted: Tree) -> float:
        return sum(abs(value - given[key]) for key, value in fitted["fuselage"].items() if given[key] != MASK)

    return min(
        (fitted_body(battery, way, improved) for improved in (True, False) for way in layouts),
        key=disagreement_mm,
    )


@cache
def _dimensions_mm(name: str, layout: Layout, improved: bool) -> dict[str, float]:
    battery = aircraftverse_catalogue().batteries[name]
    pack_width = 2 * battery.thickness_mm + 2 if layout == "side_by_side" else battery.thickness_mm
    pack_length = 2 * battery.length_mm + 1 if layout == "end_to_end" else battery.length_mm
    length = max(SENSORS["autoPilot"].size_mm[0], pack_length)
    x = (pack_length - length) / 2
    packs: dict[str, dict[str, tuple[float, float]]] = {
        "single": {"battery": (x, 6)},
        "side_by_side": {
            "battery1": (x, 5.5 - battery.thickness_mm / 2),
            "battery2": (x, 7.5 + battery.thickness_mm / 2),
        },
        "end_to_end": {
            "battery1": (-battery.length_mm / 2 - 0.25, 6),
            "battery2": (battery.length_mm / 2 + 1.25, 6),
        },
    }
    places = packs[layout] | {
        sensor: (x, offset + math.copysign(pack_width / 2, offset))
        for sensor, offset in SENSOR_OFFSETS_MM.items()
    }
    height, floor, width = 1.5 * battery.width_mm, battery.width_mm / 4, 1.5 * (pack_width + 190.6)
    if improved:
        masses_kg = {item: (SENSORS.get(item) or battery).mass_kg for item in places}
        off_centre = sum(masses_kg[item] * y for item, (_, y) in places.items()) / sum(masses_kg.values())
        places = {item: (item_x, round(y - off_centre, 2)) for item, (item_x, y) in places.items()}
        reach = max(abs(places[key][1]) + sensor.size_mm[1] / 2 for key, sensor in SENSORS.items())
        floor_share = math.sqrt(1 - ((height / 2 - floor) / (height / 2 - WALL_MM)) ** 2)  # of the full width
        width = max(width, math.ceil(2 * ((reach + CLEARANCE_MM) / floor_share + WALL_MM)))
    dimensions = {"length": length, "vertDiameter": height, "horzDiameter": width, "floorHeight": floor}
    for item, (item_x, item_y) in places.items():
        dimensions |= {f"{item}X": item_x, f"{item}Y": item_y}
    return {key: round(float(value), 6) for key, value in dimensions.items()}
