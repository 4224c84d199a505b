"""The full power of a design's motors, propellers and battery, and the electrics that carry it."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from agentchat.design.conditions import SEA_LEVEL_DENSITY, STANDARD
from agentchat.flight.compiled import Layout, Records, helper, kernel
from agentchat.parts.records import Battery, Motor, Propeller
from agentchat.worlds.real import sizing
from agentchat.worlds.real.drive import Drive, drive_for, most_thrust_n, motor_draw, shaft, static_thrust_n
from agentchat.worlds.real.fit import Fit
from agentchat.worlds.real.pack import pack_for

DRIVE_FIELDS = dict.fromkeys(Drive._fields, 1)
_DRIVE = Layout(**DRIVE_FIELDS)


class Fitting(NamedTuple):
    """All the rotors of one kind, and what each needs."""

    motor: Motor
    propeller: Propeller
    number: int
    full_thrust_n: float
    full_current_a: float
    controller: sizing.Controller
    wire: sizing.Wire
    is_pusher: bool


class Outfit(NamedTuple):
    fittings: tuple[Fitting, ...]
    lead: sizing.Wire  # from the battery
    avionics_kg: float

    @property
    def lift_n(self) -> float:
        return sum(
            fitting.number * fitting.full_thrust_n for fitting in self.fittings if not fitting.is_pusher
        )

    def masses_kg(self) -> dict[str, float]:
        return {
            "ESCs": sum(fitting.number * fitting.controller.mass_kg for fitting in self.fittings),
            "wiring": sum(fitting.number * fitting.wire.mass_kg for fitting in self.fittings)
            + self.lead.mass_kg,
            "avionics": self.avionics_kg,
        }


def outfit_for(
    lifters: Iterable[tuple[Motor, Propeller]],
    battery: Battery,
    battery_count: int,
    reach_mm: float,
    fit: Fit,
    pusher: tuple[Motor, Propeller] | None = None,
) -> Outfit:
    pack, kinds = pack_for(battery, battery_count, STANDARD.air_temperature_c), Counter(lifters)

    def fitting(motor: Motor, propeller: Propeller, number: int, is_pusher: bool) -> Fitting:
        source_ohm = pack.resistance_ohm * (1 if is_pusher else kinds.total())
        thrust_n, current_a = _full_power_of(drive_for(motor, propeller, fit), pack.full_v, source_ohm)
        controller = sizing.controller_for(current_a, battery.cells, 2 * reach_mm)
        wire = sizing.motor_wire(current_a, reach_mm)
        return Fitting(motor, propeller, number, thrust_n, current_a, controller, wire, is_pusher)

    fittings = [fitting(*kind, number, is_pusher=False) for kind, number in kinds.items()]
    lead = sizing.battery_wire(sum(each.number * each.full_current_a for each in fittings), reach_mm)
    if pusher:
        fittings.append(fitting(*pusher, 1, is_pusher=True))
    return Outfit(tuple(fittings), lead, sizing.avionics_kg(2 * reach_mm))


@helper
def full_power(drive: Drive, full_v: float, source_ohm: float) -> tuple[float, float]:
    """What a body is sized for: the most thrust and the full-throttle amps, fully charged at sea level."""
    unlimited_n = static_thrust_n(drive, SEA_LEVEL_DENSITY, full_v, source_ohm, 1.0, math.inf)
    rps, torque_nm = shaft(drive, SEA_LEVEL_DENSITY, unlimited_n, 0.0, 0.0)
    current_a = motor_draw(drive, rps, torque_nm)[1]
    if current_a <= drive.max_current_a:
        return unlimited_n, current_a
    return most_thrust_n(drive, SEA_LEVEL_DENSITY, full_v, source_ohm), current_a


@kernel
def _first_full_power(drives: Records, full_v: float, source_ohm: float) -> tuple[float, float]:
    return full_power(drives[0], full_v, source_ohm)


@lru_cache(maxsize=4096)
def _full_power_of(drive: Drive, full_v: float, source_ohm: float) -> tuple[float, float]:
    return _first_full_power(_DRIVE.join([_DRIVE.pack(**drive._asdict())]), full_v, source_ohm)
