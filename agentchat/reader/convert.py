"""Writes a SmolLM2 model as an 8-bit GGUF, with the router's adapter merged in. Needs no torch."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
import safetensors

from agentchat.progress import Progress
from agentchat.reader.adapter import PROJECTIONS, Adapter
from agentchat.reader.words import ADDED_TOKENS

_Q8 = gguf.GGMLQuantizationType.Q8_0


def write_gguf(base: Path, adapter: Adapter | None, path: Path, progress: Progress) -> None:
    """Without an adapter this is the plain instruction model, which `--llm` can run."""
    config = _read_json(base / "config.json")
    layers = adapter.layers if adapter else config["num_hidden_layers"]
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_block_count(layers)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    _add_vocabulary(writer, base, config, list(ADDED_TOKENS) if adapter else [])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
    head_size = config["hidden_size"] // config["num_attention_heads"]
    for name, weight in _weights(base, adapter, progress):
        gguf_name = names.get_name(name, try_suffixes=(".weight",))
        if gguf_name is None:  # A layer above those that the router uses.
            continue
        if "q_proj" in name or "k_proj" in name:
            # llama.cpp rotates neighbouring pairs of a head, where transformers rotates its two halves.
            weight = (
                weight.reshape(-1, 2, head_size // 2, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)
            )
        if weight.ndim == 1:
            writer.add_tensor(gguf_name, weight)
        else:
            writer.add_tensor(gguf_name, gguf.quantize(weight, _Q8), raw_dtype=_Q8)
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    finally:
        writer.close()


def _read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def _weights(base: Path, adapter: Adapter | None, progress: Progress) -> Iterator[tuple[str, np.ndarray]]:
    tuned = adapter.tensors() if adapter else {}
    stored = dict(safetensors.deserialize((base / "model.safetensors").read_bytes()))
    updates: dict[str, tuple[np.ndarray, np.ndarray]] = {}  # a weight's name -> its update's two factors
    for layer in range(adapter.layers if adapter else 0):
        for group, projections in PROJECTIONS.items():
            names = [f"model.layers.{layer}.{projection}.weight" for projection in projections]
            ends = np.cumsum([stored[name]["shape"][0] for name in names])
            up, down = tuned[f"layers.{layer}.{group}.up"], tuned[f"layers.{layer}.{group}.down"]
            updates |= {name: (rows, down) for name, rows in zip(names, np.split(up, ends), strict=False)}
    for done, name in enumerate(sorted(stored)):
        progress("Building the router", done / len(stored))
        # numpy has no bfloat16, which is the upper half of a float32.
        bits = np.frombuffer(stored[name]["data"], np.uint16).astype(np.uint32)
        bits <<= 16
        weight = bits.view(np.float32).reshape(stored[name]["shape"])
        if name in updates:
            weight += np.matmul(*updates[name])
        elif tuned and name == "model.norm.weight":  # It was fitted to the last layer, which is cut off.
            weight = np.ones_like(weight)
        elif tuned and name == "model.embed_tokens.weight":
            weight = np.concatenate([weight, tuned["added_embeddings"]])
        yield name, weight


def _add_vocabulary(writer: gguf.GGUFWriter, base: Path, config: dict[str, Any], added: list[str]) -> None:
    tokenizer = _read_json(base / "tokenizer.json")
    ids, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    control = {token["id"] for token in tokenizer["added_tokens"]}
    types = [gguf.TokenType.CONTROL if n in control else gguf.TokenType.NORMAL for n in range(len(ids))]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([*sorted(ids, key=ids.get), *(f"<|{name}|>" for name in added)])
    writer.add_token_types(types + [gguf.TokenType.CONTROL] * len(added))
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(_read_json(base / "tokenizer_config.json")["chat_template"])
