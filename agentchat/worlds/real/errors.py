"""How far off a real design's figures may be. Each error is the standard deviation of a logarithm."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from agentchat.flight.assembly import Assembly
from agentchat.parts.records import Part
from agentchat.worlds.real.aircraft import Aircraft
from agentchat.worlds.real.built import RealAssembly
from agentchat.worlds.real.fit import Z_80

# The fit measures the errors of power and thrust. These others are judged, from how products on sale scatter.
BODY_MASS_ERROR = 0.2
PART_MASS_ERROR = 0.12
CAPACITY_ERROR = 0.04
GUESSED_CAPACITY_ERROR = 0.35
GUESSED_DIAMETER_ERROR = 0.2
COAXIAL_ERROR = 0.06
FORWARD_FLIGHT_ERROR = 0.13


class Errors(NamedTuple):
    mass: float
    lift: float  # thrust over weight
    power: float
    time: float

    def intervals(self, scores: Mapping[str, float]) -> dict[str, tuple[float, float]]:
        distance = math.hypot(self.time, FORWARD_FLIGHT_ERROR)
        errors = {
            "hover_time_s": self.time,
            "max_speed_mps": math.hypot(self.lift / 2, FORWARD_FLIGHT_ERROR),
            "max_distance_m": distance,
            "radius_m": distance,
            "mass_kg": self.mass,
            "thrust_to_weight": self.lift,
            "hover_power_w": self.power,
            "hover_current_a": self.power,
        }
        factors = {name: math.exp(Z_80 * error) for name, error in errors.items() if error and scores[name]}
        return {name: (scores[name] / factor, scores[name] * factor) for name, factor in factors.items()}


def errors_of(aircraft: Aircraft) -> Errors:
    fit, assembly = aircraft.fit, aircraft.assembly
    mass = _mass_error_kg(assembly) / assembly.mass_kg
    if not aircraft.lifters:
        return Errors(mass, lift=1.0, power=1.0, time=1.0)
    _, motor, propeller, _, _, side, _ = aircraft.lifters[0]
    layout = math.hypot(
        COAXIAL_ERROR if side == "upper" else 0.0,
        GUESSED_DIAMETER_ERROR if "diameter_mm" in propeller.assumed else 0.0,
    )
    power = math.hypot(fit.power_error(motor, propeller), fit.errors.airframe, layout, 1.5 * mass)
    capacity = (
        GUESSED_CAPACITY_ERROR if {"capacity_mah", "cells"} & {*assembly.battery.assumed} else CAPACITY_ERROR
    )
    lift = math.hypot(fit.thrust_error(motor, propeller), layout, mass)
    return Errors(mass, lift, power, time=math.hypot(power, capacity))


def _mass_error_kg(assembly: Assembly) -> float:
    if not isinstance(assembly, RealAssembly) or assembly.extra_kg:  # AircraftVerse's drawing, or weighed
        return 0.0
    counted: list[tuple[Part, int]] = [(assembly.battery, assembly.battery_count)]
    for fitting in assembly.outfit.fittings:
        counted += [(fitting.motor, fitting.number), (fitting.propeller, fitting.number)]
    parts_kg = [
        PART_MASS_ERROR * part.mass_kg * count for part, count in counted if "mass_kg" in part.assumed
    ]
    return math.hypot(BODY_MASS_ERROR * assembly.estimated_body_kg, *parts_kg)
