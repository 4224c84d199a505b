"""Rough figures for every motor, propeller and battery together, to tell the search what is worth checking.

These assume that all rotors share the weight equally. Nothing here is ever shown as a design's figure.
"""

import math
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from agentchat.design.fuselage import fitted_body
from agentchat.flight.forces import GRAVITY_MPS2
from agentchat.parts.records import BATTERIES, CATALOGUE, aircraftverse_numbers
from agentchat.worlds.aircraftverse.aircraft import SEA_LEVEL_DENSITY, USABLE_CHARGE
from agentchat.worlds.aircraftverse.components import SHAFT_PLAY_MM
from agentchat.worlds.aircraftverse.core import fuselage_mass_kg
from agentchat.worlds.aircraftverse.forces import CONTROLLER_EFFICIENCY, TOP_SPEED_MPS
from agentchat.worlds.aircraftverse.propellers import static_coefficients

DRAG_AREA_M2 = 0.09
TYPICAL_MOTOR_KG = 0.12
KEPT_AT_LEAST = 200  # the least overloaded, where hardly any would hover


class Airframe(NamedTuple):
    rotors: int
    mass_kg: float  # without motors, propellers, batteries and fuselage; with the payload
    tube_kg_per_mm: float  # more for each mm of propeller diameter
    span_per_diameter: float
    batteries: int


class Powertrains(NamedTuple):
    """One entry in each array for every combination that could hover."""

    choices: dict[str, np.ndarray]  # kind -> index into the names asked for
    figures: dict[str, np.ndarray]
    traits: dict[str, np.ndarray]


@cache
def body_mass_kg(battery: str) -> float:
    size = fitted_body(battery)["fuselage"]
    return fuselage_mass_kg(
        size["length"], size["horzDiameter"] / 2, size["vertDiameter"] / 2, size["floorHeight"]
    )


@lru_cache(maxsize=6)
def estimate(
    airframe: Airframe, motors: tuple[str, ...], propellers: tuple[str, ...], batteries: tuple[str, ...]
) -> Powertrains:
    motor, propeller, battery = (
        _columns("motor", motors),
        _columns("propeller", propellers),
        _columns("battery", batteries),
    )
    rotors, diameter_m = airframe.rotors, propeller["diameter_mm"][:, None] / 1000

    # By propeller and battery. The coefficients barely change with the motor's mass.
    frame_kg = (
        airframe.mass_kg + rotors * propeller["mass_kg"] + airframe.tube_kg_per_mm * propeller["diameter_mm"]
    )
    packs_kg = [body_mass_kg(name) + airframe.batteries * BATTERIES[name].mass_kg for name in batteries]
    unpowered_kg = frame_kg[:, None] + np.array(packs_kg, np.float32)
    typical_n = (unpowered_kg / rotors + TYPICAL_MOTOR_KG) * GRAVITY_MPS2
    ct = cp = np.full_like(typical_n, 0.1)
    for _ in range(2):
        rpm = 60 * np.sqrt(typical_n / (ct * SEA_LEVEL_DENSITY * diameter_m**4))
        ct, cp = (
            np.maximum(c, 1e-3, dtype=np.float32)
            for c in static_coefficients(np.array(propellers)[:, None], rpm)
        )
    n_per_rps2, nm_per_n = ct * SEA_LEVEL_DENSITY * diameter_m**4, cp / ct * diameter_m / (2 * math.pi)

    # By motor, propeller and battery.
    m = {name: column[:, None, None] for name, column in motor.items()}
    thrust_n = (unpowered_kg / rotors + m["mass_kg"]) * GRAVITY_MPS2
    current_a = thrust_n * nm_per_n / m["kt_nm_per_a"] + m["idle_current_a"]
    back_v = np.sqrt(thrust_n / n_per_rps2) * (60 / m["kv_rpm_per_v"])
    limit_a = np.minimum(m["max_current_a"], m["max_power_w"] / battery["voltage_v"])
    rated_a = battery["capacity_mah"] / 1000 * battery["discharge_rating_c"]
    throttle = (back_v + current_a * m["resistance_ohm"]) / battery["voltage_v"]
    overload = np.maximum(
        throttle / 0.9, current_a / np.minimum(limit_a, rated_a * (CONTROLLER_EFFICIENCY / rotors))
    )
    overload += 100 * (
        m["shaft_diameter_mm"] > propeller["shaft_diameter_mm"][:, None] + SHAFT_PLAY_MM
    ).astype(np.float32)
    overload += 100 * (m["max_cells"] < battery["cells"]).astype(np.float32)
    kept = np.flatnonzero(overload < 1)
    if len(kept) < KEPT_AT_LEAST:
        kept = np.argsort(overload, axis=None, kind="stable")[:KEPT_AT_LEAST]
    i, j, k = np.unravel_index(kept, overload.shape)

    # By kept combination.
    thrust_n, current_a, back_v, throttle = (x.ravel()[kept] for x in (thrust_n, current_a, back_v, throttle))
    idle_a, ohm, limit_a = motor["idle_current_a"][i], motor["resistance_ohm"][i], limit_a[i, 0, k]
    drop_v, spare_v = (current_a - idle_a) * ohm, battery["voltage_v"][k] - idle_a * ohm
    speed_up = (np.sqrt(back_v**2 + 4 * drop_v * spare_v) - back_v) / (2 * drop_v)
    lift = np.maximum(np.minimum(speed_up**2, (limit_a - idle_a) / (current_a - idle_a)), 1.01)  # over weight
    mass_kg, battery_a = thrust_n * (rotors / GRAVITY_MPS2), current_a * (rotors / CONTROLLER_EFFICIENCY)
    hover_s = USABLE_CHARGE * 3.6 * battery["capacity_mah"][k] / battery_a
    # Top speed is held back both by drag and by the propellers running out of pitch.
    drag_mps2 = 2 * rotors * thrust_n / (SEA_LEVEL_DENSITY * DRAG_AREA_M2)
    pitch_mps = 1.5 * back_v * speed_up * motor["kv_rpm_per_v"][i] / 60 * propeller["pitch_mm"][j] / 1000
    speed_mps = np.minimum((1 / (drag_mps2 * np.sqrt(lift**2 - 1)) + 1 / pitch_mps**2) ** -0.5, TOP_SPEED_MPS)
    figures = {
        "hover_time_s": hover_s,
        "max_speed_mps": speed_mps,
        "max_distance_m": 0.7 * hover_s * (1 / drag_mps2 + 1 / speed_mps**2) ** -0.5,
        "mass_kg": mass_kg,
        "span_mm": airframe.span_per_diameter * propeller["diameter_mm"][j],
        "hover_throttle": throttle,
        "max_payload_kg": mass_kg * (lift - 1),
        "battery_load": battery_a / rated_a[k],
        "motor_load": current_a / limit_a,
    }
    traits = {
        "pitch_ratio": (propeller["pitch_mm"] / propeller["diameter_mm"])[j],
        "least_cells": motor["min_cells"][i],
        "cells": battery["cells"][k],
    }
    return Powertrains({"motor": i, "propeller": j, "battery": k}, figures, traits)


def _columns(kind: str, names: tuple[str, ...]) -> dict[str, np.ndarray]:
    parts = [CATALOGUE[kind][name] for name in names]
    return {field: np.array([getattr(part, field) for part in parts], np.float32) for field in aircraftverse_numbers(parts[0])}
