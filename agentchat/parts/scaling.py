"""Typical values for a part of a given size.

The power laws were fitted to makers' data sheets; docs/benchmarks/real.md says how far off they are.
"""

import math
from typing import NamedTuple

from agentchat.parts.records import MM_PER_INCH

CELL_VOLTS = {"lipo": 3.7, "lihv": 3.8, "li-ion": 3.6}
# Cylindrical cells that packs are named after: capacity in mAh, mass in g, continuous current in A.
LI_ION_CELLS = {
    "P42A": (4200, 70, 30),
    "P45B": (4500, 70, 35),
    "P50B": (5000, 71, 40),
    "40T": (4000, 68, 25),
    "50S": (5000, 70, 25),
    "50E": (5000, 69, 10),
    "M50LT": (5000, 69, 7),
    "VTC6A": (4000, 72, 30),
    "P28A": (2800, 46, 25),
    "P28B": (2800, 48, 28),
    "25R": (2500, 45, 20),
    "30Q": (3000, 48, 15),
    "VTC6": (3000, 47, 15),
    "HG2": (3000, 47, 20),
    "MJ1": (3500, 49, 10),
    "21700": (4200, 70, 30),
    "18650": (3000, 47, 15),
}
LI_ION_PACKAGING = 1.07  # strip, leads and wrap, over the mass of the cells


def torque_constant_nm_per_a(kv_rpm_per_v: float) -> float:
    return 60 / (2 * math.pi * kv_rpm_per_v)


class Stator(NamedTuple):
    diameter_mm: float
    height_mm: float

    @classmethod
    def from_code(cls, code: str) -> "Stator":
        """From "2216", "2306.5" or "10218". A code like "2830" gives the outside of an aeroplane motor."""
        digits = len(code.partition(".")[0]) - 2
        diameter_mm, height_mm = float(code[:digits]), float(code[digits:])
        if height_mm >= max(30, diameter_mm):
            return cls(0.8 * diameter_mm, max(12, height_mm - 21))
        return cls(diameter_mm, height_mm)

    @classmethod
    def of_mass(cls, mass_kg: float) -> "Stator":
        """The stator of ordinary proportions that makes a motor this heavy. Large ones are flat."""
        grams = mass_kg * 1000
        diameter_mm = min(max(min(6.7 * grams**0.34, 22), 3.1 * grams**0.5, 6), 300)
        tall = cls(diameter_mm, 10)
        height_mm = 12 * (mass_kg / tall.motor_mass_kg) ** (1 / 1.2) - 2
        return cls(diameter_mm, min(max(height_mm, 2), 0.8 * diameter_mm, 99))

    @classmethod
    def of_kv(cls, kv_rpm_per_v: float) -> "Stator":
        diameter_mm = min(max(460 * kv_rpm_per_v**-0.417, 6), 200)
        return cls(diameter_mm, min(max(0.33 * diameter_mm, 2), 25))

    @property
    def code(self) -> str:
        return f"{self.diameter_mm:02.0f}{self.height_mm:02.0f}"

    @property
    def motor_mass_kg(self) -> float:
        hollow = min(1, 45 / self.diameter_mm) ** 0.5  # a wide stator is a ring
        return 8.5e-6 * self.diameter_mm**1.807 * (self.height_mm + 2) ** 1.2 * hollow

    def resistance_ohm(self, kv_rpm_per_v: float) -> float:
        torque_per_root_watt = 1.6e-5 * self.diameter_mm**1.913 * self.height_mm**0.607
        return (torque_constant_nm_per_a(kv_rpm_per_v) / torque_per_root_watt) ** 2

    def idle_current_a(self, kv_rpm_per_v: float) -> float:
        return 0.9 * (self.diameter_mm / 40) ** 2.69 * (self.height_mm / 14) * (kv_rpm_per_v / 400) ** 1.39

    def max_current_a(self, kv_rpm_per_v: float) -> float:
        current_a = 32 * (self.diameter_mm / 40) ** 2.2 * (self.height_mm / 14) * (kv_rpm_per_v / 400) ** 0.88
        return 2 * current_a if self.is_for_fpv(kv_rpm_per_v) else current_a

    def max_cells(self, kv_rpm_per_v: float) -> int:
        if self.is_for_fpv(kv_rpm_per_v):
            cells = 11_000 * (22 / self.diameter_mm) ** 0.75 / kv_rpm_per_v
        else:
            cells = 4100 * (22 / self.diameter_mm) ** 0.8 / kv_rpm_per_v
        # Makers wind their motors for the common packs, so anything over 8S is a 12S motor.
        return next((count for count in (1, 2, 3, 4, 6, 8) if cells < count + 0.5), 12 if cells < 13 else 14)

    def is_for_fpv(self, kv_rpm_per_v: float) -> bool:
        """FPV motors are short, open and fast, and rated for twice the current of others of their size."""
        is_short = self.height_mm < 0.49 * self.diameter_mm
        return is_short and self.diameter_mm <= 32 and kv_rpm_per_v * self.diameter_mm > 26_500


def motor_price_usd(mass_kg: float) -> float:
    return max(10 * (mass_kg * 1000) ** 0.275, 400 * mass_kg)


def pitch_mm(diameter_mm: float) -> float:
    """Small multirotors have coarse propellers, and large ones a pitch of a third of the diameter."""
    inches = diameter_mm / MM_PER_INCH
    for largest_in, share in ((4.5, 0.7), (5.5, 0.82), (9.5, 0.54), (10.5, 0.46), (12.5, 0.39)):
        if inches <= largest_in:
            return share * diameter_mm
    return 0.335 * diameter_mm


def blades(diameter_mm: float) -> int:
    return 3 if diameter_mm <= 7.5 * MM_PER_INCH else 2


def is_carbon(diameter_mm: float, pitch_mm: float) -> bool:
    return diameter_mm > 11.5 * MM_PER_INCH and pitch_mm < 0.42 * diameter_mm


def propeller_mass_kg(diameter_mm: float, pitch_mm: float, blades: int) -> float:
    inches = diameter_mm / MM_PER_INCH
    grams = 0.095 * inches**2.1 if is_carbon(diameter_mm, pitch_mm) else 0.058 * inches**2.4
    return grams / 1000 * (blades / 2) ** 1.1


def propeller_price_usd(diameter_mm: float, pitch_mm: float, blades: int) -> float:
    inches = diameter_mm / MM_PER_INCH
    price_usd = 0.024 * inches**2.5 if is_carbon(diameter_mm, pitch_mm) else 0.6 + 0.009 * inches**2.4
    return price_usd * (blades / 2) ** 0.7


def discharge_rating_c(capacity_mah: float, chemistry: str) -> float:
    if chemistry == "li-ion":
        return 7
    for largest_mah, rating_c in ((1850, 95), (3300, 50), (7000, 35)):
        if capacity_mah <= largest_mah:
            return rating_c
    return 25


def pack_mass_kg(energy_wh: float, rating_c: float, chemistry: str) -> float:
    if chemistry == "li-ion":
        wh_per_kg = 205 if rating_c > 4 else 235
    elif chemistry == "lihv":
        wh_per_kg = min(320 * energy_wh**0.046 * rating_c**-0.186, 205)
    else:
        wh_per_kg = min(160 * energy_wh**0.076 * rating_c**-0.093, 185)
    return energy_wh / wh_per_kg


def pack_price_usd(energy_wh: float, chemistry: str) -> float:
    if chemistry == "li-ion":
        return 10 + 1.05 * energy_wh
    return max(4.6 * energy_wh**0.65, 0.95 * energy_wh)


def pack_size_mm(mass_kg: float) -> tuple[float, float, float]:
    """Length, width and thickness, at the 2.1 kg a litre of most packs."""
    length, width = 3.2, 1.2  # over the thickness
    thickness_mm = (mass_kg / 2.1e-6 / (length * width)) ** (1 / 3)
    return round(length * thickness_mm, 1), round(width * thickness_mm, 1), round(thickness_mm, 1)
