"""The flight model's answers: a full evaluation, a quick hover check and a table of speeds."""

import math
from pathlib import Path

from agentchat.design.grammar import Tree
from agentchat.flight import reasons
from agentchat.flight.assembly import Assembly
from agentchat.flight.cautions import overvolted_motors, warnings_for
from agentchat.flight.envelope import Envelope
from agentchat.flight.result import HoverCheck, Result, SpeedPoint
from agentchat.locations import WEIGHTS

SHIPPED = WEIGHTS / "flight"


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
    assembly = Assembly(tree, payload_kg)
    envelope = Envelope(assembly, folder, altitude_m)
    hovers, moves = bool(envelope.hover["residual"] < 1), bool(envelope.steady[1:].any())
    currents_a = [envelope.hover["current_a"]] * hovers
    currents_a += [envelope.trims["current_a"][envelope.cruise_speed_mps]] * moves
    battery_load = float(max(currents_a, default=0)) / assembly.battery.max_current_a
    scores = {
        "hover_time_s": envelope.hover_time_s * hovers,
        "max_distance_m": float(envelope.distances_m[envelope.cruise_speed_mps]) * moves,
        "max_speed_mps": float(envelope.top_speed_mps * moves),
        "mass_kg": assembly.mass_kg,
        "interferences": len(assembly.collisions),
        "propellers": len(assembly.rotors),
        "wings": len(assembly.wings),
        "span_mm": assembly.span_mm,
        "hover_throttle": float(envelope.hover["throttle"]) * hovers,
        "max_payload_kg": envelope.max_payload_kg(1.0) if hovers else 0.0,
    }
    return Result(
        design=tree,
        flies=hovers and moves,
        p_flies=float(hovers and moves),
        scores=scores,
        reasons=[
            reasons.how_it_hovers(envelope) if hovers else reasons.why_no_hover(envelope),
            reasons.how_it_cruises(envelope) if moves else reasons.why_no_forward_flight(envelope),
        ],
        warnings=warnings_for(tree, assembly, battery_load),
        collisions=assembly.collisions,
        battery_load=battery_load,
        cells_ok=not overvolted_motors(assembly),
        payload_kg=payload_kg,
        altitude_m=altitude_m,
    )
