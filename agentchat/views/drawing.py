"""A sketch of an aircraft, drawn in braille dots to fit the room that there is."""

from typing import TYPE_CHECKING

from rich.align import Align
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from agentchat.design.units import unit_for
from agentchat.views import styles
from agentchat.views.canvas import DOTS_ACROSS, DOTS_DOWN, Canvas, Point

if TYPE_CHECKING:
    from agentchat.exports.sketch import Sketch, View

COLLISION_MARK = "×"
COLOURS = {
    "propeller": styles.ACCENT,
    "wing": "blue",
    "tail": "blue",
    "fuselage": "yellow",
    "body": "yellow",
    "battery": "green",
    "payload": "blue",
    "cargo case": styles.QUIET,
    "landing gear": styles.QUIET,
}
SEE_THROUGH = ("propeller", "cargo case")
OUTLINED = ("wing", "tail", "fuselage", "body", "battery", "payload")  # these hide what lies behind them
BAR_LENGTHS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)  # in mm or inches
LEAST_BAR_COLUMNS = 5
GAP = 2
CAPTION_COLUMNS = 22
LEAST_COLUMNS_ABREAST = 56


class Drawing:
    """Both views at one scale. The slow part, the outlines, is done here and not when printing."""

    def __init__(self, sketch: "Sketch") -> None:
        self._above, self._side = sketch.above, sketch.side
        self._unit = unit_for(1, "mm")
        self._drawn: dict[tuple[int, int, bool], RenderableType] = {}

    def fitted(self, columns: int, rows: int, is_stacked: bool) -> RenderableType:
        """One view over the other, or side by side. `rows` limits the view from above."""
        room = (columns, rows, is_stacked)
        if room not in self._drawn:  # the screen asks several times for each size
            self._drawn[room] = self._draw(*room)
        return self._drawn[room]

    def _draw(self, columns: int, rows: int, is_stacked: bool) -> RenderableType:
        (span_mm, length_mm), (_, height_mm) = self._above.size_mm, self._side.size_mm
        is_stacked = is_stacked or columns < LEAST_COLUMNS_ABREAST
        widest_mm = max(span_mm, length_mm)
        room = columns if is_stacked else columns - CAPTION_COLUMNS - GAP
        dots_per_mm = min(
            (max(room, 2) * DOTS_ACROSS - 1) / widest_mm,
            (rows * DOTS_DOWN - 1) / max(length_mm, height_mm),
        )
        if not is_stacked:
            dots_per_mm = min(dots_per_mm, (columns - GAP - 2) * DOTS_ACROSS / (span_mm + length_mm))
        above = [_caption("from above, nose ↑"), _picture(self._above, dots_per_mm)]
        side = [_caption("from the side, nose →"), _picture(self._side, dots_per_mm)]
        side.append(self._scale_bar(dots_per_mm))
        if self._above.collisions_mm:
            side.append(_caption(f"{COLLISION_MARK} parts collide", styles.BAD))
        if is_stacked:
            return Group(*above, Text(), *side)
        grid = Table.grid()
        left = max(_columns_for(span_mm, dots_per_mm), CAPTION_COLUMNS)
        spare = columns - left - max(_columns_for(length_mm, dots_per_mm), CAPTION_COLUMNS)
        grid.add_column(width=left + spare // 2)
        grid.add_column(width=columns - left - spare // 2)
        grid.add_row(Group(*above), Group(*side))
        return grid

    def _scale_bar(self, dots_per_mm: float) -> Align:
        for length in BAR_LENGTHS:
            columns = round(length * self._unit.size * dots_per_mm / DOTS_ACROSS)
            if columns >= LEAST_BAR_COLUMNS:
                break
        return _caption(f"├{'─' * (columns - 1)}┤ {self._unit.form.format(f'{length:,}')}")


def _caption(words: str, style: str = styles.QUIET) -> Align:
    return Align.center(Text(words, style))


def _columns_for(width_mm: float, dots_per_mm: float) -> int:
    return round(width_mm * dots_per_mm) // DOTS_ACROSS + 1


def _picture(view: "View", dots_per_mm: float) -> Align:
    width_mm, height_mm = view.size_mm
    rows = round(height_mm * dots_per_mm) // DOTS_DOWN + 1
    canvas = Canvas(_columns_for(width_mm, dots_per_mm), rows)

    def placed(point_mm: Point) -> Point:
        return point_mm[0] * dots_per_mm, point_mm[1] * dots_per_mm

    for shape in view.shapes:
        corners = [placed(corner) for corner in shape.corners]
        style = styles.BAD if shape.collides else COLOURS.get(shape.kind, "")
        if shape.kind in OUTLINED:
            canvas.fill(corners, None)
        elif shape.kind not in SEE_THROUGH:
            canvas.fill(corners, style)
        canvas.line([*corners, corners[0]], style)
    for point in view.collisions_mm:
        canvas.mark(placed(point), COLLISION_MARK, f"bold {styles.BAD}")
    return Align.center(Group(*canvas.lines()))
