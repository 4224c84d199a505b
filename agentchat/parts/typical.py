"""One motor, propeller and battery for a build, with whatever its owner left out chosen to suit the rest."""

import math
from collections.abc import Collection, Mapping
from typing import Any

from agentchat.errors import AgentchatError
from agentchat.parts.catalogue import Catalogue
from agentchat.parts.described import described_part, missing_columns
from agentchat.parts.estimates import part_from_columns, rounded
from agentchat.parts.lookup import Words, find_parts, part_named, resolve
from agentchat.parts.notation import describe
from agentchat.parts.records import COLUMNS, MM_PER_INCH, Battery, Motor, Part, Propeller
from agentchat.parts.scaling import CELL_VOLTS, Stator

GRAVITY_MPS2 = 9.80665
BATTERY_SHARE = 0.3  # of the take-off mass
PACK_WH_PER_KG = 160
CELL_V = CELL_VOLTS["lipo"]
TEN_INCHES_MM = 254
TEN_INCH_MOTOR_KG = 0.062
THRUST_EXPONENT = 1.8  # how the hover thrust that builders ask of a propeller grows with its diameter
MOTOR_MASS_EXPONENT = 2.1  # and how the mass of its motor does
SIZE_COLUMNS = (
    "kv_rpm_per_v",
    "stator",
    "diameter_mm",
    "pitch_mm",
    "blades",
    "cells",
    "capacity_mah",
    "chemistry",
)
# With the columns that a part needs, this one makes a standard size.
SECOND_SIZE = {"motor": "stator", "propeller": "pitch_mm", "battery": "capacity_mah"}
LOADED_SPEED = 0.76  # a motor's speed at full throttle, over its speed with no load


def build_parts(
    catalogue: Catalogue,
    words: Mapping[str, Words],
    rotors: int,
    mass_kg: float | None = None,
    room_mm: float | None = None,
) -> tuple[Motor, Propeller, Battery]:
    """`words` has what was said of each kind. `mass_kg` is the all-up mass, if it is known even roughly,
    and `room_mm` the diameter of propeller that suits the frame, if that is known."""
    motor, propeller, battery = (stated_part(catalogue, kind, words.get(kind)) for kind in COLUMNS)
    if propeller is None:
        if room_mm:
            diameter_mm = room_mm
        elif motor is not None:
            diameter_mm = _diameter_for_motor_mm(motor, battery.cells if battery else motor.max_cells)
        elif mass_kg or battery:
            thrust_n = GRAVITY_MPS2 * (mass_kg or battery.mass_kg / BATTERY_SHARE) / rotors
            diameter_mm = TEN_INCHES_MM * (thrust_n / hover_thrust_n(TEN_INCHES_MM)) ** (1 / THRUST_EXPONENT)
        else:
            raise AgentchatError('Name at least the propellers, as in "10x4.5" or "5 inch".')
        propeller = _nearest(catalogue, "propeller", words.get("propeller"), diameter_mm=diameter_mm)
    thrust_n = GRAVITY_MPS2 * mass_kg / rotors if mass_kg else hover_thrust_n(propeller.diameter_mm)
    if motor is not None:
        motor = sized_for(motor, propeller)
    if battery is None:
        pack_kg = BATTERY_SHARE * rotors * thrust_n / GRAVITY_MPS2
        battery = _battery_for(catalogue, words.get("battery"), _cells_for(propeller, motor), pack_kg)
    if motor is None:
        motor = motor_for(catalogue, propeller, battery.cells, thrust_n, words.get("motor"))
    return motor, propeller, battery


def stated_part(catalogue: Catalogue, kind: str, words: Words | None) -> Any:
    """The one part that the words mean, or None if they leave its size open, as "4S" and "KDE" do."""
    if words is None:
        return None
    if not isinstance(words, str):
        return resolve(catalogue, kind, words)[0]
    named = part_named(catalogue, kind, words)
    if named and named.source != "standard":
        return named
    found, said = find_parts(catalogue, kind, words), describe(kind, words)
    picks_one = bool(said.name_pieces() or said.series or said.superlative)
    if missing_columns(kind, said):
        return found[0] if len(found) == 1 and picks_one else None
    best = found[0] if found else None
    if best and (best.source == "own" or best is named or (picks_one and len(found) == 1)):
        return best
    if best and (picks_one or (best.source == "standard" and SECOND_SIZE[kind] in said.columns)):
        # Of the parts that fit, this is the commonest. Where they differ, its value is only typical.
        unsure = [
            c for c in SIZE_COLUMNS if c not in said.columns and len({getattr(p, c, 0) for p in found}) > 1
        ]
        if isinstance(best, Propeller) and best.blades > 2 and "blades" not in said.columns:
            unsure.append("blades")
        return _marked(best, unsure)
    return described_part(kind, said, words)


def one_part(catalogue: Catalogue, kind: str, words: Words) -> Any:
    """Like `stated_part`, but words that leave the size open are an error."""
    if part := stated_part(catalogue, kind, words):
        return part
    labels = [part.label for part in resolve(catalogue, kind, words)]
    raise AgentchatError(f'"{words}" does not say which {kind}. It could be {", ".join(labels[:6])}.')


def hover_thrust_n(diameter_mm: float) -> float:
    """What such a propeller usually carries: 110 g at 5 inches, 390 g at 10 and 2.8 kg at 30."""
    return 3.8 * (diameter_mm / TEN_INCHES_MM) ** THRUST_EXPONENT


def motor_for(
    catalogue: Catalogue, propeller: Propeller, cells: int, thrust_n: float, words: Words | None = None
) -> Motor:
    """A motor that hovers with this thrust at about half throttle, or the nearest that fits the words."""
    inches = propeller.diameter_mm / MM_PER_INCH
    thrust_to_weight = 2.3 + 3.2 * min(max((9 - inches) / 4, 0), 1)  # small craft are built to be lively
    diameter_m = propeller.diameter_mm / 1000
    pitch_ratio = min(propeller.pitch_mm / propeller.diameter_mm, 0.65)
    thrust_per_rps_squared = 0.24 * pitch_ratio * (propeller.blades / 2) ** 0.5 * diameter_m**4  # roughly
    rpm = 60 * math.sqrt(thrust_to_weight * thrust_n / thrust_per_rps_squared)
    kv = min(max(rounded(rpm / (LOADED_SPEED * CELL_V * cells), 2), 20), 60_000)
    stator = _stator_for(propeller.diameter_mm, thrust_n)
    stated = {}
    if isinstance(words, str):
        stated = describe("motor", words).columns
        if find_parts(catalogue, "motor", words) or not stated:
            return _nearest(catalogue, "motor", words, kv_rpm_per_v=kv, mass_kg=stator.motor_mass_kg)
    motor = part_from_columns("motor", {"kv_rpm_per_v": kv, "stator": stator.code} | stated, source="guessed")
    if "kv_rpm_per_v" not in stated:  # then it is wound for this battery
        motor = motor._replace(max_cells=max(motor.max_cells, cells))
    return _marked(motor, [column for column in ("kv_rpm_per_v", "stator") if column not in stated])


def sized_for(motor: Motor, propeller: Propeller) -> Motor:
    """A motor that is known only by its KV, at the size that would turn this propeller."""
    if motor.source == "guessed" or not {"stator", "mass_kg"} <= set(motor.assumed):
        return motor
    by_kv, by_propeller = Stator.of_kv(motor.kv_rpm_per_v), _stator_for(propeller.diameter_mm)
    stator = Stator(*(math.sqrt(one * other) for one, other in zip(by_kv, by_propeller, strict=True)))
    given = {column: value for column, value in motor.columns().items() if column not in motor.assumed}
    if motor.label == f"{motor.stator} {motor.kv_rpm_per_v:g}KV":
        del given["name"]
    sized = part_from_columns("motor", given | {"stator": stator.code}, motor.source)
    return sized._replace(assumed=motor.assumed)


def _stator_for(diameter_mm: float, thrust_n: float | None = None) -> Stator:
    """Motors are sized by torque. A 2207 turns 5 inches, a 2216 turns 10, and an 8118 turns 30."""
    usual_kg = TEN_INCH_MOTOR_KG * (diameter_mm / TEN_INCHES_MM) ** MOTOR_MASS_EXPONENT
    size = diameter_mm / (5 * MM_PER_INCH)
    fpv_kg = 0.03 * size ** (MOTOR_MASS_EXPONENT if size < 1 else 1.2)
    load = thrust_n / hover_thrust_n(diameter_mm) if thrust_n else 1
    return Stator.of_mass(min(max(max(usual_kg, fpv_kg) * load**0.7, 0.001), 8))


def _inches_times_cells(motor: Motor) -> float:
    """Builders pair a motor so that, with no load, the tips would pass 190 m/s, or 270 on an FPV motor."""
    tip_mps = 270 if Stator.from_code(motor.stator).is_for_fpv(motor.kv_rpm_per_v) else 190
    return tip_mps / (math.pi * motor.kv_rpm_per_v * CELL_V / 60) * 1000 / MM_PER_INCH


def _diameter_for_motor_mm(motor: Motor, cells: int) -> float:
    largest_mm = 1.25 * TEN_INCHES_MM * (motor.mass_kg / TEN_INCH_MOTOR_KG) ** (1 / MOTOR_MASS_EXPONENT)
    return min(_inches_times_cells(motor) / cells * MM_PER_INCH, largest_mm)


def _cells_for(propeller: Propeller, motor: Motor | None) -> int:
    inches = propeller.diameter_mm / MM_PER_INCH
    if motor is not None:
        return max(min(motor.max_cells, round(_inches_times_cells(motor) / inches)), 1)
    for largest_in, cells in ((1.9, 1), (2.4, 2), (4.5, 4), (7.9, 6), (12.5, 4), (22.5, 6)):
        if inches <= largest_in:
            return cells
    return 12


def _battery_for(catalogue: Catalogue, words: Words | None, cells: int, mass_kg: float) -> Battery:
    """What the words state stands. Only the cell count or the capacity that they lack is chosen."""
    if isinstance(words, str):
        said = describe("battery", words)
        if "cells" not in said.columns and ("capacity_mah" in said.columns or said.energy_wh):
            return _guessed(stated_part(catalogue, "battery", f"{cells}S {words}"), ["cells"])
        if said.columns.get("cells") and not find_parts(catalogue, "battery", words):
            energy_wh = PACK_WH_PER_KG * (said.columns.get("mass_kg") or mass_kg)
            capacity_mah = max(rounded(1000 * energy_wh / (CELL_V * said.columns["cells"]), 2), 50)
            battery = stated_part(catalogue, "battery", f"{words} {capacity_mah:.0f}mAh")
            return _guessed(battery, ["capacity_mah"])
    return _nearest(catalogue, "battery", words, cells=cells, mass_kg=mass_kg)


def _nearest(catalogue: Catalogue, kind: str, words: Words | None, **wanted: float) -> Any:
    """Of the parts that fit the words, the most typical of those that come near the wanted values."""
    parts = resolve(catalogue, kind, words or "standard")
    weights = {"cells": 10, "kv_rpm_per_v": 2}

    def distance(part: Part) -> float:
        apart = sum(
            weights.get(c, 1) * abs(math.log(getattr(part, c) / value)) for c, value in wanted.items()
        )
        if isinstance(part, Battery) and part.chemistry == "li-ion":  # only where the words ask for it
            apart += 1
        return round(apart, 1)

    part = min(parts, key=distance)
    stated = describe(kind, words).columns if isinstance(words, str) else {}
    return _guessed(part, [column for column in SIZE_COLUMNS if column not in stated])


def _guessed(part: Part, columns: Collection[str]) -> Any:
    return _marked(part, columns)._replace(source="guessed")


def _marked(part: Part, columns: Collection[str]) -> Any:
    """The part, with these columns among the assumed ones."""
    assumed = tuple(c for c in COLUMNS[part.kind] if c in part.assumed or c in columns)
    # A tree carries a changed part under its name, and that name is then all that a person sees.
    return part if assumed == part.assumed else part._replace(name=part.label, assumed=assumed)
