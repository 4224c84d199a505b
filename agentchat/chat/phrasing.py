"""Calls, verdicts and changes, put into words."""

from collections.abc import Iterator, Mapping
from typing import Any

from agentchat.calls import Call
from agentchat.design.figures import FIGURES, FLIGHT_FIGURES, show
from agentchat.design.grammar import Tree
from agentchat.parts.lookup import short_name
from agentchat.parts.records import CATALOGUE
from agentchat.design.tree import leaves, parts_used
from agentchat.designer.request import Bound
from agentchat.flight.result import Result

HEADLINE_FIGURES = (*FLIGHT_FIGURES, "mass_kg")
MAX_LISTED_CHANGES = 4


def describe_call(call: Call) -> str:
    """`generate_design: propellers 6, hover time 150 s`."""
    phrases = [
        phrase for key, value in call.arguments.items() for phrase in _argument(key, value, call.arguments)
    ]
    return f"{call.tool}: {', '.join(phrases)}" if phrases else call.tool


def _argument(key: str, value: Any, arguments: Mapping[str, Any]) -> Iterator[str]:
    unit = "" if arguments.get("field") == "battery_count" else " mm"
    match key:
        case "require":
            yield from (f"{FIGURES[f].label} {Bound(**bound).describe(f)}" for f, bound in value.items())
        case "scale":
            yield from (f"{FIGURES[f].label} × {factor:g}" for f, factor in value.items())
        case "change":
            yield from (
                f"{FIGURES[f].label} {'+' * (x > 0)}{show(f, x, exact=True)}" for f, x in value.items()
            )
        case "parts":
            yield from (f"{kind} “{words}”" for kind, words in value.items())
        case "drop":
            yield from (f"no requirement on {FIGURES[f].label}" for f in value)
        case "maximize" | "minimize":
            yield f"{key} {FIGURES[value].label}"
        case "payload_kg":
            yield f"payload {show('mass_kg', value, exact=True)}"
        case "altitude_m":
            yield f"altitude {show('max_distance_m', value, exact=True)}"
        case "field":
            yield value.replace("_", " ")
        case "value":
            yield f"to “{value}”" if isinstance(value, str) else f"to {value:g}{unit}"
        case "factor":
            yield f"× {value:g}"
        case "by":
            yield f"by {value:+g}{unit}"
        case _:
            yield f"{key} {listed([*map(str, value)]) if isinstance(value, list) else value}"


def unused_note(unused: list[str]) -> str:
    quoted = listed([f"“{text}”" for text in unused])
    return quoted and f"I did not use {quoted}. If that matters, tell me in a message of its own."


def listed(phrases: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def figures(scores: Mapping[str, float], names: tuple[str, ...] | list[str] = HEADLINE_FIGURES) -> str:
    return ", ".join(f"{FIGURES[name].label} {show(name, scores[name])}" for name in names)


def verdict(number: int, result: Result, flew: bool = False) -> str:
    """`flew` is whether the design that it came from did."""
    load = f" with a payload of {show('mass_kg', result.payload_kg, exact=True)}" * bool(result.payload_kg)
    height = f" at {result.altitude_m:,.0f} m" * bool(result.altitude_m)
    words = "flies" if result.flies else "no longer flies" if flew else "does not fly"
    sentence = f"Design {number} {words}{load}{height}, by the flight model's estimate"
    return (
        f"{sentence}: {figures(result.scores)}."
        if result.flies
        else " ".join([f"{sentence}.", *result.reasons])
    )


def powertrain(tree: Tree) -> str:
    return "; ".join(parts_list(tree, kind) for kind in CATALOGUE)


def parts_list(tree: Tree, kind: str) -> str:
    used = parts_used(tree, kind)
    return ", ".join(f"{count} × {short_name(name)}" for name, count in used.items()) or "none"


def tree_changes(old: Tree, new: Tree) -> str:
    """What a designer would say has changed. The fuselage is one item, however many numbers moved."""
    changes = [
        f"{kind} {parts_list(old, kind)} → {parts_list(new, kind)}"
        for kind in CATALOGUE
        if parts_used(old, kind) != parts_used(new, kind)
    ]
    before, after = dict(leaves(old["hub"])), dict(leaves(new["hub"]))
    if before.keys() != after.keys() or before["node_type",] != after["node_type",]:
        changes.append(f"a new frame ({after['node_type',]})")
    else:
        moved = [
            f"{'.'.join(path)} {before[path]:.0f} → {value:.0f}"
            for path, value in after.items()
            if isinstance(value, float) and value != before[path]
        ]
        changes += moved if len(moved) <= MAX_LISTED_CHANGES else [f"{len(moved)} frame dimensions"]
    if old["fuselageWithComponents"]["fuselage"] != new["fuselageWithComponents"]["fuselage"]:
        changes.append("fuselage refitted")
    return "; ".join(changes)


def figure_changes(old: Mapping[str, float], new: Mapping[str, float]) -> str:
    return "; ".join(
        f"{figure.label} {show(name, old[name])} → {show(name, new[name])}"
        for name, figure in FIGURES.items()
        if show(name, old[name]) != show(name, new[name])
    )
