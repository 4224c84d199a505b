"""Words that stand for a number: `hexacopter`, `X8`, `third`, `twin`, `halve`."""

import re

from rapidfuzz import process
from rapidfuzz.distance import OSA

_ROTOR_PREFIXES = {
    "bi": 2,
    "tri": 3,
    "quad": 4,
    "quadro": 4,
    "quadri": 4,
    "penta": 5,
    "hex": 6,
    "hexa": 6,
    "hepta": 7,
    "octo": 8,
    "octa": 8,
    "deca": 10,
    "dodeca": 12,
    "hexadeca": 16,
}
_ROTOR_WORDS = {
    prefix + ending: count
    for prefix, count in _ROTOR_PREFIXES.items()
    for ending in ("", "s", "copter", "copters", "rotor", "rotors")
}
_FRAME_CODE = re.compile(r"\b([xyh])-?(4|6|8|12|16)(?!\d)", re.IGNORECASE)
_COAXIAL_CODES = ("x8", "x12", "x16", "y6")
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_COUNTS = {
    **{word: number for number, word in enumerate(_ORDINALS.split(), start=1)},
    **dict.fromkeys(("single", "original", "initial", "once"), 1),
    **dict.fromkeys(("dual", "twin", "both", "twice", "double", "pair", "couple"), 2),
    **dict.fromkeys(("triple", "thrice", "few", "several", "trio"), 3),
}
_FACTORS = {"doubl": 2.0, "twice": 2.0, "tripl": 3.0, "trebl": 3.0, "quadrupl": 4.0, "halv": 0.5}


def rotor_count(text: str) -> int | None:
    """Of a word for a multirotor, typing slips included."""
    if code := _FRAME_CODE.search(text):
        return int(code[2])
    for word in re.findall(r"[a-z]{3,}", text.lower()):
        if word in ("copter", "copters", "rotor", "rotors", "six", "ten", "two"):
            continue
        slips = len(word) // 4
        if near := process.extractOne(word, list(_ROTOR_WORDS), scorer=OSA.distance, score_cutoff=slips):
            return _ROTOR_WORDS[near[0]]
    return None


def is_coaxial(text: str) -> bool:
    code = _FRAME_CODE.search(text)
    return code is not None and f"{code[1]}{code[2]}".lower() in _COAXIAL_CODES


def counts_in_words(text: str) -> list[int]:
    return [_COUNTS[word] for word in re.findall(r"[a-z]+", text.lower()) if word in _COUNTS]


def factor_in_words(text: str) -> float | None:
    return next((factor for stem, factor in _FACTORS.items() if stem in text.lower()), None)
