"""New designs for a training set: sound ones, and variations that may or may not fly."""

import math
from collections.abc import Sequence
from random import Random
from typing import Any

from agentchat.agent.model import Agent
from agentchat.agent.values import new_scale, part_kind
from agentchat.design.conditions import STANDARD, Conditions, with_conditions
from agentchat.design.fuselage import LAYOUTS, fitted_body
from agentchat.design.grammar import BATTERY_COUNT, BODY, EXTRA_MASS, MOTOR_TYPE, REAL, Child, Number, Tree
from agentchat.design.sampling import sample_value
from agentchat.design.tree import Slot, TreePath, counts, replaced, slots, value_at
from agentchat.designer import shaping
from agentchat.designer.choices import by_likeness
from agentchat.designer.examples import HOVER_RANGE_S, tuned_designs
from agentchat.flight.world import Flight, World
from agentchat.parts.records import Battery
from agentchat.worlds.workshop import workshop_for

FRAMES_A_CALL = 4  # about; each takes a while to set up
NEIGHBOURS = 3  # tried for each tuned design, at a quarter of its cost
NEAR_BATTERIES = 12
ROTOR_COUNTS = (4, 5, 6, 7, 8, 4, 5, 6, 7, 8, 9, 10, 12)
WINGS_CHANCE = 0.12
DRAFTS_A_REQUEST = 25
OWN_CONDITIONS_CHANCE, TYPICAL_KG = 0.35, 3.0
WALK_STEPS = 10
GROUNDED_CHANCE = 0.25  # that a walk goes on from a design that cannot move
# Each change's share of a walk's steps. Without new arms, a model learns the given frames by heart.
CHANGES = {"arm": 0.4, "rotor": 0.2, "battery": 0.15, "powertrain": 0.25}
NEW_SIZE_CHANCE, BALANCED_CHANCE = 0.4, 0.1
MOST_GRAFTED = 16  # rotors or wings


def tuned_flights(world: World, random: Random, count: int) -> list[Flight]:
    """`count` or more sound designs. AGENT can write their arms, so it learns what its own answers do."""
    flights: list[Flight] = []
    while len(flights) < count:
        for tuned in tuned_designs(world, random, max(count // (FRAMES_A_CALL * NEIGHBOURS), 4)):
            flight = world.fly(_with_arms_rounded_up(tuned.tree), tuned.conditions)
            near = [_neighbour(flight, random) for _ in range(NEIGHBOURS)]
            flights += [each for each in (flight, *near) if not each.faults]
    return flights


def _neighbour(flight: Flight, random: Random) -> Flight:
    """With a battery like its own, and a payload like its own."""
    world, battery = flight.world, flight.assembly.battery
    others = by_likeness(world.catalogue, battery)[1:]
    alike = [other for other in others if isinstance(other, Battery) and other.cells == battery.cells]
    other = random.choice(alike[:NEAR_BATTERIES] or [battery])
    tree = shaping.with_parts(workshop_for(world), flight.tree, {"battery": other.name})
    payload_kg = round(flight.conditions.payload_kg * math.exp(random.uniform(-0.5, 0.3)), 3)
    conditions = flight.conditions.updated({"payload_kg": payload_kg})
    return world.fly(with_conditions(tree, conditions), conditions)


def own_flights(agent: Agent, world: World, random: Random, count: int) -> list[Flight]:
    """AGENT's own drafts. Those that fail are the near misses that its judge has to learn."""
    flights: list[Flight] = []
    while len(flights) < count:
        low, high = HOVER_RANGE_S[world.name]
        wishes: dict[str, float] = {"hover_time_s": low * (high / low) ** random.random()}
        wishes |= (
            {"wings": 2} if random.random() < WINGS_CHANCE else {"propellers": random.choice(ROTOR_COUNTS)}
        )
        conditions = (
            random_conditions(TYPICAL_KG, random) if random.random() < OWN_CONDITIONS_CHANCE else STANDARD
        )
        drafts = agent.generate(world, wishes, conditions, DRAFTS_A_REQUEST, random.getrandbits(32))
        flights += [world.fly(tree, conditions) for tree in drafts]
    return flights


def _with_arms_rounded_up(tree: Tree) -> Tree:
    return replaced(
        tree,
        [
            (path, next((step for step in new_scale(field) if step >= value), value))
            for path, field, value, _ in slots(tree)
            if isinstance(field, Number) and field.key.startswith("arm")
        ],
    )


def varied_flights(world: World, like: Sequence[Tree], random: Random, count: int) -> list[Flight]:
    if world.name == REAL:
        return [world.fly(_varied_real(world, tree, random)) for tree in random.choices(like, k=count)]
    flights: list[Flight] = []
    while len(flights) < count:
        flights += _walk(world, like, random)
    return flights


def _walk(world: World, like: Sequence[Tree], random: Random) -> list[Flight]:
    """One change at a time. It mostly goes back on a change that grounds the design, since most do."""
    tree, flights = random.choice(like), []
    for _ in range(WALK_STEPS):
        flights.append(flight := world.fly(_varied_simulated(world, tree, like, random)))
        if flight.figure("max_speed_mps") > 0 or random.random() < GROUNDED_CHANCE:
            tree = flight.tree
    return flights


def _varied_real(world: World, tree: Tree, random: Random) -> Tree:
    """The same frame with parts more or less like its own, other sizes, and perhaps a weighed mass."""
    changes: list[tuple[TreePath, Any]] = []
    for path, field, value, _ in slots(tree):
        if (kind := part_kind(field)) and random.random() < 0.6:
            alike = by_likeness(world.catalogue, world.catalogue.of(kind)[value])
            changes.append((path, alike[int((len(alike) / 2) ** random.random())].name))
        elif isinstance(field, Number) and field.usual and random.random() < 0.5:
            changes.append((path, float(round(value * math.exp(random.uniform(-0.15, 0.45))))))
        elif field is BATTERY_COUNT and random.random() < 0.15:
            changes.append((path, random.randint(1, 4)))
        elif field is EXTRA_MASS and random.random() < 0.2:
            changes.append((path, round(world.assemble(tree).mass_kg * random.uniform(-0.1, 0.5), 3)))
    return replaced(tree, changes)


def _varied_simulated(world: World, tree: Tree, donors: Sequence[Tree], random: Random) -> Tree:
    """With some new dimensions, and another design's arm, or its rotor, or another battery."""
    change = random.choices(list(CHANGES), list(CHANGES.values()))[0]
    if change == "arm":
        tree = _grafted(tree, random.choice(donors), random)
    places = slots(tree)
    changes: list[tuple[TreePath, Any]] = [
        (path, sample_value(field, random))
        for path, field, _, _ in places
        if isinstance(field, Number) and field.usual and not field.inert and random.random() < NEW_SIZE_CHANCE
    ]
    if change == "battery":
        battery = random.choice(tuple(world.catalogue.batteries))
        is_balanced = random.random() < BALANCED_CHANCE
        changes.append(((BODY.key,), fitted_body(battery, random.choice(LAYOUTS), improved=is_balanced)))
    elif change != "arm":
        donor = random.choice(donors)
        own, others = _rotor_paths(places), _rotor_paths(slots(donor))
        if change == "powertrain":
            changes.append(((BODY.key,), donor[BODY.key]))
        elif own:
            own = [random.choice(own)]
        for path in own if others else []:
            rotor = value_at(donor, random.choice(others))
            changes += [((*path, key), rotor[key]) for key in ("motor", "prop")]
    return replaced(tree, changes)


def _rotor_paths(places: Sequence[Slot]) -> list[TreePath]:
    return [slot.path[:-2] for slot in places if slot.field is MOTOR_TYPE]


def _grafted(tree: Tree, donor: Tree, random: Random) -> Tree:
    """With one of the donor's segments in the place of one of its own, unless that makes it too large."""
    own, other = (
        random.choice([s for s in slots(each) if isinstance(s.field, Child) and s.field.kind == "segment"])
        for each in (tree, donor)
    )
    grafted = replaced(tree, [(own.path, other.value)])
    return grafted if max(counts(grafted).values()) <= MOST_GRAFTED else tree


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
    return STANDARD.updated(
        {name: value for name, (chance, value) in drawn.items() if random.random() < chance}
    )
