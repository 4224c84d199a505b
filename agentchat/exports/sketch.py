"""An aircraft flattened to outlines, for the terminal's drawing and the report's."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from agentchat.exports.solids import solids_of
from agentchat.flight.assembly import Assembly
from agentchat.flight.compiled import Floats

Point = tuple[float, float]

# The page's right, its down and the line of sight, in the aircraft's frame (x forward, y right, z down).
FROM_ABOVE = np.array([(0.0, 1, 0), (-1, 0, 0), (0, 0, 1)])
FROM_THE_RIGHT = np.array([(1.0, 0, 0), (0, 0, 1), (0, -1, 0)])
FROM_THE_FRONT = np.array([(0.0, -1, 0), (0, 0, 1), (-1, 0, 0)])
HIDDEN_KINDS = ("sensor", "cargo")  # inside AircraftVerse's body; drawn only where they collide
_TURNS = np.linspace(0, 2 * math.pi, 80, endpoint=False) + 1e-3
_OUTWARDS = np.array([np.cos(_TURNS), np.sin(_TURNS)])


class Shape(NamedTuple):
    kind: str
    corners: list[Point]  # of a convex polygon; in a sketch, in mm
    collides: bool


class View(NamedTuple):
    shapes: list[Shape]  # the farthest first
    collisions_mm: list[Point]
    size_mm: Point  # every point lies between (0, 0) and this
    origin_mm: Point  # where the aircraft's own origin lies


class Sketch:
    def __init__(self, assembly: Assembly) -> None:
        pairs = [(hit.first, hit.second) for hit in assembly.avoidable_collisions]
        self._colliding = {part for pair in pairs for part in pair}
        self._kinds = [part.kind for part in assembly.parts]
        parts, points_mm = solids_of(assembly)
        shown = [self._kinds[part] not in HIDDEN_KINDS or part in self._colliding for part in parts]
        self._parts, self._points_mm = np.array(parts)[shown], points_mm[shown]
        self._meetings_mm = [self._meeting_mm(*pair) for pair in pairs if {*pair} <= {*parts}]

    @cached_property
    def above(self) -> View:
        return self._seen(FROM_ABOVE)

    @cached_property
    def side(self) -> View:
        return self._seen(FROM_THE_RIGHT)

    @cached_property
    def front(self) -> View:
        return self._seen(FROM_THE_FRONT)

    def _meeting_mm(self, first: int, second: int) -> Floats:
        """The middle of the box that the two parts' own boxes share."""
        clouds = [self._points_mm[self._parts == part].reshape(-1, 3) for part in (first, second)]
        low, high = np.maximum(*(c.min(0) for c in clouds)), np.minimum(*(c.max(0) for c in clouds))
        return (low + high) / 2

    def _seen(self, axes: Floats) -> View:
        page, sight = axes[:2].T, axes[2]
        flat = self._points_mm @ page
        corner = flat.min(axis=(0, 1))
        flat -= corner
        shapes = []
        for piece in np.argsort(-(self._points_mm @ sight).min(axis=1), kind="stable"):
            outermost = list(dict.fromkeys((flat[piece] @ _OUTWARDS).argmax(axis=0).tolist()))
            part = self._parts[piece]
            corners = [(x, y) for x, y in flat[piece, outermost].tolist()]
            shapes.append(Shape(self._kinds[part], corners, part in self._colliding))
        meetings = [_point(meeting @ page - corner) for meeting in self._meetings_mm]
        return View(shapes, meetings, _point(flat.max(axis=(0, 1))), _point(-corner))


def _point(pair: Floats) -> Point:
    return float(pair[0]), float(pair[1])
