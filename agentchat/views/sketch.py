"""An aircraft flattened to outlines, from above and from the side. Making one loads the flight model."""

from typing import NamedTuple

from agentchat import flight
from agentchat.flight.result import Result
from agentchat.views.canvas import Point

OUTLINE_CORNERS = 32
SHOWN_KINDS = ("tube", "hub", "motor", "propeller", "wing", "fuselage", "cargo case")
# The page's right, its down and the line of sight, in the aircraft's frame (x forward, y right, z down).
FROM_ABOVE = ((0, 1, 0), (-1, 0, 0), (0, 0, 1))
FROM_THE_SIDE = ((1, 0, 0), (0, 0, 1), (0, -1, 0))


class Shape(NamedTuple):
    kind: str
    corners_mm: list[Point]  # a convex polygon
    collides: bool


class View(NamedTuple):
    shapes: list[Shape]  # the farthest first
    collisions_mm: list[Point]
    size_mm: Point  # every point lies between (0, 0) and this


class Sketch(NamedTuple):
    above: View
    side: View


def sketch_of(result: Result) -> Sketch:
    import numpy as np  # late, so that the screen is up before it loads

    assembly = flight.assemble(result.design)
    pairs = [(hit.first, hit.second) for hit in result.collisions if not hit.own_mounting]
    colliding = {part for pair in pairs for part in pair}
    clouds = {
        index: pieces
        for index, part in enumerate(assembly.parts)
        if (part.kind in SHOWN_KINDS or index in colliding) and (pieces := assembly.point_clouds_mm(index))
    }
    points = {index: np.vstack(pieces) for index, pieces in clouds.items()}
    # Two parts meet in the middle of the box that their own boxes share.
    meetings = [
        (np.maximum(points[a].min(0), points[b].min(0)) + np.minimum(points[a].max(0), points[b].max(0))) / 2
        for a, b in pairs
        if a in points and b in points
    ]
    turns = np.linspace(0, 2 * np.pi, OUTLINE_CORNERS, endpoint=False) + 1e-3
    directions = np.array([np.cos(turns), np.sin(turns)])

    def seen(axes: tuple[tuple[int, int, int], ...]) -> View:
        page, sight = np.array(axes[:2]).T, np.array(axes[2])
        everything = np.vstack(list(points.values())) @ page
        origin = everything.min(0)
        shapes = []
        for index in sorted(clouds, key=lambda index: -(points[index] @ sight).min()):
            for cloud in clouds[index]:
                flat = cloud @ page - origin
                corners = list(dict.fromkeys(map(tuple, flat[(flat @ directions).argmax(0)].tolist())))
                shapes.append(Shape(assembly.parts[index].kind, corners, index in colliding))
        width, height = (everything.max(0) - origin).tolist()
        return View(shapes, [tuple((point @ page - origin).tolist()) for point in meetings], (width, height))

    return Sketch(seen(FROM_ABOVE), seen(FROM_THE_SIDE))
