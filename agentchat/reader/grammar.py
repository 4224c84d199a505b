"""The language that the model answers in, derived from the schemas in `tools/`.

An answer is a tool, then one phrase for each mark of the message, then phrases that need no mark, then `end`:

    a <rotors> under <mass>, as fast as you can
    generate_design | propellers target | mass_kg max | max_speed_mps maximize | end
"""

from functools import cache

from agentchat.reader.quantities import NAMES
from agentchat.reader.marks import KINDS, PART_KINDS
from agentchat.calls import TOOLS

Phrase = tuple[str, ...]

SKIP: Phrase = ("skip",)
USE: Phrase = ("use",)
END: Phrase = ("end",)
# Phrases that state a requirement without a number.
WITHOUT_NUMBER: dict[Phrase, dict[str, int]] = {
    ("wings", "some"): {"min": 1},
    ("wings", "none"): {"target": 0},
    ("interferences", "none"): {"target": 0},
}


def fits(kind: str, name: str) -> bool:
    """Whether a mark of this kind can be the value of a figure, field or argument."""
    if name not in NAMES:
        return False
    dimension, unit_si = NAMES[name]
    if dimension == "length":
        return kind in ("number", "size" if unit_si < 1 else "distance")
    extra = {"propellers": "rotors", "battery_count": "ordinal", "hover_throttle": "ratio"}.get(name)
    return kind in ("number", dimension, extra)


@cache
def marked_phrases(tool: str, kind: str) -> list[Phrase]:
    """What a tool can do with a mark of this kind."""
    phrases = [SKIP]
    is_relative = kind in ("percent", "ratio")
    for argument, schema in TOOLS[tool]["properties"].items():
        match argument:
            case "require":
                figures = [figure for figure in schema["properties"] if fits(kind, figure)]
                phrases += [(figure, bound) for figure in figures for bound in ("target", "min", "max")]
            case "scale" if is_relative:
                figures = schema["propertyNames"]["enum"]
                phrases += [(figure, way) for figure in figures for way in ("up", "down", "factor")]
            case "change" if not is_relative:
                figures = [figure for figure in schema["propertyNames"]["enum"] if fits(kind, figure)]
                phrases += [(figure, way) for figure in figures for way in ("up", "down")]
            case "field" if is_relative:
                phrases += [(field, way) for field in schema["enum"] for way in ("up", "down", "factor")]
            case "field":
                fields = [field for field in schema["enum"] if fits(kind, field)]
                phrases += [(field, way) for field in fields for way in ("target", "up", "down")]
            case "payload_kg" | "altitude_m" if fits(kind, argument):
                phrases.append((argument,))
            case "count" if kind == "number":
                phrases.append((argument,))
            case "design" | "designs" if kind in ("number", "ordinal"):
                phrases.append(("design",))
            case "parts" | "value" if kind in PART_KINDS:
                phrases.append(USE)
            case "path" if kind == "path":
                phrases.append(USE)
            case "query":
                phrases.append(USE)
    return phrases


@cache
def unmarked_phrases(tool: str) -> list[Phrase]:
    """What can be asked of a tool in words alone."""
    phrases = [END]
    for argument, schema in TOOLS[tool]["properties"].items():
        match argument:
            case "require":
                phrases += WITHOUT_NUMBER
            case "maximize" | "minimize" | "drop" | "keep":
                phrases += [(name, argument) for name in schema.get("items", schema)["enum"]]
            case "field":
                phrases += [(field, way) for field in schema["enum"] for way in ("up", "down")]
            case "over" | "redo" | "format":
                phrases += [(name,) for name in schema["enum"]]
    return phrases


def _all_labels() -> list[str]:
    phrases = [phrase for tool in TOOLS for phrase in unmarked_phrases(tool)]
    phrases += [phrase for tool in TOOLS for kind in KINDS for phrase in marked_phrases(tool, kind)]
    return sorted({*TOOLS, *(label for phrase in phrases for label in phrase)})


LABELS = _all_labels()
