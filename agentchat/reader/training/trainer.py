"""Trains the router's adapter for a set time."""

import itertools
import json
import math
from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random
from time import monotonic

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from agentchat.errors import AgentchatError
from agentchat.machine import allowed_cpus
from agentchat.progress import Progress
from agentchat.reader.adapter import ADAPTER_FILE, INTERFACE, Adapter
from agentchat.reader.labels import STEPS
from agentchat.reader.training.batches import Batch, Batches
from agentchat.reader.training.material import lexicon_of, written_lines
from agentchat.reader.training.network import Network
from agentchat.reader.training.templates import expand
from agentchat.reader.training.variations import Variations
from agentchat.reader.words import Encoder

_CHECKPOINT_S = 120
_WARM_UP_STEPS = 30
_COOLING_SHARE = 0.7  # The learning rate falls to zero over this last share of the time.
_LEXICON_TEMPLATES = 2000


@dataclass(frozen=True)
class Settings:
    base: str
    layers: int
    minutes: float
    learning_rate: float
    seed: int


def train(settings: Settings, base: Path, out: Path, start_from: Adapter | None, progress: Progress) -> int:
    """Train for the set time, saving to `out` as it goes. Returns the number of messages seen."""
    torch.set_num_threads(min(torch.get_num_threads(), allowed_cpus()))
    torch.manual_seed(settings.seed)
    tokenizer = Tokenizer.from_file(str(base / "tokenizer.json"))

    def tokenize(text: str) -> list[int]:
        return tokenizer.encode(text).ids

    lines, random = written_lines(), Random(0)
    lexicon = lexicon_of(lines + [expand("message", random) for _ in range(_LEXICON_TEMPLATES)])
    batches = Batches(Variations(lines, settings.seed), Encoder(tokenize, lexicon))
    network = Network(base, settings.layers, tokenize)
    if start_from:
        tensors = start_from.tensors()
        network.load_state_dict({name: torch.from_numpy(tensors[name]) for name in network.state_dict()})
    optimizer = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    about = {**INTERFACE, **asdict(settings), "lexicon": " ".join(lexicon)}

    started = saved_at = monotonic()
    messages, mean_loss = 0, 0.0
    for step in itertools.count(1):
        done = (monotonic() - started) / (60 * settings.minutes)
        if done >= 1 and step > 1:
            break
        share = min(step / _WARM_UP_STEPS, 1, max(1 - done, 0) / _COOLING_SHARE)
        optimizer.param_groups[0]["lr"] = settings.learning_rate * share
        batch = batches.next()
        losses = losses_of(network, batch)
        batches.note_losses(batch, losses.detach().numpy())
        loss = losses.mean()
        if not math.isfinite(loss.item()):
            raise AgentchatError(
                f"The loss is not finite at step {step}. {out} keeps the last good checkpoint."
            )
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        messages += len(batch.lessons)
        mean_loss += (loss.item() - mean_loss) / min(step, 50)
        progress(f"Training the router: {messages} messages, loss {mean_loss:.3f}", min(done, 1))
        if monotonic() - saved_at > _CHECKPOINT_S:
            _save(network, out, {**about, "messages": messages})
            saved_at = monotonic()
    _save(network, out, {**about, "messages": messages})
    return messages


def losses_of(network: Network, batch: Batch) -> Tensor:
    """For each word, the losses for its step, its label, and whether a step starts there."""

    def targets(name: str) -> Tensor:
        return torch.tensor([value for lesson in batch.lessons for value in getattr(lesson, name)])

    logits = network(*map(torch.from_numpy, (batch.tokens, batch.positions, batch.places)))
    steps, starts, labels = logits.tensor_split([len(STEPS), len(STEPS) + 1], dim=1)
    step_losses = functional.cross_entropy(steps, targets("steps"), reduction="none") * targets(
        "step_weights"
    )
    is_start = targets("starts").float()
    start_losses = functional.binary_cross_entropy_with_logits(starts[:, 0], is_start, reduction="none")
    label_losses = -labels.log_softmax(1).gather(1, targets("labels")).mean(1)
    return step_losses + start_losses + label_losses


def _save(network: Network, folder: Path, about: dict[str, object]) -> None:
    tensors = {**network.state_dict(), "head": network.head().detach()}
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / f"{ADAPTER_FILE}.partial"
    save_file(
        {name: tensor.half() for name, tensor in tensors.items()}, partial, {"router": json.dumps(about)}
    )
    partial.replace(folder / ADAPTER_FILE)
