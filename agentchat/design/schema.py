"""The grammar as a JSON Schema, for other tools to check trees with."""

from typing import Any

from agentchat.design.grammar import (
    AIRCRAFTVERSE,
    NODE_TYPES,
    NODES,
    PART_FIELDS,
    REAL,
    ROOTS,
    Child,
    Choice,
    Field,
    Group,
    Number,
    Text,
)
from agentchat.parts.catalogue import aircraftverse_catalogue

KINDS = {AIRCRAFTVERSE: ("hub", "segment", "fuselage"), REAL: ("frame", "arm", "segment", "body")}
PREFIXES = {AIRCRAFTVERSE: "", REAL: "real_"}


def json_schema() -> dict[str, Any]:
    roots = {
        world: _object(fields, world) | {"additionalProperties": True} for world, fields in ROOTS.items()
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Design tree",
        "if": {"properties": {"world": {"const": REAL}}, "required": ["world"]},
        "then": roots[REAL],
        "else": roots[AIRCRAFTVERSE],
        "$defs": _definitions(AIRCRAFTVERSE) | _definitions(REAL),
    }


def _definitions(world: str) -> dict[str, Any]:
    found, prefix = {}, PREFIXES[world]
    for kind in KINDS[world]:
        names = NODE_TYPES[kind]
        found[prefix + kind] = {
            "type": "object",
            "required": ["node_type"],
            "properties": {"node_type": {"enum": list(names)}},
            "allOf": [
                {
                    "if": {"properties": {"node_type": {"const": name}}},
                    "then": {"$ref": f"#/$defs/{prefix}{name}"},
                }
                for name in names
            ],
        }
        found |= {
            prefix + name: _object(NODES[name].fields, world, node_type={"const": name}) for name in names
        }
    return found


def _object(fields: tuple[Field, ...], world: str, **more: Any) -> dict[str, Any]:
    needed = [f.key for f in fields if not (isinstance(f, Text) or (isinstance(f, Number) and f.optional))]
    return {
        "type": "object",
        "properties": more | {field.key: _value(field, world) for field in fields},
        "required": [*more, *needed],
        "additionalProperties": False,
    }


def _value(field: Field, world: str) -> dict[str, Any]:
    match field:
        case Text():
            return {"type": "string"}
        case Number():
            return {"type": "number", "minimum": field.limits[0], "maximum": field.limits[1]}
        case Choice() if field.noun not in PART_FIELDS:
            return {"enum": list(field.options)}
        case Choice() if world == REAL:  # it may carry parts of its own
            return {"type": "string"}
        case Choice():
            return {"enum": list(aircraftverse_catalogue().of(field.noun))}
        case Group():
            return _object(field.fields, world)
        case Child():
            return {"$ref": f"#/$defs/{PREFIXES[world]}{field.kind}"}
