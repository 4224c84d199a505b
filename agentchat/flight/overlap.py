"""Which solids overlap: a bounding-box pass, then Minkowski portal refinement (Snethen, "XenoCollide")."""

import math

import numpy as np

from agentchat.design.fuselage import WALL_MM
from agentchat.flight.compiled import Record, Records, helper, kernel
from agentchat.flight.pieces import FUSELAGE, farthest_point, to_world
from agentchat.flight.vectors import ORIGIN, Vector, cross, dot, minus, moved, read, scaled

TOUCHING_MM = 0.02  # solids this shallowly into each other only touch
MAX_STEPS = 50


@helper
def _difference_point(a: Record, b: Record, direction: Vector) -> Vector:
    """The farthest point of b - a, with both solids shrunk so that touching does not count."""
    point = minus(farthest_point(b, direction), farthest_point(a, scaled(direction, -1.0)))
    return moved(point, direction, -2 * TOUCHING_MM / math.sqrt(dot(direction, direction) + 1e-30))


@helper
def _overlap(a: Record, b: Record) -> bool:
    """Whether b - a holds the origin: look at it from an inner point through a shrinking triangle."""
    # The nudge keeps the many symmetric pairs away from the degenerate, collinear cases.
    inner = minus(minus(read(b.centre_mm), read(a.centre_mm)), (0.0013, 0.0021, 0.0034))
    normal = scaled(inner, -1.0)
    first = _difference_point(a, b, normal)
    if dot(first, normal) <= 0:
        return False
    normal = cross(first, inner)
    second = _difference_point(a, b, normal)
    if dot(second, normal) < 0:
        return False
    if dot(cross(minus(first, inner), minus(second, inner)), inner) > 0:
        first, second = second, first
    third = second
    for _ in range(MAX_STEPS):  # find a triangle that the ray to the origin passes through
        normal = cross(minus(first, inner), minus(second, inner))
        third = _difference_point(a, b, normal)
        if dot(third, normal) <= 0:
            return False
        if dot(cross(first, third), inner) < 0:
            second = third
        elif dot(cross(third, second), inner) < 0:
            first = third
        else:
            break
    for _ in range(MAX_STEPS):  # push it outwards until it passes the origin or cannot
        normal = cross(minus(second, first), minus(third, first))
        if dot(normal, first) >= 0:
            return True
        outer = _difference_point(a, b, normal)
        if dot(outer, normal) <= 0:
            return False
        side = cross(outer, inner)
        if dot(first, side) > 0 and dot(second, side) <= 0:
            third = outer
        elif dot(first, side) <= 0 and dot(third, side) > 0:
            second = outer
        else:
            first = outer
    return False


@helper
def cavity_half_width_mm(x_mm: float, z_mm: float, length_mm: float, radii_mm: Vector) -> float:
    """How far the inside of the fuselage reaches sideways, at x and z from its centre; -1 outside it."""
    radius = radii_mm[2] - WALL_MM
    into_cap = max(0.0, abs(x_mm) - length_mm / 2)
    room = radius * radius - z_mm * z_mm - into_cap * into_cap
    return (radii_mm[1] - WALL_MM) * math.sqrt(room) / radius if room > 0 else -1.0


@helper
def _spares_fuselage(fuselage: Record, piece: Record, floor_z_mm: float) -> bool:
    """The fuselage is hollow and shaved flat at z = 0, so its outline claims more room than it takes."""
    if piece.low_mm[2] >= -TOUCHING_MM:
        return True
    if piece.high_mm[2] > floor_z_mm and piece.low_mm[2] < floor_z_mm + WALL_MM:
        return False
    for step in range(48):
        local = (math.cos(step * math.pi / 12 + 0.01), math.sin(step * math.pi / 12 + 0.01), step // 24 - 0.5)
        direction = to_world(ORIGIN, read(piece.x_axis), read(piece.y_axis), read(piece.z_axis), local)
        x, y, z = minus(farthest_point(piece, direction), read(fuselage.centre_mm))
        if abs(y) > cavity_half_width_mm(x, z, 2 * fuselage.half_mm[0], read(fuselage.radii_mm)):
            return False
    return True


@helper
def _boxes_meet(a: Record, b: Record) -> bool:
    gap_mm = -math.inf
    for axis in range(3):  # with no early exit, which the CPU would often guess wrong
        gap_mm = max(gap_mm, a.low_mm[axis] - b.high_mm[axis], b.low_mm[axis] - a.high_mm[axis])
    return gap_mm <= -TOUCHING_MM


@helper
def _collide(a: Record, b: Record, floor_z_mm: float) -> bool:
    if a.part == b.part or a.part == b.mount or not _overlap(a, b):
        return False
    # The fuselage is placed before everything that can reach it, so it is always `a`.
    return not (a.kind == FUSELAGE and _spares_fuselage(a, b, floor_z_mm))


def overlapping_parts(pieces: Records, part_count: int, floor_z_mm: float) -> Records:
    """True at `[i, j]`, i < j, for parts that overlap, a part and its own mount aside."""
    overlaps = np.zeros((part_count, part_count), np.bool_)
    solids = pieces["solid"].nonzero()[0]
    left_to_right = solids[pieces["low_mm"][:, 1][solids].argsort()]
    _mark_overlaps(pieces, left_to_right, floor_z_mm, overlaps)
    return overlaps


@kernel
def _mark_overlaps(pieces: Records, left_to_right: Records, floor_z_mm: float, overlaps: Records) -> None:
    for rank, left in enumerate(left_to_right):
        for right in left_to_right[rank + 1 :]:
            if pieces[right].low_mm[1] > pieces[left].high_mm[1]:  # and so are all that follow
                break
            if _boxes_meet(pieces[left], pieces[right]):
                a, b = pieces[min(left, right)], pieces[max(left, right)]
                if not overlaps[int(a.part), int(b.part)]:
                    overlaps[int(a.part), int(b.part)] = _collide(a, b, floor_z_mm)
