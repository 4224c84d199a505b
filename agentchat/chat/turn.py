"""What one message led to: its steps, and the designs, tables and plots in them.

Every string is plain text, never markup.
"""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from agentchat.calls import Call
from agentchat.design.figures import FIGURES
from agentchat.design.tree import TreePath
from agentchat.designer.request import Request
from agentchat.flight.result import Result

UNDO = 0  # in `Step.moves`; designs are numbered from 1
BUILT, PASTED = "your build", "given as a tree"  # the origins of designs that are the user's own


@dataclass(frozen=True)
class Design:
    number: int
    recorded: Result  # as it was worked out then, which may lack figures that were added since
    request: Request  # the standing requirements that it was made for
    changed: tuple[TreePath, ...] = ()  # leaves that differ from the design it came from
    estimate: dict[str, float] = field(default_factory=dict)  # AGENT's own figures
    origin: str = ""  # how it came about: "edited from 2"
    units: str = "metric"  # of the sentences in its result

    @cached_property
    def result(self) -> Result:
        """With every figure. If one is lacking this loads the flight model, so lists use `recorded`."""
        old = self.recorded
        if FIGURES.keys() <= old.scores.keys():
            return old
        from agentchat.worlds import world_named

        return self.request.judged(world_named(old.world).evaluate(old.design, old.conditions))

    def to_json(self) -> dict[str, Any]:
        return {
            "number": self.number,
            "result": self.recorded.to_json(),
            "request": self.request.to_json(),
            "changed": self.changed,
            "estimate": self.estimate,
            "origin": self.origin,
            "units": self.units,
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Design":
        return cls(
            number=data["number"],
            recorded=Result.from_json(data["result"]),
            request=Request.from_json(data["request"]),
            changed=tuple(map(tuple, data["changed"])),
            estimate=data["estimate"],
            origin=data["origin"],
            units=data["units"],
        )


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[str]
    rows: list[list[str]]
    data: list[list[str | float]] = field(default_factory=list)  # headings, then rows of bare SI numbers


@dataclass(frozen=True)
class Plot:
    x_label: str
    y_label: str
    x: list[float]
    y: list[float]
    style: str  # "line", "scatter" or "bars"
    names: list[str] = field(default_factory=list)  # of each bar, or each point's design number
    current: int | None = None  # index of the point that is the design as it stands


@dataclass
class Step:
    """What one call did."""

    understood: str = ""  # the call in words, with units; empty for taking in a pasted tree
    reply: str = ""
    reminder: str = ""  # said in an earlier turn, and repeated only in the JSON reply
    shown: list[Design] = field(default_factory=list)  # as cards
    cited: list[Design] = field(default_factory=list)  # in a sentence or a table, with no card
    tables: list[Table] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    added: list[Design] = field(default_factory=list)  # the designs that got a number
    moves: list[int] = field(default_factory=list)  # each a design made current, or UNDO
    what_if: Design | None = None  # a design in conditions that it was only tried in
    world: str | None = None  # the world that it chose for new designs
    units: str | None = None  # the units that it chose: "metric", "imperial" or "auto"
    saved: list[str] = field(default_factory=list)  # the files that it wrote
    fell_short: bool = False  # a search could not meet the request

    def to_json(self) -> dict[str, Any]:
        """The stored form. A design that the step added is written once, and then named by its number."""

        def stored(design: Design) -> Any:
            return design.number if design in self.added else design.to_json()

        return {
            **vars(self),
            "added": [design.to_json() for design in self.added],
            "shown": [stored(design) for design in self.shown],
            "cited": [stored(design) for design in self.cited],
            "what_if": self.what_if and stored(self.what_if),
            "tables": [asdict(table) for table in self.tables],
            "plots": [asdict(plot) for plot in self.plots],
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Step":
        added = {design["number"]: Design.from_json(design) for design in data["added"]}

        def restored(design: Any) -> Design:
            return added[design] if isinstance(design, int) else Design.from_json(design)

        parts: dict[str, Any] = {
            "added": list(added.values()),
            "shown": [restored(design) for design in data["shown"]],
            "cited": [restored(design) for design in data["cited"]],
            "what_if": data["what_if"] and restored(data["what_if"]),
            "tables": [Table(**table) for table in data["tables"]],
            "plots": [Plot(**plot) for plot in data["plots"]],
        }
        return cls(**data | parts)


@dataclass
class Turn:
    """It reads in this order: each step, the error, the note."""

    message: str
    calls: list[Call] = field(default_factory=list)  # as read, whether or not they ran
    ignored: list[str] = field(default_factory=list)  # the user's words for what no call can hold
    steps: list[Step] = field(default_factory=list)
    error: str | None = None  # of the last step, or of reading the message
    note: str = ""  # what was left undone, and any question
    question: dict[str, Any] | None = None  # the reader's, which the next message may answer
    is_answer: bool = False  # to the question of the turn before
    after_yes: list[Call] = field(default_factory=list)  # to run if a file may be replaced; the save is first
    units: str = "metric"  # what it is written in, for `design.units.shown_in`

    @property
    def needs_answer(self) -> bool:
        return bool(self.question or self.after_yes)

    @property
    def fell_short(self) -> bool:
        return any(step.fell_short for step in self.steps)

    @property
    def reply(self) -> str:
        """Its sentences, without the error."""
        return "\n".join(filter(None, [*(step.reply for step in self.steps), self.note]))

    def add_note(self, sentence: str) -> None:
        self.note = "\n".join(filter(None, [self.note, sentence]))

    def to_json(self) -> dict[str, Any]:
        """The stored form."""
        return {
            **vars(self),
            "calls": [asdict(call) for call in self.calls],
            "after_yes": [asdict(call) for call in self.after_yes],
            "steps": [step.to_json() for step in self.steps],
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Turn":
        parts: dict[str, Any] = {
            "calls": [Call(**call) for call in data["calls"]],
            "after_yes": [Call(**call) for call in data["after_yes"]],
            "steps": [Step.from_json(step) for step in data["steps"]],
        }
        return cls(**data | parts)
