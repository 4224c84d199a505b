"""The router with its real model, and its first run."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from agentchat import AgentchatError
from agentchat.reader import Router, routing
from agentchat.reader.convert import write_gguf
from agentchat.reader.download import DEFAULT_BASE, download_base
from agentchat.calls import Call, validate
from agentchat.progress import Cancelled, no_progress
from benchmarks.router import is_right

DEVELOPMENT_SET = Path(__file__).parents[1] / "benchmarks/router_dev.jsonl"


@pytest.fixture
def own_cache(home, model_cache):
    """A cache with the base downloaded and nothing built."""
    download_base(DEFAULT_BASE, no_progress)
    (home / "cache").unlink()
    (home / "cache").mkdir()
    (home / "cache/huggingface").symlink_to(model_cache / "huggingface")
    return home / "cache/router"


def test_nine_calls_in_ten_are_exactly_right():
    router = Router.load()
    requests = [json.loads(line) for line in DEVELOPMENT_SET.read_text().splitlines()][::2]
    right = sum(is_right(router.route(r["message"], r["has_design"]).call, r) for r in requests)
    assert right >= 0.9 * len(requests)


@pytest.mark.parametrize(
    ("message", "require", "shown"),
    [
        ("a drone under 2500 g", {"mass_kg": {"max": 2.5}}, "at most 2.5 kg"),
        ("a drone under 3,5 kg", {"mass_kg": {"max": 3.5}}, "at most 3.5 kg"),
        ("a drone with 20 min of hover", {"hover_time_s": {"target": 1200}}, "1,200 s"),
        ("a drone with 20 m of range", {"max_distance_m": {"target": 20}}, "20 m"),
        ("a drone that hovers 2m30s", {"hover_time_s": {"target": 150}}, "150 s"),
        ("a drone with a range of at least 1,500 m", {"max_distance_m": {"min": 1500}}, "1,500 m"),
        ("a drone that does 72 km/h", {"max_speed_mps": {"target": 20}}, "20 m/s"),
    ],
)
def test_units_are_converted_and_shown_back(message, require, shown, ask):
    [turn] = ask("--dry-run", message)
    assert (turn["tool"], turn["arguments"], turn["results"]) == ("generate_design", {"require": require}, [])
    assert shown in turn["reply"]


def test_a_quantity_that_went_unused_is_named(ask):
    [turn] = ask("--dry-run", "My old drone crashed after 7 minutes. Design a quad that hovers 200 s")
    assert "did not use “7 minutes”" in turn["reply"]


def test_an_unsure_reading_runs_only_after_a_yes(ask, tree_file, monkeypatch):
    monkeypatch.setattr(routing, "SURE_ENOUGH", 1.1)
    unsure, confirmed = ask("make the arms 5 cm longer", "yes", design=tree_file)
    assert "not sure" in unsure["reply"] and unsure["results"] == []
    assert confirmed["results"][0]["design"]["hub"]["mainSegment"]["armLength"] == 450


def test_a_cut_off_answer_runs_no_tool(ask, tree_file, monkeypatch):
    monkeypatch.setattr(routing, "MAX_UNMARKED_PHRASES", 0)
    [turn] = ask("make it lighter", design=tree_file)
    assert "rephrase" in turn["error"] and turn["results"] == []


@pytest.mark.parametrize(
    "call",
    [
        Call("generate_design", {"count": 0}),
        Call("generate_design", {"require": {"hover_time_s": {"min": 9, "max": 3}}}),
        Call("generate_design", {"payload_kg": float("nan")}),
        Call("edit_design", {"field": "motor", "by": 2}),
        Call("launch"),
    ],
)
def test_every_call_is_validated(call):
    with pytest.raises(AgentchatError):
        validate(call)


def test_a_message_past_the_limit_is_refused_and_the_next_is_read(ask):
    refused, read = ask("lighter " * 1000, "hello")
    assert "the most is 2,000" in refused["error"] and read["tool"] == "help"


def test_an_interrupted_build_and_two_at_once_and_a_damaged_file_all_heal(own_cache):
    def cancel(label, fraction):
        if label == "Building the router" and fraction > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        Router.load(progress=cancel)
    assert not list(own_cache.glob("*.gguf"))
    command = [sys.executable, "-m", "agentchat", "ask", "--dry-run", "undo"]
    runs = [
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) for _ in range(2)
    ]
    assert [(out.split(), err) for out, err in (run.communicate() for run in runs)] == [
        (["→", "undo"], "")
    ] * 2
    [built] = own_cache.glob("*.gguf")
    os.truncate(built, 1000)
    assert Router.load().route("undo", True).call == Call("undo")


def test_with_no_network_it_says_so_and_slash_commands_work(home, monkeypatch):
    (home / "cache").unlink()
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    command = [sys.executable, "-m", "agentchat", "ask", "--json", "hello", "/lookup AT3530"]
    first, second = map(json.loads, subprocess.run(command, capture_output=True).stdout.splitlines())
    assert "Check the network" in first["error"] and "KV 580" in second["reply"]


def test_another_instruction_model_gives_valid_calls(ask, write, tmp_path):
    write_gguf(download_base(DEFAULT_BASE, no_progress), None, tmp_path / "plain.gguf", no_progress)
    [turn] = ask("--dry-run", "--llm", tmp_path / "plain.gguf", "Good morning")
    validate(Call(turn["tool"], turn["arguments"]))
    assert "not a GGUF" in ask("--llm", write("text", "bad.gguf"), "hello")[0]["error"]


def test_the_training_command_writes_an_adapter_that_loads(own_cache, run, tmp_path):
    assert run("train-router", "--out", tmp_path / "a", "--minutes", 0.01, "--layers", 2).status == 0
    assert Router.load(adapter=tmp_path / "a").route("undo", True).confidence < 0.5
