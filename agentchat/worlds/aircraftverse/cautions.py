"""Warnings: where the simulator is kinder to a design than reality, or has seen nothing like it."""

from agentchat.design.grammar import ARM, WING_CHORDS, WING_SPAN, Tree
from agentchat.flight.assembly import Assembly
from agentchat.flight.cautions import collision_warning
from agentchat.flight.pieces import TUBE
from agentchat.parts.records import Motor
from agentchat.worlds.aircraftverse.components import TUBE_KG_PER_MM
from agentchat.worlds.aircraftverse.reasons import listed

# The extremes of AircraftVerse.
HEAVIEST_KG = 36
MOST_ROTORS = 16
MOST_WINGS = 12
LARGEST_FUSELAGE_MM = {"length": 560, "horzDiameter": 810, "vertDiameter": 360}
FAR = 1.25  # how many times beyond an extreme counts as far


def overvolted_motors(assembly: Assembly) -> list[Motor]:
    motors = dict.fromkeys(rotor.motor for rotor in assembly.rotors)
    return [motor for motor in motors if motor.max_cells < assembly.battery.cells]


def _interferences(assembly: Assembly) -> list[str]:
    warnings = collision_warning(assembly, "Parts collide, which the simulator ignores in flight")
    if any(collision.own_mounting for collision in assembly.collisions):
        warnings.append(
            "Each wing counts one interference with its own servo, which no winged design avoids."
        )
    return warnings


def _far_from_data(tree: Tree, assembly: Assembly) -> list[str]:
    """What lies well outside the designs that the model was fitted to."""
    tubes_kg = [part.mass_kg for part in assembly.placement.parts if part.kind == TUBE]
    fuselage = tree["fuselageWithComponents"]["fuselage"]
    sizes = [
        ("a mass of {:,.0f} kg", assembly.mass_kg, (0, HEAVIEST_KG)),
        ("{} propellers", len(assembly.rotors), (0, MOST_ROTORS / FAR)),
        ("{} wings", len(assembly.wings), (0, MOST_WINGS / FAR)),
        ("an arm of {:,.0f} mm", max(tubes_kg) / TUBE_KG_PER_MM, ARM.usual),
        ("an arm of {:,.0f} mm", min(tubes_kg) / TUBE_KG_PER_MM, ARM.usual),
    ]
    sizes += [
        ("a fuselage {:,.0f} mm across", fuselage[key], (0, most))
        for key, most in LARGEST_FUSELAGE_MM.items()
    ]
    for wing in assembly.wings:
        sizes.append(("a wing span of {:,.0f} mm", wing.fields[WING_SPAN.key], WING_SPAN.usual))
        sizes += [
            ("a wing chord of {:,.0f} mm", wing.fields[chord.key], chord.usual) for chord in WING_CHORDS
        ]
    far = [
        words.format(size)
        for words, size, usual in sizes
        if usual and not usual[0] / FAR <= size <= usual[1] * FAR
    ]
    return list(dict.fromkeys(far))


def warnings_for(tree: Tree, assembly: Assembly, battery_load: float) -> list[str]:
    battery, warnings = assembly.battery, []
    if battery_load > 1:
        warnings.append(
            f"The battery would give {battery_load * battery.max_current_a:,.0f} A but is rated for "
            f"{battery.max_current_a:,.0f} A. The simulator allows that; a real battery would overheat."
        )
    warnings += [
        f"The {motor.name} motor is rated for {motor.max_cells} cells and the battery has {battery.cells}. "
        "The simulator allows that; a real motor may burn out."
        for motor in overvolted_motors(assembly)
    ]
    if assembly.battery_count > 1:
        warnings.append(
            f"The second battery adds {battery.mass_kg * 1000:,.0f} g but no capacity in the simulator. "
            "Wired in, a real one would lengthen the flight."
        )
    warnings += _interferences(assembly)
    if far := _far_from_data(tree, assembly):
        warnings.append(f"With {listed(far)}, it is far from the data, so trust these figures less.")
    return warnings
