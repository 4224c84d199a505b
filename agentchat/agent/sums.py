"""Sums over a design's drawing and its parts' data sheets. Nothing here trims or flies a design.

A transformer this small would take hours to learn to add these up. They are part of a model's format.
"""

import math
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from agentchat.design.grammar import BODY, REAL, Tree, world_name
from agentchat.design.tree import battery_count
from agentchat.parts.records import Battery, Motor, Propeller

if TYPE_CHECKING:
    from agentchat.flight.assembly import Assembly

SUM_COUNT = 132
MOST_ROTORS, ROTOR_COUNT = 16, 14  # after the sums, so many rotors have so many numbers each
GRAVITY = 9.81
UPRIGHT = 0.7  # a rotor with this share of its thrust upwards counts as lifting
PAIRS_OF_AXES = np.triu_indices(6)


class Ratings(NamedTuple):
    """One rotor, by rules of thumb. The first five are thrusts in newtons, each by one limit alone."""

    overall: float
    by_speed: float
    by_current: float
    by_resistance: float
    by_power: float
    newtons_per_a: float
    diameter_m: float
    pitch_over_diameter: float
    idle_current_a: float
    share_of_rated_voltage: float
    motor_kg: float
    blades: float
    rotor_kg: float


THRUSTS = slice(0, 5)
LIMITED_THRUSTS = slice(1, 5)
NEWTONS_PER_A, DIAMETER, ROTOR_KG = map(Ratings._fields.index, ("newtons_per_a", "diameter_m", "rotor_kg"))
TYPICAL = np.array(Ratings(20, 100, 35, 270, 35, 0.4, 0.4, 0.4, 1, 1, 0.1, 2, 0.15))


@lru_cache(maxsize=65_536)
def _ratings(motor: Motor, propeller: Propeller, voltage_v: float) -> Ratings:
    diameter_m, steepness = propeller.diameter_mm / 1000, propeller.pitch_mm / propeller.diameter_mm
    newtons_per_a = 9.55 / motor.kv_rpm_per_v / (diameter_m * (0.03 + 0.06 * steepness))
    by_speed = 0.09 * steepness**0.5 * (motor.kv_rpm_per_v * voltage_v / 60) ** 2 * diameter_m**4
    by_current = newtons_per_a * motor.max_current_a
    by_resistance = newtons_per_a * voltage_v / motor.resistance_ohm
    return Ratings(
        overall=1 / math.hypot(1 / by_speed + 1 / by_resistance, 1 / by_current),
        by_speed=by_speed,
        by_current=by_current,
        by_resistance=by_resistance,
        by_power=newtons_per_a * motor.max_power_w / voltage_v,
        newtons_per_a=newtons_per_a,
        diameter_m=diameter_m,
        pitch_over_diameter=steepness,
        idle_current_a=motor.idle_current_a + 0.01,
        share_of_rated_voltage=voltage_v / (3.7 * motor.max_cells),
        motor_kg=motor.mass_kg,
        blades=propeller.blades,
        rotor_kg=motor.mass_kg + propeller.mass_kg,
    )


def design_numbers(tree: Tree, assembly: "Assembly", payload_kg: float) -> np.ndarray:
    """Of the assembly it reads only the battery, and where each rotor and wing sits and points."""
    if not assembly.rotors:
        return np.zeros(0)
    sums = _Sums(tree, assembly, payload_kg)
    groups: list[Any] = [
        sums.masses(),
        sums.battery(),
        sums.rotors(),
        sums.layout(),
        sums.control(),
        sums.wings(),
        sums.extremes(),
        sums.rotor_rows(),
    ]
    return np.concatenate(groups).clip(-8, 8)


class _Sums:
    def __init__(self, tree: Tree, assembly: "Assembly", payload_kg: float) -> None:
        self.pack: Battery = assembly.battery
        self.body, self.packs, self.payload_kg = tree[BODY.key], battery_count(tree), payload_kg
        self.rotor_list = rotors = assembly.rotors
        self.wing_span_m = max((wing.fields["span"] for wing in assembly.wings), default=0) / 1000
        self.ratings = np.array([_ratings(r.motor, r.propeller, self.pack.voltage_v) for r in rotors])
        mounts = np.array([(*rotor.position_mm, *rotor.thrust_axis, rotor.spin) for rotor in rotors])
        self.places_m, self.axes, self.spins = mounts[:, :3] / 1000, mounts[:, 3:6], mounts[:, 6]
        panels = np.array([(_area_m2(w.fields), *w.normal, *w.position_mm) for w in assembly.wings]).reshape(
            -1, 7
        )
        self.areas_m2, self.normals, self.wing_places_m = panels[:, 0], panels[:, 1:4], panels[:, 4:] / 1000

        rotors_kg, wings_kg = self.ratings[:, ROTOR_KG], 1.2 * self.areas_m2
        self.reach_m = np.sqrt((self.places_m**2).sum(axis=1)).sum()
        self.parts_kg = rotors_kg.sum() + self.packs * self.pack.mass_kg
        if world_name(tree) == REAL:
            frame_kg = 0.03 + 0.25 * self.parts_kg + self.body.get("extraMass", 0)
        else:
            frame_kg = 1.1 + 0.15 * self.reach_m
        self.rough_kg = max(self.parts_kg + frame_kg + wings_kg.sum(), self.parts_kg / 2) + payload_kg
        self.weight_n = self.rough_kg * GRAVITY
        self.centre_m = (rotors_kg @ self.places_m + wings_kg @ self.wing_places_m) / self.rough_kg
        arms_m = self.places_m - self.centre_m
        self.size_m = math.sqrt((arms_m**2).sum() / len(rotors)) + 1e-3
        self.arms = arms_m / self.size_m
        self.lift = np.maximum(-self.axes[:, 2], 0)
        self.is_upright = self.lift > UPRIGHT
        self.upright = int(self.is_upright.sum())
        self.strengths = self.ratings[:, 0] / self.weight_n
        lifting = self.strengths * (self.lift + 1e-3)
        self.lift_shares = lifting / lifting.sum()
        self.logs = np.log(self.ratings / TYPICAL)
        self.mean_logs = self.lift_shares @ self.logs
        self.effects = self._effects()

    def _effects(self) -> np.ndarray:
        """[axis, rotor]: the force along each axis, then the moment about each, for a unit of thrust."""
        (x, y, z), (a, b, c), spins = self.arms.T, self.axes.T, self.spins
        twist = spins * self.ratings[:, DIAMETER] * 0.055 / self.size_m
        roll, pitch, yaw = y * c - z * b - twist * a, z * a - x * c - twist * b, x * b - y * a - twist * c
        return np.array([a, b, c, roll, pitch, np.tanh(4 * yaw)])

    def masses(self) -> list[float]:
        return [
            math.log(self.rough_kg / 4),
            math.log(self.parts_kg / 3),
            2 * self.ratings[:, ROTOR_KG].sum() / self.rough_kg,
            4 * self.payload_kg / self.rough_kg,
            4 * self.body.get("extraMass", 0) / self.rough_kg,
            self.reach_m / 4,
        ]

    def battery(self) -> list[float]:
        pack, layout = self.pack, self.body.get("fuselage", {})
        charge = math.log(pack.capacity_mah / 100 / self.weight_n)
        disc_loading = math.log(self.weight_n / (self.upright + 0.1)) - 2 * self.mean_logs[DIAMETER]
        # AircraftVerse's own layout puts the packs at 6 or 6.5 mm; a balanced one moves them.
        places_mm = [layout[key] for key in ("batteryY", "battery1Y", "battery2Y") if key in layout]
        moved_mm = sum(places_mm) / len(places_mm) - 5.5 - self.packs / 2 if places_mm else 0
        return [
            math.log(pack.voltage_v / 15),
            math.log(pack.capacity_mah / 4000),
            math.log(pack.mass_kg * 2),
            math.log(pack.discharge_rating_c / 50),
            math.log(pack.capacity_mah * pack.voltage_v / pack.mass_kg / 150_000) * 3,
            math.log(self.packs) * 1.5,
            math.tanh(moved_mm),
            charge + self.mean_logs[NEWTONS_PER_A],
            charge + math.log(pack.voltage_v / 15) - disc_loading / 2 + 1,
        ]

    def rotors(self) -> np.ndarray:
        """Thrust over weight, in all and by the weakest lifting rotor; then the ratings' mean and spread."""
        total = self.lift @ self.ratings[:, THRUSTS] / self.weight_n
        weakest = self.ratings[self.is_upright, LIMITED_THRUSTS].min(axis=0, initial=1e5) * self.upright
        forward = np.maximum(self.axes[:, 0], 0) @ self.ratings[:, :3] / self.weight_n
        spread = np.sqrt(self.lift_shares @ (self.logs[:, :7] - self.mean_logs[:7]) ** 2)
        return np.concatenate(
            [
                np.log(total + 0.1) - (0, 1, 0.5, 2.5, 0.5),
                np.log(weakest / self.weight_n + 0.1) / 2,
                np.log1p(forward * 3),
                self.mean_logs,
                2 * spread,
            ]
        )

    def layout(self) -> list[float]:
        count, diameters_m = len(self.axes), self.ratings[:, DIAMETER]
        apart_m = np.sqrt(((self.places_m[:, None] - self.places_m) ** 2).sum(axis=2))
        gaps = 2 * apart_m / (diameters_m[:, None] + diameters_m) + 9 * np.eye(
            count
        )  # under 1, discs may meet
        x_m, y_m, z_m = self.centre_m
        return [
            math.log(self.size_m * 2),
            math.log(count / 6),
            count == 4,
            self.upright / 4,
            self.upright >= 4,
            self.upright >= 5,
            (self.axes[:, 2] > UPRIGHT).sum() / 2,
            math.tanh(2 * (gaps.min() - 1)),
            math.log1p((gaps < 1).sum() / 2),
            math.tanh(10 * x_m / self.size_m),
            math.tanh(10 * y_m / self.size_m),
            math.tanh(1000 * abs(y_m)),
            4 * z_m / self.size_m,
        ]

    def control(self) -> np.ndarray:
        """How the rotors' forces and moments are spread over the six axes, and their lift over the sides."""
        (x, y, _), effects, spins = self.arms.T, self.effects, self.spins
        shares = self.strengths / self.strengths.sum()
        sides = np.array([x, y, x + y, x - y, spins, spins * x, spins * y, spins * (x + y), spins * (x - y)])
        each_way = np.vstack([effects, sides * self.lift])
        most = np.maximum(np.vstack([each_way, -each_way]), 0) @ self.strengths
        return np.concatenate(
            [
                2 * effects @ shares,
                3 * (effects * shares @ effects.T)[PAIRS_OF_AXES],
                np.log(most + 0.02) / 2 + 0.5,
            ]
        )

    def wings(self) -> np.ndarray:
        loading = self.areas_m2 * 30 / self.rough_kg
        return np.concatenate(
            [
                [len(loading) / 2, len(loading) > 0, math.log1p(loading.sum())],
                np.log1p(loading @ abs(self.normals)),
                np.tanh(loading @ self.wing_places_m / self.size_m),
            ]
        )

    def extremes(self) -> list[float]:
        """What clashes, spans and prices follow from."""
        rotors, radii_m = self.rotor_list, self.ratings[:, DIAMETER] / 2
        out_m = np.hypot(self.places_m[:, 0], self.places_m[:, 1])
        price_usd = self.packs * self.pack.price_usd + sum(
            r.motor.price_usd + r.propeller.price_usd for r in rotors
        )
        return [
            math.log1p(sum(r.motor.shaft_diameter_mm > r.propeller.shaft_diameter_mm + 0.1 for r in rotors)),
            math.tanh(5 * (out_m - radii_m).min()),
            2 * math.log((out_m + radii_m).max() / 0.6),
            any(self.pack.cells > rotor.motor.max_cells for rotor in rotors),
            math.log(price_usd / 600 + 0.01),
            math.log1p(self.wing_span_m),
        ]

    def rotor_rows(self) -> np.ndarray:
        thrift = self.logs[:, NEWTONS_PER_A] - self.mean_logs[NEWTONS_PER_A]
        rows = np.vstack(
            [self.effects * np.minimum(self.strengths, 2) * 2, self.effects, self.strengths, thrift]
        )
        return rows.T[:MOST_ROTORS].ravel()


def _area_m2(wing: Tree) -> float:
    if "chord" in wing:  # a quadplane's, which is placed as two halves
        return wing["span"] * wing["chord"] / 2e6
    return wing["span"] * (wing["chordInner"] + wing["chordOuter"]) / 2e6
