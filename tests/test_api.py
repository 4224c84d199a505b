"""The commands that builders use, and the Python functions of the same names."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import agentchat
from agentchat import AgentchatError
from agentchat.locations import WEIGHTS

QUAD = {"motor": "2216 920KV", "propeller": "1045", "battery": "4S 5000mAh"}
CHECK = ["check", "--propellers", 4, *(word for kind in QUAD for word in (f"--{kind}", QUAD[kind]))]


def as_json(result):
    return json.loads(json.dumps(result.to_json()))


@pytest.fixture
def build():
    return agentchat.check(4, **QUAD, payload_kg=0.3, altitude_m=1500)


def test_check_takes_units_and_gives_what_python_does(run):
    options = "--batteries 2 --mass 2100g --wheelbase 50cm --payload 200g --temperature 95F --wind 18km/h"
    outcome = run(*CHECK, *options.split(), "--reserve", "30%", "--returns-empty", "--json")
    conditions = {
        "payload_kg": 0.2,
        "temperature_c": 35,
        "wind_mps": 5,
        "reserve": 0.3,
        "returns_empty": True,
    }
    result = agentchat.check(4, parts=QUAD, battery_count=2, mass_kg=2.1, wheelbase_mm=500, **conditions)
    [line] = outcome.lines
    assert outcome.status == 0 and line["scores"] == pytest.approx(result.scores)
    assert {name: line[name] for name in conditions} == pytest.approx(conditions)
    assert [line["scores"]["mass_kg"], sum(line["masses"].values())] == pytest.approx([2.1, 2.1])
    assert line["parts"]["battery"]["count"] == 2


def test_a_part_may_be_its_columns_and_numbers_may_be_numpys():
    motor = {"kv_rpm_per_v": np.float32(920), "stator": "2216", "mass_kg": 0.08}
    battery = {"cells": np.int64(4), "capacity_mah": 5000}
    result = agentchat.check(np.int64(4), motor=motor, propeller={"diameter_mm": 254}, battery=battery)
    assert result.flies and as_json(result)["parts"]["motor"]["mass_kg"] == 0.08
    assert agentchat.evaluate(result.design, payload_kg=np.float32(0.5)).payload_kg == 0.5


def test_a_result_stands_for_its_tree_and_a_tilde_for_the_home(build, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    agentchat.export(build, "~/mine.json")
    assert (tmp_path / "mine.json").is_file() and agentchat.read("~/mine.json") == build.design
    assert agentchat.evaluate(build).scores == build.scores
    assert agentchat.fill(build, seed=np.int64(1)).scores == pytest.approx(build.scores)


def test_a_real_tree_flies_in_its_own_conditions_unless_one_is_replaced(build, write, run):
    path = write(build.design)
    [same] = run("evaluate", path, "--json").lines
    [empty] = run("evaluate", path, "--payload", 0, "--json").lines
    assert same["scores"] == pytest.approx(build.scores)
    assert (empty["payload_kg"], empty["altitude_m"]) == (0, 1500)
    assert empty["scores"]["mass_kg"] == pytest.approx(build.scores["mass_kg"] - 0.3)
    assert empty == as_json(agentchat.evaluate(build.design, payload_kg=0))


def test_each_tree_stays_in_its_world_unless_the_option_says(build, tree_file, write, run, monkeypatch):
    monkeypatch.setenv("AGENTCHAT_WORLD", "real")
    paths = [tree_file, write(build.design), tree_file, "--json"]

    def worlds(*arguments):
        return [line.get("world", "error") for line in run(*arguments, *paths).lines]

    assert worlds("evaluate") == ["aircraftverse", "real", "aircraftverse"]
    assert worlds("evaluate", "--world", "real") == worlds("--world", "real", "evaluate") == ["real"] * 3
    assert worlds("evaluate", "--world", "aircraftverse") == ["aircraftverse", "error", "aircraftverse"]


def test_a_line_of_a_batch_never_calls_a_doubtful_or_unsound_design_plainly_flying(
    shared, hexacopter, write, run
):
    hexacopter["hub"]["mainSegment"]["armLength"] = 200
    paths = [shared / "faults/large.json", shared / "faults/quad.json"]
    assert "flies, by estimate" not in run("evaluate", *paths, "--payload", 12).out.splitlines()[0]
    assert "not sound" in run("evaluate", write(hexacopter), *paths).out.splitlines()[0]


def test_generate_meets_every_kind_of_option(run):
    request = (
        "--propellers 8 --layout coaxial --motor-out --radius 2km.. --thrust-to-weight 2.2.. --cost ..5000"
    )
    site = "--wheelbase ..1100 --payload 1.5kg --altitude 2000 --temperature 30 --wind 5 --returns-empty"
    outcome = run("--seed", 1, "generate", *request.split(), *site.split(), "--json")
    [line] = outcome.lines
    scores = line["scores"]
    assert (outcome.status, line["world"], scores["propellers"], scores["motor_out"]) == (0, "real", 8, 1)
    assert scores["radius_m"] >= 2000 and scores["thrust_to_weight"] >= 2.2
    assert scores["cost_usd"] <= 5000 and scores["wheelbase_mm"] <= 1100
    assert "CoaxialArm" in json.dumps(line["design"])
    assert agentchat.evaluate(line["design"]).scores == pytest.approx(scores)


def test_a_request_out_of_reach_exits_with_1_and_prints_the_nearest(run):
    outcome = run("generate", "--hover", "10h..", "--propellers", 4, "--seed", 1, "--json")
    assert (outcome.status, outcome.lines[0]["unmet"]) == (1, ["hover_time_s"])


def test_a_tradeoff_gives_designs_that_gain_in_one_figure_what_they_lose_in_the_other(run):
    outcome = run("tradeoff", "mass", "hover", "--propellers", 4, "--payload", 1, "--seed", 1, "--json")
    masses, times = ([line["scores"][name] for line in outcome.lines] for name in ("mass_kg", "hover_time_s"))
    assert outcome.status == 0 and len(set(masses)) >= 5
    assert (masses, times) == (sorted(masses), sorted(times))


def test_export_replaces_a_file_only_when_told_to(build, write, run):
    tree, out = write(as_json(build)), write("mine", "out.json")
    refused = run("export", tree, out)
    assert refused.status == 2 and "--overwrite" in refused.err and out.read_text() == "mine"
    assert run("export", "-", out, "--overwrite", stdin=tree.read_text()).status == 0
    assert json.loads(out.read_text()) == build.design
    assert ".html" in run("export", tree, out.with_suffix(".step")).err


def test_export_does_not_pass_off_the_simulators_tree_as_a_real_one(tree_file, tmp_path, run):
    assert "make it real" in run("export", tree_file, tmp_path / "real.json", "--world", "real").err
    assert not (tmp_path / "real.json").exists()


def test_a_refitted_model_is_used_through_its_option(tmp_path, run):
    constants = json.loads((WEIGHTS / "real/constants.json").read_text())
    constants["airframe_loss"] *= 1.2
    (tmp_path / "constants.json").write_text(json.dumps(constants))
    shipped, before, after = (
        run(*arguments, "--json").lines[0]["scores"]["hover_power_w"]
        for arguments in (CHECK, ["--fit", tmp_path, *CHECK], [*CHECK, "--fit", tmp_path])
    )
    assert before == after > 1.1 * shipped
    assert "was not used" in run(*CHECK, "--fit", WEIGHTS / "flight", "--json").err


def test_a_model_that_does_not_know_the_world_is_said_to_be_unused(run, ask):
    released = ["--model", Path(__file__).parent / "fixtures/model_v1"]
    outcome = run("generate", *released, "--json")
    assert outcome.status == 0 and "not trained on the real world" in outcome.err
    assert "not trained on the real world" in ask(*released, "/generate")[0]["reply"]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda tree: agentchat.evaluate(tree, payload=1), "no argument payload"),
        (lambda tree: agentchat.evaluate(tree, payload_kg="1 kg"), "must be a number"),
        (lambda tree: agentchat.evaluate(tree, world="mars"), "real"),
        (lambda tree: agentchat.check(4, **QUAD, wind=3), "cannot take wind.*wind_mps"),
        (lambda tree: agentchat.refine(tree, scale={"range": 2}), "max_distance_m"),
        (lambda tree: agentchat.generate(count=0, raw=True), "at least 1"),
        (lambda tree: agentchat.check(4, motor={"kv": 900}), "kv"),
        (lambda tree: agentchat.generate({"hover": 600}), "hover_time_s"),
    ],
)
def test_a_wrong_argument_is_refused_by_name(call, words, hexacopter):
    with pytest.raises(AgentchatError, match=words):
        call(hexacopter)


def test_a_program_for_the_first_release_still_runs():
    [design] = agentchat.generate({"propellers": 6, "hover_time_s": 150, "mass_kg": {"max": 3}}, seed=1)
    assert design.unmet == [] and len(design.intervals["hover_time_s"]) == 2
    farther = agentchat.refine(design.design, scale={"max_distance_m": 1.2}, keep=["motor"], seed=1)
    loaded = agentchat.evaluate(farther.design, payload_kg=0.5, altitude_m=2000)
    assert (loaded.payload_kg, loaded.altitude_m) == (0.5, 2000) and loaded.reasons
    masked = {**farther.design, "fuselageWithComponents": "<mask>"}
    assert agentchat.fill(masked, seed=1).design["fuselageWithComponents"]["battery"]["batteryType"]


def test_every_name_is_there_after_a_bare_import():
    program = "import agentchat as a; [getattr(a, name) for name in a.__all__]; print(a.parts.list())"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"


def test_numpy_keeps_to_one_thread_while_designing_and_is_then_left_as_it_was():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"]}

    seen = []
    with threadpool_limits(2, user_api="blas"):
        before = threads()
        agentchat.generate({"hover_time_s": 600}, seed=0, progress=lambda *_: seen.append(threads()))
        assert seen and all(counts <= {1} for counts in seen) and threads() == before
