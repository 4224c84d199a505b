"""Forward flight, corrected: the top speed, the range, and the time at each speed."""

import math
from typing import TYPE_CHECKING

from agentchat.design.conditions import SEA_LEVEL_DENSITY
from agentchat.flight.lazy import lazy
from agentchat.worlds.aircraftverse.correction import LEAST, NOTHING, Estimate
from agentchat.worlds.aircraftverse.envelope import Envelope, are_steady

if TYPE_CHECKING:
    from agentchat.worlds.aircraftverse.evaluation import SimulatorFlight


def _moves(flight: "SimulatorFlight") -> bool:
    """Whether a design that cannot hover still trims at some speed. Thin air is never what lets it."""
    if not flight.envelope.speeds.count_steady:
        return False
    if flight.conditions.density >= SEA_LEVEL_DENSITY:
        return True
    return Envelope(flight.assembly, flight.world.folder).speeds.count_steady > 0


class Travel:
    """The speeds are trimmed with the flight's load and air, and corrected as they are without them."""

    def __init__(self, flight: "SimulatorFlight") -> None:
        self._envelope, self._hovers = flight.envelope, flight.hovers
        self._hover_s = flight.calm_hover_time_s
        correction, speeds = flight.baseline.correction, flight.envelope.speeds
        self.airspeed = self.calm_range = NOTHING
        self._calm_speeds = speeds
        if correction.moves and (flight.envelope is flight.baseline or flight.hovers or _moves(flight)):
            self.airspeed = correction.estimate("max_speed_mps", speeds.top)
            self.calm_range = correction.estimate("max_distance_m", speeds.farthest_m).times(
                flight.charge_share
            )
            self._calm_speeds = flight.envelope.speeds_up_to(self.airspeed.best)

    @lazy
    def times_s(self) -> dict[int, float]:
        """By airspeed: the physics' times, scaled to meet the corrected hover time and range."""
        times_s = {0: self._hover_s} if self._hovers else {}
        if not self.airspeed.best:
            return times_s
        trims = self._envelope.trims
        cruise = self._calm_speeds.cruise
        farthest_m = self._calm_speeds.farthest_m
        physical_s = [self._envelope.aircraft.flight_time_s(amps) for amps in trims["current_a"].tolist()]
        at_cruise = self.calm_range.best / farthest_m
        at_hover = self._hover_s / physical_s[0] if self._hovers else at_cruise
        steady = are_steady(trims)
        for speed in range(1, int(self.airspeed.best) + 1):
            if steady[speed] or speed == cruise:
                scale = at_hover + (at_cruise - at_hover) * min(speed / cruise, 1.0)
                # No more than leaves the cruise the farthest.
                most = at_cruise * math.sqrt(farthest_m / (speed * physical_s[speed]))
                times_s[speed] = min(scale, most) * physical_s[speed]
        return times_s

    def cruise(self, headwind_mps: float) -> tuple[int, float]:
        """The airspeed that goes farthest, and the time that it lasts."""
        if not headwind_mps:
            return self._calm_speeds.cruise, self.calm_range.best / self._calm_speeds.cruise
        moving = [(speed, time_s) for speed, time_s in self.times_s.items() if speed]
        return max(moving, key=lambda row: (row[0] - headwind_mps) * row[1])

    def range_m(self, headwind_mps: float) -> Estimate:
        """A design that holds its place in a wind is taken at least to creep forwards in it."""
        if not headwind_mps or not self.airspeed.best:
            return self.calm_range
        speed_mps, time_s = self.cruise(headwind_mps)
        least_m = min(LEAST["max_distance_m"], self.calm_range.best) if self._hovers else 0.0
        return self.calm_range.times(max((speed_mps - headwind_mps) * time_s, least_m) / self.calm_range.best)

    def ground_speed_mps(self, headwind_mps: float) -> Estimate:
        if not headwind_mps:
            return self.airspeed
        if not self.range_m(headwind_mps).best:
            return NOTHING
        return Estimate(*(max(speed - headwind_mps, LEAST["max_speed_mps"]) for speed in self.airspeed))
