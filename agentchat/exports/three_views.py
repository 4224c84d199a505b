"""A report's drawing: three views at one scale, with their dimensions. The template draws them."""

import itertools
import math
from typing import NamedTuple

from agentchat.design.units import written
from agentchat.exports.sketch import Point, Shape, Sketch, View
from agentchat.flight.assembly import Assembly

WIDTH = 740  # in SVG's units, which are about a pixel
MOST_HEIGHT = 330
MARGIN = 46  # around each view, for its caption and its dimensions
STANDOFF = 20  # from a view to a dimension line


class Dimension(NamedTuple):
    start: Point
    end: Point
    words: str
    along: float = 0.5  # where the words stand, from the start
    meaning: str = ""  # of words that are only a letter, because the line crosses the drawing

    @property
    def label_at(self) -> Point:
        (x0, y0), (x1, y1) = self.start, self.end
        return x0 + self.along * (x1 - x0), y0 + self.along * (y1 - y0)

    @property
    def angle_deg(self) -> float:
        """Of the words, which are never upside down."""
        (x0, y0), (x1, y1) = self.start, self.end
        return (math.degrees(math.atan2(y1 - y0, x1 - x0)) + 90) % 180 - 90


class Picture:
    """One view, in SVG's units from its own top left."""

    def __init__(self, caption: str, view: View, scale: float, centre_of_mass_mm: Point, at: Point) -> None:
        self.caption, self.at, self._view, self._scale = caption, at, view, scale
        self.size = width, height = self._scaled(view.size_mm)
        self.shapes = [
            Shape(shape.kind, [self._scaled(corner) for corner in shape.corners], shape.collides)
            for shape in view.shapes
        ]
        self.centre_of_mass = self.placed(centre_of_mass_mm)
        across, up = (written(size_mm, "mm") for size_mm in view.size_mm)
        self.dimensions = [
            Dimension((0, height + STANDOFF), (width, height + STANDOFF), across),
            Dimension((-STANDOFF, 0), (-STANDOFF, height), up),
        ]

    def placed(self, point_mm: Point) -> Point:
        """For a point that is given from the aircraft's origin."""
        origin_mm = self._view.origin_mm
        return self._scaled((origin_mm[0] + point_mm[0], origin_mm[1] + point_mm[1]))

    def _scaled(self, point_mm: Point) -> Point:
        return round(point_mm[0] * self._scale, 1), round(point_mm[1] * self._scale, 1)


class ThreeViews:
    """From above on the left; from the front and from the side on the right."""

    def __init__(self, assembly: Assembly) -> None:
        sketch = Sketch(assembly)
        (width_mm, length_mm), (_, height_mm) = sketch.above.size_mm, sketch.side.size_mm
        scale = min(
            (WIDTH - 2.5 * MARGIN) / (width_mm + max(width_mm, length_mm)),
            MOST_HEIGHT / max(length_mm, 2 * height_mm),
        )
        x_mm, y_mm, z_mm = assembly.centre_of_mass_mm
        right, lower = 2.3 * MARGIN + width_mm * scale, 3 * MARGIN + height_mm * scale
        above = Picture("from above, nose up", sketch.above, scale, (y_mm, -x_mm), (MARGIN, MARGIN))
        front = Picture("from the front", sketch.front, scale, (-y_mm, z_mm), (right, MARGIN))
        side = Picture("from the right, nose right", sketch.side, scale, (x_mm, z_mm), (right, lower))
        above.dimensions += _rotor_dimensions(assembly, above)
        self.pictures = [above, front, side]
        self.width = WIDTH
        self.height = round(max(picture.at[1] + picture.size[1] for picture in self.pictures) + MARGIN)
        self.kinds = {shape.kind for shape in above.shapes}
        self.has_collisions = bool(sketch.above.collisions_mm)


def _rotor_dimensions(assembly: Assembly, above: Picture) -> list[Dimension]:
    """The wheelbase, and the diameter of a disc that it does not end on."""
    lifters = [rotor for rotor in assembly.rotors if rotor.side != "pusher"]
    discs = {(rotor.position_mm[1], -rotor.position_mm[0]): rotor.propeller for rotor in lifters}
    if len(discs) < 2:
        return []
    ends = max(itertools.combinations(discs, 2), key=lambda pair: math.dist(*pair))
    dimensions = [
        Dimension(
            above.placed(ends[0]),
            above.placed(ends[1]),
            "A",
            along=0.3,
            meaning=f"wheelbase {written(assembly.wheelbase_mm, 'mm')}",
        )
    ]
    for (across_mm, down_mm), propeller in discs.items():
        if (across_mm, down_mm) not in ends:
            radius_mm = propeller.diameter_mm / 2
            rim = [above.placed((across_mm + side_mm, down_mm)) for side_mm in (-radius_mm, radius_mm)]
            diameter = f"propeller {written(propeller.diameter_mm, 'mm')}"
            return [*dimensions, Dimension(rim[0], rim[1], "B", along=0.25, meaning=diameter)]
    return dimensions
