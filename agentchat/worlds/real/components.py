"""The shapes of a real body's components, each in its own frame."""

import math
from functools import lru_cache, partial

from agentchat.flight import pieces
from agentchat.flight.components import Component, Part, box, cylinder
from agentchat.flight.segments import Kit
from agentchat.flight.vectors import ORIGIN
from agentchat.parts.records import Battery, Motor, Propeller
from agentchat.worlds.real import sizing
from agentchat.worlds.real.sizing import Tube

PAYLOAD_KG_PER_MM3 = 0.6e-6  # about a camera's
GAP_MM = 2.0


@lru_cache(maxsize=1024)
def tube(size: Tube, length_mm: float, inset_mm: float = 0.0, end_inset_mm: float = 0.0) -> Component:
    """From the origin along z. The insets lie inside a clamp, and so touch nothing."""
    made = Component()
    part = Part(pieces.TUBE, tube_name(size, length_mm), size.kg_per_mm * length_mm)
    solid_mm = max(length_mm - inset_mm - end_inset_mm, 0.1)
    shape = cylinder(size.outer_mm, min(inset_mm, length_mm), solid_mm)
    made.add_part(part, drags=1, balance_mm=(0.0, 0.0, length_mm / 2), **shape)
    return made


def tube_name(size: Tube, length_mm: float) -> str:
    return f"{size.outer_mm:g} × {size.inner_mm:g} mm carbon tube, {length_mm:,.0f} mm long"


def mount_height_mm(size: Tube) -> float:
    """From the tube's axis to the motor's base."""
    return size.outer_mm / 2 + sizing.plate_thickness_mm(size) + 1


@lru_cache(maxsize=4096)
def rotor(size: Tube, motor: Motor, propeller: Propeller, share: float = 1.0) -> Component:
    """A mount at the origin, then the motor and the disc, along z. A coaxial pair shares its mount."""
    made, base_mm = Component(), mount_height_mm(size)
    mount = made.add_part(
        Part(pieces.FLANGE, "", share * sizing.mount_kg(size)),
        **cylinder(motor.can_diameter_mm, 0.0, base_mm),
    )
    can = made.add_part(
        Part(pieces.MOTOR, motor.label, motor.mass_kg),
        mount=mount,
        drags=1,
        **cylinder(motor.can_diameter_mm, base_mm, motor.length_mm),
    )
    made.add_part(
        Part(pieces.PROPELLER, propeller.label, propeller.mass_kg),
        mount=can,
        **cylinder(propeller.diameter_mm, base_mm + motor.length_mm, propeller.hub_thickness_mm),
    )
    return made


def kit(size: Tube) -> Kit:
    """For building AircraftVerse's frames from this tube."""

    def joint(*socket_angles_deg: float) -> Component:
        made = Component()
        part = Part(pieces.HUB, "", len(socket_angles_deg) * sizing.mount_kg(size) / 3)
        made.add_part(part, ORIGIN, drags=1, **box((20.0, 20.0, 20.0)))
        return made

    inset_mm = 1.5 * size.outer_mm
    return Kit(
        tube=partial(tube, size, inset_mm=inset_mm, end_inset_mm=inset_mm),
        hub=joint,
        rotor=partial(rotor, size),
        mount_height_mm=mount_height_mm(size),
    )


def payload_side_mm(payload_kg: float) -> float:
    return (payload_kg / PAYLOAD_KG_PER_MM3) ** (1 / 3)


def battery_rows(count: int) -> tuple[int, int]:
    """How many packs lie side by side, and in how many layers."""
    across = math.ceil(math.sqrt(count))
    return across, math.ceil(count / across)


def add_batteries(
    made: Component, battery: Battery, count: int, x_mm: float, top_mm: float, mount: int
) -> None:
    across, _ = battery_rows(count)
    for index in range(count):
        layer, place = divmod(index, across)
        in_layer = min(across, count - layer * across)
        centre = (
            x_mm,
            (place - (in_layer - 1) / 2) * battery.width_mm,
            top_mm + (layer + 0.5) * battery.thickness_mm,
        )
        size = (battery.length_mm, battery.width_mm, battery.thickness_mm)
        made.add_part(Part(pieces.BATTERY, battery.label, battery.mass_kg), centre, mount, **box(size))


@lru_cache(maxsize=1024)
def underside(
    battery: Battery, count: int, payload_kg: float, gear_kg: float, reach_mm: float, top_mm: float
) -> Component:
    """The batteries, the landing gear and last the payload, hung from `top_mm` down."""
    made, (across, layers) = Component(), battery_rows(count)
    width_mm, height_mm = across * battery.width_mm, layers * battery.thickness_mm
    add_batteries(made, battery, count, 0.0, top_mm, pieces.OUTSIDE_MOUNT)
    made.add_drag_outline((0.0, 0.0, top_mm + height_mm / 2), **box((battery.length_mm, width_mm, height_mm)))

    side_mm, leg_mm = payload_side_mm(payload_kg), 1 + reach_mm / 35
    track_mm = max(width_mm, side_mm, 0.6 * reach_mm) / 2 + leg_mm
    legs_mm = height_mm + max(side_mm + 4 * GAP_MM, 0.3 * reach_mm)
    middle_mm, gear = top_mm + legs_mm / 2, Part(pieces.LANDING_GEAR, "", gear_kg)
    leg, skid = box((leg_mm, leg_mm, legs_mm)), box((0.8 * reach_mm, leg_mm, leg_mm))
    made.add_part(gear, (0.0, track_mm, middle_mm), balance_mm=(0.0, 0.0, middle_mm), drags=1, **leg)
    made.add_piece((0.0, -track_mm, middle_mm), drags=1, **leg)
    for y_mm in (track_mm, -track_mm):
        made.add_piece((0.0, y_mm, top_mm + legs_mm), drags=1, **skid)
    if payload_kg:
        centre = (0.0, 0.0, top_mm + height_mm + GAP_MM + side_mm / 2)
        made.add_part(Part(pieces.PAYLOAD, "", 0.0), centre, drags=1, **box((side_mm, side_mm, side_mm)))
    return made


@lru_cache(maxsize=1024)
def centre_plates(size: Tube, reach_mm: float, mass_kg: float, post_mm: float, is_solid: bool) -> Component:
    """Around the origin, with the electronics on top and a post below, down to the battery tray."""
    made, half_mm = Component(), size.outer_mm / 2 + sizing.plate_thickness_mm(size)
    diameter_mm = 2 * sizing.PLATE_SHARE * reach_mm
    plates = cylinder(diameter_mm, -half_mm, 2 * half_mm)
    made.add_part(Part(pieces.PLATES, "", mass_kg), solid=is_solid, **plates)
    made.add_piece(solid=is_solid, **cylinder(size.outer_mm, 0.0, post_mm))
    stack_mm = 2 * half_mm + 0.12 * reach_mm
    made.add_drag_outline(
        (0.0, 0.0, half_mm - stack_mm / 2), **box((0.85 * diameter_mm, 0.85 * diameter_mm, stack_mm))
    )
    return made
