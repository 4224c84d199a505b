"""One rotor's thrust table."""

from rich.console import Group, RenderableType

from agentchat.chat.handlers.benching import bench_cautions
from agentchat.chat.turn import Table
from agentchat.views.text import plain
from agentchat.views.turn import table_view
from agentchat.worlds.real.bench import Bench


def bench_view(bench: Bench, voltage_v: float) -> RenderableType:
    motor, propeller, rows = bench
    cells = [
        [
            f"{row.throttle:.0%}",
            f"{row.thrust_g:,.{1 if rows[-1].thrust_g < 200 else 0}f}",
            f"{row.current_a:,.1f}" + (" !" if row.over_limit else ""),
            f"{row.power_w:,.{1 if rows[-1].power_w < 100 else 0}f}",
            f"{row.rpm:,.0f}",
            f"{row.grams_per_w:.1f}",
        ]
        for row in rows
    ]
    full = rows[-1]
    notes = [
        f"A model's estimate, not a test. Four times in five, the full thrust is {full.thrust_low_g:,.0f} to "
        f"{full.thrust_high_g:,.0f} g, and the power for a given thrust is within "
        f"{full.power_high_w / full.power_w - 1:.0%}."
    ]
    if any(row.over_limit for row in rows):
        notes.append(f"! The motor carries more than its {motor.max_current_a:g} A.")
    notes += bench_cautions(bench, voltage_v)
    title = f"{motor.label} with {propeller.label} at {voltage_v:g} V"
    table = Table(title, ["throttle", "thrust g", "current A", "power W", "rpm", "g/W"], cells)
    return Group(table_view(table), *map(plain, notes))
