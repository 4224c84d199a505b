"""How hobbyists write a part: "2216 920KV", "1045", "5x4.3x3", "11.1V 5500mAh", "6S2P P42A"."""

import re
from itertools import product

from agentchat.parts.description import Description, without_kind
from agentchat.parts.limits import take_limits
from agentchat.parts.records import MM_PER_INCH
from agentchat.parts.scaling import LI_ION_CELLS

# How to pick, and by which attribute. None means by the size of that kind of part.
SUPERLATIVES = {
    "cheapest": (min, "price_usd"),
    "lightest": (min, "mass_kg"),
    "heaviest": (max, "mass_kg"),
    "smallest": (min, None),
    "biggest": (max, None),
    "largest": (max, None),
    "strongest": (max, None),
    "most powerful": (max, None),
}
NUMBER = r"(?<![\w.])(\d+(?:\.\d+)?)"
INCHES = r'(?:inch(?:es)?\b|in\b|")'
CELLS = r"(?<![\w.])(\d\d?)[\s-]*(?:s|cells?)\b"
BLADE_WORDS = {
    "two": 2,
    "bi": 2,
    "dual": 2,
    "three": 3,
    "tri": 3,
    "triple": 3,
    "four": 4,
    "quad": 4,
    "five": 5,
}
CHEMISTRY_WORDS = {
    "lihv": r"\b(?:li-?hv|hv)\b",
    "li-ion": r"\bli(?:thium)?[\s-]?i?on?n?s?\b",
    "lipo": r"\bli(?:thium)?[\s-]?po(?:lymer|ly)?s?\b",
}
COMMONEST_CELL_COUNTS = (4, 6, 3, 12, 2, 1, 14, 8, 5, 10, 7, 16, 18, 24)
# The chemistry that has it as its nominal voltage, if any has.
VOLTS_OF_A_CELL = {3.7: "lipo", 3.8: "lihv", 3.6: "li-ion", 3.85: "lihv", 4.2: None, 4.35: None, 4.0: None}
# Small aeroplane motors that are sold by their outside size. Those with a stator of that size turn slowly.
SHORT_CANS = {"2822": "2208", "2826": "2212"}
SHORT_CAN_KV = 1200
# Motors that are known by a name that hides their size.
NICKNAMES = {"dt700": ("4006", 700), "dt750": ("4006", 750), "dt900": ("4006", 900)}


def describe(kind: str, words: str) -> Description:
    text, limits = take_limits(without_kind(kind, words))
    said = Description(text, limits=limits)
    if superlative := said.take("|".join(SUPERLATIVES)):
        said.superlative = superlative[0]
    if kind in READERS:
        said.take_column("mass_kg", NUMBER + r"\s*kg\b")
        said.take_column("mass_kg", NUMBER + r"\s*(?:g|grams?)\b", 0.001)
        said.take_column("price_usd", r"\$\s*(\d+(?:\.\d+)?)")
        READERS[kind](said)
    return said


def _read_motor(said: Description) -> None:
    # KV may stand before its number or after it. In "2216 KV 1100" and "1100 KV 2216", it is the rounder one.
    said.rest = re.sub(r"(?<=[a-z\d])(?=kv\d)", " ", said.rest)
    names_outside = re.search(r"\b(?:ntm|d28|28-2)", said.rest)
    said.rest = re.sub(r"(?<![\d.])(\d\d)-(\d\d)(?![\d.s])", r"\1\2", said.rest)  # "28-30"
    has_stator_first = re.search(r"\d{4}\S*\s+kv\s+(\d{2,3}|\d+[05]0)\b", said.rest)
    if has_stator_first or re.search(r"\bkv\d", said.rest) or not re.search(r"\d\s*kv\b", said.rest):
        said.take_column("kv_rpm_per_v", r"\bkv\s*(\d+)")
    said.take_column("kv_rpm_per_v", NUMBER + r"\s*(?:kv\b|rpm/v)")
    said.take_column("resistance_ohm", NUMBER + r"\s*(?:m|milli)(?:ohms?|ω)", 0.001)
    said.take_column("resistance_ohm", NUMBER + r"\s*(?:ohms?|ω)")
    said.take_column("max_current_a", NUMBER + r"\s*(?:a|amps?)\b")
    if cells := said.take(r"(?<![\w.])\d\d?s?\s*-\s*(\d\d?)s\b"):
        said.state("max_cells", int(cells[1]))
    elif cells := said.take(CELLS):
        said.runs_on_cells = int(cells[1])
    for nickname, (stator, kv) in NICKNAMES.items():
        if nickname in said.rest.replace("-", ""):
            said.columns = {"stator": stator, "kv_rpm_per_v": kv} | said.columns
    # A size that is part of a model's name, as in "MN2212", stays among the words to look for.
    if size := re.search(r"(?<![\d.])([a-z]*)(\d{4}(?:\.\d)?|1[0-5]\d{3})(?![\d.])([a-z]*)", said.rest):
        said.state("stator", size[2])
        if not size[1] and not size[3]:
            said.take(re.escape(size[0]))
    elif size := re.search(r"\bmn(\d\d)([15])\b", said.rest):  # T-Motor's MN501-S and its kin
        said.state("stator", size[1] + ("10" if size[2] == "1" else "15"))
    if "stator" in said.columns and "kv_rpm_per_v" not in said.columns:
        said.take_column("kv_rpm_per_v", r"(?<![\w.])(\d{2,5})(?![\w.])")
    inside = SHORT_CANS.get(said.columns.get("stator", ""))
    if inside and (names_outside or said.columns.get("kv_rpm_per_v", 0) >= SHORT_CAN_KV):
        said.columns["stator"] = inside


def _read_propeller(said: Description) -> None:
    if blades := said.take(rf"\b(\d|{'|'.join(BLADE_WORDS)})[\s-]*blade[ds]?\b"):
        said.state("blades", BLADE_WORDS.get(blades[1]) or int(blades[1]))
    elif said.take(r"\b(?:tri|triple)\b"):
        said.state("blades", 3)
    # "10-4.5" and "10/4.5" are 10x4.5.
    said.rest = re.sub(r"(?<![\w.])(\d\d?(?:\.\d)?)[-/](?=\d\d?(?:\.\d)?(?![\d.]))", r"\1x", said.rest)
    unit = rf"\s*({INCHES}|mm)?"
    size = (
        rf"(?<![\d.])(\d+(?:\.\d+)?){unit}\s*(?:x|by)\s*(\d+(?:\.\d+)?){unit}(?:\s*x\s*(\d)(?!\d))?([a-z]*)"
    )
    if match := said.take(size):
        diameter, diameter_unit, pitch, pitch_unit, count, series = match.groups()
        unit_mm = 1 if "mm" in (diameter_unit, pitch_unit) or float(diameter) > 63 else MM_PER_INCH
        diameter_mm, pitch_mm = float(diameter) * unit_mm, float(pitch) * unit_mm
        if unit_mm == 1 and pitch in ("2", "3", "4", "5"):  # "40mm x2" counts blades
            said.state("blades", int(pitch))
        else:
            said.state("pitch_mm", round(pitch_mm / 10 if pitch_mm > 2 * diameter_mm else pitch_mm, 3))
        said.state("diameter_mm", round(diameter_mm, 3))
        said.series = series.removesuffix("s")
        if count:
            said.state("blades", int(count))
    said.take_column("pitch_mm", NUMBER + rf"[\s-]*{INCHES}?\s*pitch", MM_PER_INCH)
    said.take_column("diameter_mm", NUMBER + rf"[\s-]*{INCHES}", MM_PER_INCH)
    said.take_column("diameter_mm", NUMBER + r"\s*mm\b")
    said.take_column("diameter_mm", NUMBER + r"\s*cm\b", 10)
    if code := said.take(r"(?<![\w.])[a-z]?(\d\d)(\d{2,3})(?:[x-](\d)\b|([a-z]*)(?![\d.]))"):
        _read_size_code(said, code)
    elif "diameter_mm" not in said.columns:
        said.take_column("diameter_mm", r"(?<![\w.])(\d\d?(?:\.\d+)?)(?![\w.])", MM_PER_INCH)


def _read_size_code(said: Description, code: re.Match[str]) -> None:
    """1045 is 10 by 4.5 inches, but 5045 is 5.0 by 4.5: no propeller is as flat as 50 by 4.5."""
    diameter_in, pitch_in = float(code[1]), float(f"{code[2][0]}.{code[2][1:]}")
    # 3010 is 30 by 10, but 3016 is 3 by 1.6.
    if 28 <= diameter_in <= 42 and 10 <= int(code[2]) < 0.38 * diameter_in:
        pitch_in *= 10
    elif pitch_in < 0.21 * diameter_in:
        diameter_in /= 10
    said.columns.setdefault("diameter_mm", round(diameter_in * MM_PER_INCH, 3))
    said.state("pitch_mm", round(pitch_in * MM_PER_INCH, 3))
    said.series = (code[4] or "").removesuffix("s")
    said.is_size_code = True
    if code[3]:
        said.state("blades", int(code[3]))


def _read_battery(said: Description) -> None:
    said.rest = re.sub(r"(?<=mah)(?=\d)|(?<=\d[spcv])(?=\d)|(?<=[a-z]{3})(?<!vtc)(?=\d)", " ", said.rest)
    for chemistry, pattern in CHEMISTRY_WORDS.items():
        if said.take(pattern):
            said.columns.setdefault("chemistry", chemistry)
    said.take_column("capacity_mah", NUMBER + r"\s*mah?\b")
    said.take_column("capacity_mah", NUMBER + r"\s*(?:ah|k(?:\s*mah)?)\b", 1000)
    if cell := said.take(rf"(?<![a-z\d])({'|'.join(LI_ION_CELLS).lower()})s?\b"):
        said.cell = cell[1].upper()
        said.columns.setdefault("chemistry", "li-ion")
        said.take(r"\b(?:21700|18650)\b")
    said.take_column("cells", CELLS)
    # In "50-100C", the second is for bursts.
    said.take_column("discharge_rating_c", NUMBER + r"\s*(?:c?\s*[-/]\s*\d+\s*)?c\b")
    if parallel := said.take(r"(?<![\w.])([1-9]\d?)p\b"):
        said.parallel = int(parallel[1])
    if volts := said.take(NUMBER + r"\s*v(?:olts?)?\b"):
        _read_voltage(said, float(volts[1]))
    if energy := said.take(NUMBER + r"\s*wh\b"):
        said.energy_wh = float(energy[1])
    elif "capacity_mah" not in said.columns:
        said.take_column("capacity_mah", r"(?<![\w.])(\d{3,6})(?![\w.])")


def _read_voltage(said: Description, volts: float) -> None:
    """A voltage may be the nominal one, that of a full pack, or a round number such as 24."""
    counts = [said.columns["cells"]] if said.columns.get("cells") else COMMONEST_CELL_COUNTS
    cells, (cell_v, chemistry) = min(
        product(counts, VOLTS_OF_A_CELL.items()),
        key=lambda reading: round(abs(volts / reading[0] / reading[1][0] - 1), 2),
    )
    said.state("cells", cells)
    off_by = abs(volts / cells / cell_v - 1)
    if chemistry or off_by > 0.05:
        said.state("voltage_v", volts)
    if chemistry in ("lihv", "li-ion") and off_by < 0.01:
        said.columns.setdefault("chemistry", chemistry)
    elif cell_v > 4.2:
        said.columns.setdefault("chemistry", "lihv")


READERS = {"motor": _read_motor, "propeller": _read_propeller, "battery": _read_battery}
