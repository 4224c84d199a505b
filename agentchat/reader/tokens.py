"""Turns a marked message into token ids. Labels and marks are single tokens, added after the base's own."""

import re
from collections import Counter
from collections.abc import Callable

from agentchat.reader.grammar import LABELS
from agentchat.reader.marks import KINDS, Mark

Tokenize = Callable[[str], list[int]]

BASE_TOKENS = 49152  # Every size of SmolLM2 has the same vocabulary.
_START = 1
MARKS_PER_KIND = 6  # Further marks of one kind use the same tokens again.
FLAGS = ("no_design", "has_design")
ADDED_TOKENS = [*LABELS, *FLAGS, *(f"{kind}#{index}" for kind in KINDS for index in range(MARKS_PER_KIND))]
TOKEN_IDS = {name: BASE_TOKENS + place for place, name in enumerate(ADDED_TOKENS)}


def mark_tokens(marks: list[Mark]) -> list[int]:
    seen: Counter[str] = Counter()
    tokens = []
    for mark in marks:
        tokens.append(TOKEN_IDS[f"{mark.kind}#{seen[mark.kind] % MARKS_PER_KIND}"])
        seen[mark.kind] += 1
    return tokens


def text_between(message: str, marks: list[Mark]) -> list[str]:
    """The text before each mark and after the last, with the words of a quantity that carry meaning."""
    pieces = [message[: marks[0].start] if marks else message]
    for mark, end in zip(marks, [*(mark.start for mark in marks[1:]), len(message)], strict=False):
        if mark.quantity and mark.quantity.number < 0:
            pieces[-1] += " -"
        elif mark.text.lower().startswith(("another", "halve")):
            pieces[-1] += " another" if mark.kind != "ratio" else " halve"
        pieces.append(f"{mark.quantity.aside if mark.quantity else ''} {message[mark.end : end]}")
    return pieces


def prompt_tokens(pieces: list[str], marks: list[Mark], has_design: bool, tokenize: Tokenize) -> list[int]:
    tokens = [_START]
    for piece, mark_token in zip(pieces[:-1], mark_tokens(marks), strict=True):
        tokens += [*tokenize(_plain(piece)), mark_token]
    return [*tokens, *tokenize(_plain(pieces[-1].rstrip(" .!"))), TOKEN_IDS[FLAGS[has_design]]]


def _plain(text: str) -> str:
    """Lower case, one space before each word, and no runs of punctuation: fewer forms to learn."""
    text = text.lower().replace("\u2019", "'").replace("≥", ">=").replace("≤", "<=").replace("→", "->")
    text = re.sub(r"[\"“”`*()\[\]{}_|]|(?<=[a-z])-(?=[a-z])", " ", text)
    text = re.sub(r"([.!?,])\1+", r"\1", re.sub("[;\u2013\u2014]", ",", text)).replace("!", ".")
    return re.sub(r" (?=[.,?:])", "", "".join(f" {word}" for word in text.split()))
