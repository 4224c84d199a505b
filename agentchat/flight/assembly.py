"""A design as parts in space: its mass, balance, span, part names and interferences."""

import itertools
import math
from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from agentchat.flight.compiled import Floats
from agentchat.flight.components import Part
from agentchat.flight.forces import masses_of
from agentchat.flight.lazy import lazy
from agentchat.flight.naming import PLACES, names_of, place_of
from agentchat.flight.overlap import overlapping_parts
from agentchat.flight.pieces import (
    BATTERY,
    FRAME,
    KINDS,
    PIECE,
    PROPELLER,
    place,
    widest_extent_mm,
)
from agentchat.flight.placement import Placement, Rotor
from agentchat.flight.result import Collision
from agentchat.parts.records import Battery


class PlacedPart(NamedTuple):
    kind: str  # one of `pieces.KINDS`
    name: str  # in words: "front left propeller"
    model: str  # its label, where it has one
    mass_kg: float
    centre_mm: tuple[float, float, float]  # its centre of mass


class Assembly:
    """Millimetres; +x is the direction of flight, +y is right and +z is down."""

    def __init__(self, placement: Placement, battery: Battery, payload_kg: float = 0.0) -> None:
        self.placement, self.battery, self.payload_kg = placement, battery, payload_kg
        self.rotors, self.wings = placement.rotors, placement.wings
        self.pieces = PIECE.join(placement.rows)
        place(self.pieces, FRAME.join(placement.frames))
        if payload_kg:
            self.pieces["mass_kg"][placement.cargo_piece] += payload_kg

    def carrying(self, payload_kg: float) -> "Assembly":
        """The same parts in the same places, with another payload."""
        return self if payload_kg == self.payload_kg else Assembly(self.placement, self.battery, payload_kg)

    @lazy
    def mass_kg(self) -> float:
        return float(self.pieces["mass_kg"].sum())

    @lazy
    def masses(self) -> Floats:
        """Its mass, balance and inertia, as `forces.weigh` takes them."""
        return masses_of(self.pieces)

    @lazy
    def centre_of_mass_mm(self) -> list[float]:
        return [round(mm, 2) for mm in self.masses[1:4].tolist()]

    @lazy
    def span_mm(self) -> float:
        """The largest horizontal extent in any direction: across the diagonal of an X-shaped quadcopter."""
        return widest_extent_mm(self.pieces)

    @lazy
    def wheelbase_mm(self) -> float:
        places = {rotor.position_mm[:2] for rotor in self.rotors if rotor.side != "pusher"}
        return max(itertools.starmap(math.dist, itertools.combinations(places, 2)), default=0.0)

    @lazy
    def names(self) -> list[str]:
        return names_of(self.placement.parts, self.pieces)

    @lazy
    def _main_pieces(self) -> list[int]:
        """For each part, the piece that has its mass."""
        return self.pieces["part"].searchsorted(np.arange(float(len(self.placement.parts)))).tolist()

    @lazy
    def parts(self) -> list[PlacedPart]:
        placed = []
        for index, part in enumerate(self.placement.parts):
            piece = self.pieces[self._main_pieces[index]]
            mass_kg, centre_mm = float(piece["mass_kg"]), tuple(piece["balance_mm"].tolist())
            placed.append(PlacedPart(KINDS[part.kind], self.names[index], part.model, mass_kg, centre_mm))
        return placed

    def rotor_name(self, rotor: Rotor) -> str:
        """As "front left", or "front left, lower"."""
        words = PLACES[place_of(*rotor.position_mm[:2])].strip()
        return f"{words}, {rotor.side}" if rotor.side in ("upper", "lower") else words

    @lazy
    def tally(self) -> Counter[Part]:
        """How many there are of each part."""
        return Counter(self.placement.parts)

    @lazy
    def battery_count(self) -> int:
        return sum(count for part, count in self.tally.items() if part.kind == BATTERY)

    @lazy
    def part_counts(self) -> dict[str, list[tuple[Any, int]]]:
        """For each kind of catalogue part, those used and how many. A pusher's are of kinds of their own."""
        found = {}
        lifters = [rotor for rotor in self.rotors if rotor.side != "pusher"]
        pushers = [rotor for rotor in self.rotors if rotor.side == "pusher"]
        for prefix, rotors in (("", lifters), ("pusher_", pushers)):
            if rotors:
                found[f"{prefix}motor"] = _counted([rotor.motor for rotor in rotors])
                found[f"{prefix}propeller"] = _counted([rotor.propeller for rotor in rotors])
        return found | {"battery": [(self.battery, self.battery_count)]}

    @lazy
    def catalogue_parts(self) -> list[tuple[Any, int]]:
        """Those of every kind in `part_counts`."""
        return [pair for counted in self.part_counts.values() for pair in counted]

    @lazy
    def collisions(self) -> list[Collision]:
        """Every pair of parts whose solids overlap, as AircraftVerse counts them."""
        count, clashes = len(self.placement.parts), self.placement.clashes
        overlaps = overlapping_parts(self.pieces, count, self.placement.floor_z_mm)
        for clash in clashes:
            overlaps[clash.first, clash.second] = False
        pairs = [divmod(index, count) for index in overlaps.ravel().nonzero()[0].tolist()]
        if not (pairs or clashes):
            return []
        names = self.names
        return [Collision(a, b, names[a], names[b]) for a, b in pairs] + [
            Collision(a, b, names[a], names[b], own_mounting, cause) for a, b, cause, own_mounting in clashes
        ]

    @lazy
    def avoidable_collisions(self) -> list[Collision]:
        return [collision for collision in self.collisions if not collision.own_mounting]

    def disc_overlap_mm(self, collision: Collision) -> float | None:
        """How much farther apart two colliding propellers would have to be. None for other pairs."""
        parts = self.placement.parts
        if parts[collision.first].kind != PROPELLER or parts[collision.second].kind != PROPELLER:
            return None
        first, second = self._main_pieces[collision.first], self._main_pieces[collision.second]
        centres_mm, radii_mm = self.pieces["centre_mm"], self.pieces["radii_mm"]
        apart_mm = math.dist(centres_mm[first].tolist(), centres_mm[second].tolist())
        return radii_mm.item(first, 0) + radii_mm.item(second, 0) - apart_mm


def _counted(parts: list[Any]) -> list[tuple[Any, int]]:
    by_name = {part.name: part for part in parts}
    return [(part, parts.count(part)) for part in by_name.values()]
