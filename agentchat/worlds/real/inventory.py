"""What a real design is made of: its main parts, its masses, what was assumed, and the list to order."""

from collections import Counter
from functools import lru_cache
from typing import Any

from agentchat.design.units import written
from agentchat.flight import pieces
from agentchat.flight.assembly import Assembly
from agentchat.flight.result import Purchase
from agentchat.parts.estimates import assumptions
from agentchat.parts.records import Part
from agentchat.worlds.real.built import RealAssembly, item_masses_kg
from agentchat.worlds.real.components import tube_name
from agentchat.worlds.real.quadplane import QuadplaneAssembly
from agentchat.worlds.real.sizing import STACK_WHEELBASE_MM, Wire

# A rough price: so much for each, and so much for each kg.
FRAME_PRICES_USD = {
    pieces.TUBE: (2, 160),
    pieces.HUB: (3, 150),
    pieces.FLANGE: (2, 130),
    pieces.PLATES: (12, 170),
    pieces.LANDING_GEAR: (4, 140),
    pieces.WING: (30, 260),
    pieces.SERVO: (12, 400),
    pieces.TAIL: (35, 260),
}
FRAME_NAMES = {
    pieces.HUB: "tube joint",
    pieces.FLANGE: "motor mount and clamp",
    pieces.PLATES: "centre plates and battery tray",
    pieces.LANDING_GEAR: "landing gear",
    pieces.TAIL: "tailplane and fin, with two servos",
}


def _counted(assembly: Assembly) -> dict[str, Counter[Any]]:
    counted: dict[str, Counter[Any]] = {"motor": Counter(), "propeller": Counter()}
    for rotor in assembly.rotors:
        prefix = "pusher_" if rotor.side == "pusher" else ""
        counted.setdefault(f"{prefix}motor", Counter())[rotor.motor] += 1
        counted.setdefault(f"{prefix}propeller", Counter())[rotor.propeller] += 1
    return counted | {"battery": Counter({assembly.battery: assembly.battery_count})}


def main_parts(assembly: Assembly) -> dict[str, dict[str, Any]]:
    """The most used of each kind. A quadplane also has `pusher_motor` and `pusher_propeller`."""
    commonest = {kind: parts.most_common(1)[0] for kind, parts in _counted(assembly).items() if parts}
    return {kind: {"count": count, **part.columns()} for kind, (part, count) in commonest.items()}


def masses_kg(assembly: Assembly) -> dict[str, float]:
    return assembly.masses_kg() if isinstance(assembly, RealAssembly) else item_masses_kg(assembly)


def assumed(assembly: Assembly) -> list[str]:
    sentences = []
    for kind, parts in _counted(assembly).items():
        for part in parts:
            own = _assumptions(part)
            sentences += (
                [sentence.replace("The ", "The pusher ", 1) for sentence in own] if "pusher" in kind else own
            )
    if isinstance(assembly, RealAssembly) and not assembly.extra_kg:
        sentences.append(
            f"The frame, wiring and electronics are put at {written(assembly.estimated_body_kg, 'kg')}; "
            "a weighed mass would replace that."
        )
    return list(dict.fromkeys(sentences))


@lru_cache(maxsize=4096)
def _assumptions(part: Part) -> list[str]:
    sentences = assumptions(
        part._replace(assumed=tuple(name for name in part.assumed if name != "price_usd"))
    )
    if part.source == "standard":
        return [f"The {part.kind} is a standard size, {part.label}, whose makers' values differ.", *sentences]
    return sentences


def purchases(assembly: Assembly) -> list[Purchase]:
    battery = assembly.battery
    motors = Counter((rotor.motor, rotor.side == "pusher") for rotor in assembly.rotors)
    propellers = Counter(
        (rotor.propeller, "pusher" if rotor.side == "pusher" else rotor.spin_name)
        for rotor in assembly.rotors
    )
    items = [
        Purchase(
            "motor",
            f"{motor.label}, pusher" if is_pusher else motor.label,
            count,
            motor.mass_kg,
            motor.price_usd,
        )
        for (motor, is_pusher), count in motors.items()
    ]
    items += [
        Purchase("propeller", f"{propeller.label}, {way}", count, propeller.mass_kg, propeller.price_usd)
        for (propeller, way), count in propellers.items()
    ]
    items.append(
        Purchase("battery", battery.label, assembly.battery_count, battery.mass_kg, battery.price_usd)
    )
    if isinstance(assembly, RealAssembly):
        items += _electrics(assembly)
    return items + _frame(assembly)


def _electrics(assembly: RealAssembly) -> list[Purchase]:
    outfit, cells, items = assembly.outfit, assembly.battery.cells, []
    is_stacked = assembly.wheelbase_mm < STACK_WHEELBASE_MM
    for fitting in outfit.fittings:
        rating_a, mass_kg, _ = fitting.controller
        name, price_usd = f"{rating_a:g} A, {cells}S", 5 + 0.08 * rating_a * cells
        if is_stacked:
            name, price_usd = f"{name}, a channel of a 4-in-1 board", 0.55 * price_usd
        items.append(Purchase("ESC", name, fitting.number, mass_kg, price_usd))
        items.append(_wire(fitting.wire, "for a motor", fitting.number))
    items.append(_wire(outfit.lead, "for the battery", 1))
    avionics = (
        "flight controller and receiver"
        if is_stacked
        else "flight controller, GPS, receiver and power module"
    )
    return [*items, Purchase("avionics", avionics, 1, outfit.avionics_kg, 45 + 900 * outfit.avionics_kg)]


def _wire(wire: Wire, purpose: str, count: int) -> Purchase:
    name = f"{wire.awg:g} AWG silicone, {wire.length_mm:,.0f} mm {purpose}"
    return Purchase("wire", name, count, wire.mass_kg, 0.5 + 70 * wire.mass_kg)


def _frame(assembly: Assembly) -> list[Purchase]:
    names = dict(FRAME_NAMES)
    if isinstance(assembly, QuadplaneAssembly):
        frame = assembly.airframe
        names[pieces.PLATES] = "fuselage, {:,.0f} × {:,.0f} × {:,.0f} mm".format(*frame.pod_mm)
        names[pieces.WING] = (
            f"wing half, NACA {assembly.wings[0].fields['nacaProfile']}, {frame.span_mm / 2:,.0f} × "
            f"{frame.chord_mm:,.0f} mm, with a servo and a spar of "
            + tube_name(frame.spar, 0.4 * frame.span_mm)
        )
    items = []
    for (kind, model, mass_kg), count in Counter(assembly.placement.parts).items():
        if kind in FRAME_PRICES_USD:
            each_usd, usd_per_kg = FRAME_PRICES_USD[kind]
            name = names.get(kind) or model or pieces.KINDS[kind]
            items.append(
                Purchase(
                    "tube" if kind == pieces.TUBE else "frame",
                    name,
                    count,
                    mass_kg,
                    each_usd + usd_per_kg * mass_kg,
                )
            )
    return items
