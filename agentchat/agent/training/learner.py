"""A model as it is trained: its loss, its optimizers, and the plain model that is saved."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.numpy import save_file
from torch import nn
from torch.nn.functional import cross_entropy

from agentchat.agent import storage
from agentchat.agent.codecs import CompactCodec, TextCodec
from agentchat.agent.network import CompactNetwork, Network
from agentchat.agent.pretrained import TextNetwork
from agentchat.agent.tasks import Example
from agentchat.agent.training.bases import Base
from agentchat.agent.training.features import token_features
from agentchat.agent.training.muon import Muon
from agentchat.agent.training.packing import NOBODY, Encoded, Piece
from agentchat.agent.training.perceptron import Perceptron
from agentchat.agent.training.recipes import Recipe

EMBEDDING_RATE_FACTOR = 3.0  # T5's embeddings and position biases are of size 1, far above its matrices
NUMBER_TOKENS = 3
MATRIX_PLACES = (".block.", "numbers.hidden", "numbers.tokens")  # whose matrices Muon trains


def new_learner(base: Base, recipe: Recipe) -> "TextLearner | CompactLearner":
    return (
        CompactLearner(base, recipe.reads_numbers)
        if isinstance(base.codec, CompactCodec)
        else TextLearner(base)
    )


def _decoded(model: Any, piece: Piece, prompts: torch.Tensor, written: torch.Tensor) -> torch.Tensor:
    """From embeddings, what the last layer makes of each token of the answers: [token, feature]."""
    within_prompts, within_answers, across = piece.masks()
    decoded = model.decoder(
        inputs_embeds=written,
        attention_mask=within_answers,
        encoder_hidden_states=model.encoder(
            inputs_embeds=prompts, attention_mask=within_prompts
        ).last_hidden_state,
        encoder_attention_mask=across,
        use_cache=False,
    ).last_hidden_state[piece.is_answer]
    return decoded * model.config.d_model**-0.5 if model.config.scale_decoder_outputs else decoded


class TextLearner(nn.Module):
    def __init__(self, base: Base) -> None:
        super().__init__()
        assert isinstance(base.codec, TextCodec)
        self.model, self.codec = base.model, base.codec

    def encode(self, example: Example) -> Encoded:
        prompt = self.codec.prompt(example.command, example.prompt)
        return Encoded(prompt, self.codec.encode(example.answer), example.numbers)

    def forward(self, piece: Piece) -> torch.Tensor:
        model = self.model
        prompts, written = (
            model.encoder.embed_tokens(piece.prompts),
            model.decoder.embed_tokens(piece.written),
        )
        logits = model.lm_head(_decoded(model, piece, prompts, written))
        return piece.loss(cross_entropy(logits.float(), piece.answer_ids, reduction="none"))

    def optimizers(self, rate: float, decay: float) -> list[torch.optim.Optimizer]:
        # Fused, it needs no second copy of the gradients.
        return [torch.optim.AdamW(self.parameters(), rate, weight_decay=decay, fused=True)]

    def network(self) -> Network:
        return TextNetwork(self.model)

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.codec.tokenizer.save_pretrained(folder)


class _Rivals(nn.Module):
    """Each token's loss against the other values of its field, which are all that decoding chooses among.

    Against the whole vocabulary, the loss would take a third of a step.
    """

    fields: torch.Tensor  # of each token
    by_field: torch.Tensor  # the tokens, in the order of their fields
    places: torch.Tensor  # of each token, within its field

    def __init__(self, tokens: list[str]) -> None:
        super().__init__()
        _, fields = np.unique([token.rpartition("=")[0] for token in tokens], return_inverse=True)
        by_field, sizes = np.argsort(fields, kind="stable"), np.bincount(fields)
        places = by_field.argsort() - (sizes.cumsum() - sizes)[fields]
        self.sizes = sizes.tolist()
        for name, array in {"fields": fields, "by_field": by_field, "places": places}.items():
            self.register_buffer(name, torch.from_numpy(array), persistent=False)

    def forward(self, decoded: torch.Tensor, embeddings: torch.Tensor, answers: torch.Tensor) -> torch.Tensor:
        fields, order = self.fields[answers].sort(stable=True)
        counts = fields.bincount(minlength=len(self.sizes)).tolist()
        by_field = zip(
            decoded[order].float().split(counts),
            embeddings[self.by_field].split(self.sizes),
            self.places[answers[order]].split(counts),
            strict=True,
        )
        with torch.autocast(decoded.device.type, enabled=False):  # each has a shape of its own
            losses = [
                cross_entropy(rows @ options.T, right, reduction="none")
                for rows, options, right in by_field
                if len(rows)
            ]
        return torch.cat(losses)[order.argsort()]


class CompactLearner(nn.Module):
    """Its embeddings are a table plus a linear map of the tokens' features, which `save` folds in."""

    def __init__(self, base: Base, reads_numbers: bool) -> None:
        super().__init__()
        self.model, self.codec, width = base.model, base.codec, base.model.config.d_model
        self.pad_id = base.model.config.pad_token_id
        self.register_buffer("features", token_features(base.codec.vocabulary), persistent=False)
        self.rivals = _Rivals(base.codec.vocabulary.tokens)
        self.mapping = nn.Parameter(torch.zeros(self.features.shape[1], width))
        self.numbers = Perceptron(NUMBER_TOKENS * width) if reads_numbers else None
        if self.numbers and base.number_weights:
            self.numbers.load_state_dict(
                {name: torch.from_numpy(w) for name, w in base.number_weights.items()}
            )

    def encode(self, example: Example) -> Encoded:
        """Padding ids keep the first places for the numbers' embeddings."""
        kept = [self.pad_id] * NUMBER_TOKENS if self.numbers else []
        prompt = kept + self.codec.prompt(example.command, example.prompt)
        return Encoded(prompt, self.codec.encode(example.answer), example.numbers)

    def forward(self, piece: Piece) -> torch.Tensor:
        embeddings = self._embeddings()
        prompts, written = (
            nn.functional.embedding(ids, embeddings) for ids in (piece.prompts, piece.written)
        )
        if self.numbers:
            from_numbers = self.numbers(piece.numbers).float()
            is_for_numbers = (piece.prompts == self.pad_id) & (piece.prompt_owners != NOBODY)
            prompts[is_for_numbers] = from_numbers.view(-1, embeddings.shape[1])
        decoded = _decoded(self.model, piece, prompts, written)
        return piece.loss(self.rivals(decoded, embeddings, piece.answer_ids))

    def _embeddings(self) -> torch.Tensor:
        return self.model.shared.weight + self.features @ self.mapping

    def optimizers(self, rate: float, decay: float) -> list[torch.optim.Optimizer]:
        matrices: list[torch.Tensor] = []
        others: list[torch.Tensor] = []
        for name, weight in self.named_parameters():
            is_matrix = (
                weight.ndim == 2 and "bias" not in name and any(place in name for place in MATRIX_PLACES)
            )
            (matrices if is_matrix else others).append(weight)
        adam = torch.optim.AdamW(
            others, EMBEDDING_RATE_FACTOR * rate, (0.9, 0.98), weight_decay=0, fused=True
        )
        return [Muon(matrices, rate, decay), adam]

    def network(self) -> Network:
        """As it will be once saved."""
        model = self._plain_model()
        return CompactNetwork(
            model.config.to_dict(), _arrays(model), _arrays(self.numbers) if self.numbers else {}
        )

    def save(self, folder: Path) -> None:
        self._plain_model().save_pretrained(folder)
        if self.numbers:
            save_file(_arrays(self.numbers), folder / storage.NUMBERS_FILE)

    @torch.no_grad()
    def _plain_model(self) -> Any:
        """An ordinary T5 model, in half precision."""
        copy = type(self.model)(self.model.config)
        copy.load_state_dict(self.model.state_dict())
        copy.shared.weight.copy_(self._embeddings())
        return copy.half()


def _arrays(module: nn.Module) -> dict[str, np.ndarray]:
    return {name: weight.half().cpu().numpy() for name, weight in module.state_dict().items()}
