"""The figures that describe a design. Options, slash commands, schemas and cards follow from this table."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from agentchat.design.units import written


class Figure(NamedTuple):
    label: str
    unit: str  # a key of `units.METRIC`; "" for a count
    word: str  # its short name, in options and slash commands
    meaning: str
    compute: Callable[[Any], float]  # from a `flight.world.Flight`
    more_is_better: bool = False
    most: float = 10_000_000  # that can be asked for
    is_yes_or_no: bool = False

    @property
    def is_count(self) -> bool:
        return not self.unit


FIGURES = {
    "hover_time_s": Figure(
        "hover time",
        unit="s",
        word="hover",
        meaning="How long it hovers, down to the reserve.",
        compute=lambda flight: flight.hover_time_s,
        more_is_better=True,
    ),
    "max_distance_m": Figure(
        "range",
        unit="m",
        word="distance",
        meaning="How far it flies one way, into the wind.",
        compute=lambda flight: flight.max_distance_m,
        more_is_better=True,
    ),
    "max_speed_mps": Figure(
        "top speed",
        unit="m/s",
        word="speed",
        meaning="Its top speed in level flight, over the ground and into the wind.",
        compute=lambda flight: flight.max_speed_mps,
        more_is_better=True,
    ),
    "mass_kg": Figure(
        "mass",
        unit="kg",
        word="mass",
        meaning="Take-off mass with the payload.",
        compute=lambda flight: flight.assembly.mass_kg,
    ),
    "interferences": Figure(
        "interferences",
        unit="",
        word="interferences",
        meaning="Pairs of parts that collide.",
        compute=lambda flight: len(flight.assembly.collisions),
        most=1000,
    ),
    "propellers": Figure(
        "propellers",
        unit="",
        word="propellers",
        meaning="Number of propellers, a pusher included.",
        compute=lambda flight: len(flight.assembly.rotors),
        most=1000,
    ),
    "wings": Figure(
        "wings",
        unit="",
        word="wings",
        meaning="Number of wings.",
        compute=lambda flight: len(flight.assembly.wings),
        most=1000,
    ),
    "span_mm": Figure(
        "span",
        unit="mm",
        word="span",
        meaning="The largest horizontal extent, propeller discs included.",
        compute=lambda flight: flight.assembly.span_mm,
    ),
    "hover_throttle": Figure(
        "hover throttle",
        unit="%",
        word="throttle",
        meaning="The hardest-working motor's throttle in hover, from 0 to 1.",
        compute=lambda flight: flight.hover_throttle,
        most=1,
    ),
    "max_payload_kg": Figure(
        "max payload",
        unit="kg",
        word="max_payload",
        meaning="The most load with which it still hovers.",
        compute=lambda flight: flight.max_payload_kg,
        more_is_better=True,
    ),
    "wheelbase_mm": Figure(
        "wheelbase",
        unit="mm",
        word="wheelbase",
        meaning="The largest distance between two lift motors.",
        compute=lambda flight: flight.assembly.wheelbase_mm,
    ),
    "thrust_to_weight": Figure(
        "thrust to weight",
        unit="ratio",
        word="thrust_to_weight",
        meaning="The lift rotors' full static thrust on a half-empty pack, over the weight.",
        compute=lambda flight: flight.thrust_to_weight,
        more_is_better=True,
        most=100,
    ),
    "hover_power_w": Figure(
        "hover power",
        unit="W",
        word="power",
        meaning="Power from the battery in hover, half empty.",
        compute=lambda flight: flight.hover_power_w,
    ),
    "hover_current_a": Figure(
        "hover current",
        unit="A",
        word="current",
        meaning="Current from the battery in hover, half empty.",
        compute=lambda flight: flight.hover_current_a,
    ),
    "radius_m": Figure(
        "radius",
        unit="m",
        word="radius",
        meaning="How far it can go out and come back, into the wind one way.",
        compute=lambda flight: flight.radius_m,
        more_is_better=True,
    ),
    "motor_out": Figure(
        "motor-out hover",
        unit="",
        word="motor_out",
        meaning="1 if it still hovers with any one motor stopped and a fifth of thrust to spare, else 0.",
        compute=lambda flight: int(flight.survives_motor_out),
        more_is_better=True,
        most=1,
        is_yes_or_no=True,
    ),
    "cost_usd": Figure(
        "cost",
        unit="$",
        word="cost",
        meaning="A rough price of the parts list.",
        compute=lambda flight: flight.cost_usd,
    ),
}
# Short names for figures, for commands.
FIGURE_NAMES = {figure.word: name for name, figure in FIGURES.items()} | {"range": "max_distance_m"}
# A design can fly only if all three are above zero.
FLIGHT_FIGURES = ("hover_time_s", "max_speed_mps", "max_distance_m")
# The names that AircraftVerse's output.json gives them.
LABEL_NAMES = {
    "hover_time_s": "Hover_Time",
    "max_distance_m": "Max_Distance",
    "max_speed_mps": "Max_Speed",
    "mass_kg": "Mass",
    "interferences": "Interferences",
}


def flies(figures: Mapping[str, float]) -> bool:
    return all(figures[name] > 0 for name in FLIGHT_FIGURES)


def show(name: str, value: float, exact: bool = False, like: float | None = None) -> str:
    """A figure with its unit. See `units.written`."""
    if FIGURES[name].is_yes_or_no:
        return "yes" if value else "no"
    return written(value, FIGURES[name].unit, exact, like)
