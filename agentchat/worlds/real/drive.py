"""One propeller with its motor and speed controller: from a thrust to the power that the battery gives.

The functions run in Python and inside kernels, on a `Drive` or on a record with the same fields.
Coefficients are a propeller's: thrust = Ct·ρ·n²·D⁴ and power = Cp·ρ·n³·D⁵, with n in turns a second.
"""

import math
from functools import lru_cache
from typing import NamedTuple

from agentchat.flight.compiled import helper
from agentchat.parts.records import Motor, Propeller
from agentchat.parts.scaling import Stator
from agentchat.worlds.real.fit import Constants, Fit

REFERENCE_DIAMETER_M = 0.254
REFERENCE_PITCH_RATIO = 0.45
REFERENCE_FLOW = 8.0  # ρ·n·D² of that propeller at 6,000 rpm, to which its Reynolds number is proportional
IDLE_TEST_V = 10.0
REFERENCE_STATOR_MM = 22
REFERENCE_KV = 920
SOUND_SPEED_MPS = 340
# From APC's tables: at a standstill, blades with more pitch over diameter than this begin to stall.
STALL_PITCH_RATIO = 0.5
STALL_POWER = 0.045  # the Cp that each further unit of it costs
# Also from those tables: two series have wide blades, and give this much more thrust at the same speed.
APC_SERIES_WIDTHS = {"SF": 1.45, "MR": 1.2}
# Rotors fly in one another's wakes, so they save only this share of the induced power that a lone one does.
# It makes the least power 0.9 of the hover's, as Bauersfeld and Scaramuzza (2022) found.
FORWARD_SAVING = 0.58


class Drive(NamedTuple):
    diameter_m: float
    thrust_coefficient: float  # at a standstill
    zero_thrust_advance: float  # the advance ratio, V/(n·D), at which the thrust ends
    thrust_slope: float  # 1 if thrust falls to there in a straight line, 0 if in a parabola
    induced_factor: float
    profile_coefficient: float
    profile_reynolds_exponent: float
    tip_speed_loss: float
    stall_coefficient: float
    volts_per_rps: float
    resistance_ohm: float
    idle_current_a: float
    idle_speed_exponent: float
    inductive_drop_per_a: float  # a share of the back EMF. It costs voltage but no power
    max_current_a: float
    controller_efficiency: float
    part_throttle_loss: float
    ripple_a: float
    controller_idle_w: float


@lru_cache(maxsize=65_536)
def drive_for(motor: Motor, propeller: Propeller, fit: Fit) -> Drive:
    return drive_with(motor, propeller, fit.constants)


def drive_with(motor: Motor, propeller: Propeller, constants: Constants) -> Drive:
    diameter_m = propeller.diameter_mm / 1000
    pitch_ratio = propeller.pitch_mm / propeller.diameter_mm
    blade_pairs = propeller.blades / 2
    size = min(diameter_m / REFERENCE_DIAMETER_M, 2)  # beyond 20 inches, blades keep their shape
    blade_area = (
        blade_pairs**constants.thrust_blades_exponent * max(size, 0.4) ** constants.thrust_size_exponent
    )
    pitch_effect = (
        _unstalled(pitch_ratio) / _unstalled(REFERENCE_PITCH_RATIO)
    ) ** constants.thrust_pitch_exponent

    series_width = APC_SERIES_WIDTHS.get(propeller.label[-2:], 1) if propeller.label.startswith("APC") else 1
    drag_area = blade_area * series_width**1.5  # they take the same power for a given thrust

    stator = Stator.from_code(motor.stator)
    width = stator.diameter_mm / REFERENCE_STATOR_MM
    shear_per_a = motor.kt_nm_per_a / (width**2 * stator.height_mm / 10)
    rim_speed = min(max(width * motor.kv_rpm_per_v / REFERENCE_KV, 0.5), 2)
    return Drive(
        diameter_m=diameter_m,
        thrust_coefficient=constants.thrust_coefficient * pitch_effect * blade_area * series_width,
        # These two follow APC's tables.
        zero_thrust_advance=0.2 + 1.05 * pitch_ratio,
        thrust_slope=min(max(1.1 - 1.5 * pitch_ratio, -0.5), 0.7),
        induced_factor=constants.induced_factor,
        profile_coefficient=constants.profile_coefficient * drag_area * size**constants.profile_size_exponent,
        profile_reynolds_exponent=constants.profile_reynolds_exponent,
        tip_speed_loss=constants.tip_speed_loss,
        stall_coefficient=STALL_POWER * drag_area * max(pitch_ratio - STALL_PITCH_RATIO, 0),
        volts_per_rps=60 / motor.kv_rpm_per_v,
        resistance_ohm=constants.resistance_factor * motor.resistance_ohm,
        idle_current_a=constants.idle_factor * motor.idle_current_a,
        idle_speed_exponent=constants.idle_speed_exponent,
        inductive_drop_per_a=constants.inductive_drop * shear_per_a,
        max_current_a=motor.max_current_a,
        controller_efficiency=constants.controller_efficiency,
        part_throttle_loss=constants.part_throttle_loss * rim_speed**constants.part_throttle_speed_exponent,
        ripple_a=constants.ripple_loss * motor.idle_current_a,
        controller_idle_w=constants.controller_idle_w * min(motor.mass_kg / 0.02, 1),
    )


def _unstalled(pitch_ratio: float) -> float:
    """The pitch that counts at a standstill: all of a fine one, and ever less of a coarse one."""
    return pitch_ratio / (1 + (pitch_ratio / 0.8) ** 3) ** (1 / 3)


@helper
def shaft(
    drive: Drive, density: float, thrust_n: float, axial_mps: float, edgewise_mps: float
) -> tuple[float, float]:
    """The turns a second and the torque that give this thrust.

    `axial_mps` is the air's speed into the front of the disc. Air from behind counts as none.
    """
    if thrust_n <= 0:
        return 0.0, 0.0
    diameter_m = drive.diameter_m
    axial_mps = max(axial_mps, 0.0)
    hover_inflow_squared = 2 * thrust_n / (density * math.pi * diameter_m**2)
    axial_induced_mps = hover_inflow_squared / (
        axial_mps / 2 + math.sqrt(axial_mps**2 / 4 + hover_inflow_squared)
    )
    saved_mps = 0.0
    if edgewise_mps != 0:
        induced_mps = _glauert_inflow_mps(hover_inflow_squared, axial_mps, edgewise_mps, axial_induced_mps)
        saved_mps = FORWARD_SAVING * (axial_induced_mps - induced_mps)

    # Thrust is a quadratic in the turns a second. Air from ahead lowers it; air across the disc raises it.
    advance_m = drive.zero_thrust_advance * diameter_m
    windmill_rps = axial_mps / advance_m
    half_linear = (drive.thrust_slope * windmill_rps - saved_mps / advance_m) / 2
    static_rps_squared = thrust_n / (drive.thrust_coefficient * density * diameter_m**4)
    rps = half_linear + math.sqrt(
        half_linear**2 + static_rps_squared + (1 - drive.thrust_slope) * windmill_rps**2
    )

    flow = density * rps * diameter_m**2 / REFERENCE_FLOW
    profile = drive.profile_coefficient * max(flow, 0.02) ** -drive.profile_reynolds_exponent
    tip_mps = math.pi * rps * diameter_m
    profile *= 1 + drive.tip_speed_loss * min(tip_mps / SOUND_SPEED_MPS, 1.0) ** 4
    profile += drive.stall_coefficient * max(1 - windmill_rps / (0.6 * rps), 0.0)
    edgewise_ratio = min(abs(edgewise_mps) / tip_mps, 1.0)
    power_w = thrust_n * (axial_mps + drive.induced_factor * (axial_induced_mps - saved_mps))
    power_w += profile * (1 + 4.65 * edgewise_ratio**2) * density * rps**3 * diameter_m**5
    return rps, power_w / (2 * math.pi * rps)


@helper
def _glauert_inflow_mps(
    hover_squared: float, axial_mps: float, edgewise_mps: float, most_mps: float
) -> float:
    """Solves v·|(edgewise, axial + v)| = hover² by Newton's method, which closes in from above."""
    inflow_mps = min(most_mps, hover_squared / math.sqrt(edgewise_mps**2 + axial_mps**2 + 1e-12))
    for _ in range(2):
        through_mps = axial_mps + inflow_mps
        speed_mps = math.sqrt(edgewise_mps**2 + through_mps**2)
        inflow_mps -= (inflow_mps * speed_mps - hover_squared) / (
            speed_mps + inflow_mps * through_mps / speed_mps
        )
    return inflow_mps


@helper
def motor_draw(drive: Drive, rps: float, torque_nm: float) -> tuple[float, float]:
    """The volts and amps at the motor. It can do this only if the pack gives as many volts."""
    back_emf_v = drive.volts_per_rps * rps
    idle_a = drive.idle_current_a * (back_emf_v / IDLE_TEST_V) ** drive.idle_speed_exponent
    motor_a = 2 * math.pi * torque_nm / drive.volts_per_rps + idle_a
    motor_v = back_emf_v * (1 + drive.inductive_drop_per_a * motor_a) + drive.resistance_ohm * motor_a
    return motor_v, motor_a


@helper
def battery_power_w(drive: Drive, motor_v: float, motor_a: float, pack_v: float) -> float:
    """What the controller takes from the pack. It chops the voltage, which wastes most at part throttle."""
    copper_v = drive.resistance_ohm * motor_a
    back_emf_v = (motor_v - copper_v) / (1 + drive.inductive_drop_per_a * motor_a)
    duty = min(motor_v / pack_v, 1.0)
    motor_w = (back_emf_v + copper_v) * motor_a
    # The cap keeps more throttle from saving power on a motor that has next to no load.
    ripple_w = min(drive.ripple_a * motor_v, motor_w / (2 * max(duty, 1e-9)))
    chopping_w = (drive.part_throttle_loss * motor_w + ripple_w) * (1 - duty)
    return (motor_w + chopping_w) / drive.controller_efficiency + drive.controller_idle_w


@helper
def throttle(drive: Drive, motor_v: float, pack_v: float) -> float:
    """The controller's duty, which most controllers make equal to their command. Over 1 is out of reach."""
    return motor_v / pack_v


@helper
def most_thrust_n(drive: Drive, density: float, open_circuit_v: float, source_ohm: float) -> float:
    """The static thrust at full throttle, or at the motor's current limit if that comes first.

    `source_ohm` is the pack's resistance times the number of rotors that share it.
    """
    return static_thrust_n(drive, density, open_circuit_v, source_ohm, 1.0, drive.max_current_a)


@helper
def static_thrust_n(
    drive: Drive, density: float, open_circuit_v: float, source_ohm: float, duty: float, limit_a: float
) -> float:
    """The thrust at this duty, or at `limit_a` in the motor if that is less."""
    thrust_per_rps_squared = drive.thrust_coefficient * density * drive.diameter_m**4
    rps = duty * open_circuit_v / drive.volts_per_rps
    power = 1.5  # the load grows about as this power of the speed; each step measures it afresh
    last_rps = last_load = 0.0
    for _ in range(12):
        thrust_n = thrust_per_rps_squared * rps**2
        _, torque_nm = shaft(drive, density, thrust_n, 0.0, 0.0)
        motor_v, motor_a = motor_draw(drive, rps, torque_nm)
        load = max((motor_v + duty**2 * source_ohm * motor_a) / (duty * open_circuit_v), motor_a / limit_a)
        if abs(load - 1) < 1e-7:
            break
        if last_rps > 0:
            power = min(max(math.log(load / last_load) / math.log(rps / last_rps), 0.5), 3.0)
        last_rps, last_load = rps, load
        rps *= load ** (-1 / power)
    return thrust_per_rps_squared * rps**2
