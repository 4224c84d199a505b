"""An assembly in real air: its hover, and its level flight at each speed."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from agentchat.design.conditions import Conditions
from agentchat.flight.assembly import Assembly
from agentchat.flight.compiled import Floats, Records, copied
from agentchat.flight.forces import BODY, GRAVITY_MPS2, MOUNTING, ROTOR, SURFACE, weigh
from agentchat.flight.lazy import lazy
from agentchat.flight.placement import Rotor, Wing
from agentchat.flight.trim import TRIM
from agentchat.parts.catalogue import AIRFOILS
from agentchat.worlds.real import trims
from agentchat.worlds.real.drive import Drive, drive_for
from agentchat.worlds.real.fit import Fit
from agentchat.worlds.real.pack import pack_for
from agentchat.worlds.real.quadplane import QuadplaneAssembly
from agentchat.worlds.real.sizing import avionics_w
from agentchat.worlds.real.trims import EFFECTOR, SUPPLY
from agentchat.worlds.real.wing import STALL_MARGIN, Polar, cruise_polar, stall_speed_mps, wing_polar

COAXIAL_SHARE = 0.85  # of the thrust of two free rotors, at the same power
PUSHER_SHARE = 0.95  # it works in the tail's wake
SPEEDS_MPS = np.arange(91.0)
CONTROL_RAD = math.radians(10)


class Speeds(NamedTuple):
    """Level flight at whole airspeeds, all within reach."""

    trims: Records
    times_s: Floats
    top_mps: float  # a little over the last row's


@lru_cache(maxsize=4096)
def _rotor_row(drive: Drive, density: float, open_circuit_v: float, source_ohm: float, share: float) -> bytes:
    """An effector without its mounting."""
    rotors = EFFECTOR.join(
        [EFFECTOR.pack(kind=ROTOR, density=density, useful_share=share, **drive._asdict())]
    )
    trims.find_full_thrust(rotors, open_circuit_v, source_ohm)
    return rotors.tobytes()[MOUNTING.size :]


def _wing_row(wing: Wing, density: float) -> bytes:
    """One of AircraftVerse's panels, each a small wing of its own."""
    fields, (x, y, z) = wing.fields, wing.normal
    chord_mm = (fields["chordInner"] + fields["chordOuter"]) / 2
    polar = wing_polar(AIRFOILS[fields["nacaProfile"]], fields["span"], chord_mm)
    upright = math.hypot(y, z) + 1e-9
    return EFFECTOR.pack(
        kind=SURFACE,
        density=density,
        position_mm=wing.position_mm,
        axis=(0.0, math.copysign(1, z) * y / upright, abs(z) / upright),
        incidence_rad=-math.atan2(x, upright),
        area_m2=polar.area_m2,
        lift_slope=polar.lift_slope,
        cl_zero=polar.cl_zero,
        cl_max=polar.cl_max,
        cd_zero=polar.cd_zero,
        induced_drag=polar.induced,
        control_rad=CONTROL_RAD,
        max_load_n=fields["load"],
    )


class Aircraft:
    """Each value is worked out when it is first asked for."""

    def __init__(self, assembly: Assembly, conditions: Conditions, fit: Fit) -> None:
        self.assembly, self.conditions, self.fit = assembly, conditions, fit
        self.lifters = [rotor for rotor in assembly.rotors if rotor.side != "pusher"]
        self.pack = pack_for(assembly.battery, assembly.battery_count, conditions.air_temperature_c)
        self.weight_n = assembly.mass_kg * GRAVITY_MPS2
        self._supply = SUPPLY.join(
            [
                SUPPLY.pack(
                    avionics_w=avionics_w(assembly.wheelbase_mm),
                    reserve=conditions.reserve,
                    **self.pack._asdict(),
                )
            ]
        )[0]
        body = EFFECTOR.pack(kind=BODY, density=conditions.density)
        self._effectors = EFFECTOR.join([body, *map(self._row, self.lifters)])
        if self.is_tricopter:  # its tail motor tilts to hold the heading
            self._effectors["nm_per_n"] = 0
        weigh(self._effectors, assembly.masses)

    def _row(self, rotor: Rotor) -> bytes:
        if rotor.side == "pusher":
            share, sharing = PUSHER_SHARE, 1
        else:
            share, sharing = self._paired_share(rotor) / self.fit.airframe_loss, len(self.lifters)
        drive = drive_for(rotor.motor, rotor.propeller, self.fit)
        source_ohm = self.pack.resistance_ohm * sharing
        row = _rotor_row(drive, self.conditions.density, self.pack.open_circuit_v, source_ohm, share)
        return MOUNTING.pack(*rotor.position_mm, *rotor.thrust_axis, rotor.spin) + row

    @staticmethod
    def _paired_share(rotor: Rotor) -> float:
        return COAXIAL_SHARE if rotor.side in ("upper", "lower") else 1.0

    @property
    def is_tricopter(self) -> bool:
        return len(self.lifters) == 3

    @lazy
    def thrust_to_weight(self) -> float:
        rotors = self._effectors[1:]
        return (
            float(rotors["full_thrust_n"] @ rotors["useful_share"]) * self.fit.airframe_loss / self.weight_n
        )

    @lazy
    def _hovering(self) -> tuple[Any, float, Records]:
        effectors, hover, times_s = copied(self._effectors), TRIM.zeros(1), np.zeros(1)
        trims.trim_speeds(effectors, self._supply, self.assembly.mass_kg, hover, times_s)
        return hover[0], float(times_s[0]), effectors

    @property
    def hover(self) -> Any:
        """The `TRIM` record in calm air, even if it takes more than the motors have."""
        return self._hovering[0]

    @property
    def calm_hover_time_s(self) -> float:
        return self._hovering[1]

    @property
    def hover_rotors(self) -> Records:
        return self._hovering[2][1:]

    @lazy
    def thrust_margin(self) -> float:
        """How many times its share of the weight the busiest rotor can lift; 0 if nothing balances."""
        rotors = self.hover_rotors
        if self.hover["residual"] >= 1:
            return 0.0
        return 1 / float((rotors["thrust_n"] / (rotors["full_thrust_n"] * rotors["useful_share"])).max())

    def most_mass_kg(self, margin: float) -> float:
        """That it hovers at, with this much thrust in hand."""
        hover = TRIM.zeros(1)[0]
        hover["pitch_rad"] = self.hover["pitch_rad"]
        most = trims.most_weight(copied(self._hovering[2]), self._supply, hover, self.thrust_margin / margin)
        return most * self.assembly.mass_kg

    def survives_motor_out(self) -> bool:
        return len(self.lifters) > 4 and trims.survives_each_loss(copied(self._effectors), TRIM.zeros(1))

    @lazy
    def on_rotors(self) -> Speeds:
        effectors = copied(self._effectors)
        if self.polar:  # a wing that is tilted nose down is a flat plate to the air
            effectors[0]["drag_area_m2"] = (self.polar.cd_zero * self.polar.area_m2, self.polar.area_m2)
        elif self.assembly.wings:
            wings = [_wing_row(wing, self.conditions.density) for wing in self.assembly.wings]
            effectors = EFFECTOR.join([effectors.tobytes(), *wings])
        trims.find_drag(effectors, self.assembly.pieces)
        effectors[0]["position_mm"] = self.assembly.centre_of_mass_mm
        weigh(effectors, self.assembly.masses)
        rows, times_s = _rows(SPEEDS_MPS)
        count = trims.trim_speeds(effectors, self._supply, self.assembly.mass_kg, rows, times_s)
        return self._within_reach(rows[:count], times_s[:count])

    @lazy
    def polar(self) -> Polar | None:
        return cruise_polar(self.assembly) if isinstance(self.assembly, QuadplaneAssembly) else None

    @lazy
    def stall_mps(self) -> float:
        return stall_speed_mps(self.polar, self.assembly.mass_kg, self.conditions) if self.polar else 0.0

    @lazy
    def on_wing(self) -> Speeds:
        """Has no rows for a multirotor, or where the pusher cannot keep it up."""
        if self.polar is None:
            return Speeds(*_rows(SPEEDS_MPS[:0]), top_mps=0.0)
        pressure_area = 0.5 * self.conditions.density * self.polar.area_m2
        slowest_mps = STALL_MARGIN * self.stall_mps
        # The slowest is a row of its own, so that the range changes smoothly with the wing.
        rows, times_s = _rows(np.append(slowest_mps, SPEEDS_MPS[slowest_mps + 0.5 < SPEEDS_MPS]))
        count = trims.cruise_speeds(
            EFFECTOR.join([self._row(self.assembly.rotors[-1])]),
            self._supply,
            pressure_area * self.polar.cd_zero,
            self.polar.induced * self.weight_n**2 / pressure_area,
            rows,
            times_s,
        )
        return self._within_reach(rows[:count], times_s[:count])

    def _within_reach(self, rows: Records, times_s: Floats) -> Speeds:
        """The top speed lies between the last row within reach and the first beyond it."""
        strains = np.maximum(np.maximum(rows["throttle"], rows["motor_load"]), rows["wing_load"])
        within = ((rows["residual"] < 1) & (strains <= 1) & (times_s > 0)).nonzero()[0]
        if not len(within):
            return Speeds(rows[:0], times_s[:0], top_mps=0.0)
        last = int(within[-1])
        top_mps = float(rows["speed_mps"][last])
        if last + 1 < len(rows) and rows["residual"][last + 1] < 1 < strains[last + 1]:
            top_mps += float((1 - strains[last]) / (strains[last + 1] - strains[last]))
        return Speeds(rows.take(within), times_s[within], top_mps)


def _rows(speeds_mps: Floats) -> tuple[Records, Floats]:
    rows = TRIM.zeros(len(speeds_mps))
    rows["speed_mps"] = speeds_mps
    return rows, np.zeros(len(speeds_mps))
