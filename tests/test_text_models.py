"""`agentchat finetune` with a pretrained text model. There is no GPU here, so its limits are mocked."""

import json
import os
from random import Random
from types import SimpleNamespace

import pytest
import torch
from safetensors.torch import load_file
from tokenizers import ByteLevelBPETokenizer
from transformers import T5Config, T5ForConditionalGeneration

from agentchat.agent.model import Agent
from agentchat.agent.training import devices
from agentchat.agent.training.bases import load_base
from agentchat.agent.training.learner import TextLearner
from agentchat.design.conditions import STANDARD
from agentchat.design.grammar import MASK
from agentchat.design.sampling import sample_tree
from agentchat.design.tree import replaced
from agentchat.design.validation import validate
from agentchat.worlds import world_named

GIB = 2**30
GPU = torch.device("cuda")
SIMULATOR = world_named("aircraftverse")


@pytest.fixture(scope="module")
def tiny_codet5(tmp_path_factory):
    """CodeT5+'s class and file layout: vocab.json and merges.txt, dict tokens and fp16 pickled weights."""
    folder, random = tmp_path_factory.mktemp("codet5"), Random(0)
    tokenizer = ByteLevelBPETokenizer()
    texts = [json.dumps(sample_tree(random)) for _ in range(50)]
    tokenizer.train_from_iterator(
        texts, 600, special_tokens=["<pad>", "<s>", "</s>", "<unk>", "<mask>"], show_progress=False
    )
    tokenizer.save_model(str(folder))
    names = {
        "pad_token": "<pad>",
        "bos_token": "<s>",
        "eos_token": "</s>",
        "unk_token": "<unk>",
        "mask_token": "<mask>",
    }
    flags = {"single_word": False, "lstrip": False, "rstrip": False, "normalized": True}
    special = {name: {"content": token, **flags} for name, token in names.items()}
    special["additional_special_tokens"] = [{"content": f"<extra_id_{n}>", **flags} for n in range(3)]
    (folder / "special_tokens_map.json").write_text(json.dumps(special))
    (folder / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": "RobertaTokenizer"}))
    sizes = {
        "vocab_size": 600,
        "d_model": 16,
        "d_kv": 8,
        "d_ff": 32,
        "num_layers": 1,
        "num_heads": 2,
        "dropout_rate": 0,
    }
    model = T5ForConditionalGeneration(T5Config(**sizes, eos_token_id=2, decoder_start_token_id=0)).half()
    model.config.save_pretrained(folder)
    torch.save(model.state_dict(), folder / "pytorch_model.bin")
    return folder


@pytest.fixture
def small(tiny_codet5, labelled_file, write):
    lines = labelled_file.read_text().splitlines(keepends=True)
    data = [
        "--data",
        write("".join(lines[:20]), "train.jsonl"),
        "--val",
        write(min(lines, key=len), "val.jsonl"),
    ]
    return [
        "finetune",
        *data,
        "--base",
        tiny_codet5,
        "--world",
        "aircraftverse",
        "--batch-size",
        8,
        "--steps",
        2,
    ]


def test_a_codet5_base_trains_and_works_in_the_commands(small, hexacopter, tree_file, run, tmp_path):
    out = tmp_path / "text"
    outcome = run(*small, "--out", out)
    assert outcome.status == 0, outcome.err
    assert {tensor.dtype for tensor in load_file(out / "model.safetensors").values()} == {torch.float32}
    assert run("evaluate", tree_file, "--model", out, "--json").lines[0]["scores"]["mass_kg"] > 0
    masked = replaced(hexacopter, [(("hub", "mainSegment", "motor"), MASK)])
    trees = Agent.load(out).fill(SIMULATOR, masked, {}, STANDARD, 2, seed=0)
    assert [validate(tree) for tree in trees] == trees

    (out / "agent.json").write_text(
        '{"format_version": 1, "codec": "text"}'
    )  # as released, with no vocabulary
    assert run("evaluate", tree_file, "--model", out, "--json").lines[0]["scores"]["mass_kg"] >= 1.4


def test_pieces_are_halved_until_they_fit_in_memory(small, run, tmp_path, monkeypatch):
    forward, sizes = TextLearner.forward, []

    def on_a_small_card(learner, piece):
        sizes.append(len(piece.prompts))
        if len(piece.prompts) > most_rows:
            raise torch.OutOfMemoryError
        return forward(learner, piece)

    monkeypatch.setattr(TextLearner, "forward", on_a_small_card)
    most_rows = 0
    outcome = run(*small, "--out", tmp_path / "m")
    assert outcome.status == 2 and "too little free memory" in outcome.err
    most_rows, sizes[:] = 1, []
    assert run("finetune", "--out", tmp_path / "m", "--resume").status == 0
    assert max(sizes) > 1 and sizes[-1] == 1


@pytest.mark.parametrize(("free_gib", "least", "most"), [(6.5, 1000, 2000), (22, 8000, 12_000), (2, 1, 1)])
def test_pieces_are_sized_from_the_free_memory(free_gib, least, most, monkeypatch):
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda _: (free_gib * GIB, 24 * GIB))
    codet5 = SimpleNamespace(config=T5Config(d_model=768, num_layers=12), num_parameters=lambda: 223e6)
    assert least <= devices.tokens_at_once(codet5, GPU) <= most


@pytest.mark.parametrize(
    ("capability", "is_fast"), [((6, 1), False), ((7, 0), False), ((7, 5), False), ((8, 6), True)]
)
def test_bf16_is_used_only_where_it_is_not_emulated(capability, is_fast, monkeypatch):
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda _: capability)
    assert devices.has_fast_bf16(GPU) is is_fast


def test_no_converted_copy_of_pickled_weights_is_fetched(tiny_codet5, monkeypatch):
    monkeypatch.setenv("DISABLE_SAFETENSORS_CONVERSION", "")
    seen, from_pretrained = [], T5ForConditionalGeneration.from_pretrained

    def loading(*arguments, **options):
        seen.append(os.environ["DISABLE_SAFETENSORS_CONVERSION"])
        return from_pretrained(*arguments, **options)

    monkeypatch.setattr(T5ForConditionalGeneration, "from_pretrained", loading)
    load_base(str(tiny_codet5), [])
    assert seen == ["true"]


def test_trees_keep_their_braces_through_t5s_own_vocabulary(hexacopter):
    codec = load_base("google-t5/t5-small", [SIMULATOR.catalogue]).codec
    text = codec.tokenizer.decode(codec.encode(codec.vocabulary.tree_items(hexacopter, SIMULATOR.catalogue)))
    tree = json.loads("".join(text.split()) + "}}}")
    assert tree["hub"]["mainSegment"]["prop"] == hexacopter["hub"]["mainSegment"]["prop"]


def test_a_base_that_cannot_be_had_is_named(run, tmp_path):
    outcome = run("finetune", "--base", tmp_path, "--out", tmp_path / "m")
    assert outcome.status == 2 and "--base compact" in outcome.err
