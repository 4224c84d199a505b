"""What an engine says about one design. Cheap to import: it needs neither NumPy nor Numba."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from agentchat.design.grammar import Tree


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
    flies: bool
    p_flies: float
    scores: dict[str, float]
    reasons: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    unmet: list[str] = field(default_factory=list)
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict)  # each holds 80% of labels
    collisions: list[Collision] = field(default_factory=list)
    battery_load: float = 0.0  # the larger of hover and cruise current, over the battery's continuous rating
    cells_ok: bool = True  # no motor gets more cells than it is rated for
    centre_of_mass_mm: list[float] = field(default_factory=list)  # forward, right and down from the main hub
    payload_kg: float = 0.0
    altitude_m: float = 0.0

    def to_json(self) -> dict[str, Any]:
        """Plain data for `json.dumps`. A collision is a list, in the order of `Collision`'s fields."""
        return {**vars(self), "intervals": {name: list(ends) for name, ends in self.intervals.items()}}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Result":
        result = cls(**{name: value for name, value in data.items() if name in cls.__dataclass_fields__})
        result.intervals = {name: (low, high) for name, (low, high) in result.intervals.items()}
        result.collisions = [Collision(*collision) for collision in result.collisions]
        return result


class HoverCheck(NamedTuple):
    """The hover trim alone, by physics. Where `hovers` is false, the loads are those of the nearest miss."""

    hovers: bool
    mass_kg: float
    span_mm: float
    hover_time_s: float  # 0 where it does not hover
    hover_throttle: float
    battery_load: float  # current over the battery's continuous rating
    motor_load: float  # the worst motor's current or power over its limit
    residual: float  # the largest acceleration left, over the simulator's tolerance


class SpeedPoint(NamedTuple):
    """Level flight at one speed, by physics."""

    speed_mps: int
    flight_time_s: float
    distance_m: float
    power_w: float
    pitch_deg: float
    throttle: float
