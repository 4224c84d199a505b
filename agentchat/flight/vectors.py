"""Three-vectors as tuples, which are much faster than small arrays both in Python and in compiled code."""

import math

from agentchat.flight.compiled import Floats, helper

Vector = tuple[float, float, float]

ORIGIN: Vector = (0.0, 0.0, 0.0)
FORWARD: Vector = (1.0, 0.0, 0.0)
RIGHT: Vector = (0.0, 1.0, 0.0)
DOWN: Vector = (0.0, 0.0, 1.0)
UP: Vector = (0.0, 0.0, -1.0)


@helper
def read(field: Floats) -> Vector:
    return (field[0], field[1], field[2])


@helper
def write(field: Floats, a: Vector) -> None:
    field[0], field[1], field[2] = a


@helper
def scaled(a: Vector, factor: float) -> Vector:
    return (a[0] * factor, a[1] * factor, a[2] * factor)


@helper
def moved(point: Vector, direction: Vector, distance: float) -> Vector:
    return (
        point[0] + direction[0] * distance,
        point[1] + direction[1] * distance,
        point[2] + direction[2] * distance,
    )


@helper
def minus(a: Vector, b: Vector) -> Vector:
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


@helper
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@helper
def cross(a: Vector, b: Vector) -> Vector:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def turned(a: Vector, towards: Vector, angle_deg: float) -> Vector:
    """Turn a unit vector towards another that is at right angles to it."""
    angle = math.radians(angle_deg)
    cos, sin = math.cos(angle), math.sin(angle)
    return (a[0] * cos + towards[0] * sin, a[1] * cos + towards[1] * sin, a[2] * cos + towards[2] * sin)
