"""`agentchat finetune` with a compact model: learning, resuming, and what it may replace."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest
import torch
from safetensors.torch import load_file

import agentchat
from agentchat.agent import storage, tasks, vocabulary
from agentchat.agent.model import Agent
from agentchat.agent.training import finetune
from agentchat.agent.training.learner import CompactLearner
from agentchat.agent.training.recipes import PAPER_RECIPE
from agentchat.agent.training.run_folder import Job
from agentchat.agent.training.trainer import JudgeTrainer, Trainer, TransformerTrainer
from agentchat.design.conditions import STANDARD
from agentchat.design.figures import FLIGHT_FIGURES
from agentchat.design.validation import validate
from agentchat.designer.training_set import agent_samples
from agentchat.progress import no_progress
from agentchat.worlds import world_named

MODEL_V1 = Path(__file__).parent / "fixtures/model_v1"


@pytest.fixture
def few(labelled_file, write):
    return write("".join(labelled_file.read_text().splitlines(keepends=True)[:40]), "few.jsonl")


@pytest.fixture
def small(few):
    """A run of a moment, which continues a released model."""
    return ["finetune", "--data", str(few), "--base", str(MODEL_V1), "--batch-size", "8", "--steps", "4"]


def weights(folder):
    files = sorted(folder.glob("*.safetensors"))
    return torch.cat([tensor.flatten().float() for file in files for tensor in load_file(file).values()])


def interrupt_at(step, monkeypatch, kind=Trainer):
    train_step = Trainer.train_step

    def interrupted(trainer):
        if trainer.step == step and isinstance(trainer, kind):
            raise KeyboardInterrupt
        return train_step(trainer)

    monkeypatch.setattr(Trainer, "train_step", interrupted)


def test_a_new_model_learns_to_judge_designs_that_it_has_not_seen(labelled_file, write, run, tmp_path):
    lines, out = labelled_file.read_text().splitlines(keepends=True), tmp_path / "model"
    data = [
        "--data",
        write("".join(lines[:500]), "train.jsonl"),
        "--val",
        write("".join(lines[500:]), "val.jsonl"),
    ]
    settings = [
        "--base",
        "compact",
        "--world",
        "aircraftverse",
        "--synthetic",
        0,
        "--steps",
        30,
        "--batch-size",
        32,
    ]
    outcome = run("finetune", *data, *settings, "--no-part-tasks", "--out", out)
    assert outcome.status == 0 and "harmonic mean" in outcome.out and "expect" in outcome.out
    assert "agentchat finetune --base compact" in (out / "README.md").read_text()
    assert list((out / "logs").glob("*/events.*")) and not (out / "checkpoint").exists()
    scores = json.loads((out / "agent.json").read_text())["training"]["validation"]["aircraftverse"]
    assert (
        scores["hover_time_s"]["harmonic_mean"] > 0.65
    )  # always giving one verdict scores 0, and chance 0.5
    assert "finished model" in run("finetune", "--out", out, "--steps", 1).err


def test_with_no_data_a_released_model_gains_the_real_world(run, tmp_path, monkeypatch):
    monkeypatch.setattr("agentchat.designer.training_set.CHUNK", 10)
    out, real = tmp_path / "model", world_named("real")
    outcome = run(
        "finetune", "--base", MODEL_V1, "--synthetic", 40, "--steps", 2, "--batch-size", 8, "--out", out
    )
    assert "aircraftverse designs" in outcome.out and "real designs" in outcome.out
    old, new = Agent.load(MODEL_V1), Agent.load(out)
    assert new.vocabulary.tokens[: len(old.vocabulary.tokens)] == old.vocabulary.tokens
    assert new.knows(real) and not old.knows(real)
    assert not new.info.reads_numbers  # a judge this new would know less than the decoder
    trees = new.generate(real, {}, STANDARD, 5, seed=0)
    assert [validate(tree) for tree in trees] == trees


def test_a_short_run_keeps_what_its_base_knew(small, hexacopter, run, tmp_path):
    run(*small, "--base", storage.SHIPPED, "--steps", 1, "--learning-rate", 1e-7, "--out", tmp_path / "m")
    before, after = (agentchat.evaluate(hexacopter, engine="agent", model=m) for m in (None, tmp_path / "m"))
    assert after.scores == pytest.approx(before.scores, rel=0.01)


def test_a_model_with_a_judge_also_learns_from_its_own_checked_drafts(monkeypatch):
    monkeypatch.setattr("agentchat.designer.training_set.CHUNK", 5)
    monkeypatch.setattr("agentchat.designer.training_set.ROUNDS", {None: {"real": {"own": 1}}})
    [(samples, *_)], _ = agent_samples(Job(base=str(storage.SHIPPED), world="real"), 5, no_progress)
    verdicts = [(sample.is_exemplary, world_named("real").fly(sample.design).faults) for sample in samples]
    assert any(is_exemplary for is_exemplary, _ in verdicts)
    assert not any(is_exemplary and faults for is_exemplary, faults in verdicts)


def test_a_batch_has_the_papers_mix(labelled_file):
    known = Agent.load().vocabulary
    batches, _ = agent_samples(Job(data=str(labelled_file)), 0, no_progress)
    lessons = [tasks.lesson_of(sample, known) for sample in next(batches).samples]
    batch = tasks.Curriculum(lessons, known, PAPER_RECIPE.mixes).batch(3000, Random(0))
    verdicts = [
        all(item.value for item in example.answer if item.field.key in FLIGHT_FIGURES)
        for example in batch
        if example.command == vocabulary.EVALUATE
    ]
    assert len(verdicts) / len(batch) == pytest.approx(0.9 / 3, abs=0.03)
    assert sum(verdicts) / len(verdicts) == pytest.approx(0.5, abs=0.08)
    assert {example.command for example in batch} == set(vocabulary.COMMANDS)
    plain = tasks.Curriculum(lessons, known, PAPER_RECIPE.mixes, part_tasks=False, mask_tasks=False)
    assert {example.command for example in plain.batch(200, Random(0))} == {
        vocabulary.GENERATE,
        vocabulary.EVALUATE,
    }


def test_a_resumed_run_reaches_the_same_weights(small, run, tmp_path, monkeypatch):
    settings = [*small, "--checkpoint-every", 2, "--out"]
    run(*settings, tmp_path / "whole")
    with monkeypatch.context() as patch:
        interrupt_at(3, patch)
        assert run(*settings, tmp_path / "broken").status == 130
    assert "--resume" in run(*settings, tmp_path / "broken").err
    assert "--steps differs" in run("finetune", "--out", tmp_path / "broken", "--resume", "--steps", 9).err
    assert "from step 2" in run("finetune", "--out", tmp_path / "broken", "--resume").out
    assert torch.equal(weights(tmp_path / "whole"), weights(tmp_path / "broken"))


def test_a_run_that_is_stopped_in_either_half_resumes_to_the_same_weights(small, run, tmp_path, monkeypatch):
    settings = [*small, "--base", storage.SHIPPED, "--checkpoint-every", 2, "--out"]
    run(*settings, tmp_path / "whole")
    for half in (JudgeTrainer, TransformerTrainer):
        with monkeypatch.context() as patch:
            interrupt_at(3, patch, half)
            assert run(*settings, tmp_path / "broken", "--resume").status == 130
    said = run("finetune", "--out", tmp_path / "broken", "--resume").out
    assert "the judge from step 4" in said and "the transformer from step 2" in said
    assert torch.equal(weights(tmp_path / "whole"), weights(tmp_path / "broken"))


@pytest.mark.parametrize(("half", "changed"), [("judge", {"judge"}), ("transformer", {"model", "numbers"})])
def test_only_one_half_is_trained_if_asked(half, changed, small, run, tmp_path):
    assert "--only needs" in run(*small, "--only", half, "--out", tmp_path / "m").err
    assert run(*small, "--base", storage.SHIPPED, "--only", half, "--out", tmp_path / "m").status == 0
    differing = {
        file.stem
        for file in storage.SHIPPED.glob("*.safetensors")
        if file.read_bytes() != (tmp_path / "m" / file.name).read_bytes()
    }
    assert differing == changed


def test_with_no_judge_the_transformer_evaluates(small, hexacopter, run, tmp_path):
    out = tmp_path / "m"
    assert "cannot do without" in run(*small, "--base", storage.SHIPPED, "--no-judge", "--out", out).err
    assert run(*small, "--base", "compact", "--synthetic", 0, "--no-judge", "--out", out).status == 0
    assert "--no-judge" in (out / "README.md").read_text() and not (out / storage.JUDGE_FILE).exists()
    assert agentchat.evaluate(hexacopter, engine="agent", model=out).scores["mass_kg"] > 0


def test_the_judge_learns_a_users_own_results(few, write, run, tmp_path):
    records = [json.loads(line) for line in few.read_text().splitlines()]
    for record in records:
        record["output"]["Hover_Time"] *= 2
    doubled = write("\n".join(map(json.dumps, records)), "doubled.jsonl")
    settings = ["--base", storage.SHIPPED, "--only", "judge", "--steps", 40, "--batch-size", 16]
    run("finetune", "--data", doubled, "--val", doubled, *settings, "--out", tmp_path / "m")
    scores = json.loads((tmp_path / "m/agent.json").read_text())["training"]["validation"]["aircraftverse"]
    assert scores["hover_time_s"]["median_relative_error"] < 0.15  # its base is out by a half


def test_checkpoints_go_by_time(small, run, tmp_path, monkeypatch):
    steps, saved, train_step = [], [], Trainer.train_step
    monkeypatch.setattr(Trainer, "train_step", lambda trainer: steps.append(1) or train_step(trainer))
    monkeypatch.setattr(finetune, "time", SimpleNamespace(monotonic=lambda: 11.0 * len(steps)))
    monkeypatch.setattr(Trainer, "save_checkpoint", lambda trainer, _: saved.append(trainer.step))
    run(*small, "--steps", 7, "--out", tmp_path / "m")
    assert saved == [3, 6, 7]


def test_a_loss_that_is_not_finite_stops_the_run_and_keeps_the_checkpoint(small, run, tmp_path, monkeypatch):
    forward, checkpoint = CompactLearner.forward, tmp_path / "m/checkpoint/state.pt"
    monkeypatch.setattr(
        CompactLearner, "forward", lambda *inputs: forward(*inputs) / (not checkpoint.exists())
    )
    outcome = run(*small, "--checkpoint-every", 2, "--out", tmp_path / "m")
    assert outcome.status == 2 and "not finite at step 3" in outcome.err
    assert all(weight.isfinite().all() for weight in torch.load(checkpoint)["weights"].values())


def test_a_full_disk_stops_the_run_so_that_it_can_resume(small, run, tmp_path, nearly_full_disk, monkeypatch):
    save = Trainer.save_checkpoint

    def save_on_a_full_disk(*arguments):
        with nearly_full_disk():
            save(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "save_checkpoint", save_on_a_full_disk)
        assert "free some disk space" in run(*small, "--out", tmp_path / "m").err
    assert "Saved the model" in run("finetune", "--out", tmp_path / "m", "--resume").out


def test_two_processes_train_what_one_does(small, run, tmp_path):
    small += ["--base", str(storage.SHIPPED)]  # which has both halves
    run(*small, "--out", tmp_path / "one")
    run(*small, "--learning-rate", 1e-9, "--out", tmp_path / "start")
    torchrun = [sys.executable, *["-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]]
    command = [*torchrun, "--nproc-per-node=2", "-m", "agentchat", *small, "--out", tmp_path / "two"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout.count("Saved the model") == 1, done.stderr
    one, two, start = (weights(tmp_path / name) for name in ("one", "two", "start"))
    assert (one - two).norm() < 0.3 * (one - start).norm()


@pytest.mark.parametrize("command", ["finetune", "train-screener"])
def test_overwrite_leaves_a_folder_of_the_users_alone(command, few, run, tmp_path):
    names = ["checkpoint/run7/state.pt", "README.md", "config.json", "model-00001-of-00002.safetensors"]
    for name in names:
        (tmp_path / "mine" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "mine" / name).write_text("mine")
    outcome = run(
        command, "--data", few, "--synthetic", 0, "--steps", 1, "--out", tmp_path / "mine", "--overwrite"
    )
    assert outcome.status == 2 and "did not make it" in outcome.err
    assert [file.read_text() for file in (tmp_path / "mine").rglob("*") if file.is_file()] == ["mine"] * len(
        names
    )


def test_a_released_folder_is_replaced_only_once_the_new_model_is_finished(small, run, tmp_path, monkeypatch):
    out = shutil.copytree(MODEL_V1, tmp_path / "model")
    (out / "checkpoint/run7").mkdir(parents=True)
    with monkeypatch.context() as patch:
        interrupt_at(1, patch)
        run(*small, "--out", out, "--overwrite")
    assert torch.equal(weights(out), weights(MODEL_V1)) and Agent.load(out).is_format_1
    assert run("finetune", "--out", out, "--resume").status == 0
    assert Agent.load(out).info.format_version == storage.FORMAT_VERSION
    assert [path.name for path in (out / "checkpoint").iterdir()] == ["run7"]
    assert (out / "expected_scores.json").is_file()


def test_a_bad_record_is_reported_by_file_and_line(few, write, run, tmp_path):
    lines = few.read_text().splitlines()[:5]
    lines[3] = lines[3].replace("Hover_Time", "Hover")
    data = write("\n".join(lines), "mine.jsonl")
    outcome = run("finetune", "--data", data, "--base", MODEL_V1, "--out", tmp_path / "m")
    assert outcome.status == 2 and "mine.jsonl, line 4" in outcome.err and "Hover_Time" in outcome.err
    assert not (tmp_path / "m").exists()
