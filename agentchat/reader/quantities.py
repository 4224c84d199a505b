"""Quantities as people write them (`500 g`, `0,5 kg`, `2m30s`, `a kilo and a half`), read into SI units."""

import math
import re
from dataclasses import dataclass, replace

from agentchat.errors import AgentchatError

# dimension -> size of the unit in SI -> its spellings, as a regular expression
_METRES = r"m|met(?:er|re)s?|mtrs?"
_KILOMETRES = r"kms?|kilomet(?:er|re)s?|[kc]licks?"
_FEET = r"ft|feet|foot"
_HOURS = r"h|hrs?|hours?"
_SECONDS = r"s|secs?|seconds?"
_PER = r"(?:\s?/\s?|\s(?:per|an?|by)\s)"
_UNITS: dict[str, dict[float, str]] = {
    "speed": {
        1.0: rf"(?:{_METRES}){_PER}(?:{_SECONDS})|mps|ms-1",
        1 / 3.6: rf"(?:{_KILOMETRES}|k){_PER}(?:{_HOURS})|kph|kmh|kmph",
        0.44704: rf"(?:mi|miles?){_PER}(?:{_HOURS})|mph",
        1852 / 3600: r"knots?|kts?|kn",
        0.3048: rf"(?:{_FEET}){_PER}(?:{_SECONDS})|fps",
    },
    "time": {1.0: _SECONDS, 60.0: r"mins?|minutes?|mn", 3600.0: _HOURS},
    "mass": {
        1.0: r"kgs?|kilos?|kilogram(?:me)?s?",
        0.001: r"g|gr|gms?|gram(?:me)?s?",
        0.45359237: r"lbs?|pounds?",
        0.028349523125: r"oz|ounces?",
        1000.0: r"tonnes?",
    },
    "length": {
        1.0: _METRES,
        0.001: r"mm|millimet(?:er|re)s?",
        0.01: r"cms?|centimet(?:er|re)s?",
        1000.0: _KILOMETRES,
        # "in" is usually the preposition: "design 2 in a table".
        0.0254: r"inch(?:es)?|[\"”″]|(?<=\d)in|in(?=\s*(?:$|[.,;!?])|\s(?:arm|prop|long|short|wid|acr|span))",
        0.3048: _FEET,
        0.9144: r"yds?|yards?",
        1609.344: r"mi|miles?",
        1852.0: r"nmi?|nautical\smiles?",
    },
    "percent": {0.01: r"%|percent|per\scent|pct"},
    "ratio": {1.0: r"x|×|times|fold"},
}

# name -> its dimension and the size of its unit in SI
NAMES: dict[str, tuple[str, float]] = {
    "hover_time_s": ("time", 1.0),
    "max_distance_m": ("length", 1.0),
    "altitude_m": ("length", 1.0),
    "max_speed_mps": ("speed", 1.0),
    "hover_throttle": ("percent", 1.0),
    **dict.fromkeys(("mass_kg", "max_payload_kg", "payload_kg"), ("mass", 1.0)),
    **dict.fromkeys(("span_mm", "arm_length", "wing_span", "wing_chord"), ("length", 0.001)),
    **dict.fromkeys(("interferences", "propellers", "wings", "battery_count"), ("number", 1.0)),
}
_EXAMPLES = {
    "time": "a time, such as 150 s or 3 min",
    "length": "a length, such as 900 mm, 500 m or 2 km",
    "speed": "a speed, such as 20 m/s or 70 km/h",
    "mass": "a mass, such as 500 g or 2 kg",
    "percent": "a share, such as 0.5 or 50%",
    "number": "a plain number, such as 4",
}

_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_TEENS = ("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen")
_SMALL = (*_DIGITS, "ten", "eleven", "twelve", *_TEENS)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_WORDS = {word: n for n, word in enumerate(_SMALL)} | {word: 20 + 10 * n for n, word in enumerate(_TENS)}
_MULTIPLES = {"dozen": 12, "hundred": 100, "thousand": 1000}
_FRACTIONS = {
    "half": 1 / 2,
    "third": 1 / 3,
    "quarter": 1 / 4,
    "fifth": 1 / 5,
    "tenth": 1 / 10,
}
_GLYPHS = {"½": 0.5, "¼": 0.25, "¾": 0.75}

_DIGIT_WORD = rf"(?:{'|'.join(_DIGITS)})\b"
_BELOW_100 = rf"(?:(?:{'|'.join(_TENS)})(?:[\s-]{_DIGIT_WORD})?|{'|'.join(_SMALL)})\b"
_BELOW_1000 = rf"(?:(?:(?:{_BELOW_100}|a)[\s-])?hundred(?:[\s-](?:and\s)?{_BELOW_100})?|{_BELOW_100})"
_IN_WORDS = (
    rf"(?:(?:{_BELOW_1000}|a)\s)?thousand(?:\s(?:and\s)?{_BELOW_1000})?|(?:(?:half\s)?a\s)?dozen"
    rf"|{_BELOW_1000}(?:\spoint(?:\s{_DIGIT_WORD})+)?|a\s(?:couple|pair)(?:\sof)?"
)
_IN_DIGITS = (
    r"(?:\d{1,3}\s)?[1-7]/[2348](?!\d)|(?:\d{1,3}\s?)?[½¼¾]"
    r"|[1-9]\d{0,2}(?:,\d{3}){1,4}(?!\d)(?:\.\d+)?|[1-9]\d?\s[05]00(?!\d)"
    r"|\d+(?:[.,]\d+)?(?:e[+-]?\d{1,3})?|(?<!\.)\.\d+"
)
_FRACTION = rf"(?:(?:an?|one|two|three)[\s-](?:{'|'.join(_FRACTIONS)})s?|half|quarter)\b"
_UNIT = "|".join(spelling for units in _UNITS.values() for spelling in units.values())
_UNIT_AFTER_A = r"minute|min|hour|kilo(?:gram|met(?:er|re))?|kg|km|pound|met(?:er|re)|mile|foot|inch|centimet"
_MORE = r"more|extra|additional|fewer|less|full|whole"
_END = r"(?![^\W\d_])"
_QUANTITY = re.compile(
    rf"""(?<!\w)(?P<minus>(?<![^\s=:(])[-\u2212](?=[\d.]))?
    (?:(?P<fraction>(?!half\sa\sdozen){_FRACTION})(?:(?:\sof)?\san?(?=\s(?:{_UNIT}){_END}))?
      |(?P<number>{_IN_DIGITS}|{_IN_WORDS})(?P<thousands>k\b(?!{_PER}h)|\sthousand)?
        (?:[\s-]and[\s-](?P<plus>{_FRACTION}))?
      |(?:an?|another)(?=\s(?:(?:{_MORE})\s)?(?:{_UNIT_AFTER_A})(?:er|re)?\b))
    (?:(?:\s?(?P<aside>\+|\b(?:{_MORE}|or\smore|or\sso|plus)\b))?[\s-]?(?P<unit>{_UNIT}){_END}
      (?:\sand\s(?P<unit_plus>{_FRACTION})(?!(?:\sof)?\s(?:an?|the)\b))?)?""",
    re.IGNORECASE | re.VERBOSE,
)
_CLOCK = re.compile(
    r"(?<![\w.,:])(?:(\d{1,2})\s?h\s?(?=\d))?(?:(\d{1,3})(?:m|min|:|')(\d\d?)(?:s|sec|\"|\smin)?|(?(1)(\d\d)(?:m|min)?|(?!)))"
    r"(?![\w:])",
    re.IGNORECASE,
)
# A larger unit and then a smaller one make one quantity: "2 min 30 s", "5 lb 8 oz".
_COMPOUNDS = {
    (3600.0, 60.0),
    (60.0, 1.0),
    (0.45359237, 0.028349523125),
    (0.3048, 0.0254),
}


@dataclass(frozen=True)
class Quantity:
    """A number found in a text, with its unit if it has one."""

    start: int
    end: int
    number: float
    dimension: str = "number"
    unit_si: float = 1.0
    aside: str = ""  # A word between the number and the unit: "two *more* minutes", "150*+* s".

    def in_unit_of(self, name: str) -> float:
        """The value in the unit of a figure or argument. A bare number is already in it."""
        value = self.number if self.dimension == "number" else self.number * self.unit_si / NAMES[name][1]
        return float(f"{value:.12g}")  # Without the float noise of the conversion.

    def with_unit_of(self, other: "Quantity") -> "Quantity":
        return replace(self, dimension=other.dimension, unit_si=other.unit_si)


def find_quantities(text: str) -> list[Quantity]:
    """Every quantity in the text, in order. The two ends of a range share a unit written once."""
    found: list[Quantity] = []
    position = 0
    while match := _QUANTITY.search(text, position):
        clock = _CLOCK.match(text, match.start())
        quantity = _read_clock(clock) if clock else _read(match)
        position = quantity.end
        if found and (whole := _join(text, found[-1], quantity)):
            found[-1] = whole
            continue
        if found and _starts_range(text, found[-1], quantity):
            found[-1] = found[-1].with_unit_of(quantity)
        found.append(quantity)
    return found


def parse_quantity(text: str, name: str) -> float:
    """The value of `text` in the unit of `name`, which is a figure, `payload_kg` or `altitude_m`."""
    return _parse_one(text, name).in_unit_of(name)


def parse_bound(text: str, figure: str) -> dict[str, float]:
    """Read `150`, `150..`, `..150` or `100..200`, with optional units, as a target or as limits."""
    if ".." not in text:
        return {"target": parse_quantity(text, figure)}
    sides = zip(("min", "max"), text.split("..", 1), strict=True)
    ends = {side: _parse_one(part, figure) for side, part in sides if part.strip()}
    if not ends:
        raise AgentchatError(f"{figure} needs a number before or after '..', as in 100..200.")
    unit = next((end for end in ends.values() if end.dimension != "number"), None)
    bound = {
        side: (end.with_unit_of(unit) if unit and end.dimension == "number" else end).in_unit_of(figure)
        for side, end in ends.items()
    }
    if bound.get("min", 0) > bound.get("max", math.inf):
        raise AgentchatError(
            f"The range {text.strip()} for {figure} runs backwards; put the lower end first."
        )
    return bound


def _parse_one(text: str, name: str) -> Quantity:
    text = " ".join(text.split())
    dimension = NAMES[name][0]
    found = find_quantities(text) if len(text) <= 100 else []
    is_whole_text = len(found) == 1 and (found[0].start, found[0].end) == (0, len(text))
    if not is_whole_text or found[0].aside or found[0].dimension not in (dimension, "number"):
        raise AgentchatError(f"Cannot read '{text[:40]}' as {name}: it must be {_EXAMPLES[dimension]}.")
    if not math.isfinite(found[0].in_unit_of(name)):
        raise AgentchatError(f"'{text}' is too large for {name}.")
    if found[0].number < 0 and name != "altitude_m":
        raise AgentchatError(f"{name} cannot be negative, but is {text}.")
    return found[0]


def _read(match: re.Match[str]) -> Quantity:
    number = 1.0  # "a minute"
    if match["fraction"]:
        number = _fraction(match["fraction"])
    elif match["number"]:
        number = _number(match["number"]) * (1000 if match["thousands"] else 1)
    number += sum(_fraction(match[part]) for part in ("plus", "unit_plus") if match[part])
    number *= -1 if match["minus"] else 1
    dimension, unit_si = "ratio" if match["fraction"] else "number", 1.0
    if match["unit"]:
        dimension, unit_si = next(
            (dimension, size)
            for dimension, units in _UNITS.items()
            for size, spelling in units.items()
            if re.compile(spelling, re.IGNORECASE).fullmatch(match.string, *match.span("unit"))
        )
    return Quantity(match.start(), match.end(), number, dimension, unit_si, match["aside"] or "")


def _read_clock(match: re.Match[str]) -> Quantity:
    hours, minutes, seconds, minutes_after_hours = (int(part or 0) for part in match.groups())
    return Quantity(
        *match.span(),
        3600.0 * hours + 60 * (minutes + minutes_after_hours) + seconds,
        "time",
    )


def _words(text: str) -> list[str]:
    # Matching that ignores case takes the Turkish dotted and dotless i for "i".
    return re.split(r"[\s-]", re.sub("[\u0130\u0131]", "i", text).casefold())


def _fraction(text: str) -> float:
    words = _words(text)
    return _WORDS.get(words[0], 1) * _FRACTIONS[words[-1].removesuffix("s")]


def _number(text: str) -> float:
    if text[-1] in _GLYPHS:
        return float(text[:-1].strip() or 0) + _GLYPHS[text[-1]]
    if "/" in text:
        *whole, top, bottom = re.split(r"[\s/]", text)
        return sum(map(float, whole)) + float(top) / float(bottom)
    if text[-1].isdigit():
        # A comma before exactly three digits groups thousands, except after a zero: 1,500 but 0,500 and 1,5.
        is_grouped = re.fullmatch(r"[1-9]\d{0,2}([,\s]\d{3})+(\.\d+)?", text)
        return float(re.sub(r"[,\s]", "" if is_grouped else ".", text))
    words = _words(text)
    if "couple" in words or "pair" in words:
        return 2.0
    total, group = 0.0, 0.0
    for place, word in enumerate(words):
        if word == "point":
            return total + group + float("0." + "".join(str(_WORDS[digit]) for digit in words[place + 1 :]))
        if word == "thousand":
            total, group = (group or 1) * 1000, 0
        elif word in _MULTIPLES:
            group = (group or 1) * _MULTIPLES[word]
        else:
            group += _WORDS.get(word, _FRACTIONS.get(word, 0))
    return total + group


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
    before, gap = (
        text[: first.start].lower()[-12:],
        text[first.end : second.start].strip().lower(),
    )
    if re.search(r"(design|number|version|#)\s?$", before):
        return False
    return gap in ("-", "\u2013", "to", "..", "or") or (gap == "and" and before.rstrip().endswith("between"))
