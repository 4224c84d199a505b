"""A design under test, with what the search asks about it again and again."""

from functools import cached_property

from agentchat.design.conditions import Conditions
from agentchat.design.grammar import Tree
from agentchat.designer.shaping import packed, parts_in, skeleton
from agentchat.flight.result import Result
from agentchat.worlds.workshop import Workshop


class Candidate:
    def __init__(self, workshop: Workshop, tree: Tree, conditions: Conditions) -> None:
        self.workshop, self.tree = workshop, tree
        self.flight = workshop.world.fly(tree, conditions)
        self._figures: dict[str, float] = {}

    def figure(self, name: str) -> float:
        if name not in self._figures:
            self._figures[name] = self.flight.figure(name)
        return self._figures[name]

    def result(self) -> Result:
        """Of the tree as it would be saved."""
        world, conditions = self.workshop.world, self.flight.conditions
        return world.evaluate(packed(world, self.tree, conditions), conditions)

    @cached_property
    def parts(self) -> dict[str, list[str]]:
        return parts_in(self.tree)

    @cached_property
    def main_parts(self) -> dict[str, str]:
        return {kind: names[0] for kind, names in self.parts.items()}

    @cached_property
    def skeleton(self) -> tuple[str, ...]:
        return skeleton(self.tree)

    @cached_property
    def loads(self) -> dict[str, float]:
        return self.workshop.loads(self.flight)

    @cached_property
    def oddness(self) -> float:
        return self.workshop.oddness(self.flight)
