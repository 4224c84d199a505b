"""An assembly in the air: builds its effectors and asks the solver to trim it."""

import math
import struct
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from agentchat.design.conditions import SEA_LEVEL_DENSITY
from agentchat.flight.assembly import Assembly
from agentchat.flight.compiled import Records
from agentchat.flight.forces import BODY, ROTOR, SURFACE, weigh
from agentchat.flight.placement import Wing
from agentchat.flight.trim import TRIM, WORK
from agentchat.parts.records import AIRFOILS, Motor, Propeller
from agentchat.worlds.aircraftverse.constants import Constants
from agentchat.worlds.aircraftverse.core import CARGO_KG
from agentchat.worlds.aircraftverse.drag import SUMS_SHAPE, sum_drag
from agentchat.worlds.aircraftverse.forces import (
    EFFECTOR,
    TOP_SPEED_MPS,
    find_ceilings,
    scale_hover,
    trim_each,
)
from agentchat.worlds.aircraftverse.propellers import ADVANCE_STEPS, load_curves

USABLE_CHARGE = 0.8
ALL_SPEEDS_MPS = np.arange(TOP_SPEED_MPS + 1)

_PITCHES_RAD = np.radians(np.arange(-90, 91, 3))
_UP_BY_PITCH = np.array([np.sin(_PITCHES_RAD), 0 * _PITCHES_RAD, -np.cos(_PITCHES_RAD)])
_mounting = struct.Struct("7d")  # an effector's position, axis and spin


@lru_cache(maxsize=4096)
def _rotor_row(
    motor: Motor, propeller: Propeller, battery_v: float, density: float, overload: float, folder: Path
) -> bytes:
    """An effector without its mounting."""
    curves = load_curves(folder)
    rows = curves.rows[propeller.name]
    row = EFFECTOR.pack(
        kind=ROTOR,
        density=density,
        diameter_m=propeller.diameter_mm / 1000,
        first_row=rows.first,
        last_row=rows.last,
        advance_step=rows.zero_thrust_advance / ADVANCE_STEPS,
        volts_per_rps=60 / motor.kv_rpm_per_v,
        amps_per_nm=1 / motor.kt_nm_per_a,
        resistance_ohm=motor.resistance_ohm,
        idle_current_a=motor.idle_current_a,
        # The simulator reckons a motor's power at the battery's full voltage, whatever the throttle.
        max_current_a=min(motor.max_current_a, motor.max_power_w / battery_v),
        battery_v=battery_v,
    )
    rotors = EFFECTOR.join([row])
    find_ceilings(rotors, curves.grid, overload)
    return rotors.tobytes()[_mounting.size :]


def _wing_row(wing: Wing, density: float, constants: Constants) -> bytes:
    """The simulator knows a wing either as level with an incidence, or as rolled about x with none."""
    fields, (x, y, z) = wing.fields, wing.normal
    airfoil, fitted = AIRFOILS[fields["nacaProfile"]], constants.values
    chord_mm = (fields["chordInner"] + fields["chordOuter"]) / 2
    if abs(x) < abs(y) - 1e-6:
        incidence_rad, normal = 0.0, (0.0, y / math.hypot(y, z), -z / math.hypot(y, z))
    else:
        incidence_rad, normal = -math.atan2(x, abs(z)), (0.0, 0.0, 1.0)
    return EFFECTOR.pack(
        kind=SURFACE,
        density=density,
        position_mm=wing.position_mm,
        axis=normal,
        area_m2=fields["span"] * chord_mm * 1e-6,
        lift_slope=math.degrees(airfoil.lift_slope_per_deg) * fitted["lift slope"],
        cl_zero=-airfoil.lift_slope_per_deg * airfoil.zero_lift_angle_deg * fitted["camber"],
        cl_max=airfoil.cl_max,
        cd_zero=airfoil.cd0 * fitted["profile drag"],
        induced_drag=chord_mm / (math.pi * fitted["span efficiency"] * fields["span"]),
        incidence_rad=incidence_rad,
        control_rad=math.radians(
            fitted["aileron deg"] * fields["aileronBias"] + fitted["flap deg"] * fields["flapBias"]
        ),
        max_load_n=fields["load"],
    )


class Aircraft:
    """`overload` lets the motors draw that many times their limits, to show what a design would need."""

    def __init__(
        self, assembly: Assembly, folder: Path, density: float = SEA_LEVEL_DENSITY, overload: float = 1.0
    ) -> None:
        self.assembly, self.folder, self.density = assembly, folder, density
        self._curves = load_curves(folder).grid
        self._scratch = WORK.zeros(1)
        battery_v = assembly.battery.voltage_v
        self._rotor_rows = [
            _mounting.pack(*rotor.position_mm, *rotor.thrust_axis, rotor.spin)
            + _rotor_row(rotor.motor, rotor.propeller, battery_v, density, overload, folder)
            for rotor in assembly.rotors
        ]

    @cached_property
    def _drag_sums(self) -> np.ndarray:
        pieces, sums = self.assembly.pieces, np.zeros(SUMS_SHAPE)
        sum_drag(pieces[pieces["drags"] > 0], sums)
        return sums

    @cached_property
    def _hover_effectors(self) -> Records:
        """In still air neither drag nor wings matter."""
        return EFFECTOR.join([EFFECTOR.pack(kind=BODY), *self._rotor_rows])

    def _trim(self, effectors: Records, trims: Records) -> Records:
        weigh(effectors, self.assembly.pieces)
        trim_each(effectors, self._curves, trims, self._scratch)
        return trims

    def hover(self, payload_kg: float | None = None) -> Any:
        """One `TRIM` record, with the assembly's own payload or with another."""
        if payload_kg is None:
            return self._trim(self._hover_effectors, TRIM.zeros(1))[0]
        masses_kg, cargo = self.assembly.pieces["mass_kg"], self.assembly.placement.cargo_piece
        masses_kg[cargo] = CARGO_KG + payload_kg
        trim = self.hover()
        masses_kg[cargo] = CARGO_KG + self.assembly.payload_kg
        return trim

    def scaled_hover(self, density: float) -> tuple[float, bool]:
        """The time that its trim with no payload gives with its payload in other air, and whether it can."""
        self.hover(0.0)
        weight = self.assembly.mass_kg / (self.assembly.mass_kg - self.assembly.payload_kg)
        current_a, thinning, is_within = scale_hover(
            self.rotors, self._curves, weight, density / self.density
        )
        return float(self.flight_time_s(current_a)) / thinning, is_within

    @property
    def rotors(self) -> Records:
        """Their `current_a` and `thrust_n` are those of the latest hover."""
        return self._hover_effectors[1:]

    def most_lift_n(self) -> float:
        """All the thrust that can point upwards at once, at the best pitch."""
        rotors = self.rotors
        upwards = np.maximum(rotors["axis"] @ _UP_BY_PITCH, 0)
        return float((rotors["most_thrust_n"] @ upwards).max())

    def sweep(self, constants: Constants, speeds_mps: Any = ALL_SPEEDS_MPS) -> Records:
        """A `TRIM` record for each speed."""
        areas_m2, centre_mm = constants.body_drag(self._drag_sums)
        body = EFFECTOR.pack(kind=BODY, density=self.density, drag_area_m2=areas_m2, position_mm=centre_mm)
        wings = [_wing_row(wing, self.density, constants) for wing in self.assembly.wings]
        trims = TRIM.zeros(len(speeds_mps))
        trims["speed_mps"] = speeds_mps
        return self._trim(EFFECTOR.join([body, *self._rotor_rows, *wings]), trims)

    def flight_time_s(self, current_a: Any) -> Any:
        """A second battery adds no capacity in the simulator."""
        return USABLE_CHARGE * self.assembly.battery.capacity_mah * 3.6 / np.maximum(current_a, 1e-3)
