"""What training starts from."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from transformers import T5Config, T5ForConditionalGeneration

from agentchat.agent import pretrained, storage
from agentchat.agent.codecs import Codec, CompactCodec, TextCodec
from agentchat.agent.training.features import grown_embeddings
from agentchat.agent.training.recipes import COMPACT
from agentchat.agent.vocabulary import END, PAD, Vocabulary
from agentchat.errors import AgentchatError
from agentchat.locations import cache_dir
from agentchat.parts.catalogue import Catalogue

PAPER_BASE = "Salesforce/codet5p-220m"


class Base(NamedTuple):
    model: Any
    codec: Codec
    schooling: storage.Schooling = storage.Schooling()
    number_weights: dict[str, np.ndarray] = {}  # none, where a compact model is yet to learn them
    judge_weights: dict[str, np.ndarray] = {}


def default_base() -> str:
    return PAPER_BASE if torch.cuda.is_available() else COMPACT


def load_base(base: str, catalogues: Sequence[Catalogue]) -> Base:
    """`compact`, a folder of ours, or any T5-family model by hub id or folder. It gains today's values."""
    if base == COMPACT:
        return _compact(_new_model(), Vocabulary().extended(catalogues))
    if not storage.is_model(folder := Path(base)):
        return _text(*_downloaded(base), Vocabulary().extended(catalogues))
    with storage.reading(folder) as info:
        model, vocabulary = pretrained.read_model(folder), info.vocabulary.extended(catalogues)
        if info.is_compact:
            loaded = _compact(model, vocabulary)
        else:
            loaded = _text(model, pretrained.read_tokenizer(folder), vocabulary)
        return loaded._replace(
            schooling=info.schooling,
            number_weights=storage.number_weights(folder, info),
            judge_weights=storage.judge_weights(folder, info),
        )


def _new_model() -> Any:
    first = Vocabulary()
    config = T5Config(
        vocab_size=len(first.tokens),
        d_model=128,
        d_kv=32,
        d_ff=384,
        num_layers=2,
        num_decoder_layers=4,
        num_heads=4,
        dropout_rate=0.0,
        pad_token_id=first.ids[PAD],
        eos_token_id=first.ids[END],
        decoder_start_token_id=first.ids[PAD],
    )
    return T5ForConditionalGeneration(config)


@torch.no_grad()
def _compact(model: Any, vocabulary: Vocabulary) -> Base:
    embeddings = grown_embeddings(model.shared.weight, vocabulary)
    model.resize_token_embeddings(len(embeddings), mean_resizing=False)
    model.shared.weight.copy_(embeddings)
    for stack in (model.encoder, model.decoder):
        stack.set_attn_implementation("eager")  # twice as fast as torch's own kernel on prompts this short
    return Base(model, CompactCodec(vocabulary))


def _text(model: Any, tokenizer: Any, vocabulary: Vocabulary) -> Base:
    codec = TextCodec.for_base(vocabulary, tokenizer)
    if len(tokenizer) > model.config.vocab_size:
        model.resize_token_embeddings(len(tokenizer))
    return Base(model, codec)


def _downloaded(base: str) -> tuple[Any, Any]:
    # Or transformers fetches a second, converted copy of pickled weights, in a thread that exit waits for.
    os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "true"
    where: dict[str, Any] = {"cache_dir": cache_dir() / "hub", "trust_remote_code": False}
    try:
        if (kind := transformers.AutoConfig.from_pretrained(base, **where).model_type) != "t5":
            raise ValueError(f"it is a {kind} model, and AGENT needs one of the T5 family")
        model = T5ForConditionalGeneration.from_pretrained(base, dtype=torch.float32, **where)
        tokens = _plain_special_tokens(base, where["cache_dir"])
        return model, transformers.AutoTokenizer.from_pretrained(base, **where, **tokens)
    except Exception as error:  # the hub, the network and each file format have their own kinds
        cause = str(error).strip().splitlines()[0]
        raise AgentchatError(
            f"cannot load the base {base}: {cause} (`--base compact` needs no download)"
        ) from None


def _plain_special_tokens(base: str, cache: Path) -> dict[str, Any]:
    """CodeT5+ stores its special tokens as dicts, which transformers 5 takes only as strings."""

    def plain(token: Any) -> Any:
        if isinstance(token, list):
            return [plain(each) for each in token]
        return token["content"] if isinstance(token, dict) else token

    try:
        file = transformers.utils.cached_file(base, "special_tokens_map.json", cache_dir=cache)
    except OSError:
        return {}
    return {name: plain(token) for name, token in json.loads(Path(file).read_bytes()).items()}
