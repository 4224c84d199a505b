"""The words around a pasted tree often only name it: "here is the JSON of my design 14:"."""

import os
from dataclasses import replace

from agentchat.calls import Call
from agentchat.chat.tree_paths import SAVING, TreePathWord
from agentchat.reader import Reading
from agentchat.reader.doubts import LACKING


def is_caption(path: TreePathWord, words: str) -> bool:
    """Whether it is the name of the file that the paste came from, on some other machine."""
    stands_alone = words[path.end :].startswith(":") or words.strip("# ") == path.typed
    return stands_alone and not os.path.exists(path.file)


def without_captions(reading: Reading, words: str, designs: int | None) -> Reading:
    """`designs` is how many there are with the pasted ones, if that is known."""
    if reading.question:
        return Reading([Call("help")]) if reading.question.text == LACKING["select"] else reading
    calls = []
    for call in reading.calls:
        arguments = dict(call.arguments)
        if designs and arguments.get("design", 0) > designs:
            del arguments["design"]
        names_nothing = call.tool == "select_design" and not arguments
        names_the_form = call.tool == "save_design" and arguments.items() <= {"format": "json"}.items()
        if not names_nothing and not (names_the_form and not SAVING.search(words)):
            calls.append(Call(call.tool, arguments))
    return replace(reading, calls=calls or [Call("help")])
