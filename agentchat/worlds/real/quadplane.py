"""A quadplane as parts in space: a pod under a straight wing, two booms of rotors, a tail and a pusher."""

import math
from typing import NamedTuple

from agentchat.design.grammar import COAXIAL_ARM, HUB, NODES, Tree
from agentchat.flight import pieces
from agentchat.flight.components import Clash, Component, Part, box
from agentchat.flight.placement import Placement, Wing
from agentchat.flight.vectors import DOWN, FORWARD, ORIGIN, UP, Vector
from agentchat.flight.wings import thickness_ratio
from agentchat.parts.catalogue import Catalogue
from agentchat.parts.records import Battery, Motor, Propeller
from agentchat.worlds.real import components, sizing
from agentchat.worlds.real.arms import USUAL_SPACING, add_rotors
from agentchat.worlds.real.built import RealAssembly, batteries_of, rotor_of
from agentchat.worlds.real.fit import Fit
from agentchat.worlds.real.outfit import Outfit, outfit_for

BACKWARD: Vector = (-1.0, 0.0, 0.0)
BALANCE_POINT = 0.3  # of the chord, behind the leading edge
TAIL_SHARE = 0.2  # the tailplane and fin together, over the wing's area
SKIN_KG_PER_M2 = 1.15  # of a wing with a 250 mm chord: a foam core under glass, with its hinges
TAIL_KG_PER_M2 = 0.8
POD_KG_PER_M2 = 1.3
SPAR_SHARE = 0.9  # of the wing's thickness, that a spar may fill
DESIGN_THRUST_TO_WEIGHT = 1.9  # the wing is built for the weight that the lift rotors suit
GUST_LOAD = 3.0  # in g
BOOM_BENDING = 0.008  # its rotors work for minutes, and need no crisp control
TAIL_GAP_MM = 15.0


class Airframe(NamedTuple):
    """What follows from the wing's size, the lift rotors and the battery."""

    span_mm: float
    chord_mm: float
    thickness_mm: float
    boom_mm: float  # from the centre to a lift motor, both forward and sideways
    tail_mm: float  # from the centre back to the pusher's mount
    pod_mm: Vector  # length, width and height
    boom: sizing.Tube
    spar: sizing.Tube
    design_kg: float

    @property
    def area_m2(self) -> float:
        return self.span_mm * self.chord_mm * 1e-6

    @property
    def pod_skin_m2(self) -> float:
        length_mm, width_mm, height_mm = self.pod_mm
        return 1.5 * length_mm * (width_mm + height_mm) * 1e-6


class QuadplaneAssembly(RealAssembly):
    airframe: Airframe


def quadplane_reach_mm(chord_mm: float, diameter_mm: float, spacing: float = USUAL_SPACING) -> float:
    """The `armLength` at which the rear discs clear the wing."""
    return math.sqrt(2) * ((1 - BALANCE_POINT) * chord_mm + spacing * diameter_mm / 2)


def assemble_quadplane(tree: Tree, catalogue: Catalogue, fit: Fit, payload_kg: float) -> QuadplaneAssembly:
    hub, arm = tree[HUB.key], tree[HUB.key]["mainSegment"]
    (motor, propeller), (battery, count) = rotor_of(arm, catalogue), batteries_of(tree, catalogue)
    pusher = rotor_of(hub["pusher"], catalogue)
    lifters = [(motor, propeller)] * 4 * NODES[arm["node_type"]].propellers
    outfit = outfit_for(lifters, battery, count, arm["armLength"], fit, pusher)
    frame = _airframe(hub, propeller, battery, count, outfit)

    placement = Placement()
    tail = _tail(frame)
    behind_kg_mm = frame.tail_mm * (
        tail.parts[0].mass_kg
        + pusher[0].mass_kg
        + pusher[1].mass_kg
        + frame.boom.kg_per_mm * frame.tail_mm / 2
    )
    placement.add(
        _pod(frame, battery, count, payload_kg, behind_kg_mm), ORIGIN, FORWARD, DOWN, pieces.OUTSIDE_MOUNT
    )
    placement.mark_cargo()
    for side in (1.0, -1.0):
        panel = _add_panel(placement, frame, hub["wing"], side)
        root = (0.0, side * frame.boom_mm, (frame.thickness_mm + frame.boom.outer_mm) / 2)
        for along in (FORWARD, BACKWARD):
            boom = placement.add(components.tube(frame.boom, frame.boom_mm), root, UP, along, panel)
            end_mm = (along[0] * frame.boom_mm, root[1], root[2])
            add_rotors(placement, frame.boom, motor, propeller, end_mm, boom, arm["node_type"] == COAXIAL_ARM)
        if frame.boom_mm - propeller.diameter_mm / 2 < (1 - BALANCE_POINT) * frame.chord_mm:
            placement.clashes.append(Clash(panel, len(placement.parts) - 1, "the disc reaches over the wing"))
        if frame.boom_mm > frame.span_mm / 2:
            placement.clashes.append(Clash(panel, boom, "the boom lies beyond the wing's tip"))
    _add_tail(placement, frame, tail, *pusher)
    assembly = QuadplaneAssembly(tree, placement, battery, outfit, frame.boom, payload_kg)
    assembly.airframe = frame
    return assembly


def _airframe(hub: Tree, propeller: Propeller, battery: Battery, count: int, outfit: Outfit) -> Airframe:
    wing, boom_mm = hub["wing"], hub["mainSegment"]["armLength"] / math.sqrt(2)
    span_mm, chord_mm = wing["span"], wing["chord"]
    design_n = outfit.lift_n / DESIGN_THRUST_TO_WEIGHT
    design_kg = design_n / sizing.GRAVITY_MPS2
    across, layers = components.battery_rows(count)
    bay_mm = components.payload_side_mm(0.15 * design_kg)
    width_mm = max(across * battery.width_mm + 20, bay_mm)
    height_mm = max(layers * battery.thickness_mm + 20, 0.8 * bay_mm)
    return Airframe(
        span_mm=span_mm,
        chord_mm=chord_mm,
        thickness_mm=thickness_ratio(wing) * chord_mm,
        boom_mm=boom_mm,
        tail_mm=max(2.8 * chord_mm, boom_mm + propeller.diameter_mm / 2 + 0.6 * chord_mm + 2 * TAIL_GAP_MM),
        pod_mm=(2 * battery.length_mm + 2 * bay_mm + 0.5 * chord_mm, width_mm, height_mm),
        boom=sizing.tube_for(outfit.lift_n / 4, max(boom_mm - chord_mm / 4, boom_mm / 2), BOOM_BENDING),
        # Each half's lift acts two fifths of the way out. A wing may flex far more than an arm.
        spar=sizing.tube_for(GUST_LOAD * design_n / 2, 0.2 * span_mm, most_bending=0.05),
        design_kg=design_kg,
    )


def _pod(frame: Airframe, battery: Battery, count: int, payload_kg: float, behind_kg_mm: float) -> Component:
    """The battery lies far enough forward to balance the tail, if the pod is long enough for that."""
    made, (length_mm, width_mm, height_mm) = Component(), frame.pod_mm
    centre = (0.15 * length_mm, 0.0, (frame.thickness_mm + height_mm) / 2)
    shell_kg = POD_KG_PER_M2 * frame.pod_skin_m2 + 0.02 * frame.design_kg  # with its formers and skids
    rounding_mm = (length_mm / 4, width_mm / 3, height_mm / 3)
    pod = made.add_part(Part(pieces.PLATES, "", shell_kg), centre, drags=1, **box(frame.pod_mm, rounding_mm))
    wanted_mm = (behind_kg_mm - shell_kg * centre[0]) / (count * battery.mass_kg)
    battery_mm = min(max(wanted_mm, 0.0), 0.55 * length_mm - battery.length_mm / 2)
    components.add_batteries(made, battery, count, battery_mm, frame.thickness_mm / 2 + 10, pod)
    if payload_kg:
        made.add_part(Part(pieces.PAYLOAD, "", 0.0), (0.0, 0.0, centre[2]), pod, solid=0)
    return made


def _add_panel(placement: Placement, frame: Airframe, wing: Tree, side: float) -> int:
    half_mm, made = frame.span_mm / 2, Component()
    skin_kg = SKIN_KG_PER_M2 * (frame.chord_mm / 250) ** 0.3 * frame.area_m2 / 2
    servo_kg = 0.006 + 0.003 * frame.design_kg
    made.add_part(
        Part(
            pieces.WING,
            f"NACA {wing['nacaProfile']}",
            skin_kg + 0.8 * half_mm * frame.spar.kg_per_mm + servo_kg,
        ),
        ((pieces.AIRFOIL_AXIS - BALANCE_POINT) * frame.chord_mm, 0.0, half_mm / 2),
        balance_mm=(0.0, 0.0, 0.45 * half_mm),
        half_mm=(frame.chord_mm / 2, frame.thickness_mm / 2, half_mm / 2),
    )
    panel = placement.add(made, ORIGIN, BACKWARD, (0.0, side, 0.0), 0)
    placement.wings.append(Wing(panel, wing, (0.0, side * half_mm / 2, 0.0), DOWN))
    return panel


def _tail(frame: Airframe) -> Component:
    """A tailplane and a fin, ahead of the origin, with their two servos."""
    made, area_mm2, chord_mm = Component(), TAIL_SHARE * frame.area_m2 * 1e6, 0.6 * frame.chord_mm
    mass_kg = TAIL_KG_PER_M2 * area_mm2 * 1e-6 + 2 * (0.006 + 0.002 * frame.design_kg)
    x_mm, fin_mm = TAIL_GAP_MM + chord_mm / 2, 0.35 * area_mm2 / chord_mm
    tailplane = box((chord_mm, 0.65 * area_mm2 / chord_mm, 0.08 * chord_mm))
    made.add_part(Part(pieces.TAIL, "", mass_kg), (x_mm, 0.0, 0.0), drags=1, **tailplane)
    made.add_piece((x_mm, 0.0, -fin_mm / 2), **box((chord_mm, 0.08 * chord_mm, fin_mm)))
    return made


def _add_tail(
    placement: Placement, frame: Airframe, tail: Component, motor: Motor, propeller: Propeller
) -> None:
    z_mm, start_mm = (frame.thickness_mm + frame.pod_mm[2]) / 2, 0.35 * frame.pod_mm[0]
    length_mm = max(frame.tail_mm - start_mm, 0.6 * frame.chord_mm + 2 * TAIL_GAP_MM)
    boom = placement.add(components.tube(frame.boom, length_mm), (-start_mm, 0.0, z_mm), UP, BACKWARD, 0)
    end_mm = (-start_mm - length_mm, 0.0, z_mm)
    placement.add(tail, end_mm, FORWARD, DOWN, boom)
    placement.add(components.rotor(frame.boom, motor, propeller, share=0.5), end_mm, UP, BACKWARD, boom)
    placement.add_rotor(motor, propeller, end_mm, FORWARD, "pusher")
