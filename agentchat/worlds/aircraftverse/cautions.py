"""Warnings: where the simulator is kinder to a design than reality, or has seen nothing like it."""

from typing import TYPE_CHECKING

from agentchat.design.grammar import ARM, BODY, WING_CHORDS, WING_SPAN, Tree
from agentchat.design.units import written
from agentchat.flight.assembly import Assembly
from agentchat.flight.cautions import collision_warning, motor_out_warning, overvolted_motors
from agentchat.flight.pieces import TUBE
from agentchat.worlds.aircraftverse.components import TUBE_KG_PER_MM
from agentchat.worlds.aircraftverse.reasons import first_few
from agentchat.worlds.aircraftverse.upsets import SLIP_MM, chance_after_a_slip

if TYPE_CHECKING:
    from agentchat.worlds.aircraftverse.evaluation import SimulatorFlight

# The extremes of AircraftVerse.
HEAVIEST_KG = 36
MOST_ROTORS = 16
MOST_WINGS = 12
LARGEST_FUSELAGE_MM = {"length": 560, "horzDiameter": 810, "vertDiameter": 360}
FAR = 1.25  # how many times beyond an extreme counts as far
NOTABLE_FALL = 0.2  # in the chance of flying


def _interferences(assembly: Assembly) -> list[str]:
    warnings = collision_warning(assembly, "Parts collide, which the simulator ignores in flight")
    if len(assembly.collisions) > len(assembly.avoidable_collisions):
        warnings.append(
            "Each wing counts one interference with its own servo, which no winged design avoids."
        )
    return warnings


def _far_from_data(tree: Tree, assembly: Assembly) -> list[str]:
    """What lies well outside the designs that the model was fitted to."""
    tubes_kg = [part.mass_kg for part in assembly.tally if part.kind == TUBE]
    fuselage = tree[BODY.key]["fuselage"]
    sizes = [
        ("a mass of {}", assembly.mass_kg, "kg", (0, HEAVIEST_KG)),
        ("{} propellers", len(assembly.rotors), "", (0, MOST_ROTORS / FAR)),
        ("{} wings", len(assembly.wings), "", (0, MOST_WINGS / FAR)),
        ("an arm of {}", max(tubes_kg) / TUBE_KG_PER_MM, "mm", ARM.usual),
        ("an arm of {}", min(tubes_kg) / TUBE_KG_PER_MM, "mm", ARM.usual),
    ]
    sizes += [
        ("a fuselage {} across", fuselage[key], "mm", (0, most)) for key, most in LARGEST_FUSELAGE_MM.items()
    ]
    for wing in assembly.wings:
        sizes.append(("a wing span of {}", wing.fields[WING_SPAN.key], "mm", WING_SPAN.usual))
        sizes += [("a wing chord of {}", wing.fields[chord.key], "mm", chord.usual) for chord in WING_CHORDS]
    far = [
        words.format(written(size, unit))
        for words, size, unit, usual in sizes
        if usual and not usual[0] / FAR <= size <= usual[1] * FAR
    ]
    return list(dict.fromkeys(far))


def warnings_for(flight: "SimulatorFlight") -> list[str]:
    assembly, battery, warnings = flight.assembly, flight.assembly.battery, []
    if (load := flight.limits["battery"].load) > 1:
        excess = f"about {load:.1f} times" if load >= 1.05 else "a little over"
        warnings.append(
            f"The battery is rated for {written(battery.max_current_a, 'A')}, and flight would draw {excess} "
            "that. The simulator allows it; a real battery would overheat."
        )
    warnings += [
        f"The {motor.label} motor is rated for {motor.max_cells} cells and the battery has {battery.cells}. "
        "The simulator allows that; a real motor may burn out."
        for motor in overvolted_motors(assembly)
    ]
    if assembly.battery_count > 1:
        warnings.append(
            f"The second battery adds {written(battery.mass_kg, 'kg')} but no capacity in the simulator. "
            "Wired in, a real one would lengthen the flight."
        )
    warnings += _interferences(assembly)
    if flight.flies and (chance := chance_after_a_slip(flight)) < flight.p_flies - NOTABLE_FALL:
        warnings.append(
            f"Its balance hangs on a millimetre: with the battery {SLIP_MM:g} mm to one side, its chance of "
            f"flying falls to {chance:.0%}. The simulator's spins tie roll to yaw; six rotors can part them."
        )
    warnings += motor_out_warning(flight)
    if far := _far_from_data(flight.tree, assembly):
        warnings.append(f"With {first_few(far)}, it is far from the data, so trust these figures less.")
    return warnings
