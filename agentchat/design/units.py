"""How a quantity is written for people: in a unit that suits its size, metric or imperial."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from agentchat.parts.records import MM_PER_INCH


class Unit(NamedTuple):
    form: str  # the number goes in its braces
    size: float  # in the unit that the value comes in
    decimals: int
    least: float = 0.0  # the smallest value that is written in it


# By the unit that a value comes in, the largest first.
METRIC: dict[str, tuple[Unit, ...]] = {
    "s": (Unit("{} min", 60, 1, least=300), Unit("{} s", 1, 0)),
    "m": (Unit("{} km", 1000, 1, least=5000), Unit("{} m", 1, 0)),
    "m high": (Unit("{} m", 1, 0),),
    "mm": (Unit("{} mm", 1, 0),),
    "m/s": (Unit("{} m/s", 1, 1),),
    "kg": (Unit("{} kg", 1, 2, least=1), Unit("{} g", 0.001, 0, least=0.01), Unit("{} g", 0.001, 1)),
    "W": (Unit("{} W", 1, 0, least=10), Unit("{} W", 1, 1)),
    "A": (Unit("{} A", 1, 0, least=100), Unit("{} A", 1, 1)),
    "°C": (Unit("{} °C", 1, 0),),
    "$": (Unit("${}", 1, 0),),
    "%": (Unit("{}%", 0.01, 0),),
    "ratio": (Unit("{}", 1, 2),),
    "": (Unit("{}", 1, 0),),
}
IMPERIAL = METRIC | {
    "m": (Unit("{} mi", 1609.344, 1, least=1609), Unit("{} ft", 0.3048, 0)),
    "m high": (Unit("{} ft", 0.3048, 0),),
    "mm": (Unit("{} in", MM_PER_INCH, 1),),
    "m/s": (Unit("{} mph", 0.44704, 0),),
    "kg": (Unit("{} lb", 0.45359237, 2, least=0.4535), Unit("{} oz", 0.028349523125, 1)),
    "°C": (Unit("{} °F", 5 / 9, 0),),
}
SYSTEMS = {"metric": METRIC, "imperial": IMPERIAL}
FAHRENHEIT_ZERO_C = -160 / 9

_system: ContextVar[str] = ContextVar("units", default="metric")


@contextmanager
def shown_in(system: str) -> Iterator[None]:
    """Inside it, this thread writes quantities in one of `SYSTEMS`. JSON is never affected."""
    token = _system.set(system)
    try:
        yield
    finally:
        _system.reset(token)


def unit_for(value: float, unit: str) -> Unit:
    """The unit that a value of this size is written in."""
    for found in SYSTEMS[_system.get()][unit]:
        if abs(value) >= found.least:
            break
    return found


def written(value: float, unit: str, exact: bool = False, like: float | None = None) -> str:
    """`exact` keeps the decimals, for a number that the user gave. `like` picks the unit in its place."""
    shown = unit_for(value if like is None else like, unit)
    if shown.form.endswith("°F"):
        value -= FAHRENHEIT_ZERO_C
    if exact:
        number = float(f"{value / shown.size:.4g}") if abs(value / shown.size) < 1000 else value / shown.size
        return shown.form.format(f"{number:z,.{3 if abs(number) < 1000 else 1}f}".rstrip("0").rstrip("."))
    return shown.form.format(f"{value / shown.size:z,.{shown.decimals}f}")
