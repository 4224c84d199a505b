"""Convex pieces: the one kind of solid that every part is made of.

In its own frame a piece is a section swept along z. The section is a rectangle (`half_mm`) rounded by an
ellipsoid (`radii_mm`), or an airfoil. It may shrink and slide from one end to the other. That covers boxes,
cylinders, cones, the fuselage and wings, so one function, `farthest_point`, describes them all.
"""

import math

import numpy as np

from agentchat.flight.compiled import Floats, Layout, Record, Records, helper, kernel
from agentchat.flight.vectors import DOWN, FORWARD, ORIGIN, RIGHT, Vector, cross, dot, moved, read, write

KINDS = (
    "tube", "hub", "flange", "motor", "propeller", "wing", "servo",
    "fuselage", "battery", "sensor", "cargo case", "cargo",
    "body", "landing gear", "payload", "tail",
)  # fmt: skip
TUBE, HUB, FLANGE, MOTOR, PROPELLER, WING, SERVO, FUSELAGE, BATTERY, SENSOR, CASE, CARGO = range(12)
PLATES, LANDING_GEAR, PAYLOAD, TAIL = range(12, len(KINDS))

PIECE = Layout(
    part=1,  # index of the part that it belongs to
    mount=1,  # index of the part that that part is mounted on
    kind=1,
    solid=1,  # 0 for an outline that only makes drag
    drags=1,
    centre_mm=3,
    x_axis=3,
    y_axis=3,
    z_axis=3,
    half_mm=3,  # for an airfoil: half its chord, half its thickness, half the span
    radii_mm=3,
    taper=1,  # size of the section at +z over its size at -z
    slide_mm=1,  # how far the section moves along x from -z to +z
    mass_kg=1,
    balance_mm=3,  # where that mass sits
    low_mm=3,  # the bounding box in the aircraft's frame
    high_mm=3,
)

# Where a component goes: its next `pieces` pieces move from the component's frame into the aircraft's.
FRAME = Layout(pieces=1, first_part=1, mount=1, origin_mm=3, x_axis=3, z_axis=3)
OUTSIDE_MOUNT = -1  # within a component: mounted on whatever the component is mounted on

AIRFOIL_AXIS = 0.4  # a wing piece's z axis runs this share of the chord behind the leading edge
_STATIONS = (1 - np.cos(np.linspace(0, math.pi, 15))) / 2
# The upper side of a symmetric four-digit NACA section, over half its chord and half its thickness.
_AIRFOIL_X = 2 * (_STATIONS - AIRFOIL_AXIS)
_AIRFOIL_Y = 10 * (0.2969 * _STATIONS**0.5 + np.polyval([-0.1036, 0.2843, -0.3516, -0.126, 0], _STATIONS))

# Level directions all round, each opposite the one that is half a turn on.
HALF_TURN_STEPS = 36
_BEARINGS_RAD = [step * math.pi / HALF_TURN_STEPS for step in range(HALF_TURN_STEPS)]
_COMPASS = np.array(
    [(way * math.cos(rad), way * math.sin(rad), 0.0) for way in (1, -1) for rad in _BEARINGS_RAD]
)


@helper
def to_world(origin: Vector, x_axis: Vector, y_axis: Vector, z_axis: Vector, local: Vector) -> Vector:
    return moved(moved(moved(origin, x_axis, local[0]), y_axis, local[1]), z_axis, local[2])


@helper
def farthest_point(piece: Record, direction: Vector) -> Vector:
    """The point of the piece that lies farthest along a direction (its support function)."""
    x_axis, y_axis, z_axis = read(piece.x_axis), read(piece.y_axis), read(piece.z_axis)
    dx, dy, dz = dot(direction, x_axis), dot(direction, y_axis), dot(direction, z_axis)
    half_x, half_y, half_z = read(piece.half_mm)
    x = y = z = 0.0
    if piece.kind == WING:
        reach = -math.inf
        for station in range(len(_AIRFOIL_X)):
            along, across = half_x * _AIRFOIL_X[station], math.copysign(half_y * _AIRFOIL_Y[station], dy)
            if along * dx + across * dy > reach:
                reach, x, y = along * dx + across * dy, along, across
    else:
        rx, ry, rz = read(piece.radii_mm)
        size = math.sqrt((rx * dx) * (rx * dx) + (ry * dy) * (ry * dy) + (rz * dz) * (rz * dz)) + 1e-12
        x = math.copysign(half_x, dx) + rx * rx * dx / size
        y = math.copysign(half_y, dy) + ry * ry * dy / size
        z = rz * rz * dz / size
    near = (x - piece.slide_mm / 2, y, z - half_z)
    far = (x * piece.taper + piece.slide_mm / 2, y * piece.taper, z + half_z)
    local = far if dot(far, (dx, dy, dz)) > dot(near, (dx, dy, dz)) else near
    return to_world(read(piece.centre_mm), x_axis, y_axis, z_axis, local)


@kernel
def place(pieces: Records, frames: Records) -> None:
    """Move every component's pieces into the aircraft's frame, number their parts and bound them."""
    start = 0
    for frame in frames:
        origin, x_axis, z_axis = read(frame.origin_mm), read(frame.x_axis), read(frame.z_axis)
        y_axis = cross(z_axis, x_axis)
        for index in range(start, start + int(frame.pieces)):
            piece = pieces[index]
            piece.part += frame.first_part
            piece.mount = frame.mount if piece.mount == OUTSIDE_MOUNT else piece.mount + frame.first_part
            write(piece.centre_mm, to_world(origin, x_axis, y_axis, z_axis, read(piece.centre_mm)))
            write(piece.balance_mm, to_world(origin, x_axis, y_axis, z_axis, read(piece.balance_mm)))
            write(piece.x_axis, to_world(ORIGIN, x_axis, y_axis, z_axis, read(piece.x_axis)))
            write(piece.z_axis, z_axis)
            write(piece.y_axis, cross(z_axis, read(piece.x_axis)))
            for axis, (x, y, z) in enumerate((FORWARD, RIGHT, DOWN)):
                piece.high_mm[axis] = farthest_point(piece, (x, y, z))[axis]
                piece.low_mm[axis] = farthest_point(piece, (-x, -y, -z))[axis]
        start += int(frame.pieces)


def widest_extent_mm(pieces: Records) -> float:
    """The largest horizontal extent, in steps of 5 degrees, which is exact to 0.1%."""
    return _widest_extent_mm(pieces, np.zeros(len(_COMPASS)))


@kernel
def _widest_extent_mm(pieces: Records, reaches_mm: Floats) -> float:
    for piece in pieces[::-1]:  # a propeller before its motor, which its box then rules out
        if not (piece.solid and piece.mass_kg > 0 and piece.kind >= MOTOR):  # the frame lies within the rest
            continue
        (low_x, low_y, _), (high_x, high_y, _) = read(piece.low_mm), read(piece.high_mm)
        for step in range(len(_COMPASS)):
            x, y, _ = direction = read(_COMPASS[step])
            if max(x * low_x, x * high_x) + max(y * low_y, y * high_y) > reaches_mm[step]:
                reaches_mm[step] = max(reaches_mm[step], dot(farthest_point(piece, direction), direction))
    widest_mm = 0.0
    for step in range(HALF_TURN_STEPS):
        widest_mm = max(widest_mm, reaches_mm[step] + reaches_mm[step + HALF_TURN_STEPS])
    return widest_mm
