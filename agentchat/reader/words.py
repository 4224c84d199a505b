"""Splits a message into the words that the model labels, and turns them into its tokens."""

import bisect
import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from agentchat.reader.numerals import read_number
from agentchat.reader.spelling import Speller

Tokenize = Callable[[str], list[int]]

BASE_TOKENS = 49152  # Every size of SmolLM2 has the same vocabulary.
START_TOKEN = 1
# A number is one token that tells its size, where the base would spend one on each digit.
_WHOLE_SIZES = (10, 17, 61, 100, 1000, 10_000)
_DECIMAL_SIZES = (0, 1, 10)
# added token -> the words that its embedding starts from
ADDED_TOKENS = {
    "no_design": "new",
    "has_design": "current",
    "file": "filename",
    **{str(n): word for n, word in enumerate("zero one two three four five six seven eight nine".split())},  # noqa: SIM905
    **dict(
        zip(
            [f"whole_from_{size}" for size in _WHOLE_SIZES],
            ["twelve", "thirty", "eighty", "hundred", "thousand", "thousand million"],
            strict=True,
        )
    ),
    **dict(
        zip(
            [f"decimal_from_{size}" for size in _DECIMAL_SIZES],
            ["half", "two half", "twelve half"],
            strict=True,
        )
    ),
}
_TOKEN_IDS = {name: BASE_TOKENS + place for place, name in enumerate(ADDED_TOKENS)}

_SUFFIXES = "jsonl?|stl|csv|html?|txt|obj|ste?p|dxf|3mf|xlsx?|pdf|png|svg|ya?ml|docx?|md"
_WORD = re.compile(
    rf"""(?P<file>(?<![^\s"'`“(=,])[^\s"'`“(=,]*\.(?P<suffix>{_SUFFIXES})\b)
    |(?P<number>[0-9]+\.[0-9]+|[0-9]{{1,3}}(?:,[0-9]{{3}})+(?![0-9])|[0-9]{{1,2}},[0-9]{{1,2}}(?![0-9x])|[0-9]+)
    |(?P<letters>[^\W\d_]+(?:['\u2019][^\W\d_]+)?)
    |\n\s*|->|[<>]=|(?P<sign>\S)(?P=sign)*""",
    re.VERBOSE | re.IGNORECASE,
)
# In lower case, "25 A" would look like the article and "12S" like seconds.
_CAPITAL_UNITS = {"A": " amps", "W": " watts", "S": " cell"}
_PLAIN_SIGNS = {
    **dict.fromkeys("“”″", '"'),
    **dict.fromkeys("\u2018\u2019`", "'"),
    **dict.fromkeys("\u2013\u2014\u2212•", "-"),
    **dict.fromkeys("€£", "$"),
    "≥": ">=",
    "≤": "<=",
    "→": "->",
    "×": "x",
    "≈": "~",
    "…": ".",
}


class Word(NamedTuple):
    start: int
    end: int
    last_token: int  # The place of the token at which its labels are read.


class Encoder:
    def __init__(self, tokenize: Tokenize, lexicon: list[str]) -> None:
        self._tokenize = lru_cache(maxsize=50_000)(tokenize)
        self._speller = Speller(lexicon, lambda word: len(self._tokenize(f" {word}")) == 1)

    def encode(self, message: str, has_design: bool) -> tuple[list[int], list[Word]]:
        tokens = [START_TOKEN, _TOKEN_IDS["has_design" if has_design else "no_design"]]
        words = []
        for match in _WORD.finditer(message):
            tokens += self._tokens_of(match)
            words.append(Word(*match.span(), len(tokens) - 1))
        return tokens, words

    def _tokens_of(self, match: re.Match[str]) -> list[int]:
        if match["file"]:
            return [_TOKEN_IDS["file"], *self._tokenize(f" {match['suffix'].lower()}")]
        if match["number"]:
            return [_TOKEN_IDS[_number_token(match["number"])]]
        if match["letters"]:
            follows_number = match.string[: match.start()].rstrip(" +")[-1:].isdigit()
            if follows_number and match["letters"] in _CAPITAL_UNITS:
                return self._tokenize(_CAPITAL_UNITS[match["letters"]])
            word = match["letters"].lower().replace("\u2019", "'")
            return self._tokenize(f" {self._speller.mend(word)}")[:6]
        if match[0].isspace():
            return self._tokenize("\n")
        sign = match["sign"] or match[0]
        sign = _PLAIN_SIGNS.get(sign, sign)
        return self._tokenize(sign if sign in ".,:;?!" else f" {sign}")


def spans_of_words(message: str) -> list[tuple[int, int]]:
    return [match.span() for match in _WORD.finditer(message)]


def _number_token(digits: str) -> str:
    value = read_number(digits)
    if not value.is_integer():
        return f"decimal_from_{_DECIMAL_SIZES[bisect.bisect(_DECIMAL_SIZES, value) - 1]}"
    if len(digits) == 4 and digits.isdigit():  # A motor's size can start with a zero: 0802.
        value = max(value, 1000)
    if value < _WHOLE_SIZES[0]:
        return str(int(value))
    return f"whole_from_{_WHOLE_SIZES[bisect.bisect(_WHOLE_SIZES, value) - 1]}"
