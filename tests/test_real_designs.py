"""Designing aircraft to build, through the Python API and the chat."""

import itertools
import json
import math
from random import Random

import pytest

import agentchat
from agentchat.design.conditions import STANDARD
from agentchat.design.tree import changed_paths
from agentchat.designer.editing import edited, with_masks
from agentchat.designer.examples import tuned_designs
from agentchat.designer.request import Request
from agentchat.worlds import world_named


def generate(require=None, **asked):
    [result] = agentchat.generate(require, seed=1, **asked)
    assert_buildable(result)
    return result


def refine(result, require=None, **asked):
    refined = agentchat.refine(result.design, require, seed=1, **asked)
    assert_buildable(refined)
    return refined


def assert_buildable(result):
    """As a saved file, and by the marks of a design that is too good to be true."""
    assert agentchat.evaluate(json.loads(json.dumps(result.design))).scores == result.scores
    assert result.world == "real" and result.flies and not result.faults
    scores, masses = result.scores, result.masses
    assert scores["thrust_to_weight"] >= 1.8 or "in reserve" in " ".join(result.warnings)
    powertrain_kg = sum(masses.get(item, 0) for item in ("battery", "motors", "propellers", "payload"))
    assert powertrain_kg <= 0.87 * scores["mass_kg"]
    assert scores["hover_power_w"] < 2500 * masses["motors"]


def names(result):
    return [result.parts[kind]["name"] for kind in ("motor", "propeller", "battery")]


@pytest.fixture(scope="module")
def quad():
    return generate({"propellers": 4, "hover_time_s": 600}, payload_kg=1, world="real")


def test_a_quad_for_a_kilo_and_ten_minutes_is_what_a_builder_would_make(quad):
    assert quad.scores["hover_time_s"] == pytest.approx(600, rel=0.02)
    assert 1.8 < quad.scores["mass_kg"] < 2.9 and 320 < quad.scores["wheelbase_mm"] < 560
    assert quad.parts["battery"]["cells"] in (4, 6) and quad.design["conditions"] == {"payload_kg": 1}


@pytest.mark.parametrize(
    ("propellers", "payload_kg", "minutes", "most_kg"),
    [(4, 0, 5, 0.1), (4, 0, 20, 0.25), (4, 0.3, 35, 3.8), (6, 5.5, 16, 15.5), (8, 3, 15, 11), (4, 30, 8, 60)],
)
def test_it_matches_aircraft_on_sale_from_100_g_to_60_kg(propellers, payload_kg, minutes, most_kg):
    require = {"propellers": propellers, "hover_time_s": {"min": 60 * minutes}, "mass_kg": {"max": most_kg}}
    result = generate(require, payload_kg=payload_kg)
    assert not result.unmet and result.scores["thrust_to_weight"] >= 1.8


@pytest.mark.parametrize(
    "asked",
    [
        {"require": {"wheelbase_mm": 450, "thrust_to_weight": {"min": 3}}},
        {"require": {"cost_usd": {"max": 500}, "hover_time_s": {"min": 900}}, "payload_kg": 0.5},
        {"require": {"motor_out": {"min": 1}, "hover_time_s": 1200}, "payload_kg": 1},
        {
            "require": {"radius_m": 8000},
            "payload_kg": 2,
            "wind_mps": 8,
            "returns_empty": True,
            "reserve": 0.3,
        },
        {"require": {"hover_time_s": 900}, "payload_kg": 1, "altitude_m": 4000, "temperature_c": 30},
    ],
)
def test_whole_jobs_are_met_in_their_conditions(asked):
    result = generate(**asked)
    assert not result.unmet
    assert result.conditions.given() == {name: value for name, value in asked.items() if name != "require"}


def test_a_hexacopter_is_flat_unless_it_is_asked_to_be_coaxial():
    flat, paired = (generate({"propellers": 6}, layout=layout).design["hub"] for layout in (None, "coaxial"))
    tight = generate({"propellers": 6, "cost_usd": {"max": 600}, "hover_time_s": {"min": 900}}, payload_kg=1)
    assert tight.design["hub"]["node_type"] == "StarHub6"
    assert (flat["node_type"], flat["mainSegment"]["node_type"]) == ("StarHub6", "RotorArm")
    assert (paired["node_type"], paired["mainSegment"]["node_type"]) == ("StarHub3", "CoaxialArm")


def test_a_quadplane_goes_about_twice_as_far_as_the_best_multirotor():
    asked = {"payload_kg": 1, "maximize": "max_distance_m"}
    rotors = generate({"mass_kg": {"max": 7}}, **asked)
    winged = generate({"mass_kg": {"max": 7}, "wings": {"min": 1}, "propellers": 4}, **asked)
    assert not winged.unmet and (rotors.scores["wings"], winged.scores["propellers"]) == (0, 5)
    assert winged.scores["max_distance_m"] > 1.8 * rotors.scores["max_distance_m"]


def test_named_described_and_excluded_parts():
    motor = {"name": "mine", "kv_rpm_per_v": 333, "stator": "4316"}
    result = generate(parts={"motor": motor, "battery": "6S"}, exclude={"propeller": "APC"}, payload_kg=1)
    assert names(result)[0] == "mine" and "APC" not in names(result)[1]
    assert (
        result.parts["battery"]["cells"] == 6 and result.design["parts"]["motor"]["mine"]["stator"] == "4316"
    )


def test_less_thrust_comes_only_when_asked_for_and_is_owned_up_to():
    result = generate({"thrust_to_weight": 1.5}, payload_kg=1)
    assert result.scores["thrust_to_weight"] == pytest.approx(1.5, rel=0.02)
    assert "in reserve" in result.warnings[0]


def test_what_stands_in_the_way_is_named_with_what_would_free_it():
    require = {"hover_time_s": {"min": 2400}, "mass_kg": {"max": 1.5}}
    result = generate(require, payload_kg=0.5)
    assert result.unmet == ["hover_time_s"] and "mass stands in the way" in result.warnings[0]
    freed_kg = float(result.warnings[0].split("with mass ")[1].split()[0])
    assert not generate(require | {"mass_kg": {"max": freed_kg + 0.05}}, payload_kg=0.5).unmet


@pytest.mark.parametrize(
    ("asked", "unmet"),
    [
        ({"payload_kg": 500}, "max_payload_kg"),
        ({"parts": {"motor": "1404 4600KV", "battery": "12S"}}, "motor"),
    ],
)
def test_a_payload_or_a_part_gives_way_before_soundness_does(asked, unmet):
    result = generate(**asked)
    assert result.unmet == [unmet] and "stands in the way" in result.warnings[0]


def test_options_differ_and_a_seed_repeats_them():
    first, second = (agentchat.generate({"hover_time_s": 900}, count=5, seed=5) for _ in range(2))
    assert first == second and not any(result.unmet for result in first)
    assert len({tuple(names(result)) for result in first}) == 5


def test_faster_is_a_step_unless_it_is_an_extreme(quad):
    step, extreme = (
        refine(quad, maximize="max_speed_mps", extreme=extreme).scores for extreme in (False, True)
    )
    assert 1.05 * quad.scores["max_speed_mps"] < step["max_speed_mps"] < extreme["max_speed_mps"]
    assert all(step[size] <= 1.25 * quad.scores[size] for size in ("mass_kg", "span_mm"))


def test_lighter_is_a_step_too():
    build = agentchat.check(
        propellers=4, motor="2216 920KV", propeller="1045", battery="4S 5000mAh", wheelbase_mm=500
    )
    assert 0.6 < refine(build, minimize="mass_kg").scores["mass_kg"] / build.scores["mass_kg"] < 0.9


def test_a_kept_frame_changes_in_its_parts_alone(quad):
    longer = refine(quad, maximize="hover_time_s", keep=["frame"])
    assert longer.scores["hover_time_s"] > 1.1 * quad.scores["hover_time_s"]
    assert all(path[-1].endswith(("Type", "Count")) for path in changed_paths(quad.design, longer.design))


def test_more_payload_keeps_the_hover_time(quad):
    stronger = refine(quad, payload_kg=3)
    assert stronger.payload_kg == 3 and stronger.scores["hover_time_s"] > 0.9 * quad.scores["hover_time_s"]


@pytest.mark.parametrize("figure", ["max_distance_m", "max_speed_mps"])
def test_a_fifth_more_is_had_on_much_the_same_aircraft(figure):
    before = generate({"propellers": 4, "hover_time_s": 900}, payload_kg=0.5)
    after = refine(before, scale={figure: 1.2})
    assert not after.unmet and (after.scores["propellers"], after.scores["wings"]) == (4, 0)
    assert after.scores["mass_kg"] < 1.4 * before.scores["mass_kg"]


def test_a_quadplane_keeps_its_wing_and_a_quad_its_arms(quad):
    plane = generate(layout="quadplane", payload_kg=1)
    assert refine(plane, change={"mass_kg": -0.3}).scores["propellers"] == 5
    assert refine(plane, {"motor_out": {"min": 1}}).scores["wings"]
    assert refine(quad, layout="coaxial").scores["propellers"] == 8


def test_a_short_hover_comes_from_a_small_battery_and_not_from_waste():
    scores = generate({"propellers": 4, "hover_time_s": 150}).scores
    assert 1000 * scores["mass_kg"] / scores["hover_power_w"] > 4


def test_a_data_sheet_that_is_too_good_wins_no_search():
    require = {"mass_kg": {"max": 0.25}, "hover_time_s": {"min": 1500}}
    assert "MT1306" not in names(generate(require))[0]
    assert "MT1306" in names(generate(require, parts={"motor": "MT1306"}))[0]


def test_words_can_name_or_exclude_a_part_that_only_the_design_carries():
    build = agentchat.check(4, motor="Acme 2814 777KV", propeller="12x4.5", battery="4S 5000mAh")
    assert names(refine(build, parts={"motor": "Acme"}, payload_kg=0.5))[0] == "Acme 2814 777KV"
    assert "Acme" not in names(refine(build, exclude={"motor": "Acme"}))[0]
    request = Request.for_tree(build.design).refined({"exclude": {"motor": "Acme"}}, build.design, {})
    assert Request.from_json(json.loads(json.dumps(request.to_json()))) == request


def test_an_edit_picks_parts_that_suit_a_multirotor():
    build = agentchat.check(4, motor="MN2806 KV650", propeller="1045", battery="6S 3000mAh", wheelbase_mm=500)
    world = world_named("real")
    motor, propeller = (
        world.evaluate(edited(world, build.design, {"field": kind, "factor": 1.15}, STANDARD)).parts[kind]
        for kind in ("motor", "propeller")
    )
    assert motor["max_cells"] >= 6 and motor["mass_kg"] > build.parts["motor"]["mass_kg"]
    assert "APC" not in propeller["name"] or propeller["name"].endswith("MR")


@pytest.mark.parametrize(
    ("require", "cause"),
    [
        ({"thrust_to_weight": 1.2}, "With less than 1.4"),
        ({"propellers": 13}, "None of the layouts"),
    ],
)
def test_what_no_parts_could_meet_is_not_blamed_on_the_parts(require, cause):
    assert cause in generate(require).warnings[0]


def test_a_check_doubts_a_pack_too_good_to_be_true_but_not_its_own_guess():
    pack = {"cells": 6, "capacity_mah": 20_000, "mass_kg": 1.1}
    warnings = " ".join(agentchat.check(4, propeller="16x5.4", battery=pack, mass_kg=7).warnings)
    assert "404 Wh/kg" in warnings and "cells" not in warnings


def test_a_design_goes_to_the_real_world_and_back_with_its_parts(hexacopter):
    simulated = agentchat.evaluate(hexacopter)
    real = refine(simulated, world="real", keep=["motor", "propeller", "battery"])
    assert names(real) == names(simulated) and real.scores["mass_kg"] < simulated.scores["mass_kg"]
    back = agentchat.refine(real.design, world="aircraftverse", seed=1)
    assert (back.world, back.scores["propellers"], back.faults) == ("aircraftverse", 6, [])
    assert names(back) == names(simulated)


def test_a_fill_changes_only_what_is_masked(quad):
    filled = agentchat.fill(with_masks(quad.design, ["motor", "propeller"]), seed=1)
    assert_buildable(filled)
    assert {path[-1] for path in changed_paths(quad.design, filled.design)} <= {"motorType", "propType"}


def test_no_design_on_a_front_beats_another():
    front = agentchat.tradeoff("hover_time_s", "cost_usd", {"propellers": 4}, payload_kg=0.5, seed=1)
    assert len(front) >= 8 and front[-1].scores["hover_time_s"] > 5 * front[0].scores["hover_time_s"]
    for shorter, longer in itertools.pairwise(front):
        assert_buildable(longer)
        assert all(shorter.scores[name] < longer.scores[name] for name in ("hover_time_s", "cost_usd"))


def test_edits_of_a_weighed_build_change_only_what_they_name(ask):
    build = "/check propellers=4 motor=2216 920KV propeller=1045 battery=4S 5000mAh wheelbase=500"
    edits = ["mass=1.6kg", "battery=4S 6000", "battery_count=+1", "wheelbase=550"]
    turns = ask(build, *(f"/edit {edit}" for edit in edits))
    _, weighed, larger, doubled, wider = (turn["results"][0] for turn in turns)
    pack, old_pack = larger["parts"]["battery"], weighed["parts"]["battery"]
    assert weighed["scores"]["mass_kg"] == pytest.approx(1.6) and pack["chemistry"] == "lipo"
    assert larger["scores"]["mass_kg"] == pytest.approx(1.6 + pack["mass_kg"] - old_pack["mass_kg"])
    assert doubled["scores"]["mass_kg"] == pytest.approx(larger["scores"]["mass_kg"] + pack["mass_kg"])
    assert wider["scores"]["wheelbase_mm"] == pytest.approx(550, abs=0.5)


def test_the_newer_of_two_clashing_wishes_wins(quad):
    def after(request, **arguments):
        return request.refined(arguments, quad.design, quad.scores)

    asked = {"require": {"propellers": {"target": 8}}, "layout": "coaxial", "parts": {"motor": "KDE"}}
    request = Request.from_arguments(asked, "real")
    assert after(request, require={"propellers": {"target": 6}}).layout is None
    assert after(request, layout="quadplane").require == {}
    without = after(request, exclude={"motor": "KDE"})
    assert not without.parts and not after(without, parts={"motor": "KDE2315XF-965"}).exclude
    assert not after(after(request, maximize="max_speed_mps"), payload_kg=2).goals  # a step is taken once


def test_a_stored_request_keeps_a_described_parts_numbers():
    asked = {"parts": {"motor": "2814 777KV 99g"}, "exclude": {"battery": "Tattu"}, "wind_mps": 5}
    request = Request.from_arguments(asked, "real")
    assert Request.from_json(json.loads(json.dumps(request.to_json()))) == request


def test_examples_for_training_are_sound_and_span_the_sizes():
    random = Random(1)
    flights = [flight for _ in range(4) for flight in tuned_designs(world_named("real"), random, 20)]
    masses = [math.log10(flight.assembly.mass_kg) for flight in flights]
    assert len(flights) > 30 and max(masses) - min(masses) > 1
    assert all(not flight.faults and flight.thrust_to_weight >= 1.8 for flight in flights)
