"""A message in, one tool call out. Code marks the values; a small language model says what they are for."""

from agentchat.reader.routing import MAX_MESSAGE_CHARS, Router, Routing

__all__ = ["MAX_MESSAGE_CHARS", "Router", "Routing"]
