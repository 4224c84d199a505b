"""A GGUF model run by llama.cpp: tokens in, and their states or a reply out.

It uses llama-cpp-python's plain bindings because its `Llama` class silences the library by redirecting the
whole process's output, which would swallow the chat's frames.
"""

import ctypes
import os
import weakref
from pathlib import Path

import llama_cpp
import numpy as np
from jinja2 import TemplateError
from llama_cpp.llama_chat_format import Jinja2ChatFormatter

from agentchat.errors import AgentchatError

_TAGGER_TOKENS = 1024
_CHAT_TOKENS = 4096
_CHAT_BATCH_TOKENS = 512
_TOO_LONG = "That message is too long for the router. Please shorten it."


@llama_cpp.llama_log_callback
def _discard_log(level: int, text: bytes, user_data: ctypes.c_void_p) -> None:
    """Takes the place of llama.cpp's printing to standard error."""


class Engine:
    def __init__(self, path: Path, threads: int, is_tagger: bool) -> None:
        llama_cpp.llama_log_set(_discard_log, ctypes.c_void_p(0))
        llama_cpp.llama_backend_init()
        self._model = llama_cpp.llama_model_load_from_file(
            os.fsencode(path), llama_cpp.llama_model_default_params()
        )
        if not self._model:
            raise AgentchatError(f"{path} is not a GGUF model that llama.cpp can load.")
        weakref.finalize(self, llama_cpp.llama_model_free, self._model).atexit = False
        settings = llama_cpp.llama_context_default_params()
        if is_tagger:  # Its words all see each other, so a message is one batch.
            settings.n_ctx = settings.n_batch = settings.n_ubatch = _TAGGER_TOKENS
            settings.embeddings, settings.pooling_type = True, llama_cpp.LLAMA_POOLING_TYPE_NONE
        else:
            settings.n_ctx, settings.n_batch = _CHAT_TOKENS, _CHAT_BATCH_TOKENS
        settings.n_threads = settings.n_threads_batch = threads
        self._context = llama_cpp.llama_init_from_model(self._model, settings)
        if not self._context:
            raise AgentchatError(f"There is not enough memory to run {path}.")
        # Not at exit, when a worker thread may still be decoding.
        weakref.finalize(self, llama_cpp.llama_free, self._context).atexit = False
        self._vocabulary = llama_cpp.llama_model_get_vocab(self._model)
        self._memory = llama_cpp.llama_get_memory(self._context)
        self._seen: list[int] = []

    def tokenize(self, text: str, special: bool = False) -> list[int]:
        """With `special`, the text is a whole prompt: it gets a start token, and its control tokens count."""
        data = text.encode(errors="replace")
        tokens = (llama_cpp.llama_token * (len(data) + 8))()
        count = llama_cpp.llama_tokenize(
            self._vocabulary, data, len(data), tokens, len(tokens), special, special
        )
        return tokens[:count]

    def states_of(self, tokens: list[int]) -> np.ndarray:
        """The last layer's state for each token, every one having seen all the others."""
        if len(tokens) > _TAGGER_TOKENS:
            raise AgentchatError(_TOO_LONG)
        llama_cpp.llama_memory_clear(self._memory, False)
        llama_cpp.llama_set_causal_attn(self._context, False)
        # The start token goes alone. The base learnt to park its attention there, and needs it unchanged.
        self._decode(tokens[:1])
        self._decode(tokens[1:])
        width = llama_cpp.llama_model_n_embd(self._model)
        states = np.zeros((len(tokens), width), np.float32)
        for place in range(1, len(tokens)):
            state = llama_cpp.llama_get_embeddings_ith(self._context, place - 1)
            states[place] = np.ctypeslib.as_array(state, (width,))
        return states

    def chat_prompt(self, turns: list[tuple[str, str]]) -> str:
        """Roles and their texts in the model's own chat template, up to where its reply starts."""
        template = llama_cpp.llama_model_chat_template(self._model, None)
        if not template:
            raise AgentchatError("That model has no chat template. Use an instruction-tuned GGUF.")
        ends = llama_cpp.llama_vocab_bos(self._vocabulary), llama_cpp.llama_vocab_eos(self._vocabulary)
        start, end = (self._piece(token).decode(errors="replace") if token >= 0 else "" for token in ends)
        try:
            formatter = Jinja2ChatFormatter(template.decode(), eos_token=end, bos_token=start)
            prompt = formatter(messages=[{"role": role, "content": text} for role, text in turns]).prompt  # type: ignore[misc]
        except (TemplateError, ValueError) as error:
            raise AgentchatError(f"That model's chat template failed: {error}") from error
        # Tokenizing adds the start token, for a model that wants one.
        return prompt.removeprefix(start) if llama_cpp.llama_vocab_get_add_bos(self._vocabulary) else prompt

    def reply(self, prompt: str, grammar: str, most_tokens: int) -> str | None:
        """The likeliest text that the GBNF grammar allows, or None if it was cut off."""
        tokens = self.tokenize(prompt, special=True)
        if len(tokens) + most_tokens > _CHAT_TOKENS:
            raise AgentchatError(_TOO_LONG)
        sampler = llama_cpp.llama_sampler_chain_init(llama_cpp.llama_sampler_chain_default_params())
        try:
            rules = llama_cpp.llama_sampler_init_grammar(
                self._vocabulary, grammar.encode(errors="replace"), b"root"
            )
            if not rules:
                raise AgentchatError("llama.cpp could not run the language model on that message.")
            llama_cpp.llama_sampler_chain_add(sampler, rules)
            llama_cpp.llama_sampler_chain_add(sampler, llama_cpp.llama_sampler_init_greedy())
            self._read_prompt(tokens)
            text = b""
            for _ in range(most_tokens):
                token = llama_cpp.llama_sampler_sample(sampler, self._context, -1)
                if llama_cpp.llama_vocab_is_eog(self._vocabulary, token):
                    return text.decode(errors="replace")
                text += self._piece(token)
                self._decode([token])
            return None
        finally:
            llama_cpp.llama_sampler_free(sampler)

    def _read_prompt(self, tokens: list[int]) -> None:
        """Only the tokens past those shared with the previous prompt are computed."""
        shared = len(os.path.commonprefix([self._seen, tokens[:-1]]))
        if not llama_cpp.llama_memory_seq_rm(
            self._memory, 0, shared, -1
        ):  # A recurrent model cannot go back.
            llama_cpp.llama_memory_clear(self._memory, True)
            shared = 0
        self._seen = []
        for start in range(shared, len(tokens), _CHAT_BATCH_TOKENS):
            self._decode(tokens[start : start + _CHAT_BATCH_TOKENS])
        self._seen = tokens

    def _decode(self, tokens: list[int]) -> None:
        array = (llama_cpp.llama_token * len(tokens))(*tokens)
        if llama_cpp.llama_decode(self._context, llama_cpp.llama_batch_get_one(array, len(tokens))):
            raise AgentchatError("llama.cpp could not run the language model on that message.")

    def _piece(self, token: int) -> bytes:
        buffer = ctypes.create_string_buffer(256)
        size = llama_cpp.llama_token_to_piece(self._vocabulary, token, buffer, len(buffer), 0, True)
        return buffer.raw[:size]
