"""A model as it is trained: its loss, its optimizers, and the plain model that is saved."""

import itertools
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.numpy import save_file
from torch import nn

from agentchat.agent import measures, storage
from agentchat.agent.codecs import CompactCodec, TextCodec
from agentchat.agent.network import CompactNetwork, Network
from agentchat.agent.pretrained import TextNetwork
from agentchat.agent.tasks import Lesson
from agentchat.agent.training.bases import Base
from agentchat.agent.training.features import token_features
from agentchat.agent.training.muon import Muon
from agentchat.agent.training.recipes import Recipe
from agentchat.agent.values import ESTIMATED_FIELDS
from agentchat.design.figures import FLIGHT_FIGURES

IGNORED = -100
EMBEDDING_RATE_FACTOR = 3.0  # T5's embeddings and position biases are of size 1, far above its matrices
NUMBER_WIDTHS = (measures.COUNT, 384, 384, 384)
NUMBER_TOKENS = 3
FLIGHT_COLUMNS = [list(ESTIMATED_FIELDS).index(name) for name in FLIGHT_FIGURES]


def new_learner(base: Base) -> "TextLearner | CompactLearner":
    return CompactLearner(base) if isinstance(base.codec, CompactCodec) else TextLearner(base)


def _loss(logits: torch.Tensor, answers: torch.Tensor) -> torch.Tensor:
    """The sum of each example's mean loss a token, so that long trees do not drown short verdicts.

    `logits` has a row for each token of the answers that is not padding.
    """
    is_real = answers != IGNORED
    losses = nn.functional.cross_entropy(logits.float(), answers[is_real], reduction="none")
    return (losses / is_real.sum(dim=1, keepdim=True).expand_as(answers)[is_real]).sum()


class TextLearner(nn.Module):
    def __init__(self, base: Base) -> None:
        super().__init__()
        assert isinstance(base.codec, TextCodec)
        self.model, self.codec = base.model, base.codec

    def forward(self, prompts: torch.Tensor, answers: torch.Tensor, numbers: torch.Tensor) -> torch.Tensor:
        output = self.model(
            input_ids=prompts,
            attention_mask=prompts != self.model.config.pad_token_id,
            decoder_input_ids=self.model.prepare_decoder_input_ids_from_labels(answers),
            use_cache=False,
        )
        return _loss(output.logits[answers != IGNORED], answers)

    def optimizers(self, recipe: Recipe) -> list[torch.optim.Optimizer]:
        # Fused, it needs no second copy of the gradients.
        rate, decay = recipe.learning_rate, recipe.weight_decay
        return [torch.optim.AdamW(self.parameters(), rate, weight_decay=decay, fused=True)]

    def network(self) -> Network:
        return TextNetwork(self.model)

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.codec.tokenizer.save_pretrained(folder)
        _share_weight_files(folder)


class CompactLearner(nn.Module):
    """Its embeddings are a table plus a linear map of the tokens' features, which `save` folds in."""

    def __init__(self, base: Base) -> None:
        super().__init__()
        self.model, self.codec, width = base.model, base.codec, base.model.config.d_model
        self.register_buffer("features", token_features(base.codec.vocabulary), persistent=False)
        self.mapping = nn.Parameter(torch.zeros(self.features.shape[1], width))
        sizes = itertools.pairwise((*NUMBER_WIDTHS, NUMBER_TOKENS * width))
        self.number_layers = nn.ModuleList(nn.Linear(*pair) for pair in sizes)
        for layer in self.number_layers:
            nn.init.kaiming_normal_(layer.weight)
        if base.number_weights:
            self.number_layers.load_state_dict({k: torch.from_numpy(v) for k, v in base.number_weights.items()})
        # For `drill` alone: each figure's logarithm, then whether each flight figure is above zero.
        self.drill_head = nn.Linear(NUMBER_WIDTHS[-1], len(ESTIMATED_FIELDS) + len(FLIGHT_FIGURES))
        nn.init.zeros_(self.drill_head.weight)

    def forward(self, prompts: torch.Tensor, answers: torch.Tensor, numbers: torch.Tensor) -> torch.Tensor:
        model, embeddings = self.model, self._embeddings()
        first = self.number_layers[-1](self._hidden(numbers)).view(len(prompts), NUMBER_TOKENS, -1)
        inputs = torch.cat([first.float(), nn.functional.embedding(prompts, embeddings)], dim=1)
        mask = nn.functional.pad(prompts != model.config.pad_token_id, (NUMBER_TOKENS, 0), value=True)
        written = model.decoder(
            inputs_embeds=nn.functional.embedding(model.prepare_decoder_input_ids_from_labels(answers), embeddings),
            encoder_hidden_states=model.encoder(inputs_embeds=inputs, attention_mask=mask).last_hidden_state,
            encoder_attention_mask=mask,
            use_cache=False,
        ).last_hidden_state
        return _loss(written[answers != IGNORED] * model.config.d_model**-0.5 @ embeddings.T, answers)

    def drill(self, lessons: Sequence[Lesson]) -> torch.Tensor:
        """The mean loss of the number layers alone, which can see many designs for the cost of one example."""
        device = self.mapping.device
        numbers = torch.from_numpy(np.array([lesson.numbers for lesson in lessons])).to(device)
        figures = torch.tensor([[lesson.figures[key] for key in ESTIMATED_FIELDS] for lesson in lessons]).to(device)
        middles = torch.tensor([field.options[len(field.options) // 2] for field in ESTIMATED_FIELDS.values()])
        outputs = self.drill_head(self._hidden(numbers) / 8).float()
        logs, signs = outputs.split([len(ESTIMATED_FIELDS), len(FLIGHT_FIGURES)], dim=1)
        errors = (logs - (figures / middles.to(device) + 1e-3).log()).abs() * (figures > 0)
        is_above_zero = (figures[:, FLIGHT_COLUMNS] > 0).float()
        verdicts = nn.functional.binary_cross_entropy_with_logits(4 * signs, is_above_zero)
        return verdicts + 2 * errors[:, FLIGHT_COLUMNS].mean() + errors.mean()

    def _hidden(self, numbers: torch.Tensor) -> torch.Tensor:
        for layer in self.number_layers[:-1]:
            numbers = layer(numbers).relu()
        return numbers

    def _embeddings(self) -> torch.Tensor:
        return self.model.shared.weight + self.features @ self.mapping

    def optimizers(self, recipe: Recipe) -> list[torch.optim.Optimizer]:
        rate = recipe.learning_rate
        matrices: list[torch.Tensor] = []
        others: list[torch.Tensor] = []
        for name, weight in self.named_parameters():
            is_matrix = weight.ndim == 2 and "bias" not in name and (".block." in name or "number_layers" in name)
            (matrices if is_matrix else others).append(weight)
        adam = torch.optim.AdamW(others, EMBEDDING_RATE_FACTOR * rate, (0.9, 0.98), weight_decay=0, fused=True)
        return [Muon(matrices, rate, recipe.weight_decay), adam]

    def network(self) -> Network:
        """As it will be once saved."""
        model = self._plain_model()
        return CompactNetwork(model.config.to_dict(), _arrays(model), _arrays(self.number_layers))

    def save(self, folder: Path) -> None:
        self._plain_model().save_pretrained(folder)
        save_file(_arrays(self.number_layers), folder / storage.NUMBERS_FILE)
        _share_weight_files(folder)

    @torch.no_grad()
    def _plain_model(self) -> Any:
        """An ordinary T5 model, in half precision."""
        copy = type(self.model)(self.model.config)
        copy.load_state_dict(self.model.state_dict())
        copy.shared.weight.copy_(self._embeddings())
        return copy.half()


def _arrays(module: nn.Module) -> dict[str, np.ndarray]:
    return {name: weight.half().cpu().numpy() for name, weight in module.state_dict().items()}


def _share_weight_files(folder: Path) -> None:
    """They are written as private, unlike every other file."""
    for file in folder.glob("*.safetensors"):
        shutil.copymode(folder / "config.json", file)
