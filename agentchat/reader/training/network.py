"""SmolLM2's lower layers as a tagger: LoRA on frozen weights, attention both ways, and a head over each word.

It is written out, and not taken from transformers and peft, so that projections with one input run as one
product, in bfloat16 where the CPU has it.
"""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from agentchat.reader.adapter import PROJECTIONS
from agentchat.reader.labels import LABELS, STEPS
from agentchat.reader.words import ADDED_TOKENS, BASE_TOKENS, Tokenize

_RANK = 32
_WORD_DROPOUT = 0.03


class _Adapted(nn.Module):
    """A frozen matrix, plus `up @ down`."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.weight = weight
        outputs, inputs = weight.shape
        self.down = nn.Parameter(torch.randn(_RANK, inputs) / (3 * inputs) ** 0.5)
        self.up = nn.Parameter(torch.zeros(outputs, _RANK))

    def forward(self, states: Tensor) -> Tensor:
        low = functional.linear(states, self.down.to(states.dtype))
        return torch.addmm(functional.linear(states, self.weight), low, self.up.to(states.dtype).T)


class Network(nn.Module):
    def __init__(self, base: Path, layers: int, tokenize: Tokenize) -> None:
        super().__init__()
        self.config = json.loads((base / "config.json").read_text(encoding="utf-8"))
        stored = load_file(base / "model.safetensors")
        self.dtype = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
        self.layers = nn.ModuleList()
        self.norms: list[list[Tensor]] = []
        for layer in range(layers):
            prefix = f"model.layers.{layer}"
            groups = {
                group: _Adapted(
                    torch.cat([stored[f"{prefix}.{name}.weight"] for name in names]).to(self.dtype)
                )
                for group, names in PROJECTIONS.items()
            }
            self.layers.append(nn.ModuleDict(groups))
            self.norms.append(
                [stored[f"{prefix}.{name}_layernorm.weight"].float() for name in ("input", "post_attention")]
            )

        self.table = stored["model.embed_tokens.weight"].float()
        starts = torch.stack([self.table[tokenize(f" {words}")].mean(0) for words in ADDED_TOKENS.values()])
        self.added_embeddings = nn.Parameter(starts + torch.randn_like(starts) * self.table.std() * 0.2)
        # A label's row adds its name's and its how's to its own, so that rare labels learn from common ones.
        pieces = sorted({piece for label in LABELS for piece in (label.name, f" {label.how}")})
        self.has_piece = torch.tensor(
            [[float(piece in (label.name, f" {label.how}")) for piece in pieces] for label in LABELS]
        )
        width = self.config["hidden_size"]
        self.piece_rows = nn.Parameter(torch.zeros(len(pieces), width))
        self.own_rows = nn.Parameter(torch.zeros(len(STEPS) + 1 + len(LABELS), width))

    def head(self) -> Tensor:
        return self.own_rows + functional.pad(self.has_piece @ self.piece_rows, (0, 0, len(STEPS) + 1, 0))

    def forward(self, tokens: Tensor, positions: Tensor, places: Tensor) -> Tensor:
        """The head's logits at `places` in the flattened rows. A message starts wherever `positions` is 0."""
        states = torch.where(
            (tokens < BASE_TOKENS)[..., None],
            self.table[tokens.clamp(max=BASE_TOKENS - 1)],
            self.added_embeddings[(tokens - BASE_TOKENS).clamp(min=0)],
        ).flatten(0, 1)
        if self.training:  # A blanked word must be told from its neighbours, as an unknown one must.
            is_blank = (torch.rand(tokens.shape) < _WORD_DROPOUT) & (tokens < BASE_TOKENS) & (positions > 0)
            states = torch.where(is_blank.flatten()[:, None], self.table.mean(0), states)
        message = (positions == 0).cumsum(1)
        # The start token sees only itself, as it does in `Engine.states_of`.
        sees = (message[:, :, None] == message[:, None, :]) & (
            (positions[:, :, None] > 0) | (positions[:, None, :] == 0)
        )
        group = self.config["num_attention_heads"] // self.config["num_key_value_heads"]
        hidden = torch.where(sees, 0, -torch.inf).to(self.dtype).repeat(1, group, 1)[:, None]
        turns = self._turns(positions)
        for layer, (attention_norm, mlp_norm) in zip(self.layers, self.norms, strict=True):
            mixed = self._attend(layer["attention_in"](self._normed(states, attention_norm)), turns, hidden)
            states = states + layer["attention_out"](mixed)
            gate, value = layer["mlp_in"](self._normed(states, mlp_norm)).chunk(2, -1)
            states = states + layer["mlp_out"](functional.silu(gate) * value)
        return (
            functional.rms_norm(states[places], states.shape[-1:], eps=self.config["rms_norm_eps"])
            @ self.head().T
        )

    def _normed(self, states: Tensor, weight: Tensor) -> Tensor:
        return functional.rms_norm(states, weight.shape, weight, self.config["rms_norm_eps"]).to(self.dtype)

    def _turns(self, positions: Tensor) -> tuple[Tensor, Tensor]:
        """The cosines and signed sines of the rotary embedding: (rows, 1, tokens, head size)."""
        size = self.config["hidden_size"] // self.config["num_attention_heads"]
        angles = positions[:, None, :, None] * self.config["rope_theta"] ** (-torch.arange(0, size, 2) / size)
        cosines, sines = angles.cos().to(self.dtype), angles.sin().to(self.dtype)
        return torch.cat([cosines, cosines], -1), torch.cat([-sines, sines], -1)

    def _attend(self, projected: Tensor, turns: tuple[Tensor, Tensor], hidden: Tensor) -> Tensor:
        heads, shared_heads = self.config["num_attention_heads"], self.config["num_key_value_heads"]
        by_head = projected.view(len(hidden), hidden.shape[-1], heads + 2 * shared_heads, -1).transpose(1, 2)
        turning, values = by_head.split([heads + shared_heads, shared_heads], 1)
        turned = turning * turns[0] + turning.roll(turning.shape[-1] // 2, -1) * turns[1]
        queries, keys = turned.split([heads, shared_heads], 1)
        # Plain products, as the fused attention is three times slower in bfloat16 on a CPU.
        grouped = (queries * queries.shape[-1] ** -0.5).reshape(len(keys), shared_heads, -1, keys.shape[-1])
        mixed = (grouped @ keys.mT + hidden).softmax(-1) @ values
        return mixed.view(queries.shape).transpose(1, 2).reshape(len(projected), -1)
