"""Labelled designs, split into those to fit on and those to choose on."""

import hashlib
import json
from pathlib import Path

from agentchat.design.grammar import Tree
from agentchat.design.sources import Labelled, labelled

FAMILY_BUCKETS = 20
VALIDATION_BUCKET = 15


def family_bucket(tree: Tree) -> int:
    """Designs that share their arms fall in one bucket, so that none is validated on its twin."""
    return (
        int(hashlib.sha256(json.dumps(tree["hub"], sort_keys=True).encode()).hexdigest(), 16) % FAMILY_BUCKETS
    )


def train_and_val(data: Path, val: Path | None) -> tuple[list[Labelled], list[Labelled]]:
    """A folder of splits gives its `train` and `val` files, and never its `test` file."""
    splits = (
        {name: next(data.glob(f"{name}.jsonl*"), None) for name in ("train", "val")} if data.is_dir() else {}
    )
    if train := splits.get("train"):
        data, val = train, val or splits["val"]
    records = list(labelled([data]))
    if val:
        return records, list(labelled([val]))
    kept: list[Labelled] = []
    held: list[Labelled] = []
    for record in records:
        (held if family_bucket(record.design) == VALIDATION_BUCKET else kept).append(record)
    return (kept, held) if kept else (held, [])
