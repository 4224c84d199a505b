"""The makers' parts that AircraftVerse lists: as its simulator has them, and as they are sold."""

import re
from typing import Any

from agentchat.parts import scaling
from agentchat.parts.estimates import rounded
from agentchat.parts.records import MM_PER_INCH, Battery, Motor, Part, Propeller, read_table
from agentchat.parts.scaling import Stator

# AircraftVerse's names for these parts do not fit their numbers.
RIGHT_NAMES = {
    "t_motor_AntigravityMN2806KV401": "t_motor_AntigravityMN2806KV650",
    "t_motor_AntigravityMN2806KV650": "t_motor_AntigravityMN2806KV400",
    "TurnigyGraphene1500mAh3S75C": "TurnigyGraphene1400mAh3S75C",
}
RIGHT_NUMBERS: dict[str, dict[str, Any]] = {
    "kde_direct_KDE13218XF_105": {"kt_nm_per_a": 0.0909},  # KT follows from KV
    "t_motor_U5KV400": {"can_diameter_mm": 42.5},  # listed as 425
    "t_motor_AT3520KV720": {"mass_kg": 0.221},  # as the same motor's other winding
}
STATOR_IN_NAME = re.compile(r"(?:KDE|AS|AT|MN|MT)(\d{4,5}?)(?=XF|KV|II|V2|\d{4}KV)")


def aircraftverse_parts() -> list[Part]:
    return [
        *map(_motor, read_table("motors", Motor).values()),
        *map(_propeller, read_table("propellers", Propeller).values()),
        *map(_battery, read_table("batteries", Battery).values()),
    ]


def as_sold(part: Part) -> Any:
    """One of AircraftVerse's parts with its slips put right. Any other part stays as it is."""
    if part.source != "named" or (part.label == shop_name(part.name) and part.name not in RIGHT_NUMBERS):
        return part
    return part._replace(name=RIGHT_NAMES.get(part.name, part.name), **RIGHT_NUMBERS.get(part.name, {}))


def shop_name(name: str) -> str:
    if name.startswith("apc_propellers_"):
        return "APC " + re.sub(r"(?<=\d)_(?=\d)", ".", name.removeprefix("apc_propellers_"))
    if name.startswith("kde_direct_"):
        return name.removeprefix("kde_direct_").replace("_", "-")
    if name.startswith("t_motor_"):
        model = re.sub(r"(?<=M[NT]\d{4})(V2)?(\d+)KV$", r"\1KV\2", name.removeprefix("t_motor_"))
        model = re.sub(r"(?<=Antigravity)|(?=KV)|_|(?<=\d)(?=V2|II|Lite)", " ", model)
        return "T-Motor " + model
    if battery := re.fullmatch(r"([A-Za-z]+)(\d+C)?(\d+mAh)(\d+S)(?:1P)?(\d+C)?(.*)", name):
        maker, rating_before, capacity, cells, rating_after, series = battery.groups()
        maker = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", maker)
        return f"{maker} {capacity} {cells} {rating_before or rating_after} {series}".strip()
    return name


def _label(part: Part) -> str:
    return shop_name(RIGHT_NAMES.get(part.name, part.name))


def _motor(motor: Motor) -> Motor:
    in_name = STATOR_IN_NAME.search(motor.name)
    can_diameter_mm = RIGHT_NUMBERS.get(motor.name, {}).get("can_diameter_mm", motor.can_diameter_mm)
    if in_name and Stator.from_code(in_name[1]).diameter_mm > can_diameter_mm / 2:
        stator, assumed = in_name[1], []
    else:
        diameter_mm = can_diameter_mm - 7
        stator, assumed = Stator(diameter_mm, min(motor.can_length_mm, diameter_mm - 1)).code, ["stator"]
    price_usd = rounded(1.15 * (motor.mass_kg * 1000) ** 0.866, 2)  # these makers cost more than most
    return motor._replace(
        label=_label(motor), stator=stator, price_usd=price_usd, assumed=(*assumed, "price_usd")
    )


def _propeller(propeller: Propeller) -> Propeller:
    price_usd = rounded(1.5 + 0.009 * (propeller.diameter_mm / MM_PER_INCH) ** 2.4, 2)
    return propeller._replace(label=_label(propeller), price_usd=price_usd, assumed=("price_usd",))


def _battery(battery: Battery) -> Battery:
    chemistry = "lihv" if battery.name.endswith("HV") else "lipo"
    price_usd = rounded(scaling.pack_price_usd(battery.energy_wh, chemistry), 2)
    return battery._replace(
        label=_label(battery), chemistry=chemistry, price_usd=price_usd, assumed=("price_usd",)
    )
