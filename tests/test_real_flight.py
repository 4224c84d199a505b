"""Whole aircraft in the real world: the body, the trims and the conditions."""

import json
import math
from random import Random

import pytest

from agentchat.design.conditions import Conditions
from agentchat.design.grammar import STAR_HUBS, real_tree
from agentchat.design.sampling import sample_tree
from agentchat.design.validation import validate
from agentchat.errors import AgentchatError
from agentchat.parts.estimates import part_from_columns
from agentchat.worlds import world_named
from agentchat.worlds.real import sizing
from agentchat.worlds.real.arms import star_reach_mm
from agentchat.worlds.real.builds import check_build
from agentchat.worlds.real.trees import plate_body, quadplane_tree, star_tree

REAL = world_named("real")
KIT_QUAD = {"motor": "2216 920KV", "propeller": "1045", "battery": "4S 5000mAh"}
BIG = {"motor": "4114 400KV", "propeller": "15x5", "battery": "6S 16000mAh"}
NEVER_RAISED = ("hover_time_s", "max_distance_m", "max_speed_mps", "radius_m", "max_payload_kg")


def check(parts=KIT_QUAD, **arguments):
    return check_build(REAL, {"propellers": 4, "parts": parts, **arguments})


@pytest.fixture(scope="module")
def builds():
    random, trees = Random(0), []
    for _ in range(40):
        count, layout = random.choice(
            [(3, None), (4, None), (5, None), (6, None), (8, "coaxial"), (5, "quadplane")]
        )
        parts = {"propeller": f"{random.choice([3, 5, 7, 10, 13, 18, 24, 30])} inch"}
        trees.append(check(parts, propellers=count, layout=layout).design)
    return trees


def test_a_kit_quad_hovers_for_about_what_its_maker_states():
    result = check(mass_kg=1.6, wheelbase_mm=500, reserve=0)
    assert result.verdict == "flies"
    assert result.scores["hover_time_s"] / 60 == pytest.approx(18, rel=0.2)
    assert result.scores["mass_kg"] == pytest.approx(1.6) == sum(result.masses.values())
    assert result.scores["wheelbase_mm"] == pytest.approx(500)


def test_a_heavy_lifter_comes_out_near_a_matrice_600():
    parts = {"motor": "6010 130KV", "propeller": "21x7", "battery": "12S 13500mAh"}
    scores = check(parts, propellers=6, wheelbase_mm=1133, payload_kg=5.5, reserve=0.1).scores
    assert scores["mass_kg"] == pytest.approx(15.5, rel=0.12)
    assert scores["hover_time_s"] / 60 == pytest.approx(17, rel=0.2)


def test_what_is_shown_together_agrees():
    flight = REAL.fly(check(BIG, propellers=6, payload_kg=1).design)
    scores, rotors, battery = flight.scores, flight.rotor_table(), flight.assembly.battery
    assert scores["hover_power_w"] / scores["hover_current_a"] == pytest.approx(battery.voltage_v, rel=0.05)
    assert scores["hover_current_a"] * scores["hover_time_s"] / 3.6 == pytest.approx(0.8 * 16_000, rel=0.08)
    assert sum(rotor.power_w for rotor in rotors) == pytest.approx(scores["hover_power_w"], rel=0.02)
    assert [rotor.spin for rotor in rotors] in (["CW", "CCW"] * 3, ["CCW", "CW"] * 3)
    assert flight.speed_table()[0].flight_time_s == pytest.approx(scores["hover_time_s"], rel=1e-3)
    assert sum(item.count * item.mass_kg for item in flight.purchases()) == pytest.approx(
        scores["mass_kg"] - 1
    )


def test_forward_flight_takes_less_power_than_a_hover_before_it_takes_more():
    table = REAL.fly(check(mass_kg=1.6).design).speed_table()
    best = max(table, key=lambda point: point.distance_m)
    assert 0.8 < min(point.power_w for point in table) / table[0].power_w < 0.97
    assert 0.95 < best.power_w / table[0].power_w < 1.25


@pytest.mark.parametrize(
    ("name", "steps"),
    [
        ("payload_kg", (0, 0.01, 0.05, 0.3, 1, 3, 10, 40)),
        ("altitude_m", (-500, 0, 1, 1500, 4000, 8000, 20_000)),
        ("wind_mps", (0, 0.5, 3, 8, 14, 25, 50)),
        ("reserve", (0, 0.2, 0.5, 0.9)),
    ],
)
def test_harder_conditions_never_help(builds, name, steps):
    # Thin air and more weight do let a craft go faster, so its speed and range are checked only in wind.
    figures = NEVER_RAISED if name in ("wind_mps", "reserve") else ("hover_time_s", "max_payload_kg")
    for tree in builds:
        flights = [REAL.fly(tree, Conditions(temperature_c=20, **{name: step})) for step in steps]
        for easier, harder in zip(flights, flights[1:], strict=False):
            assert easier.flies or not harder.flies
            for figure in figures:
                assert harder.figure(figure) <= easier.figure(figure) * (1 + 1e-6), (figure, tree)


def test_the_max_payload_is_where_it_stops_flying(builds):
    for tree in builds:
        most_kg = REAL.fly(tree).max_payload_kg
        assert REAL.fly(tree, Conditions(payload_kg=0.95 * most_kg)).flies
        assert not REAL.fly(tree, Conditions(payload_kg=1.05 * most_kg)).flies


def test_no_part_however_odd_gives_nan():
    random = Random(1)

    def between(low, high):
        return math.exp(random.uniform(math.log(low), math.log(high)))

    def propeller():
        diameter_mm = between(30, 800)
        columns = {"diameter_mm": diameter_mm, "pitch_mm": diameter_mm * between(0.2, 1.2)}
        return part_from_columns("propeller", columns | {"blades": random.randint(2, 4)})

    flown = 0
    for _ in range(300):
        motor = part_from_columns(
            "motor", {"kv_rpm_per_v": between(30, 30_000), "mass_kg": between(0.002, 3)}
        )
        battery = part_from_columns(
            "battery", {"cells": random.randint(1, 18), "capacity_mah": between(100, 60_000)}
        )
        parts, reach_mm, is_coaxial = (motor, propeller(), battery), between(1, 10_000), random.random() < 0.3
        if random.random() < 0.7:
            tree = star_tree(random.choice([*STAR_HUBS]), reach_mm, *parts, is_coaxial=is_coaxial)
        else:
            tree = quadplane_tree(reach_mm, *parts, between(100, 10_000), between(20, 2000), *parts[:2])
        conditions = Conditions(random.choice([0, between(0.001, 1000)]), wind_mps=random.choice([0, 9]))
        result = REAL.with_parts(parts).evaluate(tree, conditions)
        json.dumps(result.to_json(), allow_nan=False)
        assert min(result.scores.values()) >= 0
        flown += result.flies
    assert flown > 5


def test_aircraftverse_frames_fly_in_real_air_on_either_body():
    random, flown = Random(2), 0
    for _ in range(60):
        tree = sample_tree(random)
        rebuilt = real_tree({"hub": tree["hub"], "fuselageWithComponents": plate_body("6S 10000mAh LiPo")})
        for result in map(REAL.evaluate, (tree, validate(rebuilt))):
            json.dumps(result.to_json(), allow_nan=False)
            assert sum(result.masses.values()) == pytest.approx(result.scores["mass_kg"])
            flown += result.flies
    assert flown > 10


def test_real_air_is_kinder_than_the_simulator_to_a_hover(hexacopter):
    simulated, real = (world_named(name).evaluate(hexacopter).scores for name in ("aircraftverse", "real"))
    assert real["mass_kg"] == pytest.approx(simulated["mass_kg"])
    assert real["hover_time_s"] > 1.3 * simulated["hover_time_s"]


def test_a_second_pack_in_parallel_adds_its_capacity():
    one, two = (check(battery_count=count, mass_kg=2.0).scores["hover_time_s"] for count in (1, 2))
    assert two / one == pytest.approx(2, rel=0.08)


def test_a_coaxial_pair_pays_for_sharing_its_air():
    flat, paired = (check(BIG, propellers=8, layout=layout, mass_kg=8).scores for layout in (None, "coaxial"))
    assert paired["thrust_to_weight"] / flat["thrust_to_weight"] == pytest.approx(0.85, abs=0.01)
    assert paired["hover_power_w"] > 1.15 * flat["hover_power_w"]


@pytest.mark.parametrize(
    ("propellers", "layout", "mass_kg", "survives"),
    [
        (4, None, 4, 0),
        (6, None, 5, 1),
        (6, None, 9, 0),
        (8, None, 7, 1),
        (8, "coaxial", 6, 1),
        (8, "coaxial", 11, 0),
    ],
)
def test_losing_a_motor(propellers, layout, mass_kg, survives):
    result = check(BIG, propellers=propellers, layout=layout, mass_kg=mass_kg)
    assert result.scores["motor_out"] == survives
    assert any("heading" in warning for warning in result.warnings) == (propellers == 6 and survives)


def test_out_and_back():
    calm, windy, dropped = (
        check(BIG, propellers=6, payload_kg=2, **more).scores
        for more in ({}, {"wind_mps": 8}, {"returns_empty": True})
    )
    assert calm["radius_m"] == pytest.approx(calm["max_distance_m"] / 2)
    assert windy["max_distance_m"] / 2 < windy["radius_m"] < calm["radius_m"] < dropped["radius_m"]


def test_a_wing_pays():
    parts = BIG | {"propeller": "16x5.5"}
    plane, copter = (
        check(parts, propellers=n, layout=way, mass_kg=7) for n, way in ((5, "quadplane"), (4, None))
    )
    assert plane.scores["max_distance_m"] > 3 * copter.scores["max_distance_m"]
    assert (plane.scores["propellers"], plane.parts["motor"]["count"]) == (5, 4)
    assert "stall speed is 1" in plane.reasons[1]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"mass_kg": 9}, "its rotors lift"),
        ({"wind_mps": 45}, "cannot hold its place"),
        ({"wheelbase_mm": 300}, "overlap by 42 mm"),
        ({"parts": KIT_QUAD | {"battery": "4S 1000mAh 5C"}}, "battery"),
    ],
)
def test_a_build_that_fails_says_why(arguments, words):
    result = check(**arguments)
    assert result.faults
    assert words in " ".join(result.reasons + result.warnings)


@pytest.mark.parametrize(
    "arguments", [{"mass_kg": 0.3}, {"propellers": 2}, {"propellers": 7, "layout": "coaxial"}]
)
def test_an_impossible_build_is_refused(arguments):
    with pytest.raises(AgentchatError):
        check(**arguments)


def test_what_was_assumed_widens_the_intervals():
    def width(result):
        low, high = result.intervals["hover_time_s"]
        return high / low

    weighed, unweighed, vague = check(mass_kg=1.5), check(), check({"propeller": "10 inch"})
    assert width(weighed) < width(unweighed) < width(vague)
    assert any("frame" in sentence for sentence in unweighed.assumed)


def test_a_saved_tree_carries_its_parts_and_conditions():
    parts = {
        "motor": {"kv_rpm_per_v": 873, "stator": "2317"},
        "propeller": "10.3x4.1",
        "battery": "4S 4730mAh",
    }
    result = check(parts, dry_mass_kg=0.62, payload_kg=0.2, altitude_m=1200, wind_mps=4)
    again = REAL.evaluate(validate(json.loads(json.dumps(result.design))))
    assert again.scores == pytest.approx(result.scores)
    assert again.conditions == result.conditions


def test_the_quick_body_mass_is_the_assemblys():
    motor, propeller = REAL.catalogue.motors["4114 400KV"], REAL.catalogue.propellers["15x5"]
    battery, reach_mm = REAL.catalogue.batteries["6S 10000mAh LiPo"], star_reach_mm(6, propeller.diameter_mm)
    assembly = REAL.assemble(star_tree(6, reach_mm, motor, propeller, battery))
    (fitting,) = assembly.outfit.fittings
    quick_kg = sizing.star_body_kg(
        6, 6, reach_mm, fitting.full_thrust_n, fitting.full_current_a, 6, battery.mass_kg
    )
    assert quick_kg == pytest.approx(assembly.estimated_body_kg)
    assert fitting.controller.rating_a >= 1.2 * fitting.full_current_a


def test_a_tube_is_the_lightest_that_holds():
    # By hand: 30 N at 400 mm bends 22 × 20 by 0.63% and 25 × 23 by 0.42%; 30 × 28 is the first under 0.4%.
    assert sizing.tube_for(30, 400)[:2] == (30, 28)
    assert sizing.tube_for(1e5, 2000).load > 1


@pytest.mark.parametrize(("propellers", "wheelbase_mm", "inches"), [(4, 450, 10), (4, 220, 5), (6, 960, 15)])
def test_a_frame_alone_is_enough_to_guess_the_propellers(propellers, wheelbase_mm, inches):
    result = check({"battery": "4S"}, propellers=propellers, wheelbase_mm=wheelbase_mm)
    assert result.verdict == "flies"
    assert result.parts["propeller"]["diameter_mm"] / 25.4 == pytest.approx(inches, rel=0.1)
    assert any("propeller was not given" in sentence for sentence in result.assumed)


def test_an_aircraftverse_frame_can_be_sound_on_a_real_body(hexacopter):
    tree = real_tree({"hub": hexacopter["hub"], "fuselageWithComponents": plate_body("6S 6000mAh LiPo")})
    assert REAL.evaluate(validate(tree)).verdict == "flies"
