"""Designs for AGENT to learn from: the user's labelled ones, and new ones that the flight model labels."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from agentchat import flight
from agentchat.agent.tasks import Sample
from agentchat.dataset.splits import train_and_val
from agentchat.design.fuselage import LAYOUTS, fitted_body
from agentchat.design.grammar import BODY, MOTOR_TYPE, Number, Tree
from agentchat.design.sampling import BATTERY_NAMES, sample_tree, sample_value
from agentchat.design.sources import Labelled, labelled
from agentchat.design.tree import TreePath, counts, replaced, slots, value_at
from agentchat.designer.cost import Cost
from agentchat.designer.request import Bound, Request
from agentchat.designer.search import standard_starts
from agentchat.designer.shaping import EVERYTHING
from agentchat.designer.soundness import LEAST_P_FLIES, faults
from agentchat.designer.tuning import Tuner
from agentchat.flight.result import Result
from agentchat.machine import in_parallel
from agentchat.progress import Progress
from agentchat.worlds.aircraftverse.envelope import Envelope
from agentchat.worlds.aircraftverse.world import SHIPPED

CHUNK = 250
# What each chunk in turn holds: designs tuned to be sound, variations on those given, or random ones.
AGENT_MIX = ("tuned", "random", *["varied"] * 4, "tuned", *["varied"] * 5)
MADE_UP_CHECKS = 1000
ROTOR_COUNTS = (4, 6, 8, 5, 7, 4, 6, 8, 5, 7, 4, 6, 9, 10, 12)
WINGED_EVERY = 7
HOVER_RANGE_S = (30, 2000)


def training_samples(
    data: str | Path | None,
    val: str | Path | None,
    count: int,
    seed: int,
    progress: Progress,
    mix: Sequence[str] = AGENT_MIX,
) -> tuple[Iterator[Sample], Iterator[Sample]]:
    """Samples to train on, with about `count` new ones among them, and samples to validate with."""
    progress("Reading the labelled designs", None)
    if data:
        train, held = train_and_val(Path(data), Path(val) if val else None)
    else:
        train, held = [], list(labelled([val] if val else []))
    made = _make_samples(count, [record.design for record in train], mix, seed, progress)
    checks: Iterator[Sample] = map(_from_labelled, held)
    if not (data or val):
        random = Random(f"{seed} validation")
        checks = (_labelled(sample_tree(random)) for _ in range(MADE_UP_CHECKS))
    return itertools.chain(map(_from_labelled, train), made), checks


def _from_labelled(record: Labelled) -> Sample:
    """The user's results stand; the flight model only adds the figures that they lack."""
    may_be_sound = record.figures["interferences"] == 0 and record.figures["hover_time_s"] > 0
    is_sound = may_be_sound and _is_sound(flight.evaluate(record.design))
    return Sample(record.design, _build_figures(record.design) | record.figures, is_sound)


def _make_samples(
    count: int, like: Sequence[Tree], mix: Sequence[str], seed: int, progress: Progress
) -> Iterator[Sample]:
    random, chunks, tuned = Random(seed), -(-count // CHUNK), itertools.count()
    jobs = (
        (
            f"{seed} {index}",
            next(tuned) if kind == "tuned" else None,
            random.choices(like, k=CHUNK) if like and kind == "varied" else [],
        )
        for index, kind in zip(range(chunks), itertools.cycle(mix))
    )
    for done, chunk in enumerate(in_parallel(_make_chunk, jobs), 1):
        progress("Labelling designs with the flight model", done / chunks)
        yield from chunk


def _make_chunk(job: tuple[str, int | None, list[Tree]]) -> list[Sample]:
    seed, tuned_frame, like = job
    random = Random(seed)
    if tuned_frame is not None:
        return [sample for sample in map(_labelled, _tuned(tuned_frame, random)) if sample.is_sound]
    trees = [_varied(tree, like, random) for tree in like] or [sample_tree(random) for _ in range(CHUNK)]
    return [_labelled(tree) for tree in trees]


def _labelled(tree: Tree) -> Sample:
    result = flight.evaluate(tree)
    return Sample(tree, result.scores | _build_figures(tree), _is_sound(result))


def _is_sound(result: Result) -> bool:
    return not faults(result) and result.p_flies >= LEAST_P_FLIES


def _build_figures(tree: Tree) -> dict[str, float]:
    assembly = flight.assemble(tree)
    thrust_to_weight = Envelope(assembly, SHIPPED).thrust_to_weight
    return {
        **counts(tree),
        "mass_kg": assembly.mass_kg,
        "span_mm": assembly.span_mm,
        "thrust_to_weight": thrust_to_weight,
    }


def _varied(tree: Tree, donors: list[Tree], random: Random) -> Tree:
    """The same frame with another battery, other designs' rotors and some new dimensions."""
    changes: list[tuple[TreePath, Any]] = [
        ((BODY.key,), fitted_body(random.choice(BATTERY_NAMES), random.choice(LAYOUTS), improved=False))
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


def _tuned(number: int, random: Random) -> list[Tree]:
    """One frame, with good powertrains for hover times across the whole range."""
    wings = 2 * (number % WINGED_EVERY == WINGED_EVERY - 1)
    cost = Cost(
        Request({"propellers": Bound(ROTOR_COUNTS[number % len(ROTOR_COUNTS)]), "wings": Bound(wings)})
    )
    frame = standard_starts(cost)[random.random() < 0.2]
    tuner = Tuner(frame, EVERYTHING, Cost(Request({"hover_time_s": Bound(min=0)})), may_shrink=True)
    costs, hover_s = tuner.rough_costs(), tuner.pool.figures["hover_time_s"]
    by_hover = np.argsort(hover_s)
    trees = []
    for wanted_s in np.geomspace(*HOVER_RANGE_S, CHUNK) * random.uniform(0.99, 1.01):
        first, last = np.searchsorted(
            hover_s, np.array([wanted_s / 1.02, wanted_s * 1.02], np.float32), sorter=by_hover
        )
        if len(near := by_hover[first:last]):
            rank = int(len(near) ** (random.random() ** 2)) - 1  # mostly the best, now and then any
            trees.append(tuner.build(tuner.parts_at(near[np.argpartition(costs[near], rank)[rank]])))
    return trees
