"""An AircraftVerse design as parts in space."""

from agentchat.design.grammar import BODY, HUB, Tree
from agentchat.design.tree import battery_name
from agentchat.flight.assembly import Assembly
from agentchat.flight.placement import Placement, Rotor
from agentchat.flight.segments import Segments
from agentchat.flight.vectors import DOWN, FORWARD, ORIGIN, scaled
from agentchat.parts.catalogue import Catalogue
from agentchat.worlds.aircraftverse.components import KIT
from agentchat.worlds.aircraftverse.core import SHAVED_MM, core


def assemble(tree: Tree, catalogue: Catalogue, payload_kg: float = 0.0) -> Assembly:
    placement = Placement()
    battery = catalogue.batteries[battery_name(tree)]
    layout = tree[BODY.key]["fuselage"]
    segments = Segments(tree[HUB.key], KIT, catalogue, placement)
    placement.add(core(battery, tuple(layout.items())), ORIGIN, FORWARD, DOWN, segments.main_hub)
    placement.mark_cargo()
    placement.floor_z_mm = float(SHAVED_MM - layout["floorHeight"])
    segments.place_arms()
    placement.rotors = [_spun(rotor) for rotor in placement.rotors]
    return Assembly(placement, battery, payload_kg)


def _spun(rotor: Rotor) -> Rotor:
    """The left side turns one way and the rest the other, and a rotor of class B pushes towards its motor."""
    part, motor, propeller, position_mm, axis, side, _ = rotor
    if side == "B":
        axis = scaled(axis, -1.0)
    return Rotor(part, motor, propeller, position_mm, axis, side, 1.0 if side == "L" else -1.0)
