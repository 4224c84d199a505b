"""Tables and plots from SI numbers: written in the reader's units, and kept bare for CSV and JSON."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from agentchat.chat.turn import Plot, Table
from agentchat.design.figures import FIGURES
from agentchat.design.units import FAHRENHEIT_ZERO_C, METRIC, unit_for, written

# How a CSV heading names the unit that a value comes in, where that is not the unit's key.
BARE_UNITS = {"m high": "m", "%": "0 to 1", "$": "USD", "ratio": ""}
OTHER_FORMS = {"rpm": "{:,.0f}", "g": "{:,.0f} g", "g/W": "{:.1f} g/W", "°": "{:z.0f}°", "V": "{:.1f} V"}


class Amount(NamedTuple):
    value: float
    unit: str  # a key of `units.METRIC` or of `OTHER_FORMS`


class Axis(NamedTuple):
    label: str
    unit: str
    values: Sequence[float]


Cell = str | Amount


def figure_cell(name: str, value: float) -> Cell:
    if FIGURES[name].is_yes_or_no:
        return "yes" if value else "no"
    return Amount(value, FIGURES[name].unit)


def figure_axis(name: str, values: Sequence[float]) -> Axis:
    return Axis(FIGURES[name].label, FIGURES[name].unit, values)


def table(title: str, columns: list[str], rows: Sequence[Sequence[Cell]], across: bool = False) -> Table:
    """Each column holds one quantity, or with `across` each row does."""
    lines = [list(line) for line in [columns, *rows]]
    quantities = lines if across else _turned(lines)
    text, data = [_as_text(line) for line in quantities], [_as_data(line) for line in quantities]
    if not across:
        text, data = _turned(text), _turned(data)
    return Table(title, text[0], text[1:], data)


def plot(x: Axis, y: Axis, style: str, names: Sequence[str] = (), current: int | None = None) -> Plot:
    (x_label, xs), (y_label, ys) = _scaled(x), _scaled(y)
    return Plot(x_label, y_label, xs, ys, style, list(names), current)


def _turned(lines: list[list[Any]]) -> list[list[Any]]:
    return [list(line) for line in zip(*lines, strict=True)]


def _as_text(line: list[Cell]) -> list[str]:
    """Every amount in one unit, so that they can be compared by eye."""
    sizes = sorted(abs(cell.value) for cell in line if isinstance(cell, Amount) and cell.value)
    like = sizes[len(sizes) // 2] if sizes else 1

    def text(cell: Cell) -> str:
        if isinstance(cell, str):
            return cell
        if cell.unit in OTHER_FORMS:
            return OTHER_FORMS[cell.unit].format(cell.value)
        return written(cell.value, cell.unit, like=like)

    return [text(cell) for cell in line]


def _as_data(line: list[Cell]) -> list[str | float]:
    heading, *cells = line
    unit = next((BARE_UNITS.get(cell.unit, cell.unit) for cell in cells if isinstance(cell, Amount)), "")
    values = [cell if isinstance(cell, str) else _rounded(cell.value) for cell in cells]
    return [f"{heading} ({unit})" if unit and unit != heading else str(heading), *values]


def _rounded(value: float) -> float:
    return value if isinstance(value, int) else float(f"{value:.6g}")


def _scaled(axis: Axis) -> tuple[str, list[float]]:
    if axis.unit not in METRIC:
        return f"{axis.label} ({axis.unit})", [float(value) for value in axis.values]
    unit = unit_for(max(map(abs, axis.values), default=0), axis.unit)
    name = unit.form.format("").strip()
    zero = FAHRENHEIT_ZERO_C if name == "°F" else 0
    return f"{axis.label} ({name})" if name else axis.label, [(v - zero) / unit.size for v in axis.values]
