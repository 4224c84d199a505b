"""New designs for a training set: sound ones, and variations that may or may not fly."""

import math
from collections.abc import Sequence
from random import Random
from typing import Any

from agentchat.agent.values import new_scale
from agentchat.design.conditions import Conditions
from agentchat.design.fuselage import LAYOUTS, fitted_body
from agentchat.design.grammar import BODY, MOTOR_TYPE, Number, Tree
from agentchat.design.sampling import sample_value
from agentchat.design.tree import TreePath, replaced, slots, value_at
from agentchat.designer.examples import tuned_designs
from agentchat.flight.world import Flight, World

DESIGNS_A_FRAME = 50


def tuned_flights(world: World, random: Random, count: int) -> list[Flight]:
    """Sound designs, with the arms that AGENT can write, so that it learns what its own answers do."""
    flights: list[Flight] = []
    while len(flights) < count:
        for tuned in tuned_designs(world, random, min(count, DESIGNS_A_FRAME)):
            flight = world.fly(_with_arms_rounded_up(tuned.tree), tuned.conditions)
            if not flight.faults:
                flights.append(flight)
    return flights[:count]


def _with_arms_rounded_up(tree: Tree) -> Tree:
    return replaced(
        tree,
        [
            (path, next((step for step in new_scale(field) if step >= value), value))
            for path, field, value, _ in slots(tree)
            if isinstance(field, Number) and field.key.startswith("arm")
        ],
    )


def varied(world: World, tree: Tree, donors: Sequence[Tree], random: Random) -> Tree:
    """The same frame with another battery, other designs' rotors and some new dimensions."""
    battery = random.choice(tuple(world.catalogue.batteries))
    changes: list[tuple[TreePath, Any]] = [
        ((BODY.key,), fitted_body(battery, random.choice(LAYOUTS), improved=False))
    ]
    for path, field, _, _ in slots(tree):
        if field is MOTOR_TYPE and random.random() < 0.6:
            donor = random.choice(donors)
            if rotors := [
                value_at(donor, slot.path[:-2]) for slot in slots(donor) if slot.field is MOTOR_TYPE
            ]:
                rotor = random.choice(rotors)
                changes += [((*path[:-2], key), rotor[key]) for key in ("motor", "prop")]
        elif isinstance(field, Number) and field.usual and random.random() < 0.4:
            changes.append((path, sample_value(field, random)))
    return replaced(tree, changes)


def random_conditions(mass_kg: float, random: Random) -> Conditions:
    """One or a few are not the default."""
    drawn = {
        "payload_kg": (0.7, round(mass_kg * math.exp(random.uniform(-3.5, 0)), 3)),
        "altitude_m": (0.3, round(random.uniform(0, 5000))),
        "temperature_c": (0.2, round(random.uniform(-25, 45))),
        "wind_mps": (0.2, round(random.uniform(0, 16), 1)),
        "reserve": (0.2, round(random.uniform(0, 0.5), 2)),
        "returns_empty": (0.1, True),
    }
    return Conditions(**{name: value for name, (chance, value) in drawn.items() if random.random() < chance})
