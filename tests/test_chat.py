"""Whole conversations through `agentchat ask`: steps, and what stands from turn to turn."""

import json

import pytest

from agentchat.calls import Call
from agentchat.design.tree import changed_paths, replaced
from agentchat.reader import Reading, Router

BUILD = "/check propellers=4 motor=2216 920KV propeller=1045 battery=4S 5000mAh mass=1.6kg wheelbase=500"


def scores(turn):
    return turn["results"][0]["scores"]


def test_refining_keeps_earlier_requirements_and_undo_goes_back(ask):
    first, lighter, eight, undone = ask(
        "give me a hexacopter with 150s hover", "make it lighter", "now with eight rotors", "undo"
    )
    assert first["results"][0]["world"] == "real"
    assert [scores(turn)["propellers"] for turn in (first, lighter, eight)] == [6, 6, 8]
    assert [scores(turn)["hover_time_s"] for turn in (first, lighter, eight)] == pytest.approx(
        [150] * 3, rel=0.02
    )
    assert scores(lighter)["mass_kg"] <= scores(first)["mass_kg"] and "design 1" in lighter["reply"]
    assert undone["results"] == lighter["results"]


def test_another_option_keeps_the_requirements_and_conditions(ask):
    turns = ask(
        "/generate hover=5min propellers=6 payload=2kg wind=5", "give me another option", "/generate count=1"
    )
    first, other, third = (turn["results"][0] for turn in turns)
    assert first["design"] != other["design"] != third["design"] != first["design"]
    assert (other["payload_kg"], other["wind_mps"], other["scores"]["propellers"]) == (2, 5, 6)
    assert other["scores"]["hover_time_s"] == pytest.approx(300, rel=0.02)


def test_a_what_if_changes_nothing_but_stands_for_a_fix(shared, ask):
    tried, shown, fixed, again = ask(
        "will it fly with 5 kg?", "/evaluate", "fix it", "repair it", design=shared / "faults/quad.json"
    )
    assert not tried["results"][0]["flies"] and shown["results"][0]["payload_kg"] == 0
    result = fixed["results"][0]
    assert (result["flies"], result["payload_kg"], result["world"]) == (True, 5, "aircraftverse")
    assert "nothing to fix" in again["reply"] and again["results"] == fixed["results"]


def test_a_what_if_holds_for_the_refinement_that_follows_it_and_no_later_one(ask):
    what_if = "/evaluate payload=200g altitude=2000"
    _, _, next_one, _, _, later = ask(
        BUILD,
        what_if,
        "/refine hover=18min.. altitude=1000",
        "/undo",
        f"{what_if}; /explain mass",
        "/refine hover=18min..",
    )
    assert (next_one["results"][0]["payload_kg"], next_one["results"][0]["altitude_m"]) == (0.2, 1000)
    assert "what-if" in next_one["reply"] and later["results"][0]["payload_kg"] == 0


def test_steps_run_in_order_and_their_results_add_up(ask):
    [turn] = ask(f"{BUILD}; /edit battery_count=+1; /edit design=1 propeller=11x4.5; /evaluate hover")
    assert [result["number"] for result in turn["results"]] == [1, 2, 3, 3]
    assert [result["parts"]["battery"]["count"] for result in turn["results"]] == [1, 2, 1, 1]
    assert (turn["tool"], len(turn["calls"]), turn["needs_answer"]) == ("check_build", 4, False)


def test_an_error_stops_the_later_steps_but_falling_short_does_not(run, tree_file):
    outcome = run(
        "ask", "--json", "--design", tree_file, "/evaluate; /select 7; /edit arm_length=+5cm", "/undo"
    )
    failed, undone = outcome.lines
    assert outcome.status == 2 and "no design 7" in failed["error"] and len(failed["results"]) == 1
    assert "did not run edit_design" in failed["reply"] and "no earlier design" in undone["error"]
    outcome = run("ask", "--json", "/generate hover=10h propellers=4; /explain mass")
    [short] = outcome.lines
    assert outcome.status == 1 and short["results"][0]["unmet"] == ["hover_time_s"] and short["tables"]


def test_a_wish_that_cannot_be_held_is_named(ask):
    [turn] = ask("design a quad with 10 minutes of hover, and it must be waterproof")
    assert "waterproof" in turn["ignored"][0] and "can't" in turn["reply"] and turn["results"]


@pytest.mark.parametrize("message", ["don't undo", "thanks!"])
def test_a_message_that_wants_nothing_gets_a_short_reply(message, ask):
    [turn] = ask(message)
    assert turn["tool"] == "help" and len(turn["reply"]) < 80 and not turn["tables"]


def test_a_question_is_kept_until_it_is_answered(run, tree_file):
    outcome = run("ask", "--json", "--design", tree_file, "sweep")
    assert outcome.status == 1 and outcome.lines[0]["needs_answer"] and not outcome.lines[0]["results"]
    outcome = run("--resume", "ask", "--json", "payload")
    assert outcome.status == 0 and outcome.lines[0]["arguments"] == {"over": "payload"}
    assert run("ask", "--design", tree_file, "sweep", "payload").status == 0
    assert run("ask", "--design", tree_file, "sweep", "/help").status == 1


def test_a_dry_run_reads_later_messages_as_if_the_earlier_had_run(run, home):
    outcome = run("ask", "--json", "--dry-run", "design a quad", "now with eight rotors", "/select 9")
    assert [turn["tool"] for turn in outcome.lines] == ["generate_design", "refine_design", "select_design"]
    assert outcome.status == 0 and not any(turn["results"] for turn in outcome.lines)
    assert not (home / "data/conversations.sqlite").exists()


def test_the_world_stands_and_a_design_stays_in_its_own(ask, run, monkeypatch):
    _, made, _, edited, converted = ask(
        "/world aircraftverse", "/generate hover=150", "/world real", "/edit arm_length=+1cm", "make it real"
    )
    assert [turn["results"][0]["world"] for turn in (made, edited, converted)] == [
        *["aircraftverse"] * 2,
        "real",
    ]
    assert "real air" in made["reply"] and made["results"][0]["agent_estimate"]["hover_time_s"] > 0
    monkeypatch.setenv("AGENTCHAT_WORLD", "aircraftverse")
    assert "AircraftVerse" in ask("/world")[0]["reply"]
    assert "in the real world" in ask("--resume", "/world real", "/world")[1]["reply"]


def test_pounds_come_back_as_pounds_and_json_stays_si(ask):
    _, loaded, later, shown, _, fixed = ask(
        BUILD,
        "/evaluate mass payload=1lb",
        "/evaluate speed",
        "/evaluate",
        "/units metric",
        "/evaluate mass payload=1lb",
    )
    assert scores(loaded)["mass_kg"] == pytest.approx(2.0536, abs=1e-3)
    assert "mph" in " ".join(shown["results"][0]["reasons"])
    assert "4.53 lb" in loaded["reply"] and "mph" in later["reply"] and "2.05 kg" in fixed["reply"]


def test_the_tree_is_printed_only_when_asked(run, tree_file):
    plain, *asked = (
        run("ask", "--design", tree_file, *more).out
        for more in (["/evaluate"], ["--tree", "/evaluate"], ["/tree"], ["show me the JSON"])
    )
    assert "node_type" not in plain and all("node_type" in out for out in asked)


def test_a_pasted_design_gets_a_verdict_and_agents_estimate(shared, ask):
    tree = (shared / "aircraftverse/samples/design_1/design_tree.json").read_text()
    [turn] = ask(f"will this design fly?\n{tree}")
    assert turn["tool"] == "evaluate_design" and turn["results"][0]["flies"]
    assert scores(turn)["hover_time_s"] == pytest.approx(83.9, rel=0.02)
    assert turn["results"][0]["agent_estimate"]["hover_time_s"] > 0


@pytest.mark.parametrize(
    ("caption", "misreading"),
    [
        ("Here is the JSON you asked for:", Call("save_design", {"format": "json"})),
        ("Here is my design 14:", Call("select_design", {"design": 14})),
        ("Will design 14 fly?", Call("evaluate_design", {"design": 14})),
        ("design_tree.json:", Call("refine_design")),
    ],
)
def test_a_paste_s_caption_asks_for_nothing(caption, misreading, hexacopter, ask, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Router, "read", lambda *_: Reading([misreading]))
    [turn] = ask(f"{caption}\n```json\n{json.dumps(hexacopter, indent=2)}\n```")
    assert (turn["tool"], turn["results"][0]["design"], turn["saved"]) == ("evaluate_design", hexacopter, [])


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


def test_a_file_of_several_trees_gives_a_design_for_each(hexacopter, write, ask):
    few, many = ask(str(write([hexacopter] * 3, "few.json")), str(write([hexacopter] * 21, "many.json")))
    assert [result["number"] for result in few["results"]] == [1, 2, 3] and "20 trees" in many["error"]


@pytest.mark.parametrize("word", ["x.json ", "/undo; ", "quad "])
def test_a_message_past_the_limit_is_refused(word, ask):
    assert "the most is 2,000" in ask(word * 50_000)[0]["error"]


def test_an_edit_changes_only_what_was_named_and_tells_the_truth(hexacopter, tree_file, ask):
    [turn] = ask("use 7x5 props", design=tree_file)
    assert changed_paths(hexacopter, turn["results"][0]["design"]) == [
        ("hub", "mainSegment", "prop", "propType")
    ]
    assert "no longer flies" in turn["reply"]


def test_several_parts_are_chosen_afresh_and_nothing_else(hexacopter, tree_file, ask):
    [turn] = ask("/fill motor propeller", design=tree_file)
    changed = {path[-1] for path in changed_paths(hexacopter, turn["results"][0]["design"])}
    assert changed and changed <= {"motorType", "propType"}
