"""A conversation: its turns, the numbered designs that they made, and what stands for the next message."""

import copy
from collections.abc import Iterable

from agentchat.chat.turn import UNDO, Design, Step, Table, Turn


class Conversation:
    def __init__(self, turns: Iterable[Turn] = (), stored_id: int | None = None) -> None:
        self.turns: list[Turn] = []
        self.designs: list[Design] = []
        self.history: list[int] = []  # what undo walks back through; the last is current
        self.what_if: Design | None = None  # the latest, until the current design changes
        self.latest_table: Table | None = None
        self.chosen_world: str | None = None
        self.chosen_units = "auto"  # which follows the units that the user types
        self.stored_id = stored_id
        for turn in turns:
            self.add(turn)
        self.stored_turns = len(self.turns) if stored_id else 0

    @property
    def current(self) -> Design | None:
        return self.designs[self.history[-1] - 1] if self.history else None

    @property
    def last_turn(self) -> Turn:
        return self.turns[-1] if self.turns else Turn("")

    @property
    def units(self) -> str:
        """What replies are being written in."""
        return self.last_turn.units

    def add(self, turn: Turn) -> None:
        self.turns.append(turn)
        for step in turn.steps:
            self._take(step)

    def after(self, turn: Turn) -> "Conversation":
        """A copy with the turn added, leaving this one as it is."""
        other = copy.copy(self)
        other.turns, other.designs, other.history = self.turns[:], self.designs[:], self.history[:]
        other.add(turn)
        return other

    def _take(self, step: Step) -> None:
        self.designs += step.added
        for move in step.moves:
            self.what_if = None
            if move == UNDO:
                self.history.pop()
            else:
                self.history.append(move)
        self.what_if = step.what_if or self.what_if
        self.chosen_world = step.world or self.chosen_world
        self.chosen_units = step.units or self.chosen_units
        if step.tables:
            self.latest_table = step.tables[-1]
