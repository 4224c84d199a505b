"""The real world. Its flight model, and so Numba, loads on first use."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from agentchat.design.conditions import Conditions
from agentchat.design.grammar import REAL, Tree, world_name
from agentchat.flight.world import Flight, World
from agentchat.locations import WEIGHTS
from agentchat.parts.catalogue import aircraftverse_in_real_air, real_catalogue
from agentchat.worlds.real.fit import load_fit

if TYPE_CHECKING:
    from agentchat.flight.assembly import Assembly

SHIPPED = WEIGHTS / "real"


class RealWorld(World):
    name = REAL
    stages = ("hovers", "cruising", "assembly.collisions", "scores", "faults")

    def assemble(self, tree: Tree, payload_kg: float = 0.0) -> "Assembly":
        """An AircraftVerse design keeps its body and cargo, but its rotors turn as a builder's would."""
        from agentchat.worlds.aircraftverse import body as simulator_body
        from agentchat.worlds.real.body import assemble
        from agentchat.worlds.real.spins import alternate

        assembly: Assembly
        if world_name(tree) == REAL:
            assembly = assemble(tree, self.catalogue_for(tree), load_fit(self.folder), payload_kg)
        else:
            assembly = simulator_body.assemble(tree, aircraftverse_in_real_air(), payload_kg)
        assembly.rotors[:] = alternate(assembly.rotors)
        return assembly

    def _flight(self, tree: Tree, conditions: Conditions) -> Flight:
        from agentchat.worlds.real.evaluation import RealFlight

        return RealFlight(self, tree, conditions, self.assemble(tree, conditions.payload_kg))


@cache
def real_world(folder: Path = SHIPPED) -> World:
    """With the built-in parts. Whoever looks parts up adds the user's own; a tree carries those it uses."""
    return RealWorld(real_catalogue(), folder)
