"""A design as the labels know it: with no payload, in still air at sea level.

Its hover in any other conditions is worked out from this one by rules that only ever go one way. Trimming
afresh could land on another of many trims, and so make a load look like a gain.
"""

import math
from pathlib import Path

import numpy as np

from agentchat.design.conditions import SEA_LEVEL_DENSITY, Conditions
from agentchat.flight.assembly import Assembly
from agentchat.flight.compiled import Records, copied
from agentchat.flight.forces import GRAVITY_MPS2
from agentchat.flight.lazy import lazy
from agentchat.worlds.aircraftverse.aircraft import Hover
from agentchat.worlds.aircraftverse.correction import Correction
from agentchat.worlds.aircraftverse.envelope import Envelope, are_steady
from agentchat.worlds.aircraftverse.scaling import scale_hover, spare_thrust

PAYLOAD_HALVINGS = 10
NEAR_MISS_SLACK = 1.2  # for a design that the simulator trims and our solver just fails to
FLAT_OUT = 1.02  # with less spare thrust than this at its heaviest, thrust sets the limit and not balance
# The shares of its heaviest mass at which the correction is asked for a design's chance of flying.
CHANCE_STEPS = (0.6, 0.8, 0.9, 1.0)


class Baseline(Envelope):
    def __init__(self, assembly: Assembly, folder: Path) -> None:
        super().__init__(assembly.carrying(0.0), folder)

    @lazy
    def correction(self) -> Correction:
        return Correction(self)

    @lazy
    def top_speed_mps(self) -> float:
        """The lower of the physics' and the corrected one."""
        if not self.correction.moves:
            return 0.0
        return min(self.correction.estimate("max_speed_mps", self.speeds.top).best, self.speeds.top)

    @lazy
    def _heaviest(self) -> tuple[float, Hover]:
        """The most payload with which it trims as well as it must with none, and that hover."""
        tolerance = max(1.0, NEAR_MISS_SLACK * float(self.hover["residual"]))
        pieces, cargo = copied(self.assembly.pieces), self.assembly.placement.cargo_piece
        masses_kg, heaviest = pieces["mass_kg"], self.hovering
        cargo_kg = float(masses_kg[cargo])
        low, high = 0.0, max(heaviest.most_lift_n / GRAVITY_MPS2 - self.assembly.mass_kg, 0.0)
        for _ in range(PAYLOAD_HALVINGS):
            middle = (low + high) / 2
            masses_kg[cargo] = cargo_kg + middle
            hover = self.aircraft.hover(pieces)
            if hover.trim["residual"] < tolerance:
                low, heaviest = middle, hover
            else:
                high = middle
        return low, heaviest

    def payload_room_kg(self, conditions: Conditions) -> float:
        """The most payload with which it hovers. Under 0 if it cannot hover even with none."""
        if not self.correction.hovers or (conditions.wind_mps and conditions.wind_mps >= self.top_speed_mps):
            return -math.inf
        payload_kg, empty_kg = self._heaviest[0], self.assembly.mass_kg
        if conditions.density != SEA_LEVEL_DENSITY:
            payload_kg += (empty_kg + payload_kg) * (self._lift_share(conditions.density) - 1)
        if conditions.wind_mps:
            # At its top speed, drag takes all the thrust that the weight leaves.
            at_top_kg = math.sqrt((empty_kg + self._heaviest[0]) ** 2 - empty_kg**2)
            drag_kg = at_top_kg * (conditions.wind_mps / self.top_speed_mps) ** 2
            payload_kg = min(
                payload_kg, math.sqrt(max((empty_kg + payload_kg) ** 2 - drag_kg**2, 0)) - empty_kg
            )
        return payload_kg

    def _lift_share(self, density: float) -> float:
        """Its heaviest mass in other air, over that at sea level."""
        effectors = self._heaviest[1].effectors
        at_sea_level = spare_thrust(effectors, SEA_LEVEL_DENSITY)
        here = spare_thrust(effectors, density)
        return here / at_sea_level if at_sea_level < FLAT_OUT else min(here, 1.0)

    def most_lift_n(self, density: float) -> float:
        if density == SEA_LEVEL_DENSITY:
            return self.hovering.most_lift_n
        flat_out = self.aircraft.flat_out()
        for rotor in flat_out.rotors.reshape(-1, 1):
            if rotor["torque_nm"] > 0:
                rotor["most_thrust_n"] *= spare_thrust(rotor, density) / spare_thrust(
                    rotor, SEA_LEVEL_DENSITY
                )
        return flat_out.most_lift_n

    def chance(self, conditions: Conditions) -> float:
        """That it flies. Thin air and wind count as the load that would leave it the same thrust to spare."""
        p_flies, empty_kg = self.correction.p_flies, self.assembly.mass_kg
        if not (conditions.payload_kg or conditions.wind_mps) and conditions.density >= SEA_LEVEL_DENSITY:
            return p_flies
        room_kg = self.payload_room_kg(conditions)
        if conditions.payload_kg > room_kg:
            return 0.0
        heaviest_kg = empty_kg + self._heaviest[0]
        share, below = (empty_kg + conditions.payload_kg) / (empty_kg + room_kg), empty_kg / heaviest_kg
        for step in CHANCE_STEPS:
            if below < min(step, share):
                loaded = Envelope(self.assembly.carrying(step * heaviest_kg - empty_kg), self.folder)
                fall = min(Correction(loaded).p_flies / p_flies, 1.0)
                p_flies *= fall ** min((share - below) / (step - below), 1.0)
                below = step
        return p_flies

    def hover_in(self, conditions: Conditions, wind_mps: float) -> Hover:
        """Its trim with every thrust scaled to the weight and the wind's drag."""
        weight = 1 + conditions.payload_kg / self.assembly.mass_kg
        if weight == 1 and not wind_mps and conditions.density == SEA_LEVEL_DENSITY:
            return self.hovering
        trims = copied(self.hovering.trims)
        effectors, throttle = copied(self.hovering.effectors), 0.0
        if wind_mps:
            current_a, throttle = (self._most_up_to(wind_mps, field) for field in ("current_a", "throttle"))
            weight = math.sqrt(weight**2 + max(current_a / self.hover["current_a"], 1.0) ** 2 - 1)
        scale_hover(effectors, self.aircraft.curves, weight, conditions.density, trims)
        trims["throttle"] = max(trims["throttle"][0], throttle)
        return Hover(trims, effectors)

    def _most_up_to(self, speed_mps: float, field: str) -> float:
        """The highest that a trim's field gets up to an airspeed, so that no breeze is counted as a help."""
        steady: Records = self.trims[are_steady(self.trims)]
        if not len(steady):
            return 0.0
        return float(np.interp(speed_mps, steady["speed_mps"], np.maximum.accumulate(steady[field])))
