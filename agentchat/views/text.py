"""Keeping users' text from acting on the terminal."""

import re

from rich.text import Text

CONTROL_CODE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def inert(text: str) -> str:
    """Control codes become visible escapes; tabs and line breaks stay."""
    return CONTROL_CODE.sub(lambda match: repr(match[0])[1:-1], text.replace("\r\n", "\n"))


def plain(text: str, style: str = "") -> Text:
    """Text that is shown as it was typed: no markup, no control codes."""
    return Text(inert(text), style)
