"""The worlds that a design can live in. Each is one folder; this finds them by name."""

import os
from pathlib import Path

from agentchat.design.grammar import AIRCRAFTVERSE, REAL, WORLD_NAMES, Tree, world_name
from agentchat.errors import AgentchatError
from agentchat.flight.world import World
from agentchat.worlds.aircraftverse.world import aircraftverse_world
from agentchat.worlds.real.world import real_world

WORLD_VARIABLE = "AGENTCHAT_WORLD"


def default_world_name() -> str:
    """The world of new designs."""
    name = os.environ.get(WORLD_VARIABLE, "").strip().lower() or REAL
    if name not in WORLD_NAMES:
        raise AgentchatError(f"{WORLD_VARIABLE} must be {' or '.join(WORLD_NAMES)}, not {name!r}")
    return name


def world_named(name: str | None = None, fit: Path | None = None) -> World:
    """By default, the world of new designs. `fit` is a refitted model's folder; one of another world's is
    passed over."""
    name = name or default_world_name()
    if name not in WORLD_NAMES:
        raise AgentchatError(f"the world must be {' or '.join(WORLD_NAMES)}, not {name!r}")
    make = aircraftverse_world if name == AIRCRAFTVERSE else real_world
    return make(fit) if fit and _fitted_world(fit) == name else make()


def world_of(tree: Tree, fit: Path | None = None) -> World:
    return world_named(world_name(tree), fit)


def _fitted_world(folder: Path) -> str:
    if not (folder / "constants.json").is_file():
        raise AgentchatError(f"{folder} is not a flight model from `agentchat fit-flight` or `fit-real`")
    return AIRCRAFTVERSE if (folder / "correction.safetensors").is_file() else REAL
