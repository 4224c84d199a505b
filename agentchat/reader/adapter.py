"""The adapter file: what the trainer writes, and what the GGUF is built from."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open

from agentchat.reader.tokens import ADDED_TOKENS
from agentchat.errors import AgentchatError

ADAPTER_FILE = "adapter.safetensors"


@dataclass(frozen=True)
class Adapter:
    base: str  # A Hugging Face id.
    layers: int  # How many of the base's layers it uses, from the bottom.
    tensors: dict[str, np.ndarray]


def read_adapter(folder: Path) -> Adapter:
    path = folder / ADAPTER_FILE
    try:
        with safe_open(path, "numpy") as file:
            about = json.loads(file.metadata()["router"])
            tensors = {name: file.get_tensor(name).astype(np.float32) for name in file.keys()}  # noqa: SIM118
    except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
        raise AgentchatError(f"{path} is not a router adapter: {error}") from error
    if about["added_tokens"] != ADDED_TOKENS:
        raise AgentchatError(
            f"{path} was trained for other tools. Train it anew with `agentchat train-router`."
        )
    return Adapter(about["base"], about["layers"], tensors)
