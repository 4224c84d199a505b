"""The chat's tools, read from their JSON Schemas, and the check that every call passes before it runs."""

import itertools
import json
import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from agentchat.design.conditions import CONDITIONS
from agentchat.design.figures import FIGURES, show
from agentchat.errors import AgentchatError
from agentchat.locations import resource_dir

if TYPE_CHECKING:
    from jsonschema import ValidationError


@dataclass(frozen=True)
class Call:
    """One tool with its arguments, in the units of their names."""

    tool: str
    arguments: dict[str, Any] = field(default_factory=dict)


def _add_figures_and_conditions(schema: dict[str, Any]) -> None:
    """Into `generate_design`, which the other tools refer to."""
    bounds = {}
    for name, figure in FIGURES.items():
        value = {"type": "integer" if figure.is_count else "number", "minimum": 0, "maximum": figure.most}
        bounds[name] = {
            "description": figure.meaning,
            "type": "object",
            "properties": dict.fromkeys(("target", "min", "max"), value),
            "additionalProperties": False,
            "minProperties": 1,
        }
    schema["$defs"]["figure"]["enum"] = list(FIGURES)
    schema["properties"]["require"] |= {"properties": bounds, "additionalProperties": False}
    for name, condition in CONDITIONS.items():
        schema["properties"][name]["description"] = condition.meaning
        if condition.limits:
            schema["properties"][name] |= {"minimum": condition.limits[0], "maximum": condition.limits[1]}


def _read_schemas() -> dict[str, dict[str, Any]]:
    """Every schema with its `$ref`s replaced, so that readers see plain dictionaries."""
    paths = sorted(resource_dir("tools").glob("*.json"))
    files = {path.name: json.loads(path.read_text(encoding="utf-8")) for path in paths}
    _add_figures_and_conditions(files["generate_design.json"])

    def inline(node: Any) -> Any:
        if isinstance(node, list):
            return [inline(item) for item in node]
        if not isinstance(node, dict):
            return node
        if "$ref" not in node:
            return {key: inline(value) for key, value in node.items() if key not in ("$defs", "$comment")}
        name, pointer = node["$ref"].split("#/")
        target = files[name]
        for key in pointer.split("/"):
            target = target[key]
        return inline(target)

    return {schema["title"]: inline(schema) for schema in files.values()}


TOOLS = _read_schemas()

_ALL_NAMES = {*FIGURES, *(name for schema in TOOLS.values() for name in schema["properties"])}
_SIDES = {"min": "at least ", "target": "", "max": "at most "}
_LIMITS = {"minimum": "at least", "maximum": "at most", "exclusiveMinimum": "more than"}
_TYPES = {
    "integer": "a whole number",
    "number": "a number",
    "string": "text",
    "array": "a list",
    "boolean": "true or false",
    "object": "a set of names with their values",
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
        _check_consistent(figure, bound)
    if {"mass_kg", "dry_mass_kg"} <= call.arguments.keys() and (
        call.arguments["dry_mass_kg"] >= call.arguments["mass_kg"]
    ):
        raise AgentchatError("The mass without the battery must be less than the all-up mass.")


def alternatives(schema: dict[str, Any]) -> list[str]:
    """The arguments of which a tool takes exactly one."""
    return [option["required"][0] for option in schema.get("oneOf", [])]


def _check_consistent(figure: str, bound: dict[str, float]) -> None:
    given = [(word, bound[side]) for side, word in _SIDES.items() if side in bound]
    for (low_word, low), (high_word, high) in itertools.pairwise(given):
        if low > high:
            raise AgentchatError(
                f"The {FIGURES[figure].label} cannot be both {low_word}{show(figure, low, exact=True)} "
                f"and {high_word}{show(figure, high, exact=True)}."
            )


def _has_nan(value: Any) -> bool:
    if isinstance(value, dict):
        return any(_has_nan(item) for item in value.values())
    return isinstance(value, float) and math.isnan(value)


def _explain(tool: str, error: "ValidationError") -> str:
    """In the user's words, never the schema's."""
    name = " ".join(_plain(key) for key in error.absolute_path if isinstance(key, str) and key != "require")
    name = name or tool
    rule, wanted, given = str(error.validator), error.validator_value, error.instance
    schema: Any = error.schema
    if rule in _LIMITS:
        return f"{name} must be {_LIMITS[rule]} {wanted:,}, not {given}."
    if rule == "type":
        kinds = wanted if isinstance(wanted, list) else [wanted]
        return f"{name} must be {' or '.join(_TYPES[kind] for kind in kinds)}, not {given}."
    if rule in ("enum", "anyOf"):
        options = schema["enum"] if rule == "enum" else schema["anyOf"][0]["enum"]
        return f"{name} must be one of {', '.join(options)}, not {given}."
    if rule == "additionalProperties" and isinstance(given, dict):
        known = list(schema["properties"])
        extra = [str(key) for key in given if key not in known]
        # The chat sends only names that exist. Any other comes from a program, which needs the exact ones.
        if _ALL_NAMES.issuperset(extra):
            extra, known = list(map(_plain, extra)), list(map(_plain, known))
        return f"{name} cannot take {', '.join(extra)}. It takes {', '.join(known) or 'nothing'}."
    if rule == "required":
        return f"{name} needs its {' and '.join(schema['required'])} argument."
    if rule == "oneOf":
        return f"{name} needs exactly one of {', '.join(alternatives(schema))}."
    if rule in ("minLength", "minItems", "minProperties"):
        return f"{name} is empty." if wanted == 1 else f"{name} needs {wanted} values."
    if rule in ("maxLength", "maxItems"):
        return f"{name} is too long: the most is {wanted}."
    if rule == "uniqueItems":
        return f"{name} names the same thing twice."
    return f"{tool} cannot change a part by an amount; name the part to use."


def _plain(key: str) -> str:
    if key in FIGURES:
        return FIGURES[key].label
    return CONDITIONS[key].word if key in CONDITIONS else key
