"""Designs for AGENT to learn from: the user's labelled ones, and new ones that the flight models label."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from agentchat.agent import storage
from agentchat.agent.judge.answers import HOVERS, MOVES
from agentchat.agent.judge.drawings import drawn
from agentchat.agent.model import Agent
from agentchat.agent.tasks import Sample, Samples
from agentchat.agent.training.run_folder import JUDGE, TRANSFORMER, Job
from agentchat.agent.values import ESTIMATED_FIELDS, WISH_FIELDS
from agentchat.dataset.splits import train_and_val
from agentchat.design.figures import FIGURES
from agentchat.design.grammar import AIRCRAFTVERSE, COAXIAL_ARM, REAL, WORLD_NAMES, Tree, world_name
from agentchat.design.sampling import sample_tree
from agentchat.design.sources import Labelled, labelled
from agentchat.design.tree import leaves
from agentchat.designer.made_up import own_flights, random_conditions, tuned_flights, varied_flights
from agentchat.flight.world import Flight
from agentchat.machine import batches, in_parallel
from agentchat.progress import Progress
from agentchat.worlds import world_named, world_of
from agentchat.worlds.aircraftverse.evaluation import SimulatorFlight

CHUNK = 250
# How many chunks of each kind a round holds, in each world. The kinds are designs that are tuned to be sound,
# variations on those, variations on the labelled designs, random ones, and the base's own drafts.
Round = Mapping[str, Mapping[str, int]]
ROUNDS: dict[str | None, Round] = {  # by what alone is trained
    None: {
        AIRCRAFTVERSE: {"tuned": 2, "near tuned": 1, "varied": 4, "own": 1},
        REAL: {"tuned": 2, "near tuned": 1, "own": 1},
    },
    TRANSFORMER: {AIRCRAFTVERSE: {"tuned": 1, "own": 1}, REAL: {"tuned": 1, "own": 1}},
    JUDGE: {
        AIRCRAFTVERSE: {"varied": 32, "random": 1, "tuned": 2, "near tuned": 2, "own": 2},
        REAL: {"tuned": 2, "near tuned": 3, "own": 2},
    },
}
SCREENER_ROUND = {AIRCRAFTVERSE: {"random": 1, "varied": 4}}
CONDITIONS_CHANCE = {"varied": 0.1, "near tuned": 0.3}  # that one is flown in other conditions than its own
MOST_CHECKS = 1000  # made up in each world, where there are no labelled designs to validate with
LEAST_P_FLIES = 0.8


class _Chunk(NamedTuple):
    seed: str
    world: str
    kind: str
    like: list[Tree] = []  # to vary
    conditions_chance: float = 0.0
    model: Path | None = None  # whose own drafts to fly


def agent_samples(job: Job, count: int, progress: Progress) -> tuple[Iterator[Samples], Iterator[Samples]]:
    """Samples to train on, with about `count` new ones among them, and samples to validate with."""
    base, drafted_in = Path(str(job.base)), tuple[str, ...]()
    if count and storage.is_model(base):
        with storage.reading(base) as info:
            # Only a model with a judge writes well and quickly enough to learn from its own drafts.
            drafted_in = info.schooling.worlds if info.reads_numbers else ()
    each_round = {
        world: {
            kind: n for kind, n in ROUNDS[job.only][world].items() if kind != "own" or world in drafted_in
        }
        for world in ([job.world] if job.world else WORLD_NAMES)
    }
    return _samples(job.data, job.val, each_round, count, job.seed or 0, progress, CONDITIONS_CHANCE, base)


def screener_samples(
    data: Path | None, val: Path | None, count: int, seed: int, progress: Progress
) -> tuple[Iterator[Sample], Iterator[Sample]]:
    train, held = _samples(data, val, SCREENER_ROUND, count, seed, progress, {})
    return (
        (sample for some in train for sample in some.samples),
        (sample for some in held for sample in some.samples),
    )


def _samples(
    data: str | Path | None,
    val: str | Path | None,
    each_round: Round,
    count: int,
    seed: int,
    progress: Progress,
    conditions_chances: Mapping[str, float],
    model: Path | None = None,
) -> tuple[Iterator[Samples], Iterator[Samples]]:
    progress("Reading the labelled designs", None)
    if data:
        train, held = train_and_val(Path(data), Path(val) if val else None)
    else:
        train, held = [], list(labelled([val] if val else []))
    like = {name: [r.design for r in train if world_name(r.design) == name] for name in each_round}
    chunks, checks, made = [], [], Counter[tuple[str, str]]()
    for _, (world, kind) in zip(range(0, count, CHUNK), itertools.cycle(_turns(each_round))):
        made[world, kind] += 1
        name = f"{seed} {world} {kind} {made[world, kind]}"
        trees = Random(name).choices(like[world], k=CHUNK) if like[world] and kind == "varied" else []
        chunks.append(_Chunk(name, world, kind, trees, conditions_chances.get(kind, 0.0), model))
    for world in each_round:
        if count and not any(world_name(record.design) == world for record in held):
            kind = "near tuned" if world == REAL else "random"
            checks += [
                _Chunk(f"{seed} check {n}", world, kind)
                for n in range(0, min(count // 4, MOST_CHECKS), CHUNK)
            ]
    return (
        itertools.chain(map(_from_labelled, batches(train, CHUNK)), _made(chunks, progress)),
        itertools.chain(map(_from_labelled, batches(held, CHUNK)), _made(checks, progress)),
    )


def _turns(each_round: Round) -> list[tuple[str, str]]:
    """Each world and kind for each of its chunks, so spread that even a few chunks hold both worlds."""
    turns = [
        (number / count, place, world, kind)
        for world, kinds in each_round.items()
        for place, (kind, count) in enumerate(kinds.items())
        for number in range(count)
    ]
    return [(world, kind) for *_, world, kind in sorted(turns)]


def _made(chunks: Sequence[_Chunk], progress: Progress) -> Iterator[Samples]:
    for done, samples in enumerate(in_parallel(_make_chunk, chunks), 1):
        progress("Labelling designs with the flight model", done / len(chunks))
        yield samples


def _make_chunk(chunk: _Chunk) -> Samples:
    flights = _flights(chunk)
    samples = [sample_of(flight, is_intended=chunk.kind in ("tuned", "own")) for flight in flights]
    return _with_drawings(samples, flights)._replace(
        is_for_judge=bool(chunk.like) or chunk.kind == "near tuned"
    )


def _flights(chunk: _Chunk) -> list[Flight]:
    random, world, like = Random(chunk.seed), world_named(chunk.world), chunk.like
    if chunk.kind == "tuned":
        return tuned_flights(world, random, CHUNK)
    if chunk.kind == "own":
        return own_flights(Agent.load(chunk.model), world, random, CHUNK)
    if chunk.kind == "near tuned":
        like = [flight.tree for flight in tuned_flights(world, random, CHUNK // 5)]
    if not like:
        return [world.fly(sample_tree(random)) for _ in range(CHUNK)]
    return [
        world.fly(flight.tree, random_conditions(flight.assembly.mass_kg, random))
        if random.random() < chunk.conditions_chance
        else flight
        for flight in varied_flights(world, like, random, CHUNK)
    ]


def sample_of(flight: Flight, is_intended: bool = False) -> Sample:
    is_sound = _is_sound(flight)
    # Only sound designs are written to order, so only they need the figures that are merely wished for.
    names = [name for name in (WISH_FIELDS if is_sound else ESTIMATED_FIELDS) if name in FIGURES]
    figures = {name: flight.figure(name) for name in names}
    if any(value == COAXIAL_ARM for _, value in leaves(flight.tree["hub"])):
        figures["coaxial"] = 1
    conditions = flight.conditions.given()
    return Sample(flight.tree, figures, is_sound, conditions, is_sound and is_intended, _chances(flight))


def _chances(flight: Flight) -> dict[str, float]:
    """They teach more than a bare yes or no. The simulator's model has them for its default conditions."""
    if not isinstance(flight, SimulatorFlight) or flight.conditions.given():
        return {}
    correction = flight.baseline.correction
    return {HOVERS: correction.p_hovers, MOVES: correction.p_moves}


def _from_labelled(records: Sequence[Labelled]) -> Samples:
    """The user's results stand; the flight model only adds the figures that they lack."""
    flights, samples = [world_of(record.design).fly(record.design) for record in records], []
    for record, flight in zip(records, flights, strict=True):
        figures = {name: flight.figure(name) for name in ESTIMATED_FIELDS if name not in record.figures}
        may_be_sound = record.figures["interferences"] == 0 and record.figures["hover_time_s"] > 0
        is_sound = may_be_sound and _is_sound(flight)
        conditions = flight.conditions.given()
        samples.append(Sample(flight.tree, figures | record.figures, is_sound, conditions, is_sound))
    return _with_drawings(samples, flights)


def _is_sound(flight: Flight) -> bool:
    return flight.p_flies >= LEAST_P_FLIES and not flight.faults


def _with_drawings(samples: list[Sample], flights: Sequence[Flight]) -> Samples:
    return Samples(samples, drawn((flight.tree, flight.assembly, flight.conditions) for flight in flights))
