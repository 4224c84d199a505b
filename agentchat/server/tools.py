"""The chat's tools as the protocol lists them."""

from typing import Any

from mcp import types

from agentchat.calls import TOOLS, alternatives

INSTRUCTIONS = """\
agentchat designs drones and says how they would fly. Its figures are estimates from a flight model, never \
flight tests: pass on a result's `warnings`, `assumed` and `unmet`.
Values are in the units of their names. Designs are numbered from 1 and last as long as the connection. \
A tool works on the current design, which is the latest made or selected, unless `design` gives a number.
Use generate_design for a new aircraft, and check_build for one that the user already has. To work on a \
saved design, give a tool `tree` or `tree_file`."""

# The chat takes a tree from the message itself, so its tools have no argument for one.
TREE_ARGUMENTS = {
    "tree": {
        "description": "A design tree to work on, such as a result's `design`. It becomes the current "
        'design. For fill_masks, "<mask>" stands for each value to choose.',
        "type": ["object", "string"],
    },
    "tree_file": {"description": "In place of `tree`: its file, in the server's folder.", "type": "string"},
}
# The Claude and OpenAI APIs refuse these at the top of a tool's schema. Every call is still held to them.
UNLISTED_KEYWORDS = ("oneOf", "allOf", "title", "description")

RESULT = {
    "type": "object",
    "properties": {
        "number": {"type": "integer", "description": "What other tools take as `design`."},
        "design": {"type": "object", "description": "The design's tree."},
        "world": {"type": "string"},
        "flies": {"type": "boolean"},
        "p_flies": {"type": "number"},
        "scores": {"type": "object", "description": "The figures, in the units of their names."},
        "intervals": {"type": "object", "description": "[low, high], which holds four times in five."},
        "unmet": {"type": "array", "description": "What misses the request."},
        "faults": {"type": "array", "description": "Why it is not sound; empty if it is."},
        "warnings": {"type": "array"},
        "assumed": {"type": "array", "description": "Values that were estimated, not given."},
    },
    "required": ["number", "design", "world", "flies", "scores"],
}
OUTPUT = {
    "type": "object",
    "properties": {
        "reply": {"type": "string", "description": "The answer in words."},
        "results": {"type": "array", "items": RESULT},
        "tables": {"type": "array", "items": {"type": "object"}},
        "plots": {"type": "array", "items": {"type": "object"}},
        "saved": {"type": "array", "items": {"type": "string"}, "description": "The files written."},
        "error": {"type": "string", "description": "The cause, if the call failed."},
    },
    "required": ["reply", "results", "tables", "plots", "saved"],
}


def takes_a_tree(name: str) -> bool:
    return name in TOOLS and name != "select_design" and "design" in TOOLS[name]["properties"]


def listed_tools() -> list[types.Tool]:
    hints = types.ToolAnnotations(destructive_hint=False, open_world_hint=False)
    return [
        types.Tool(
            name=name,
            description=_description(schema),
            input_schema=_input_schema(name),
            output_schema=OUTPUT,
            annotations=hints,
        )
        for name, schema in TOOLS.items()
    ]


def _description(schema: dict[str, Any]) -> str:
    if choices := alternatives(schema):
        return f"{schema['description']} Give exactly one of {', '.join(choices)}."
    return schema["description"]


def _input_schema(name: str) -> dict[str, Any]:
    schema = {key: value for key, value in TOOLS[name].items() if key not in UNLISTED_KEYWORDS}
    if takes_a_tree(name):
        schema["properties"] = schema["properties"] | TREE_ARGUMENTS
    return schema
