"""Why a design is as it is: what holds it back, and what else could have been chosen.

The call names only the topic. If the message names a figure or a part, the answer keeps to it.
"""

import re
from typing import TYPE_CHECKING

from agentchat.chat import changes, phrasing
from agentchat.chat.handlers.context import Context
from agentchat.chat.handlers.presenting import recall_what_if
from agentchat.chat.tables import Cell, figure_cell, table
from agentchat.chat.turn import BUILT, PASTED, Design
from agentchat.design.figures import FIGURES
from agentchat.parts.lookup import KIND_WORDS
from agentchat.parts.records import PART_KINDS
from agentchat.words import listed

if TYPE_CHECKING:
    from agentchat.designer.studies import RunnerUp

ASKING_LIMITS = r"why|limit|hold|stop|restrict|prevent|bottleneck"
ASKING_CHOICE = r"why|how come|cho[ois]|pick"
FIGURE_WORDS = {
    "hover_time_s": r"hover\w*|endurance|time|longer",
    "max_distance_m": r"range|distance|f[au]rther|far",
    "max_speed_mps": r"speed|fast\w*|quick\w*",
    "max_payload_kg": r"(max_)?payload|lift\w*|carry\w*",
    "radius_m": r"radius",
}
USUAL_FIGURES = ("hover_time_s", "max_distance_m", "max_speed_mps")
COMPARED_FIGURES = ("hover_time_s", "mass_kg", "thrust_to_weight", "cost_usd")


def explain_limits(context: Context, design: Design) -> None:
    from agentchat.designer.studies import what_limits

    result, world = design.result, context.world_of(design)
    if not result.flies:
        context.say(phrasing.verdict(design.number, result))
    recall_what_if(context, design)
    figures = _named(context, ASKING_LIMITS, FIGURE_WORDS) or list(USUAL_FIGURES)
    studies = [what_limits(world, design.request, result.design, figure) for figure in figures]
    context.say(*dict.fromkeys(study.summary for study in studies))
    outcomes = {gain.change: gain.result for study in studies for gain in study.gains}
    shown = list(dict.fromkeys([*figures, "mass_kg"]))
    rows: list[list[Cell]] = [
        [change, *(figure_cell(name, outcome.scores[name]) for name in shown), phrasing.fault(outcome)]
        for change, outcome in {"as it stands": result, **outcomes}.items()
    ]
    columns = ["change", *(FIGURES[name].label for name in shown), "fault"]
    context.step.tables.append(
        table(f"What each change would buy design {design.number}, by estimate", columns, rows)
    )


def explain_choice(context: Context, design: Design) -> None:
    from agentchat.designer.studies import runners_up

    result, world = design.result, context.world_of(design)
    kinds = _named(context, ASKING_CHOICE, {kind: KIND_WORDS[kind] for kind in PART_KINDS}) or list(
        PART_KINDS
    )
    asked = [name for name in [*design.request.goals, *design.request.require] if not FIGURES[name].is_count]
    names = list(dict.fromkeys([*asked[:1], *COMPARED_FIGURES]))
    context.say(_how_chosen(design, kinds))
    rows: list[list[Cell]] = []
    for kind in kinds:
        present, *others = runners_up(world, design.request, result.design, kind)
        for option in (present, *others):
            figures = [figure_cell(name, option.result.scores[name]) for name in names]
            rows.append([option.part.label, *figures, option.drawback or f"the {kind} now"])
        context.say(_against_runner_up(present, others, names))
    columns = ["part", *(FIGURES[name].label for name in names), "against it"]
    context.step.tables.append(
        table(f"The runners-up for design {design.number}, by estimate", columns, rows)
    )


def _against_runner_up(present: "RunnerUp", others: list["RunnerUp"], names: list[str]) -> str:
    name = f"the {present.part.label} {present.part.kind}"
    if not others:
        return f"I know of nothing else that could take the place of {name}."
    rival = others[0]
    effects = changes.figure_changes(present.result.scores, rival.result.scores, names)
    effect = f" ({'; '.join(effects)})" if effects else ""
    return f"The runner-up to {name} is the {rival.part.label}{effect}. Against it: {rival.drawback}."


def _how_chosen(design: Design, kinds: list[str]) -> str:
    if design.origin in (BUILT, PASTED):
        return f"Design {design.number} is your own, so I did not choose its {listed(kinds)}."
    if named := [kind for kind in kinds if kind in design.request.parts]:
        return f"You named the {listed(named)} of design {design.number}."
    asked = design.request.describe()
    meeting = f" that meets your {listed(asked)}" if asked else ""
    return f"I look for the parts that make a light, sound design{meeting}."


def _named(context: Context, question: str, words: dict[str, str]) -> list[str]:
    """Those of `words` that the message has, in the sentences that ask the question if any do."""
    sentences = re.split(r"[;?!\n]|\.\s|\bthen\b", context.turn.message.lower())
    text = " ".join([sentence for sentence in sentences if re.search(question, sentence)] or sentences)
    return [name for name, pattern in words.items() if re.search(rf"\b({pattern})\b", text)]
