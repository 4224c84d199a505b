"""The tools that study designs without changing them."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from agentchat import flight
from agentchat.chat import phrasing
from agentchat.chat.conversation import Design, Plot, Table
from agentchat.chat.handlers.context import Context
from agentchat.design.figures import FIGURES, show
from agentchat.parts.lookup import SIZES, short_name
from agentchat.parts.records import CATALOGUE
from agentchat.design.tree import parts_used
from agentchat.designer.soundness import faults
from agentchat.errors import AgentchatError

if TYPE_CHECKING:
    from agentchat.designer.sweeps import Trial

SWEPT_FIGURES = ("hover_time_s", "max_distance_m", "max_speed_mps", "mass_kg", "hover_throttle")
SIZE_LABELS = {"motor": "motor power (W)", "propeller": "diameter (mm)", "battery": "capacity (mAh)"}
HOVER_LABEL = "hover time (s)"
MOST_PART_ROWS = 12
MOST_SPEED_ROWS = 14


def evaluate_design(context: Context, arguments: dict[str, Any]) -> None:
    """A payload or an altitude given here is a what-if: the design and its requirements stay as they are."""
    for design in context.pasted or [context.current]:
        if arguments:
            payload_kg = arguments.get("payload_kg", design.request.payload_kg)
            result = flight.evaluate(design.result.design, payload_kg, arguments.get("altitude_m", 0.0))
            design = replace(
                design, result=replace(design.request, payload_kg=payload_kg).judged(result), estimate={}
            )
        context.show(replace(design, changed=()) if design not in context.turn.added else design)
        context.say(phrasing.verdict(design.number, design.result))
        if design.result.flies and (problems := faults(design.result)):
            context.say(f"It is not sound, though: {phrasing.listed(problems)}.")


def compare_designs(context: Context, arguments: dict[str, Any]) -> None:
    numbers = arguments.get("designs") or [design.number for design in context.conversation.designs[-2:]]
    numbers = list(dict.fromkeys([*numbers, context.current.number] if len(numbers) < 2 else numbers))
    designs = [context.numbered(number) for number in numbers]
    if len(designs) < 2:
        raise AgentchatError("It takes two different designs to compare.")
    results = [design.result for design in designs]
    rows = [
        [
            "verdict",
            *(("flies, not sound" if faults(r) else "flies") if r.flies else "does not fly" for r in results),
        ],
        *([figure.label, *(show(name, r.scores[name]) for r in results)] for name, figure in FIGURES.items()),
        ["payload", *(show("mass_kg", result.payload_kg) for result in results)],
        *([kind, *(phrasing.parts_list(result.design, kind) for result in results)] for kind in CATALOGUE),
    ]
    names = [f"design {design.number}" for design in designs]
    context.turn.tables.append(Table("Side by side", ["", *names], rows))
    for name in phrasing.HEADLINE_FIGURES:
        label = f"{FIGURES[name].label} ({FIGURES[name].unit})"
        context.turn.plots.append(
            Plot("", label, [*range(len(names))], [r.scores[name] for r in results], "bars", names)
        )
    context.turn.compared = [design.number for design in designs]
    longest, farthest, lightest = (
        pick(designs, key=lambda design: design.result.scores[figure]).number  # noqa: B023
        for pick, figure in ((max, "hover_time_s"), (max, "max_distance_m"), (min, "mass_kg"))
    )
    context.say(
        f"Longest hover: design {longest}. Longest range: design {farthest}. Lightest: design {lightest}."
    )


def sweep_design(context: Context, arguments: dict[str, Any]) -> None:
    from agentchat.designer.sweeps import sweep

    design, over = context.current, arguments["over"]
    if over == "speed":
        return _sweep_speed(context, design)
    trials = sweep(design.result.design, over, design.request.payload_kg, context.progress)
    return (_show_parts if over in CATALOGUE else _show_conditions)(context, design, over, trials)


def _table(design: Design, over: str, rows: list[tuple[str, "Trial"]]) -> Table:
    cells = [
        [
            setting,
            *(show(name, trial.result.scores[name]) for name in SWEPT_FIGURES),
            "; ".join(faults(trial.result)[:1]),
        ]
        for setting, trial in rows
    ]
    return Table(
        f"Design {design.number} by {over}",
        [over, *(FIGURES[f].label for f in SWEPT_FIGURES), "fault"],
        cells,
    )


def _show_conditions(context: Context, design: Design, over: str, trials: list["Trial"]) -> None:
    unit, now = ("kg", design.request.payload_kg) if over == "payload" else ("m", 0)
    settings, times_s = [float(t.setting) for t in trials], [t.result.scores["hover_time_s"] for t in trials]
    context.turn.tables.append(
        _table(design, over, [(f"{trial.setting:,g} {unit}", trial) for trial in trials])
    )
    context.turn.plots.append(
        Plot(f"{over} ({unit})", HOVER_LABEL, settings, times_s, "line", current=settings.index(now))
    )
    hovering = [
        f"{time_s:,.0f} s at {setting:,g} {unit}"
        for setting, time_s in zip(settings, times_s, strict=True)
        if time_s
    ]
    if hovering:
        context.say(
            f"Design {design.number} hovers for an estimated {hovering[0]}, falling to {hovering[-1]}."
        )
    else:
        context.say(f"Design {design.number} hovers at no {over} tried.")


def _show_parts(context: Context, design: Design, kind: str, trials: list["Trial"]) -> None:
    present = parts_used(design.result.design, kind)
    ranked = sorted(
        trials, key=lambda t: (not t.result.flies, len(faults(t.result)), -t.result.scores["hover_time_s"])
    )
    listed = [trial for rank, trial in enumerate(ranked) if rank < MOST_PART_ROWS or trial.setting in present]
    rows = [
        (short_name(str(trial.setting)) + " (now)" * (trial.setting in present), trial) for trial in listed
    ]
    context.turn.tables.append(_table(design, kind, rows))
    flying, sound = [t for t in ranked if t.result.flies], [t for t in ranked if not faults(t.result)]
    context.say(
        f"I tried all {len(trials)} known {kind} choices on design {design.number}. Flying: {len(flying)}; "
        f"sound: {len(sound)}. The table has the best by estimated hover time, the sound ones first."
    )
    if flying:
        sizes = [getattr(CATALOGUE[kind][str(trial.setting)], SIZES[kind]) for trial in flying]
        now = next((index for index, trial in enumerate(flying) if trial.setting in present), None)
        times_s = [trial.result.scores["hover_time_s"] for trial in flying]
        context.turn.plots.append(
            Plot(SIZE_LABELS[kind], HOVER_LABEL, sizes, times_s, "scatter", current=now)
        )


def _sweep_speed(context: Context, design: Design) -> None:
    points = flight.speed_table(design.result.design, design.request.payload_kg)
    points = [point for point in points if point.speed_mps <= design.result.scores["max_speed_mps"]]
    if not points:
        raise AgentchatError(f"Design {design.number} is steady at no speed, so there is nothing to sweep.")
    best, step = max(points, key=lambda point: point.distance_m), -(-len(points) // MOST_SPEED_ROWS)
    rows = [
        [
            f"{p.speed_mps} m/s",
            f"{p.flight_time_s:,.0f} s",
            f"{p.distance_m:,.0f} m",
            f"{p.power_w:,.0f} W",
            f"{p.pitch_deg:z.0f}°",
            f"{p.throttle:.0%}",
        ]
        for p in sorted({*points[::step], best, points[-1]})
    ]
    columns = ["speed", "flight time", "distance", "power", "pitch", "throttle"]
    context.turn.tables.append(Table(f"Design {design.number} by speed", columns, rows))
    speeds, distances = [float(p.speed_mps) for p in points], [p.distance_m for p in points]
    context.turn.plots.append(
        Plot("speed (m/s)", "distance (m)", speeds, distances, "line", current=points.index(best))
    )
    context.say(
        f"Design {design.number} goes farthest at {best.speed_mps} m/s. "
        "These are the trims of the physics alone, so they can differ from the corrected figures."
    )
