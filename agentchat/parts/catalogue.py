"""A set of parts to choose from. Each world has one, and a user's own parts make a larger one."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from agentchat.parts.named import aircraftverse_parts, as_sold
from agentchat.parts.records import Airfoil, Battery, Motor, Part, Propeller, Servo, read_table
from agentchat.parts.standard import standard_parts

SERVOS: dict[str, Servo] = read_table("servos", Servo)
AIRFOILS: dict[str, Airfoil] = read_table("airfoils", Airfoil)


@dataclass(frozen=True, eq=False, repr=False)
class Catalogue:
    """Parts by their name in a tree. It never changes, so it can be the key of a cache."""

    motors: Mapping[str, Motor]
    propellers: Mapping[str, Propeller]
    batteries: Mapping[str, Battery]
    takes_any_part: bool  # whether a part that it lacks can be made from a description

    @classmethod
    def from_parts(cls, parts: Iterable[Part], takes_any_part: bool) -> "Catalogue":
        kinds: dict[str, dict[str, Any]] = {"motor": {}, "propeller": {}, "battery": {}}
        for part in parts:
            kinds[part.kind][part.name] = part
        return cls(kinds["motor"], kinds["propeller"], kinds["battery"], takes_any_part)

    def of(self, kind: str) -> Mapping[str, Any]:
        if kind == "motor":
            return self.motors
        if kind == "propeller":
            return self.propellers
        return {"battery": self.batteries, "servo": SERVOS, "airfoil": AIRFOILS}[kind]  # type: ignore[return-value]

    def __iter__(self) -> Iterator[Part]:
        yield from self.motors.values()
        yield from self.propellers.values()
        yield from self.batteries.values()

    def with_parts(self, parts: Iterable[Part]) -> "Catalogue":
        """These parts too. Each takes the place of any that has its name."""
        new = tuple(part for part in parts if self.of(part.kind).get(part.name) != part)
        return _extended(self, new) if new else self

    def twin(self, part: Part) -> Any:
        """The same product under this catalogue's name for it, or None."""
        return next((other for other in self.of(part.kind).values() if other.label == part.label), None)


@lru_cache(maxsize=64)
def _extended(catalogue: Catalogue, parts: tuple[Part, ...]) -> Catalogue:
    added = Catalogue.from_parts(parts, catalogue.takes_any_part)
    return Catalogue(
        {**catalogue.motors, **added.motors},
        {**catalogue.propellers, **added.propellers},
        {**catalogue.batteries, **added.batteries},
        catalogue.takes_any_part,
    )


@cache
def aircraftverse_catalogue() -> Catalogue:
    """The simulator's parts, with its names, numbers and order."""
    return Catalogue.from_parts(aircraftverse_parts(), takes_any_part=False)


@cache
def real_catalogue() -> Catalogue:
    """The named parts as they are sold, and the standard sizes."""
    parts = [*map(as_sold, aircraftverse_catalogue()), *standard_parts()]
    return Catalogue.from_parts(parts, takes_any_part=True)


@cache
def aircraftverse_in_real_air() -> Catalogue:
    """The parts as they are sold, under the names that an AircraftVerse tree has for them."""
    parts = [as_sold(part)._replace(name=part.name) for part in aircraftverse_catalogue()]
    return Catalogue.from_parts(parts, takes_any_part=False)
