"""What the correction sees of a design: its margins in hover and at speed, never its parts' names.

Margins carry over to motors, propellers and frames that the labelled designs lack. A fitted correction knows
each feature by its place in `FEATURE_NAMES`, so any change here needs a refit.
"""

import math
from typing import NamedTuple

import numpy as np

from agentchat.flight.compiled import Floats, Record, Records, helper, kernel
from agentchat.flight.forces import AXES, GRAVITY_MPS2
from agentchat.worlds.aircraftverse.envelope import Envelope, distance_m, is_steady

TINY = 1e-9
LEVELS = (0.6, 0.75, 0.9, 0.99)  # of a motor's limit, and of full throttle
RESIDUALS = (0.02, 1.0, 10.0, 100.0)  # one goes with each level
SIDEWAYS = 0.3  # a rotor with less than this share of its thrust upwards or downwards points sideways
IDLE_SETTING = 0.01

WHOLE = (
    "mass_kg", "rotors", "wings", "wing_area_per_kg", "unlimited_thrust_to_weight",
    "unlimited_over_limited_current", "distance_at_top_over_farthest",
)  # fmt: skip
OF_A_TRIM = (
    "residual", "throttle", "motor_load", "lowest_setting", "highest_setting", "pitch_rad", "restarts",
    "wing_load",
)  # fmt: skip


class OfRotors(NamedTuple):
    pointing_down: float
    pointing_sideways: float
    idle: float
    working: float
    lateral_tilt: float
    mean_forward_tilt: float
    lift_over_thrust: float
    mean_setting: float
    setting_variance: float
    strongest_over_weakest: float
    # The simulator ignores the motors' limits until it has a trim, so throttle beyond them is a risk.
    least_usable_thrust: float
    mean_usable_thrust: float
    limits_over_currents: float


class OfALevel(NamedTuple):
    """Up to which speed a margin holds, or how far that is below the top speed."""

    speeds_within_residual: float
    top_less_within_residual: float
    within_motor_load: float
    top_less_within_motor_load: float
    top_less_within_throttle: float
    no_rotor_idle: float
    top_less_no_rotor_idle: float


class OfTheSweep(NamedTuple):
    least_residual: float
    unbroken_from_hover: float
    top_less_unbroken: float
    largest_pitch_jump: float
    residual_past_top: float


FEATURE_NAMES = (
    *(f"authority {rank}" for rank in range(AXES)),
    *WHOLE,
    *(f"{trim} {name}" for trim in ("hover", "unlimited hover") for name in OF_A_TRIM),
    *(f"hover {axis} left over" for axis in ("sideways", "roll", "yaw")),
    *OfRotors._fields,
    *(f"level {level} {name}" for level in LEVELS for name in OfALevel._fields),
    *OfTheSweep._fields,
    *(
        f"{speed} {name}"
        for speed in ("slowest", "cruise", "top")
        for name in (*OF_A_TRIM, "speed_mps", "current_over_hover")
    ),
)


def features(envelope: Envelope) -> Floats:
    assembly, hover, unlimited = envelope.assembly, envelope.hovering, envelope.unlimited
    out, rotors = np.empty(len(FEATURE_NAMES)), hover.rotors
    wing_mm2 = sum(
        w.fields["span"] * (w.fields["chordInner"] + w.fields["chordOuter"]) for w in assembly.wings
    )
    # How firmly the rotors control the weakest axes. The simulator's solver stalls where that is little.
    slopes = rotors["slope"]
    out[:AXES] = np.linalg.eigvalsh(slopes.T @ slopes)
    mass_kg = assembly.mass_kg
    thrust_to_weight = unlimited.most_lift_n / (mass_kg * GRAVITY_MPS2)
    whole = (mass_kg, float(len(rotors)), float(len(assembly.wings)), wing_mm2 / mass_kg, thrust_to_weight)
    slowest, cruise, top = envelope.speeds[:3]
    _describe(
        whole,
        hover.trims,
        unlimited.trims,
        rotors,
        unlimited.rotors,
        envelope.trims,
        (slowest, cruise, top),
        envelope.aircraft.charge_as,
        out,
    )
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
def _of_rotors(hover: Record, rotors: Records, unlimited: Records) -> OfRotors:
    down = sideways = idle = lateral = forward = thrust = lift = settings = squares = 0.0
    weakest, strongest, least_usable, usable, limits, currents = math.inf, 0.0, 1.0, 0.0, 0.0, TINY
    for index in range(len(rotors)):
        rotor, most_n = rotors[index], unlimited[index].most_thrust_n + TINY
        up = rotor.axis[0] * math.sin(hover.pitch_rad) - rotor.axis[2] * math.cos(hover.pitch_rad)
        if up < -SIDEWAYS:
            down += 1
        elif up <= SIDEWAYS:
            sideways += 1
        if rotor.best < IDLE_SETTING:
            idle += 1
        lateral, forward = lateral + abs(rotor.axis[1]), forward + rotor.axis[0]
        thrust, lift = thrust + rotor.thrust_n, lift + rotor.thrust_n * up
        settings, squares = settings + rotor.best, squares + rotor.best**2
        weakest, strongest = min(weakest, most_n), max(strongest, most_n)
        least_usable = min(least_usable, rotor.most_thrust_n / most_n)
        usable += rotor.most_thrust_n / most_n
        limits, currents = limits + rotor.max_current_a, currents + rotor.current_a
    count = len(rotors) + TINY
    return OfRotors(
        pointing_down=down,
        pointing_sideways=sideways,
        idle=idle,
        working=count - idle,
        lateral_tilt=lateral,
        mean_forward_tilt=forward / count,
        lift_over_thrust=lift / (thrust + TINY),
        mean_setting=settings / count,
        setting_variance=squares / count - (settings / count) ** 2,
        strongest_over_weakest=strongest / weakest,
        least_usable_thrust=least_usable,
        mean_usable_thrust=usable / count,
        limits_over_currents=limits / currents,
    )


@helper
def _of_a_level(trims: Records, top: int, level: float, residual: float) -> OfALevel:
    count = by_residual = by_motor_load = by_throttle = none_idle = 0.0
    for trim in trims:
        if trim.residual < residual:
            count, by_residual = count + 1, trim.speed_mps
        if is_steady(trim) and trim.motor_load < level:
            by_motor_load = trim.speed_mps
        if is_steady(trim) and trim.throttle < level:
            by_throttle = trim.speed_mps
        if is_steady(trim) and trim.lowest_setting > (1 - level) / 2:
            none_idle = trim.speed_mps
    return OfALevel(
        speeds_within_residual=count,
        top_less_within_residual=top - by_residual,
        within_motor_load=by_motor_load,
        top_less_within_motor_load=top - by_motor_load,
        top_less_within_throttle=top - by_throttle,
        no_rotor_idle=none_idle,
        top_less_no_rotor_idle=top - none_idle,
    )


@helper
def _of_the_sweep(trims: Records, top: int) -> OfTheSweep:
    least, unbroken, jump = math.inf, 0.0, 0.0
    for speed in range(1, len(trims)):
        least = min(least, trims[speed].residual)
        if trims[speed].residual < 1 and trims[speed - 1].residual < 1:
            if unbroken == speed - 1:
                unbroken += 1
            jump = max(jump, abs(trims[speed].pitch_rad - trims[speed - 1].pitch_rad))
    return OfTheSweep(
        least_residual=least,
        unbroken_from_hover=unbroken,
        top_less_unbroken=top - unbroken,
        largest_pitch_jump=jump,
        residual_past_top=trims[min(top + 1, len(trims) - 1)].residual,
    )


@kernel
def _describe(
    whole: tuple[float, ...],
    hovers: Records,
    unlimited_hovers: Records,
    rotors: Records,
    unlimited: Records,
    trims: Records,
    speeds: tuple[int, int, int],
    charge_as: float,
    out: Floats,
) -> None:
    hover, unlimited_hover, (_, cruise, top) = hovers[0], unlimited_hovers[0], speeds
    at_top = distance_m(trims[top], charge_as) / (distance_m(trims[cruise], charge_as) + TINY)
    at = _put(out, AXES, whole)
    at = _put(out, at, (unlimited_hover.current_a / (hover.current_a + TINY), at_top))
    at = _put_trim(out, at, hover)
    at = _put_trim(out, at, unlimited_hover)
    at = _put(out, at, (abs(hover.left_over[1]), abs(hover.left_over[3]), abs(hover.left_over[5])))
    at = _put(out, at, _of_rotors(hover, rotors, unlimited))
    for step in range(len(LEVELS)):
        at = _put(out, at, _of_a_level(trims, top, LEVELS[step], RESIDUALS[step]))
    at = _put(out, at, _of_the_sweep(trims, top))
    for speed in speeds:
        at = _put_trim(out, at, trims[speed])
        at = _put(out, at, (float(speed), trims[speed].current_a / (hover.current_a + TINY)))
