"""A model's folder: transformers' own files, and `agent.json` for the codec. Nothing in it can run code."""

import json
import shutil
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers import T5ForConditionalGeneration

from agentchat.agent.codecs import Codec, CompactCodec, TextCodec
from agentchat.errors import AgentchatError
from agentchat.locations import WEIGHTS
from agentchat.machine import allowed_cpus

FORMAT_VERSION = 1
SHIPPED = WEIGHTS / "agent"
INFO_FILE = "agent.json"

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()
torch.set_num_threads(min(torch.get_num_threads(), allowed_cpus()))


def is_model(folder: Path) -> bool:
    return (folder / INFO_FILE).is_file()


def load(folder: Path) -> tuple[Any, Codec]:
    if not is_model(folder):
        raise AgentchatError(f"{folder} is not a finished agentchat model: it has no {INFO_FILE}")
    try:
        info = json.loads((folder / INFO_FILE).read_bytes())
        if info["format_version"] > FORMAT_VERSION:
            raise AgentchatError(f"{folder} was trained by a newer agentchat; upgrade to use it")
        model, report = T5ForConditionalGeneration.from_pretrained(
            folder, dtype=torch.float32, use_safetensors=True, local_files_only=True, output_loading_info=True
        )
        if report["missing_keys"]:
            raise ValueError("some weights are missing")
        if info["codec"] == "compact":
            return model.eval(), CompactCodec(info["vocabulary"])
        tokenizer = transformers.AutoTokenizer.from_pretrained(
            folder, local_files_only=True, trust_remote_code=False
        )
    except AgentchatError:
        raise
    except Exception as error:  # each library has its own kinds for a damaged file
        raise AgentchatError(f"cannot load the model in {folder}: {error}") from None
    return model.eval().to("cuda" if torch.cuda.is_available() else "cpu"), TextCodec(tokenizer)


def save(folder: Path, model: Any, codec: Codec, training: dict[str, Any]) -> None:
    """`agent.json` is written last, so a folder that has it is whole."""
    (folder / INFO_FILE).unlink(missing_ok=True)
    info: dict[str, Any] = {"format_version": FORMAT_VERSION, "training": training}
    if isinstance(codec, CompactCodec):
        # Rounds the model in memory too, so that it stays the same as the one on disk.
        model.half().save_pretrained(folder)
        model.float()
        info |= {"codec": "compact", "vocabulary": codec.vocabulary}
    elif isinstance(codec, TextCodec):
        model.save_pretrained(folder)
        codec.tokenizer.save_pretrained(folder)
        info |= {"codec": "text"}
    for file in folder.glob("*.safetensors"):  # written as private, unlike every other file
        shutil.copymode(folder / "config.json", file)
    (folder / INFO_FILE).write_text(json.dumps(info))
