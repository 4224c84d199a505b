"""Reading the value of one setting."""

import re
from collections.abc import Collection
from typing import Any

from agentchat.chat.slash.names import Arguments, choices_in
from agentchat.design.figures import FIGURE_NAMES, FIGURES
from agentchat.reader.quantities import parse_quantity
from agentchat.words import listed

TRUTHS = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}
RELATIVE = re.compile(
    r"(?P<percent>[-+]\d+(?:\.\d+)?)\s*%|[x*](?P<factor>\d+(?:\.\d+)?)|(?P<sign>[-+])(?P<amount>.+)"
)


class Unreadable(Exception):
    """Its text follows the command's name."""


def read_value(key: str, schema: Arguments, text: str) -> Any:
    words = text.replace(",", " ").split()
    if key == "between" and len(words) != 2:
        raise Unreadable("needs two figures.")
    if key in ("figures", "between", "drop"):
        return [_figure(word) for word in words]
    if key in ("maximize", "minimize"):
        return _figure(text)
    if key in ("keep", "redo"):
        chosen = [one_of(word, choices_in(schema)) for word in words]
        return chosen[0] if key == "redo" and len(chosen) == 1 else chosen
    if key == "topic":  # what follows says which figure or part is meant
        return one_of(words[0] if words else "", schema["enum"])
    if "enum" in schema:
        return one_of(text, schema["enum"])
    if schema.get("type") == "boolean":
        return read_truth(text)
    if key == "designs":
        return [read_whole(word) for word in words]
    if key == "design" or schema.get("type") == "integer":
        return read_whole(text)
    if key == "payload_kg" and text.startswith("+"):
        raise Unreadable("takes the whole payload, not a change in it.")
    return parse_quantity(text, key)


def _figure(word: str) -> str:
    return word if word in FIGURES else FIGURE_NAMES[one_of(word, FIGURE_NAMES)]


def one_of(word: str, choices: Collection[str]) -> str:
    for spelling in (as_key(word), as_key(word).removesuffix("s")):
        if spelling in choices:
            return spelling
    raise Unreadable(f"does not know “{word}”; it takes {listed(list(choices), last='or')}.")


def read_truth(text: str) -> bool:
    if text.lower() not in TRUTHS:
        raise Unreadable(f"needs yes or no, not “{text}”.")
    return TRUTHS[text.lower()]


def read_whole(text: str) -> int:
    if not re.fullmatch(r"#?[0-9]{1,9}", text):
        raise Unreadable(f"needs a whole number, not “{text}”.")
    return int(text.removeprefix("#"))


def read_relative(value: str, name: str) -> tuple[str, float] | None:
    """`+20%` and `x1.2` are factors; `+5cm` is an amount."""
    if not (match := RELATIVE.fullmatch(value)):
        return None
    if match["sign"]:
        amount = parse_quantity(match["amount"], name)
        return "by", -amount if match["sign"] == "-" else amount
    return "factor", 1 + float(match["percent"]) / 100 if match["percent"] else float(match["factor"])


def as_key(word: str) -> str:
    return word.lower().replace("-", "_")


def unquoted(text: str) -> str:
    """A lone closing quote stays: it means inches."""
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text
