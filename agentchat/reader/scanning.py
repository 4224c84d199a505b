"""Finds the quantities in a text: `500 g`, `0,5 kg`, `2m30s`, `$1.5k`, `a kilo and a half`."""

import re
from dataclasses import dataclass, replace

from agentchat.reader.numerals import FRACTION, IN_DIGITS, IN_WORDS, read_fraction, read_number
from agentchat.reader.unit_words import PER, UNITS

_UNIT = "|".join(spelling for units in UNITS.values() for spelling in units.values())
_UNIT_AFTER_A = r"minute|min|hour|kilo(?:gram|met|watt)?|kg|km|pound|met|mile|foot|inch|centimet|grand"
_MORE = r"more|extra|additional|fewer|less|full|whole"
_END = r"(?![^\W\d_])"
_QUANTITY = re.compile(
    rf"""(?P<currency>(?:us)?[$€£]\s?|\b(?:usd|eur)\s?)?(?(currency)|(?<!\w))
    (?P<minus>(?<![^\s=:(~])[-\u2212](?=[\d.])|(?:minus|negative)\s)?
    (?:(?P<fraction>(?!half\sa\sdozen){FRACTION})(?:(?:\sof)?[\s-]an?(?=[\s-](?:{_UNIT}){_END}))?
      |(?P<number>{IN_DIGITS}|{IN_WORDS})(?P<thousands>k\b(?!{PER}h)|\sthousand)?
        (?:[\s-]and[\s-](?P<plus>{FRACTION}))?
      |(?:an?|another)(?=\s(?:(?:{_MORE})\s)?(?:{_UNIT_AFTER_A})(?:er|re)?\b))
    (?:(?:\s?(?P<aside>\+|-?ish\b|\b(?:{_MORE}|or\smore|or\sso|plus)\b))?[\s-]?(?P<unit>{_UNIT}){_END}
      (?:\sand\s(?P<unit_plus>{FRACTION})(?!(?:\sof)?\s(?:an?|the)\b))?)?""",
    re.IGNORECASE | re.VERBOSE,
)
_HOURS_AND_MINUTES = re.compile(
    r"(\d{1,2})(?::(\d\d)\s?(?:h|hrs?|hours?)\b|\s?h(\d\d)(?:m|\s?mins?)?\b|:(\d\d):(\d\d))", re.IGNORECASE
)
_MINUTES_AND_SECONDS = re.compile(
    r"""(\d{1,3})(?:m|min|:|')(\d\d)(?:s|sec|"|\s?min(?:ute)?s?)?(?![\w:])""", re.I
)
# A larger unit and then a smaller one make one quantity: "2 min 30 s", "5 lb 8 oz".
_COMPOUNDS = {(3600.0, 60.0), (60.0, 1.0), (0.45359237, 0.028349523125), (0.3048, 0.0254)}


@dataclass(frozen=True)
class Quantity:
    """A number found in a text, with its unit if it has one."""

    start: int
    end: int
    number: float
    dimension: str = "number"
    unit_si: float = 1.0
    aside: str = ""  # A word between the number and the unit: "two *more* minutes", "150*+* s".
    may_be_thousands: bool = False  # "1.500" is 1,500 in much of the world.

    def with_unit_of(self, other: "Quantity") -> "Quantity":
        return replace(self, dimension=other.dimension, unit_si=other.unit_si)


def find_quantities(text: str) -> list[Quantity]:
    """Every quantity in the text, in order. The two ends of a range share a unit written once."""
    found: list[Quantity] = []
    position = 0
    while match := _QUANTITY.search(text, position):
        quantity = _read_clock(text, match.start()) or _read(match)
        position = quantity.end
        if found and (whole := _join(text, found[-1], quantity)):
            found[-1] = whole
            continue
        if found and _starts_range(text, found[-1], quantity):
            found[-1] = found[-1].with_unit_of(quantity)
        found.append(quantity)
    return found


def _read(match: re.Match[str]) -> Quantity:
    number = 1.0  # "a minute"
    if match["fraction"]:
        number = read_fraction(match["fraction"])
    elif match["number"]:
        number = read_number(match["number"])
    if match["thousands"]:
        number *= 1000
    number += sum(read_fraction(match[part]) for part in ("plus", "unit_plus") if match[part])
    if match["minus"]:
        number = -number
    dimension, unit_si = "ratio" if match["fraction"] else "number", 1.0
    if match["currency"]:
        dimension = "money"
    elif match["unit"]:
        dimension, unit_si = _unit_of(match)
    may_be_thousands = bool(re.fullmatch(r"[1-9]\d?\.\d{3}", match["number"] or ""))
    return Quantity(*match.span(), number, dimension, unit_si, match["aside"] or "", may_be_thousands)


def _unit_of(match: re.Match[str]) -> tuple[str, float]:
    return next(
        (dimension, size)
        for dimension, units in UNITS.items()
        for size, spelling in units.items()
        if re.compile(spelling, re.IGNORECASE).fullmatch(match.string, *match.span("unit"))
    )


def _read_clock(text: str, start: int) -> Quantity | None:
    """A time such as `1:30 hour`, `1h30`, `12:30` or `2m30s`."""
    if match := _HOURS_AND_MINUTES.match(text, start):
        minutes = int(match[2] or match[3] or match[4])
        return Quantity(*match.span(), 3600 * int(match[1]) + 60 * minutes + int(match[5] or 0), "time")
    if match := _MINUTES_AND_SECONDS.match(text, start):
        return Quantity(*match.span(), 60 * int(match[1]) + int(match[2]), "time")
    return None


def _join(text: str, first: Quantity, second: Quantity) -> Quantity | None:
    """The one quantity that two neighbours make, if they do."""
    gap = text[first.end : second.start].strip().lower()
    ends_clause = re.match(r"\s*($|[.,;!?]|of\b|hover|flight|or\b)", text[second.end :])
    is_minutes = (first.dimension, first.unit_si) == ("time", 60.0)
    if is_minutes and not gap and second.dimension == "number" and 10 <= second.number < 60 and ends_clause:
        second = replace(second, dimension="time")  # "2 minutes 30"
    if first.dimension != second.dimension or (first.unit_si, second.unit_si) not in _COMPOUNDS:
        return None
    rest = second.number * second.unit_si / first.unit_si
    if gap not in ("", "and") or not 0 <= rest < 1:
        return None
    return replace(first, end=second.end, number=first.number + rest)


def _starts_range(text: str, first: Quantity, second: Quantity) -> bool:
    if first.dimension != "number" or second.dimension == "ratio":
        return False
    before = text[: first.start].lower()[-12:]
    gap = text[first.end : second.start].strip().lower()
    if re.search(r"(design|number|version|option|no\.|#)\s?$", before):
        return False
    return gap in ("-", "\u2013", "~", "to", "..", "or") or (
        gap == "and" and before.rstrip().endswith("between")
    )
