"""What an aircraft is asked to fly in, and with."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from agentchat.design.grammar import REAL, Tree, world_name
from agentchat.design.units import written
from agentchat.errors import AgentchatError

SEA_LEVEL_DENSITY = 1.225  # kg/m³
TROPOPAUSE_M = 11_000
ZERO_C_IN_K = 273.15


class Condition(NamedTuple):
    word: str  # its name in options and slash commands
    unit: str  # a key of `units.METRIC`
    meaning: str
    limits: tuple[float, float] | None  # None for a yes or no


CONDITIONS = {
    "payload_kg": Condition(
        "payload", "kg", "The load carried; in aircraftverse, on top of its 0.5 kg of cargo.", (0, 1000)
    ),
    "altitude_m": Condition("altitude", "m high", "The site's height above sea level.", (-500, 20_000)),
    "temperature_c": Condition(
        "temperature", "°C", "The air's temperature. By default, the standard atmosphere's.", (-60, 60)
    ),
    "wind_mps": Condition("wind", "m/s", "A steady wind.", (0, 50)),
    "reserve": Condition(
        "reserve", "%", "The share of the charge left on landing; 0.2 by default.", (0, 0.9)
    ),
    "returns_empty": Condition("returns_empty", "", "The payload is dropped at the far end.", None),
}


@dataclass(frozen=True)
class Conditions:
    """Values outside `CONDITIONS`' limits are refused."""

    payload_kg: float = 0.0
    altitude_m: float = 0.0
    temperature_c: float | None = None
    wind_mps: float = 0.0
    reserve: float = 0.2
    returns_empty: bool = False

    def __post_init__(self) -> None:
        for name, value in self.given().items():
            _check(CONDITIONS[name], value)

    def updated(self, arguments: Mapping[str, Any]) -> "Conditions":
        """With those that the arguments name. Other arguments, and None, are passed over."""
        named = {name: arguments[name] for name in CONDITIONS if arguments.get(name) is not None}
        return replace(self, **named) if named else self

    def given(self) -> dict[str, Any]:
        """Those that differ from the defaults."""
        values = {name: getattr(self, name) for name in CONDITIONS}
        return {name: value for name, value in values.items() if value != getattr(Conditions, name)}

    def describe(self) -> list[str]:
        """A phrase for each one that differs from its default."""
        return [describe_condition(name, value) for name, value in self.given().items()]

    @property
    def standard_temperature_c(self) -> float:
        return 15 - 0.0065 * min(self.altitude_m, TROPOPAUSE_M)

    @property
    def air_temperature_c(self) -> float:
        return self.standard_temperature_c if self.temperature_c is None else self.temperature_c

    @cached_property
    def density(self) -> float:
        """In kg/m³, at the pressure of the International Standard Atmosphere."""
        cooling = (1 - 2.25577e-5 * min(self.altitude_m, TROPOPAUSE_M)) ** 4.25588
        standard = SEA_LEVEL_DENSITY * cooling * math.exp(-max(self.altitude_m - TROPOPAUSE_M, 0) / 6341.6)
        warming = (self.air_temperature_c + ZERO_C_IN_K) / (self.standard_temperature_c + ZERO_C_IN_K)
        return standard / warming

    @property
    def sound_speed_mps(self) -> float:
        return 20.05 * math.sqrt(self.air_temperature_c + ZERO_C_IN_K)


def describe_condition(name: str, value: Any) -> str:
    if name == "returns_empty":
        return "returning empty" if value else "returning loaded"
    return f"{CONDITIONS[name].word} {written(value, CONDITIONS[name].unit, exact=True)}"


def conditions_of(tree: Tree) -> Conditions:
    """Those that a real tree was designed for. An AircraftVerse tree carries none."""
    return Conditions(**tree["conditions"]) if tree.get("conditions") else STANDARD


def with_conditions(tree: Tree, conditions: Conditions) -> Tree:
    return {**tree, "conditions": conditions.given()} if world_name(tree) == REAL else tree


def _check(condition: Condition, value: Any) -> None:
    if condition.limits is None:
        if not isinstance(value, bool):
            raise AgentchatError(f"{condition.word} must be true or false, not {value!r}")
        return
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if is_number and condition.limits[0] <= value <= condition.limits[1]:  # NaN fails this too
        return
    low, high = (written(end, condition.unit, exact=True, like=1) for end in condition.limits)
    if not is_number:
        raise AgentchatError(f"the {condition.word} must be a number from {low} to {high}, not {value!r}")
    given = written(value, condition.unit, exact=True, like=1) if abs(value) < 1e9 else "that"
    raise AgentchatError(f"the {condition.word} must be from {low} to {high}, not {given}")


STANDARD = Conditions()
