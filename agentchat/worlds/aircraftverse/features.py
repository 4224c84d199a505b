"""What the correction sees of a design: its margins in hover and at speed, never its parts' names.

Margins carry over to motors, propellers and frames that the labelled designs lack.
"""

import math

import numpy as np

from agentchat.flight.compiled import Floats, Record, Records, helper, kernel
from agentchat.worlds.aircraftverse.envelope import Envelope

MOST_FEATURES = 128
TINY = 1e-9
LEVELS = (0.6, 0.75, 0.9, 0.99)  # of a motor's limit, and of full throttle
RESIDUALS = (0.02, 1.0, 10.0, 100.0)


def features(envelope: Envelope) -> Floats:
    assembly, out = envelope.assembly, np.zeros(MOST_FEATURES)
    hover, unlimited = envelope.hover, envelope.unlimited_hover
    rotors = envelope.aircraft.rotors
    wing_mm2 = sum(
        w.fields["span"] * (w.fields["chordInner"] + w.fields["chordOuter"]) for w in assembly.wings
    )
    # How firmly the rotors control the weakest axes. The simulator's solver stalls where that is little.
    authority = np.linalg.eigvalsh(rotors["slope"].T @ rotors["slope"])
    known = [
        *authority.tolist(),
        assembly.mass_kg,
        len(rotors),
        len(assembly.wings),
        wing_mm2 / assembly.mass_kg,
        envelope.thrust_to_weight,
        unlimited["current_a"] / (hover["current_a"] + TINY),
        envelope.distances_m[envelope.top_speed_mps]
        / (envelope.distances_m[envelope.cruise_speed_mps] + TINY),
    ]
    out[: len(known)] = known
    speeds = (envelope.forward_speeds[0], envelope.cruise_speed_mps, envelope.top_speed_mps)
    _describe(hover, unlimited, rotors, envelope.unlimited.rotors, envelope.trims, *speeds, out[len(known) :])
    return out


@helper
def _put(out: Floats, at: int, values: tuple[float, ...]) -> int:
    for offset in range(len(values)):
        out[at + offset] = values[offset]
    return at + len(values)


@helper
def _put_trim(out: Floats, at: int, trim: Record) -> int:
    at = _put(out, at, (trim.residual, trim.throttle, trim.motor_load, trim.lowest_setting))
    return _put(out, at, (trim.highest_setting, trim.pitch_rad, trim.restarts, trim.wing_load))


@helper
def _put_rotors(out: Floats, at: int, hover: Record, rotors: Records, unlimited: Records) -> int:
    down = sideways = idle = lateral = forward = thrust = lift = settings = squares = 0.0
    weakest, strongest, least_usable, usable, limits, currents = math.inf, 0.0, 1.0, 0.0, 0.0, TINY
    for index in range(len(rotors)):
        rotor, most_n = rotors[index], unlimited[index].most_thrust_n + TINY
        up = rotor.axis[0] * math.sin(hover.pitch_rad) - rotor.axis[2] * math.cos(hover.pitch_rad)
        down, sideways, idle = down + (up < -0.3), sideways + (abs(up) <= 0.3), idle + (rotor.best < 0.01)
        lateral, forward = lateral + abs(rotor.axis[1]), forward + rotor.axis[0]
        thrust, lift = thrust + rotor.thrust_n, lift + rotor.thrust_n * up
        settings, squares = settings + rotor.best, squares + rotor.best**2
        weakest, strongest = min(weakest, most_n), max(strongest, most_n)
        # The simulator ignores the motors' limits until it has a trim, so throttle beyond them is a risk.
        least_usable = min(least_usable, rotor.most_thrust_n / most_n)
        usable += rotor.most_thrust_n / most_n
        limits, currents = limits + rotor.max_current_a, currents + rotor.current_a
    count = len(rotors) + TINY
    at = _put(out, at, (down, sideways, idle, count - idle, lateral, forward / count, lift / (thrust + TINY)))
    at = _put(out, at, (settings / count, squares / count - (settings / count) ** 2, strongest / weakest))
    return _put(out, at, (least_usable, usable / count, limits / currents))


@helper
def _put_speeds(out: Floats, at: int, trims: Records, top: int) -> int:
    """Up to which speed each margin holds, and how far that is below the top speed."""
    for step in range(len(LEVELS)):
        count = near = cool = easy = even = 0.0
        for trim in trims:
            is_steady = trim.residual < 1 and trim.wing_load <= 1
            if trim.residual < RESIDUALS[step]:
                count, near = count + 1, trim.speed_mps
            if is_steady and trim.motor_load < LEVELS[step]:
                cool = trim.speed_mps
            if is_steady and trim.throttle < LEVELS[step]:
                easy = trim.speed_mps
            if is_steady and trim.lowest_setting > (1 - LEVELS[step]) / 2:
                even = trim.speed_mps
        at = _put(out, at, (count, top - near, cool, top - cool, top - easy, even, top - even))
    least, unbroken, jump = math.inf, 0.0, 0.0
    for speed in range(1, len(trims)):
        least = min(least, trims[speed].residual)
        if trims[speed].residual < 1 and trims[speed - 1].residual < 1:
            unbroken += unbroken == speed - 1
            jump = max(jump, abs(trims[speed].pitch_rad - trims[speed - 1].pitch_rad))
    return _put(
        out, at, (least, unbroken, top - unbroken, jump, trims[min(top + 1, len(trims) - 1)].residual)
    )


@kernel
def _describe(
    hover: Record,
    unlimited_hover: Record,
    rotors: Records,
    unlimited: Records,
    trims: Records,
    slowest: int,
    cruise: int,
    top: int,
    out: Floats,
) -> None:
    at = _put_trim(out, _put_trim(out, 0, hover), unlimited_hover)
    at = _put(out, at, (abs(hover.left_over[1]), abs(hover.left_over[3]), abs(hover.left_over[5])))
    at = _put_speeds(out, _put_rotors(out, at, hover, rotors, unlimited), trims, top)
    for speed in (slowest, cruise, top):
        at = _put_trim(out, at, trims[speed])
        at = _put(out, at, (float(speed), trims[speed].current_a / (hover.current_a + TINY)))
