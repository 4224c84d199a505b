"""Numbers in digits or words: `1,500`, `0,5`, `2 1/2`, `two hundred and fifty`, `a third`."""

import re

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
IN_WORDS = (
    rf"(?:(?:{_BELOW_1000}|a)\s)?thousand(?:\s(?:and\s)?{_BELOW_1000})?|(?:(?:half\s)?a\s)?dozen"
    rf"|{_BELOW_1000}(?:\spoint(?:\s{_DIGIT_WORD})+)?|a\s(?:couple|pair)(?:\sof)?"
)
IN_DIGITS = (
    r"(?:\d{1,3}\s)?[1-7]/[2348](?!\d)|(?:\d{1,3}\s?)?[½¼¾]"
    r"|[1-9]\d{0,2}(?:,\d{3}){1,4}(?!\d)(?:\.\d+)?|[1-9]\d?\s[05]00(?!\d)"
    r"|\d+(?:[.,]\d+)?(?:e[+-]?\d{1,3})?|(?<!\.)\.\d+"
)
FRACTION = rf"(?:(?:an?|one|two|three)[\s-](?:{'|'.join(_FRACTIONS)})s?|half|quarter)\b"


def _words(text: str) -> list[str]:
    # Matching that ignores case takes the Turkish dotted and dotless i for "i".
    return re.split(r"[\s-]", re.sub("[\u0130\u0131]", "i", text).casefold())


def read_fraction(text: str) -> float:
    words = _words(text)
    return _WORDS.get(words[0], 1) * _FRACTIONS[words[-1].removesuffix("s")]


def read_number(text: str) -> float:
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
