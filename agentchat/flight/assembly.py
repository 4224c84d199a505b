"""A design as parts in space: its mass, balance, span, part names and interferences."""

import itertools
import math
from collections import Counter
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from agentchat.flight.compiled import Records
from agentchat.flight.overlap import mark_overlaps
from agentchat.flight.pieces import (
    BATTERY,
    FRAME,
    FUSELAGE,
    HUB,
    KINDS,
    PIECE,
    PROPELLER,
    SENSOR,
    place,
    widest_extent_mm,
)
from agentchat.flight.placement import Placement, Rotor
from agentchat.flight.result import Collision
from agentchat.parts.records import Battery

OFF_CENTRE_MM = 15.0  # nearer than this to a centre plane, a part is on neither side of it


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
        self.pieces["mass_kg"][placement.cargo_piece] += payload_kg

    def carrying(self, payload_kg: float) -> "Assembly":
        """The same parts in the same places, with another payload."""
        return self if payload_kg == self.payload_kg else Assembly(self.placement, self.battery, payload_kg)

    def copy_of_pieces(self) -> Records:
        return PIECE.join([self.pieces.tobytes()])

    @cached_property
    def mass_kg(self) -> float:
        return float(self.pieces["mass_kg"].sum())

    @cached_property
    def centre_of_mass_mm(self) -> list[float]:
        return (self.pieces["mass_kg"] @ self.pieces["balance_mm"] / self.mass_kg).round(2).tolist()

    @cached_property
    def span_mm(self) -> float:
        """The largest horizontal extent in any direction: across the diagonal of an X-shaped quadcopter."""
        return widest_extent_mm(self.pieces)

    @cached_property
    def wheelbase_mm(self) -> float:
        places = {rotor.position_mm[:2] for rotor in self.rotors if rotor.side != "pusher"}
        return max(itertools.starmap(math.dist, itertools.combinations(places, 2)), default=0.0)

    @cached_property
    def _main_pieces(self) -> Records:
        return self.pieces[self.pieces["mass_kg"] > 0]

    @cached_property
    def names(self) -> list[str]:
        """Each part in words, front and left as seen in flight. Parts that share a name are numbered."""
        names = []
        for part, (x, y, _) in zip(
            self.placement.parts, self._main_pieces["centre_mm"].tolist(), strict=True
        ):
            if part.kind == SENSOR:
                names.append(part.model)
            elif part.kind >= FUSELAGE:
                names.append(KINDS[part.kind])
            else:
                names.append(_side_words(x, y) + KINDS[part.kind])
        if self.placement.parts[0].kind == HUB:
            names[0] = f"main {KINDS[HUB]}"
        totals, seen = Counter(names), dict.fromkeys(names, 0)
        for index, name in enumerate(names):
            if totals[name] > 1:
                seen[name] += 1
                names[index] = f"{name} {seen[name]}"
        return names

    @cached_property
    def parts(self) -> list[PlacedPart]:
        main = self._main_pieces
        return [
            PlacedPart(KINDS[part.kind], name, part.model, mass_kg, tuple(centre_mm))
            for part, name, mass_kg, centre_mm in zip(
                self.placement.parts,
                self.names,
                main["mass_kg"].tolist(),
                main["balance_mm"].tolist(),
                strict=True,
            )
        ]

    def rotor_name(self, rotor: Rotor) -> str:
        """As "front left", or "front left, lower"."""
        x_mm, y_mm, _ = rotor.position_mm
        words = _side_words(x_mm, y_mm).strip()
        return f"{words}, {rotor.side}" if rotor.side in ("upper", "lower") else words

    @cached_property
    def battery_count(self) -> int:
        return sum(part.kind == BATTERY for part in self.placement.parts)

    @cached_property
    def part_counts(self) -> dict[str, list[tuple[Any, int]]]:
        """For each kind of catalogue part, those used and how many. A pusher's are of kinds of their own."""
        counted: dict[str, dict[str, tuple[Any, int]]] = {}
        for rotor in self.rotors:
            kinds = ("pusher_motor", "pusher_propeller") if rotor.side == "pusher" else ("motor", "propeller")
            for kind, part in zip(kinds, (rotor.motor, rotor.propeller), strict=True):
                by_name = counted.setdefault(kind, {})
                by_name[part.name] = part, by_name.get(part.name, (part, 0))[1] + 1
        found = {kind: list(by_name.values()) for kind, by_name in counted.items()}
        return found | {"battery": [(self.battery, self.battery_count)]}

    @cached_property
    def collisions(self) -> list[Collision]:
        """Every pair of parts whose solids overlap, as AircraftVerse counts them."""
        names, parts = self.names, self.placement.parts
        overlaps = np.zeros((len(parts), len(parts)), np.bool_)
        mark_overlaps(self.pieces, self.placement.floor_z_mm, overlaps)
        built_in = []
        for first, second, cause, own_mounting in self.placement.clashes:
            overlaps[first, second] = False
            built_in.append(Collision(first, second, names[first], names[second], own_mounting, cause))
        pairs = zip(*(indices.tolist() for indices in overlaps.nonzero()), strict=True)
        return [Collision(first, second, names[first], names[second]) for first, second in pairs] + built_in

    def disc_overlap_mm(self, collision: Collision) -> float | None:
        """How much farther apart two colliding propellers would have to be. None for other pairs."""
        first, second = self._main_pieces[collision.first], self._main_pieces[collision.second]
        if first["kind"] != PROPELLER or second["kind"] != PROPELLER:
            return None
        apart_mm = math.dist(first["centre_mm"], second["centre_mm"])
        return float(first["radii_mm"][0] + second["radii_mm"][0] - apart_mm)


def _side_words(x_mm: float, y_mm: float) -> str:
    lengthwise = "front " if x_mm > OFF_CENTRE_MM else "rear " if x_mm < -OFF_CENTRE_MM else ""
    sideways = "right " if y_mm > OFF_CENTRE_MM else "left " if y_mm < -OFF_CENTRE_MM else ""
    return lengthwise + sideways or "centre "
