"""The flight model's answers: a full evaluation, a quick hover check and a table of speeds."""

import math
from pathlib import Path

from agentchat.design.grammar import Tree
from agentchat.errors import AgentchatError
from agentchat.worlds.aircraftverse import reasons
from agentchat.flight.assembly import Assembly
from agentchat.worlds.aircraftverse.cautions import overvolted_motors, warnings_for
from agentchat.worlds.aircraftverse.correction import Correction, correct, physical_figures, shifted
from agentchat.worlds.aircraftverse.envelope import Envelope
from agentchat.worlds.aircraftverse.forces import TOP_SPEED_MPS
from agentchat.flight.result import HoverCheck, Result, SpeedPoint
from agentchat.locations import WEIGHTS

SHIPPED = WEIGHTS / "flight"
MOST_PAYLOAD_KG = 1000
NEAR_MISS_SLACK = 1.2  # for a design that the simulator trims and our solver just fails to


def check_hover(tree: Tree, payload_kg: float = 0.0) -> HoverCheck:
    """The inner loop of a search: no speed sweep, no collisions and no correction."""
    envelope = Envelope(Assembly(tree, payload_kg), SHIPPED)
    assembly, trim = envelope.assembly, envelope.hover
    hovers = bool(trim["residual"] < 1)
    return HoverCheck(
        hovers=hovers,
        mass_kg=assembly.mass_kg,
        span_mm=assembly.span_mm,
        hover_time_s=envelope.hover_time_s if hovers else 0.0,
        hover_throttle=float(trim["throttle"]),
        battery_load=float(trim["current_a"]) / assembly.battery.max_current_a,
        motor_load=float(trim["motor_load"]),
        residual=float(trim["residual"]),
    )


def speed_table(tree: Tree, payload_kg: float = 0.0, altitude_m: float = 0.0) -> list[SpeedPoint]:
    """Each whole speed at which the design trims, by physics alone."""
    envelope = Envelope(Assembly(tree, payload_kg), SHIPPED, altitude_m)
    return [
        SpeedPoint(
            speed_mps=speed,
            flight_time_s=float(envelope.times_s[speed]),
            distance_m=float(envelope.distances_m[speed]),
            power_w=float(trim["power_w"]),
            pitch_deg=math.degrees(trim["pitch_rad"]),
            throttle=float(trim["throttle"]),
        )
        for speed, trim in enumerate(envelope.trims)
        if envelope.steady[speed]
    ]


def evaluate(tree: Tree, payload_kg: float = 0.0, altitude_m: float = 0.0, folder: Path = SHIPPED) -> Result:
    """`folder` holds the fitted model."""
    if not 0 <= payload_kg <= MOST_PAYLOAD_KG:
        raise AgentchatError(f"the payload must be from 0 to {MOST_PAYLOAD_KG:,} kg, not {payload_kg:,g} kg")
    assembly = Assembly(tree, payload_kg)
    envelope = Envelope(assembly, folder, altitude_m)
    plain = Envelope(Assembly(tree), folder) if payload_kg or altitude_m else envelope
    max_payload_kg, (hovers, moves, p_hovers, p_moves, shifts) = _corrected(envelope, plain)
    currents_a = [envelope.hover["current_a"]] * hovers
    currents_a += [envelope.trims["current_a"][envelope.cruise_speed_mps]] * moves
    battery_load = float(max(currents_a, default=0)) / assembly.battery.max_current_a

    scores, intervals = {}, {}
    for name, value in physical_figures(envelope).items():
        if hovers if name == "hover_time_s" else moves:
            most = TOP_SPEED_MPS if name == "max_speed_mps" else math.inf
            best, low, high = (float(min(shifted(name, value, shift), most)) for shift in shifts[name])
            scores[name], intervals[name] = best, (min(low, best), max(high, best))
        else:
            scores[name] = 0.0
    scores |= {
        "mass_kg": assembly.mass_kg,
        "interferences": len(assembly.collisions),
        "propellers": len(assembly.rotors),
        "wings": len(assembly.wings),
        "span_mm": assembly.span_mm,
        "hover_throttle": float(envelope.hover["throttle"]) * hovers,
        "max_payload_kg": max_payload_kg,
    }
    p_flies = min(p_hovers, p_moves)
    return Result(
        design=tree,
        flies=hovers and moves,
        p_flies=p_flies,
        scores=scores,
        reasons=reasons.reasons_for(envelope, hovers, scores["max_speed_mps"], p_flies),
        warnings=warnings_for(tree, assembly, battery_load),
        intervals=intervals,
        collisions=assembly.collisions,
        battery_load=battery_load,
        cells_ok=not overvolted_motors(assembly),
        centre_of_mass_mm=assembly.centre_of_mass_mm,
        payload_kg=payload_kg,
        altitude_m=altitude_m,
    )


def _corrected(envelope: Envelope, plain: Envelope) -> tuple[float, Correction]:
    """The most payload, and the correction for the conditions asked.

    A hover is corrected as it would be in `plain`, so that load and height act on it through physics alone.
    """
    unloaded = correct(plain)
    loaded = unloaded if envelope is plain else correct(envelope)
    tolerance = max(1.0, NEAR_MISS_SLACK * float(plain.hover["residual"]))
    max_payload_kg = envelope.max_payload_kg(tolerance) if unloaded.hovers else 0.0
    if envelope is plain:
        return max_payload_kg, unloaded
    payload_kg = envelope.assembly.payload_kg
    # The solver can miss one trim between two that it finds, so either of the other two signs will do.
    trims = (
        bool(envelope.hover["residual"] < tolerance)
        or payload_kg < max_payload_kg
        or (not payload_kg and envelope.scaled_hover[1])
    )
    return max_payload_kg, loaded._replace(
        hovers=unloaded.hovers and trims,
        p_hovers=min(unloaded.p_hovers, loaded.p_hovers),
        shifts=loaded.shifts | {"hover_time_s": unloaded.shifts["hover_time_s"]},
    )
