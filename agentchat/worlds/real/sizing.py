"""How large and heavy the pieces of a carbon frame come out, from the thrust and current that they must take.

The functions run in Python and inside kernels. Their constants follow frames and controllers on sale.
"""

import math
from typing import NamedTuple

from agentchat.flight.compiled import helper
from agentchat.flight.forces import GRAVITY_MPS2

# Roll-wrapped carbon tube, outside and inside diameter.
TUBES_MM = (
    (3.0, 2.0), (4.0, 2.0), (5.0, 3.0), (6.0, 4.0), (8.0, 6.0), (10.0, 8.0), (12.0, 10.0), (14.0, 12.0),
    (16.0, 14.0), (18.0, 16.0), (20.0, 18.0), (22.0, 20.0), (25.0, 23.0), (30.0, 28.0), (30.0, 27.0),
    (35.0, 32.0), (40.0, 37.0), (45.0, 42.0), (50.0, 46.0), (60.0, 56.0), (70.0, 65.0), (80.0, 74.0),
)  # fmt: skip
CARBON_KG_PER_MM3 = 1.55e-6
CARBON_STIFFNESS_MPA = 70_000.0
CARBON_STRENGTH_MPA = 400.0  # where a clamp grips it, well under the laminate's own
SAFETY_FACTOR = 2.0
MOST_BENDING = 0.004  # at the tip, as a share of the free length
PLATE_SHARE = 0.25  # the centre plates' radius, over the arms' reach

ESC_RATINGS_A = (5.0, 12.0, 20.0, 30.0, 35.0, 40.0, 45.0, 50.0, 60.0, 80.0, 100.0, 120.0, 150.0, 200.0, 300.0)
ESC_MARGIN = 1.2
STACK_WHEELBASE_MM = 360.0  # below this, the controllers are one board under the flight controller
# Silicone wire: its AWG, the amps that it takes for a burst of full throttle, and grams a metre.
WIRES = (
    (30.0, 3.0, 1.2), (28.0, 5.0, 1.7), (26.0, 8.0, 2.6), (24.0, 12.0, 4.0), (22.0, 18.0, 5.8),
    (20.0, 28.0, 8.5), (18.0, 40.0, 13.0), (16.0, 58.0, 19.0), (14.0, 85.0, 30.0), (12.0, 125.0, 47.0),
    (10.0, 180.0, 72.0), (8.0, 260.0, 120.0), (6.0, 380.0, 190.0), (4.0, 520.0, 290.0), (2.0, 700.0, 440.0),
)  # fmt: skip


class Tube(NamedTuple):
    outer_mm: float
    inner_mm: float
    kg_per_mm: float
    load: float  # the share of its strength or stiffness that is used; over 1 where no tube will do


class Wire(NamedTuple):
    awg: float
    length_mm: float
    mass_kg: float


class Controller(NamedTuple):
    rating_a: float
    mass_kg: float
    load: float  # over 1 where none is large enough


@helper
def tube_for(force_n: float, length_mm: float, most_bending: float = MOST_BENDING) -> Tube:
    """The lightest standard tube that takes this force at the end of this free length."""
    outer_mm = inner_mm = load = 0.0
    for outer_mm, inner_mm in TUBES_MM:
        area_moment_mm4 = math.pi / 64 * (outer_mm**4 - inner_mm**4)
        stress_mpa = force_n * length_mm * outer_mm / 2 / area_moment_mm4
        bending = force_n * length_mm**2 / (3 * CARBON_STIFFNESS_MPA * area_moment_mm4)
        load = max(SAFETY_FACTOR * stress_mpa / CARBON_STRENGTH_MPA, bending / most_bending)
        if load <= 1:
            break
    return Tube(outer_mm, inner_mm, CARBON_KG_PER_MM3 * math.pi / 4 * (outer_mm**2 - inner_mm**2), load)


@helper
def arm_tube(arm_thrust_n: float, reach_mm: float) -> Tube:
    return tube_for(arm_thrust_n, (1 - PLATE_SHARE) * reach_mm)


@helper
def mount_kg(tube: Tube) -> float:
    """One arm's motor mount, root clamp and screws: 10 g on an 8 mm tube and 85 g on a 25 mm one."""
    return 0.22e-3 * tube.outer_mm**1.85


@helper
def plate_thickness_mm(tube: Tube) -> float:
    return 0.6 + tube.outer_mm / 16


@helper
def plates_kg(tube: Tube, reach_mm: float, batteries_kg: float) -> float:
    """Two centre plates and a battery tray, with their spacers and straps."""
    tray_mm2 = 11_000 * batteries_kg ** (2 / 3)
    area_mm2 = 2 * math.pi * (PLATE_SHARE * reach_mm) ** 2 + tray_mm2
    return 1.5 * CARBON_KG_PER_MM3 * plate_thickness_mm(tube) * area_mm2 + 0.025 * batteries_kg


@helper
def landing_gear_kg(thrust_n: float, wheelbase_mm: float) -> float:
    """It is sized for the weight that the whole aircraft's thrust could lift."""
    return 0.05 * (thrust_n / GRAVITY_MPS2) ** 0.65 * (wheelbase_mm / 1000) ** 1.3


@helper
def avionics_kg(wheelbase_mm: float) -> float:
    """The flight controller and receiver and, as craft grow, GPS, telemetry and power distribution."""
    return 0.28 * (wheelbase_mm / 1000) ** 1.45


@helper
def avionics_w(wheelbase_mm: float) -> float:
    return 1.5 + 5 * (wheelbase_mm / 1000) ** 0.9


@helper
def controller_for(full_current_a: float, cells: float, wheelbase_mm: float) -> Controller:
    rating_a = 0.0
    for rating_a in ESC_RATINGS_A:
        if rating_a >= ESC_MARGIN * full_current_a:
            break
    mass_kg = 0.03e-3 * rating_a * 3.7 * cells
    if wheelbase_mm < STACK_WHEELBASE_MM:
        mass_kg = 0.16 * mass_kg + 0.0003
    else:
        mass_kg += 0.008
    return Controller(rating_a, mass_kg, ESC_MARGIN * full_current_a / rating_a)


@helper
def _wire(current_a: float, length_mm: float) -> Wire:
    awg = grams_a_metre = 0.0
    for awg, most_a, grams_a_metre in WIRES:  # noqa: B007
        if most_a >= current_a:
            break
    return Wire(awg, length_mm, grams_a_metre * length_mm * 1e-6)


@helper
def motor_wire(full_current_a: float, reach_mm: float) -> Wire:
    """Two leads as far as the controller and three beyond it."""
    return _wire(full_current_a, 2.5 * reach_mm)


@helper
def battery_wire(full_current_a: float, reach_mm: float) -> Wire:
    """The pack sags before all the motors reach their own full current together."""
    return _wire(0.7 * full_current_a, 40 + 0.8 * reach_mm)


@helper
def star_body_kg(
    arms: int,
    rotors: int,
    reach_mm: float,
    full_thrust_n: float,
    full_current_a: float,
    cells: float,
    batteries_kg: float,
) -> float:
    """All of a multirotor but its motors, propellers and batteries. Thrust and current are one rotor's."""
    tube = arm_tube(full_thrust_n * rotors / arms, reach_mm)
    frame_kg = arms * (tube.kg_per_mm * reach_mm + mount_kg(tube)) + plates_kg(tube, reach_mm, batteries_kg)
    frame_kg += landing_gear_kg(rotors * full_thrust_n, 2 * reach_mm)
    rotor_kg = controller_for(full_current_a, cells, 2 * reach_mm).mass_kg
    rotor_kg += motor_wire(full_current_a, reach_mm).mass_kg
    lead_kg = battery_wire(rotors * full_current_a, reach_mm).mass_kg
    return frame_kg + rotors * rotor_kg + lead_kg + avionics_kg(2 * reach_mm)
