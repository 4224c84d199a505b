"""Finds the quantities, part names and paths in a message, so that the model only has to point at them."""

import re
from dataclasses import dataclass

from agentchat.reader.quantities import Quantity, find_quantities

PART_KINDS = ("motor", "propeller", "battery")
KINDS = (
    *("number", "time", "size", "distance", "speed", "mass", "percent", "ratio", "ordinal", "rotors"),
    *PART_KINDS,
    "path",
)
_LARGEST_SIZE_M = 10  # A shorter length measures the aircraft; a longer one measures its flight.

ROTOR_PREFIXES = {"bi": 2, "tri": 3, "quad": 4, "penta": 5, "hex": 6, "hepta": 7, "oct": 8, "deca": 10}
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
ORDINALS = {word: n for n, word in enumerate((*_ORDINALS, "eleventh", "twelfth"), 1)}
# word -> kind and value
_COUNT_WORDS = {
    **{word: ("ordinal", n) for word, n in ORDINALS.items()},
    **dict.fromkeys(("double", "doubled", "twice"), ("ratio", 2)),
    **dict.fromkeys(("triple", "tripled", "treble", "thrice"), ("ratio", 3)),
    **dict.fromkeys(("halve", "halved"), ("ratio", 0.5)),
    **dict.fromkeys(("dual", "twin"), ("number", 2)),
    "quadruple": ("ratio", 4),
    "single": ("number", 1),
    "original": ("ordinal", 1),
}

_FILE = r"\.(?:json|stl|csv|txt|obj|step|xlsx?|pdf|png|yaml)\b"
_KV = r"(?:\d{2,4}\s?kv|kv\s?\d{2,4})"
_CELLS = r"(?:(?:2|3|4|6|12|14)s|(?-i:[158]S|10S)|\d{1,2}[\s-]cell)(?:\dp)?"
_CAPACITY = r"(?:\d{1,2}[,.\s]?\d{2,3}\s?mah|\d{1,2}(?:[.,]\d)?\s?ah)"
_PACK = rf"(?:{_CAPACITY}|{_CELLS}|(?:tattu|turnigy)\w*|graphene)"
_PROP = r"\d{1,2}(?:[.,]\d+)?\"?\s?(?:[x×*]|by)\s?\d{1,2}(?:[.,]\d+)?(?:[a-z]{1,3}\b|(?-i:\s(?:E|MR|SF)\b))?"
_MOTOR_BRAND = r"(?:t-?motor|t motor|kde(?:\sdirect)?|antigravity)"
_PATTERNS = [
    ("path", rf"(?<=[\"'`“])[^\"'`“”]{{1,200}}{_FILE}(?=[\"'`”])"),
    ("path", rf"(?<![^\s\"'`(=:>])(?:[a-z]:)?[\w~./\\-]*\w{_FILE}"),
    ("path", r"(?<!\S)(?:~|\.{1,2}|[a-z]:)?[/\\][a-z_.][\w./\\-]*[\w/\\]"),
    ("motor", r"\b(?:t_motor|kde_direct)_\w+(?:\.\d\w*)?"),
    ("propeller", rf"\bapc_propellers_\w+|(?<![\w.])(?:apc\s?)?{_PROP}(?!\w)"),
    (
        "motor",
        rf"\b(?:{_MOTOR_BRAND}\s){{0,2}}(?:(?:antigravity)?(?:mn|mt|kde|(?-i:AT|AS))[\s-]?\d{{3,}}\w*"
        rf"|a[ts]\d{{4}}\w*|(?:u\d\d?|p[68]0)(?:\s?(?:i{{2,3}}|lite))?\w*|\d{{4}}(?=s?\s(?:motor|{_KV})))"
        rf"(?:[\s-]{_KV}|-\d{{3,4}})?\b|\b(?:{_MOTOR_BRAND}\s)?{_KV}\b|\b{_MOTOR_BRAND}\b",
    ),
    ("battery", rf"(?<![\w.]){_PACK}(?:\s(?:{_PACK}|\d{{1,3}}c|plus(?=\s\d)|pro|hv))*(?:(?<=[a-z])\w*)?\b"),
    ("battery", rf"\b{_CELLS}\s\d{{4,5}}\b|\b\d{{4,5}}(?:\s{_CELLS}\b|(?=\s(?:pack|batter|lipo)))"),
    (
        "propeller",
        r"(?<![\w.])\d{1,2}(?:[.,]\d+)?[\s-]?(?:inch(?:es)?|in|\")(?=\s(?:apc\s)?(?:prop|blade))|\bapc\b",
    ),
]
# A file name without a suffix can only be told from a word by its place.
_BARE_NAME = re.compile(
    r"\b(?:save|export|write|store|dump)\b.*?(?:\b(?:called|named|name|call it|as(?! (?:is|it|well)\b))"
    r"\s[\"'`]?"
    r"(?!(?:an?|the|it|json|stl|csv|mesh|file|in|of)\b)([\w-]+)[\"'`]?(?:\splease)?\W*$|\s([\w-]+/[\w/-]*))",
    re.IGNORECASE,
)
_WORDS = re.compile(
    r"\b(?:(?P<prefix>quad|hex|oct)(?:a|o|ro|ri|r)?(?:[\s-]?(?:copter|rotor))?s?(?<!oct)"
    r"|(?P<long_prefix>bi|tri|penta|hepta|deca)[\s-]?(?:copter|rotor)s?|(?P<short_prefix>tri|penta)"
    rf"|(?P<digits>\d{{1,3}})(?:st|nd|rd|th)|(?P<word>{'|'.join(_COUNT_WORDS)})"
    r"|(?:v|design|d)(?P<version>\d{1,3}))\b",
    re.ASCII,
)
# "One" is nearly always a pronoun or an article, except in these places.
_COUNTING_ONE = re.compile(
    r"(?:design|number|version|option|compare|candidate|to|and|vs|with|than|just|only|mean|meant|#) ?(one)\b"
    r"(?! (?:with|that|which|of))"
    r"|\b(one)(?=[ -](?:batter|pack|lipo|wing|more|less|fewer|extra|vs|to |and \w+\W*$))"
)
# Figures that are never an argument: prices, dates, ages, volts. They stay in the text.
_ASIDE = re.compile(r"\s?(?:[$€£]|(?:bucks|dollars|euros?|quid|days?|weeks?|months?|years?|[ap]m|people)\b)")


@dataclass(frozen=True)
class Mark:
    """A stretch of the message that an argument can be taken from."""

    kind: str
    start: int
    end: int
    text: str
    quantity: Quantity | None = None


def find_marks(message: str) -> list[Mark]:
    """The message's marks, in order and without overlaps."""
    marks: list[Mark] = []

    def add(kind: str, start: int, end: int, quantity: Quantity | None = None) -> None:
        if all(end <= mark.start or mark.end <= start for mark in marks):
            marks.append(Mark(kind, start, end, message[start:end], quantity))

    names = [(kind, m.span()) for kind, pattern in _PATTERNS for m in re.finditer(pattern, message, re.I)]
    if name := _BARE_NAME.search(message):
        names.append(("path", name.span(name.lastindex or 0)))
    # Of two names that overlap, the longer is the one meant.
    for kind, span in sorted(names, key=lambda name: name[1][0] - name[1][1]):
        add(kind, *span)

    # Names are blanked so that their digits cannot join a neighbouring quantity.
    rest = "".join(letter.lower()[0] for letter in message)
    for mark in marks:
        rest = rest[: mark.start] + "|" * len(mark.text) + rest[mark.end :]
    counting_ones = {match.start(match.lastindex or 0) for match in _COUNTING_ONE.finditer(rest)}
    words = list(_WORDS.finditer(rest))
    for match in words:
        if match["digits"]:
            add("ordinal", *match.span(), Quantity(*match.span(), int(match["digits"])))
    for quantity in find_quantities(rest):
        start, end = quantity.start, quantity.end
        is_pronoun = (
            rest[start:end] == "one" and quantity.dimension == "number" and start not in counting_ones
        )
        is_aside = _ASIDE.match(rest, end) or rest[start - 1 : start] in ("$", "€", "£")
        is_ordinal = re.match(r"a (third|fifth) (batter|pack|design|option)", rest[start:])
        if not (is_pronoun or is_aside or is_ordinal):
            add(_kind(quantity), start, end, quantity)
    for match in words:
        kind, value = _word_value(match)
        span = match.span("version" if match["version"] else 0)
        add(kind, *span, Quantity(*span, value, "ratio" if kind == "ratio" else "number"))
    return sorted(marks, key=lambda mark: mark.start)


def _kind(quantity: Quantity) -> str:
    if quantity.dimension != "length":
        return quantity.dimension
    is_small = abs(quantity.number * quantity.unit_si) < _LARGEST_SIZE_M
    return "size" if is_small else "distance"


def _word_value(match: re.Match[str]) -> tuple[str, float]:
    if match["word"]:
        return _COUNT_WORDS[match["word"]]
    if digits := match["digits"] or match["version"]:
        return "number", int(digits)
    return "rotors", ROTOR_PREFIXES[match[match.lastgroup or 0]]
