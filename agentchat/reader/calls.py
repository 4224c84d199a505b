"""Turns labelled steps into calls. The model says what each word is for; this only reads and adds up."""

import posixpath
from dataclasses import dataclass, field
from typing import Any

from agentchat.calls import Call
from agentchat.reader.arguments import Arguments, change_of
from agentchat.reader.labels import FIELD_NAMES, FORMATS, IGNORED, PART_NAMES, STEP_TOOLS, Label
from agentchat.reader.part_words import joined_part
from agentchat.reader.steps import Mark, Step
from agentchat.reader.values import Values

_STEP_FACTORS = {"up": 1.2, "down": 0.8}  # "longer" and "shorter" with no amount
_MOST_DESIGNS = 20
_MOST_UNDOS = 20
_NOUNS = PART_NAMES | {"arm": "arms"}


@dataclass
class Plan:
    calls: list[Call] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    unread: list[Mark] = field(default_factory=list)  # marks whose value could not be read
    clashes: list[tuple[Mark, Mark]] = field(default_factory=list)  # pairs that give one argument two values
    lacking: list[Step] = field(default_factory=list)  # steps without something that their tool needs


def make_plan(message: str, steps: list[Step]) -> Plan:
    return _Planner(message, steps).plan


class _Planner:
    def __init__(self, message: str, steps: list[Step]) -> None:
        marks = [mark for step in steps for mark in step.marks]
        self._values = Values(message, marks)
        self._looked_up = ""
        self.plan = Plan(ignored=[self._values.words(mark) for mark in marks if mark.label == IGNORED])
        for step in _in_running_order(steps):
            if STEP_TOOLS[step.kind] != "help":
                self._add(step)
        if not self.plan.calls and not self.plan.lacking:
            self.plan.calls.append(Call("help"))

    def _add(self, step: Step) -> None:
        marks = [mark for mark in step.marks if mark.label.name not in ("ignored", "later", "design")]
        designs = self._designs(step)
        calls = self._calls(step, marks, designs)
        is_afterword = (
            self.plan.calls and self.plan.calls[-1].tool == STEP_TOOLS[step.kind] and not step.marks
        )
        if not calls and not is_afterword and all(mark.label != IGNORED for mark in step.marks):
            self.plan.lacking.append(step)
        if step.kind == "check" and not marks:  # With nothing described, there is nothing to check.
            calls = [] if self.plan.calls or self.plan.ignored else calls
        if designs and step.kind not in ("compare", "select"):
            calls = _on_designs(calls, designs)
        self.plan.calls += calls

    def _designs(self, step: Step) -> list[int]:
        designs: list[int] = []
        for mark in step.marks:
            if mark.label.name != "design":
                continue
            numbers = self._values.counts(mark)
            if mark.label.how == "between" and numbers:
                numbers = list(range(min(numbers), max(numbers) + 1)[: _MOST_DESIGNS + 1])
            designs += numbers
        return list(dict.fromkeys(designs))

    def _calls(self, step: Step, marks: list[Mark], designs: list[int]) -> list[Call]:
        kind, _, topic = step.kind.partition(" ")
        tool = STEP_TOOLS[step.kind]
        nouns = list(dict.fromkeys(_NOUNS.get(mark.label.name, mark.label.name) for mark in marks))
        match kind:
            case "explain":
                return [Call(tool, {"topic": topic})]
            case "edit":
                return [Call(tool, arguments) for arguments in self._edits(marks)]
            case "sweep":
                return [Call(tool, {"over": noun}) for noun in nouns]
            case "fill":
                return [Call(tool, {"redo": nouns if len(nouns) > 1 else nouns[0]} if nouns else {})]
            case "lookup":
                self._looked_up = " ".join(self._values.part_words(mark) for mark in marks)
                return [Call(tool, {"query": self._looked_up})] if self._looked_up else []
            case "compare" if designs:
                return [Call(tool, {"designs": designs})]
            case "select":
                return [Call(tool, {"design": designs[-1]})] if designs else []
            case "undo":
                times = [count for mark in marks for count in self._values.counts(mark)]
                return [Call(tool)] * min(max([1, *times]), _MOST_UNDOS)
            case "save":
                return [Call(tool, arguments) for arguments in self._saves(marks)]
        return self._calls_with_shared_arguments(step, marks)

    def _calls_with_shared_arguments(self, step: Step, marks: list[Mark]) -> list[Call]:
        arguments = Arguments(step.kind, self._values, self._looked_up)
        for mark in marks:
            if mark.label.name == "count":
                arguments.found["count"] = next(
                    iter(self._values.counts(mark)), arguments.found.get("count", 1)
                )
            else:
                arguments.add(mark)
        self.plan.unread += arguments.unread
        self.plan.clashes += arguments.clashes
        found = arguments.found
        if step.kind == "tradeoff" and len(found.get("between", [])) != 2:
            return []
        if "drop" in found:
            found["drop"] = [figure for figure in found["drop"] if figure not in found.get("require", {})]
        calls = [Call(STEP_TOOLS[step.kind], {name: value for name, value in found.items() if value != []})]
        for direction, figure, mark in arguments.goals:
            self._add_goal(calls, direction, figure, mark)
        return calls

    def _add_goal(self, calls: list[Call], direction: str, figure: str, mark: Mark) -> None:
        first, is_extreme = calls[0], mark.label.how in ("most", "least")
        has_amount = any(figure in first.arguments.get(name, {}) for name in ("require", "scale", "change"))
        if has_amount and not is_extreme:  # "lighter: under 2 kg" is one wish.
            return
        if calls[-1].arguments.get(direction, figure) != figure:  # A call holds one figure to maximise.
            if first.tool != "refine_design":
                self.plan.ignored.append(self._values.words(mark))
                return
            calls.append(
                Call(first.tool, {"keep": first.arguments["keep"]} if "keep" in first.arguments else {})
            )
        calls[-1].arguments[direction] = figure
        if is_extreme and first.tool == "refine_design":
            calls[-1].arguments["extreme"] = True

    def _edits(self, marks: list[Mark]) -> list[dict[str, Any]]:
        edits: dict[str, dict[str, Any]] = {}
        set_by: dict[str, Mark] = {}
        for mark in marks:
            name, how = mark.label
            field = (FIELD_NAMES | PART_NAMES)[name]
            earlier = edits.get(field, {})
            if field == "battery_count" and self._values.words(mark).lower().endswith(("second", "third")):
                how = ""  # "Add a second battery" makes two.
            if how in ("up", "down", "times"):
                way, amount = change_of(self._values, mark, FIELD_NAMES.get(name))
                if way:
                    edits[field] = {way: amount}
                elif how == "times":
                    self.plan.unread.append(mark)
                elif field == "battery_count":
                    edits.setdefault(field, {"by": 1 if how == "up" else -1})
                else:
                    edits.setdefault(field, {"factor": _STEP_FACTORS[how]})
            elif name in PART_NAMES:
                words = self._looked_up if how == "same" else self._values.part_words(mark)
                joined = joined_part(earlier.get("value", ""), words, mark)
                if joined is None:
                    self.plan.clashes.append((set_by[field], mark))
                edits[field], set_by[field] = {"value": joined or words}, mark
            elif amounts := self._values.amounts(mark, field):
                if earlier.get("value", amounts[-1]) != amounts[-1]:
                    self.plan.clashes.append((set_by[field], mark))
                edits[field], set_by[field] = {"value": amounts[-1]}, mark
            else:
                self.plan.unread.append(mark)
        return [{"field": field, **change} for field, change in edits.items() if change != {"value": ""}]

    def _saves(self, marks: list[Mark]) -> list[dict[str, Any]]:
        """One for each file: "as STL and as CSV" is two."""
        saves: list[dict[str, Any]] = [{}]
        folders = [self._values.path(mark) for mark in marks if mark.label == Label("folder")]
        for mark in marks:
            if mark.label.name == "folder":
                continue
            is_format = mark.label.name in FORMATS
            key, value = ("format", mark.label.name) if is_format else ("path", self._values.path(mark))
            if value.lower() in FORMATS:  # "as a CSV" names no file.
                key, value = "format", value.lower()
            earlier = saves[-1].get(key, value)
            if {earlier, value} == {"table", "csv"}:
                value = "table"
            elif earlier != value:
                saves.append({})
            saves[-1][key] = value
        for save in saves:
            if save.get("path", "").lower().endswith(f".{save.get('format')}"):
                del save["format"]
            if folders:
                save["path"] = posixpath.join(folders[-1], save.get("path", ""))
        return saves


def _in_running_order(steps: list[Step]) -> list[Step]:
    ordered: list[Step] = []
    waiting: list[Step] = []
    for step in steps:
        if any(mark.label == Label("later") for mark in step.marks):
            waiting.append(step)
        else:
            ordered += [step, *waiting]
            waiting = []
    return ordered + waiting


def _on_designs(calls: list[Call], designs: list[int]) -> list[Call]:
    """Each call on each design. A second change builds on the first, so it names no design."""
    numbered = []
    for design in designs:
        for place, call in enumerate(calls):
            builds_on_first = place > 0 and call.tool in ("edit_design", "refine_design")
            numbered.append(
                call if builds_on_first else Call(call.tool, {**call.arguments, "design": design})
            )
    return numbered
