"""Whole conversations through `agentchat ask`."""

import csv
import json
import struct

import pytest

from agentchat.design.tree import changed_paths, replaced


def scores(turn):
    return turn["results"][0]["scores"]


def test_refining_keeps_earlier_requirements_and_undo_goes_back(ask):
    first, lighter, eight, undone = ask(
        "give me a hexacopter with 150s hover", "make it lighter", "now with eight rotors", "undo"
    )
    assert [scores(turn)["propellers"] for turn in (first, lighter, eight)] == [6, 6, 8]
    assert [scores(turn)["hover_time_s"] for turn in (first, lighter, eight)] == pytest.approx(
        [150] * 3, rel=0.02
    )
    assert (
        scores(lighter)["mass_kg"] < scores(first)["mass_kg"] and "Changed from design 1" in lighter["reply"]
    )
    assert undone["results"] == lighter["results"]


def test_other_options_keep_the_requirements(ask):
    first, others = ask("/generate hover=400 propellers=8", "show me 2 other options")
    assert len({json.dumps(result["design"]) for result in first["results"] + others["results"]}) == 3
    assert [result["scores"]["hover_time_s"] for result in others["results"]] == pytest.approx(
        [400] * 2, rel=0.02
    )


def test_a_pasted_design_gets_a_verdict_and_agents_estimate(shared, ask):
    tree = (shared / "aircraftverse/samples/design_1/design_tree.json").read_text()
    [turn] = ask(f"will this design fly?\n{tree}")
    assert turn["tool"] == "evaluate_design" and turn["results"][0]["flies"]
    assert scores(turn)["hover_time_s"] == pytest.approx(83.9, rel=0.02)
    assert turn["results"][0]["agent_estimate"]["hover_time_s"] > 0


def test_a_masked_battery_comes_back_complete(hexacopter, ask):
    masked = replaced(hexacopter, [(("fuselageWithComponents", "battery"), "<mask>")])
    [turn] = ask(json.dumps(masked))
    assert turn["tool"] == "fill_masks" and turn["results"][0]["flies"]
    assert changed_paths(masked, turn["results"][0]["design"]) == [
        ("fuselageWithComponents", "battery", "batteryType")
    ]


@pytest.mark.parametrize("message", ["{}", "will this design fly? {}", "check {}", "/evaluate {}"])
def test_a_path_stands_in_for_a_paste(message, tree_file, hexacopter, ask):
    [turn] = ask(message.format(tree_file))
    assert (turn["tool"], turn["results"][0]["design"]) == ("evaluate_design", hexacopter)


def test_an_edit_changes_only_what_was_named_and_tells_the_truth(hexacopter, tree_file, ask):
    [turn] = ask("use 7x5 props", design=tree_file)
    assert changed_paths(hexacopter, turn["results"][0]["design"]) == [
        ("hub", "mainSegment", "prop", "propType")
    ]
    assert "no longer flies" in turn["reply"]


def test_payload_and_altitude_shorten_the_hover(tree_file, ask):
    turns = ask("will it fly?", "can it carry 500 g?", "will it fly with 500 g at 2000 m?", design=tree_file)
    plain, loaded, high = (scores(turn)["hover_time_s"] for turn in turns)
    assert plain > loaded > high > 0


@pytest.mark.parametrize("over", ["payload", "battery", "propeller", "motor", "speed", "altitude"])
def test_a_sweep_gives_a_table_and_a_plot(over, tree_file, run):
    outcome = run("ask", "--design", tree_file, f"/sweep {over}")
    assert outcome.status == 0 and f"Design 1 by {over}" in outcome.out and "┤" in outcome.out


def test_compare_select_redo_and_lookup(hexacopter, tree_file, ask):
    messages = [
        "pick another motor for me",
        "compare 1 and 2",
        "go back to design 1",
        "tell me about the AT3530",
    ]
    redone, compared, selected, looked_up = ask(*messages, design=tree_file)
    assert changed_paths(hexacopter, redone["results"][0]["design"]) == [
        ("hub", "mainSegment", "motor", "motorType")
    ]
    assert [result["number"] for result in compared["results"]] == [1, 2] and compared["plots"]
    assert selected["results"][0]["design"] == hexacopter
    assert "KV 580" in looked_up["reply"]


def test_a_failed_turn_has_an_error_and_the_rest_go_on(run):
    outcome = run("ask", "--json", "undo", "/select 7", "/nonsense", "what can you do?")
    assert outcome.status == 2 and ["error" in turn for turn in outcome.lines] == [True, True, True, False]


def test_a_request_that_cannot_be_met_exits_with_1(run):
    outcome = run("ask", "--json", "design a quad that hovers for 2 hours")
    assert outcome.status == 1 and outcome.lines[0]["results"][0]["unmet"] == ["hover_time_s"]


def test_saving_in_each_format_and_never_over_a_file(hexacopter, tree_file, ask, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    messages = [
        "how heavy is it?",
        "save it as a.json",
        "export it to a.stl",
        "/save a.csv",
        "save it as a.json",
        "yes",
    ]
    weighed, *_, refused, _ = ask(*messages, design=tree_file)
    assert json.loads((tmp_path / "a.json").read_text()) == hexacopter
    mesh = (tmp_path / "a.stl").read_bytes()
    assert len(mesh) == 84 + 50 * struct.unpack("<I", mesh[80:84])[0] > 10_000
    rows = csv.DictReader((tmp_path / "a.csv").read_text().splitlines())
    assert sum(float(row["total_mass_kg"]) for row in rows) == pytest.approx(
        scores(weighed)["mass_kg"], abs=1e-3
    )
    assert "a.json already exists" in refused["error"]


def test_a_full_disk_leaves_no_stump_of_a_saved_file(tree_file, ask, tmp_path, nearly_full_disk):
    ask("/evaluate", design=tree_file)
    with nearly_full_disk():
        [turn] = ask(f"/save {tmp_path}/big.stl", design=tree_file)
    assert "Cannot write" in turn["error"] and not (tmp_path / "big.stl").exists()
