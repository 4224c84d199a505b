"""Saying why a request was not met, and what could be had instead."""

from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import NamedTuple

from agentchat.design.conditions import STANDARD, describe_condition
from agentchat.design.figures import FIGURES, show
from agentchat.design.grammar import REAL
from agentchat.designer.bounds import Bound
from agentchat.designer.candidate import Candidate
from agentchat.designer.precedents import COUNTS
from agentchat.designer.ranking import LIKELY, Ranking
from agentchat.designer.request import Request
from agentchat.designer.search import QUICK, Search
from agentchat.flight.result import Result
from agentchat.flight.world import World
from agentchat.parts.records import PART_KINDS
from agentchat.progress import Progress
from agentchat.worlds.real.soundness import LEAST_THRUST_TO_WEIGHT
from agentchat.worlds.workshop import Workshop, workshop_for

MOST_OBSTACLES_TRIED = 6
HALVINGS = 3


class Obstacle(NamedTuple):
    """One demand that may be what stands in the way."""

    words: str
    rest: Request  # without it
    figure: str | None = None  # that it limits
    condition: str | None = None  # that could be made easier by degrees


def explain(
    world: World,
    request: Request,
    result: Result,
    random: Random,
    progress: Progress,
    may_redesign: bool,
    is_brief: bool,
) -> list[str]:
    notes = _given_up(request, result) if may_redesign else []
    if missed := request.unmet(result.scores):
        asked = " and ".join(request.require[name].phrase(name) for name in missed)
        nearest = " and ".join(_as_found(name, result.scores[name]) for name in missed)
        sentence = f"I could not meet {asked}: the nearest that I found has {nearest}."
        if not may_redesign:
            sentence += (
                " The parts that had to stay fixed stand in the way; refining the design may change them."
            )
        elif not notes and not is_brief:
            sentence += " " + _cause(world, request, missed, nearest, random, progress)
        notes.append(sentence)
    return notes + _caveats(world, request, result)


def _as_found(figure: str, value: float) -> str:
    return Bound(target=value).phrase(figure) if FIGURES[figure].is_yes_or_no else show(figure, value)


def _given_up(request: Request, result: Result) -> list[str]:
    others = " and the other parts" if len(request.parts) > 1 else ""
    on_frame = " on this frame" if request.keeps_frame else ""
    notes = [
        f"The {kind} that you named stands in the way: I found no sound design with it{others}{on_frame}, "
        "so this has another."
        for kind in result.unmet
        if kind in PART_KINDS
    ]
    if "layout" in result.unmet:
        notes.append(
            f"I found no sound {request.layout} design for the rest of the request, so this is not one."
        )
    if result.payload_kg < request.payload_kg:
        asked = show("mass_kg", request.payload_kg, exact=True)
        most = show("mass_kg", result.scores["max_payload_kg"])
        notes.append(
            f"The payload stands in the way: I found nothing sound{on_frame} that carries {asked}. "
            f"This is the strongest, shown unloaded; it lifts {most} with nothing to spare."
        )
    if result.conditions.wind_mps < request.conditions.wind_mps:
        asked = show("max_speed_mps", request.conditions.wind_mps, exact=True)
        notes.append(
            f"The wind stands in the way: I found nothing sound{on_frame} that flies in {asked}. "
            "This is the fastest, shown in calm air."
        )
    return notes


def _caveats(world: World, request: Request, result: Result) -> list[str]:
    notes = [
        f'No known {kind} matches "{" or ".join(phrases)}", so there was none to leave out.'
        for kind, phrases in request.exclude.items()
        if not request.excluded[kind]
    ]
    if result.faults:
        return [*notes, f"I found no sound design within what had to stay: {', and '.join(result.faults)}."]
    if result.p_flies < LIKELY:
        where = "" if world.name == REAL else " in the simulator"
        notes.append(
            f"Its chance of flying{where} is only {result.p_flies:.0%}; "
            "I found none likelier for this request."
        )
    if (thrust := result.scores["thrust_to_weight"]) < (usual := workshop_for(world).least_thrust_to_weight):
        notes.append(
            f"Its thrust is only {thrust:.2f} times its weight, where I usually keep {usual:g}: "
            "it has little in reserve for gusts, climbing or a tired pack."
        )
    if result.scores["interferences"]:
        notes.append(
            "Its only interferences are each wing's with its own mounting, which no winged design avoids."
        )
    return notes


def _cause(
    world: World, request: Request, missed: list[str], nearest: str, random: Random, progress: Progress
) -> str:
    """Looks for one other demand without which the rest can be had."""
    workshop = workshop_for(world)
    if reason := _ruled_out(workshop, request, missed):
        return reason

    def solved(rest: Request) -> Candidate | None:
        search = Search(workshop, rest, random, progress)
        found = search.run(Ranking(workshop, rest), [], QUICK)
        return found if search.is_satisfied else None

    obstacles = _obstacles(request, missed)
    for words, rest, figure, condition in obstacles[:MOST_OBSTACLES_TRIED]:
        if other := solved(rest):
            if condition and (value := _hardest_condition(request, rest, condition, solved)):
                easier = describe_condition(condition, value)
                return f"The {words} stands in the way: with {easier}, the rest can be had."
            price = f", with {FIGURES[figure].label} {show(figure, other.figure(figure))}" if figure else ""
            return f"The {words} stands in the way: without it, the rest can be had{price}."
    alone = [Request(require={name: request.require[name]}, world=request.world) for name in missed]
    if (obstacles or len(missed) > 1) and all(map(solved, alone)):
        return "Several demands stand in the way together: giving up any one that I tried is not enough."
    which = "that requirement itself" if len(missed) == 1 else "those requirements themselves"
    return f"What stands in the way is {which}, with the known parts; ask for {nearest} instead."


def _ruled_out(workshop: Workshop, request: Request, missed: list[str]) -> str:
    """Why no choice of parts could meet it, or nothing."""
    fewest = min(frame.figures["propellers"] for frame in workshop.frames())
    if "propellers" in missed and request.window("propellers")[1] < fewest:
        return f"Fewer than {fewest} rotors cannot hold roll, pitch and yaw at once."
    if "interferences" in missed and request.window("interferences")[0]:
        return "A design whose parts collide is not sound, so I propose none."
    if request.world != REAL:
        return ""
    if "thrust_to_weight" in missed and request.window("thrust_to_weight")[1] < LEAST_THRUST_TO_WEIGHT:
        return f"With less than {LEAST_THRUST_TO_WEIGHT}, a design is not sound, so I propose none."
    for name in COUNTS:
        if name in missed and not any(
            request.require[name].holds(name, f.figures[name]) for f in workshop.frames()
        ):
            return f"None of the layouts that I know has that many {name}."
    return ""


def _hardest_condition(
    request: Request, rest: Request, name: str, solved: Callable[[Request], object]
) -> float | None:
    """About the hardest value of a condition, short of the one asked, at which all can be met."""
    easy, hard, found = getattr(STANDARD, name), getattr(request.conditions, name), None
    for _ in range(HALVINGS):
        middle = float(f"{(easy + hard) / 2:.2g}")
        if solved(rest.in_conditions(rest.conditions.updated({name: middle}))):
            easy = found = middle
        else:
            hard = middle
    return found


def _obstacles(request: Request, missed: list[str]) -> list[Obstacle]:
    """The likeliest first."""
    plain = replace(request, maximize=None, minimize=None, is_step=False, keeps_frame=False)
    found = [Obstacle("frame that has to stay", plain)] if request.keeps_frame else []
    found += [Obstacle(f"choice of {kind}", plain.without_parts(kind)) for kind in request.parts]
    others = [name for name in request.require if [name] != missed]
    for figure in sorted(others, key=lambda name: (FIGURES[name].is_count, name)):
        bound = request.require[figure]
        rest = replace(plain, require={f: b for f, b in request.require.items() if f != figure})
        if not FIGURES[figure].is_count and bound.target is None:  # then as near to it as can be
            rest = replace(rest, minimize=figure) if bound.min is None else replace(rest, maximize=figure)
        found.append(Obstacle(f"requirement on {FIGURES[figure].label}", rest, figure))
    if request.layout:
        found.append(Obstacle(f"{request.layout} layout", replace(plain, layout=None)))
    if request.exclude:
        found.append(Obstacle("list of parts to avoid", replace(plain, exclude={})))
    for name, value in request.conditions.given().items():
        if name != "returns_empty":
            conditions = replace(request.conditions, **{name: getattr(STANDARD, name)})
            words = describe_condition(name, value).replace(" ", " of ", 1)
            found.append(
                Obstacle(
                    words,
                    plain.in_conditions(conditions),
                    condition=None if name == "temperature_c" else name,
                )
            )
    return found
