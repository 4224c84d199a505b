"""A drawing surface of braille characters, each of which holds 2 × 4 roughly square dots."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, product

from rich.text import Text

Point = tuple[float, float]  # in dots, from the top left

DOTS_ACROSS, DOTS_DOWN = 2, 4
BLANK_BRAILLE = 0x2800
DOT_BITS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))


class Canvas:
    """A character has one colour, so it takes the style of the last dot drawn in it."""

    def __init__(self, columns: int, rows: int) -> None:
        self.columns, self.rows = columns, rows
        self.width, self.height = columns * DOTS_ACROSS, rows * DOTS_DOWN
        self._dots = [[0] * columns for _ in range(rows)]
        self._styles = [[""] * columns for _ in range(rows)]
        self._marks: dict[tuple[int, int], tuple[str, str]] = {}

    def dot(self, x: int, y: int, style: str | None) -> None:
        """A style of None rubs the dot out."""
        if not (0 <= x < self.width and 0 <= y < self.height):
            return
        (row, down), (column, across) = divmod(y, DOTS_DOWN), divmod(x, DOTS_ACROSS)
        if style is None:
            self._dots[row][column] &= ~DOT_BITS[down][across]
        else:
            self._dots[row][column] |= DOT_BITS[down][across]
            self._styles[row][column] = style

    def line(self, points: Sequence[Point], style: str) -> None:
        for x, y in _dots_along(points):
            self.dot(x, y, style)

    def fill(self, corners: Sequence[Point], style: str | None) -> None:
        """Fills a convex polygon."""
        edges = sorted((y, x) for x, y in _dots_along([*corners, corners[0]]))
        for y, on_row in groupby(edges, key=lambda dot: dot[0]):
            xs = [x for _, x in on_row]
            for x in range(xs[0], xs[-1] + 1):
                self.dot(x, y, style)

    def mark(self, point: Point, character: str, style: str) -> None:
        """Puts a character over the dots at this point."""
        self._marks[round(point[1]) // DOTS_DOWN, round(point[0]) // DOTS_ACROSS] = (character, style)

    def label(self, point: Point, words: str, style: str) -> None:
        """Puts words at this point, or at the nearest place where they touch no other mark."""
        row, column = round(point[1]) // DOTS_DOWN, round(point[0]) // DOTS_ACROSS

        def is_free(down: int, across: int) -> bool:
            return all((down, across + step) not in self._marks for step in range(-1, len(words) + 1))

        places = product(range(self.rows), range(self.columns - len(words) + 1))
        nearest = sorted(places, key=lambda at: math.hypot(2 * (at[0] - row), at[1] - column))
        down, across = next((place for place in nearest if is_free(*place)), (row, column))
        for step, character in enumerate(words):
            self._marks[down, across + step] = (character, style)

    def lines(self) -> list[Text]:
        lines = []
        for row in range(self.rows):
            cells = [self._cell(row, column) for column in range(self.columns)]
            runs = groupby(cells, key=lambda cell: cell[1])
            pieces = [("".join(character for character, _ in run), style) for style, run in runs]
            lines.append(Text.assemble(*pieces, no_wrap=True))
        return lines

    def _cell(self, row: int, column: int) -> tuple[str, str]:
        dots = self._dots[row][column]
        drawn = (chr(BLANK_BRAILLE + dots), self._styles[row][column]) if dots else (" ", "")
        return self._marks.get((row, column), drawn)


def _dots_along(points: Sequence[Point]) -> Iterator[tuple[int, int]]:
    for (x0, y0), (x1, y1) in zip(points, points[1:], strict=False):
        steps = int(max(abs(x1 - x0), abs(y1 - y0))) + 1
        for step in range(steps + 1):
            yield round(x0 + (x1 - x0) * step / steps), round(y0 + (y1 - y0) * step / steps)
