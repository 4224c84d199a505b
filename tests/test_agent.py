"""AGENT as shipped, its codecs, and the model folders that it reads."""

import json
import shutil
import statistics
from pathlib import Path
from random import Random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import agentchat
from agentchat.agent import storage, tasks
from agentchat.agent.codecs import UNKNOWN, CompactCodec
from agentchat.agent.model import Agent
from agentchat.agent.training.bases import PAPER_RECIPE, load_base
from agentchat.agent.values import tree_items
from agentchat.design.figures import FLIGHT_FIGURES
from agentchat.design.sampling import sample_tree
from agentchat.design.sources import labelled
from agentchat.design.validation import validate

MODEL_V1 = Path(__file__).parent / "fixtures/model_v1"
CODEC = CompactCodec()


def test_raw_samples_differ_and_follow_the_request():
    asked = [(4, 80), (5, 250), (6, 150), (6, 700), (8, 400)]
    pairs = [
        (count, seconds, result)
        for count, seconds in asked
        for result in agentchat.generate(
            {"propellers": count, "hover_time_s": seconds}, count=20, raw=True, seed=0
        )
    ]
    assert len({json.dumps(result.design) for _, _, result in pairs}) >= 90
    assert sum(result.scores["propellers"] == count for count, _, result in pairs) >= 95
    assert sum(result.flies for _, _, result in pairs) >= 80
    assert statistics.median(abs(r.scores["hover_time_s"] / seconds - 1) for _, seconds, r in pairs) <= 0.15


def test_its_own_estimates_reach_their_targets(shared, run):
    data = shared / "aircraftverse/val.jsonl.gz"
    [scores] = run("report", "--data", data, "--engine", "agent", "--shorter-half", "--json").lines
    for name, harmonic_mean, r2 in zip(FLIGHT_FIGURES, (0.91, 0.92, 0.92), (0.75, 0.5, 0.6), strict=True):
        assert scores[name]["harmonic_mean"] >= harmonic_mean and scores[name]["r2"] >= r2
    assert scores["values_right"]["describe a part"] > 0.8


@given(st.integers(0, 10**6))
def test_every_value_of_a_tree_has_a_token_of_its_own(seed):
    items = tree_items(sample_tree(Random(seed)))
    tokens = [CODEC.vocabulary[index] for index in CODEC.encode(items)]
    assert UNKNOWN not in tokens
    assert all(token.endswith(str(item.value)) for token, item in zip(tokens, items, strict=True))


def test_even_an_untrained_model_writes_only_valid_trees():
    torch.manual_seed(0)
    model, codec = load_base("compact")
    trees = Agent(model.eval(), codec).generate({}, count=30, seed=0)
    assert [validate(tree) for tree in trees] == trees


def test_a_batch_has_the_papers_mix(labelled_file):
    samples = [tasks.Sample(record.design, record.figures, False) for record in labelled([labelled_file])]
    batch = tasks.Curriculum(samples, PAPER_RECIPE.task_weights).batch(4000, Random(0))
    verdicts = [
        all(i.value for i in e.answer if i.field.key in FLIGHT_FIGURES)
        for e in batch
        if e.command == tasks.EVALUATE
    ]
    assert len(verdicts) / len(batch) == pytest.approx(0.9 / 3, abs=0.03)
    assert statistics.fmean(verdicts) == pytest.approx(0.5, abs=0.04)
    assert {example.command for example in batch} == set(tasks.COMMANDS)
    plain = tasks.Curriculum(samples, PAPER_RECIPE.task_weights, part_tasks=False, mask_tasks=False)
    assert {example.command for example in plain.batch(200, Random(0))} == {tasks.GENERATE, tasks.EVALUATE}


def test_a_saved_model_gives_identical_logits(tmp_path):
    model, codec = load_base("compact")
    storage.save(tmp_path, model.eval(), codec, {})
    ids = torch.arange(1, 20)[None]
    first, second = (
        m(input_ids=ids, decoder_input_ids=ids).logits for m in (model, storage.load(tmp_path)[0])
    )
    assert torch.equal(first, second)


def test_a_model_of_format_1_still_gives_its_answer(hexacopter):
    expected = json.loads((MODEL_V1 / "expected_scores.json").read_text())
    assert agentchat.evaluate(hexacopter, engine="agent", model=MODEL_V1).scores == expected


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda folder: (folder / "agent.json").unlink(), "not a finished"),
        (lambda folder: (folder / "agent.json").write_text('{"format_version": 99}'), "newer agentchat"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"stump"), "cannot load"),
        (lambda folder: (folder / "model.safetensors").rename(folder / "pytorch_model.bin"), "cannot load"),
    ],
)
def test_a_damaged_model_folder_is_named(damage, words, tmp_path, run):
    damage(shutil.copytree(MODEL_V1, tmp_path / "model"))
    outcome = run("generate", "--model", tmp_path / "model")
    assert outcome.status == 2 and words in outcome.err
