"""Why a design flies or does not, in a designer's words and with numbers."""

import math
from typing import TYPE_CHECKING, Any

from agentchat.design.conditions import SEA_LEVEL_DENSITY
from agentchat.design.figures import flies
from agentchat.design.units import written
from agentchat.flight.cautions import NAMED_AT_MOST, overvolted_motors
from agentchat.flight.forces import GRAVITY_MPS2
from agentchat.flight.trim import TOLERANCE
from agentchat.parts.records import Motor
from agentchat.words import listed
from agentchat.worlds.aircraftverse.envelope import Envelope
from agentchat.worlds.aircraftverse.forces import TOP_SPEED_MPS

if TYPE_CHECKING:
    from agentchat.worlds.aircraftverse.evaluation import SimulatorFlight

AXIS_WORDS = ("its lengthwise forces", "its sideways thrust", "its weight", "roll", "pitch", "yaw")
FIRST_TURNING_AXIS = 3
AT_LIMIT = 0.99


def reasons_for(flight: "SimulatorFlight") -> list[str]:
    """The verdicts are the corrected ones, which the physics has to explain."""
    reasons = [
        _how_it_hovers(flight) if flight.hovers else _why_no_hover(flight),
        _how_it_cruises(flight) if flight.max_distance_m else _why_no_forward_flight(flight),
    ]
    if flight.flies:
        return reasons
    if flies(flight.scores):
        reasons.append(
            f"It is doubtful: the simulator flies only {flight.p_flies:.0%} of designs with such margins. "
            "The figures are what it would reach if it did fly."
        )
    if motors := overvolted_motors(flight.assembly):
        reasons[0] += " " + _too_many_volts(flight, min(motors, key=lambda motor: motor.max_cells))
    return reasons


def first_few(names: list[str]) -> str:
    if len(names) > NAMED_AT_MOST:
        names = [*names[:NAMED_AT_MOST], f"{len(names) - NAMED_AT_MOST} more"]
    return listed(names)


def _imbalance(trim: Any) -> str:
    left_over = [abs(value) for value in trim["left_over"].tolist()]
    axis = left_over.index(max(left_over))
    unit = "rad/s²" if axis >= FIRST_TURNING_AXIS else "m/s²"
    return (
        f"cannot balance {AXIS_WORDS[axis]}: the best trim leaves {left_over[axis]:.3g} {unit}, "
        f"where steady flight allows {TOLERANCE}"
    )


def _too_many_volts(flight: "SimulatorFlight", motor: Motor) -> str:
    battery = flight.assembly.battery
    words = (
        f"The battery's voltage, {battery.voltage_v:.1f} V ({battery.cells}S), is too high for the "
        f"{motor.label} motor, which is rated for {motor.max_cells}S"
    )
    limit_a = motor.max_power_w / battery.voltage_v
    if limit_a < motor.max_current_a:
        return f"{words}: at that voltage it reaches its power limit at {written(limit_a, 'A')}."
    return f"{words}."


def _overloaded_motors(envelope: Envelope) -> str:
    """For a design that would hover if its motors had no limits."""
    assembly, states = envelope.assembly, envelope.unlimited.rotors
    loads = (states["current_a"] / states["max_current_a"]).tolist()
    worst = loads.index(max(loads))
    motor, current_a = assembly.rotors[worst].motor, float(states["current_a"][worst])
    power_w = current_a * assembly.battery.voltage_v
    if current_a / motor.max_current_a >= power_w / motor.max_power_w:
        draw = f"{written(current_a, 'A')} of {written(motor.max_current_a, 'A')}"
    else:
        draw = f"{written(power_w, 'W')} of {written(motor.max_power_w, 'W')}"
    over = [rotor for rotor, load in zip(assembly.rotors, loads, strict=True) if load > 1]
    if len(over) == len(loads):
        return f"Every motor is over the limit: hovering would draw up to {draw}."
    names = [assembly.names[rotor.part - 1] for rotor in over]
    if len(names) == 1:
        return f"The {names[0]} would draw {draw} to hover."
    return f"The {first_few(names)} are over the limit: hovering would draw up to {draw}."


def _why_no_hover(flight: "SimulatorFlight") -> str:
    baseline, conditions = flight.baseline, flight.conditions
    if not flight.assembly.rotors:
        return "It has no propellers."
    if not baseline.correction.hovers:
        return _why_no_trim(flight, flight.envelope if flight.envelope.hover["residual"] >= 1 else baseline)
    calm = conditions.updated({"wind_mps": 0.0})
    if conditions.payload_kg <= baseline.payload_room_kg(calm):
        wind = written(conditions.wind_mps, "m/s")
        return f"It hovers in a calm, but cannot hold its place in a wind of {wind}."
    where = "" if conditions.density == SEA_LEVEL_DENSITY else " in this air"
    if (room_kg := baseline.payload_room_kg(calm)) > 0:
        limit = f"The most that it lifts{where} is {written(room_kg, 'kg')}."
    else:
        limit = "It hovers only with no payload." if room_kg == 0 else "This air is too thin for it to hover."
    if flight.envelope.hover["residual"] < 1:
        return limit
    return f"{_why_no_trim(flight, flight.envelope)} {limit}"


def _why_no_trim(flight: "SimulatorFlight", envelope: Envelope) -> str:
    hover, unlimited = envelope.hover, envelope.unlimited.trim
    if hover["residual"] < 1:
        return (
            f"It balances in a hover only narrowly ({hover['throttle']:.0%} throttle, motors at "
            f"{hover['motor_load']:.0%} of their limit), and AircraftVerse's simulator seldom finds "
            "such a trim."
        )
    ratio, mass_kg = flight.thrust_to_weight, flight.assembly.mass_kg
    if ratio < 1 and envelope.unlimited.most_lift_n < mass_kg * GRAVITY_MPS2:
        return (
            f"Upward thrust is {math.floor(ratio * 100) / 100:.2f} of weight at full throttle: "
            f"{written(ratio * mass_kg, 'kg')} against {written(mass_kg, 'kg')}."
        )
    if unlimited["residual"] < 1 < unlimited["motor_load"]:
        return _overloaded_motors(envelope)
    trim = hover if unlimited["residual"] < 1 else unlimited
    flat_out = " Its hardest-working motor is already flat out." if trim["highest_setting"] > AT_LIMIT else ""
    return f"In a hover it {_imbalance(trim)}.{flat_out}"


def _why_no_forward_flight(flight: "SimulatorFlight") -> str:
    if flight.travel.airspeed.best:
        return f"It makes no headway: its top airspeed is {written(flight.travel.airspeed.best, 'm/s')}."
    speeds = flight.envelope.speeds
    if speeds.count_steady:
        return (
            f"It balances in forward flight only narrowly, at {speeds.count_steady} of "
            f"{TOP_SPEED_MPS} speeds, and AircraftVerse's simulator seldom finds such a trim."
        )
    trim, speed = flight.envelope.trims[speeds.top], written(speeds.top, "m/s")
    if trim["residual"] < 1:
        return f"At {speed}, its best speed, a wing carries {trim['wing_load']:.0%} of its rated load."
    return f"No forward speed is steady. At the nearest, {speed}, it {_imbalance(trim)}."


def _draw(flight: "SimulatorFlight", time_s: float) -> str:
    current_a = flight.current_for(time_s)
    return f"{written(current_a, 'A')} ({written(current_a * flight.assembly.battery.voltage_v, 'W')})"


def _how_it_hovers(flight: "SimulatorFlight") -> str:
    pitch_deg = math.degrees(flight.holding.trim["pitch_rad"])
    tilt = f", nose {'up' if pitch_deg > 0 else 'down'} {abs(pitch_deg):.0f}°" if abs(pitch_deg) >= 3 else ""
    return (
        f"It hovers at {flight.hover_throttle:.0%} throttle on {_draw(flight, flight.hover_time_s)}{tilt}; "
        f"full thrust is {flight.thrust_to_weight:.1f} times its weight."
    )


def _how_it_cruises(flight: "SimulatorFlight") -> str:
    top = flight.envelope.speeds.top
    beyond = flight.envelope.trims[min(top + 1, TOP_SPEED_MPS)]
    if top == TOP_SPEED_MPS:
        limit = f"the simulator looks no further than {written(TOP_SPEED_MPS, 'm/s')}"
    elif beyond["residual"] < 1:
        limit = "the load on a wing sets the top speed"
    elif beyond["motor_load"] > AT_LIMIT:
        limit = "the motors' current limit sets the top speed"
    elif beyond["throttle"] > AT_LIMIT:
        limit = "full throttle sets the top speed"
    else:
        limit = "balance, not power, sets the top speed"
    speed_mps, time_s = flight.travel.cruise(flight.conditions.wind_mps)
    return (
        f"It goes farthest at an airspeed of {written(speed_mps, 'm/s')} on {_draw(flight, time_s)}; {limit}."
    )
