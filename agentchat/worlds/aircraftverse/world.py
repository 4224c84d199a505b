"""The simulator's world. Its flight model, and so Numba, loads on first use."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from agentchat.design.conditions import Conditions
from agentchat.design.grammar import AIRCRAFTVERSE, Tree, world_name
from agentchat.errors import AgentchatError
from agentchat.flight.world import Flight, World
from agentchat.locations import WEIGHTS
from agentchat.parts.catalogue import aircraftverse_catalogue

if TYPE_CHECKING:
    from agentchat.flight.assembly import Assembly

SHIPPED = WEIGHTS / "flight"


class SimulatorWorld(World):
    name = AIRCRAFTVERSE
    stages = (
        "baseline", "baseline.hovering", "baseline.unlimited", "baseline.aircraft.drag_sums",
        "baseline.trims", "baseline.correction", "max_payload_kg", "envelope.speeds", "hover_time_s",
        "travel", "survives_motor_out", "assembly.collisions", "assembly.span_mm", "assembly.part_counts",
        "scores", "faults",
    )  # fmt: skip

    def assemble(self, tree: Tree, payload_kg: float = 0.0) -> "Assembly":
        from agentchat.worlds.aircraftverse.body import assemble

        if world_name(tree) != AIRCRAFTVERSE:
            raise AgentchatError(
                "this is a real design, whose body the simulator does not know; "
                "ask the chat to convert it to AircraftVerse first"
            )
        return assemble(tree, self.catalogue, payload_kg)

    def _flight(self, tree: Tree, conditions: Conditions) -> Flight:
        from agentchat.worlds.aircraftverse.evaluation import SimulatorFlight

        return SimulatorFlight(self, tree, conditions, self.assemble(tree, conditions.payload_kg))


@cache
def aircraftverse_world(folder: Path = SHIPPED) -> World:
    return SimulatorWorld(aircraftverse_catalogue(), folder)
