"""A compact model's forward pass in NumPy, so that using one imports neither torch nor transformers."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

HIDDEN = np.float32(-1e9)  # added to the attention score of padding


class Prompt(NamedTuple):
    ids: Sequence[int]
    numbers: np.ndarray | None = None  # from `measures`, for a model that reads them


class Decoder(Protocol):
    """Answers being written, one to a row."""

    def step(self, tokens: Sequence[int]) -> np.ndarray:
        """Takes each row's latest token, and gives the logits of its next: [row, token]."""

    def keep(self, rows: Sequence[int]) -> None:
        """Goes on with these rows, which may repeat."""


class Network(Protocol):
    start_id: int

    def start(self, prompts: Sequence[Prompt]) -> Decoder: ...


def padded(rows: Sequence[Sequence[int]], filler: int) -> np.ndarray:
    width = max(map(len, rows))
    return np.array([[*row, *[filler] * (width - len(row))] for row in rows])


class _Layer(NamedTuple):
    """[input, output] matrices. Each has the scale of the normalisation before it folded in."""

    query_key_value: np.ndarray
    attention_out: np.ndarray
    widen: np.ndarray
    narrow: np.ndarray
    cross_query: Any = None  # only in the decoder
    cross_key_value: Any = None
    cross_out: Any = None


class CompactNetwork:
    """T5 with ReLU and tied embeddings, from transformers' own weights and configuration.

    `number_weights` are those of the perceptron that turns a prompt's numbers into its first few embeddings.
    """

    def __init__(
        self,
        config: Mapping[str, Any],
        weights: Mapping[str, np.ndarray],
        number_weights: Mapping[str, np.ndarray],
    ) -> None:
        weights = {name: weight.astype(np.float32) for name, weight in weights.items()}
        self.heads, self.epsilon = config["num_heads"], config["layer_norm_epsilon"]
        self.farthest = config["relative_attention_max_distance"]
        self.pad_id, self.start_id = config["pad_token_id"], config["decoder_start_token_id"]
        self.embeddings = weights["shared.weight"]
        self.encoder = [_layer(weights, "encoder", index) for index in range(config["num_layers"])]
        self.decoder = [_layer(weights, "decoder", index) for index in range(config["num_decoder_layers"])]
        self.encoder_scale = weights["encoder.final_layer_norm.weight"]
        self.to_logits = self.embeddings.T * weights["decoder.final_layer_norm.weight"][:, None]
        self.to_logits *= config["d_model"] ** -0.5
        self.encoder_bias, self.decoder_bias = (
            weights[f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
            for stack in ("encoder", "decoder")
        )
        self.number_weights = {name: weight.astype(np.float32).T for name, weight in number_weights.items()}
        self.reads_numbers = bool(number_weights)

    def start(self, prompts: Sequence[Prompt]) -> Decoder:
        ids = padded([prompt.ids for prompt in prompts], self.pad_id)
        x, is_padding = self.embeddings[ids], ids == self.pad_id
        if self.reads_numbers:
            first = self._from_numbers(np.array([prompt.numbers for prompt in prompts]))
            first = first.reshape(len(x), -1, x.shape[2])
            x = np.concatenate([first, x], axis=1)
            is_padding = np.pad(is_padding, ((0, 0), (first.shape[1], 0)))
        mask = (is_padding * HIDDEN)[:, None, None, :]
        offsets = np.arange(x.shape[1]) - np.arange(x.shape[1])[:, None]
        half = len(self.encoder_bias) // 2
        buckets = self.buckets(abs(offsets), half) + np.where(offsets > 0, half, 0)
        bias = self.encoder_bias[buckets].transpose(2, 0, 1) + mask
        for layer in self.encoder:
            query, key, value = self.split(_times(self.normalised(x), layer.query_key_value), 3)
            x = x + _times(_attend(query, key, value, bias), layer.attention_out)
            x = x + self.feed_forward(x, layer)
        return _CompactDecoder(self, self.normalised(x) * self.encoder_scale, mask)

    def _from_numbers(self, numbers: np.ndarray) -> np.ndarray:
        weights = self.number_weights
        hidden = np.maximum(numbers @ weights["hidden.weight"] + weights["hidden.bias"], 0)
        return hidden @ weights["tokens.weight"] + weights["tokens.bias"]

    def normalised(self, x: np.ndarray) -> np.ndarray:
        return x / np.sqrt(np.vecdot(x, x)[..., None] / x.shape[-1] + self.epsilon)

    def feed_forward(self, x: np.ndarray, layer: _Layer) -> np.ndarray:
        return _times(np.maximum(_times(self.normalised(x), layer.widen), 0), layer.narrow)

    def split(self, x: np.ndarray, count: int) -> np.ndarray:
        """[row, place, all side by side] to [which of the `count`, row, head, place, feature]"""
        return x.reshape(*x.shape[:2], count, self.heads, -1).transpose(2, 0, 3, 1, 4)

    def buckets(self, distances: np.ndarray, count: int) -> np.ndarray:
        """T5's: half are for exact distances, and the rest grow geometrically."""
        exact = count // 2
        growth = np.log(np.maximum(distances, exact).astype(np.float32) / exact) / math.log(
            self.farthest / exact
        )
        far = np.minimum(exact + (growth * (count - exact)).astype(int), count - 1)
        return np.where(distances < exact, distances, far)


class _CompactDecoder:
    def __init__(self, network: CompactNetwork, encoded: np.ndarray, mask: np.ndarray) -> None:
        self.network, self.mask = network, mask
        # Each layer's keys and values: [2, row, head, place, feature].
        self.of_prompt = [
            network.split(_times(encoded, layer.cross_key_value), 2) for layer in network.decoder
        ]
        self.of_answer = [pair[:, :, :, :0] for pair in self.of_prompt]

    def step(self, tokens: Sequence[int]) -> np.ndarray:
        network = self.network
        x = network.embeddings[tokens][:, None]
        distances = np.arange(self.of_answer[0].shape[3], -1, -1)
        bias = network.decoder_bias[network.buckets(distances, len(network.decoder_bias))].T[:, None]
        for index, layer in enumerate(network.decoder):
            latest = network.split(_times(network.normalised(x), layer.query_key_value), 3)
            key, value = self.of_answer[index] = np.concatenate([self.of_answer[index], latest[1:]], axis=3)
            x = x + _times(_attend(latest[0], key, value, bias), layer.attention_out)
            (query,) = network.split(_times(network.normalised(x), layer.cross_query), 1)
            key, value = self.of_prompt[index]
            x = x + _times(_attend(query, key, value, self.mask), layer.cross_out)
            x = x + network.feed_forward(x, layer)
        return network.normalised(x[:, 0]) @ network.to_logits

    def keep(self, rows: Sequence[int]) -> None:
        self.of_answer = [pair[:, rows] for pair in self.of_answer]
        if len(self.mask) > 1:  # one prompt serves any number of rows
            self.of_prompt, self.mask = [pair[:, rows] for pair in self.of_prompt], self.mask[rows]


def _layer(weights: Mapping[str, np.ndarray], stack: str, index: int) -> _Layer:
    def matrix(part: int, *names: str, is_normalised: bool = True) -> np.ndarray:
        start = f"{stack}.block.{index}.layer.{part}"
        joined = np.concatenate([weights[f"{start}.{name}.weight"] for name in names])
        return (joined * weights[f"{start}.layer_norm.weight"] if is_normalised else joined).T

    last = 1 if stack == "encoder" else 2
    layer = _Layer(
        query_key_value=matrix(0, "SelfAttention.q", "SelfAttention.k", "SelfAttention.v"),
        attention_out=matrix(0, "SelfAttention.o", is_normalised=False),
        widen=matrix(last, "DenseReluDense.wi"),
        narrow=matrix(last, "DenseReluDense.wo", is_normalised=False),
    )
    if stack == "encoder":
        return layer
    return layer._replace(
        cross_query=matrix(1, "EncDecAttention.q"),
        cross_key_value=matrix(1, "EncDecAttention.k", "EncDecAttention.v", is_normalised=False),
        cross_out=matrix(1, "EncDecAttention.o", is_normalised=False),
    )


def _times(x: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """As one product, where `@` would make one for each row."""
    return (x.reshape(-1, x.shape[-1]) @ matrix).reshape(*x.shape[:-1], -1)


def _attend(query: np.ndarray, key: np.ndarray, value: np.ndarray, bias: np.ndarray) -> np.ndarray:
    scores = query @ key.swapaxes(-1, -2) + bias
    shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
    mixed = shares @ value / shares.sum(axis=-1, keepdims=True)
    return mixed.swapaxes(1, 2).reshape(len(mixed), query.shape[2], -1)
