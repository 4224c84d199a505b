"""What every world offers. Cheap to import: Numba loads when a design is first assembled."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Self

from agentchat.design.carried import carried_parts
from agentchat.design.conditions import Conditions, conditions_of
from agentchat.design.figures import FIGURES, FLIGHT_FIGURES
from agentchat.design.grammar import Tree
from agentchat.flight.lazy import lazy
from agentchat.flight.result import Limit, Purchase, Result, RotorPoint, SpeedPoint
from agentchat.parts.catalogue import Catalogue
from agentchat.parts.records import Part

if TYPE_CHECKING:
    from agentchat.flight.assembly import Assembly

LEAST_P_FLIES = 0.5
MOTOR_OUT_SPARE = 0.2  # of each remaining rotor's thrust


@dataclass(frozen=True)
class World(ABC):
    """A flight model: its parts, its fitted constants, and its rules."""

    name: ClassVar[str]
    stages: ClassVar[tuple[str, ...]]  # the slower values that its flights keep, in the order they are needed
    catalogue: Catalogue
    folder: Path  # of its fitted constants

    def with_parts(self, parts: Iterable[Part]) -> Self:
        return replace(self, catalogue=self.catalogue.with_parts(parts))

    def catalogue_for(self, tree: Tree) -> Catalogue:
        """With the parts that the tree carries, which win over any of the same name."""
        return self.catalogue.with_parts(carried_parts(tree))

    def evaluate(self, tree: Tree, conditions: Conditions | None = None) -> Result:
        return self.fly(tree, conditions).result()

    def evaluate_all(self, trees: Iterable[Tree], conditions: Conditions | None = None) -> list[Result]:
        """Quicker than one by one: each stage's code and tables stay in the CPU's cache for all the trees."""
        flights = [self.fly(tree, conditions) for tree in trees]
        for stage in self.stages:
            for flight in flights:
                attrgetter(stage)(flight)
        return [flight.result() for flight in flights]

    def fly(self, tree: Tree, conditions: Conditions | None = None) -> "Flight":
        """By default, in the conditions that the tree was designed for."""
        return self._flight(tree, conditions or conditions_of(tree))

    @abstractmethod
    def assemble(self, tree: Tree, payload_kg: float = 0.0) -> "Assembly": ...

    @abstractmethod
    def _flight(self, tree: Tree, conditions: Conditions) -> "Flight": ...


class Flight(ABC):
    """One design in one set of conditions. Each value is worked out when it is first asked for.

    Each world's has an attribute for every figure that `design.figures` asks of it, which is 0 where the
    design cannot do the thing.
    """

    def __init__(self, world: World, tree: Tree, conditions: Conditions, assembly: "Assembly") -> None:
        self.world, self.tree, self.conditions, self.assembly = world, tree, conditions, assembly

    @property
    @abstractmethod
    def p_flies(self) -> float: ...

    @property
    @abstractmethod
    def limits(self) -> dict[str, Limit]:
        """What a sound design stays within, besides flying with no collision. Has `battery` and `cells`."""

    @abstractmethod
    def one_way_m(self, headwind_mps: float) -> float:
        """Its range over the ground. A wind from behind is negative."""

    @abstractmethod
    def intervals(self) -> dict[str, tuple[float, float]]: ...

    @abstractmethod
    def reasons(self) -> list[str]: ...

    @abstractmethod
    def warnings(self) -> list[str]: ...

    @abstractmethod
    def speed_table(self) -> list[SpeedPoint]:
        """Each whole speed at which it flies level, from a hover up."""

    @abstractmethod
    def rotor_table(self) -> list[RotorPoint]: ...

    @abstractmethod
    def purchases(self) -> list[Purchase]: ...

    def figure(self, name: str) -> float:
        return FIGURES[name].compute(self)

    @lazy
    def scores(self) -> dict[str, float]:
        return {name: figure.compute(self) for name, figure in FIGURES.items()}

    @property
    def unloaded(self) -> Self:
        """The same flight with no payload."""
        # Keeping itself would make a cycle, and hold its arrays until the next garbage collection.
        return self._without_payload if self.conditions.payload_kg else self

    @lazy
    def _without_payload(self) -> Self:
        empty = self.conditions.updated({"payload_kg": 0.0})
        return type(self)(self.world, self.tree, empty, self.world.assemble(self.tree))

    @lazy
    def radius_m(self) -> float:
        """With the wind whichever way is worse, and never more than in a calm."""
        back = self.unloaded if self.conditions.returns_empty else self
        radii_m = []
        for wind_mps in {0.0, self.conditions.wind_mps, -self.conditions.wind_mps}:
            out_m = self.one_way_m(wind_mps)
            home_m = max(self.one_way_m(-wind_mps), back.one_way_m(-wind_mps))
            radii_m.append(out_m * home_m / (out_m + home_m) if out_m and home_m else 0.0)
        return min(radii_m)

    @lazy
    def flies(self) -> bool:
        return self.p_flies >= LEAST_P_FLIES and self._has_figures

    @property
    def _has_figures(self) -> bool:
        return all(self.figure(name) > 0 for name in FLIGHT_FIGURES)

    @lazy
    def faults(self) -> list[str]:
        """Why the design is not sound, in words. Empty if it is."""
        found = []
        if not self.flies:
            found.append("it is unlikely to fly" if self._has_figures else "it does not fly")
        if count := len(self.assembly.avoidable_collisions):
            found.append("it has 1 interference" if count == 1 else f"it has {count} interferences")
        return found + [limit.fault for limit in self.limits.values() if limit.load > 1]

    def result(self) -> Result:
        return Result(
            design=self.tree,
            flies=self.flies,
            p_flies=self.p_flies,
            scores=self.scores,
            reasons=self.reasons(),
            warnings=self.warnings(),
            intervals=self.intervals(),
            collisions=self.assembly.collisions,
            battery_load=self.limits["battery"].load,
            cells_ok=self.limits["cells"].load <= 1,
            centre_of_mass_mm=self.assembly.centre_of_mass_mm,
            conditions=self.conditions,
            world=self.world.name,
            faults=self.faults,
        )
