"""One thing varied on a design, as a plot and a table."""

import math
from typing import TYPE_CHECKING, Any

from agentchat.chat import phrasing
from agentchat.chat.handlers.context import Context
from agentchat.chat.handlers.presenting import say_assumed
from agentchat.chat.tables import Amount, Axis, Cell, figure_axis, figure_cell, plot, table
from agentchat.chat.turn import Design, Table
from agentchat.design.conditions import CONDITIONS
from agentchat.design.figures import FIGURES, show
from agentchat.design.tree import parts_used
from agentchat.design.units import written
from agentchat.errors import AgentchatError
from agentchat.flight.result import Result
from agentchat.parts.matching import SIZES
from agentchat.parts.records import PART_KINDS

if TYPE_CHECKING:
    from agentchat.designer.sweeps import Trial

SWEPT_FIGURES = ("hover_time_s", "max_distance_m", "max_speed_mps", "mass_kg", "hover_throttle")
SIZE_AXES = {"motor": ("motor power", "W"), "propeller": ("diameter", "mm"), "battery": ("capacity", "mAh")}
MOST_PART_ROWS = 12
MOST_SPEED_ROWS = 14


def sweep_design(context: Context, arguments: dict[str, Any]) -> None:
    from agentchat.designer.sweeps import sweep

    design, over = context.design_for(arguments), arguments["over"]
    if over == "speed":
        _sweep_speed(context, design)
    else:
        result = design.result
        trials = sweep(context.world_of(design), result.design, over, result.conditions, context.progress)
        show_trials = _show_parts if over in PART_KINDS else _show_conditions
        show_trials(context, design, over, trials)
    say_assumed(context, design)


def _table(design: Design, over: str, results: list[tuple[Cell, Result]]) -> Table:
    rows = [
        [setting, *(figure_cell(name, result.scores[name]) for name in SWEPT_FIGURES), phrasing.fault(result)]
        for setting, result in results
    ]
    columns = [over, *(FIGURES[name].label for name in SWEPT_FIGURES), "fault"]
    return table(f"Design {design.number} by {over}", columns, rows)


def _show_conditions(context: Context, design: Design, over: str, trials: list["Trial"]) -> None:
    from agentchat.designer.sweeps import SWEPT

    unit, conditions = CONDITIONS[SWEPT[over]].unit, design.result.conditions
    settings: list[Any] = [trial.setting for trial in trials]
    now = conditions.air_temperature_c if over == "temperature" else getattr(conditions, SWEPT[over])
    current = min(range(len(settings)), key=lambda index: abs(settings[index] - now))
    flying = [index for index, trial in enumerate(trials) if trial.result.flies]
    end = max(current, *flying, 0) + 2  # one row that fails says as much as ten
    settings, results = settings[:end], [trial.result for trial in trials[:end]]
    rows: list[tuple[Cell, Result]] = [(Amount(x, unit), r) for x, r in zip(settings, results, strict=True)]
    context.step.tables.append(_table(design, over, rows))
    name = "max_distance_m" if over == "wind" else "hover_time_s"  # wind hardly changes a hover
    values = figure_axis(name, [result.scores[name] for result in results])
    context.step.plots.append(plot(Axis(over, unit, settings), values, "line", current=current))

    if not flying:
        context.say(f"By {phrasing.ESTIMATE}, design {design.number} flies at no {over} tried.")
        return
    first, last = (
        f"{show(name, values.values[index])} at {written(settings[index], unit, exact=True)}"
        for index in (flying[0], flying[-1])
    )
    context.say(
        f"By {phrasing.ESTIMATE}, design {design.number}'s {FIGURES[name].label} goes from {first} to {last}."
    )
    later = [index for index in flying if index > current and results[index].faults]
    if later and not design.result.faults:
        context.say(
            f"From {written(settings[later[0]], unit)} it is not sound: {results[later[0]].faults[0]}."
        )


def _sound_and_longest_first(trial: "Trial") -> tuple[bool, int, float]:
    return not trial.result.flies, len(trial.result.faults), -trial.result.scores["hover_time_s"]


def _show_parts(context: Context, design: Design, kind: str, trials: list["Trial"]) -> None:
    present = parts_used(design.result.design, kind)
    ranked: list[tuple[Any, Result]] = [*sorted(trials, key=_sound_and_longest_first)]
    rows: list[tuple[Cell, Result]] = []
    for rank, (part, result) in enumerate(ranked):
        if part.name in present:
            rows.append((f"{part.label} (now)", result))
        elif rank < MOST_PART_ROWS:
            rows.append((part.label, result))
    context.step.tables.append(_table(design, kind, rows))
    flying = [(part, result) for part, result in ranked if result.flies]
    sound = [result for _, result in flying if not result.faults]
    context.say(
        f"I tried {len(trials)} choices of {kind} on design {design.number}. Flying: {len(flying)}; "
        f"sound: {len(sound)}. The table has the best by estimated hover time, the sound ones first."
    )
    if flying:
        sizes = Axis(*SIZE_AXES[kind], [getattr(part, SIZES[kind]) for part, _ in flying])
        times = figure_axis("hover_time_s", [result.scores["hover_time_s"] for _, result in flying])
        now = next((index for index, (part, _) in enumerate(flying) if part.name in present), None)
        context.step.plots.append(plot(sizes, times, "scatter", current=now))


def _sweep_speed(context: Context, design: Design) -> None:
    result = design.result
    top_airspeed_mps = result.scores["max_speed_mps"] + result.conditions.wind_mps
    points = [
        point for point in context.flight_of(design).speed_table() if point.speed_mps <= top_airspeed_mps
    ]
    if not points:
        raise AgentchatError(f"Design {design.number} is steady at no speed, so there is nothing to sweep.")
    best, stride = max(points, key=lambda point: point.distance_m), math.ceil(len(points) / MOST_SPEED_ROWS)
    rows = [
        [
            Amount(point.speed_mps, "m/s"),
            Amount(point.flight_time_s, "s"),
            Amount(point.distance_m, "m"),
            Amount(point.power_w, "W"),
            Amount(point.pitch_deg, "°"),
            Amount(point.throttle, "%"),
        ]
        for point in sorted({*points[::stride], best, points[-1]})
    ]
    columns = ["airspeed", "flight time", "distance", "power", "pitch", "throttle"]
    context.step.tables.append(table(f"Design {design.number} by speed", columns, rows))
    speeds = Axis("airspeed", "m/s", [point.speed_mps for point in points])
    distances = Axis("distance", "m", [point.distance_m for point in points])
    context.step.plots.append(plot(speeds, distances, "line"))
    context.say(
        f"By {phrasing.ESTIMATE}, design {design.number} goes farthest at "
        f"{written(best.speed_mps, 'm/s')}: {written(best.distance_m, 'm')}, on {written(best.power_w, 'W')}."
    )
