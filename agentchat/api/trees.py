"""Reading trees."""

from pathlib import Path

from agentchat.api.arguments import Location
from agentchat.design.grammar import Tree as Tree
from agentchat.design.reading import read_tree
from agentchat.design.sequence import to_sequence as to_sequence
from agentchat.design.sources import read_one


def read(path: Location, allow_masks: bool = False) -> Tree:
    """The tree in a file or an AircraftVerse design folder."""
    return read_one(Path(path).expanduser(), allow_masks)


def parse(text: str, allow_masks: bool = False) -> Tree:
    """The tree in a text, which may have prose or a code fence around it."""
    return read_tree(text, allow_masks)
