"""Designing for AircraftVerse's simulator, through the command and the Python API."""

import json

import pytest

import agentchat
from agentchat.design.fuselage import fitted_body
from agentchat.design.tree import changed_paths, leaves, parts_used, replaced, value_at
from agentchat.designer.request import Request
from agentchat.designer.shaping import main_parts

ARM = ("hub", "mainSegment")
BATTERY = ("fuselageWithComponents", "battery", "batteryType")


@pytest.fixture(autouse=True)
def simulator(home, monkeypatch):
    monkeypatch.setenv("AGENTCHAT_WORLD", "aircraftverse")


def assert_sound(result):
    checked = agentchat.evaluate(result["design"], payload_kg=result["payload_kg"])
    assert checked.scores == result["scores"]
    assert checked.flies and checked.p_flies >= 0.8 and checked.cells_ok and checked.battery_load <= 1
    assert checked.scores["interferences"] == checked.scores["wings"]
    assert checked.scores["hover_throttle"] <= 0.85


@pytest.fixture
def generate(run):
    def one_design(*arguments):
        outcome = run("generate", "--json", "--seed", 1, *arguments)
        [result] = outcome.lines
        assert_sound(result)
        assert outcome.status == bool(result["unmet"])
        return result

    return one_design


@pytest.mark.parametrize(
    ("propellers", "hover_s", "most_kg"), [(4, 50, 2), (5, 400, 3.5), (6, 150, 9), (8, 1600, 7)]
)
def test_counts_are_exact_limits_kept_and_targets_met(propellers, hover_s, most_kg, generate):
    scores = generate("--propellers", propellers, "--hover", hover_s, "--mass", f"..{most_kg}")["scores"]
    assert scores["propellers"] == propellers and scores["mass_kg"] <= most_kg
    assert scores["hover_time_s"] == pytest.approx(hover_s, rel=0.02)


def test_named_parts_wings_and_payload_are_kept(generate):
    result = generate("--propeller", "18x8", "--battery", "6000mAh 6S", "--wings", "2", "--payload", "500g")
    assert parts_used(result["design"], "propeller").keys() == {"apc_propellers_18x8"}
    assert "6000mAh6S" in main_parts(result["design"])["battery"]
    assert (result["scores"]["wings"], result["payload_kg"]) == (2, 0.5)
    assert "own mounting" in " ".join(result["warnings"])


def test_speed_and_range_targets_are_met(generate):
    scores = generate("--speed", "30mph", "--distance", "3km")["scores"]
    assert [scores["max_speed_mps"], scores["max_distance_m"]] == pytest.approx([13.41, 3000], rel=0.02)


def test_the_longest_hover_beats_the_dataset(generate):
    assert generate("--maximize", "hover_time_s")["scores"]["hover_time_s"] >= 1700


def test_an_impossible_request_gets_the_nearest_design_and_what_stands_in_the_way(generate):
    result = generate("--hover", "1200..", "--mass", "..2")
    assert result["unmet"] == ["hover_time_s"] and "mass stands in the way" in result["warnings"][0]


def test_unless_four_rotors_are_asked_for_a_design_does_not_hang_on_a_millimetre(generate):
    tree = generate("--hover", 200)["design"]
    place = (BATTERY[0], "fuselage", "batteryY")
    assert agentchat.evaluate(replaced(tree, [(place, value_at(tree, place) + 1)])).p_flies > 0.8


def test_several_designs_differ_and_a_seed_repeats_them():
    first, second = (agentchat.generate({"hover_time_s": 300}, count=3, seed=5) for _ in range(2))
    assert first == second and not any(result.unmet for result in first)
    assert len({tuple(main_parts(result.design).values()) for result in first}) == 3


def test_refining_changes_little(hexacopter):
    before = agentchat.evaluate(hexacopter).scores
    after = agentchat.refine(
        hexacopter, {"hover_time_s": {"min": 1.2 * before["hover_time_s"]}}, keep=["motor"], seed=1
    )
    assert_sound(after.to_json())
    assert after.scores["hover_time_s"] >= 1.2 * before["hover_time_s"] and after.scores["propellers"] == 6
    assert main_parts(after.design)["motor"] == main_parts(hexacopter)["motor"]


def test_refining_repairs_a_design_that_does_not_fly(hexacopter):
    broken = replaced(hexacopter, [((*ARM, "prop", "propType"), "apc_propellers_7x5")])
    assert not agentchat.evaluate(broken).flies
    assert_sound(agentchat.refine(broken, seed=1).to_json())


@pytest.mark.parametrize(
    "places",
    [
        [BATTERY],
        [(*ARM, "motor"), (*ARM, "prop", "propType")],
        [(*ARM, "armLength")],
        [("hub",)],
        [BATTERY[:1]],
    ],
)
@pytest.mark.parametrize("raw", [False, True])
def test_a_fill_keeps_everything_given(places, raw, hexacopter, write, run):
    masked = replaced(hexacopter, [(place, "<mask>") for place in places])
    [result] = run("fill", write(masked), "--json", "--seed", 1, *["--raw"] * raw).lines
    assert "<mask>" not in json.dumps(result["design"])
    assert all(any(path[: len(p)] == p for p in places) for path in changed_paths(masked, result["design"]))
    assert {leaf for leaf in leaves(masked) if leaf[1] != "<mask>"} <= set(leaves(result["design"]))
    if not raw:
        assert_sound(result)


def test_masks_in_a_fuselage_of_aircraftverses_own_layout_are_filled_to_match(hexacopter):
    tree = hexacopter | {"fuselageWithComponents": fitted_body("Tattu25C22000mAh4S1P", improved=False)}
    masked = replaced(tree, [((BATTERY[0], "fuselage", key), "?") for key in ("gpsY", "batteryY", "length")])
    assert agentchat.fill(masked, raw=True).design == tree


def test_a_bit_faster_is_a_step(hexacopter):
    before = agentchat.evaluate(hexacopter).scores
    after = agentchat.refine(hexacopter, maximize="max_speed_mps", seed=1).scores
    assert after["max_speed_mps"] > 1.05 * before["max_speed_mps"]
    assert all(after[size] <= 1.25 * before[size] for size in ("mass_kg", "span_mm"))


def test_the_arm_length_leaves_masts_alone(hexacopter, write, ask):
    arm = hexacopter["hub"]["mainSegment"]
    mast = {"node_type": "AngledPropArm", "armLength": 50.0, "motor": arm["motor"], "prop": arm["prop"]}
    joint = {"node_type": "SidewaysBendWithTopSegment", "angle": 0.0, "armLength": 450.0}
    hub = {"node_type": "ConnectedHub4_Sym", "mainSegment": {**joint, "mainSegment": arm, "topSegment": mast}}
    turn = ask("/edit arm_length=380", design=write(hexacopter | {"hub": hub}))[-1]
    edited = value_at(turn["results"][0]["design"], ARM)
    assert (edited["armLength"], edited["topSegment"]["armLength"]) == (380, 50)


def test_after_a_fill_it_is_the_fixed_parts_that_stand_in_the_way(ask):
    turns = ask("/generate propellers=6 hover=150", "/edit battery=6000mAh 4S", "/fill fuselage")
    assert "had to stay fixed stand in the way" in turns[-1]["reply"]


def test_a_request_of_the_first_release_still_reads():
    stored = {
        "require": {"hover_time_s": {"target": 150, "min": None, "max": None}},
        "parts": {"propeller": ["apc_propellers_18x8"]},
        "payload_kg": 0.5,
        "maximize": None,
        "minimize": "mass_kg",
    }
    request = Request.from_json(stored)
    assert request.world == "aircraftverse"
    assert request.describe() == ["hover time 150 s", "propeller APC 18x8", "payload 500 g", "lowest mass"]
