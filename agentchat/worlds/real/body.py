"""A real multirotor as parts in space: centre plates, carbon arms, the battery beneath and landing gear."""

import math

from agentchat.design.grammar import COAXIAL_ARM, HUB, NODES, QUADPLANE_HUB, STAR_HUBS, Child, Tree
from agentchat.flight.pieces import OUTSIDE_MOUNT
from agentchat.flight.placement import Placement
from agentchat.flight.segments import Segments
from agentchat.flight.vectors import DOWN, FORWARD, ORIGIN, RIGHT, UP, scaled, turned
from agentchat.parts.catalogue import Catalogue
from agentchat.parts.records import Battery
from agentchat.worlds.real import components, sizing
from agentchat.worlds.real.arms import add_rotors
from agentchat.worlds.real.built import RealAssembly, batteries_of, rotor_of
from agentchat.worlds.real.fit import Fit
from agentchat.worlds.real.outfit import Outfit, outfit_for
from agentchat.worlds.real.quadplane import assemble_quadplane

ARM_COUNTS = {name: arms for arms, name in STAR_HUBS.items()}


def assemble(tree: Tree, catalogue: Catalogue, fit: Fit, payload_kg: float) -> RealAssembly:
    hub_type = tree[HUB.key]["node_type"]
    if hub_type == QUADPLANE_HUB:
        return assemble_quadplane(tree, catalogue, fit, payload_kg)
    return (_star if hub_type in ARM_COUNTS else _from_segments)(tree, catalogue, fit, payload_kg)


def _star(tree: Tree, catalogue: Catalogue, fit: Fit, payload_kg: float) -> RealAssembly:
    arms, arm = ARM_COUNTS[tree[HUB.key]["node_type"]], tree[HUB.key]["mainSegment"]
    (motor, propeller), (battery, count) = rotor_of(arm, catalogue), batteries_of(tree, catalogue)
    reach_mm, is_coaxial = arm["armLength"], arm["node_type"] == COAXIAL_ARM
    rotors = arms * NODES[arm["node_type"]].propellers
    outfit = outfit_for([(motor, propeller)] * rotors, battery, count, reach_mm, fit)
    tube = sizing.arm_tube(outfit.lift_n / arms, reach_mm)
    below_mm = components.mount_height_mm(tube) + components.GAP_MM
    if is_coaxial:
        below_mm += motor.length_mm + propeller.hub_thickness_mm

    placement = Placement()
    _add_centre(placement, battery, count, outfit, tube, reach_mm, below_mm, payload_kg)
    # The tubes stop short of the centre, where they would meet.
    shaft = components.tube(tube, reach_mm, inset_mm=tube.outer_mm / 2 / math.tan(math.pi / arms) + 1)
    for index in range(arms):
        outwards = turned(FORWARD, RIGHT, (index + 0.5) * 360 / arms)
        mount = placement.add(shaft, ORIGIN, UP, outwards, 0)
        add_rotors(placement, tube, motor, propeller, scaled(outwards, reach_mm), mount, is_coaxial)
    return RealAssembly(tree, placement, battery, outfit, tube, payload_kg)


def _from_segments(tree: Tree, catalogue: Catalogue, fit: Fit, payload_kg: float) -> RealAssembly:
    """One of AircraftVerse's frames, all of the tube that its hardest-loaded arm needs."""
    hub, (battery, count) = tree[HUB.key], batteries_of(tree, catalogue)
    trial = Placement()  # only to find where the rotors are
    Segments(hub, components.kit(sizing.arm_tube(0, 0)), catalogue, trial).place_arms()
    reach_mm = max((math.hypot(*rotor.position_mm) for rotor in trial.rotors), default=100.0)
    outfit = outfit_for(
        [(rotor.motor, rotor.propeller) for rotor in trial.rotors], battery, count, reach_mm, fit
    )
    sockets = sum(field.copies for field in NODES[hub["node_type"]].fields if isinstance(field, Child))
    tube = sizing.arm_tube(outfit.lift_n / sockets, reach_mm)

    placement = Placement()
    _add_centre(
        placement, battery, count, outfit, tube, reach_mm, 40 + tube.outer_mm, payload_kg, is_solid=False
    )
    Segments(hub, components.kit(tube), catalogue, placement).place_arms()
    return RealAssembly(tree, placement, battery, outfit, tube, payload_kg)


def _add_centre(
    placement: Placement,
    battery: Battery,
    count: int,
    outfit: Outfit,
    tube: sizing.Tube,
    reach_mm: float,
    below_mm: float,
    payload_kg: float,
    is_solid: bool = True,
) -> None:
    """The plates, and all that hangs from `below_mm` under them."""
    plates_kg = sizing.plates_kg(tube, reach_mm, count * battery.mass_kg)
    gear_kg = max(sizing.landing_gear_kg(outfit.lift_n, 2 * reach_mm), 1e-6)
    plates = components.centre_plates(tube, reach_mm, plates_kg, below_mm, is_solid)
    placement.add(plates, ORIGIN, FORWARD, DOWN, OUTSIDE_MOUNT)
    placement.add(
        components.underside(battery, count, payload_kg, gear_kg, reach_mm, below_mm),
        ORIGIN,
        FORWARD,
        DOWN,
        0,
    )
    placement.mark_cargo()
