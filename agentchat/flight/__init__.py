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
