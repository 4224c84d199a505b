"""The adapter file: what the trainer writes, and what the GGUF is built from."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open

from agentchat.errors import AgentchatError
from agentchat.reader.labels import LABELS, STEPS
from agentchat.reader.words import ADDED_TOKENS

ADAPTER_FILE = "adapter.safetensors"
FORMAT_VERSION = 2
# What an adapter must have been trained for.
INTERFACE = {
    "format_version": FORMAT_VERSION,
    "added_tokens": list(ADDED_TOKENS),
    "steps": STEPS,
    "labels": [str(label) for label in LABELS],
}
# Projections that read the same input share one low-rank update, and are computed as one.
PROJECTIONS = {
    "attention_in": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "attention_out": ("self_attn.o_proj",),
    "mlp_in": ("mlp.gate_proj", "mlp.up_proj"),
    "mlp_out": ("mlp.down_proj",),
}


@dataclass(frozen=True)
class Adapter:
    path: Path
    base: str  # A Hugging Face id.
    layers: int  # How many of the base's layers it uses, from the bottom.
    lexicon: list[str]  # The words of its material, the commonest first.
    head: np.ndarray  # A row for each step, one for the start of a step, and one for each label.

    def tensors(self) -> dict[str, np.ndarray]:
        with safe_open(self.path, "numpy") as file:
            return {name: file.get_tensor(name).astype(np.float32) for name in file.keys()}  # noqa: SIM118


def read_adapter(folder: Path) -> Adapter:
    path = folder / ADAPTER_FILE
    try:
        with safe_open(path, "numpy") as file:
            about = json.loads(file.metadata()["router"])
            head = file.get_tensor("head").astype(np.float32)
    except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
        raise AgentchatError(f"{path} is not a router adapter: {error}") from error
    if any(about.get(name) != wanted for name, wanted in INTERFACE.items()):
        raise AgentchatError(
            f"{path} was trained for other tools. Train it anew with `agentchat train-router`."
        )
    return Adapter(path, about["base"], about["layers"], about["lexicon"].split(), head)
