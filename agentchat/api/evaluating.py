"""Whether designs fly."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Unpack

from agentchat.api.arguments import (
    GivenConditions,
    Location,
    WorldName,
    check_condition_names,
    checked_tree,
    optional_path,
    plain,
)
from agentchat.api.models import designer
from agentchat.design.conditions import STANDARD, Conditions, conditions_of
from agentchat.design.grammar import Tree, world_name
from agentchat.errors import AgentchatError
from agentchat.flight.result import Result as Result
from agentchat.flight.world import World
from agentchat.machine import batches
from agentchat.worlds import world_named

Engine = Literal["flight", "agent"]
BATCH_DESIGNS = {"flight": 64, "agent": 512}


def evaluate(
    tree: Tree | Result,
    *,
    world: WorldName | None = None,
    engine: Engine = "flight",
    model: Location | None = None,
    fit: Location | None = None,
    **conditions: Unpack[GivenConditions],
) -> Result:
    """Whether the design flies, its figures, and why.

    By default it flies in its own world, in the conditions that it was designed for.
    """
    return next(evaluate_many([tree], world=world, engine=engine, model=model, fit=fit, **conditions))


def evaluate_many(
    trees: Iterable[Tree | Result],
    *,
    world: WorldName | None = None,
    engine: Engine = "flight",
    model: Location | None = None,
    fit: Location | None = None,
    **conditions: Unpack[GivenConditions],
) -> Iterator[Result]:
    """The results in order, as they come. It runs in this process; `agentchat evaluate` uses every core."""
    evaluator = Evaluator(engine, world, optional_path(model), optional_path(fit), plain(conditions))
    for batch in batches(map(checked_tree, trees), evaluator.batch_size):
        yield from evaluator.results(batch)


@dataclass(frozen=True)
class Evaluator:
    """The settings for a run of designs. It is small, so that it can be sent to a worker."""

    engine: str = "flight"
    world: str | None = None  # None leaves each tree in its own
    model: Path | None = None
    fit: Path | None = None
    conditions: Mapping[str, Any] = field(default_factory=dict)  # they replace those that a tree carries

    def __post_init__(self) -> None:
        if self.engine not in BATCH_DESIGNS:
            raise AgentchatError(f'the engine must be "flight" or "agent", not {self.engine!r}')
        check_condition_names(self.conditions)
        STANDARD.updated(self.conditions)  # a bad value is refused once, not for each design

    @property
    def batch_size(self) -> int:
        return BATCH_DESIGNS[self.engine]

    def setting_of(self, tree: Tree) -> tuple[World, Conditions]:
        world = world_named(self.world or world_name(tree), self.fit)
        return world, conditions_of(tree).updated(self.conditions)

    def results(self, trees: Sequence[Tree]) -> list[Result]:
        """For trees that have just been read, and so need no second check."""
        results = []
        for outcome in self.outcomes(trees):
            if isinstance(outcome, AgentchatError):
                raise outcome
            results.append(outcome)
        return results

    def outcomes(self, trees: Sequence[Tree]) -> Iterator[Result | AgentchatError]:
        """As `results`, but a design that the flight model refuses does not stop the rest."""
        for (world, conditions), alike in itertools.groupby(trees, self.setting_of):
            if self.engine == "agent":
                yield from designer(self.model).agent().evaluate(world, list(alike), conditions)
            else:
                yield from _flown(world, list(alike), conditions)


def _flown(world: World, trees: list[Tree], conditions: Conditions) -> Sequence[Result | AgentchatError]:
    try:
        return world.evaluate_all(trees, conditions)
    except AgentchatError as error:
        if len(trees) == 1:
            return [error]
        return [outcome for tree in trees for outcome in _flown(world, [tree], conditions)]
