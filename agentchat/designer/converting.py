"""Carrying a design over to the other world."""

from agentchat.design.carried import carried_parts
from agentchat.design.conditions import Conditions
from agentchat.design.grammar import Tree, world_name
from agentchat.design.tree import battery_count, counts
from agentchat.designer import shaping
from agentchat.designer.choices import by_likeness
from agentchat.flight.world import World
from agentchat.worlds import world_of
from agentchat.worlds.workshop import EVERYTHING, workshop_for


def converted(tree: Tree, world: World, conditions: Conditions) -> Tree:
    """That world's standard frame with as many rotors, the same wheelbase, and the same parts or those most
    like them. It is not tuned, so it may not be sound."""
    if world_name(tree) == world.name:
        return tree
    source = world_of(tree).with_parts(carried_parts(tree))
    workshop = workshop_for(world)
    had = counts(tree)

    def distance(figures: dict[str, float]) -> tuple[bool, float]:
        return bool(figures["wings"]) != bool(had["wings"]), abs(figures["propellers"] - had["propellers"])

    frame = min(workshop.frames(), key=lambda frame: (distance(frame.figures), frame.awkwardness))
    names = {}
    for kind, name in shaping.main_parts(tree).items():
        part = source.catalogue.of(kind)[name]
        names[kind] = (world.catalogue.twin(part) or by_likeness(world.catalogue, part)[0]).name
    made = shaping.with_parts(workshop, frame.tree, names)
    if workshop.packs_add_up:
        made = workshop.with_batteries(made, battery_count(tree))
    if wheelbase_mm := source.assemble(tree).wheelbase_mm:
        made = shaping.stretched(world, made, shaping.arms(made), "wheelbase_mm", wheelbase_mm)
    made = shaping.cleared(workshop, made, EVERYTHING, 1.02, None)
    return shaping.packed(world, {**made, "name": tree["name"]}, conditions)
