"""A sketch of an aircraft, drawn in braille dots to fit the room that there is."""

import math

from rich.align import Align
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from agentchat.views import styles
from agentchat.views.canvas import DOTS_ACROSS, DOTS_DOWN, Canvas, Point
from agentchat.views.sketch import Sketch, View

COLLISION_MARK = "×"
COLOURS = {"propeller": styles.ACCENT, "wing": "blue", "fuselage": "yellow", "cargo case": styles.QUIET}
SEE_THROUGH = ("propeller", "cargo case")
OUTLINED = ("wing", "fuselage")  # these hide what lies behind them; all other parts are filled in
BAR_LENGTHS_MM = (10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
GAP = 2


def drawing(sketch: Sketch, columns: int, rows: int, stacked: bool) -> RenderableType:
    """Both views at one scale, one over the other or side by side. `rows` limits the view from above."""
    (span, length), (_, height) = sketch.above.size_mm, sketch.side.size_mm
    across_mm, room = (max(span, length), columns) if stacked else (span + length, columns - GAP - 2)
    dots_per_mm = min(
        (max(room, 2) * DOTS_ACROSS - 1) / across_mm,
        (rows * DOTS_DOWN - 1) / max(length, height),
    )
    above = [_caption("from above, nose ↑"), _picture(sketch.above, dots_per_mm)]
    side = [_caption("from the side, nose →"), _picture(sketch.side, dots_per_mm), _scale_bar(dots_per_mm)]
    if sketch.above.collisions_mm:
        side.append(_caption(f"{COLLISION_MARK} parts collide", styles.BAD))
    if stacked:
        return Group(*above, Text(), *side)
    grid = Table.grid(expand=True, padding=(0, GAP, 0, 0))
    grid.add_row(Group(*above), Group(*side))
    return grid


def _caption(words: str, style: str = styles.QUIET) -> Align:
    return Align.center(Text(words, style))


def _picture(view: View, dots_per_mm: float) -> Align:
    width, height = (round(size * dots_per_mm) + 1 for size in view.size_mm)
    canvas = Canvas(math.ceil(width / DOTS_ACROSS), math.ceil(height / DOTS_DOWN))

    def placed(point_mm: Point) -> Point:
        return point_mm[0] * dots_per_mm, point_mm[1] * dots_per_mm

    for shape in view.shapes:
        corners = [placed(corner) for corner in shape.corners_mm]
        style = styles.BAD if shape.collides else COLOURS.get(shape.kind, "")
        if shape.kind not in SEE_THROUGH:
            canvas.fill(corners, None if shape.kind in OUTLINED else style)
        canvas.line([*corners, corners[0]], style)
    for point in view.collisions_mm:
        canvas.mark(placed(point), COLLISION_MARK, f"bold {styles.BAD}")
    return Align.center(Group(*canvas.lines()))


def _scale_bar(dots_per_mm: float) -> Align:
    columns = {length: round(length * dots_per_mm / DOTS_ACROSS) for length in BAR_LENGTHS_MM}
    length = next((length for length in BAR_LENGTHS_MM if columns[length] >= 5), BAR_LENGTHS_MM[-1])
    return _caption(f"├{'─' * (columns[length] - 1)}┤ {length:,} mm")
