"""Greedy decoding under the grammar, by masking logits. Unlike GBNF, that also gives a confidence."""

import numpy as np

from agentchat.reader.dialects import Dialect
from agentchat.reader.engine import Engine
from agentchat.reader.grammar import Phrase


class Decoder:
    """One answer in the making."""

    def __init__(self, engine: Engine, dialect: Dialect, prompt: list[int]) -> None:
        self._engine = engine
        self._dialect = dialect
        self._tokens = prompt
        self.confidence = 1.0

    def choose(self, cue: list[int], phrases: list[Phrase]) -> Phrase:
        """The phrase that the model writes after the cue. Where there is no choice, it is not asked."""
        self._tokens += cue
        remaining = {phrase: self._dialect.spell(phrase) for phrase in phrases}
        while all(remaining.values()):
            token = self._pick({tokens[0] for tokens in remaining.values()})
            self._tokens.append(token)
            remaining = {phrase: tokens[1:] for phrase, tokens in remaining.items() if tokens[0] == token}
        return min(remaining, key=lambda phrase: len(remaining[phrase]))

    def _pick(self, allowed: set[int]) -> int:
        if len(allowed) == 1:
            return min(allowed)
        logits = self._engine.logits_after(self._tokens)
        best = max(sorted(allowed), key=lambda token: logits[token])
        competing = logits[list(allowed.union(self._dialect.rivals))]
        self.confidence *= float(np.exp(logits[best] - np.logaddexp.reduce(competing)))
        return best
