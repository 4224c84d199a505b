"""Whether a hover stands an upset: a motor that stops, or a battery a millimetre out of place."""

import math

from agentchat.flight.forces import GRAVITY_MPS2
from agentchat.flight.pieces import BATTERY
from agentchat.flight.world import MOTOR_OUT_SPARE
from agentchat.worlds.aircraftverse.envelope import Envelope

FEWEST_TO_LOSE_ONE = 5  # three rotors cannot hold the height and all three angles
MOST_TILT_RAD = math.radians(5)  # from its usual hover, to count as level
SLIP_MM = 1.0
NARROW_RESIDUAL = 0.5  # past half of the trim's tolerance, the simulator seldom finds the trim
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


def hangs_on_a_millimetre(envelope: Envelope) -> bool:
    """Whether it trims, but would hardly do so with the battery moved sideways by `SLIP_MM`."""
    if len(envelope.assembly.rotors) > MOST_TOUCHY_ROTORS or envelope.hover["residual"] >= 1:
        return False
    pieces = envelope.assembly.copy_of_pieces()
    battery = (pieces["kind"] == BATTERY).argmax()
    place_mm = pieces["balance_mm"][battery]
    for step_mm in (SLIP_MM, -2 * SLIP_MM):
        place_mm[1] += step_mm
        if envelope.aircraft.hover(pieces).trim["residual"] > NARROW_RESIDUAL:
            return True
    return False
