"""A design taken apart: its mass, its rotors, its parts list and its balance."""

import statistics
from collections import defaultdict
from dataclasses import replace

from agentchat.chat import phrasing
from agentchat.chat.handlers.context import Context
from agentchat.chat.tables import Amount, Cell, table
from agentchat.chat.turn import Design
from agentchat.design.figures import show
from agentchat.design.units import written
from agentchat.flight.result import RotorPoint
from agentchat.words import listed

CENTRED_MM = 2  # nearer than this is on the centre


def explain_mass(context: Context, design: Design) -> None:
    result, total_kg = design.result, design.result.scores["mass_kg"]
    items = sorted(((item, kg) for item, kg in result.masses.items() if kg), key=lambda item: -item[1])
    rows: list[list[Cell]] = [[item, Amount(kg, "kg"), Amount(kg / total_kg, "%")] for item, kg in items]
    rows.append(["total", Amount(total_kg, "kg"), Amount(1, "%")])
    context.step.tables.append(table(f"The mass of design {design.number}", ["item", "mass", "share"], rows))
    largest = [f"{item} {written(kg, 'kg')} ({kg / total_kg:.0%})" for item, kg in items[:3]]
    context.say(
        f"Design {design.number} weighs {show('mass_kg', total_kg)} at take-off. "
        f"The largest items, by estimate, are {listed(largest)}."
    )


def explain_rotors(context: Context, design: Design) -> None:
    result = design.result
    points = context.flight_of(design).rotor_table() if result.scores["hover_time_s"] else []
    if not points:
        context.say(phrasing.verdict(design.number, result), "With no hover, there is no rotor table.")
        return
    alike = defaultdict(list)
    for point in points:
        alike[round(point.thrust_g), round(point.rpm, -1)].append(point)
    rows = [_rotor_row(group, is_all=len(alike) == 1) for group in alike.values()]
    columns = ["rotor", "thrust", "rpm", "current", "power", "efficiency", "throttle"]
    context.step.tables.append(table(f"Each rotor of design {design.number} in a hover", columns, rows))
    busiest = max(points, key=lambda point: point.power_w)
    in_calm_air = phrasing.setting(replace(result, conditions=replace(result.conditions, wind_mps=0.0)))
    if result.conditions.wind_mps:
        in_calm_air += ", in calm air"
    which = "each" if len(alike) == 1 else "the busiest"
    context.say(
        f"When design {design.number} hovers{in_calm_air}, {which} rotor lifts an estimated "
        f"{written(busiest.thrust_g / 1000, 'kg')} at {busiest.rpm:,.0f} rpm, "
        f"on {written(busiest.current_a, 'A')} from the battery "
        f"({busiest.thrust_g / busiest.power_w:.1f} g/W)."
    )
    full_kg = result.scores["thrust_to_weight"] * result.scores["mass_kg"] / len(points)
    context.say(f"At full throttle each lifts about {written(full_kg, 'kg')} on a half-empty pack.")
    if busiest.full_current_a:
        context.say(f"On a full pack, full throttle draws {written(busiest.full_current_a, 'A')} a motor.")


def _rotor_row(group: list[RotorPoint], is_all: bool) -> list[Cell]:
    point = group[0]
    return [
        f"all {len(group)}" if is_all else ", ".join(member.name for member in group),
        Amount(point.thrust_g / 1000, "kg"),
        Amount(point.rpm, "rpm"),
        Amount(point.current_a, "A"),
        Amount(point.power_w, "W"),
        Amount(point.thrust_g / point.power_w, "g/W") if point.power_w else "",
        Amount(point.throttle, "%"),
    ]


def explain_parts(context: Context, design: Design) -> None:
    purchases = context.flight_of(design).purchases()
    rows: list[list[Cell]] = [
        [
            item.kind,
            item.name,
            Amount(item.count, ""),
            Amount(item.count * item.mass_kg, "kg"),
            Amount(item.count * item.price_usd, "$"),
        ]
        for item in purchases
    ]
    mass_kg, cost_usd = sum(item.count * item.mass_kg for item in purchases), design.result.scores["cost_usd"]
    rows.append(["total", "", "", Amount(mass_kg, "kg"), Amount(cost_usd, "$")])
    columns = ["part", "what to order", "count", "mass", "price"]
    context.step.tables.append(table(f"The parts of design {design.number}", columns, rows))
    context.say(f"The parts of design {design.number} come to roughly {show('cost_usd', cost_usd)}.")
    if controllers := [
        f"{phrasing.plural(item.count, 'ESC')} rated {item.name}"
        for item in purchases
        if item.kind.lower() == "esc"
    ]:
        context.say(f"It needs {listed(controllers)}.")
    else:
        context.say("An AircraftVerse design has no ESCs or wiring; say “make it real” to have them sized.")


def explain_balance(context: Context, design: Design) -> None:
    flight = context.flight_of(design)
    places = [rotor.position_mm for rotor in flight.assembly.rotors if rotor.side != "pusher"]
    if not places:
        context.say(f"Design {design.number} has no lift rotors to balance between.")
        return
    middle = [statistics.fmean(axis) for axis in zip(*places, strict=True)]
    forward, right, down = (
        at - centre for at, centre in zip(flight.assembly.centre_of_mass_mm, middle, strict=True)
    )
    offsets = [*_offset(forward, "ahead of", "behind"), *_offset(right, "right of", "left of")]
    across = f"{listed(offsets)} the middle" if offsets else "in the middle"
    height = _offset(down, "below", "above") or ["level with"]
    context.say(
        f"By estimate, the centre of mass (CG) of design {design.number} is {across} of its lift rotors, "
        f"and {height[0]} them."
    )
    thrusts_g = (
        [point.thrust_g for point in flight.rotor_table()] if design.result.scores["hover_time_s"] else []
    )
    if thrusts_g and max(thrusts_g) > 1.01 * min(thrusts_g):
        least, most = (written(pick(thrusts_g) / 1000, "kg") for pick in (min, max))
        context.say(f"In a hover its rotors lift from {least} to {most} each.")
    elif thrusts_g:
        context.say("It is balanced: in a hover, every rotor lifts the same.")


def _offset(mm: float, if_positive: str, if_negative: str) -> list[str]:
    if abs(mm) < CENTRED_MM:
        return []
    return [f"{written(abs(mm), 'mm')} {if_positive if mm > 0 else if_negative}"]
