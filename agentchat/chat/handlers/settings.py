"""What stands for the rest of a conversation, and help."""

from typing import Any

from agentchat.chat.handlers.context import Context
from agentchat.chat.phrasing import UNIT_WORDS, WORLD_WORDS
from agentchat.chat.turn import Table
from agentchat.design.grammar import AIRCRAFTVERSE, REAL

EXAMPLES = (
    ("Design", "a quad that carries 1 kg for 15 minutes at 1,500 m"),
    ("Check your build", "my 500 mm quad has 2216 920KV motors, 1045 props and a 4S 5000 pack"),
    ("Check a tree", "will this fly? (with the tree pasted, or its path)"),
    ("Refine", "make it lighter · 20% more range · under $600 · fix it"),
    ("Edit", "use 15x5.5 props · add a second battery"),
    ("Ask", "how far with 8 m/s of wind? · why this motor? · what limits the range?"),
    ("Study", "sweep the payload · trade hover time against cost · compare 1 and 3"),
    ("Look up", "tell me about the MN4012 · which 6S batteries are there?"),
    ("Go back", "undo · go back to design 2"),
    ("Save", "save it as quad.json (or .stl, .csv) · write a report"),
    ("Change world", "/world aircraftverse · make it real"),
)
CONVERSIONS = {REAL: "make it real", AIRCRAFTVERSE: "convert it to AircraftVerse"}


def show_help(context: Context, arguments: dict[str, Any]) -> None:
    if context.turn.ignored:  # the note that ends the turn says what it cannot do
        return
    context.say(
        "I design multirotor and winged drones, and check the one that you have. There are two worlds: "
        "real, for aircraft that you could build, and aircraftverse, for that dataset's simulator. "
        f"New designs are in {WORLD_WORDS[context.world_for_new]}. "
        "Every figure is a model's estimate, not a flight test."
    )
    context.step.tables.append(Table("", ["to", "say, for example"], [list(row) for row in EXAMPLES]))


def choose_world(context: Context, arguments: dict[str, Any]) -> None:
    if "world" not in arguments:
        context.say(
            f"New designs are in {WORLD_WORDS[context.world_for_new]}. "
            "Change that with /world real or /world aircraftverse."
        )
        return
    world, design = arguments["world"], context.conversation.current
    context.step.world = world
    context.say(f"New designs are now in {WORLD_WORDS[world]}.")
    if design and design.recorded.world != world:
        context.say(
            f"Design {design.number} stays in {WORLD_WORDS[design.recorded.world]} "
            f"until you say “{CONVERSIONS[world]}”, or /refine world={world}."
        )


def switch_world(context: Context, world: str | None) -> None:
    """A world that a call names stands for the designs after it."""
    if world and world != context.world_for_new:
        context.say(f"New designs are now in {WORLD_WORDS[world]}.")
    context.step.world = world


def choose_units(context: Context, arguments: dict[str, Any]) -> None:
    units = context.step.units = arguments.get("units")
    if units in UNIT_WORDS:
        context.turn.units = units
    if context.conversation.chosen_units == "auto":
        context.say(f"I answer in the units that you write in; for now, {UNIT_WORDS[context.turn.units]}.")
    else:
        context.say(f"I answer in {UNIT_WORDS[context.turn.units]}.")
    if not units:
        context.say("Change that with /units metric, /units imperial or /units auto.")
