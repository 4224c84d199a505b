"""A conversation: its turns, the numbered designs that they made, and which one is current."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from agentchat.calls import Call
from agentchat.design.tree import TreePath
from agentchat.designer.request import Request
from agentchat.flight.result import Result

UNDO = 0  # in `Turn.moves`; designs are numbered from 1


@dataclass(frozen=True)
class Design:
    number: int
    result: Result
    request: Request  # the standing requirements that it was made for
    changed: tuple[TreePath, ...] = ()  # leaves that differ from the design it came from
    estimate: dict[str, float] = field(default_factory=dict)  # AGENT's own figures

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "result": self.result.to_json(), "request": self.request.to_json()}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Design":
        result, request = Result.from_json(data["result"]), Request.from_json(data["request"])
        return cls(data["number"], result, request, tuple(map(tuple, data["changed"])), data["estimate"])


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Plot:
    x_label: str
    y_label: str
    x: list[float]
    y: list[float]
    style: str  # "line", "scatter", or "bars", which has a name for each value
    names: list[str] = field(default_factory=list)
    current: int | None = None  # index of the point that is the design as it stands


@dataclass
class Turn:
    """Everything that one message led to. Every string is plain text, never markup."""

    message: str
    call: Call | None = None
    understood: str = ""  # the call in words, with units
    reply: str = ""
    error: str | None = None
    shown: list[Design] = field(default_factory=list)
    compared: list[int] = field(default_factory=list)  # designs shown in a table, not as cards
    tables: list[Table] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    added: list[Design] = field(default_factory=list)  # the designs that got a number
    moves: list[int] = field(default_factory=list)  # each a design made current, or UNDO
    awaiting: str | None = None  # a "yes" now runs `call`: "reading" if it was unsure, "replace" over a file
    fell_short: bool = False  # a search could not meet the request

    def to_json(self) -> dict[str, Any]:
        """The stored form. A design that is both added and shown is written once."""
        return {
            **vars(self),
            "call": self.call and asdict(self.call),
            "added": [design.to_json() for design in self.added],
            "shown": [d.number if d in self.added else d.to_json() for d in self.shown],
            "tables": [asdict(table) for table in self.tables],
            "plots": [asdict(plot) for plot in self.plots],
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Turn":
        added = {design["number"]: Design.from_json(design) for design in data["added"]}
        parts: dict[str, Any] = {
            "call": data["call"] and Call(**data["call"]),
            "added": list(added.values()),
            "shown": [added[d] if isinstance(d, int) else Design.from_json(d) for d in data["shown"]],
            "tables": [Table(**table) for table in data["tables"]],
            "plots": [Plot(**plot) for plot in data["plots"]],
        }
        return cls(**data | parts)


class Conversation:
    def __init__(self, turns: Iterable[Turn] = (), stored_id: int | None = None) -> None:
        self.turns: list[Turn] = []
        self.designs: list[Design] = []
        self.history: list[int] = []  # what undo walks back through; the last is current
        self.stored_id = stored_id
        for turn in turns:
            self.add(turn)
        self.stored_turns = len(self.turns) if stored_id else 0

    @property
    def current(self) -> Design | None:
        return self.designs[self.history[-1] - 1] if self.history else None

    def add(self, turn: Turn) -> None:
        self.turns.append(turn)
        self.designs += turn.added
        for move in turn.moves:
            if move == UNDO:
                self.history.pop()
            else:
                self.history.append(move)

    def after(self, turn: Turn) -> "Conversation":
        """A copy with the turn added, leaving this one as it is."""
        copy = Conversation()
        copy.turns, copy.designs, copy.history = self.turns[:], self.designs[:], self.history[:]
        copy.add(turn)
        return copy
