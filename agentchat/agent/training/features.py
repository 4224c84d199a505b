"""What is known about a compact model's tokens beforehand, so that alike tokens learn together."""

import numpy as np
import torch

from agentchat.agent.values import all_fields, is_numeric, part_kind
from agentchat.agent.vocabulary import Vocabulary, token_name

NUMBER_WAVES = 14
RIDGE = 1.0
RANDOM_SIZE = 0.5  # of what a feature first adds to an embedding


def token_features(vocabulary: Vocabulary) -> torch.Tensor:
    """[token, feature]: a part's attributes, or where a number lies on its scale."""
    blocks = {}
    for field in all_fields():
        names = tuple(token_name(field, value) for value in vocabulary.options(field))
        if is_numeric(field):
            waves = np.arange(min(NUMBER_WAVES, len(names)))
            blocks[names] = np.cos(np.pi * np.outer(np.linspace(0, 1, len(names)), waves)) / np.sqrt(
                1 + waves
            )
        elif kind := part_kind(field):
            logs = vocabulary.part_logs(kind)
            scores = (logs - logs.mean(axis=0)) / (logs.std(axis=0) + 0.05)
            blocks[names] = np.column_stack([np.ones(len(names)), scores / 2, (scores**2 - 1) / 6])
    features = np.zeros(
        (len(vocabulary.tokens), sum(block.shape[1] for block in blocks.values())), np.float32
    )
    column = 0
    for names, block in blocks.items():
        features[[vocabulary.ids[name] for name in names], column : column + block.shape[1]] = block
        column += block.shape[1]
    return torch.from_numpy(features)


def grown_embeddings(known: torch.Tensor, vocabulary: Vocabulary) -> torch.Tensor:
    """`known` has the first tokens' rows. The others start where their features put them among those."""
    features = token_features(vocabulary)
    old, new = features[: len(known)], features[len(known) :]
    mapping = torch.linalg.solve(old.T @ old + RIDGE * torch.eye(old.shape[1]), old.T @ known)
    is_unused = ~old.any(dim=0)
    mapping[is_unused] = RANDOM_SIZE * torch.randn(int(is_unused.sum()), known.shape[1])
    noise = torch.where(new.any(dim=1, keepdim=True), 0.1, 1.0) * torch.randn(len(new), known.shape[1])
    return torch.cat([known, new @ mapping + noise])
