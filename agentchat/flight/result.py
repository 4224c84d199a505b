"""What an engine says about one design. Cheap to import: it needs neither NumPy nor Numba."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from agentchat.design.conditions import CONDITIONS, STANDARD, Conditions
from agentchat.design.figures import flies
from agentchat.design.grammar import AIRCRAFTVERSE, Tree


class Collision(NamedTuple):
    """Two parts whose solids overlap."""

    first: int  # indices into `Assembly.parts`
    second: int
    first_name: str
    second_name: str
    own_mounting: bool = False  # no design with a wing can avoid it
    cause: str = ""  # where there is more to say than that they overlap


@dataclass
class Result:
    design: Tree
    flies: bool  # only where `p_flies` is a half or more
    p_flies: float
    scores: dict[str, float]
    reasons: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    unmet: list[str] = field(default_factory=list)
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict)  # each holds four in five
    collisions: list[Collision] = field(default_factory=list)
    battery_load: float = 0.0  # the larger of hover and cruise current, over the battery's continuous rating
    cells_ok: bool = True  # no motor gets more cells than it is rated for
    centre_of_mass_mm: list[float] = field(default_factory=list)  # forward, right and down from the main hub
    conditions: Conditions = STANDARD
    world: str = AIRCRAFTVERSE  # whose figures these are
    faults: list[str] = field(default_factory=list)  # why it is not sound; empty if it is
    parts: dict[str, dict[str, Any]] = field(default_factory=dict)  # kind -> count and columns
    masses: dict[str, float] = field(default_factory=dict)  # item -> kg
    assumed: list[str] = field(default_factory=list)  # a sentence for each value that was estimated

    @property
    def payload_kg(self) -> float:
        return self.conditions.payload_kg

    @property
    def altitude_m(self) -> float:
        return self.conditions.altitude_m

    @property
    def verdict(self) -> str:
        """A doubtful design has the figures that it would reach if it did fly."""
        if self.flies:
            return "flies, not sound" if self.faults else "flies"
        return "doubtful" if flies(self.scores) else "does not fly"

    def to_json(self) -> dict[str, Any]:
        """Plain data for `json.dumps`. A collision is a list, in the order of `Collision`'s fields."""
        data = {**vars(self), "intervals": {name: list(ends) for name, ends in self.intervals.items()}}
        del data["conditions"]
        return data | {name: getattr(self.conditions, name) for name in CONDITIONS}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Result":
        result = cls(**{name: value for name, value in data.items() if name in cls.__dataclass_fields__})
        result.conditions = STANDARD.updated(data)
        result.intervals = {name: (low, high) for name, (low, high) in result.intervals.items()}
        result.collisions = [Collision(*collision) for collision in result.collisions]
        return result


class Limit(NamedTuple):
    """One thing that a sound design stays within."""

    label: str  # "the battery's current rating"
    load: float  # the share of it that is used; over 1 is a fault
    fault: str  # what is then wrong: "its battery is over its rating"


class SpeedPoint(NamedTuple):
    """Level flight at one airspeed."""

    speed_mps: float
    flight_time_s: float
    distance_m: float  # over the ground, into the wind
    power_w: float
    pitch_deg: float
    throttle: float


class RotorPoint(NamedTuple):
    """One rotor in a hover."""

    name: str  # "front left"
    spin: str  # "CW" or "CCW", seen from above
    thrust_g: float
    rpm: float
    current_a: float  # its share of the battery's
    power_w: float
    throttle: float
    full_current_a: float | None = None  # at full throttle on a full pack, where the world knows it


class Purchase(NamedTuple):
    """One line of the parts list."""

    kind: str
    name: str  # what to order; it may hold the user's text
    count: int  # type: ignore[assignment]
    mass_kg: float  # of one
    price_usd: float  # of one, roughly
