"""What a design is made of: its main parts, its masses, and the list to order."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from agentchat.flight import pieces
from agentchat.flight.assembly import Assembly
from agentchat.flight.components import Part
from agentchat.flight.result import Purchase

# A rough price: so much for each, and so much for each kg.
FRAME_PRICES_USD = {
    pieces.TUBE: (2, 160),
    pieces.HUB: (3, 150),
    pieces.FLANGE: (2, 130),
    pieces.PLATES: (12, 170),
    pieces.FUSELAGE: (12, 170),
    pieces.LANDING_GEAR: (4, 140),
    pieces.WING: (30, 260),
    pieces.SERVO: (12, 400),
    pieces.TAIL: (35, 260),
    pieces.SENSOR: (8, 900),
    pieces.CASE: (4, 140),
}
FRAME_NAMES = {
    pieces.HUB: "tube joint",
    pieces.FLANGE: "motor mount and clamp",
    pieces.PLATES: "centre plates and battery tray",
    pieces.LANDING_GEAR: "landing gear",
    pieces.TAIL: "tailplane and fin, with two servos",
}
_PURCHASE_KINDS = {pieces.TUBE: "tube", pieces.WING: "wing", pieces.SERVO: "servo", pieces.SENSOR: "avionics"}
_MASS_ITEMS = {
    pieces.BATTERY: "battery",
    pieces.MOTOR: "motors",
    pieces.PROPELLER: "propellers",
    pieces.TUBE: "arms",
    pieces.HUB: "arms",
    pieces.FLANGE: "mounts",
    pieces.WING: "wing",
    pieces.SERVO: "wing",
    pieces.TAIL: "tail",
    pieces.LANDING_GEAR: "landing gear",
    pieces.PLATES: "body",
    pieces.FUSELAGE: "body",
    pieces.SENSOR: "avionics",
    pieces.CASE: "cargo",
    pieces.CARGO: "cargo",
    pieces.PAYLOAD: "payload",
}


def main_parts(assembly: Assembly) -> dict[str, dict[str, Any]]:
    """The most used of each kind. A quadplane also has `pusher_motor` and `pusher_propeller`."""
    found = {}
    for kind, counted in assembly.part_counts.items():
        part, count = max(counted, key=lambda pair: pair[1])
        found[kind] = {"count": count, **part.columns()}
    return found


def item_masses_kg(assembly: Assembly) -> dict[str, float]:
    masses: dict[str, float] = {}
    for part in assembly.placement.parts:
        item = _MASS_ITEMS[part.kind]
        masses[item] = masses.get(item, 0.0) + part.mass_kg
    if assembly.payload_kg:
        masses["payload"] = assembly.payload_kg
    return masses


def cost_usd(assembly: Assembly) -> float:
    """Of `power_purchases` and `frame_purchases`, without the time that listing them takes."""
    power_usd = sum(count * part.price_usd for part, count in assembly.catalogue_parts)
    return power_usd + sum(count * price_usd for _, count, price_usd in _priced_frame(assembly))


def power_purchases(assembly: Assembly) -> list[Purchase]:
    """The motors, the propellers by their spin, and the battery."""
    battery = assembly.battery
    motors = Counter((rotor.motor, ", pusher" if rotor.side == "pusher" else "") for rotor in assembly.rotors)
    propellers = Counter(
        (rotor.propeller, "pusher" if rotor.side == "pusher" else rotor.spin_name)
        for rotor in assembly.rotors
    )
    items = [
        Purchase("motor", motor.label + note, count, motor.mass_kg, motor.price_usd)
        for (motor, note), count in motors.items()
    ]
    items += [
        Purchase("propeller", f"{propeller.label}, {way}", count, propeller.mass_kg, propeller.price_usd)
        for (propeller, way), count in propellers.items()
    ]
    return [
        *items,
        Purchase("battery", battery.label, assembly.battery_count, battery.mass_kg, battery.price_usd),
    ]


def frame_purchases(assembly: Assembly, names: Mapping[int, str] = FRAME_NAMES) -> list[Purchase]:
    """`names` is by kind of part."""
    return [
        Purchase(
            kind=_PURCHASE_KINDS.get(kind, "frame"),
            name=names.get(kind) or model or pieces.KINDS[kind],
            count=count,
            mass_kg=mass_kg,
            price_usd=price_usd,
        )
        for (kind, model, mass_kg), count, price_usd in _priced_frame(assembly)
    ]


def _priced_frame(assembly: Assembly) -> list[tuple[Part, int, float]]:
    """Each part of the frame, how many there are, and the price of one."""
    priced = []
    for part, count in assembly.tally.items():
        if part.kind in FRAME_PRICES_USD:
            each_usd, usd_per_kg = FRAME_PRICES_USD[part.kind]
            priced.append((part, count, each_usd + usd_per_kg * part.mass_kg))
    return priced
