"""Turns stored in format 1, which held one call each and knew only AircraftVerse, as format 2."""

from typing import Any

from agentchat.chat.turn import PASTED
from agentchat.flight.world import LEAST_P_FLIES

Stored = dict[str, Any]
ORIGINS = {
    "generate_design": "new",
    "refine_design": "refined",
    "edit_design": "edited",
    "fill_masks": "filled in",
}


def upgraded(turn: Stored, earlier: dict[int, Stored]) -> Stored:
    """`earlier` holds the conversation's designs so far by number, and gains this turn's."""
    if "steps" in turn:
        return turn
    origin = ORIGINS.get(turn["call"]["tool"], PASTED) if turn["call"] else PASTED
    added: list[Stored] = [_design(design) | {"origin": origin} for design in turn["added"]]
    earlier |= {design["number"]: design for design in added}
    calls = [turn["call"]] if turn["call"] else []
    step = {key: turn[key] for key in ("understood", "reply", "tables", "plots", "moves", "fell_short")} | {
        "added": added,
        "shown": [design if isinstance(design, int) else _design(design) for design in turn["shown"]],
        "cited": [earlier[number] for number in turn["compared"]],
        "what_if": None,
    }
    return {
        "message": turn["message"],
        "calls": calls,
        "steps": [step],
        "error": turn["error"],
        "after_yes": calls if turn["awaiting"] == "replace" else [],
    }


def _design(design: Stored) -> Stored:
    result = design["result"]
    is_likely = result["flies"] and result["p_flies"] >= LEAST_P_FLIES
    return design | {"result": result | {"flies": is_likely}, "origin": "", "units": "metric"}
