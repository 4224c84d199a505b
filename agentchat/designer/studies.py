"""Why a design is as it is: what holds a figure back, and how the runners-up to a part would do."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

from agentchat.design.carried import carried_parts
from agentchat.design.conditions import STANDARD, Conditions, describe_condition
from agentchat.design.figures import FIGURES, show
from agentchat.design.grammar import PART_FIELDS, Tree
from agentchat.designer import shaping
from agentchat.designer.bounds import Bound
from agentchat.designer.candidate import Candidate
from agentchat.designer.choices import by_likeness
from agentchat.designer.editing import swapped
from agentchat.designer.ranking import Ranking
from agentchat.designer.request import Request
from agentchat.designer.search import QUICK, Search
from agentchat.errors import AgentchatError
from agentchat.flight.result import Limit, Result
from agentchat.flight.world import World
from agentchat.parts.records import PART_KINDS, Part
from agentchat.progress import no_progress
from agentchat.worlds.workshop import EVERYTHING, workshop_for

PARTS_TRIED = 30  # those most like the present one
NEARLY_REACHED = 0.9  # of a limit that the user set
LOOSENING = 1.25
LEAST_GAIN = 0.01
BY_ENERGY = ("hover_time_s", "max_distance_m", "radius_m")
BY_THRUST = ("max_speed_mps", "max_payload_kg", "thrust_to_weight", "motor_out", "hover_throttle")


class Gain(NamedTuple):
    change: str
    value: float
    result: Result


class Limits(NamedTuple):
    figure: str
    now: float
    tightest: list[Limit]  # the most loaded first
    gains: list[Gain]  # the best first
    summary: str


class RunnerUp(NamedTuple):
    part: Part
    result: Result
    drawback: str


class _Study:
    def __init__(self, world: World, request: Request, tree: Tree) -> None:
        named = [part for parts in request.parts.values() for part in parts]
        self.workshop = workshop_for(world.with_parts([*carried_parts(tree), *named]))
        self.request = replace(request, is_step=False, keeps_frame=False)
        self.present = Candidate(self.workshop, shaping.bare(tree), request.conditions)

    def swaps(self, kind: str) -> Iterator[tuple[Part, Candidate]]:
        """The parts most like the present one, on arms long enough for them."""
        catalogue, tree = self.workshop.world.catalogue, self.present.tree
        present = catalogue.of(kind)[self.present.main_parts[kind]]
        barred = self.request.excluded.get(kind, ())
        others = [
            part
            for part in by_likeness(catalogue, present)
            if part != present and part.name not in barred and self.workshop.suits(PART_FIELDS[kind], part)
        ]
        for part in others[:PARTS_TRIED]:
            changed = swapped(self.workshop.world, tree, part)
            if kind == "propeller":
                changed = shaping.cleared(self.workshop, changed, EVERYTHING, 1.02, None)
            yield part, Candidate(self.workshop, changed, self.request.conditions)

    def is_sound(self, candidate: Candidate) -> bool:
        """It has no fault, and the thrust of a proposal or at least of the present design."""
        least = min(self.workshop.least_thrust_to_weight, self.present.figure("thrust_to_weight"))
        return not candidate.flight.faults and candidate.figure("thrust_to_weight") >= least


def what_limits(world: World, request: Request, tree: Tree, figure: str = "hover_time_s") -> Limits:
    study = _Study(world, request, tree)
    sign, now = 1 if FIGURES[figure].more_is_better else -1, study.present.figure(figure)
    changes = [
        *_better_parts(study, figure, sign),
        *_easier_conditions(study),
        *_easier_bounds(study, figure),
    ]
    gains = [
        Gain(words, candidate.figure(figure), candidate.result())
        for words, candidate in changes
        if candidate.flight.flies and sign * (candidate.figure(figure) - now) > LEAST_GAIN * now
    ]
    gains.sort(key=lambda gain: -sign * gain.value)
    tightest = sorted(study.present.flight.limits.values(), key=lambda limit: -limit.load)
    sentences = [_constraint(study, figure)]
    if gains:
        sentences.append(
            f"The most is gained with {gains[0].change}: "
            f"{FIGURES[figure].label} {show(figure, gains[0].value)} in place of {show(figure, now)}."
        )
    else:
        sentences.append(
            f"No single change that I tried betters its {FIGURES[figure].label} and stays sound."
        )
    return Limits(figure, now, tightest, gains, " ".join(filter(None, sentences)))


def runners_up(world: World, request: Request, tree: Tree, kind: str, count: int = 4) -> list[RunnerUp]:
    """The present part, then the best of those like it, each tried on this design."""
    study = _Study(world, request.without_parts(kind), tree)
    if kind not in study.present.main_parts:
        raise AgentchatError(f"This design has no {kind}.")
    ranking = Ranking(study.workshop, study.request)
    present = study.workshop.world.catalogue.of(kind)[study.present.main_parts[kind]]
    best = sorted(study.swaps(kind), key=lambda swap: ranking.score(swap[1]))[:count]
    others = [RunnerUp(part, other.result(), _drawback(study, other)) for part, other in best]
    return [RunnerUp(present, study.present.result(), ""), *others]


def _constraint(study: _Study, figure: str) -> str:
    present, label = study.present, FIGURES[figure].label
    if not present.flight.flies:
        return "It does not fly as it is."
    sentence = ""
    if figure in BY_ENERGY:
        assembly = present.flight.assembly
        packs = assembly.battery_count if study.workshop.packs_add_up else 1
        energy_wh = packs * assembly.battery.energy_wh
        power_w = present.figure("hover_power_w")
        when = "in hover"
        if figure != "hover_time_s":
            power_w = max(present.flight.speed_table(), key=lambda point: point.distance_m).power_w
            when = "at its best speed"
        power = show("hover_power_w", power_w)
        sentence = (
            f"Its {label} is limited by the battery's energy: {energy_wh:,.0f} Wh, against {power} {when}."
        )
    elif figure == "max_speed_mps" and any(
        rotor.side == "pusher" for rotor in present.flight.assembly.rotors
    ):
        sentence = f"Its {label} is limited by the pusher's thrust against the drag."
    elif figure in BY_THRUST:
        thrust = show("thrust_to_weight", present.figure("thrust_to_weight"))
        sentence = f"Its {label} is limited by the rotors' full thrust, which is {thrust} times its weight."
    bound = study.request.require.get(figure)
    if bound and bound.target is not None:
        sentence += f" It was sized for the {bound.describe(figure)} that you asked for."
    return sentence.strip()


def _better_parts(study: _Study, figure: str, sign: int) -> Iterator[tuple[str, Candidate]]:
    for kind in PART_KINDS:
        sound = (
            [swap for swap in study.swaps(kind) if study.is_sound(swap[1])]
            if kind in study.present.main_parts
            else []
        )
        if sound:
            part, best = max(sound, key=lambda swap: sign * swap[1].figure(figure))
            is_wider = best.figure("wheelbase_mm") > study.present.figure("wheelbase_mm") + 1
            yield (
                f"the {part.label} {kind}" + (" on longer arms" if kind == "propeller" and is_wider else ""),
                best,
            )


def _easier_conditions(study: _Study) -> Iterator[tuple[str, Candidate]]:
    conditions = study.request.conditions
    easier: dict[str, Conditions] = {}
    if conditions.payload_kg:
        lighter = conditions.updated({"payload_kg": float(f"{conditions.payload_kg / LOOSENING:.2g}")})
        easier[describe_condition("payload_kg", lighter.payload_kg)] = lighter
    if conditions.wind_mps:
        easier["calm air"] = replace(conditions, wind_mps=0.0)
    if conditions.altitude_m > 0:
        easier["a site at sea level"] = replace(conditions, altitude_m=0.0)
    if conditions.temperature_c is not None:
        easier["air at the standard temperature"] = replace(conditions, temperature_c=None)
    if conditions.reserve > STANDARD.reserve:
        easier[describe_condition("reserve", STANDARD.reserve)] = replace(
            conditions, reserve=STANDARD.reserve
        )
    for words, changed in easier.items():
        yield words, Candidate(study.workshop, study.present.tree, changed)


def _easier_bounds(study: _Study, figure: str) -> Iterator[tuple[str, Candidate]]:
    """For each limit of the user's that the design has nearly reached, the best step with it loosened."""
    with_goal = replace(study.request.bettering(figure), is_step=True)
    others = {name: bound for name, bound in study.request.require.items() if name != figure}
    for name, bound in others.items():
        (low, high), now, figure_of = bound.window(name), study.present.figure(name), FIGURES[name]
        if figure_of.is_count:
            continue
        if figure_of.more_is_better and now * NEARLY_REACHED <= low:
            easier = Bound(min=float(f"{(bound.target or low) / LOOSENING:.2g}"))
        elif not figure_of.more_is_better and now >= NEARLY_REACHED * high:
            easier = Bound(max=float(f"{(bound.target or high) * LOOSENING:.2g}"))
        else:
            continue
        request = replace(with_goal, require=others | {name: easier})
        search = Search(study.workshop, request, Random(0), no_progress)
        best = search.run(Ranking(study.workshop, request, study.present), [], QUICK)
        if not search.is_satisfied:
            continue
        if bound.target is not None and (best.figure(name) > bound.target) == figure_of.more_is_better:
            yield f"a redesign without the target of {bound.phrase(name)}", best
        else:
            side = "at least" if figure_of.more_is_better else "at most"
            yield (
                f"a redesign with {figure_of.label} {side} {show(name, easier.min or easier.max or 0)}",
                best,
            )


def _drawback(study: _Study, other: Candidate) -> str:
    if other.flight.faults:
        return other.flight.faults[0]
    if not study.is_sound(other):
        return "it leaves too little thrust in reserve"
    missed = study.request.unmet(other.flight.scores)
    for name in missed:
        target = study.request.require[name].target
        if target is None or (other.figure(name) > target) != FIGURES[name].more_is_better:
            return f"it misses your {FIGURES[name].label}"
    worse = []
    for name in dict.fromkeys(
        [*study.request.goals, "hover_time_s", "mass_kg", "thrust_to_weight", "cost_usd"]
    ):
        now = study.present.figure(name)
        change = other.figure(name) / now - 1 if now else 0.0
        if abs(change) >= LEAST_GAIN and (change > 0) != FIGURES[name].more_is_better:
            worse.append(f"{abs(change):.0%} {'more' if change > 0 else 'less'} {FIGURES[name].label}")
    return ", ".join(worse[:2]) or (
        "only that it overshoots your target" if missed else "none in these figures"
    )
