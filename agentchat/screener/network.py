"""The paper's classifier: a transformer encoder over a tree's key and value pairs."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import nn

from agentchat.agent.values import Valued, is_written
from agentchat.agent.vocabulary import Vocabulary, attributes_of
from agentchat.design.grammar import NODE_TYPES, PART_FIELDS, Child, Number, Tree
from agentchat.design.tree import slots
from agentchat.errors import AgentchatError
from agentchat.locations import WEIGHTS
from agentchat.machine import allowed_cpus
from agentchat.parts.catalogue import AIRFOILS, SERVOS, aircraftverse_catalogue

FORMAT_VERSION = 1
SHIPPED = WEIGHTS / "screener"
WEIGHTS_FILE = "screener.safetensors"
TOKENS_AT_ONCE = 4096
UNKNOWN = 0  # also the padding, and the value of a pair that holds a number
OUTPUTS = ("hovers", "thrust_to_weight", "mass_kg")  # the last two only guide training

torch.set_num_threads(min(torch.get_num_threads(), allowed_cpus()))


class Shape(NamedTuple):
    width: int
    layers: int
    heads: int
    feed_forward: int


SHAPES = {"small": Shape(96, 4, 4, 192), "paper": Shape(200, 8, 2, 256)}


def pairs(tree: Tree) -> list[tuple[str, str, float]]:
    """`design_seq` as key, value and float, less what the simulator ignores or the battery determines.

    Where a pair holds no number, its float says how often symmetry repeats it.
    """
    found = []
    for _, field, value, copies in slots(tree):
        repeats = math.log2(copies) / 2
        if isinstance(field, Child):
            found.append(("node_type", value["node_type"], repeats))
        elif isinstance(field, Number) and is_written(field):
            found.append((field.key, "", value / max(map(abs, field.usual or field.limits))))
        elif isinstance(field, Valued) and is_written(field):
            found.append((field.key, str(value), repeats))
    return found


def new_screener(trees: Sequence[Tree], shape: Shape) -> "Screener":
    """It knows every key in the trees, and every value that the simulator's world has."""
    words = {word for tree in trees for key, value, _ in pairs(tree) for word in (key, value)}
    words |= {*NODE_TYPES["hub"], *NODE_TYPES["segment"], *NODE_TYPES["fuselage"], *AIRFOILS, *SERVOS}
    words |= {part.name for part in aircraftverse_catalogue()}
    vocabulary = ["", *sorted(words - {""})]
    known, blocks = _known_parts(vocabulary), []
    for kind, names in known.parts.items():
        logs = known.part_logs(kind)
        scores = dict(zip(names, (logs - logs.mean(axis=0)) / (logs.std(axis=0) + 0.05), strict=True))
        blocks.append([scores.get(word, np.zeros(logs.shape[1])) for word in vocabulary])
    return Screener(vocabulary, torch.from_numpy(np.hstack(blocks)).float(), shape)


def _known_parts(words: Sequence[str]) -> Vocabulary:
    catalogue = aircraftverse_catalogue()
    parts = {
        kind: {
            word: attributes_of(kind, catalogue.of(kind)[word])
            for word in words
            if word in catalogue.of(kind)
        }
        for kind in PART_FIELDS
    }
    return Vocabulary(parts=parts)


class Screener(nn.Module):
    def __init__(
        self, vocabulary: list[str], attributes: torch.Tensor, shape: Shape, threshold: float = 0.5
    ) -> None:
        """`attributes` is [word, attribute]. It is saved with the weights, so a new part changes neither."""
        super().__init__()
        self.vocabulary, self.shape, self.threshold = vocabulary, shape, threshold
        self._ids, known = {word: index for index, word in enumerate(vocabulary)}, _known_parts(vocabulary)
        for part in aircraftverse_catalogue():  # one that is newer than the model is read as its nearest
            self._ids[part.name] = self._ids[known.stand_in(part.kind, part)]
        self.register_buffer("attributes", attributes)
        # A linear layer over the paper's one-hot key, one-hot value, attributes and float, in three pieces.
        self.one_hot = nn.Embedding(len(vocabulary), shape.width)
        self.from_attributes = nn.Linear(self.attributes.shape[1], shape.width)
        self.from_float = nn.Linear(1, shape.width, bias=False)
        nn.init.normal_(self.one_hot.weight, std=0.2)
        layer = nn.TransformerEncoderLayer(
            shape.width, shape.heads, shape.feed_forward, dropout=0.0, batch_first=True, norm_first=True
        )
        self.encoder = nn.TransformerEncoder(
            layer, shape.layers, nn.LayerNorm(shape.width), enable_nested_tensor=False
        )
        self.head = nn.Linear(shape.width, len(OUTPUTS))

    def encode(self, tree: Tree) -> np.ndarray:
        """[pair, key id or value id or float]"""
        ids = self._ids
        return np.array(
            [(ids.get(k, UNKNOWN), ids.get(v, UNKNOWN), x) for k, v, x in pairs(tree)], np.float32
        )

    def forward(self, rows: Sequence[np.ndarray]) -> torch.Tensor:
        device, lengths = self.head.weight.device, torch.tensor([len(row) for row in rows])
        batch = nn.utils.rnn.pad_sequence([torch.from_numpy(row) for row in rows], batch_first=True).to(
            device
        )
        keys, values, steps = batch[..., 0].long(), batch[..., 1].long(), torch.arange(batch.shape[1])
        table = self.one_hot.weight + self.from_attributes(self.attributes)
        angles = steps[:, None] * torch.exp(torch.linspace(0, -math.log(1000), self.shape.width // 2))
        positions = 0.3 * torch.cat([angles.sin(), angles.cos()], dim=1).to(device)
        inputs = self.one_hot(keys) + nn.functional.embedding(values, table) + self.from_float(batch[..., 2:])
        encoded = self.encoder(
            inputs + positions, src_key_padding_mask=(steps >= lengths[:, None]).to(device)
        )
        return self.head(encoded[torch.arange(len(rows)), lengths - 1])

    @torch.inference_mode()
    def chances(self, trees: Sequence[Tree]) -> np.ndarray:
        """Each tree's chance of hovering."""
        rows, chances = [self.encode(tree) for tree in trees], np.zeros(len(trees))
        for piece in like_lengths(rows, range(len(rows))):
            chances[piece] = self([rows[index] for index in piece])[:, 0].sigmoid().cpu().numpy()
        return chances

    def save(self, folder: Path) -> None:
        about = {
            "format_version": FORMAT_VERSION,
            "vocabulary": self.vocabulary,
            "shape": self.shape,
            "threshold": self.threshold,
        }
        tensors = {name: tensor.half().cpu() for name, tensor in self.state_dict().items()}
        save_file(tensors, folder / WEIGHTS_FILE, {"screener": json.dumps(about)})

    @classmethod
    def load(cls, folder: Path | None = None) -> "Screener":
        path = (folder or SHIPPED) / WEIGHTS_FILE
        try:
            with safe_open(path, "pt") as file:
                about: dict[str, Any] = json.loads(file.metadata()["screener"])
                if about["format_version"] > FORMAT_VERSION:
                    raise ValueError("it was trained by a newer agentchat")
                attributes = file.get_tensor("attributes").float()
                screener = cls(about["vocabulary"], attributes, Shape(*about["shape"]), about["threshold"])
                screener.load_state_dict({name: file.get_tensor(name) for name in file.keys()})  # noqa: SIM118
        except Exception as error:  # each library has its own kinds for a damaged file
            raise AgentchatError(f"cannot load the screener {path}: {error}") from None
        return screener.eval()


def like_lengths(
    rows: Sequence[np.ndarray], indices: Sequence[int], tokens: int = TOKENS_AT_ONCE
) -> list[list[int]]:
    """The indices in groups whose rows need little padding."""
    pieces: list[list[int]] = [[]]
    for index in sorted(indices, key=lambda index: len(rows[index])):
        if pieces[-1] and (len(pieces[-1]) + 1) * len(rows[index]) > tokens:
            pieces.append([])
        pieces[-1].append(index)
    return [piece for piece in pieces if piece]
