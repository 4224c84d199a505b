"""Whether a hover stands an upset: a motor that stops, or a battery a millimetre out of place."""

import math
from typing import TYPE_CHECKING

from agentchat.design.grammar import BODY
from agentchat.design.tree import replaced
from agentchat.flight.compiled import copied
from agentchat.flight.forces import GRAVITY_MPS2
from agentchat.flight.pieces import BATTERY
from agentchat.flight.world import MOTOR_OUT_SPARE
from agentchat.worlds.aircraftverse.envelope import Envelope

if TYPE_CHECKING:
    from agentchat.worlds.aircraftverse.evaluation import SimulatorFlight

FEWEST_TO_LOSE_ONE = 5  # three rotors cannot hold the height and all three angles
MOST_TILT_RAD = math.radians(5)  # from its usual hover, to count as level
SLIP_MM = 1.0
NARROW_RESIDUAL = 0.3  # nearer than this to a perfect trim, the simulator has no trouble finding it
MOST_TOUCHY_ROTORS = 5  # more can make up for a slip by sharing the work differently


def survives_motor_out(envelope: Envelope) -> bool:
    aircraft, count = envelope.aircraft, len(envelope.assembly.rotors)
    usable = 1 - MOTOR_OUT_SPARE
    weight_n = envelope.assembly.mass_kg * GRAVITY_MPS2
    if count < FEWEST_TO_LOSE_ONE or usable * envelope.hovering.most_lift_n < weight_n:
        return False
    effectors = aircraft.weighed(envelope.assembly.masses)
    ceilings_rps = effectors["ceiling_rps"]
    ceilings_rps *= math.sqrt(usable)
    pitch_rad = envelope.hover["pitch_rad"]
    for lost in range(1, count + 1):
        kept_rps, ceilings_rps[lost, 0] = ceilings_rps[lost, 0], 0.0
        trim = aircraft.trimmed(effectors).trim
        if trim["residual"] >= 1 or abs(trim["pitch_rad"] - pitch_rad) > MOST_TILT_RAD:
            return False
        ceilings_rps[lost, 0] = kept_rps
    return True


def chance_after_a_slip(flight: "SimulatorFlight") -> float:
    """That it flies with its battery `SLIP_MM` to the worse side."""
    if not _may_hang_on_a_slip(flight.baseline):
        return flight.p_flies
    layout = flight.tree[BODY.key]["fuselage"]
    key = "batteryY" if "batteryY" in layout else "battery1Y"
    slipped = (
        replaced(flight.tree, [((BODY.key, "fuselage", key), layout[key] + mm)]) for mm in (SLIP_MM, -SLIP_MM)
    )
    return min(flight.world.fly(tree, flight.conditions).p_flies for tree in slipped)


def _may_hang_on_a_slip(envelope: Envelope) -> bool:
    """Two hovers, which spare nearly every design two whole flights."""
    if len(envelope.assembly.rotors) > MOST_TOUCHY_ROTORS:
        return False
    pieces = copied(envelope.assembly.pieces)
    place_mm = pieces["balance_mm"][(pieces["kind"] == BATTERY).argmax()]
    for step_mm in (SLIP_MM, -2 * SLIP_MM):
        place_mm[1] += step_mm
        if envelope.aircraft.hover(pieces).trim["residual"] > NARROW_RESIDUAL:
            return True
    return False
