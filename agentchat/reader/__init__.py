"""A message in; calls, the wishes left out, or a question out.

A small language model says what each word is for (`tagger`). Code reads the values (`values`), makes the
calls (`calls`) and words any question (`doubts`).
"""

from agentchat.reader.questions import Question
from agentchat.reader.routing import MAX_MESSAGE_CHARS, Reading, Router

__all__ = ["MAX_MESSAGE_CHARS", "Question", "Reading", "Router"]
