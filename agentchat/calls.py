"""The chat's tools, read from their JSON Schemas, and the check that every call passes before it runs."""

import json
import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from agentchat.errors import AgentchatError
from agentchat.locations import resource_dir

if TYPE_CHECKING:
    from jsonschema import ValidationError


@dataclass(frozen=True)
class Call:
    """One tool with its arguments, in the units of their names."""

    tool: str
    arguments: dict[str, Any] = field(default_factory=dict)


def _read_schemas() -> dict[str, dict[str, Any]]:
    """Every schema with its `$ref`s replaced, so that readers see plain dictionaries."""
    paths = sorted(resource_dir("tools").glob("*.json"))
    files = {path.name: json.loads(path.read_text(encoding="utf-8")) for path in paths}

    def inline(node: Any) -> Any:
        if isinstance(node, list):
            return [inline(item) for item in node]
        if not isinstance(node, dict):
            return node
        if "$ref" not in node:
            return {key: inline(value) for key, value in node.items() if key != "$defs"}
        name, pointer = node["$ref"].split("#/")
        target = files[name]
        for key in pointer.split("/"):
            target = target[key]
        return inline(target)

    return {schema["title"]: inline(schema) for schema in files.values()}


TOOLS = _read_schemas()

_LIMITS = {"minimum": "at least", "maximum": "at most", "exclusiveMinimum": "more than"}
_TYPES = {
    "integer": "a whole number",
    "number": "a number",
    "string": "text",
    "array": "a list",
}


def validate(call: Call) -> None:
    """Raise AgentchatError, with the cause in plain words, unless the call fits its tool's schema."""
    import jsonschema  # Slow to import, and `--help` does not need it.

    if call.tool not in TOOLS:
        raise AgentchatError(f"There is no tool named {call.tool}. The tools are {', '.join(TOOLS)}.")
    for error in jsonschema.Draft202012Validator(TOOLS[call.tool]).iter_errors(call.arguments):
        raise AgentchatError(_explain(call.tool, error))
    # JSON Schema can neither see NaN nor compare two values.
    if _has_nan(call.arguments):
        raise AgentchatError(f"{call.tool} was given a value that is not a number.")
    for figure, bound in call.arguments.get("require", {}).items():
        if bound.get("min", 0) > bound.get("max", math.inf):
            raise AgentchatError(
                f"{figure} cannot be both at least {bound['min']:g} and at most {bound['max']:g}."
            )


def _has_nan(value: Any) -> bool:
    if isinstance(value, dict):
        return any(_has_nan(item) for item in value.values())
    return isinstance(value, float) and math.isnan(value)


def _explain(tool: str, error: "ValidationError") -> str:
    name = " ".join(str(key) for key in error.absolute_path if key != "require") or tool
    rule, wanted, given = str(error.validator), error.validator_value, error.instance
    if rule in _LIMITS:
        return f"{name} must be {_LIMITS[rule]} {wanted}, not {given}."
    if rule == "type" and isinstance(wanted, str) and wanted in _TYPES:
        return f"{name} must be {_TYPES[wanted]}, not {given}."
    if rule == "enum" and isinstance(wanted, list):
        return f"{name} must be one of {', '.join(wanted)}, not {given}."
    if rule == "required" and isinstance(wanted, list):
        return f"{name} needs its {' and '.join(wanted)} argument."
    if rule == "oneOf" and isinstance(wanted, list):
        return f"{name} needs exactly one of {', '.join(option['required'][0] for option in wanted)}."
    if error.schema is False:
        return f"{tool} cannot change a part by an amount; name the part to use."
    return f"{name}: {error.message}."
