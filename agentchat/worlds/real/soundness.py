"""What a sound real design stays within."""

import math
from typing import TYPE_CHECKING

from agentchat.flight.result import Limit
from agentchat.parts.records import Part
from agentchat.worlds.real.arms import LEAST_SPACING
from agentchat.worlds.real.built import RealAssembly
from agentchat.worlds.real.quadplane import SPAR_SHARE, QuadplaneAssembly

if TYPE_CHECKING:
    from agentchat.worlds.real.evaluation import RealFlight

STEERING_MARGIN = 1.15  # with less thrust than this over its weight, it lifts off but cannot be flown
LEAST_THRUST_TO_WEIGHT = 1.4
USUAL_THRUST_TO_WEIGHT = 1.8  # what proposals have, unless the user asks for less
MOST_TIP_MACH = 0.6
MOST_HOVER_W_PER_KG = 2500.0  # of a motor's own mass; beyond it, no maker's rating is believable
LEAST_BODY_SHARE = 0.13  # of the take-off mass: frame, wiring and electronics
MOST_ASPECT_RATIO = 14.0


def limits_of(flight: "RealFlight") -> dict[str, Limit]:
    limits = _power_limits(flight)
    if isinstance(flight.assembly, RealAssembly):
        limits |= _body_limits(flight.assembly)
    if isinstance(flight.assembly, QuadplaneAssembly):
        limits |= _wing_limits(flight, flight.assembly)
    return limits


def is_known(part: Part, column: str) -> bool:
    """False for our own estimate of someone's part, which is no ground to fault their build."""
    return part.source in ("named", "standard") or column not in part.assumed


def _power_limits(flight: "RealFlight") -> dict[str, Limit]:
    aircraft, battery, cruise = flight.aircraft, flight.assembly.battery, flight.cruise
    current_a, motor_load, tip_mps, w_per_kg = flight.hover_current_a, flight.hover_motor_load, 0.0, 0.0
    if cruise is not None:
        current_a = max(current_a, cruise["current_a"])
        motor_load = max(motor_load, cruise["motor_load"])
    if flight.hovers:
        rotors = aircraft.hover_rotors
        tip_mps = math.pi * float((rotors["rps"] * rotors["diameter_m"]).max())
        powers_w = zip(rotors["power_w"].tolist(), aircraft.lifters, strict=True)
        w_per_kg = max(power_w / rotor.motor.mass_kg for power_w, rotor in powers_w)
        in_wind = max(flight.hover_power_w / float(aircraft.hover["power_w"]), 1.0)
        tip_mps, w_per_kg = tip_mps * in_wind ** (1 / 3), w_per_kg * in_wind
    rated = [rotor.motor.max_cells for rotor in flight.assembly.rotors if is_known(rotor.motor, "max_cells")]
    return {
        "thrust": Limit(
            "the least thrust to weight",
            LEAST_THRUST_TO_WEIGHT / max(flight.thrust_to_weight, 1e-3),
            f"its thrust is under {LEAST_THRUST_TO_WEIGHT} times its weight",
        ),
        "battery": Limit(
            "the battery's current rating",
            float(current_a) / aircraft.pack.max_current_a,
            "its battery is over its rating",
        ),
        "cells": Limit(
            "the motors' cell count",
            battery.cells / min(rated, default=math.inf),
            "its battery has too many cells for a motor",
        ),
        "motor": Limit("the motors' current rating", float(motor_load), "a motor is over its rating"),
        "heat": Limit(
            "the motors' cooling", w_per_kg / MOST_HOVER_W_PER_KG, "its motors would run too hot in a hover"
        ),
        "tips": Limit(
            "the propellers' tip speed",
            tip_mps / flight.conditions.sound_speed_mps / MOST_TIP_MACH,
            f"its propeller tips pass Mach {MOST_TIP_MACH} in a hover",
        ),
    }


def _body_limits(assembly: RealAssembly) -> dict[str, Limit]:
    body_kg = assembly.estimated_body_kg + max(assembly.extra_kg, 0.0)
    controller_load = max((fitting.controller.load for fitting in assembly.outfit.fittings), default=0.0)
    limits = {
        "frame": Limit(
            "the load on the frame",
            LEAST_BODY_SHARE * assembly.mass_kg / body_kg,
            "it is too heavy for a frame of its size",
        )
    }
    # These are chosen to suit, so they are a limit only where nothing on sale will do.
    if assembly.tube.load > 1:
        limits["arms"] = Limit("the arms' strength", assembly.tube.load, "no standard tube holds its arms")
    if controller_load > 1:
        limits["ESCs"] = Limit("the ESCs' rating", controller_load, "no standard ESC takes its full current")
    uppers = [rotor for rotor in assembly.rotors if rotor.side in ("single", "upper")]
    if uppers:
        spacing_mm = min(math.dist(uppers[0].position_mm, other.position_mm) for other in uppers[1:])
        limits["gaps"] = Limit(
            "the gaps between the discs",
            LEAST_SPACING * uppers[0].propeller.diameter_mm / spacing_mm,
            "its propellers have no clear gap between them",
        )
    return limits


def _wing_limits(flight: "RealFlight", assembly: QuadplaneAssembly) -> dict[str, Limit]:
    frame = assembly.airframe
    cruise_throttle = (
        float(flight.cruise["throttle"]) if flight.cruise is not None and flight.is_on_wing else 2.0
    )
    return {
        "pusher": Limit(
            "the pusher's throttle in cruise", cruise_throttle / 0.9, "it cannot cruise on its wing"
        ),
        "spar": Limit(
            "the room for the wing's spar",
            max(
                frame.spar.outer_mm / (SPAR_SHARE * frame.thickness_mm),
                frame.spar.load if frame.spar.load > 1 else 0,
            ),
            "its wing is too thin for the spar that it needs",
        ),
        "slenderness": Limit(
            "the wing's slenderness",
            frame.span_mm / frame.chord_mm / MOST_ASPECT_RATIO,
            "its wing is too slender to stay stiff",
        ),
    }
