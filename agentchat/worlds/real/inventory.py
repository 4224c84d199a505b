"""What a real design is made of: its masses, what was assumed, and the list to order."""

from functools import lru_cache

from agentchat.design.units import written
from agentchat.flight import pieces
from agentchat.flight.assembly import Assembly
from agentchat.flight.inventory import FRAME_NAMES, frame_purchases, item_masses_kg, power_purchases
from agentchat.flight.result import Purchase
from agentchat.parts.estimates import assumptions
from agentchat.parts.records import Part
from agentchat.worlds.real.built import RealAssembly
from agentchat.worlds.real.components import tube_name
from agentchat.worlds.real.quadplane import QuadplaneAssembly
from agentchat.worlds.real.sizing import STACK_WHEELBASE_MM, Wire


def masses_kg(assembly: Assembly) -> dict[str, float]:
    return assembly.masses_kg() if isinstance(assembly, RealAssembly) else item_masses_kg(assembly)


def assumed(assembly: Assembly) -> list[str]:
    sentences = []
    for kind, parts in assembly.part_counts.items():
        for part, _ in parts:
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
    return power_purchases(assembly) + electrics(assembly) + _frame(assembly)


def electrics(assembly: Assembly) -> list[Purchase]:
    if not isinstance(assembly, RealAssembly):
        return []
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
    return frame_purchases(assembly, names)
