"""Trains the screener, and chooses its threshold from the precision-recall curve."""

import math
from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from sklearn.metrics import precision_recall_curve
from torch import nn

from agentchat.agent.tasks import Sample
from agentchat.agent.training.muon import Muon
from agentchat.design.grammar import AIRCRAFTVERSE
from agentchat.design.sampling import sample_tree
from agentchat.errors import AgentchatError
from agentchat.progress import Progress
from agentchat.screener.network import SHAPES, Screener, like_lengths, new_screener
from agentchat.screener.screening import may_hover
from agentchat.worlds import world_named

BATCH_DESIGNS = 256
TOKENS_AT_ONCE = 1500
LEARNING_RATE = 5e-3
PAPER_LEARNING_RATE = 0.01
WARM_UP_STEPS = 40
VOCABULARY_TREES = 500
WANTED_PRECISION = 0.78


class Settings(NamedTuple):
    steps: int
    shape: str
    optimizer: str  # "muon", or the paper's "sgd"
    seed: int


def train(samples: Iterable[Sample], settings: Settings, progress: Progress) -> Screener:
    torch.manual_seed(settings.seed)
    random = Random(settings.seed)
    screener = new_screener([sample_tree(random) for _ in range(VOCABULARY_TREES)], SHAPES[settings.shape])
    screener.to("cuda" if torch.cuda.is_available() else "cpu")
    rows, answers = [], []
    for design, figures, *_ in samples:
        rows.append(screener.encode(design))
        answers.append(
            (
                figures["hover_time_s"] > 0,
                math.log(figures["thrust_to_weight"] + 0.2),
                math.log(figures["mass_kg"] / 6),
            )
        )
    if not rows:
        raise AgentchatError("there are no designs to train on")
    targets = torch.tensor(answers, device=screener.head.weight.device)
    optimizers = _optimizers(screener, settings.optimizer)
    for step in range(settings.steps):
        for piece in like_lengths(rows, random.choices(range(len(rows)), k=BATCH_DESIGNS), TOKENS_AT_ONCE):
            outputs, wanted = screener([rows[index] for index in piece]), targets[piece]
            loss = nn.functional.binary_cross_entropy_with_logits(
                outputs[:, 0], wanted[:, 0], reduction="sum"
            )
            loss += nn.functional.smooth_l1_loss(outputs[:, 1:], wanted[:, 1:], reduction="sum", beta=0.3) / 2
            (loss / BATCH_DESIGNS).backward()
        if not nn.utils.clip_grad_norm_(screener.parameters(), 1.0).isfinite():
            raise AgentchatError(f"the loss is not finite at step {step + 1}")
        factor = min((step + 1) / WARM_UP_STEPS, 1, (1 - step / settings.steps) / 0.7)
        for optimizer in optimizers:
            for group in optimizer.param_groups:
                group["lr"] = optimizer.defaults["lr"] * (factor if settings.optimizer == "muon" else 1)
            optimizer.step()
            optimizer.zero_grad()
        progress(f"Step {step + 1:,} of {settings.steps:,}", (step + 1) / settings.steps)
    return screener.eval()


def _optimizers(screener: Screener, name: str) -> list[torch.optim.Optimizer]:
    if name == "sgd":
        return [torch.optim.SGD(screener.parameters(), PAPER_LEARNING_RATE)]
    matrices: list[torch.Tensor] = []
    others: list[torch.Tensor] = []
    for key, weight in screener.named_parameters():
        (matrices if weight.ndim == 2 and key.startswith("encoder") else others).append(weight)
    return [
        Muon(matrices, LEARNING_RATE, 0.05),
        torch.optim.AdamW(others, LEARNING_RATE / 2, weight_decay=0.01),
    ]


def choose_threshold(screener: Screener, count: int, seed: int) -> tuple[float, float]:
    """The best recall at the precision wanted, on fresh samples that the flight model labels.

    Returns its precision and recall. Labelled designs would not do: far more of them hover than of samples.
    """
    random = Random(f"{seed} threshold")
    trees = [sample_tree(random) for _ in range(count)]
    hovers = [may_hover(flight) and flight.flies for flight in map(world_named(AIRCRAFTVERSE).fly, trees)]
    precisions, recalls, thresholds = precision_recall_curve(hovers, screener.chances(trees))
    best = int(np.argmax(precisions[:-1] >= min(WANTED_PRECISION, precisions[:-1].max())))
    screener.threshold = float(thresholds[best])
    return float(precisions[best]), float(recalls[best])


def hover_scores(screener: Screener, samples: Sequence[tuple]) -> dict[str, float]:
    """For records that start with a design and its figures."""
    chances = screener.chances([sample[0] for sample in samples])
    hovers, kept = (
        np.array([sample[1]["hover_time_s"] > 0 for sample in samples]),
        chances >= screener.threshold,
    )
    return {
        "designs": len(samples),
        "hover_accuracy": float(np.mean((chances >= 0.5) == hovers)),
        "precision": float((hovers & kept).sum() / max(kept.sum(), 1)),
        "recall": float((hovers & kept).sum() / max(hovers.sum(), 1)),
    }


def scores_line(scores: dict[str, float]) -> str:
    return (
        "On {designs:,} designs: hover accuracy {hover_accuracy:.3f}; at the screening threshold, "
        "precision {precision:.3f} and recall {recall:.3f}."
    ).format(**scores)
