"""Designs for AGENT to learn from: the user's labelled ones, and new ones that the flight models label."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from agentchat.agent import storage
from agentchat.agent.model import Agent
from agentchat.agent.sums import design_numbers
from agentchat.agent.tasks import Sample
from agentchat.agent.training.run_folder import Job
from agentchat.agent.values import ESTIMATED_FIELDS, WISH_FIELDS
from agentchat.dataset.splits import train_and_val
from agentchat.design.figures import FIGURES
from agentchat.design.grammar import AIRCRAFTVERSE, COAXIAL_ARM, REAL, WORLD_NAMES, Tree, world_name
from agentchat.design.sampling import sample_tree
from agentchat.design.sources import Labelled, labelled
from agentchat.design.tree import leaves
from agentchat.designer.made_up import own_flights, random_conditions, tuned_flights, varied
from agentchat.flight.world import Flight
from agentchat.machine import in_parallel
from agentchat.progress import Progress
from agentchat.worlds import world_named, world_of

CHUNK = 250
# What each chunk in turn holds: designs tuned to be sound, variations on designs, or random ones.
AGENT_MIX: dict[str, tuple[str, ...]] = {
    AIRCRAFTVERSE: ("tuned", "random", "varied", "varied", "varied", "varied"),
    REAL: ("tuned", "varied", "tuned", "tuned"),
}
SCREENER_MIX = {AIRCRAFTVERSE: ("random", "varied", "varied", "varied", "varied")}
CONDITIONS_CHANCE = 0.3  # that a variation for AGENT is flown in other conditions than its own
MOST_CHECKS = 1000  # made up in each world, where there are no labelled designs to validate with
LEAST_P_FLIES = 0.8


class _Chunk(NamedTuple):
    seed: str
    world: str
    kind: str
    like: list[Tree] = []  # to vary
    conditions_chance: float = 0.0
    model: Path | None = None  # whose own drafts to fly


def agent_samples(job: Job, count: int, progress: Progress) -> tuple[Iterator[Sample], Iterator[Sample]]:
    """Samples to train on, with about `count` new ones among them, and samples to validate with."""
    mix, base = (
        {name: AGENT_MIX[name] for name in ([job.world] if job.world else WORLD_NAMES)},
        Path(str(job.base)),
    )
    if count and storage.is_model(base):
        with storage.reading(base) as info:
            # Only a model with a judge writes well and quickly enough to learn from its own drafts.
            mix |= {
                name: (*mix[name], "own")
                for name in info.schooling.worlds
                if name in mix and info.reads_numbers
            }
    return _samples(job.data, job.val, mix, count, job.seed or 0, progress, CONDITIONS_CHANCE, base)


def screener_samples(
    data: Path | None, val: Path | None, count: int, seed: int, progress: Progress
) -> tuple[Iterator[Sample], Iterator[Sample]]:
    return _samples(data, val, SCREENER_MIX, count, seed, progress)


def _samples(
    data: str | Path | None,
    val: str | Path | None,
    mix: Mapping[str, Sequence[str]],
    count: int,
    seed: int,
    progress: Progress,
    conditions_chance: float = 0.0,
    model: Path | None = None,
) -> tuple[Iterator[Sample], Iterator[Sample]]:
    progress("Reading the labelled designs", None)
    if data:
        train, held = train_and_val(Path(data), Path(val) if val else None)
    else:
        train, held = [], list(labelled([val] if val else []))
    random, chunks, checks = Random(seed), [], []
    like = {name: [r.design for r in train if world_name(r.design) == name] for name in mix}
    # The worlds take turns, so that even a few chunks hold both.
    turns = [
        (name, kinds[index])
        for index in range(max(map(len, mix.values())))
        for name, kinds in mix.items()
        if index < len(kinds)
    ]
    for first, (world, kind) in zip(range(0, count, CHUNK), itertools.cycle(turns)):
        trees = random.choices(like[world], k=CHUNK) if like[world] and kind == "varied" else []
        chunks.append(_Chunk(f"{seed} {first}", world, kind, trees, conditions_chance, model))
    for world in mix:
        if count and not any(world_name(record.design) == world for record in held):
            kind = "varied" if world == REAL else "random"
            checks += [
                _Chunk(f"{seed} check {n}", world, kind)
                for n in range(0, min(count // 4, MOST_CHECKS), CHUNK)
            ]
    return (
        itertools.chain(map(_from_labelled, train), _made(chunks, progress)),
        itertools.chain(map(_from_labelled, held), _made(checks, progress)),
    )


def _made(chunks: Sequence[_Chunk], progress: Progress) -> Iterator[Sample]:
    for done, samples in enumerate(in_parallel(_make_chunk, chunks), 1):
        progress("Labelling designs with the flight model", done / len(chunks))
        yield from samples


def _make_chunk(chunk: _Chunk) -> list[Sample]:
    random, world = Random(chunk.seed), world_named(chunk.world)
    if chunk.kind == "tuned":
        return [sample_of(flight, is_intended=True) for flight in tuned_flights(world, random, CHUNK)]
    if chunk.kind == "own":
        flights = own_flights(Agent.load(chunk.model), world, random, CHUNK)
        return [sample_of(flight, is_intended=True) for flight in flights]
    if chunk.like:
        like = chunk.like
    elif chunk.world == REAL:  # its grammar has no sampler, since nearly every draw of parts would be absurd
        like = [flight.tree for flight in tuned_flights(world, random, CHUNK // 5)]
    else:
        return [sample_of(world.fly(sample_tree(random))) for _ in range(CHUNK)]
    samples = []
    for original in random.choices(like, k=CHUNK):
        flight = world.fly(varied(world, original, like, random))
        if random.random() < chunk.conditions_chance:
            flight = world.fly(flight.tree, random_conditions(flight.assembly.mass_kg, random))
        samples.append(sample_of(flight))
    return samples


def sample_of(flight: Flight, is_intended: bool = False) -> Sample:
    is_sound = _is_sound(flight)
    # Only sound designs are written to order, so only they need the figures that are merely wished for.
    names = [name for name in (WISH_FIELDS if is_sound else ESTIMATED_FIELDS) if name in FIGURES]
    figures = {name: flight.figure(name) for name in names}
    if any(value == COAXIAL_ARM for _, value in leaves(flight.tree["hub"])):
        figures["coaxial"] = 1
    return _sample(flight, figures, is_sound, is_exemplary=is_sound and is_intended)


def _from_labelled(record: Labelled) -> Sample:
    """The user's results stand; the flight model only adds the figures that they lack."""
    flight = world_of(record.design).fly(record.design)
    figures = {name: flight.figure(name) for name in ESTIMATED_FIELDS if name not in record.figures}
    may_be_sound = record.figures["interferences"] == 0 and record.figures["hover_time_s"] > 0
    is_sound = may_be_sound and _is_sound(flight)
    return _sample(flight, figures | record.figures, is_sound, is_exemplary=is_sound)


def _is_sound(flight: Flight) -> bool:
    return flight.p_flies >= LEAST_P_FLIES and not flight.faults


def _sample(flight: Flight, figures: dict[str, float], is_sound: bool, is_exemplary: bool) -> Sample:
    numbers = design_numbers(flight.tree, flight.assembly, flight.conditions.payload_kg)
    rounded = numbers.astype(float).round(3).tolist()
    return Sample(flight.tree, figures, is_sound, flight.conditions.given(), rounded, is_exemplary)
