"""Which way each rotor turns and pushes, as a builder would set it up."""

import math

from agentchat.flight.placement import Rotor
from agentchat.flight.vectors import scaled

POINTS_DOWN = 0.3  # a motor whose axis dips more than this hangs under its arm


def alternate(rotors: list[Rotor]) -> list[Rotor]:
    """Neighbours round the aircraft turn opposite ways, and so do the two of a coaxial pair. All lift."""
    places = {rotor.position_mm[:2] for rotor in rotors if rotor.side != "pusher"}
    # Rounded, so that rotors in a row along one arm stay in order of their distance.
    around = sorted(places, key=lambda place: (round(math.atan2(place[1], place[0]), 6), math.hypot(*place)))
    spins = {place: 1.0 if index % 2 == 0 else -1.0 for index, place in enumerate(around)}
    return [_spun(rotor, spins.get(rotor.position_mm[:2], -1.0)) for rotor in rotors]


def _spun(rotor: Rotor, spin: float) -> Rotor:
    axis = scaled(rotor.thrust_axis, -1.0) if rotor.thrust_axis[2] > POINTS_DOWN else rotor.thrust_axis
    return Rotor(*rotor[:4], axis, rotor.side, -spin if rotor.side == "lower" else spin)
