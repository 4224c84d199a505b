"""A line of JSON laid out as `json.dumps` has it, in a quarter of the time."""

import codecs
import json
from typing import Any

import msgspec

_ENCODER = msgspec.json.Encoder(enc_hook=float)  # NumPy's floats are not known to it


def json_line(record: dict[str, Any]) -> str:
    """In ASCII, so that it reads the same in any encoding."""
    spaced = msgspec.json.format(_ENCODER.encode(record), indent=0)
    return spaced.decode().encode("ascii", "json_escapes").decode()


def _escapes(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return json.dumps(error.object[error.start : error.end])[1:-1], error.end


codecs.register_error("json_escapes", _escapes)
