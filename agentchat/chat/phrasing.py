"""Verdicts, and the notes that end a turn, put into words."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from agentchat.calls import Call
from agentchat.design.figures import FIGURES, FLIGHT_FIGURES, show
from agentchat.design.grammar import AIRCRAFTVERSE, REAL
from agentchat.exports.summary import chance
from agentchat.flight.result import Result
from agentchat.words import listed

HEADLINE_FIGURES = (*FLIGHT_FIGURES, "mass_kg")
WORLD_WORDS = {REAL: "the real world", AIRCRAFTVERSE: "AircraftVerse's simulator"}
ESTIMATE = "the flight model's estimate"
REAL_AIR = "In real air, by estimate"  # opens the line on a simulated design's real figures
UNIT_WORDS = {"metric": "kilograms and metres", "imperial": "pounds and feet"}


def figures(scores: Mapping[str, float], names: Iterable[str] = HEADLINE_FIGURES) -> str:
    return ", ".join(f"{FIGURES[name].label} {show(name, scores[name])}" for name in names)


def plural(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def setting(result: Result) -> str:
    """Words to follow a verb, such as "in AircraftVerse with payload 2 kg", after a space; or nothing."""
    where = " in AircraftVerse" if result.world == AIRCRAFTVERSE else ""
    phrases = result.conditions.describe()
    return f"{where} with {listed(phrases)}" if phrases else where


def verdict(number: int, result: Result, flew: bool = False) -> str:
    """`flew` is whether the design that it came from did."""
    design, conditions = f"Design {number}", setting(result)
    match result.verdict:
        case "flies":
            return f"{design} flies{conditions}, by {ESTIMATE}: {figures(result.scores)}."
        case "flies, not sound":
            return (
                f"{design} flies{conditions}, but it is not sound: {listed(result.faults)}. "
                f"By {ESTIMATE}: {figures(result.scores)}."
            )
        case "doubtful":
            opening = (
                f"{design} is doubtful{conditions}: by {ESTIMATE}, its chance of flying is {chance(result)}."
            )
        case _:
            opening = f"{design} {'no longer flies' if flew else 'does not fly'}{conditions}, by {ESTIMATE}."
    return " ".join([opening, *result.reasons])


def short_verdict(result: Result) -> str:
    return f"doubtful ({chance(result)})" if result.verdict == "doubtful" else result.verdict


def fault(result: Result) -> str:
    """The worst thing about it, for a table's cell; empty if it is sound."""
    if not result.flies:
        return short_verdict(result)
    return result.faults[0] if result.faults else ""


def ignored_note(ignored: list[str], calls: Sequence[Call]) -> str:
    if not ignored:
        return ""
    refusal = "I can't help with " + listed([f"“{words}”" for words in ignored], last="or")
    if any(call.tool != "help" for call in calls):
        return f"{refusal}, so I left that out."
    return (
        f"{refusal}. I design drones, estimate how they fly, and save them as JSON, STL, CSV or HTML; "
        "/help has examples."
    )


def skipped_note(steps: list[str]) -> str:
    return f"A step failed, so I did not run {'; '.join(steps)}." if steps else ""


def replace_question(path: Path | None, later: list[str]) -> str:
    waiting = f" After a yes, I go on to {'; '.join(later)}." if later else ""
    return f"{path} already exists. Replace it? (yes or no){waiting}"


def declined_note(later: list[str]) -> str:
    not_run = f", and did not run {'; '.join(later)}" if later else ""
    return f"All right, I left the file as it was{not_run}."


def units_note(units: str, before: str) -> str:
    return f"I am answering in {UNIT_WORDS[units]}, as you wrote; /units {before} changes that."
