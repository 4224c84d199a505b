"""What the worlds share: assembly, collisions, the trim solver, and the form of their answers."""

# TEMPORARY, until the callers have moved to `worlds`.
from typing import Any


def _world() -> Any:
    from agentchat.worlds.aircraftverse.world import aircraftverse_world

    return aircraftverse_world()


def assemble(tree: Any, payload_kg: float = 0.0) -> Any:
    return _world().assemble(tree, payload_kg)


def evaluate(tree: Any, payload_kg: float = 0.0, altitude_m: float = 0.0) -> Any:
    from agentchat.design.conditions import Conditions

    return _world().evaluate(tree, Conditions(payload_kg, altitude_m))


def check_hover(tree: Any, payload_kg: float = 0.0) -> Any:
    from agentchat.design.conditions import Conditions
    from agentchat.flight.result import HoverCheck

    envelope = _world().fly(tree, Conditions(payload_kg)).envelope
    a, t = envelope.assembly, envelope.hover
    hovers = bool(t["residual"] < 1)
    time_s = envelope.hover_time_s if hovers else 0.0
    load = float(t["current_a"]) / a.battery.max_current_a
    return HoverCheck(
        hovers,
        a.mass_kg,
        a.span_mm,
        time_s,
        float(t["throttle"]),
        load,
        float(t["motor_load"]),
        float(t["residual"]),
    )
