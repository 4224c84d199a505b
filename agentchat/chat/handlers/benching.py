"""What one rotor does on a thrust stand."""

from typing import TYPE_CHECKING, Any

from agentchat.chat.handlers.context import Context
from agentchat.chat.tables import Amount, Cell, table
from agentchat.design.conditions import STANDARD
from agentchat.design.units import written
from agentchat.parts.estimates import assumptions

if TYPE_CHECKING:
    from agentchat.worlds.real.bench import Bench

FULL_CELL_V = 4.35
UNUSED_COLUMNS = {"price_usd", "mass_kg", "max_cells"}  # they do not bear on a thrust table


def bench(context: Context, arguments: dict[str, Any]) -> None:
    from agentchat.worlds.real.bench import run_bench

    words, voltage_v, air = arguments["parts"], arguments["voltage_v"], STANDARD.updated(arguments)
    test = run_bench(words["motor"], words["propeller"], voltage_v, air, context.designer.fit)
    motor, propeller, points = test
    rows: list[list[Cell]] = [
        [
            Amount(point.throttle, "%"),
            Amount(point.thrust_g / 1000, "kg"),
            Amount(point.current_a, "A"),
            Amount(point.power_w, "W"),
            Amount(point.rpm, "rpm"),
            Amount(point.grams_per_w, "g/W"),
        ]
        for point in points
    ]
    title = f"{motor.label} with {propeller.label} on {voltage_v:g} V"
    context.step.tables.append(
        table(title, ["throttle", "thrust", "current", "power", "rpm", "efficiency"], rows)
    )
    full = points[-1]
    thrust, low, high = (
        written(g / 1000, "kg") for g in (full.thrust_g, full.thrust_low_g, full.thrust_high_g)
    )
    context.say(
        f"By the flight model's estimate, not a test, full throttle gives {thrust} of thrust "
        f"(80% interval {low} to {high}) on {written(full.current_a, 'A')}."
    )
    if over := [point for point in points if point.over_limit]:
        context.say(f"From {over[0].throttle:.0%} throttle the motor is over its rated current.")
    context.say(" ".join(bench_cautions(test, voltage_v)))


def bench_cautions(test: "Bench", voltage_v: float) -> list[str]:
    """A voltage past the motor's rating, and the values that were assumed."""
    motor, propeller, _ = test
    notes = []
    if voltage_v > FULL_CELL_V * motor.max_cells:
        rated = "Such a motor is usually" if "max_cells" in motor.assumed else "The motor is"
        notes.append(f"{rated} rated for {motor.max_cells}S at most, which is less than {voltage_v:g} V.")
    for part in (motor, propeller):
        assumed = tuple(column for column in part.assumed if column not in UNUSED_COLUMNS)
        notes += assumptions(part._replace(assumed=assumed))
    return notes
