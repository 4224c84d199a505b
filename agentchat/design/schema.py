"""The grammar as a JSON Schema, for other tools to check trees with."""

from typing import Any

from agentchat.design.grammar import (
    NODE_TYPES,
    NODES,
    PART_FIELDS,
    REAL,
    REAL_FORMAT_VERSION,
    REAL_ROOT,
    ROOT,
    Child,
    Choice,
    Field,
    Group,
    Number,
    Text,
)
from agentchat.parts.catalogue import aircraftverse_catalogue


def json_schema() -> dict[str, Any]:
    nodes = {name: _object(node.fields, node_type={"const": name}) for name, node in NODES.items()}
    kinds = {
        kind: {
            "type": "object",
            "required": ["node_type"],
            "properties": {"node_type": {"enum": list(names)}},
            "allOf": [
                {"if": {"properties": {"node_type": {"const": name}}}, "then": {"$ref": f"#/$defs/{name}"}}
                for name in names
            ],
        }
        for kind, names in NODE_TYPES.items()
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Design tree",
        "if": {"properties": {"world": {"const": REAL}}, "required": ["world"]},
        "then": _object(REAL_ROOT, world={"const": REAL}, format_version={"const": REAL_FORMAT_VERSION})
        | {"additionalProperties": True},
        "else": _object(ROOT) | {"additionalProperties": True},
        "$defs": kinds | nodes,
    }


def _object(fields: tuple[Field, ...], **more: Any) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": more | {field.key: _value(field) for field in fields},
        "required": [*more, *(field.key for field in fields if not isinstance(field, Text))],
        "additionalProperties": False,
    }


def _value(field: Field) -> dict[str, Any]:
    match field:
        case Text():
            return {"type": "string"}
        case Number():
            return {"type": "number", "minimum": field.limits[0], "maximum": field.limits[1]}
        case Choice() if field.noun in PART_FIELDS:  # a real tree may carry parts of its own
            return {"type": "string", "examples": list(aircraftverse_catalogue().of(field.noun))}
        case Choice():
            return {"enum": list(field.options)}
        case Group():
            return _object(field.fields)
        case Child():
            return {"$ref": f"#/$defs/{field.kind}"}
