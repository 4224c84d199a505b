"""Questions that no single figure answers. Each gets a sentence and a small table, with no card."""

from typing import Any

from agentchat.chat import changes, phrasing
from agentchat.chat.handlers import breakdowns, reasoning
from agentchat.chat.handlers.context import Context
from agentchat.chat.handlers.presenting import say_assumed
from agentchat.chat.tables import Cell, figure_cell, table
from agentchat.design.figures import FIGURES
from agentchat.words import listed

TOPICS = {
    "mass": breakdowns.explain_mass,
    "rotors": breakdowns.explain_rotors,
    "parts": breakdowns.explain_parts,
    "balance": breakdowns.explain_balance,
    "limits": reasoning.explain_limits,
    "choice": reasoning.explain_choice,
}
HISTORY_FIGURES = ("hover_time_s", "max_distance_m", "mass_kg")


def explain_design(context: Context, arguments: dict[str, Any]) -> None:
    if arguments["topic"] == "history":
        _explain_history(context)
        return
    design = context.design_for(arguments)
    context.step.cited.append(design)
    TOPICS[arguments["topic"]](context, design)
    if arguments["topic"] != "parts":
        say_assumed(context, design)
    elif design.result.assumed:
        context.turn.add_note(" ".join(["What was assumed:", *design.result.assumed]))


def _explain_history(context: Context) -> None:
    designs, current = context.conversation.designs, context.conversation.current
    if current is None:
        context.say("There is no design in this conversation yet.")
        return
    rows: list[list[Cell]] = []
    for design in designs:
        result = design.recorded
        figures = [figure_cell(name, result.scores[name]) for name in HISTORY_FIGURES]
        number = f"{design.number} (now)" if design is current else str(design.number)
        rows.append([number, design.origin, result.world, *figures, phrasing.short_verdict(result)])
    columns = ["design", "how", "world", *(FIGURES[name].label for name in HISTORY_FIGURES), "verdict"]
    context.step.tables.append(table("The designs so far, by estimate", columns, rows))
    context.say(
        f"We have {phrasing.plural(len(designs), 'design')}, and are on design {current.number}: "
        f"{changes.powertrain(current.recorded.design)}."
    )
    if asked := current.request.describe():
        context.say(f"What you asked of it stands: {listed(asked)}.")
    if saved := [path for turn in context.conversation.turns for step in turn.steps for path in step.saved]:
        context.say(f"I saved {listed(list(dict.fromkeys(saved)))}.")
