"""What the search needs from a world besides its flight model: frames to start from, a quick estimate of
every way to equip them, and what its builders prefer."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from agentchat.design.conditions import Conditions
from agentchat.design.grammar import REAL, Child, Field, Tree
from agentchat.design.tree import Slot, TreePath, slots
from agentchat.flight.world import Flight, World
from agentchat.parts.records import Part


@dataclass(frozen=True)
class Freedom:
    """The subtrees that may change. By default that is all of it."""

    paths: tuple[TreePath, ...] = ((),)

    def covers(self, path: TreePath) -> bool:
        return any(path[: len(free)] == free for free in self.paths)

    def slots(self, tree: Tree) -> list[Slot]:
        return slots(tree) if () in self.paths else [slot for slot in slots(tree) if self.covers(slot.path)]


EVERYTHING = Freedom()


class Frame(NamedTuple):
    """Only its proportions matter; the search picks the parts and scales the arms."""

    figures: dict[str, float]  # those that the frame settles, such as the count of propellers
    awkwardness: float  # the least awkward are tried first
    tree: Tree
    needs: str = ""  # "layout" or "propellers", for one that would be a surprise unless that was asked for


class Job(NamedTuple):
    """A frame to equip."""

    tree: Tree
    conditions: Conditions
    options: Mapping[str, tuple[Part, ...]]  # by kind
    is_named: set[str]  # the kinds whose options the user named; of the others, odd ones may be passed over
    barred: Mapping[str, frozenset[str]]  # by kind, names that must not be used anywhere
    freedom: Freedom
    may_shrink: bool  # or else the arms keep their length, unless the propellers need more
    margin: float  # of the arms, over the shortest that keep the parts apart
    least_wheelbase_mm: float
    least_speed_mps: float


class Estimate(ABC):
    """Rough figures for many ways to equip one frame, to tell the search what is worth checking.

    Like a `Flight`, it has a property for each figure that it knows, worked out when first asked for; here
    each is an array. None is ever shown as a design's figure.
    """

    CHEAP: ClassVar[tuple[str, ...]]  # the figures that cost next to nothing

    def __init__(self, shared: Any, picks: dict[str, np.ndarray]) -> None:
        self.shared = shared  # what all the entries have in common
        self.picks = picks  # what tells them apart

    def __len__(self) -> int:
        return len(next(iter(self.picks.values())))

    def knows(self, figure: str) -> bool:
        return hasattr(type(self), figure)

    def subset(self, indices: np.ndarray) -> Self:
        return type(self)(self.shared, {name: column[indices] for name, column in self.picks.items()})

    @abstractmethod
    def chosen(self, kind: str) -> np.ndarray:
        """Each entry's part, as an index into the job's options."""

    @property
    @abstractmethod
    def loads(self) -> dict[str, np.ndarray]:
        """Some of `Workshop.loads`."""

    @property
    @abstractmethod
    def oddness(self) -> np.ndarray:
        """As `Workshop.oddness`."""

    @property
    @abstractmethod
    def traits(self) -> list[np.ndarray]:
        """Positive numbers. Entries that are alike in them err alike."""

    def extras(self, index: int) -> dict[Field, Any]:
        """What an entry settles besides its motor, propeller and battery."""
        return {}


class Workshop(ABC):
    least_thrust_to_weight: ClassVar[float] = 0.0  # of a proposal, unless the user asks for less
    useful_hover_s: ClassVar[float]  # aimed for where no hover time is asked
    usual_mass_kg: ClassVar[float] = 0.0  # aimed for where nothing says how large the aircraft is to be
    packs_add_up: ClassVar[bool]  # whether a second battery adds capacity

    def __init__(self, world: World) -> None:
        self.world = world

    @abstractmethod
    def frames(self) -> list[Frame]: ...

    @abstractmethod
    def estimate(self, job: Job) -> Estimate: ...

    @abstractmethod
    def loads(self, flight: Flight) -> dict[str, float]:
        """A search finds a model's holes, so it stays inside each limit by a margin. Over 1 is past it."""

    @abstractmethod
    def oddness(self, flight: Flight) -> float:
        """How much a builder would dislike it. 0.1 is as bad as a tenth more mass."""

    @abstractmethod
    def with_batteries(self, tree: Tree, count: int) -> Tree: ...

    def refitted(self, tree: Tree, freedom: Freedom) -> Tree:
        """With the free dimensions of its body laid out around its battery."""
        return tree

    def least_arm_mm(self, tree: Tree) -> float | None:
        """What the propellers need, where a rule gives that; else the search finds it by trial."""
        return None

    def suits(self, place: Field, part: Part) -> bool:
        """Whether a builder would think of this part for this place, unless it were named."""
        return True

    def other_arms(self, socket: Child) -> list[tuple[float, Tree]]:
        """Segments that could hang there, each with its awkwardness."""
        return []


@lru_cache(maxsize=16)
def workshop_for(world: World) -> Workshop:
    if world.name == REAL:
        from agentchat.worlds.real.workshop import RealWorkshop

        return RealWorkshop(world)
    from agentchat.worlds.aircraftverse.workshop import SimulatorWorkshop

    return SimulatorWorkshop(world)


def columns(parts: tuple[Any, ...], *names: str) -> dict[str, np.ndarray]:
    return {name: np.array([getattr(part, name) for part in parts], np.float32) for name in names}
