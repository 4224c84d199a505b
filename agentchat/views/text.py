"""Keeping users' text from acting on the terminal."""

import re

CONTROL_CODE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def inert(text: str) -> str:
    """Control codes become visible escapes; tabs and line breaks stay."""
    return CONTROL_CODE.sub(lambda match: repr(match[0])[1:-1], text.replace("\r\n", "\n"))
