"""What real figures rest on, in one line. `Result.assumed` has a sentence for each value."""

import re
from collections.abc import Sequence

from agentchat.design.carried import carried_parts
from agentchat.flight.result import Result
from agentchat.parts.records import PART_KINDS
from agentchat.words import listed

ABOUT_A_PART = re.compile(r"The (?:pusher )?(motor|propeller|battery)\b")
ABOUT_THE_FRAME = "The frame"


def assumed_line(results: Sequence[Result]) -> str:
    sentences = list(dict.fromkeys(sentence for result in results for sentence in result.assumed))
    if not sentences:
        return ""
    named = {match[1] for match in map(ABOUT_A_PART.match, sentences) if match}
    kinds = [kind for kind in PART_KINDS if kind in named]
    items = [f"typical values for the {listed(kinds)}"] if kinds else []
    if any(sentence.startswith(ABOUT_THE_FRAME) for sentence in sentences):
        items.append("the frame's mass")
    others = []
    if len(results) == 1:
        guessed = [part for part in carried_parts(results[0].design) if part.source == "guessed"]
        if guessed:
            choices = listed([f"a {part.label} {part.kind}" for part in guessed])
            items.insert(0, f"{choices}, which you did not give in full")
        others = [
            text
            for text in sentences
            if not ABOUT_A_PART.match(text) and not text.startswith(ABOUT_THE_FRAME)
        ]
    summary = [f"Assumed: {'; '.join(items)} (/explain parts lists them)."] if items else []
    return " ".join([*summary, *others])
