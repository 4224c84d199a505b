"""`agentchat finetune`, for both codecs."""

import json
import subprocess
import sys
from random import Random

import pytest
import torch
from safetensors.torch import load_file
from tokenizers import ByteLevelBPETokenizer
from transformers import T5Config, T5ForConditionalGeneration

from agentchat.agent import storage
from agentchat.agent.training.bases import load_base
from agentchat.agent.training.learner import Learner
from agentchat.agent.training.trainer import Trainer
from agentchat.agent.values import tree_items
from agentchat.design.sampling import sample_tree


@pytest.fixture
def small(labelled_file):
    return ["finetune", "--data", str(labelled_file), "--synthetic", "0", "--batch-size", "8", "--steps", "6"]


def weights(folder):
    return torch.cat(
        [tensor.flatten().float() for tensor in load_file(folder / "model.safetensors").values()]
    )


def test_with_no_data_it_trains_a_model_that_the_chat_uses(run, ask, tree_file, tmp_path):
    out = tmp_path / "model"
    outcome = run("finetune", "--out", out, "--steps", 3, "--synthetic", 500, "--base", "compact")
    assert outcome.status == 0 and "harmonic mean" in outcome.out and "expect" in outcome.out
    assert "agentchat finetune --base compact" in (out / "README.md").read_text()
    assert list((out / "logs").glob("events.*")) and not (out / "checkpoint").exists()
    [[mine], [shipped]] = (ask(*model, "will it fly?", design=tree_file) for model in (["--model", out], []))
    assert mine["results"][0]["scores"] == shipped["results"][0]["scores"]
    assert mine["results"][0]["agent_estimate"] != shipped["results"][0]["agent_estimate"]
    assert "finished model" in run("finetune", "--out", out, "--steps", 1).err


def test_a_resumed_run_reaches_the_same_weights(small, run, tmp_path, monkeypatch):
    settings = [*small, "--base", "compact", "--checkpoint-every", 2, "--out"]
    run(*settings, tmp_path / "whole")
    train_step = Trainer.train_step

    def interrupted(trainer):
        if trainer.step == 3:
            raise KeyboardInterrupt
        return train_step(trainer)

    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "train_step", interrupted)
        assert run(*settings, tmp_path / "broken").status == 130
    assert "--resume" in run(*settings, tmp_path / "broken").err
    assert "--steps differs" in run("finetune", "--out", tmp_path / "broken", "--resume", "--steps", 9).err
    assert "from step 2" in run("finetune", "--out", tmp_path / "broken", "--resume").out
    assert torch.equal(weights(tmp_path / "whole"), weights(tmp_path / "broken"))


def test_a_loss_that_is_not_finite_stops_the_run_and_keeps_the_checkpoint(small, run, tmp_path, monkeypatch):
    forward, checkpoint = Learner.forward, tmp_path / "m/checkpoint/state.pt"
    monkeypatch.setattr(Learner, "forward", lambda *inputs: forward(*inputs) / (not checkpoint.exists()))
    outcome = run(*small, "--base", "compact", "--checkpoint-every", 2, "--out", tmp_path / "m")
    assert outcome.status == 2 and "not finite at step 3" in outcome.err
    assert all(weight.isfinite().all() for weight in torch.load(checkpoint)["weights"].values())


def test_a_full_disk_stops_the_run_so_that_it_can_resume(small, run, tmp_path, nearly_full_disk, monkeypatch):
    save = Trainer.save_checkpoint

    def save_on_a_full_disk(*arguments):
        with nearly_full_disk():
            save(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "save_checkpoint", save_on_a_full_disk)
        assert "free some disk space" in run(*small, "--base", "compact", "--out", tmp_path / "m").err
    assert "Saved the model" in run("finetune", "--out", tmp_path / "m", "--resume").out


def test_two_processes_train_what_one_does(small, run, tmp_path):
    settings = [*small, "--base", str(storage.SHIPPED), "--out"]
    run(*settings, tmp_path / "one")
    torchrun = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--standalone",
        "--local-addr=127.0.0.1",
        "--nproc-per-node=2",
    ]
    done = subprocess.run(
        [*torchrun, "-m", "agentchat", *settings, tmp_path / "two"], capture_output=True, text=True
    )
    assert done.stdout.count("Saved the model") == 1, done.stderr
    one, two, shipped = map(weights, (tmp_path / "one", tmp_path / "two", storage.SHIPPED))
    assert (one - two).norm() < 0.1 * (one - shipped).norm()


def test_a_bad_record_is_reported_by_file_and_line(labelled_file, write, run, tmp_path):
    lines = labelled_file.read_text().splitlines()[:5]
    lines[3] = lines[3].replace("Hover_Time", "Hover")
    outcome = run(
        "finetune",
        "--data",
        write("\n".join(lines), "mine.jsonl"),
        "--base",
        "compact",
        "--out",
        tmp_path / "m",
    )
    assert outcome.status == 2 and "mine.jsonl, line 4" in outcome.err and "Hover_Time" in outcome.err
    assert not (tmp_path / "m").exists()


@pytest.fixture
def tiny_codet5(tmp_path):
    """CodeT5+'s class and file layout: vocab.json and merges.txt, dict tokens and fp16 pickled weights."""
    folder, random = tmp_path / "codet5", Random(0)
    folder.mkdir()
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
    sizes = {"vocab_size": 600, "d_model": 16, "d_kv": 8, "d_ff": 32, "num_layers": 1, "num_heads": 2}
    model = T5ForConditionalGeneration(T5Config(**sizes, eos_token_id=2, decoder_start_token_id=0)).half()
    model.config.save_pretrained(folder)
    torch.save(model.state_dict(), folder / "pytorch_model.bin")
    return folder


def test_a_codet5_base_trains_and_works_in_the_commands(tiny_codet5, small, tree_file, run, tmp_path):
    out = tmp_path / "text"
    outcome = run(*small, "--base", tiny_codet5, "--out", out)
    assert outcome.status == 0, outcome.err
    assert {tensor.dtype for tensor in load_file(out / "model.safetensors").values()} == {torch.float32}
    assert (
        run("evaluate", tree_file, "--engine", "agent", "--model", out, "--json").lines[0]["scores"][
            "mass_kg"
        ]
        > 0
    )
    [result] = run("generate", "--propellers", 4, "--model", out, "--json", "--seed", 0).lines
    assert result["flies"] and result["scores"]["propellers"] == 4


def test_trees_keep_their_braces_through_t5s_own_vocabulary(hexacopter):
    _, codec = load_base("google-t5/t5-small")
    text = codec.tokenizer.decode(codec.encode(tree_items(hexacopter)))
    tree = json.loads("".join(text.split()) + "}}}")
    assert tree["hub"]["mainSegment"]["prop"] == hexacopter["hub"]["mainSegment"]["prop"]


def test_a_base_that_cannot_be_had_is_named(small, run, tmp_path):
    outcome = run(*small, "--base", tmp_path, "--out", tmp_path / "m")
    assert outcome.status == 2 and "--base compact" in outcome.err
