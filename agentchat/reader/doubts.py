"""Finds the doubt in a reading that is worth a question, and words the question."""

import re
from collections.abc import Iterator
from dataclasses import replace

from agentchat.calls import validate
from agentchat.design.figures import FIGURES
from agentchat.errors import AgentchatError
from agentchat.reader.calls import Plan, make_plan
from agentchat.reader.labels import FIGURE_NAMES, FORMATS, IGNORED, PLAIN, STEP_LABELS, Label
from agentchat.reader.questions import Choice, Question
from agentchat.reader.steps import Mark, Step

# A label's name -> how a question calls it, and other words that an answer may use.
_NAMES = {
    **{name: (f"the {FIGURES[figure].label}", name) for name, figure in FIGURE_NAMES.items()},
    "time": ("the hover time", "flight endurance"),
    "range": ("the range", "one way distance"),
    "radius": ("the distance out and back", "radius return round trip there"),
    "mass": ("the total mass", "weight all up auw takeoff take off whole drone aircraft everything"),
    "dry": ("the mass without the battery", "dry weight empty"),
    "payload": ("the payload", "load cargo carries carry weight mass what"),
    "span": ("the overall size", "span width"),
    "wheelbase": ("the wheelbase", "frame motor diagonal"),
    "rotors": ("the number of rotors", "propellers props motors count"),
    "batteries": ("the number of batteries", "packs count"),
    "prop": ("the propeller", "prop props propellers"),
    "arm": ("the arm length", "arms"),
    "count": ("the number of designs", "options count"),
    "design": ("a design's number", "design"),
    "path": ("the file's name", "file path"),
    "each": ("how many loads there are", "count"),
    "query": ("the part to look up", ""),
    "plain": ("only background", "nothing ignore irrelevant"),
    "ignored": ("something else", "other"),
}
_HOWS = {
    "": ("a target", "about exactly around roughly"),
    "min": ("a minimum", "min at least or more"),
    "max": ("a maximum", "max at most limit or less"),
    "up": ("an increase", "more up extra"),
    "down": ("a decrease", "less down"),
    "times": ("a factor", "times"),
    "not": ("one to avoid", "exclude without"),
}
_STEPS = {
    "generate": ("make a new design", "fresh scratch start over drone"),
    "refine": ("rework the current design", "change refine existing same redesign"),
    "edit": ("change only that", "edit swap part"),
    "check": ("check a build of yours", "mine own existing have"),
    "evaluate": ("only say how the current design does", "evaluate tell check show question"),
    "sweep": ("sweep through the values", "plot table"),
    "tradeoff": ("plot the trade between designs", "tradeoff off"),
    "fill": ("choose parts afresh", "pick you"),
    "lookup": ("look up a part", "lookup"),
    "compare": ("compare designs", "comparison"),
    "select": ("switch to that design", "select go back"),
    "undo": ("undo the last change", "back"),
    "save": ("save a file", "export"),
}
LACKING = {
    "edit": "Which part or dimension should I change, and to what?",
    "sweep": "What should I vary: payload, battery, propeller, motor, speed, altitude, wind or temperature?",
    "tradeoff": "Which two figures should I trade against each other?",
    "lookup": "Which part should I look up?",
    "select": "Which design? Give its number.",
}
# Words between these and a file's name may be part of the name.
_BEFORE_PATH = re.compile(
    r".*\b(?:as|to|into|in|under|at|called|named?|call it)\b:?\s+((?:[\w-]+ ){1,4})$", re.I | re.S
)
_NOT_A_NAME = re.compile(
    r"\b(?:file|filename|folder|directory|path|json|stl|csv|html|it|please|and|say|just|disk)\b", re.I
)


def question_about(message: str, steps: list[Step], plan: Plan) -> Question | None:
    if plan.unread:
        mark = plan.unread[0]
        wish = _phrase(mark.label, None)[0]
        return Question(
            f"What should {wish} be? I could not read that from “{_text(message, mark)}”.", message
        )
    if plan.lacking:
        return Question(LACKING[plan.lacking[0].kind], message)
    for text, readings in _alternatives(message, steps, plan):
        plans = {words: make_plan(message, reading) for words, reading in readings}
        first, second = plans.values() if len(plans) == 2 else (plan, plan)
        if first.calls != second.calls and _is_whole(first) and _is_whole(second):
            return Question(text, message, [Choice(words, p.calls, p.ignored) for words, p in plans.items()])
    return None


def _is_whole(plan: Plan) -> bool:
    try:
        for call in plan.calls:
            validate(call)
    except AgentchatError:
        return False
    return not plan.unread and not plan.lacking


def _alternatives(
    message: str, steps: list[Step], plan: Plan
) -> Iterator[tuple[str, list[tuple[str, list[Step]]]]]:
    """Each question, with the two readings that it chooses between and the words that pick them."""
    for first, second in plan.clashes:
        one, other = _text(message, first), _text(message, second)
        readings = [(one, _with(steps, second, None)), (other, _with(steps, first, None))]
        subject = _phrase(first.label, None)[0] if first.label.name == second.label.name else "it"
        yield f"Is {subject} “{one}” or “{other}”?", readings
    for step in steps:
        if step.kind in _STEPS and step.rival in _STEPS:
            marks = [mark for mark in step.marks if mark.label in STEP_LABELS[step.rival]]
            changed = [Step(step.rival, step.start, marks) if other is step else other for other in steps]
            kinds = _STEPS[step.kind], _STEPS[step.rival]
            if marks == step.marks:
                readings = [(" ".join(kinds[0]), steps), (" ".join(kinds[1]), changed)]
                yield f"Should I {kinds[0][0]}, or {kinds[1][0]}?", readings
        for mark in step.marks:
            if mark.label == Label("path") and (longer := _longer_path(message, mark, step)):
                one, other = _text(message, longer), _text(message, mark)
                yield (
                    f"Is the file's name “{one}” or “{other}”?",
                    [(one, _with(steps, mark, longer)), (other, steps)],
                )
            if mark.rival and IGNORED not in (mark.label, mark.rival):
                phrases = _phrase(mark.label, mark.rival), _phrase(mark.rival, mark.label)
                rival = None if mark.rival == PLAIN else replace(mark, label=mark.rival)
                readings = [(" ".join(phrases[0]), steps), (" ".join(phrases[1]), _with(steps, mark, rival))]
                yield f"Is “{_text(message, mark)}” {phrases[0][0]} or {phrases[1][0]}?", readings


def _phrase(label: Label, rival: Label | None) -> tuple[str, str]:
    if rival and rival.name == label.name and label.how in _HOWS and rival.how in _HOWS:
        return _HOWS[label.how]
    return _NAMES.get(label.name, (f"the {label.name}", ""))


def _text(message: str, mark: Mark) -> str:
    return " ".join(message[mark.start : mark.end].split())


def _with(steps: list[Step], old: Mark, new: Mark | None) -> list[Step]:
    """The steps with one mark replaced, or left out."""
    changed = []
    for step in steps:
        marks = [new if mark is old else mark for mark in step.marks]
        changed.append(replace(step, marks=[mark for mark in marks if mark]))
    return changed


def _longer_path(message: str, mark: Mark, step: Step) -> Mark | None:
    """In "save it as my drone.json", a file is never written under half of its name without asking."""
    before = _BEFORE_PATH.match(message, step.start, mark.start)
    if not before or _NOT_A_NAME.search(before[1]) or _text(message, mark).lower() in FORMATS:
        return None
    if any(before.start(1) < other.end <= mark.start for other in step.marks):
        return None
    return replace(mark, start=before.start(1))
