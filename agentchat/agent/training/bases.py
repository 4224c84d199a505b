"""What training starts from, and the recipe that suits it."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from transformers import T5Config, T5ForConditionalGeneration

from agentchat.agent import storage
from agentchat.agent.codecs import END, PAD, Codec, CompactCodec, TextCodec, all_fields, token_name
from agentchat.agent.tasks import TaskWeights
from agentchat.agent.training.run_folder import Job
from agentchat.agent.values import is_numeric, options, standard_scores
from agentchat.parts.records import CATALOGUE
from agentchat.errors import AgentchatError
from agentchat.locations import cache_dir

COMPACT = "compact"
PAPER_BASE = "Salesforce/codet5p-220m"
NUMBER_WAVES = 10
TOKENS_AT_ONCE_ON_A_GPU = 8_000


@dataclass(frozen=True)
class Recipe:
    steps: int
    batch_size: int
    learning_rate: float
    weight_decay: float
    warm_up_share: float
    decay_share: float  # of the steps, at the end
    task_weights: tuple[TaskWeights, TaskWeights]  # for failed designs and for flying ones
    tokens_at_once: int  # a batch is split into pieces of this size, whose gradients add up
    longest_design: int | None = None  # in tokens

    def rate_factor(self, step: int, is_compact: bool) -> float:
        decayed = max(step / self.steps - (1 - self.decay_share), 0) / self.decay_share
        warmed = min((step + 1) / (self.warm_up_share * self.steps + 1), 1)
        return warmed * (1 - decayed if is_compact else 0.01**decayed)


PAPER_RECIPE = Recipe(50_000, 50, 1e-4, 0.1, 0.0, 0.2, (TaskWeights(), TaskWeights()), 2_000, 512)
# A small model has no room to learn to write designs that fail, so it mostly judges them.
COMPACT_RECIPE = Recipe(
    5_000, 256, 6e-3, 0.03, 0.02, 0.6, (TaskWeights(0.3, 9, 0.3), TaskWeights(1, 9, 0.5)), 2_000
)


def recipe_for(job: Job, codec: Codec, device: torch.device) -> Recipe:
    recipe = COMPACT_RECIPE if isinstance(codec, CompactCodec) else PAPER_RECIPE
    if recipe is COMPACT_RECIPE and job.base != COMPACT:  # at the full rate it would forget what it knows
        recipe = replace(recipe, learning_rate=recipe.learning_rate / 4)
    if device.type == "cuda":
        recipe = replace(recipe, tokens_at_once=TOKENS_AT_ONCE_ON_A_GPU)
    given: dict[str, Any] = job.given()
    return replace(recipe, **{name: given[name] for name in given.keys() & vars(recipe).keys()})


def default_base() -> str:
    return PAPER_BASE if torch.cuda.is_available() else COMPACT


def load_base(base: str) -> tuple[Any, Codec]:
    """`compact`, a folder of ours, or any T5-family model by hub id or folder."""
    if base == COMPACT:
        return _new_compact()
    if storage.is_model(Path(base)):
        return storage.load(Path(base))
    where: dict[str, Any] = {"cache_dir": cache_dir() / "hub", "trust_remote_code": False}
    try:
        if (kind := transformers.AutoConfig.from_pretrained(base, **where).model_type) != "t5":
            raise ValueError(f"it is a {kind} model, and AGENT needs one of the T5 family")
        model = T5ForConditionalGeneration.from_pretrained(base, dtype=torch.float32, **where)
        tokenizer = transformers.AutoTokenizer.from_pretrained(
            base, **where, **_plain_special_tokens(base, where)
        )
    except Exception as error:  # the hub, the network and each file format have their own kinds
        cause = str(error).strip().splitlines()[0]
        raise AgentchatError(
            f"cannot load the base {base}: {cause} (`--base compact` needs no download)"
        ) from None
    codec = TextCodec.for_base(tokenizer)
    if len(tokenizer) > model.config.vocab_size:
        model.resize_token_embeddings(len(tokenizer))
    return model, codec


def _plain_special_tokens(base: str, where: dict[str, Any]) -> dict[str, Any]:
    """CodeT5+ stores its special tokens as dicts, which transformers 5 takes only as strings."""

    def plain(token: Any) -> Any:
        return (
            [plain(t) for t in token]
            if isinstance(token, list)
            else token["content"]
            if isinstance(token, dict)
            else token
        )

    try:
        file = transformers.utils.cached_file(base, "special_tokens_map.json", cache_dir=where["cache_dir"])
    except OSError:
        return {}
    return {name: plain(token) for name, token in json.loads(Path(file).read_bytes()).items()}


def _new_compact() -> tuple[Any, Codec]:
    codec = CompactCodec()
    config = T5Config(
        vocab_size=len(codec.vocabulary),
        d_model=128,
        d_kv=32,
        d_ff=384,
        num_layers=3,
        num_heads=4,
        dropout_rate=0.0,
        pad_token_id=codec.ids[PAD],
        eos_token_id=codec.ids[END],
        decoder_start_token_id=codec.ids[PAD],
    )
    model = T5ForConditionalGeneration(config)
    with torch.no_grad():  # what is known about a token should outweigh its random start
        model.shared.weight[token_features(codec).any(dim=1)] *= 0.1
    return model, codec


def token_features(codec: CompactCodec) -> torch.Tensor:
    """[token, feature]: a part's constants, or where a number lies on its scale.

    Embeddings are trained as a table plus a linear map of these, so that alike tokens learn together.
    """
    blocks = {}
    for field in all_fields():
        names = tuple(token_name(field, value) for value in options(field))
        if is_numeric(field):
            waves = np.arange(NUMBER_WAVES)
            blocks[names] = np.cos(np.pi * np.outer(np.linspace(0, 1, len(names)), waves)) / np.sqrt(
                1 + waves
            )
        elif (kind := getattr(field, "noun", "")) in CATALOGUE:
            blocks[names] = np.column_stack([np.ones(len(names)), standard_scores(kind) / 2])
    features = np.zeros((len(codec.vocabulary), sum(block.shape[1] for block in blocks.values())), np.float32)
    column = 0
    for names, block in blocks.items():
        for name, row in zip(names, block, strict=True):
            if name in codec.ids:
                features[codec.ids[name], column : column + len(row)] = row
        column += block.shape[1]
    return torch.from_numpy(features)
