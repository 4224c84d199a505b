"""One motor, propeller and battery for a build, with whatever its owner left out chosen to suit the rest."""

import math
from collections.abc import Mapping
from typing import Any

from agentchat.errors import AgentchatError
from agentchat.parts.catalogue import Catalogue
from agentchat.parts.described import described_part, missing_columns
from agentchat.parts.estimates import part_from_columns, rounded
from agentchat.parts.lookup import Words, describe, find_parts, name_pieces, resolve
from agentchat.parts.records import COLUMNS, MM_PER_INCH, Battery, Motor, Part, Propeller
from agentchat.parts.scaling import Stator

GRAVITY_MPS2 = 9.80665
BATTERY_SHARE = 0.3  # of the take-off mass


def build_parts(
    catalogue: Catalogue, words: Mapping[str, Words], rotors: int, mass_kg: float | None = None
) -> tuple[Motor, Propeller, Battery]:
    """`words` has what was said of each kind. `mass_kg` is the all-up mass, if it is known even roughly."""
    motor, propeller, battery = (stated_part(catalogue, kind, words.get(kind)) for kind in COLUMNS)
    if propeller is None:
        if motor is not None:
            diameter_mm = _diameter_for_motor_mm(motor, battery.cells if battery else motor.max_cells)
        elif mass_kg or battery:
            thrust_n = GRAVITY_MPS2 * (mass_kg or battery.mass_kg / BATTERY_SHARE) / rotors
            diameter_mm = 254 * (thrust_n / hover_thrust_n(254)) ** (1 / 1.8)
        else:
            raise AgentchatError('Name at least the propellers, as in "10x4.5" or "5 inch".')
        propeller = _nearest(catalogue, "propeller", words.get("propeller"), diameter_mm=diameter_mm)
    thrust_n = GRAVITY_MPS2 * mass_kg / rotors if mass_kg else hover_thrust_n(propeller.diameter_mm)
    if battery is None:
        pack_kg = BATTERY_SHARE * rotors * thrust_n / GRAVITY_MPS2
        battery = _battery_for(catalogue, words.get("battery"), _cells_for(propeller, motor), pack_kg)
    if motor is None:
        motor = motor_for(catalogue, propeller, battery.cells, thrust_n, words.get("motor"))
    return sized_for(motor, propeller), propeller, battery


def stated_part(catalogue: Catalogue, kind: str, words: Words | None) -> Any:
    """The one part that the words mean, or None if they leave its size open, as "4S" and "KDE" do."""
    if words is None:
        return None
    if not isinstance(words, str):
        return resolve(catalogue, kind, words)[0]
    found, said = find_parts(catalogue, kind, words), describe(kind, words)
    if missing_columns(kind, said):
        return found[0] if len(found) == 1 and name_pieces(said) else None
    best = found[0] if found else None
    if best and (best.source == "own" or best.label == words or said.series):
        return best
    size = {"motor": "stator", "propeller": "pitch_mm", "battery": "capacity_mah"}[kind]
    if best and best.source == "named" and name_pieces(said):
        return _marked(best, [] if len(found) == 1 else [size])
    if best and best.source == "standard" and size in said.columns:
        return _marked(best, [column for column in ("blades", "chemistry") if column not in said.columns])
    return described_part(kind, said, words)


def one_part(catalogue: Catalogue, kind: str, words: Words) -> Any:
    """Like `stated_part`, but words that leave the size open are an error."""
    if part := stated_part(catalogue, kind, words):
        return part
    labels = [part.label for part in resolve(catalogue, kind, words)]
    raise AgentchatError(f'"{words}" does not say which {kind}. It could be {", ".join(labels[:6])}.')


def hover_thrust_n(diameter_mm: float) -> float:
    """What such a propeller usually carries: 110 g at 5 inches, 390 g at 10 and 2.8 kg at 30."""
    return 3.8 * (diameter_mm / 254) ** 1.8


def motor_for(
    catalogue: Catalogue, propeller: Propeller, cells: int, thrust_n: float, words: Words | None = None
) -> Motor:
    """A motor that hovers with this thrust at about half throttle, or the nearest that fits the words."""
    inches = propeller.diameter_mm / MM_PER_INCH
    thrust_to_weight = 2.3 + 3.2 * min(max((9 - inches) / 4, 0), 1)  # small craft are built to be lively
    most_thrust_n = thrust_to_weight * thrust_n
    thrust_coefficient = (
        0.2 * min(propeller.pitch_mm / propeller.diameter_mm, 0.6) * (propeller.blades / 2) ** 0.6
    )
    rpm = 60 * math.sqrt(
        most_thrust_n / (1.1 * thrust_coefficient * 1.225 * (propeller.diameter_mm / 1000) ** 4)
    )
    kv = min(max(rounded(rpm / (0.76 * 3.7 * cells), 2), 20), 60_000)
    stator = _stator_for(propeller.diameter_mm, thrust_n)
    if words is None:
        motor = part_from_columns("motor", {"kv_rpm_per_v": kv, "stator": stator.code}, source="guessed")
        return _marked(motor, COLUMNS["motor"][1:])
    return _nearest(catalogue, "motor", words, kv_rpm_per_v=kv, mass_kg=stator.motor_mass_kg)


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
    inches = diameter_mm / MM_PER_INCH
    by_torque = 0.062 * (inches / 10) ** 2.1
    lively = 0.03 * min(inches / 5, 1) ** 2.1 * max(inches / 5, 1) ** 1.2
    load = thrust_n / hover_thrust_n(diameter_mm) if thrust_n else 1
    return Stator.of_mass(min(max(max(by_torque, lively) * load**0.7, 0.001), 8))


def _diameter_for_motor_mm(motor: Motor, cells: int) -> float:
    """Builders fit the propeller whose tips would pass about 190 m/s with no load, or 270 on an FPV motor."""
    is_for_fpv = Stator.from_code(motor.stator).is_for_fpv(motor.kv_rpm_per_v)
    by_speed_mm = 1000 * (270 if is_for_fpv else 190) / (math.pi * motor.kv_rpm_per_v * 3.7 * cells / 60)
    return min(by_speed_mm, 1.25 * 254 * (motor.mass_kg / 0.062) ** (1 / 2.1))


def _cells_for(propeller: Propeller, motor: Motor | None) -> int:
    if motor is not None:
        by_speed = 60 * 290 / (math.pi * propeller.diameter_mm / 1000 * motor.kv_rpm_per_v * 3.7)
        return max(min(motor.max_cells, round(by_speed)), 1)
    for largest_in, cells in ((1.9, 1), (2.4, 2), (4.5, 4), (7.9, 6), (12.5, 4), (22.5, 6)):
        if propeller.diameter_mm <= largest_in * MM_PER_INCH:
            return cells
    return 12


def _battery_for(catalogue: Catalogue, words: Words | None, cells: int, mass_kg: float) -> Battery:
    if isinstance(words, str):
        said = describe("battery", words)
        if "cells" not in said.columns and not missing_columns(
            "battery", describe("battery", f"{cells}S {words}")
        ):
            battery = stated_part(catalogue, "battery", f"{cells}S {words}")
            return _marked(battery._replace(source="guessed"), ["cells"])
        if "cells" in said.columns and not find_parts(catalogue, "battery", words):
            capacity_mah = max(
                rounded(
                    160_000 * said.columns.get("mass_kg", mass_kg) / (3.7 * max(said.columns["cells"], 1)), 2
                ),
                50,
            )
            battery = stated_part(catalogue, "battery", f"{words} {capacity_mah:.0f}mAh")
            return _marked(battery._replace(source="guessed"), ["capacity_mah"])
    return _nearest(catalogue, "battery", words, cells=cells, mass_kg=mass_kg)


def _nearest(catalogue: Catalogue, kind: str, words: Words | None, **wanted: float) -> Any:
    """Of the parts that fit the words, the most typical of those that come near the wanted values."""
    parts = resolve(catalogue, kind, words or ("standard lipo" if kind == "battery" else "standard"))
    weights = {"cells": 10, "kv_rpm_per_v": 2}

    def distance(part: Part) -> float:
        apart = sum(
            weights.get(c, 1) * abs(math.log(getattr(part, c) / value)) for c, value in wanted.items()
        )
        return round(apart, 1)

    part = min(parts, key=distance)
    stated = describe(kind, words).columns if isinstance(words, str) else {}
    sizes = ("kv_rpm_per_v", "stator", "diameter_mm", "pitch_mm", "blades", "cells", "capacity_mah")
    guessed = _marked(part, [column for column in sizes if column not in stated])
    return guessed._replace(source="guessed")


def _marked(part: Part, columns: Any) -> Any:
    """The part, with these columns among the assumed ones."""
    assumed = tuple(c for c in COLUMNS[part.kind] if c in part.assumed or c in columns)
    # A tree carries a changed part under its name, and that name is then all that a person sees.
    return part if assumed == part.assumed else part._replace(name=part.label, assumed=assumed)
