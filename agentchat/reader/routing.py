"""The router: the model labels a message's words, and code makes calls of them, or a question."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from agentchat.calls import Call
from agentchat.errors import AgentchatError
from agentchat.locations import WEIGHTS
from agentchat.machine import allowed_cpus
from agentchat.progress import Progress, no_progress
from agentchat.reader.calls import make_plan
from agentchat.reader.doubts import question_about
from agentchat.reader.questions import Question, is_refusal
from agentchat.reader.steps import Step

MAX_MESSAGE_CHARS = 2000
MOST_THREADS = 4
_LONGEST_ANSWER_WORDS = 8


@dataclass(frozen=True)
class Reading:
    """What one message asks for. The calls are as read: whoever runs them validates them."""

    calls: list[Call]  # With a question, only a best guess, and perhaps none.
    ignored: list[str] = field(default_factory=list)  # The user's words for what no argument can hold.
    question: Question | None = None
    wants_nothing: bool = False  # "Thanks" or "don't undo": `help`, but with no need for its text.
    is_answer: bool = False  # The message answered the question before it.


class Labeller(Protocol):
    def label(self, message: str, has_design: bool) -> list[Step]: ...


class Router:
    """Holds one llama.cpp context, so it serves one thread at a time."""

    def __init__(self, labeller: Labeller) -> None:
        self._labeller = labeller

    @classmethod
    def load(
        cls, llm: Path | None = None, progress: Progress = no_progress, adapter: Path | None = None
    ) -> "Router":
        """The tuned router, built on first use, or any GGUF instruction model with a few-shot prompt."""
        from agentchat.reader.adapter import read_adapter
        from agentchat.reader.cache import router_gguf
        from agentchat.reader.engine import Engine
        from agentchat.reader.instructed import Instructed
        from agentchat.reader.tagger import Tagger

        if llm:
            progress("Loading the language model", None)
            return cls(Instructed(Engine(llm, allowed_cpus(), is_tagger=False)))
        tuned = read_adapter(adapter or WEIGHTS / "router")
        path = router_gguf(tuned, progress)
        progress("Loading the router", None)
        # llama.cpp's threads spin while they wait for each other, so one busy core would stall them all.
        threads = min(max(allowed_cpus() // 2, 1), MOST_THREADS)
        return cls(Tagger(Engine(path, threads, is_tagger=True), tuned))

    def read(self, message: str, has_design: bool, asked: Question | None = None) -> Reading:
        """`asked` is the question that is still open. A message that is no answer is read afresh."""
        if len(message) > MAX_MESSAGE_CHARS:
            raise AgentchatError(
                f"That message has {len(message):,} characters besides any tree; "
                f"the most is {MAX_MESSAGE_CHARS:,}."
            )
        if not re.search(r"\w", message):
            return Reading([Call("help")])
        if asked and (answered := self._read_answer(message, has_design, asked)):
            return replace(answered, is_answer=True)
        return self._read_afresh(message.strip(), has_design)

    def _read_afresh(self, message: str, has_design: bool) -> Reading:
        steps = self._labeller.label(message, has_design)
        plan = make_plan(message, steps)
        wants_nothing = not plan.ignored and all(step.kind == "nothing" for step in steps)
        return Reading(plan.calls, plan.ignored, question_about(message, steps, plan), wants_nothing)

    def _read_answer(self, answer: str, has_design: bool, asked: Question) -> Reading | None:
        if is_refusal(answer):
            return Reading([Call("help")], wants_nothing=True)
        if choice := asked.choice_for(answer):
            return Reading(choice.calls, choice.ignored)
        if asked.choices or len(answer.split()) > _LONGEST_ANSWER_WORDS:
            return None
        # A missing value is read in the message that lacked it, unless the answer is another request.
        kinds = [step.kind for step in self._labeller.label(asked.message, has_design)]
        whole = f"{asked.message.rstrip(' .!?')}: {answer.strip()}"
        steps = self._labeller.label(whole, has_design)
        answer_start = len(whole) - len(answer.strip())
        if [step.kind for step in steps] != kinds or all(
            mark.end <= answer_start for mark in steps[-1].marks
        ):
            return None
        for step in steps:  # The answer takes the place of what could not be read.
            unread = make_plan(whole, [step]).unread
            step.marks = [mark for mark in step.marks if mark not in unread or mark.end > answer_start]
        plan = make_plan(whole, steps)
        if plan.lacking:
            return None
        return Reading(plan.calls, plan.ignored, question_about(whole, steps, plan))
