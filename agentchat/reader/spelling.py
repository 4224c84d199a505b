"""Mends typing slips for the model's eyes. What the user is shown, and what a call holds, stays as typed."""

import re
from collections.abc import Callable

_ENDINGS = (
    "s",
    "es",
    "d",
    "ed",
    "r",
    "er",
    "st",
    "est",
    "ing",
    "ly",
    "y",
    "able",
    "less",
    "ness",
    "ish",
    "proof",
)


class Speller:
    """It knows three slips: two letters swapped, a letter left out, and a letter doubled.

    A wrong letter is left to the model, because that is how one real word turns into another.
    """

    def __init__(self, lexicon: list[str], is_common_word: Callable[[str], bool]) -> None:
        """The lexicon has its commonest word first."""
        self._known = set(lexicon)
        self._is_common_word = is_common_word
        self._slips: dict[str, str] = {}
        for word in reversed(lexicon):
            if len(word) > 3:
                self._slips.update({word[:n] + word[n + 1 :]: word for n in range(1, len(word))})
        for word in reversed(lexicon):
            for n in range(len(word) - 1):
                self._slips[word[:n] + word[n + 1] + word[n] + word[n + 2 :]] = word

    def mend(self, word: str) -> str:
        if len(word) < 3 or word in self._known:
            return word
        undoubled = (word[: pair.start()] + word[pair.start() + 1 :] for pair in re.finditer(r"(.)\1", word))
        meant = self._slips.get(word) or next((known for known in undoubled if known in self._known), None)
        if meant is None or self._is_real(word):
            return word
        return meant

    def _is_real(self, word: str) -> bool:
        stems = [word.removesuffix(ending) for ending in _ENDINGS if word.endswith(ending)]
        return self._is_common_word(word) or any(
            len(stem) > 4 and self._is_common_word(stem) for stem in stems
        )
