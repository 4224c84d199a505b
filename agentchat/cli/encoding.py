"""Output in an encoding that lacks our symbols, such as the cp1252 of redirected output on Windows."""

import codecs
import io
import sys
import unicodedata

LOOKALIKES = {"✓": "+", "✗": "x", "⚠": "!", "≥": ">=", "≤": "<=", "≈": "~", "→": "->", "−": "-", "–": "-"}
LOOKALIKES |= {"×": "x", "·": "-", "•": "*", "°": "", "↑": "^", "↓": "v", "◆": "*", "Ω": "ohm", "\u2800": " "}
# By words in a character's Unicode name; the first that fits is taken.
KINDS = {
    " AND ": "+",
    "HORIZONTAL": "-",
    "VERTICAL": "|",
    "BRAILLE": ".",
    "BLOCK": "#",
    "CIRCLE": "o",
    "SQUARE": "#",
    "QUOTATION": "'",
    "BOX": "-",
    "HYPHEN": "-",
}


def allow_any_encoding() -> None:
    codecs.register_error("lookalike", _lookalikes)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="lookalike")


def _lookalikes(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_lookalike, error.object[error.start : error.end])), error.end


def _lookalike(character: str) -> str:
    if character in LOOKALIKES:
        return LOOKALIKES[character]
    name = unicodedata.name(character, "")
    for words, mark in KINDS.items():
        if words in name:
            return mark
    return unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode() or "?"
