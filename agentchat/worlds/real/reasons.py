"""Why a real design flies or does not, and what its builder should know."""

from typing import TYPE_CHECKING

from agentchat.design.units import written
from agentchat.flight.cautions import collision_warning, motor_out_warning, overvolted_motors
from agentchat.worlds.real.built import RealAssembly
from agentchat.worlds.real.soundness import USUAL_THRUST_TO_WEIGHT, is_known

if TYPE_CHECKING:
    from agentchat.worlds.real.evaluation import RealFlight

MEASURED_DIAMETERS_MM = (120, 1020)  # of the propellers that the model was fitted to
MOST_WH_PER_KG = {"lipo": 250, "lihv": 250, "li-ion": 270}
FULL_CURRENT_SLACK = 1.15  # a burst this far over a motor's rating is usual


def reasons_for(flight: "RealFlight") -> list[str]:
    if not flight.hover_time_s:
        return [_why_no_hover(flight)]
    reasons = [
        f"It hovers at {flight.hover_throttle:.0%} throttle on {written(flight.hover_current_a, 'A')} "
        f"({written(flight.hover_power_w, 'W')}); "
        f"full thrust is {flight.thrust_to_weight:.1f} times its weight.",
        _how_it_cruises(flight),
    ]
    if flight.p_flies < 0.5:
        reasons.append(
            f"That leaves too little thrust to steer with: its chance of flying is {flight.p_flies:.0%}."
        )
    return reasons


def _why_no_hover(flight: "RealFlight") -> str:
    aircraft, battery = flight.aircraft, flight.assembly.battery
    if not aircraft.lifters:
        return "It has no propellers."
    if flight.thrust_to_weight < aircraft.fit.airframe_loss:
        lift, mass = (
            written(kg, "kg")
            for kg in (flight.thrust_to_weight * flight.assembly.mass_kg, flight.assembly.mass_kg)
        )
        rotor = aircraft.hover_rotors[0]
        cause = (
            "the motors' current limit"
            if rotor["motor_a"] / rotor["max_current_a"] > aircraft.hover["throttle"]
            else f"full throttle on {battery.cells}S"
        )
        return (
            f"At {cause}, its rotors lift {lift} against its {mass}, and some of that is lost on the frame."
        )
    if not aircraft.thrust_margin:
        return "No setting of its rotors holds it level and on its heading at once."
    if aircraft.thrust_margin < 1:
        return f"To hold it level, one rotor would need {1 / aircraft.thrust_margin:.0%} of its full thrust."
    if not aircraft.calm_hover_time_s:
        power = written(float(aircraft.hover["power_w"]), "W")
        return f"The battery sags to its cut-off under the {power} of a hover."
    wind, top = (written(speed, "m/s") for speed in (flight.conditions.wind_mps, aircraft.on_rotors.top_mps))
    return f"It cannot hold its place in a wind of {wind}: on its rotors, its top airspeed is {top}."


def _how_it_cruises(flight: "RealFlight") -> str:
    if (cruise := flight.cruise) is None:
        return "It makes no headway."
    speed = written(float(cruise["speed_mps"]), "m/s")
    power = written(float(cruise["power_w"]), "W")
    if flight.is_on_wing:
        stall = written(flight.aircraft.stall_mps, "m/s")
        return f"On its wing it goes farthest at {speed} on {power}. Its stall speed is {stall}."
    fastest = flight.cruising.trims[-1]
    limit = "the motors' current limit" if fastest["motor_load"] > fastest["throttle"] else "full throttle"
    return f"It goes farthest at an airspeed of {speed} on {power}; {limit} sets the top speed."


def warnings_for(flight: "RealFlight") -> list[str]:
    assembly, aircraft, battery = flight.assembly, flight.aircraft, flight.assembly.battery
    warnings = collision_warning(assembly, "Parts collide")
    if (load := flight.limits["battery"].load) > 1:
        rated_a = aircraft.pack.max_current_a
        warnings.append(
            f"The battery would give {written(load * rated_a, 'A')} "
            f"but is rated for {written(rated_a, 'A')}, and would overheat."
        )
    if (wh_per_kg := battery.energy_wh / battery.mass_kg) > MOST_WH_PER_KG[battery.chemistry]:
        warnings.append(
            f"The {battery.label} battery would hold {wh_per_kg:.0f} Wh/kg, and few on sale hold over "
            f"{MOST_WH_PER_KG[battery.chemistry]}. Check its capacity and mass, since the times rest on them."
        )
    for motor in overvolted_motors(assembly):
        rating = "is rated for" if is_known(motor, "max_cells") else "is usually run on at most"
        warnings.append(
            f"The {motor.label} motor {rating} {motor.max_cells} cells, and the battery has {battery.cells}."
        )
    if flight.hovers and flight.thrust_to_weight < USUAL_THRUST_TO_WEIGHT:
        warnings.append(
            f"Its thrust is {flight.thrust_to_weight:.2f} times its weight. Builders aim for "
            f"{USUAL_THRUST_TO_WEIGHT} or more, to climb and to ride out gusts."
        )
    warnings += motor_out_warning(flight)
    if aircraft.is_tricopter:
        warnings.append(
            "A tricopter needs a servo that tilts its tail motor, which these figures take for granted."
        )
    if isinstance(assembly, RealAssembly):
        warnings += [
            f"Full throttle would draw {written(fitting.full_current_a, 'A')} "
            f"from a {fitting.motor.label} motor that takes {written(fitting.motor.max_current_a, 'A')}. "
            "Limit the throttle, as these figures do."
            for fitting in assembly.outfit.fittings
            if fitting.full_current_a > FULL_CURRENT_SLACK * fitting.motor.max_current_a
        ]
    low_mm, high_mm = MEASURED_DIAMETERS_MM
    if any(not low_mm <= rotor.propeller.diameter_mm <= high_mm for rotor in aircraft.lifters):
        warnings.append("The model was fitted to propellers of 5 to 40 inches, so trust these figures less.")
    return warnings
