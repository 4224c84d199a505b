"""Puts together the words for a part that a message gives in several places."""

import re

from agentchat.reader.scanning import find_quantities
from agentchat.reader.steps import Mark

# A part has one of each of these.
_FACTS = (
    r"(?<![\d.])(\d+) ?kv|kv ?(\d+)",
    r"(?<![\d.])(\d{1,2})s(?![a-z])",
    r"(?<![\d.,])([\d.,]+) ?m?ah",
    r"(?<![\d.])([\d.]+) ?(?:[x×]|-?inch|in\b|[\"”])",
)


def joined_part(earlier: str, words: str, mark: Mark) -> str | None:
    """None if the two describe different parts."""
    if not earlier:
        return words
    if mark.label.how == "pitch":
        return _with_pitch(earlier, words)
    if _pieces(words) <= _pieces(earlier):
        return earlier
    if _pieces(earlier) - {"in", "inch"} <= _pieces(words):  # "a 7 inch quad on 7x3.5 props"
        return words
    if mark.label.name == "prop" and re.search(r"\d{4}|\d ?x", words) and _is_size_of(earlier, words):
        return words
    for fact in _FACTS:
        first, second = (re.search(fact, text, re.IGNORECASE) for text in (earlier, words))
        if first and second and first[first.lastindex or 0] != second[second.lastindex or 0]:
            return None
    return f"{earlier} {words}"


def _pieces(words: str) -> set[str]:
    return set(re.findall(r"[a-z]+|[\d.]+", words.lower()))


def _is_size_of(size: str, propeller: str) -> bool:
    """As "5 inch" is of "5143" and of "5.1x4.3"."""
    inches = re.fullmatch(r"(\d+)[ -]?(?:inch|in|[\"”])", size, re.IGNORECASE)
    return inches is not None and re.search(rf"(?<![\d.]){inches[1]}", propeller) is not None


def _with_pitch(propeller: str, pitch: str) -> str:
    """`14" carbon` with a pitch of `7.66 in` is `14x7.66`."""
    sizes = [find_quantities(words) for words in (propeller, pitch)]
    if not all(sizes):
        return f"{propeller} {pitch}"
    return "x".join(f"{found[0].number:g}" for found in sizes)
