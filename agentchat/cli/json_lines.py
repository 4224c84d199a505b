"""A line of JSON laid out as `json.dumps` has it, in a third of the time."""

import codecs
import json
from typing import Any

import msgspec

_ENCODER = msgspec.json.Encoder(enc_hook=lambda scalar: scalar.item())  # it does not know NumPy's


def json_line(record: dict[str, Any]) -> str:
    """In ASCII, so that it reads the same in any encoding."""
    spaced = msgspec.json.format(_ENCODER.encode(record), indent=0)
    spaced = spaced.replace(b"\x7f", rb"\u007f")  # the one control code in ASCII that msgspec leaves bare
    return spaced.decode().encode("ascii", "json_escapes").decode()


def _escapes(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return json.dumps(error.object[error.start : error.end])[1:-1], error.end


codecs.register_error("json_escapes", _escapes)
