"""A model's folder: transformers' own files, and `agent.json` for the rest. Nothing in it can run code."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from agentchat.agent.codecs import Codec, CompactCodec, TextCodec
from agentchat.agent.judge.judge import Judge
from agentchat.agent.network import CompactNetwork, Network
from agentchat.agent.vocabulary import Vocabulary, attributes_of
from agentchat.design.grammar import AIRCRAFTVERSE, PART_FIELDS
from agentchat.errors import AgentchatError
from agentchat.locations import WEIGHTS
from agentchat.parts.catalogue import aircraftverse_catalogue

FORMAT_VERSION = 2
SHIPPED = WEIGHTS / "agent"
INFO_FILE = "agent.json"
NUMBERS_FILE = "numbers.safetensors"
JUDGE_FILE = "judge.safetensors"
# A text model of format 1 did not store its values.
TOKENS_OF_FORMAT_1 = Path(__file__).parent / "tokens_of_format_1.txt"


class Schooling(NamedTuple):
    """What a model has seen in training."""

    worlds: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()  # the names of those that were varied

    def joined(self, other: "Schooling") -> "Schooling":
        return Schooling(*(tuple(sorted({*mine, *theirs})) for mine, theirs in zip(self, other, strict=True)))


class Info(NamedTuple):
    format_version: int
    is_compact: bool
    reads_numbers: bool  # and so has a judge
    vocabulary: Vocabulary
    schooling: Schooling


def is_model(folder: Path) -> bool:
    return (folder / INFO_FILE).is_file()


@contextmanager
def reading(folder: Path) -> Iterator[Info]:
    """Whatever goes wrong inside is reported as a damaged model."""
    if not is_model(folder):
        raise AgentchatError(f"{folder} is not a finished agentchat model: it has no {INFO_FILE}")
    try:
        yield _read_info(folder)
    except AgentchatError:
        raise
    except Exception as error:  # each library has its own kinds for a damaged file
        raise AgentchatError(f"cannot load the model in {folder}: {error}") from None


def load(folder: Path) -> tuple[Network, Codec, Info, Judge | None]:
    with reading(folder) as info:
        if info.is_compact:
            config = json.loads((folder / "config.json").read_bytes())
            weights = load_file(folder / "model.safetensors")
            network = CompactNetwork(config, weights, number_weights(folder, info))
            if len(network.embeddings) != len(info.vocabulary.tokens):
                raise ValueError("its weights do not match its vocabulary")
            judge = Judge(judge_weights(folder, info)) if info.reads_numbers else None
            return network, CompactCodec(info.vocabulary), info, judge
        from agentchat.agent import pretrained

        codec = TextCodec(info.vocabulary, pretrained.read_tokenizer(folder))
        return pretrained.TextNetwork.read(folder), codec, info, None


def number_weights(folder: Path, info: Info) -> dict[str, np.ndarray]:
    return load_file(folder / NUMBERS_FILE) if info.reads_numbers else {}


def judge_weights(folder: Path, info: Info) -> dict[str, np.ndarray]:
    return load_file(folder / JUDGE_FILE) if info.reads_numbers else {}


def write_info(folder: Path, info: Info, training: dict[str, object]) -> None:
    """The last file to be written, so a folder that has it is whole."""
    stored = {
        "format_version": info.format_version,
        "training": training,
        "codec": "compact" if info.is_compact else "text",
        "reads_numbers": info.reads_numbers,
        **info.schooling._asdict(),
        "vocabulary": info.vocabulary.tokens,
        "parts": info.vocabulary.parts,
    }
    (folder / INFO_FILE).write_text(json.dumps(stored))


def _read_info(folder: Path) -> Info:
    info = json.loads((folder / INFO_FILE).read_bytes())
    if info["format_version"] > FORMAT_VERSION:
        raise AgentchatError(f"{folder} was trained by a newer agentchat; upgrade to use it")
    if info["format_version"] == 1:
        vocabulary = _vocabulary_of_format_1(info.get("vocabulary") or TOKENS_OF_FORMAT_1.read_text().split())
        schooling = Schooling(worlds=(AIRCRAFTVERSE,))
    else:
        vocabulary = Vocabulary(info["vocabulary"], info["parts"])
        schooling = Schooling(tuple(info["worlds"]), tuple(info["conditions"]))
    return Info(
        info["format_version"],
        info["codec"] == "compact",
        info.get("reads_numbers", False),
        vocabulary,
        schooling,
    )


def _vocabulary_of_format_1(tokens: list[str]) -> Vocabulary:
    """It stored no attributes. Its parts were all AircraftVerse's, whose numbers never change."""
    names, catalogue = Vocabulary(tokens), aircraftverse_catalogue()
    parts = {
        kind: {name: attributes_of(kind, catalogue.of(kind)[name]) for name in names.options(field)}
        for kind, field in PART_FIELDS.items()
    }
    return Vocabulary(tokens, parts)
