"""AGENT as shipped, and the model folders that it reads."""

import json
import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

import agentchat
from agentchat.agent import measures, pretrained, storage
from agentchat.agent.model import Agent
from agentchat.agent.network import Prompt
from agentchat.agent.training.learner import NUMBER_TOKENS
from agentchat.agent.training.perceptron import Perceptron
from agentchat.agent.vocabulary import UNKNOWN
from agentchat.design.conditions import STANDARD, Conditions
from agentchat.design.figures import FLIGHT_FIGURES
from agentchat.design.grammar import MASK
from agentchat.design.sampling import sample_tree
from agentchat.design.sources import labelled
from agentchat.design.tree import battery_name, parts_used, replaced
from agentchat.design.validation import validate
from agentchat.designer.designer import Designer
from agentchat.designer.request import Request
from agentchat.parts.estimates import part_from_columns
from agentchat.progress import no_progress
from agentchat.worlds import world_named
from agentchat.worlds.aircraftverse.accuracy import accuracy

MODEL_V1 = Path(__file__).parent / "fixtures/model_v1"
SIMULATOR, REAL = world_named("aircraftverse"), world_named("real")


@pytest.fixture(scope="module")
def agent():
    return Agent.load()


@pytest.mark.parametrize(
    ("world", "asked"),
    [
        ("aircraftverse", [(4, 120, 0), (5, 250, 0), (6, 700, 0), (8, 300, 1)]),
        ("real", [(4, 600, 0), (5, 1200, 0), (6, 1800, 0), (8, 900, 2)]),
    ],
)
def test_raw_samples_differ_are_sound_and_follow_the_request(world, asked):
    cases = [
        (count, seconds, result)
        for count, seconds, payload_kg in asked
        for result in agentchat.generate(
            {"propellers": count, "hover_time_s": seconds},
            payload_kg=payload_kg,
            world=world,
            count=10,
            raw=True,
            seed=0,
        )
    ]
    assert len({json.dumps(result.design) for _, _, result in cases}) >= 38
    assert sum(result.scores["propellers"] == count for count, _, result in cases) >= 38
    assert sum(not result.faults for _, _, result in cases) >= 38
    assert statistics.median(abs(r.scores["hover_time_s"] / seconds - 1) for _, seconds, r in cases) <= 0.04


@pytest.mark.parametrize("world", [SIMULATOR, REAL])
def test_a_search_is_given_only_drafts_that_are_likely_to_do(world):
    def proposals(hover_s):
        require = {"hover_time_s": {"min": hover_s}, "mass_kg": {"max": 6}, "span_mm": {"max": 1500}}
        request = Request.from_arguments({"require": require, "world": world.name})
        trees = Designer().proposals(world, request, Random(0), no_progress)
        return [request.judged(world.evaluate(tree)) for tree in trees]

    results = proposals(500)
    assert len(results) == 8 and sum(not (result.unmet or result.faults) for result in results) >= 7
    assert proposals(20_000) == []


def test_its_estimates_agree_with_the_simulators_labels(agent, shared):
    records = list(labelled([shared / "aircraftverse/val.jsonl.gz"]))
    scores = accuracy(agent.evaluate(SIMULATOR, [record.design for record in records]), records)
    for name, r2 in zip(FLIGHT_FIGURES, (0.93, 0.7, 0.93), strict=True):
        assert scores[name]["harmonic_mean"] >= 0.95 and scores[name]["r2"] >= r2


def test_report_scores_the_other_tasks_too(labelled_file, write, run, monkeypatch):
    monkeypatch.setattr("agentchat.agent.scoring.PROMPTS", [{"hover_time_s": 100, "propellers": 6}])
    few = write("".join(labelled_file.read_text().splitlines(keepends=True)[:30]), "few.jsonl")
    [scores] = run("report", "--data", few, "--engine", "agent", "--json").lines
    assert scores["designs"] == 30 and scores["values_right"]["describe a part"] > 0.5
    [six] = scores["generation"]
    assert six["median"] == pytest.approx(six["asked"], rel=0.15)


def test_its_guess_at_a_real_design_follows_the_conditions(agent):
    [tree] = agent.generate(
        REAL, {"propellers": 6, "hover_time_s": 1200}, Conditions(payload_kg=1), 1, seed=0
    )
    for conditions in (STANDARD, Conditions(payload_kg=1), Conditions(payload_kg=1, reserve=0.4)):
        [guess], flown = agent.evaluate(REAL, [tree], conditions), REAL.evaluate(tree, conditions)
        assert guess.world == "real" and guess.conditions == conditions
        assert guess.scores["hover_time_s"] == pytest.approx(flown.scores["hover_time_s"], rel=0.2)


def test_a_part_that_it_never_saw_is_written_and_read(agent):
    mine = part_from_columns("battery", {"name": "Mine", "cells": 6, "capacity_mah": 7300})
    larger = mine._replace(capacity_mah=8000)
    [tree] = agent.generate(REAL, {"propellers": 4}, STANDARD, 1, seed=0, parts={"battery": [mine]})
    assert battery_name(validate(tree)) == "Mine" and tree["parts"]["battery"]["Mine"]["capacity_mah"] == 7300
    refilled = replaced(tree, [(("parts", "battery", "Mine", "capacity_mah"), larger.capacity_mah)])
    first, second = (guess.scores["hover_time_s"] for guess in agent.evaluate(REAL, [tree, refilled]))
    assert first == pytest.approx(REAL.fly(tree).figure("hover_time_s"), rel=0.2) and second > first


def test_a_fill_changes_only_the_masks_of_a_real_tree(agent):
    [tree] = agent.generate(REAL, {"hover_time_s": 1500}, STANDARD, 1, seed=0, layout="quadplane")
    masked = replaced(tree, [(("hub", "pusher"), MASK), (("hub", "mainSegment", "motor"), MASK)])
    for filled in agent.fill(REAL, masked, {}, STANDARD, 3, seed=0):
        assert validate(filled) == filled and parts_used(filled, "propeller") == parts_used(tree, "propeller")
        assert filled["hub"]["wing"] == tree["hub"]["wing"]


@pytest.mark.parametrize("folder", [storage.SHIPPED, MODEL_V1])
def test_one_more_catalogue_row_changes_no_answer(folder, hexacopter):
    model = Agent.load(folder)
    grown = SIMULATOR.with_parts(
        [SIMULATOR.catalogue.motors["t_motor_MN4010KV475"]._replace(name="New", kv_rpm_per_v=480)]
    )
    before, after = (
        (model.evaluate(world, [hexacopter]), model.generate(world, {}, STANDARD, 4, seed=0))
        for world in (SIMULATOR, grown)
    )
    assert before == after


def test_every_value_of_a_tree_has_a_token_of_its_own(agent):
    for seed in range(50):
        items = agent.vocabulary.tree_items(sample_tree(Random(seed)), SIMULATOR.catalogue)
        tokens = [agent.vocabulary.tokens[index] for index in agent.codec.encode(items)]
        assert UNKNOWN not in tokens
        assert all(token.endswith(str(item.value)) for token, item in zip(tokens, items, strict=True))


@torch.no_grad()
@pytest.mark.parametrize("folder", [storage.SHIPPED, MODEL_V1])
def test_numpys_logits_equal_transformers(folder):
    network, model, random = storage.load(folder)[0], pretrained.read_model(folder), np.random.default_rng(0)
    prompts = [
        Prompt(
            random.integers(1, 1000, length).tolist(), random.normal(size=measures.COUNT).astype("float32")
        )
        for length in (150, 7)  # one is padded, and one reaches the farthest position bucket
    ]
    written = np.column_stack([[network.start_id] * 2, random.integers(1, 1000, (2, 40))])
    decoder = network.start(prompts)
    ours = np.stack([decoder.step(tokens) for tokens in written.T], axis=1)
    for prompt, tokens, logits in zip(prompts, written, ours, strict=True):
        inputs = model.shared(torch.tensor(prompt.ids))
        if network.reads_numbers:
            perceptron = Perceptron(NUMBER_TOKENS * model.config.d_model)
            perceptron.load_state_dict(load_file(folder / storage.NUMBERS_FILE))
            inputs = torch.cat(
                [perceptron(torch.from_numpy(prompt.numbers)[None]).view(NUMBER_TOKENS, -1), inputs]
            )
        theirs = model(inputs_embeds=inputs[None], decoder_input_ids=torch.from_numpy(tokens)[None]).logits[0]
        np.testing.assert_allclose(logits, theirs, atol=2e-3)


def test_the_shipped_model_imports_neither_torch_nor_transformers():
    program = (
        "import sys, agentchat;"
        "[result] = agentchat.generate(count=1, raw=True, world='aircraftverse');"
        "agentchat.evaluate(result.design, engine='agent');"
        "print({'torch', 'transformers'} & sys.modules.keys())"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "set()\n", done.stderr


def test_a_model_of_format_1_still_gives_its_answers(hexacopter):
    scores, sample = (
        json.loads((MODEL_V1 / f"expected_{name}.json").read_text()) for name in ("scores", "sample")
    )
    assert agentchat.evaluate(hexacopter, engine="agent", model=MODEL_V1).scores == scores
    trees = Agent.load(MODEL_V1).generate(
        SIMULATOR, {"hover_time_s": 150, "propellers": 6}, STANDARD, 8, seed=0
    )
    assert sample in trees
    assert [validate(tree) for tree in trees] == trees  # though it is barely trained


def test_a_model_refuses_to_guess_at_what_it_never_met(tree_file, run):
    outcome = run("evaluate", tree_file, "--model", MODEL_V1, "--payload", 1)
    assert outcome.status == 2 and "knows nothing of payload" in outcome.err
    outcome = run("generate", "--raw", "--model", MODEL_V1)
    assert outcome.status == 2 and "not trained on the real world" in outcome.err


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda folder: (folder / "agent.json").unlink(), "not a finished"),
        (lambda folder: (folder / "agent.json").write_text('{"format_version": 99}'), "newer agentchat"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"stump"), "cannot load"),
        (lambda folder: (folder / "model.safetensors").rename(folder / "pytorch_model.bin"), "cannot load"),
        (lambda folder: shutil.copy(storage.SHIPPED / "model.safetensors", folder), "cannot load"),
    ],
)
def test_a_damaged_model_folder_is_named(damage, words, tmp_path, run):
    damage(shutil.copytree(MODEL_V1, tmp_path / "model"))
    outcome = run("generate", "--model", tmp_path / "model")
    assert outcome.status == 2 and words in outcome.err
