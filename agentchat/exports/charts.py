"""A report's plots, laid out in SVG's units. The template draws them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from agentchat.design.units import unit_for

Point = tuple[float, float]

LEFT, RIGHT, TOP, BOTTOM = 54, 346, 14, 198  # the area inside the axes, on a page of 360 × 240


class Quantity(NamedTuple):
    label: str
    unit: str  # a key of `units.METRIC`


@dataclass
class Curve:
    name: str
    points: list[Point]
    band: list[Point] = field(default_factory=list)  # the outline of its 80% interval


class Axis:
    """From zero to a round number, in the reader's unit."""

    def __init__(self, quantity: Quantity, most: float, start: float, end: float) -> None:
        unit = unit_for(most, quantity.unit)
        values = ticks(0, most / unit.size, most_gaps=6)
        self.title = f"{quantity.label} ({unit.form.format('').strip()})"
        self._start, self._per_value = start, (end - start) / (values[-1] * unit.size)
        self.ticks = [(self.place(value * unit.size), tick_label(value)) for value in values]

    def place(self, value: float) -> float:
        return round(self._start + value * self._per_value, 1)


class Chart:
    def __init__(self, x: Quantity, y: Quantity, curves: Sequence[Curve], marks: dict[str, Point]) -> None:
        points = [point for curve in curves for point in curve.points + curve.band] + [*marks.values()]
        self.title = f"{y.label} against {x.label}".capitalize()
        self.x = Axis(x, max(across for across, _ in points), LEFT, RIGHT)
        self.y = Axis(y, max(up for _, up in points), BOTTOM, TOP)
        self.curves = [Curve(c.name, self._placed(c.points), self._placed(c.band)) for c in curves]
        self.marks = dict(zip(marks, self._placed([*marks.values()]), strict=True))

    def _placed(self, points: list[Point]) -> list[Point]:
        return [(self.x.place(across), self.y.place(up)) for across, up in points]


def ticks(low: float, high: float, most_gaps: int) -> list[float]:
    """Round numbers, evenly spaced, that take in both ends."""
    high = high if high > low else low + 1
    least = (high - low) / most_gaps
    power = 10.0 ** math.floor(math.log10(least))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= least)
    return [index * step for index in range(math.floor(low / step), math.ceil(round(high / step, 9)) + 1)]


def tick_label(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
