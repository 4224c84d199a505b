"""The flight model: its physics, its reasons, and its accuracy on designs that it was not fitted to."""

import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentchat import evaluate
from agentchat.design.figures import FIGURES, FLIGHT_FIGURES
from agentchat.design.fuselage import fitted_body
from agentchat.design.grammar import Number
from agentchat.design.sampling import sample_tree
from agentchat.design.tree import counts, replaced, slots
from agentchat.designer.shaping import with_parts
from agentchat.flight import evaluation
from agentchat.worlds.aircraftverse.envelope import air_density

seeds = st.integers(0, 10**6)


def test_accuracy_on_the_validation_designs(shared, run, tmp_path):
    data, plots = shared / "aircraftverse/val.jsonl.gz", tmp_path / "plots.png"
    [scores] = run("report", "--data", data, "--json", "--plots", plots).lines
    for name, harmonic_mean, r2 in zip(FLIGHT_FIGURES, (0.965, 0.95, 0.95), (0.95, 0.85, 0.97), strict=True):
        assert scores[name]["harmonic_mean"] >= harmonic_mean
        assert scores[name]["r2_without_faulty"] >= r2
        assert 0.75 <= scores[name]["interval_coverage"] <= 0.85
    assert scores["mass_kg"]["median_error"] <= 0.001
    assert scores["interferences"]["exact"] >= 0.93
    assert scores["calibration_error"] < 0.03
    assert plots.read_bytes().startswith(b"\x89PNG")


def test_air_matches_the_standard_atmosphere():
    assert [air_density(m) for m in (0, 3000, 11_000)] == pytest.approx([1.225, 0.9091, 0.3639], abs=2e-4)


@given(seeds, st.floats(0, 1))
def test_no_tree_however_odd_gives_nan(seed, share):
    random = Random(seed)
    tree = sample_tree(random)
    numbers = [slot for slot in slots(tree) if isinstance(slot.field, Number) and random.random() < share]
    result = evaluate(replaced(tree, [(slot.path, random.choice(slot.field.limits)) for slot in numbers]))
    json.dumps(result.to_json(), allow_nan=False)
    assert result.scores.keys() == FIGURES.keys() and min(result.scores.values()) >= 0
    assert counts(tree).items() <= result.scores.items()
    assert 0 <= result.p_flies <= 1 and result.reasons
    assert all(low <= result.scores[name] <= high for name, (low, high) in result.intervals.items())


def test_a_design_with_no_propellers_does_not_fly(hexacopter):
    from agentchat.designer.frames import _wing

    result = evaluate(replaced(hexacopter, [(("hub", "mainSegment"), _wing(300.0))]))
    assert not result.flies and "no propellers" in result.reasons[0]


@pytest.mark.parametrize(
    ("condition", "steps"), [("payload_kg", (0, 0.2, 1, 3)), ("altitude_m", (0, 500, 2000, 5000))]
)
def test_more_payload_or_altitude_always_shortens_a_hover(condition, steps):
    random, hovering = Random(1), 0
    for _ in range(400):
        tree = sample_tree(random)
        times_s = [evaluate(tree, **{condition: step}).scores["hover_time_s"] for step in steps]
        assert all(
            later < earlier or later == 0 for earlier, later in zip(times_s, times_s[1:], strict=False)
        )
        hovering += times_s[1] > 0
    assert hovering > 30


def test_max_payload_is_where_the_hover_ends(hexacopter):
    empty = evaluate(hexacopter).scores
    just, over = (
        evaluate(hexacopter, payload_kg=share * empty["max_payload_kg"]).scores for share in (0.99, 1.02)
    )
    assert just["hover_time_s"] > 0 == over["hover_time_s"]
    assert just["mass_kg"] == pytest.approx(empty["mass_kg"] + 0.99 * empty["max_payload_kg"])


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda t: with_parts(t, {"propeller": "apc_propellers_7x5"}), "of weight at full throttle"),
        (lambda t: replaced(t, [(("hub", "mainSegment", "armLength"), 280)]), "overlap by 50 mm"),
        (lambda t: with_parts(t, {"battery": "Tattu25C22000mAh14S1P"}), "cells and the battery has 14"),
        (
            lambda t: (
                t | {"fuselageWithComponents": fitted_body("TurnigyGraphene3000mAh4S75C", "side_by_side")}
            ),
            "no capacity",
        ),
        (lambda t: replaced(t, [(("hub", "mainSegment", "armLength"), 3000)]), "far from the data"),
        (lambda t: replaced(t, [(("hub", "node_type"), "ConnectedHub2_Sym_Wide")]), "cannot balance"),
    ],
)
def test_reasons_and_warnings_name_the_cause(change, words, hexacopter):
    assert evaluate(hexacopter).warnings == []
    result = evaluate(change(hexacopter))
    assert words in " ".join(result.reasons + result.warnings)


def test_an_overloaded_battery_is_warned_of(hexacopter):
    tree = with_parts(hexacopter, {"battery": "Tattu5C20000mAh6S1P", "motor": "t_motor_AT4120KV500"})
    assert "is rated for 100 A" in " ".join(evaluate(tree, payload_kg=3).warnings)


def test_refitting_learns_from_the_labels_given(labelled_file, hexacopter, write, run, tmp_path):
    records = [json.loads(line) for line in labelled_file.read_text().splitlines()]
    for record in records:
        record["output"]["Hover_Time"] *= 0.8
    data = write("\n".join(map(json.dumps, records)), "slower.jsonl")
    assert run("fit-flight", "--data", data, "--val", data, "--out", tmp_path / "fit").status == 0
    refitted_s = evaluation.evaluate(hexacopter, folder=tmp_path / "fit").scores["hover_time_s"]
    assert refitted_s == pytest.approx(0.8 * evaluate(hexacopter).scores["hover_time_s"], rel=0.05)
    assert "--overwrite" in run("fit-flight", "--data", data, "--out", tmp_path / "fit").err
