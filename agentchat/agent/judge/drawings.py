"""Designs as the judge is given them: their parts' data sheets, and where each rotor and wing sits."""

import math
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from agentchat.design.conditions import Conditions
from agentchat.design.grammar import BODY, REAL, Tree, world_name
from agentchat.design.tree import battery_count
from agentchat.flight.assembly import Assembly
from agentchat.flight.pieces import TUBE
from agentchat.flight.placement import Wing
from agentchat.flight.wings import thickness_ratio
from agentchat.parts.catalogue import AIRFOILS
from agentchat.parts.records import Motor, Propeller

WIDTHS = (4, 6, 8, 12, 18, 32)  # designs with about as many rotors and wings are read together
MOST_PLACES = 16_384  # in a group


def _record(names: str) -> np.dtype:
    return np.dtype([(name, np.float32) for name in names.split()])


WHOLE = _record("""
    rotors wings is_real payload_kg density temperature_c wind_mps reserve returns_empty
    packs pack_v pack_mah pack_kg pack_c pack_cells pack_usd extra_kg
    body_length_mm body_width_mm body_height_mm packs_y_mm
    tubes tube_mm tube_across_x_mm tube_across_z_mm tube_x_mm tube_y_mm tube_z_mm
""")
ROTOR = _record("""
    x_mm y_mm z_mm axis_x axis_y axis_z spin
    kv resistance_ohm idle_a max_a max_w max_cells motor_kg shaft_mm
    diameter_mm pitch_mm blades propeller_kg bore_mm usd propeller_code
""")
WING = _record("""
    x_mm y_mm z_mm axis_x axis_y axis_z span_mm chord_mm thickness cl_max cl_zero aileron flap load_n
""")


class Drawings(NamedTuple):
    """A `WHOLE` for each design, which says how many of the `ROTOR` and `WING` records are its own."""

    wholes: np.ndarray
    rotors: np.ndarray
    wings: np.ndarray


class Cases(NamedTuple):
    """What a judge learns from."""

    drawings: Drawings
    answers: np.ndarray  # [design, one of `answers.right_answers`]


class Group(NamedTuple):
    """Designs side by side, as [design, place]. A place holds a rotor, a wing, or neither."""

    indices: np.ndarray  # of the designs, among the drawings
    whole: np.ndarray  # with one place
    rotor: np.ndarray  # all ones where there is none
    wing: np.ndarray
    is_rotor: np.ndarray
    is_wing: np.ndarray


def drawn(cases: Iterable[tuple[Tree, Assembly, Conditions]]) -> Drawings:
    wholes, rotors, wings = (list[tuple[float, ...]]() for _ in range(3))
    for tree, assembly, conditions in cases:
        wholes.append(_whole(tree, assembly, conditions))
        rotors += [
            (*rotor.position_mm, *rotor.thrust_axis, rotor.spin, *_data_sheets(rotor.motor, rotor.propeller))
            for rotor in assembly.rotors
        ]
        wings += map(_wing, assembly.wings)
    return Drawings(np.array(wholes, WHOLE), np.array(rotors, ROTOR), np.array(wings, WING))


def joined(several: Sequence[Drawings]) -> Drawings:
    return Drawings(*(np.concatenate(records) for records in zip(*several, strict=True)))


def grouped(drawings: Drawings) -> Iterator[Group]:
    rotors, wings = (drawings.wholes[name].astype(int) for name in ("rotors", "wings"))
    first_rotors, first_wings = rotors.cumsum() - rotors, wings.cumsum() - wings
    widths = np.maximum(np.take(WIDTHS, np.searchsorted(WIDTHS, rotors + wings), mode="clip"), rotors + wings)
    for width in sorted(set(widths.tolist())):
        alike, places = np.flatnonzero(widths == width), np.arange(width)
        for some in np.array_split(alike, math.ceil(len(alike) * width / MOST_PLACES)):
            among_wings = places - rotors[some, None]
            is_rotor, is_wing = among_wings < 0, (among_wings >= 0) & (among_wings < wings[some, None])
            rotor, wing = np.ones(is_rotor.shape, ROTOR), np.ones(is_rotor.shape, WING)
            rotor[is_rotor] = drawings.rotors[(first_rotors[some, None] + places)[is_rotor]]
            wing[is_wing] = drawings.wings[(first_wings[some, None] + among_wings)[is_wing]]
            yield Group(some, drawings.wholes[some, None], rotor, wing, is_rotor, is_wing)


def _propeller_code(propeller: Propeller) -> int:
    """Tells propellers apart, in few enough bits for a float to hold."""
    return zlib.crc32(f"{propeller.name} {propeller.diameter_mm} {propeller.pitch_mm}".encode()) >> 8


def _whole(tree: Tree, assembly: Assembly, conditions: Conditions) -> tuple[float, ...]:
    pack, body = assembly.battery, tree[BODY.key]
    fuselage = body.get("fuselage", {})
    places_mm = [fuselage[key] for key in ("batteryY", "battery1Y", "battery2Y") if key in fuselage]
    pieces = assembly.pieces
    is_tube = pieces["kind"] == TUBE
    lengths_mm = 2 * pieces["half_mm"][is_tube, 2]
    across_mm = lengths_mm @ np.sqrt(np.maximum(1 - pieces["z_axis"][is_tube] ** 2, 0))
    total_mm = lengths_mm.sum()
    return (
        len(assembly.rotors),
        len(assembly.wings),
        world_name(tree) == REAL,
        conditions.payload_kg,
        conditions.density,
        conditions.air_temperature_c,
        conditions.wind_mps,
        conditions.reserve,
        conditions.returns_empty,
        battery_count(tree),
        pack.voltage_v,
        pack.capacity_mah,
        pack.mass_kg,
        pack.discharge_rating_c,
        pack.cells,
        pack.price_usd,
        body.get("extraMass", 0),
        fuselage.get("length", 0),
        fuselage.get("horzDiameter", 0),
        fuselage.get("vertDiameter", 0),
        sum(places_mm) / len(places_mm) if places_mm else 0,
        len(lengths_mm),
        total_mm,
        across_mm[0],
        across_mm[2],
        *(lengths_mm @ pieces["centre_mm"][is_tube] / (total_mm + 1)),
    )


@lru_cache(maxsize=65_536)
def _data_sheets(motor: Motor, propeller: Propeller) -> tuple[float, ...]:
    return (
        motor.kv_rpm_per_v,
        motor.resistance_ohm,
        motor.idle_current_a,
        motor.max_current_a,
        motor.max_power_w,
        motor.max_cells,
        motor.mass_kg,
        motor.shaft_diameter_mm,
        propeller.diameter_mm,
        propeller.pitch_mm,
        propeller.blades,
        propeller.mass_kg,
        propeller.shaft_diameter_mm,
        motor.price_usd + propeller.price_usd,
        _propeller_code(propeller),
    )


def _wing(wing: Wing) -> tuple[float, ...]:
    fields = wing.fields
    airfoil = AIRFOILS[fields["nacaProfile"]]
    if "chord" in fields:  # a quadplane's, which is placed as two halves
        span_mm, chord_mm = fields["span"] / 2, fields["chord"]
    else:
        span_mm, chord_mm = fields["span"], (fields["chordInner"] + fields["chordOuter"]) / 2
    return (
        *wing.position_mm,
        *wing.normal,
        span_mm,
        chord_mm,
        thickness_ratio(fields),
        airfoil.cl_max,
        -airfoil.lift_slope_per_deg * airfoil.zero_lift_angle_deg,
        fields.get("aileronBias", 0),
        fields.get("flapBias", 0),
        fields.get("load", 0),
    )
