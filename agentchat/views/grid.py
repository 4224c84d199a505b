"""Columns of text that fit the width there is without ever splitting a word."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.measure import Measurement
from rich.table import Table
from rich.text import Text

from agentchat.views import styles

GAP = 2
UNBROKEN_COLUMNS = 16  # a cell this short, such as "18.2 min", stays on one line


class Column(NamedTuple):
    heading: Text
    cells: list[Text]
    justify: Literal["left", "right"] = "left"

    @property
    def full_width(self) -> int:
        return max(self.heading.cell_len, self.cells_width)

    @property
    def cells_width(self) -> int:
        return max((cell.cell_len for cell in self.cells), default=0)

    @property
    def least_width(self) -> int:
        words = [word for text in (self.heading, *self.cells) for word in text.plain.split()]
        short = [cell.cell_len for cell in self.cells if cell.cell_len <= UNBROKEN_COLUMNS]
        return max([1, *map(cell_len, words), *short])


@dataclass
class Grid:
    """Long cells wrap. Columns that still do not fit go into another block, under the first one again."""

    columns: list[Column]
    heading_style: str = "bold"
    is_ruled: bool = False

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        width = min(_total([column.full_width for column in self.columns]), options.max_width)
        return Measurement(width, width)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for index, block in enumerate(_blocks(self.columns, options.max_width)):
            if index:
                yield Text()
            yield self._table(block, _widths(block, options.max_width))

    def _table(self, columns: list[Column], widths: list[int]) -> Table:
        table = Table(
            box=box.SIMPLE_HEAD if self.is_ruled else None,
            padding=(0, 1, 0, 0) if self.is_ruled else (0, GAP, 0, 0),  # a ruled one has a divider too
            show_edge=False,
            pad_edge=False,
            header_style=self.heading_style,
            border_style=styles.QUIET,
        )
        for column, width in zip(columns, widths, strict=True):
            table.add_column(column.heading, justify=column.justify, width=width, overflow="fold")
        for row in zip(*(column.cells for column in columns), strict=True):
            table.add_row(*row)
        return table


def _total(widths: list[int]) -> int:
    return sum(widths) + GAP * (len(widths) - 1)


def _blocks(columns: list[Column], room: int) -> list[list[Column]]:
    first, *others = columns
    blocks = [[first]]
    for column in others:
        is_too_wide = _total([each.least_width for each in (*blocks[-1], column)]) > room
        if is_too_wide and len(blocks[-1]) > 1:
            blocks.append([first])
        blocks[-1].append(column)
    return blocks


def _widths(columns: list[Column], room: int) -> list[int]:
    """Takes a place at a time from the widest column that can spare one. Headings wrap before cells do."""
    widths = [max(column.full_width, 1) for column in columns]
    least = [column.least_width for column in columns]
    whole_cells = [max(width, column.cells_width) for width, column in zip(least, columns, strict=True)]
    for floors in (whole_cells, least, [1] * len(columns)):  # the last, for a word wider than the screen
        while _total(widths) > room:
            spare = [index for index, floor in enumerate(floors) if widths[index] > floor]
            if not spare:
                break
            widths[max(spare, key=lambda index: widths[index])] -= 1
    return widths
