"""A quadplane's quick estimate, and the wing and pusher that a search starts it with."""

from functools import cached_property
from typing import Any

import numpy as np

from agentchat.design.conditions import SEA_LEVEL_DENSITY
from agentchat.design.grammar import PLANE_CHORD, PLANE_SPAN, PUSHER_FIELDS, Field
from agentchat.flight.forces import GRAVITY_MPS2
from agentchat.flight.world import World
from agentchat.worlds.real.estimate import StarEstimate
from agentchat.worlds.real.evaluation import VERTICAL_S
from agentchat.worlds.real.fit import load_fit
from agentchat.worlds.real.pairings import pairings
from agentchat.worlds.real.preferences import suits_pusher
from agentchat.worlds.real.trees import typical_wing
from agentchat.worlds.workshop import Job

RANGE_FACTOR = 6.0  # lift over drag, times the pusher's efficiency
PUSHER_THRUST_SHARE = 0.55  # static, of the weight: enough for a brisk transition and a climb
TOP_OVER_CRUISE = 1.7
SPEED_MARGIN = 1.05


def cruise_mps(mass_kg: Any, density: float) -> Any:
    """On a typical wing."""
    return 12.0 * mass_kg**0.17 * (SEA_LEVEL_DENSITY / density) ** 0.5


class QuadplaneEstimate(StarEstimate):
    def extras(self, index: int) -> dict[Field, Any]:
        cells = int(self.shared.tables.pack["cells"][self.picks["pack"][index]])
        return super().extras(index) | self.shared.equip_wing(float(self.mass_kg[index]), cells)

    @cached_property
    def span_mm(self) -> np.ndarray:
        return typical_wing(1.0)[0] * self.mass_kg**0.315

    @cached_property
    def wheelbase_mm(self) -> np.ndarray:
        return 2 * self._pairing("reach_mm") + self.span_mm / 4

    @cached_property
    def _drag_speed_mps(self) -> np.ndarray:
        return 1.3 * self._cruise_mps  # on its rotors, with the wing tilted into the wind

    @cached_property
    def _cruise_mps(self) -> np.ndarray:
        return cruise_mps(self.mass_kg, self.conditions.density)

    @cached_property
    def max_speed_mps(self) -> np.ndarray:
        usual_mps = TOP_OVER_CRUISE * self._cruise_mps - self.conditions.wind_mps
        return np.maximum(usual_mps, self.shared.least_speed_mps * SPEED_MARGIN + 0.1)

    def _best_speed_mps(self, headwind_mps: float) -> np.ndarray:
        return self._cruise_mps + max(headwind_mps, 0) / 2

    def _cruise_w(self, speed_mps: np.ndarray) -> np.ndarray:
        return self.mass_kg * (GRAVITY_MPS2 / RANGE_FACTOR) * speed_mps**2 / self._cruise_mps

    def _one_way_m(self, headwind_mps: float) -> np.ndarray:
        return np.maximum(1 - VERTICAL_S / (self.hover_time_s + 1e-3), 0.01) * super()._one_way_m(
            headwind_mps
        )


def wing_for(mass_kg: float) -> dict[Field, Any]:
    span_mm, chord_mm = typical_wing(mass_kg)
    return {PLANE_SPAN: float(span_mm), PLANE_CHORD: float(chord_mm)}


class Pushers:
    def __init__(self, world: World, job: Job) -> None:
        motors, propellers = (
            tuple(
                part
                for part in world.catalogue.of(kind).values()
                if part.name not in job.barred.get(kind, ())
            )
            for kind in PUSHER_FIELDS
        )
        self.motors, self.propellers = motors, tuple(filter(suits_pusher, propellers)) or propellers
        self.fit, self.density = load_fit(world.folder), job.conditions.density
        self.least_airspeed_mps = SPEED_MARGIN * job.least_speed_mps + job.conditions.wind_mps
        self._motors_kg = np.array([motor.mass_kg for motor in motors])

    def suiting(self, mass_kg: float, cells: int) -> dict[Field, Any]:
        """Light, with the thrust for this mass, and the pitch to go well past its cruise."""
        usual_mps = cruise_mps(mass_kg, self.density)
        haste = max(self.least_airspeed_mps / (TOP_OVER_CRUISE * usual_mps), 1)
        found = pairings(self.fit, self.motors, self.propellers, (cells,), self.density)
        numbers = found.numbers
        thrust_n = np.minimum(numbers["free_thrust_n"], numbers["limit_thrust_n"])
        full_rps = numbers["base_rps"] * np.sqrt(thrust_n / numbers["base_thrust_n"])
        end_mps = full_rps * numbers["diameter_m"] * numbers["zero_thrust_advance"]
        misfit = np.abs(np.log(thrust_n / (PUSHER_THRUST_SHARE * haste**2 * mass_kg * GRAVITY_MPS2)))
        misfit += 1.5 * np.abs(np.log(end_mps / (2.2 * haste * usual_mps)))
        misfit += 10 * self._motors_kg[found.motor] / mass_kg
        misfit += 2 * np.maximum(numbers["sized_current_a"] / numbers["max_current_a"] - 1, 0)
        best = int(misfit.argmin())
        names = (self.motors[found.motor[best]].name, self.propellers[found.propeller[best]].name)
        return dict(zip(PUSHER_FIELDS.values(), names, strict=True))
