"""The router: marks a message, lets the model answer under the grammar, and validates the call."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from agentchat.reader.calls import Answer, build_call
from agentchat.reader.grammar import END, Phrase, marked_phrases, unmarked_phrases
from agentchat.reader.marks import Mark, find_marks
from agentchat.reader.old_material import lexicon
from agentchat.reader.spelling import Speller
from agentchat.calls import TOOLS, Call, validate
from agentchat.errors import AgentchatError
from agentchat.locations import WEIGHTS
from agentchat.machine import allowed_cpus
from agentchat.progress import Progress, no_progress

if TYPE_CHECKING:
    from agentchat.reader.dialects import Dialect
    from agentchat.reader.engine import Engine

MAX_MESSAGE_CHARS = 2000
MOST_THREADS = 4
MAX_MARKS = 40
MAX_UNMARKED_PHRASES = 8  # An answer that has not ended by then is cut off.
SURE_ENOUGH = 0.5  # Below this, the model thinks itself likelier wrong than right.


@dataclass(frozen=True)
class Routing:
    """A reading of one message."""

    call: Call | None  # None if the answer was cut off or is not valid; `doubt` then says why.
    doubt: str | None  # What to tell the user before acting.
    unused: list[str]  # The quantities and part names that the call leaves out.
    confidence: float = 1.0  # The model's probability for its whole answer.


class Router:
    """Holds one llama.cpp context, so it serves one thread at a time."""

    def __init__(self, engine: "Engine", dialect: "Dialect") -> None:
        self.engine = engine
        self._dialect = dialect
        self._speller = Speller(lexicon(), engine.tokenize)

    @classmethod
    def load(
        cls, llm: Path | None = None, progress: Progress = no_progress, adapter: Path = WEIGHTS / "router"
    ) -> "Router":
        """The tuned router, built on first use, or any GGUF instruction model with a few-shot prompt."""
        from agentchat.reader.cache import router_gguf
        from agentchat.reader.dialects import FewShot, Tuned
        from agentchat.reader.engine import Engine

        path = llm or router_gguf(adapter, progress)
        progress("Loading the router", None)
        # llama.cpp's threads spin while they wait for each other, so one busy core would stall them all.
        threads = allowed_cpus() if llm else min(max(allowed_cpus() // 2, 1), MOST_THREADS)
        engine = Engine(path, 4096 if llm else 2048, threads)
        return cls(engine, FewShot(engine) if llm else Tuned(engine))

    def route(self, message: str, has_design: bool) -> Routing:
        """Read one message. Raises AgentchatError if it is past the limits."""
        from agentchat.reader.decoding import Decoder

        if len(message) > MAX_MESSAGE_CHARS:
            raise AgentchatError(
                f"That message has {len(message):,} characters besides any tree; "
                f"the most is {MAX_MESSAGE_CHARS:,}."
            )
        message = self._speller.mend(" ".join(message.split()))
        marks = find_marks(message)
        if len(marks) > MAX_MARKS:
            raise AgentchatError(f"That message has {len(marks)} numbers and names; the most is {MAX_MARKS}.")

        decoder = Decoder(self.engine, self._dialect, self._dialect.prompt(message, marks, has_design))
        *cues, unmarked_cue = self._dialect.cues(marks)
        [tool] = decoder.choose([], [(tool,) for tool in TOOLS])
        marked = [
            (mark, decoder.choose(cue, marked_phrases(tool, mark.kind)))
            for mark, cue in zip(marks, cues, strict=True)
        ]
        unmarked: list[Phrase] = []
        while (
            phrase := decoder.choose(unmarked_cue, [p for p in unmarked_phrases(tool) if p not in unmarked])
        ) != END:
            if len(unmarked) == MAX_UNMARKED_PHRASES:
                return Routing(
                    None, "I lost track of that message. Could you rephrase it more briefly?", [], 0.0
                )
            unmarked.append(phrase)

        call, left_out = build_call(message, Answer(tool, marked, unmarked))
        unused = [mark.text for mark in left_out if _is_worth_telling(mark, tool)]
        try:
            validate(call)
        except AgentchatError as error:
            return Routing(None, f"{error} Could you rephrase that?", unused, decoder.confidence)
        doubt = None if decoder.confidence >= SURE_ENOUGH else "I am not sure that I understood."
        return Routing(call, doubt, unused, decoder.confidence)


def _is_worth_telling(mark: Mark, tool: str) -> bool:
    """Words such as "first" and "this quad" are seldom meant as values."""
    if mark.kind == "rotors":
        return tool in ("generate_design", "edit_design")
    return tool != "help" and mark.kind != "ordinal"
