"""Rules of thumb on drawings, which a network this small would take days to learn.

Nothing here reads a propeller's curves or searches for a trim. Arrays are [design, place], with one place for
what concerns the whole design, and a last axis for vectors. Metres, kilograms and newtons.
"""

import numpy as np

from agentchat.agent.judge.drawings import Group
from agentchat.design.conditions import SEA_LEVEL_DENSITY
from agentchat.parts.typical import GRAVITY_MPS2

PITCHING = 0.2  # how much leaning the aircraft counts for, beside its rotors
SLACK = 2e-7  # keeps an axis that no rotor controls finite


def total(values: np.ndarray) -> np.ndarray:
    return values.sum(axis=1, keepdims=True)


def vectors(records: np.ndarray, name: str) -> np.ndarray:
    """`name` has {} for the axis."""
    return np.stack([records[name.format(axis)] for axis in "xyz"], axis=-1)


class Layout:
    """Where things are, and about what they weigh."""

    def __init__(self, group: Group) -> None:
        _, whole, rotor, wing, is_rotor, is_wing = group
        self.is_real, self.is_item = whole["is_real"] > 0, is_rotor | is_wing
        self.rotors = whole["rotors"] + 1e-3
        self.places_m, self.axes = (
            vectors(rotor, name) * is_rotor[..., None] + vectors(wing, name) * is_wing[..., None]
            for name in ("{}_mm", "axis_{}")
        )
        self.places_m /= 1000
        self.areas_m2 = wing["span_mm"] * wing["chord_mm"] / 1e6 * is_wing
        self.reach_m = np.where(is_rotor, rotor["diameter_mm"] / 2000, wing["span_mm"] / 3000)
        self.tubes_at_m = vectors(whole, "tube_{}_mm") / 1000

        self.rotors_kg = (rotor["motor_kg"] + rotor["propeller_kg"]) * is_rotor
        self.wings_kg = self.areas_m2 * (0.86 + 0.0028 * wing["thickness"] * wing["chord_mm"])
        self.items_kg = self.rotors_kg + self.wings_kg + 0.014 * self.is_item
        self.tubes_kg = 0.059e-3 * whole["tube_mm"] + 0.014 * whole["tubes"]
        packs_kg = whole["packs"] * whole["pack_kg"]
        shell_kg = 15e-6 * whole["body_width_mm"] * (whole["body_length_mm"] + whole["body_height_mm"])
        self.parts_kg = total(self.rotors_kg) + packs_kg
        empty_kg = np.where(
            self.is_real,
            0.03 + 1.25 * self.parts_kg + 1.2 * total(self.areas_m2) + whole["extra_kg"],
            0.4 + total(self.items_kg) + packs_kg + self.tubes_kg + shell_kg,
        )
        self.mass_kg = np.maximum(empty_kg, self.parts_kg / 2) + whole["payload_kg"]
        self.weight_n = self.mass_kg * GRAVITY_MPS2

        # AircraftVerse's own layout puts the packs at 6 or 6.5 mm; a balanced one moves them.
        self.packs_moved_mm = np.where(self.is_real, 0, whole["packs_y_mm"] - 5.5 - whole["packs"] / 2)
        sideways = np.where(abs(self.packs_moved_mm) < 0.6, packs_kg * whole["packs_y_mm"] / 1000, 0)
        cargo = 0.115 * (0.6 + whole["payload_kg"])
        downwards = cargo - (packs_kg + shell_kg * 2 / 3) * whole["body_height_mm"] / 2000
        moment = total(self.items_kg[..., None] * self.places_m) + self.tubes_kg[..., None] * self.tubes_at_m
        moment[..., 1:] += np.where(self.is_real[..., None], 0, np.stack([sideways, downwards], axis=-1))
        self.centre_m = moment / self.mass_kg[..., None]
        arms_m = (self.places_m - self.centre_m) * self.is_item[..., None]
        self.size_m = np.sqrt(total(np.vecdot(arms_m, arms_m) * is_rotor) / self.rotors) + 0.05
        self.arms = arms_m / self.size_m[..., None]

    def gaps(self) -> tuple[np.ndarray, np.ndarray]:
        """To the nearest other item, and the nearest at its own height. Under 1, they may meet."""
        between_m = self.places_m[:, :, None] - self.places_m[:, None]
        gaps = np.sqrt(np.vecdot(between_m, between_m)) / (self.reach_m[:, :, None] + self.reach_m[:, None])
        is_other = self.is_item[:, None] & ~np.eye(gaps.shape[1], dtype=bool)
        is_level = is_other & (abs(between_m[..., 2]) < 0.015)
        return gaps.min(axis=2, where=is_other, initial=9), gaps.min(axis=2, where=is_level, initial=9)


class Ratings:
    """Each rotor's thrust by each limit alone, from its diameter and pitch and its motor's data sheet."""

    def __init__(self, group: Group) -> None:
        whole, rotor, volts = group.whole, group.rotor, group.whole["pack_v"]
        self.diameter_m = rotor["diameter_mm"] / 1000
        self.steepness = rotor["pitch_mm"] / rotor["diameter_mm"]
        self.thickness_of_air = whole["density"] / SEA_LEVEL_DENSITY
        self.torque_over_thrust_m = self.diameter_m * (0.03 + 0.06 * self.steepness)
        self.newtons_per_a = 9.55 / rotor["kv"] / self.torque_over_thrust_m
        self.free_rps = rotor["kv"] * volts / 60
        newtons_at_1_rps = 0.16 * self.steepness**0.5 * self.thickness_of_air * self.diameter_m**4
        self.by_speed = newtons_at_1_rps * self.free_rps**2
        self.by_resistance = self.newtons_per_a * volts / rotor["resistance_ohm"]
        self.by_volts = self.by_speed * (2 / (1 + np.sqrt(1 + 4 * self.by_speed / self.by_resistance))) ** 2
        self.by_current = self.newtons_per_a * rotor["max_a"]
        self.by_power = self.newtons_per_a * rotor["max_w"] / volts
        by_limits = np.where(whole["is_real"], self.by_current, np.minimum(self.by_current, self.by_power))
        self.thrust_n = np.minimum(self.by_volts, by_limits)
        self.loaded_rps = np.sqrt(self.thrust_n / newtons_at_1_rps)


class Mixer:
    """How the rotors would share the weight if none had a limit: a flight controller's least-squares mix.

    Vectors have six axes: the forces, then the moments.
    """

    def __init__(self, group: Group, layout: Layout, ratings: Ratings) -> None:
        self.strengths = ratings.thrust_n / layout.weight_n * group.is_rotor
        self.strength = total(self.strengths) + 1e-3
        self.twists = group.rotor["spin"] * ratings.torque_over_thrust_m / layout.size_m * group.is_rotor
        moments = np.cross(layout.arms, layout.axes) - self.twists[..., None] * layout.axes
        self.effects = np.concatenate([layout.axes, moments], axis=-1)  # of a unit of thrust
        scaled = (self.effects * (self.strengths / self.strength)[..., None]).astype(float)
        self.net, self.spread = total(scaled), scaled.mT @ scaled

        # The aircraft can lean, so "up" is wherever most thrust points.
        self.up, ahead = np.zeros((2, *self.net.shape))
        lean = np.arctan2(self.net[..., 0], 1e-4 - self.net[..., 2])
        self.up[..., 0], self.up[..., 2] = np.sin(lean), -np.cos(lean)
        ahead[..., 0], ahead[..., 2] = np.cos(lean), np.sin(lean)
        self.lifts = np.vecdot(self.effects, self.up) * group.is_rotor

        control = self.spread + PITCHING * ahead.mT @ ahead + SLACK * np.eye(6)
        evening = np.linalg.inv(np.linalg.cholesky(control))
        self.weakness = np.diagonal(evening, axis1=1, axis2=2)[:, None]  # of the control of each axis
        self.evened = scaled @ evening.mT  # the effects, on axes that the rotors control alike
        self.mix = self.evened @ evening
        self.shares = np.vecdot(self.mix, self.up)  # 1 if all share evenly
        self.settings = self.shares / self.strength  # 1 at full thrust
        left = self.up - total(self.shares[..., None] * scaled)
        self.left_over = left - ahead * np.vecdot(left, ahead)[..., None]
