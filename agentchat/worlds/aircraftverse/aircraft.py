"""An assembly in the air: builds its effectors and asks the solver to trim it."""

import math
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from agentchat.design.conditions import SEA_LEVEL_DENSITY
from agentchat.flight.assembly import Assembly
from agentchat.flight.compiled import Floats, Records, kernel
from agentchat.flight.forces import BODY, MOUNTING, ROTOR, SURFACE, masses_of, weigh
from agentchat.flight.lazy import lazy
from agentchat.flight.placement import Wing
from agentchat.flight.trim import TRIM
from agentchat.parts.catalogue import AIRFOILS
from agentchat.parts.records import Motor, Propeller
from agentchat.worlds.aircraftverse.constants import Constants
from agentchat.worlds.aircraftverse.drag import drag_sums
from agentchat.worlds.aircraftverse.forces import (
    CEILINGS,
    EFFECTOR,
    TOP_SPEED_MPS,
    draw_at_best,
    find_ceilings,
    lift_limits,
    trim_each,
)
from agentchat.worlds.aircraftverse.propellers import ADVANCE_STEPS, Curves, load_curves

USABLE_CHARGE = 0.8
LEAST_CURRENT_A = 1e-3

_UNTRIMMED_SPEEDS = b"".join(TRIM.pack(speed_mps=speed) for speed in range(TOP_SPEED_MPS + 1))
_PITCHES_RAD = np.radians(np.arange(-90, 91, 3))
_SINES, _COSINES = np.sin(_PITCHES_RAD), np.cos(_PITCHES_RAD)
_STILL_BODY = EFFECTOR.pack(kind=BODY)  # in still air neither drag nor wings matter


@lru_cache(maxsize=4096)
def _rotor_row(motor: Motor, propeller: Propeller, battery_v: float, density: float, curves: Curves) -> bytes:
    """An effector without its mounting."""
    rows = curves.rows_for(propeller)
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
    find_ceilings(rotors, curves.grid, np.empty(CEILINGS + 1))
    return rotors.tobytes()[MOUNTING.size :]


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


@kernel
def _most_lift_n(effectors: Records) -> float:
    most_n = 0.0
    for step in range(len(_SINES)):
        lift_n = 0.0
        for rotor in effectors:
            upwards = rotor.axis[0] * _SINES[step] - rotor.axis[2] * _COSINES[step]
            lift_n += rotor.most_thrust_n * max(upwards, 0.0)
        most_n = max(most_n, lift_n)
    return most_n


class Hover:
    def __init__(self, trims: Records, effectors: Records) -> None:
        self.trims = trims  # of one row: a kernel takes an array much faster than a lone record
        self.trim: Any = trims[0]
        self.effectors = effectors  # the body, then the rotors, as they are in that trim

    @property
    def rotors(self) -> Records:
        return self.effectors[1:]

    @lazy
    def most_lift_n(self) -> float:
        """All the thrust that can point upwards at once, at the best pitch."""
        return _most_lift_n(self.effectors)


class Aircraft:
    def __init__(self, assembly: Assembly, folder: Path, density: float = SEA_LEVEL_DENSITY) -> None:
        curves = load_curves(folder)
        self.assembly, self.density, self.curves = assembly, density, curves.grid
        # A second battery adds no capacity in the simulator.
        self.charge_as = USABLE_CHARGE * assembly.battery.capacity_mah * 3.6
        rows: list[bytes] = []
        latest, row = None, b""
        for rotor in assembly.rotors:
            if (rotor.motor, rotor.propeller) != latest:  # quicker than a look in the cache
                latest = (rotor.motor, rotor.propeller)
                row = _rotor_row(*latest, assembly.battery.voltage_v, density, curves)
            rows += (MOUNTING.pack(*rotor.position_mm, *rotor.thrust_axis, rotor.spin), row)
        self._rotor_rows = b"".join(rows)

    @lazy
    def drag_sums(self) -> np.ndarray:
        return drag_sums(self.assembly.pieces)

    def weighed(self, masses: Floats) -> Records:
        """The effectors of a hover, not yet trimmed."""
        effectors = EFFECTOR.join([_STILL_BODY, self._rotor_rows])
        weigh(effectors, masses)
        return effectors

    def trimmed(self, effectors: Records) -> Hover:
        trims = TRIM.zeros(1)
        trim_each(effectors, self.curves, trims)
        return Hover(trims, effectors)

    def hover(self, pieces: Records | None = None) -> Hover:
        """As it is assembled, or with its masses as in `pieces`."""
        return self.trimmed(self.weighed(self.assembly.masses if pieces is None else masses_of(pieces)))

    def unlimited_hover(self) -> Hover:
        """With motors that cannot burn out, to show what a hover would need."""
        effectors = self.weighed(self.assembly.masses)
        lift_limits(effectors, self.curves)
        return self.trimmed(effectors)

    def flat_out(self) -> Hover:
        """With every rotor at its most thrust, and nothing balanced."""
        effectors, trims = EFFECTOR.join([_STILL_BODY, self._rotor_rows]), TRIM.zeros(1)
        effectors["best"] = 1.0
        draw_at_best(effectors, self.curves, trims)
        return Hover(trims, effectors)

    def sweep(self, constants: Constants) -> Records:
        """A `TRIM` record for each whole speed."""
        areas_m2, centre_mm = constants.body_drag(self.drag_sums)
        body = EFFECTOR.pack(kind=BODY, density=self.density, drag_area_m2=areas_m2, position_mm=centre_mm)
        wings = [_wing_row(wing, self.density, constants) for wing in self.assembly.wings]
        effectors = EFFECTOR.join([body, self._rotor_rows, *wings])
        trims = TRIM.join([_UNTRIMMED_SPEEDS])
        weigh(effectors, self.assembly.masses)
        trim_each(effectors, self.curves, trims)
        return trims

    def flight_time_s(self, current_a: float) -> float:
        return self.charge_as / max(current_a, LEAST_CURRENT_A)
