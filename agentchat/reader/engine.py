"""A GGUF model run by llama.cpp: tokens in, the next token's logits out.

It uses llama-cpp-python's plain bindings because its `Llama` class silences the library by redirecting the
whole process's output, which would swallow the chat's frames.
"""

import ctypes
import os
import weakref
from pathlib import Path

import llama_cpp
import numpy as np

from agentchat.errors import AgentchatError

_BATCH_TOKENS = 512


@llama_cpp.llama_log_callback
def _discard_log(level: int, text: bytes, user_data: ctypes.c_void_p) -> None:
    """Takes the place of llama.cpp's printing to standard error."""


class Engine:
    def __init__(self, path: Path, context_tokens: int, threads: int) -> None:
        llama_cpp.llama_log_set(_discard_log, ctypes.c_void_p(0))
        llama_cpp.llama_backend_init()
        self._model = llama_cpp.llama_model_load_from_file(
            os.fsencode(path), llama_cpp.llama_model_default_params()
        )
        if not self._model:
            raise AgentchatError(f"{path} is not a GGUF model that llama.cpp can load.")
        weakref.finalize(self, llama_cpp.llama_model_free, self._model).atexit = False
        settings = llama_cpp.llama_context_default_params()
        settings.n_ctx, settings.n_batch = context_tokens, _BATCH_TOKENS
        settings.n_threads = settings.n_threads_batch = threads
        self._context = llama_cpp.llama_init_from_model(self._model, settings)
        if not self._context:
            raise AgentchatError(f"There is not enough memory to run {path}.")
        # Not at exit, when a worker thread may still be decoding.
        weakref.finalize(self, llama_cpp.llama_free, self._context).atexit = False
        self._vocabulary = llama_cpp.llama_model_get_vocab(self._model)
        self._context_tokens = context_tokens
        self._seen: list[int] = []

    def tokenize(self, text: str, special: bool = False) -> list[int]:
        """With `special`, the text is a whole prompt: it gets a start token, and its control tokens count."""
        data = text.encode(errors="replace")
        tokens = (llama_cpp.llama_token * (len(data) + 8))()
        count = llama_cpp.llama_tokenize(
            self._vocabulary, data, len(data), tokens, len(tokens), special, special
        )
        return tokens[:count]

    def chat_prompt(self, text: str) -> str:
        """The text as a user's turn in the model's chat template, or as it is if llama.cpp knows none."""
        template = llama_cpp.llama_model_chat_template(self._model, None)
        turn = (llama_cpp.llama_chat_message * 1)(
            llama_cpp.llama_chat_message(b"user", text.encode(errors="replace"))
        )
        buffer = ctypes.create_string_buffer(4 * len(text) + 4096)
        size = llama_cpp.llama_chat_apply_template(template, turn, 1, True, buffer, len(buffer))
        return buffer.raw[:size].decode() if template and size > 0 else text + "\n"

    def logits_after(self, tokens: list[int]) -> np.ndarray:
        """Only the tokens past those shared with the previous call are computed."""
        if len(tokens) > self._context_tokens:
            raise AgentchatError("That message is too long for the router. Please shorten it.")
        shared = len(os.path.commonprefix([self._seen, tokens[:-1]]))
        memory = llama_cpp.llama_get_memory(self._context)
        if not llama_cpp.llama_memory_seq_rm(memory, 0, shared, -1):  # A recurrent model cannot go back.
            llama_cpp.llama_memory_clear(memory, True)
            shared = 0
        self._seen = []
        for start in range(shared, len(tokens), _BATCH_TOKENS):
            batch = tokens[start : start + _BATCH_TOKENS]
            array = (llama_cpp.llama_token * len(batch))(*batch)
            if llama_cpp.llama_decode(self._context, llama_cpp.llama_batch_get_one(array, len(batch))):
                raise AgentchatError("llama.cpp could not run the language model on that message.")
        self._seen = list(tokens)
        size = llama_cpp.llama_vocab_n_tokens(self._vocabulary)
        return np.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(self._context, -1), (size,)).copy()
