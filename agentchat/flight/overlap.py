"""Which solids overlap: a bounding-box pass, then Minkowski portal refinement (Snethen, "XenoCollide")."""

import math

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
    for axis in range(3):
        if a.low_mm[axis] > b.high_mm[axis] - TOUCHING_MM or b.low_mm[axis] > a.high_mm[axis] - TOUCHING_MM:
            return False
    return True


@kernel
def mark_overlaps(pieces: Records, floor_z_mm: float, overlaps: Records) -> None:
    """Set `overlaps[i, j]`, i < j, for parts that overlap, a part and its own mount aside."""
    for first in range(len(pieces)):
        a = pieces[first]
        if not a.solid:
            continue
        for second in range(first + 1, len(pieces)):
            b = pieces[second]
            if not (b.solid and _boxes_meet(a, b)) or a.part == b.part or a.part == b.mount:
                continue
            if overlaps[int(a.part), int(b.part)] or not _overlap(a, b):
                continue
            # The fuselage is placed before everything that can reach it, so it is always `a`.
            if not (a.kind == FUSELAGE and _spares_fuselage(a, b, floor_z_mm)):
                overlaps[int(a.part), int(b.part)] = True
