"""Trains the router's LoRA adapter, added tokens and output layer on messages drawn from the material."""

import itertools
import json
import math
import re
import time
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from peft import LoraConfig, inject_adapter_in_model
from safetensors.torch import save_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import LlamaModel, logging

from agentchat.reader.adapter import ADAPTER_FILE, Adapter
from agentchat.reader.grammar import LABELS
from agentchat.reader.lessons import NO_TARGET, Lessons
from agentchat.reader.marks import KINDS
from agentchat.reader.tokens import (
    ADDED_TOKENS,
    BASE_TOKENS,
    FLAGS,
    MARKS_PER_KIND,
    Tokenize,
)
from agentchat.errors import AgentchatError
from agentchat.machine import allowed_cpus
from agentchat.progress import Progress

_RANK = 16
_CHECKPOINT_S = 120
# A mark's token starts as a word that could stand in its place.
_STAND_INS = {
    "number": "three",
    "time": "seconds",
    "size": "cm",
    "distance": "km",
    "speed": "mph",
    "mass": "kg",
}
_STAND_INS |= {"ratio": "twice", "ordinal": "third", "rotors": "quad drone", "path": "filename"}


@dataclass(frozen=True)
class Settings:
    base: str
    layers: int
    minutes: float
    learning_rate: float
    seed: int


class RouterModel(nn.Module):
    """The base's lower layers with LoRA, embeddings for the added tokens, and a head over the labels."""

    def __init__(self, base: Path, layers: int, tokenize: Tokenize) -> None:
        super().__init__()
        self.llama = LlamaModel.from_pretrained(base, num_hidden_layers=layers, dtype=torch.float32)
        self.llama.norm.weight.data.fill_(1.0)  # It was fitted to the last layer, which is cut off.
        lora = LoraConfig(r=_RANK, lora_alpha=_RANK, target_modules=r".*_proj")
        inject_adapter_in_model(lora, self.llama)
        table = self.llama.embed_tokens.weight

        def embed(names: list[str]) -> nn.Parameter:
            words = [" " + re.sub(r"_(s|m|mm|mps|kg)$|_", " ", name).strip() for name in names]
            rows = torch.stack([table[tokenize(word)].mean(0) for word in words])
            return nn.Parameter(rows + torch.randn_like(rows) * table.std() * 0.3)

        self.words = embed([*LABELS, *FLAGS])
        self.kinds = embed([_STAND_INS.get(kind, kind) for kind in KINDS])
        self.indices = nn.Parameter(torch.randn(MARKS_PER_KIND, table.shape[1]) * table.std() * 0.7)
        self.indices.data[0] = 0
        self.head = nn.Parameter(torch.zeros(len(LABELS), table.shape[1]))

    def added_embeddings(self) -> Tensor:
        # A mark is the sum of its kind and its index, so that rare pairs learn from common ones.
        return torch.cat([self.words, (self.kinds[:, None] + self.indices[None]).flatten(0, 1)])

    def forward(self, tokens: Tensor, positions: Tensor) -> Tensor:
        """Label logits (rows, tokens, labels). A message starts wherever `positions` is 0."""
        embeddings = torch.where(
            (tokens < BASE_TOKENS)[..., None],
            self.llama.embed_tokens(tokens.clamp(max=BASE_TOKENS - 1)),
            self.added_embeddings()[(tokens - BASE_TOKENS).clamp(min=0)],
        )
        message = (positions == 0).cumsum(1)
        mask = (message[:, :, None] == message[:, None, :]).tril()[:, None]
        output = self.llama(
            inputs_embeds=embeddings, position_ids=positions, attention_mask=mask, use_cache=False
        )
        return output.last_hidden_state @ self.head.T

    def trained(self) -> dict[str, nn.Parameter]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}


def _save(model: RouterModel, folder: Path, settings: Settings, messages: int) -> None:
    tensors = {**model.trained(), "added_embeddings": model.added_embeddings()}
    about = {**asdict(settings), "messages": messages, "added_tokens": ADDED_TOKENS}
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / f"{ADAPTER_FILE}.partial"
    save_file(
        {name: t.detach().half() for name, t in tensors.items()}, partial, {"router": json.dumps(about)}
    )
    partial.replace(folder / ADAPTER_FILE)


def train(settings: Settings, base: Path, out: Path, start_from: Adapter | None, progress: Progress) -> int:
    """Train for the set time, saving to `out` as it goes. Returns the number of messages seen."""
    torch.set_num_threads(min(torch.get_num_threads(), allowed_cpus()))
    torch.manual_seed(settings.seed)
    logging.set_verbosity_error()  # It would list the layers that are left out on purpose.
    logging.disable_progress_bar()
    tokenizer = Tokenizer.from_file(str(base / "tokenizer.json"))

    def tokenize(text: str) -> list[int]:
        return tokenizer.encode(text).ids

    model = RouterModel(base, settings.layers, tokenize)
    if start_from:
        for name, weight in model.trained().items():
            weight.data.copy_(torch.from_numpy(start_from.tensors[name]))
    weights = list(model.trained().values())
    optimizer = torch.optim.AdamW(weights, betas=(0.9, 0.98), weight_decay=0.01, fused=True)

    started = saved_at = time.monotonic()
    messages, mean_loss = 0, 0.0
    lessons = Lessons(tokenize, settings.seed)
    for step in itertools.count(1):
        done = (time.monotonic() - started) / (60 * settings.minutes)
        if done >= 1 and step > 1:
            break
        optimizer.param_groups[0]["lr"] = settings.learning_rate * min(step / 30, 1, max(1 - done, 0) / 0.8)
        batch = lessons.next_batch()
        logits = model(torch.from_numpy(batch.tokens), torch.from_numpy(batch.positions))
        losses = nn.functional.cross_entropy(logits.mT, torch.from_numpy(batch.targets), reduction="none")
        lessons.note_losses(batch, losses.detach().numpy())
        loss = losses.sum() / int((batch.targets != NO_TARGET).sum())
        if not math.isfinite(loss.item()):
            raise AgentchatError(
                f"The loss is not finite at step {step}. {out} keeps the last good checkpoint."
            )
        loss.backward()
        nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        messages += len(batch.messages)
        mean_loss += (loss.item() - mean_loss) / min(step, 50)
        progress(f"Training the router: {messages} messages, loss {mean_loss:.3f}", min(done, 1))
        if time.monotonic() - saved_at > _CHECKPOINT_S:
            _save(model, out, settings, messages)
            saved_at = time.monotonic()
    _save(model, out, settings, messages)
    return messages
