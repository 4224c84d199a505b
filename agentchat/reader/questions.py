"""What the router asks when it is unsure, and how a short answer picks a reading."""

import re
from dataclasses import asdict, dataclass, field
from typing import Any

from agentchat.calls import Call

FORMAT_VERSION = 1
_YES = re.compile(
    r"(y|yes|yeah|yep|yup|ok|okay|sure|right|correct|exactly|go ahead|do it|that's right)( please)?"
)
_NO = re.compile(r"n|no|nope|nah|neither|cancel|never ?mind|forget it")
_PLACES = ({"first", "former", "1"}, {"second", "latter", "2"})
_FILLER_WORDS = (
    "a an the it its it's that that's thats this is i i'm mean meant want my one please pls of for as to "
    "oh ah sorry yes yeah no just s option"
)
_FILLER = set(_FILLER_WORDS.split())


@dataclass(frozen=True)
class Choice:
    """One answer, and what the message then means."""

    words: str  # The words by which an answer picks it.
    calls: list[Call]
    ignored: list[str]


@dataclass(frozen=True)
class Question:
    text: str
    message: str  # The message that it is about.
    choices: list[Choice] = field(default_factory=list)  # None where the answer is a missing value.

    def to_json(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, **asdict(self)}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Question":
        choices = [
            Choice(choice["words"], [Call(**call) for call in choice["calls"]], choice["ignored"])
            for choice in stored["choices"]
        ]
        return cls(stored["text"], stored["message"], choices)

    def choice_for(self, answer: str) -> Choice | None:
        """None unless the answer is about the choices and nothing else."""
        if self.choices and _YES.fullmatch(" ".join(_words(answer))):
            return self.choices[0]
        if exact := [choice for choice in self.choices if _words(choice.words) == _words(answer)]:
            return exact[0]
        wanted, _, refused = f" {' '.join(_words(answer))} ".partition(" not ")
        names = [set(_words(choice.words)) - _FILLER for choice in self.choices]
        if len(names) == len(_PLACES):
            in_use = set.union(*names)
            names = [name | (place - in_use) for name, place in zip(names, _PLACES, strict=True)]
        said = set(wanted.split()) - _FILLER
        if not said and len(names) == 2:  # "not the payload"
            others = [n for n, name in enumerate(names) if not name & set(refused.split())]
            return self.choices[others[0]] if len(others) == 1 else None
        said -= set(_words(self.message)).difference(*names)  # "3 kg is the payload"
        fitting = [choice for choice, name in zip(self.choices, names, strict=True) if said and said <= name]
        return fitting[0] if len(fitting) == 1 else None


def is_refusal(answer: str) -> bool:
    return bool(_NO.fullmatch(" ".join(_words(answer)).removesuffix(" thanks")))


def _words(text: str) -> list[str]:
    return re.findall(r"\d+(?:\.\d+)?|[^\W\d_]+(?:'[a-z]+)?", text.lower().replace("\u2019", "'"))
