"""A message as the model labels it, before code turns it into calls."""

from dataclasses import dataclass, field

from agentchat.reader.labels import Label


@dataclass(frozen=True)
class Mark:
    """Some words of the message, and what they are for."""

    start: int
    end: int
    label: Label
    rival: Label | None = None  # another label that is about as likely


@dataclass
class Step:
    kind: str  # one of `labels.STEPS`
    start: int
    marks: list[Mark] = field(default_factory=list)
    rival: str | None = None  # another kind that is about as likely
