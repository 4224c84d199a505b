"""The numbers that the judge reads. Their order and scaling, to about 1, are part of a model's format."""

from typing import Any, NamedTuple

import numpy as np
from numpy import log, log1p, tanh

from agentchat.agent.judge.drawings import Group
from agentchat.agent.judge.rough import Layout, Mixer, Ratings, total

WHOLE_COUNT, ITEM_COUNT, EFFECT_COUNT = 98, 72, 12
PAIRS_OF_AXES = np.triu_indices(6)
LIMIT = 8


class Inputs(NamedTuple):
    """NumPy's arrays or torch's. An item is a rotor or a wing."""

    wholes: Any  # [design, number]
    items: Any  # [design, place, number]
    effects: Any  # [design, place, number]: its forces and moments
    is_item: Any  # [design, place, 1]
    propellers: Any  # [design, place]: the code of each


def inputs_of(group: Group) -> Inputs:
    seen = _Seen(group)
    wholes = [*seen.setting(), *seen.masses(), *seen.battery(), *seen.frame(), *seen.control()]
    items = [
        *seen.placing(),
        _columns(seen.rotors()) * group.is_rotor[..., None],
        _columns(seen.wings()) * group.is_wing[..., None],
    ]
    is_item = seen.layout.is_item[..., None].astype(np.float32)
    return Inputs(
        wholes=_columns(wholes)[:, 0],
        items=_columns(items) * is_item,
        effects=_columns(seen.effects()),
        is_item=is_item,
        propellers=(group.rotor["propeller_code"] * group.is_rotor).astype(np.int64),
    )


def _columns(numbers: list[np.ndarray]) -> np.ndarray:
    """Each is [design, place], or has several numbers on a third axis."""
    return np.concatenate([*map(np.atleast_3d, numbers)], axis=2, dtype=np.float32).clip(-LIMIT, LIMIT)


class _Seen:
    def __init__(self, group: Group) -> None:
        self.group, self.whole = group, group.whole
        self.layout, self.ratings = layout, ratings = Layout(group), Ratings(group)
        self.mixer = mixer = Mixer(group, layout, ratings)
        self.loading = layout.areas_m2 * 30 / layout.mass_kg
        self.out_m = np.hypot(layout.places_m[..., 0], layout.places_m[..., 1])
        lifting = (np.maximum(mixer.lifts, 0) + 1e-3) * mixer.strengths
        self.lift = total(lifting) + 1e-3
        self.current_a = self._current_a(lifting / self.lift)

    def _current_a(self, shares_of_weight: np.ndarray) -> np.ndarray:
        working_a = shares_of_weight * self.layout.weight_n / self.ratings.newtons_per_a
        return total(working_a + self.group.rotor["idle_a"] * self.group.is_rotor) + 1e-3

    # Of the whole design.

    def setting(self) -> list[np.ndarray]:
        whole = self.whole
        return [
            whole["is_real"],
            log1p(4 * whole["payload_kg"]) / 2,
            4 * whole["payload_kg"] / self.layout.mass_kg,
            4 * log(self.ratings.thickness_of_air),
            (whole["temperature_c"] - 15) / 20,
            whole["wind_mps"] / 8,
            4 * log((1 - whole["reserve"]) / 0.8),
            whole["returns_empty"],
        ]

    def masses(self) -> list[np.ndarray]:
        layout, mass_kg = self.layout, self.layout.mass_kg
        return [
            log(mass_kg / 4),
            log(layout.parts_kg / 3),
            2 * total(layout.rotors_kg) / mass_kg,
            4 * self.whole["extra_kg"] / mass_kg,
            4 * layout.tubes_kg / mass_kg,
            4 * total(layout.wings_kg) / mass_kg,
        ]

    def battery(self) -> list[np.ndarray]:
        whole, weight_n, is_rotor = self.whole, self.layout.weight_n, self.group.is_rotor
        charge_ah, energy_wh = whole["pack_mah"] / 1000, whole["pack_mah"] / 1000 * whole["pack_v"]
        usable_wh = np.where(self.layout.is_real, whole["packs"] * energy_wh, energy_wh)
        discs_m2 = total(self.ratings.diameter_m**2 * is_rotor) + 1e-4
        price_usd = whole["packs"] * whole["pack_usd"] + total(self.group.rotor["usd"] * is_rotor)
        return [
            log(whole["pack_v"] / 15),
            log(charge_ah / 4),
            log(whole["pack_kg"] * 2),
            log(whole["pack_c"] / 50),
            3 * log(energy_wh / whole["pack_kg"] / 150),
            1.5 * log(whole["packs"]),
            tanh(self.layout.packs_moved_mm),
            log(20 * charge_ah / self.current_a),
            log(20 * charge_ah / self._current_a(abs(self.mixer.settings) * self.mixer.strengths)),
            log(charge_ah * whole["pack_c"] / self.current_a),
            log(4 * usable_wh * np.sqrt(discs_m2 * self.ratings.thickness_of_air) / weight_n**1.5),
            log(weight_n / discs_m2 / 60),
            log(price_usd / 600 + 0.01),
        ]

    def frame(self) -> list[np.ndarray]:
        whole, layout = self.whole, self.layout
        off_centre_m = layout.centre_m[..., 1]
        return [
            whole["body_length_mm"] / 200,
            whole["body_width_mm"] / 300,
            whole["body_height_mm"] / 100,
            whole["tubes"] / 16,
            whole["tube_mm"] / 4000,
            whole["tube_across_x_mm"] / 3000,
            whole["tube_across_z_mm"] / 3000,
            log((3 + whole["tube_across_x_mm"] / 2000) / layout.mass_kg),
            2 * (layout.tubes_at_m - layout.centre_m) / layout.size_m[..., None],
            tanh(10 * layout.centre_m),
            tanh(300 * off_centre_m),
            log(abs(off_centre_m) + 1e-5) / 3 + 2,
            log(2 * layout.size_m),
            2 * log((self.out_m + layout.reach_m * layout.is_item).max(axis=1, keepdims=True) + 0.01),
            log(layout.rotors / 6 + 0.05),
            *(whole["rotors"] < count for count in (4, 5, 6)),
            whole["wings"] / 2,
            whole["wings"] > 0,
            log1p(total(self.loading)),
        ]

    def control(self) -> list[np.ndarray]:
        mixer = self.mixer
        return [
            2 * log(mixer.strength + 0.05),
            2 * log(self.lift + 0.05),
            mixer.up[..., [0, 2]],
            2 * mixer.net,
            8 * mixer.spread[:, None, *PAIRS_OF_AXES],
            log(mixer.weakness) / 2 - 1,
            log(np.linalg.norm(mixer.left_over, axis=2) + 1e-5) / 3 + 2,
            tanh(30 * mixer.left_over),
            2 * log(mixer.settings.max(axis=1, keepdims=True, initial=0.03)),
            tanh(4 * mixer.shares.min(axis=1, keepdims=True, where=self.group.is_rotor, initial=9)),
        ]

    # Of each item.

    def placing(self) -> list[np.ndarray]:
        layout, effects = self.layout, self.mixer.effects
        gap, level_gap = layout.gaps()
        return [
            self.group.is_rotor,
            self.group.is_wing,
            layout.arms,
            effects,
            tanh(6 * effects[..., 5]),
            tanh(20 * effects[..., 1]),
            2 * self.mixer.evened,
            tanh(3 * (gap - 1)),
            tanh(6 * (level_gap - 1)),
            tanh(5 * (self.out_m - layout.reach_m)),
            2 * log(self.out_m + layout.reach_m + 0.01),
            4 * layout.places_m[..., 2],
            4 * layout.items_kg / layout.mass_kg,
        ]

    def rotors(self) -> list[np.ndarray]:
        rotor, ratings, mixer, count = self.group.rotor, self.ratings, self.mixer, self.layout.rotors
        share_n, pitch_m = self.layout.weight_n / count, rotor["pitch_mm"] / 1000
        return [
            log(ratings.by_speed / share_n) / 2,
            log(ratings.by_resistance / share_n) / 2 - 1,
            log(ratings.by_volts / share_n),
            log(ratings.by_current / share_n),
            log(ratings.by_power / share_n),
            log(ratings.thrust_n / share_n),
            2 * mixer.strengths,
            log(ratings.newtons_per_a / 0.4),
            2 * log(ratings.diameter_m / 0.4),
            3 * log(ratings.steepness / 0.4),
            log(rotor["idle_a"] + 0.01),
            4 * rotor["idle_a"] * count / self.current_a,
            2 * log(self.whole["pack_v"] / 3.7 / rotor["max_cells"]),
            self.whole["pack_cells"] > rotor["max_cells"],
            log(rotor["motor_kg"] / 0.1),
            log(rotor["kv"] / 600),
            log(3 * rotor["propeller_kg"] / ratings.diameter_m**2),
            rotor["blades"] - 2,
            rotor["shaft_mm"] > rotor["bore_mm"] + 0.1,
            2 * log(ratings.loaded_rps * pitch_m / 20),
            2 * log(ratings.free_rps * pitch_m / 30),
            rotor["spin"],
            20 * mixer.twists,
            mixer.lifts,
            tanh(mixer.settings),
            tanh(4 * (mixer.settings - 1)),
            2 * tanh(mixer.shares / 2),
            tanh(8 * mixer.shares),
            2 * np.vecdot(mixer.evened, mixer.evened) - 1,
            tanh(mixer.mix / 4),
        ]

    def wings(self) -> list[np.ndarray]:
        wing, normals = self.group.wing, self.layout.axes
        return [
            log1p(self.loading),
            log(wing["span_mm"] / wing["chord_mm"] / 4),
            5 * wing["thickness"],
            wing["cl_max"] - 1,
            2 * wing["cl_zero"],
            wing["aileron"],
            wing["flap"],
            log(wing["load_n"] / self.layout.weight_n + 0.1) / 2,
            abs(normals),
            2 * normals[..., 0] * normals[..., 2],
        ]

    def effects(self) -> list[np.ndarray]:
        sizes = np.minimum(self.mixer.strengths + self.loading / 4, 1.5)
        return [3 * self.mixer.effects * sizes[..., None], 2 * self.mixer.evened]
