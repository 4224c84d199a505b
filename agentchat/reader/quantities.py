"""Quantities in the unit of the figure, condition or field that they are for."""

import math

from agentchat.design.conditions import CONDITIONS
from agentchat.design.figures import FIGURES
from agentchat.errors import AgentchatError
from agentchat.reader.scanning import Quantity, find_quantities
from agentchat.reader.unit_words import FAHRENHEIT

# a figure's unit -> its dimension and its size in SI
_DIMENSIONS = {
    "s": ("time", 1.0),
    "m": ("length", 1.0),
    "m high": ("length", 1.0),
    "mm": ("length", 0.001),
    "m/s": ("speed", 1.0),
    "kg": ("mass", 1.0),
    "W": ("power", 1.0),
    "A": ("current", 1.0),
    "V": ("voltage", 1.0),
    "°C": ("temperature", 1.0),
    "$": ("money", 1.0),
    "%": ("percent", 1.0),
    "ratio": ("ratio", 1.0),
    "": ("number", 1.0),
}
_UNITS = {
    **{name: figure.unit for name, figure in FIGURES.items()},
    **{name: condition.unit for name, condition in CONDITIONS.items() if condition.limits},
    **dict.fromkeys(("arm_length", "wing_span", "wing_chord", "wheelbase"), "mm"),
    **dict.fromkeys(("mass", "dry_mass_kg"), "kg"),
    "battery_count": "",
    "voltage_v": "V",
}
NAMES = {name: _DIMENSIONS[unit] for name, unit in _UNITS.items()}
SIGNED = ("altitude_m", "temperature_c")
_EXAMPLES = {
    "time": "a time, such as 150 s or 3 min",
    "length": "a length, such as 900 mm, 500 m or 2 km",
    "speed": "a speed, such as 20 m/s or 70 km/h",
    "mass": "a mass, such as 500 g or 2 kg",
    "power": "a power, such as 350 W",
    "current": "a current, such as 20 A",
    "voltage": "a voltage, such as 14.8 V",
    "temperature": "a temperature, such as 35 C or 95 F",
    "money": "a price, such as $500",
    "percent": "a share, such as 0.5 or 50%",
    "ratio": "a ratio, such as 2.2",
    "number": "a plain number, such as 4",
}
# Besides its own, a dimension takes these: "half throttle", "a thrust to weight of 200%", "35 degrees".
_ALSO = {"percent": "ratio", "ratio": "percent", "temperature": "degrees"}
_HOTTEST_C = 60  # More degrees than this are Fahrenheit.


def fits(quantity: Quantity, name: str) -> bool:
    dimension = NAMES[name][0]
    return quantity.dimension in ("number", dimension, _ALSO.get(dimension))


def in_unit_of(quantity: Quantity, name: str) -> float:
    """The value in the unit of a name that it fits. A bare number is already in it."""
    dimension, size_si = NAMES[name]
    value = quantity.number
    if quantity.unit_si == FAHRENHEIT or (quantity.dimension == "degrees" and value > _HOTTEST_C):
        value = (value - 32) * FAHRENHEIT
    elif quantity.dimension != "number":
        value *= quantity.unit_si / size_si
        # Nobody gives a thousandth of a gram, a millimetre, a dollar or a metre of range.
        is_small_unit = quantity.unit_si == 0.001 or (dimension != "mass" and quantity.unit_si <= size_si)
        if quantity.may_be_thousands and is_small_unit and dimension in ("mass", "length", "money", "power"):
            value *= 1000
    return float(f"{value:.12g}")  # Without the float noise of the conversion.


def parse_quantity(text: str, name: str) -> float:
    """The value of `text` in the unit of `name`, which is any key of `NAMES`."""
    return in_unit_of(_parse_one(text, name), name)


def parse_bound(text: str, figure: str) -> dict[str, float]:
    """Read `150`, `150..`, `..150` or `100..200`, with optional units, as a target or as limits."""
    if ".." not in text:
        return {"target": parse_quantity(text, figure)}
    sides = zip(("min", "max"), text.split("..", 1), strict=True)
    ends = {side: _parse_one(part, figure) for side, part in sides if part.strip()}
    if not ends:
        raise AgentchatError("A range needs a number before or after '..', as in 100..200.")
    unit = next((end for end in ends.values() if end.dimension != "number"), None)
    bound = {
        side: in_unit_of(end.with_unit_of(unit) if unit and end.dimension == "number" else end, figure)
        for side, end in ends.items()
    }
    if bound.get("min", 0) > bound.get("max", math.inf):
        raise AgentchatError(f"The range {text.strip()} runs backwards; put the lower end first.")
    return bound


def _parse_one(text: str, name: str) -> Quantity:
    text = " ".join(text.split())
    dimension = NAMES[name][0]
    found = find_quantities(text) if len(text) <= 100 else []
    is_whole_text = len(found) == 1 and (found[0].start, found[0].end) == (0, len(text))
    if not is_whole_text or found[0].aside or not fits(found[0], name):
        raise AgentchatError(f"Cannot read '{text[:40]}' as {_EXAMPLES[dimension]}.")
    if not math.isfinite(in_unit_of(found[0], name)):
        raise AgentchatError(f"'{text}' is too large.")
    if found[0].number < 0 and name not in SIGNED:
        raise AgentchatError(f"'{text}' cannot be negative.")
    return found[0]
