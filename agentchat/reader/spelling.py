"""Mends typing slips, so that `hexacoptr` is a rotor count and `rnage` is a word that the model knows."""

import re
from collections import Counter

from rapidfuzz import process
from rapidfuzz.distance import OSA

from agentchat.reader.marks import find_marks
from agentchat.reader.tokens import Tokenize

_WORD = re.compile(r"(?<![^\W\d])(?<!['\u2019])[a-z]{3,}(?![\w'\u2019])", re.IGNORECASE | re.ASCII)


class Speller:
    """A word that is neither in the lexicon nor a token of the base becomes the nearest known word."""

    def __init__(self, lexicon: Counter[str], tokenize: Tokenize) -> None:
        self._lexicon = lexicon
        self._words = list(lexicon)
        self._tokenize = tokenize

    def mend(self, message: str) -> str:
        names = [mark for mark in find_marks(message) if mark.quantity is None]

        def mend_unless_name(match: re.Match[str]) -> str:
            is_name = any(name.start <= match.start() < name.end for name in names)
            return match[0] if is_name else self.mend_word(match[0])

        return _WORD.sub(mend_unless_name, message)

    def mend_word(self, typed: str) -> str:
        word = typed.lower()
        if word in self._lexicon or len(self._tokenize(" " + word)) == 1:
            return typed
        near = process.extract(
            word, self._words, scorer=OSA.distance, score_cutoff=1 + (len(word) > 6), limit=30
        )

        def rank(found: tuple[str, float, int]) -> tuple[float, int, int]:
            # Swapped letters are the likeliest slip, then a missed letter, then a wrong one.
            known, distance, _ = found
            is_swap = sorted(known) == sorted(word)
            return distance, 0 if is_swap else 1 if len(known) > len(word) else 2, -self._lexicon[known]

        return min(near, key=rank)[0] if near else typed
