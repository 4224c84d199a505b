"""A fine-tuned text model, which runs on torch."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from agentchat.agent.network import Decoder, Prompt, padded
from agentchat.machine import allowed_cpus

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()
torch.set_num_threads(min(torch.get_num_threads(), allowed_cpus()))


def read_model(folder: Path) -> Any:
    """One of our own folders, on the CPU."""
    model, report = transformers.T5ForConditionalGeneration.from_pretrained(
        folder, dtype=torch.float32, use_safetensors=True, local_files_only=True, output_loading_info=True
    )
    if report["missing_keys"]:
        raise ValueError("some weights are missing")
    return model


def read_tokenizer(folder: Path) -> Any:
    return transformers.AutoTokenizer.from_pretrained(folder, local_files_only=True, trust_remote_code=False)


class TextNetwork:
    def __init__(self, model: Any) -> None:
        self.model, self.start_id = model.eval(), model.config.decoder_start_token_id

    @classmethod
    def read(cls, folder: Path) -> "TextNetwork":
        return cls(read_model(folder).to("cuda" if torch.cuda.is_available() else "cpu"))

    @torch.inference_mode()
    def start(self, prompts: Sequence[Prompt]) -> Decoder:
        filler = self.model.config.pad_token_id
        ids = torch.from_numpy(padded([prompt.ids for prompt in prompts], filler)).to(self.model.device)
        encoded = self.model.encoder(input_ids=ids, attention_mask=ids != filler).last_hidden_state
        return _TextDecoder(self.model, encoded, ids != filler)


class _TextDecoder:
    def __init__(self, model: Any, encoded: torch.Tensor, mask: torch.Tensor) -> None:
        self.model, self.encoded, self.mask = model, encoded, mask
        self.cache: Any = None

    @torch.inference_mode()
    def step(self, tokens: Sequence[int]) -> np.ndarray:
        output = self.model(
            encoder_outputs=(self.encoded,),
            attention_mask=self.mask,
            decoder_input_ids=torch.tensor(tokens, device=self.model.device)[:, None],
            cache=self.cache,
            use_cache=True,
        )
        self.cache = output.cache
        return output.logits[:, 0].float().cpu().numpy()

    @torch.inference_mode()
    def keep(self, rows: Sequence[int]) -> None:
        kept = torch.tensor(rows, device=self.model.device)
        self.encoded, self.mask = self.encoded[kept], self.mask[kept]
        if self.cache is not None:
            self.cache.reorder_cache(kept)
