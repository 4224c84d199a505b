"""Labelled designs, split into those to fit on and those to choose on."""

import hashlib
import json
from pathlib import Path

from agentchat.design.grammar import Tree
from agentchat.design.sources import Labelled, labelled

SPLITS = ("train", "val", "test")
BUCKETS = ("train",) * 15 + ("val",) + ("test",) * 4


def split_of(tree: Tree) -> str:
    """Designs that share their arms fall in one split, so that none is scored on its twin."""
    digest = hashlib.sha256(json.dumps(tree["hub"], sort_keys=True).encode()).hexdigest()
    return BUCKETS[int(digest, 16) % len(BUCKETS)]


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
        if split_of(record.design) == "val":
            held.append(record)
        else:
            kept.append(record)
    return (kept, held) if kept else (held, [])
