"""Saying why a request was not met, and what could be had instead."""

from dataclasses import replace
from random import Random

from agentchat.design.figures import FIGURES, show
from agentchat.designer.cost import Cost
from agentchat.designer.request import Request
from agentchat.designer.search import Search, standard_starts
from agentchat.designer.soundness import LEAST_P_FLIES, faults
from agentchat.flight.result import Result
from agentchat.progress import Progress

MOST_ALTERNATIVES_TRIED = 3


def explain(
    request: Request, result: Result, random: Random, progress: Progress, may_redesign: bool
) -> list[str]:
    """A sentence on each way in which a design that we propose is less than was asked for."""
    notes = [
        f"The {kind} that you named binds: I found no sound design with it, so this has another."
        for kind in result.unmet
        if kind in request.parts and may_redesign
    ]
    if result.payload_kg < request.payload_kg:
        asked, most = (
            show("mass_kg", request.payload_kg, exact=True),
            show("mass_kg", result.scores["max_payload_kg"]),
        )
        notes.append(
            f"The payload binds: I found nothing sound that carries {asked}. "
            f"This is the strongest, shown unloaded; it lifts {most} if its battery's rating is ignored."
        )
    if missed := request.unmet(result.scores):
        notes.append(
            _explain_unmet(
                request, replace(result, unmet=missed), random, progress, may_redesign and not notes
            )
        )
    return notes + _caveats(result)


def _caveats(result: Result) -> list[str]:
    if found := faults(result):
        return [f"I found no sound design within what had to stay: {', and '.join(found)}."]
    notes = []
    if result.p_flies < LEAST_P_FLIES:
        notes.append(
            f"Its chance of flying in the simulator is only {result.p_flies:.0%}; "
            "I found none likelier for this request."
        )
    if result.scores["interferences"]:
        notes.append(
            "Its only interferences are each wing's with its own mounting, which no winged design avoids."
        )
    return notes


def _explain_unmet(
    request: Request, result: Result, random: Random, progress: Progress, may_redesign: bool
) -> str:
    """Names what binds. If `may_redesign`, it also looks for one other demand whose removal would do."""
    missed = " and ".join(
        f"{FIGURES[figure].label} {request.require[figure].describe(figure)}" for figure in result.unmet
    )
    nearest = " and ".join(show(figure, result.scores[figure]) for figure in result.unmet)
    sentence = f"I could not meet {missed}: the nearest that I found has {nearest}."
    if "propellers" in result.unmet and request.require["propellers"].window("propellers")[1] < 4:
        return f"{sentence} Fewer than four fixed rotors cannot hold roll, pitch and yaw at once."
    for words, eased, figure in _eased(request, result.unmet)[: MOST_ALTERNATIVES_TRIED * may_redesign]:
        cost = Cost(eased)
        other = Search(cost, random, progress).run([], standard_starts(cost), attempts=1)
        if not other.unmet and not faults(other):
            price = f", with {FIGURES[figure].label} {show(figure, other.scores[figure])}" if figure else ""
            return f"{sentence} The {words} binds: without it, the rest can be had{price}."
    return f"{sentence} That requirement binds with the known parts; ask for {nearest} instead."


def _eased(request: Request, unmet: list[str]) -> list[tuple[str, Request, str | None]]:
    """The request without each of its other demands in turn, the likeliest to bind first."""
    plain = replace(request, maximize=None, minimize=None)
    eased: list[tuple[str, Request, str | None]] = [
        (f"choice of {kind}", plain.without_part(kind), None) for kind in request.parts
    ]
    for figure in sorted(request.require.keys() - {*unmet}, key=lambda name: (FIGURES[name].is_count, name)):
        rest = {name: bound for name, bound in request.require.items() if name != figure}
        eased.append((f"requirement on {FIGURES[figure].label}", replace(plain, require=rest), figure))
    return eased + [("payload", replace(plain, payload_kg=0.0), None)] * bool(request.payload_kg)
