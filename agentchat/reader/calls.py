"""Expands the model's answer into a call: the values come from the marks, and all arithmetic is done here."""

import re
from dataclasses import dataclass
from typing import Any

from agentchat.reader.quantities import NAMES, Quantity
from agentchat.reader.grammar import SKIP, USE, WITHOUT_NUMBER, Phrase
from agentchat.reader.marks import PART_KINDS, Mark
from agentchat.calls import Call

_STEP_FACTORS = {"up": 1.2, "down": 0.8}  # "Longer" and "shorter" with no amount.
_PART_NOUN = re.compile(
    r"\b(?:(?:\w{3,}est|most \w+|\w{3,}er|small|big|large|light) )?"
    r"(?:motors?|engines?|prop(?:eller)?s?|batter(?:y|ies)|packs?|lipos?)\b",
    re.IGNORECASE,
)
_COMPARISON = re.compile(
    r"\b(?:over|under|above|below|than|least|most|around|between|up to)\b|[<>]", re.IGNORECASE
)


@dataclass(frozen=True)
class Answer:
    """What the model says about a message."""

    tool: str
    marked: list[tuple[Mark, Phrase]]
    unmarked: list[Phrase]


def build_call(message: str, answer: Answer) -> tuple[Call, list[Mark]]:
    """The call, not yet validated, and the marks that it did not use."""
    # Keyed by the place in the arguments, so that a second thought replaces the first.
    values: dict[tuple[str, ...], tuple[Any, Mark | None]] = {}
    for phrase in answer.unmarked:
        place, value = _read_unmarked(answer.tool, phrase)
        values[place] = (value, None)
    marks = [mark for mark, _ in answer.marked]
    used = [(mark, phrase) for mark, phrase in answer.marked if phrase != SKIP]
    if answer.tool == "lookup_component":
        query = _query(message, [mark for mark, _ in used])
        return Call(answer.tool, {"query": query}), [
            mark for mark in marks if mark.text not in query and mark not in dict(used)
        ]
    for mark, phrase in used:
        place, value = _read_marked(answer.tool, mark, phrase, marks)
        if place[0] == "require":
            # A target and a limit on one figure exclude each other.
            for rival in ("min", "max") if place[2] == "target" else ("target",):
                values.pop((*place[:2], rival), None)
        values[place] = (value, mark)

    arguments: dict[str, Any] = {}
    for (argument, *keys), (value, _) in values.items():
        if argument in ("drop", "keep", "designs"):
            arguments.setdefault(argument, []).append(value)
        elif argument == "edit":
            arguments = value
        else:
            *parents, last = argument, *keys
            holder = arguments
            for key in parents:
                holder = holder.setdefault(key, {})
            holder[last] = value
    _drop_implied_format(message, arguments)
    taken = [mark for _, mark in values.values()]
    return Call(answer.tool, arguments), [mark for mark in marks if mark not in taken]


def _read_unmarked(tool: str, phrase: Phrase) -> tuple[tuple[str, ...], Any]:
    name, verb = phrase[0], phrase[-1]
    if phrase in WITHOUT_NUMBER:
        [(bound, value)] = WITHOUT_NUMBER[phrase].items()
        return ("require", name, bound), value
    if name == "battery_count":
        return ("edit",), {"field": name, "by": 1 if verb == "up" else -1}
    if tool == "edit_design":
        return ("edit",), {"field": name, "factor": _STEP_FACTORS[verb]}
    if verb in ("drop", "keep"):
        return (verb, name), name
    return ({"sweep_design": "over", "fill_masks": "redo", "save_design": "format"}.get(tool, verb),), name


def _read_marked(tool: str, mark: Mark, phrase: Phrase, marks: list[Mark]) -> tuple[tuple[str, ...], Any]:
    name, verb = phrase[0], phrase[-1]
    if phrase == USE or mark.quantity is None:
        if tool == "edit_design":
            return ("edit",), {"field": mark.kind, "value": _part_words(mark)}
        return (("path",), mark.text) if mark.kind == "path" else (("parts", mark.kind), _part_words(mark))
    if name in ("count", "design"):
        place = ("designs", str(mark.start)) if tool == "compare_designs" else (name,)
        return place, _tidy(mark.quantity.number)
    if verb in ("up", "down", "factor") and mark.kind != "ordinal":  # "add a second battery" makes two
        if mark.kind in ("percent", "ratio"):
            key, argument, value = "factor", "scale", _factor(mark.quantity, verb)
        else:
            amount = _value(mark.quantity, name, marks)
            key, argument, value = "by", "change", -abs(amount) if verb == "down" else amount
        return (
            (("edit",), {"field": name, key: value}) if tool == "edit_design" else ((argument, name), value)
        )
    value = _value(mark.quantity, name, marks)
    if tool == "edit_design":
        return ("edit",), {"field": name, "value": value}
    return ((name,) if len(phrase) == 1 else ("require", name, verb)), value


def _value(quantity: Quantity, name: str, marks: list[Mark]) -> float:
    """The value in the unit of `name`. In "10 km, no, 12", the bare number takes its neighbour's unit."""
    dimension = NAMES[name][0]
    if quantity.dimension == "number":
        before = [mark.quantity for mark in marks if mark.quantity and mark.start < quantity.start][-1:]
        after = [mark.quantity for mark in marks if mark.quantity and mark.start > quantity.start][:1]
        for other in (*before, *after):
            if other.dimension == dimension and quantity.number / 4 <= other.number <= quantity.number * 4:
                return _tidy(quantity.with_unit_of(other).in_unit_of(name))
        if dimension == "percent" and quantity.number > 1:
            return _tidy(quantity.number / 100)
    return _tidy(quantity.in_unit_of(name))


def _factor(quantity: Quantity, verb: str) -> float:
    share = quantity.number * quantity.unit_si
    if verb == "factor":
        return _tidy(share)
    if quantity.dimension == "ratio" and share > 1:  # "three times lighter"
        return _tidy(share if verb == "up" else 1 / share)
    return _tidy(1 + share if verb == "up" else 1 - abs(share))


def _tidy(value: float) -> float:
    value = float(f"{value:.12g}")
    return int(value) if value.is_integer() and abs(value) < 1e12 else value


def _part_words(mark: Mark) -> str:
    """Without the plural of "18x8s"; in a battery's "6s" the s counts cells."""
    return mark.text if mark.kind == "battery" else re.sub(r"(?<=[\dA-Z])s$", "", mark.text)


def _query(message: str, marks: list[Mark]) -> str:
    """A part's name alone, or else the stretch of the message that describes the parts wanted."""
    nouns = [match.span() for match in _PART_NOUN.finditer(message)]
    if not marks:
        return message[slice(*nouns[0])] if nouns else message.strip()[:200]
    if len(marks) > 1 and marks[-1].kind == marks[-2].kind and marks[-1].kind in PART_KINDS:
        marks = marks[-1:]  # A second thought.
    start, end = marks[0].start, marks[-1].end
    is_description = re.fullmatch(r"(?i)[\d.,]+[\s-]?(s|cell|in\w*|\"|kv|mah)|\D+", marks[0].text)
    for noun_start, noun_end in nouns:
        is_compared = marks[0].quantity or _COMPARISON.search(message, noun_end, start)
        if (noun_end < start and is_compared) or (
            noun_start == end + 1 and (is_description or marks[0].quantity)
        ):
            return message[min(start, noun_start) : max(end, noun_end)][:200]
    return _part_words(marks[0]) if len(marks) == 1 else message[start:end][:200]


def _drop_implied_format(message: str, arguments: dict[str, Any]) -> None:
    """`format` is given only when it is named apart from the path."""
    path, format_ = arguments.get("path", ""), arguments.get("format")
    if format_ and path.lower().endswith(f".{format_}") and format_ not in message.replace(path, "").lower():
        del arguments["format"]
