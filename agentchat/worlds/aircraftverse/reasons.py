"""Why a design flies or does not, in a designer's words and with numbers."""

import math
from typing import Any

from agentchat.flight.cautions import NAMED_AT_MOST
from agentchat.flight.forces import GRAVITY_MPS2
from agentchat.flight.trim import TOLERANCE
from agentchat.worlds.aircraftverse.envelope import Envelope
from agentchat.worlds.aircraftverse.forces import TOP_SPEED_MPS

AXIS_WORDS = ("its lengthwise forces", "its sideways thrust", "its weight", "roll", "pitch", "yaw")
FIRST_TURNING_AXIS = 3
AT_LIMIT = 0.99


def reasons_for(envelope: Envelope, hovers: bool, top_speed_mps: float, p_flies: float) -> list[str]:
    """The verdicts are the corrected ones, which the physics has to explain."""
    reasons = [
        _how_it_hovers(envelope) if hovers else _why_no_hover(envelope),
        _how_it_cruises(envelope, top_speed_mps) if top_speed_mps else _why_no_forward_flight(envelope),
    ]
    if hovers and top_speed_mps and p_flies < 0.5:
        reasons.append(f"Its margins are thin: the simulator flies only {p_flies:.0%} of designs like it.")
    return reasons


def listed(names: list[str]) -> str:
    if len(names) > NAMED_AT_MOST:
        names = [*names[:NAMED_AT_MOST], f"{len(names) - NAMED_AT_MOST} more"]
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def _imbalance(trim: Any) -> str:
    left_over = [abs(value) for value in trim["left_over"].tolist()]
    axis = left_over.index(max(left_over))
    unit = "rad/s²" if axis >= FIRST_TURNING_AXIS else "m/s²"
    return (
        f"cannot balance {AXIS_WORDS[axis]}: the best trim leaves {left_over[axis]:.3g} {unit}, "
        f"where steady flight allows {TOLERANCE}"
    )


def _overloaded_motors(envelope: Envelope) -> str:
    """For a design that would hover if its motors had no limits."""
    assembly, states = envelope.assembly, envelope.unlimited.rotors
    loads = (states["current_a"] / states["max_current_a"]).tolist()
    worst = loads.index(max(loads))
    motor, current_a = assembly.rotors[worst].motor, states["current_a"][worst]
    power_w = current_a * assembly.battery.voltage_v
    if current_a / motor.max_current_a >= power_w / motor.max_power_w:
        draw = f"{current_a:,.0f} A of {motor.max_current_a:,.0f} A"
    else:
        draw = f"{power_w:,.0f} W of {motor.max_power_w:,.0f} W"
    names = [
        assembly.names[rotor.part - 1] for rotor, load in zip(assembly.rotors, loads, strict=True) if load > 1
    ]
    if len(names) == 1:
        return f"The {names[0]} would draw {draw} to hover."
    which = "Every motor is" if len(names) == len(loads) else f"The {listed(names)} are"
    return f"{which} over the limit: hovering would draw up to {draw}."


def _why_no_hover(envelope: Envelope) -> str:
    if not envelope.assembly.rotors:
        return "It has no propellers."
    if envelope.hover["residual"] < 1:
        return (
            f"It balances in a hover only narrowly ({envelope.hover['throttle']:.0%} throttle, motors at "
            f"{envelope.hover['motor_load']:.0%} of their limit), and AircraftVerse's simulator seldom finds "
            "such a trim."
        )
    if (ratio := envelope.thrust_to_weight) < 1:
        weight_n = envelope.assembly.mass_kg * GRAVITY_MPS2
        return (
            f"Upward thrust is {math.floor(ratio * 100) / 100:.2f} of weight at full throttle: "
            f"{ratio * weight_n:,.0f} N against {weight_n:,.0f} N."
        )
    trim = envelope.unlimited_hover
    if trim["residual"] < 1 < trim["motor_load"]:
        return _overloaded_motors(envelope)
    if trim["residual"] < 1:
        trim = envelope.hover
    flat_out = " Its hardest-working motor is already flat out." if trim["highest_setting"] > AT_LIMIT else ""
    return f"In a hover it {_imbalance(trim)}.{flat_out}"


def _why_no_forward_flight(envelope: Envelope) -> str:
    speed = envelope.top_speed_mps
    trim = envelope.trims[speed]
    if envelope.steady[speed]:
        return (
            f"It balances in forward flight only narrowly, at {len(envelope.forward_speeds)} of "
            f"{TOP_SPEED_MPS} speeds, and AircraftVerse's simulator seldom finds such a trim."
        )
    if trim["residual"] < 1:
        return f"At {speed} m/s, its best speed, a wing carries {trim['wing_load']:.0%} of its rated load."
    return f"No forward speed is steady. At the nearest, {speed} m/s, it {_imbalance(trim)}."


def _how_it_hovers(envelope: Envelope) -> str:
    trim = envelope.hover
    pitch_deg = math.degrees(trim["pitch_rad"])
    tilt = f", nose {'up' if pitch_deg > 0 else 'down'} {abs(pitch_deg):.0f}°" if abs(pitch_deg) >= 3 else ""
    return (
        f"It hovers at {trim['throttle']:.0%} throttle on {trim['current_a']:,.0f} A{tilt}; "
        f"full thrust is {envelope.thrust_to_weight:.1f} times its weight."
    )


def _how_it_cruises(envelope: Envelope, corrected_top_mps: float) -> str:
    top, cruise = envelope.top_speed_mps, min(envelope.cruise_speed_mps, int(corrected_top_mps))
    beyond = envelope.trims[min(top + 1, TOP_SPEED_MPS)]
    if top == TOP_SPEED_MPS:
        limit = f"the simulator looks no further than {TOP_SPEED_MPS} m/s"
    elif beyond["residual"] < 1:
        limit = "the load on a wing sets the top speed"
    elif beyond["motor_load"] > AT_LIMIT:
        limit = "the motors' current limit sets the top speed"
    elif beyond["throttle"] > AT_LIMIT:
        limit = "full throttle sets the top speed"
    else:
        limit = "balance, not power, sets the top speed"
    return f"It goes farthest at about {cruise} m/s on {envelope.trims['power_w'][cruise]:,.0f} W; {limit}."
