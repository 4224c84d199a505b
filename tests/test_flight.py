"""The simulator's world: its physics, its reasons, and its accuracy on designs that it was not fitted to."""

import json
import re
from itertools import pairwise
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentchat import evaluate, evaluate_many
from agentchat.design.conditions import Conditions
from agentchat.design.figures import FIGURES, FLIGHT_FIGURES
from agentchat.design.fuselage import fitted_body
from agentchat.design.grammar import Number
from agentchat.design.sampling import sample_tree
from agentchat.design.sources import read_one
from agentchat.design.tree import counts, replaced, slots
from agentchat.worlds import world_named
from agentchat.worlds.aircraftverse.features import FEATURE_NAMES, features
from agentchat.worlds.aircraftverse.frames import _wing

WORLD = world_named("aircraftverse")
VERDICTS = ("does not fly", "doubtful", "flies, not sound", "flies")
ARM = ("hub", "mainSegment")

seeds = st.integers(0, 10**6)


def fly(tree, **conditions):
    return WORLD.fly(tree, Conditions(**conditions))


def with_parts(tree, motor=None, propeller=None, battery=None):
    changes = [
        ((*ARM, "motor", "motorType"), motor),
        ((*ARM, "prop", "propType"), propeller),
        (("fuselageWithComponents",), battery and fitted_body(battery)),
    ]
    return replaced(tree, [(path, value) for path, value in changes if value])


@pytest.fixture(scope="module")
def hovering():
    """Random designs of every shape that hover."""
    random = Random(1)
    trees = (sample_tree(random) for _ in range(400))
    return [tree for tree in trees if fly(tree).hover_time_s][:40]


@pytest.fixture
def fault(shared):
    return lambda name: read_one(shared / f"faults/{name}.json")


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


def test_a_known_design_keeps_its_released_figures(fault):
    result = evaluate(fault("quad"))
    assert result.p_flies == pytest.approx(0.9958241134785929)
    expected = {"hover_time_s": 600.0545507, "max_distance_m": 9500.58, "max_payload_kg": 3.0228928}
    assert {name: result.scores[name] for name in expected} == pytest.approx(expected)


def test_a_batch_gives_what_each_design_gives_alone(hovering):
    assert list(evaluate_many(hovering, payload_kg=0.3)) == [evaluate(t, payload_kg=0.3) for t in hovering]


def test_each_feature_stands_under_its_name(hexacopter):
    flight = fly(hexacopter)
    named = dict(zip(FEATURE_NAMES, features(flight.envelope), strict=True))
    assert len(named) == len(FEATURE_NAMES)
    assert (named["rotors"], named["mass_kg"]) == (6, flight.assembly.mass_kg)
    assert named["hover throttle"] == flight.hover_throttle
    assert named["top speed_mps"] == named["unbroken_from_hover"] == flight.envelope.speeds.top


@given(seeds, st.floats(0, 1))
def test_no_tree_however_odd_gives_nan_in_any_conditions(seed, share):
    random = Random(seed)
    tree = sample_tree(random)
    numbers = [slot for slot in slots(tree) if isinstance(slot.field, Number) and random.random() < share**3]
    extremes = {
        "payload_kg": (0, 0, 0.1, 1000),
        "altitude_m": (0, -500, 20_000),
        "temperature_c": (None, -60, 60),
        "wind_mps": (0, 0.5, 9, 50),
        "reserve": (0, 0.9),
        "returns_empty": (False, True),
    }
    flight = fly(
        replaced(tree, [(slot.path, random.choice(slot.field.limits)) for slot in numbers]),
        **{name: random.choice(values) for name, values in extremes.items()},
    )
    result = flight.result()
    json.dumps([result.to_json(), flight.speed_table(), flight.rotor_table()], allow_nan=False)
    assert result.scores.keys() == FIGURES.keys() and min(result.scores.values()) >= 0
    assert counts(tree).items() <= result.scores.items()
    assert 0 <= result.p_flies <= 1 and result.reasons
    assert all(low <= result.scores[name] <= high for name, (low, high) in result.intervals.items())


def test_a_design_with_no_propellers_does_not_fly(hexacopter):
    result = evaluate(replaced(hexacopter, [(ARM, _wing(300.0))]), payload_kg=1, altitude_m=100)
    assert not result.flies and "no propellers" in result.reasons[0]


def assert_never_improves(results):
    for before, after in pairwise(results):
        assert VERDICTS.index(after.verdict) <= VERDICTS.index(before.verdict)
        assert after.p_flies <= before.p_flies + 1e-12
        for name in ("hover_time_s", "max_payload_kg", "thrust_to_weight"):
            assert after.scores[name] <= before.scores[name] + 1e-9


def test_more_load_never_improves_a_design_and_the_hover_ends_at_the_max_payload(hovering):
    assert len(hovering) == 40
    for index, tree in enumerate(hovering):
        air = {"altitude_m": (0, 1500)[index % 2], "wind_mps": (0, 0, 4)[index % 3]}
        most_kg = fly(tree, **air).max_payload_kg
        loads_kg = sorted([*np.linspace(0, 1.1 * most_kg, 14).tolist(), 1e-6, most_kg, most_kg + 1e-6])
        results = [fly(tree, payload_kg=kg, **air).result() for kg in loads_kg]
        assert_never_improves(results)
        if most_kg:
            assert [r.scores["hover_time_s"] > 0 for r in results] == [kg <= most_kg for kg in loads_kg]


@pytest.mark.parametrize(
    ("condition", "steps"),
    [
        ("altitude_m", (-500, -1, 0, 1, 300, 1000, 2000, 3000, 4500, 6000, 9000, 15_000)),
        ("temperature_c", (-40, 0, 14.9, 15, 15.1, 35, 60)),
        ("wind_mps", (0, 0.1, 1, 3, 6, 10, 15, 22, 30, 50)),
    ],
)
def test_thinner_air_or_more_wind_never_improves_a_design(condition, steps, hovering):
    for index, tree in enumerate(hovering[:24]):
        payload_kg = (0, 0.5)[index % 2] * fly(tree).max_payload_kg
        results = [fly(tree, payload_kg=payload_kg, **{condition: step}).result() for step in steps]
        assert_never_improves(results)
        if condition == "wind_mps":
            for name in ("max_distance_m", "max_speed_mps", "radius_m"):
                assert all(b.scores[name] <= a.scores[name] + 1e-9 for a, b in pairwise(results))


@pytest.mark.parametrize(
    ("name", "steps"),
    [
        ("thin_air", [{"payload_kg": 3}, {"payload_kg": 3, "altitude_m": 4000}]),
        ("gap", [{"payload_kg": kg / 10} for kg in range(55, 80)]),
        ("lifter", [{"payload_kg": kg / 4} for kg in range(60, 88)]),
    ],
)
def test_designs_that_once_gained_from_a_load_or_thin_air(name, steps, fault):
    assert_never_improves([evaluate(fault(name), **conditions) for conditions in steps])


def test_thin_air_does_not_let_a_grounded_design_travel(fault):
    assert evaluate(fault("thin_air"), payload_kg=3, altitude_m=4000).scores["max_distance_m"] == 0


def test_a_scaled_hover_matches_a_fresh_trim(hexacopter):
    for conditions in ({"payload_kg": 1}, {"altitude_m": 3000}, {"payload_kg": 0.5, "temperature_c": 45}):
        flight = fly(hexacopter, **conditions)
        assert flight.hover_time_s < 0.95 * fly(hexacopter).hover_time_s
        for field in ("current_a", "throttle"):
            assert flight.holding.trim[field] == pytest.approx(flight.envelope.hover[field], rel=0.02)


def test_a_poor_chance_is_doubtful_and_is_stated(fault):
    result = evaluate(fault("large"), payload_kg=12)
    assert (result.flies, result.verdict) == (False, "doubtful") and result.scores["hover_time_s"] > 0
    assert result.faults[0] == "it is unlikely to fly"
    assert result.p_flies < 0.1 and f"only {result.p_flies:.0%}" in result.reasons[-1]


def test_a_design_that_hangs_on_a_millimetre_says_so(fault, hexacopter):
    assert re.search("hangs on a millimetre.* falls to 20%", " ".join(evaluate(fault("quad")).warnings))
    assert "millimetre" not in " ".join(evaluate(hexacopter).warnings)


@pytest.mark.parametrize("conditions", [{}, {"altitude_m": 1800}, {"payload_kg": 0.3, "reserve": 0.35}])
def test_currents_powers_and_times_agree(conditions, hovering):
    flights = [flight for tree in hovering if (flight := fly(tree, **conditions)).flies]
    assert len(flights) > 10
    for flight in flights:
        battery, scores, table = flight.assembly.battery, flight.scores, flight.speed_table()
        energy_j = (1 - flight.conditions.reserve) * battery.energy_wh * 3600
        assert scores["hover_power_w"] == pytest.approx(scores["hover_current_a"] * battery.voltage_v)
        assert [point.power_w * point.flight_time_s for point in table] == pytest.approx(
            [energy_j] * len(table)
        )
        assert table[0][:4] == pytest.approx((0, scores["hover_time_s"], 0, scores["hover_power_w"]))
        farthest = max(table, key=lambda point: point.distance_m)
        assert farthest.distance_m == pytest.approx(scores["max_distance_m"])
        assert table[-1].speed_mps <= scores["max_speed_mps"]
        assert sum(rotor.power_w for rotor in flight.rotor_table()) == pytest.approx(scores["hover_power_w"])
        hovering_words, cruising_words = flight.reasons()
        assert f"({scores['hover_power_w']:,.0f} W)" in hovering_words
        assert f"({farthest.power_w:,.0f} W)" in cruising_words


def test_the_rotors_carry_the_weight_and_thrust_to_weight_keeps_to_the_motors_limits(hexacopter):
    flight = fly(hexacopter, payload_kg=0.5)
    mass_kg, rotors = flight.assembly.mass_kg, flight.rotor_table()
    assert sum(rotor.thrust_g for rotor in rotors) == pytest.approx(1000 * mass_kg, rel=1e-3)
    assert sorted(rotor.spin for rotor in rotors) == ["CCW"] * 3 + ["CW"] * 3
    limit_a = flight.assembly.rotors[0].motor.max_current_a / 0.95
    assert all(1.5 * rotor.current_a < rotor.full_current_a <= limit_a for rotor in rotors)
    for tree in (hexacopter, with_parts(hexacopter, battery="Tattu25C7000mAh6S1P")):
        flight = fly(tree)
        lifted = 1 + flight.max_payload_kg / flight.assembly.mass_kg
        assert flight.thrust_to_weight == pytest.approx(lifted, rel=0.01)


def test_wind_reserve_and_an_empty_return(hexacopter):
    calm, windy = (evaluate(hexacopter, payload_kg=0.5, wind_mps=wind).scores for wind in (0, 8))
    assert calm["radius_m"] == pytest.approx(calm["max_distance_m"] / 2)
    assert windy["max_speed_mps"] == pytest.approx(calm["max_speed_mps"] - 8)
    assert windy["max_distance_m"] / 2 < windy["radius_m"] < calm["radius_m"]
    assert windy["hover_time_s"] < calm["hover_time_s"]
    assert "in a wind of 45.0 m/s" in evaluate(hexacopter, wind_mps=45).reasons[0]

    empty_m, loaded_m = evaluate(hexacopter).scores["max_distance_m"], calm["max_distance_m"]
    radius_m = evaluate(hexacopter, payload_kg=0.5, returns_empty=True).scores["radius_m"]
    assert radius_m / loaded_m + radius_m / empty_m == pytest.approx(1)

    careful = evaluate(hexacopter, payload_kg=0.5, reserve=0.6).scores
    for name, share in (("hover_time_s", 0.5), ("max_distance_m", 0.5), ("hover_current_a", 1)):
        assert careful[name] == pytest.approx(share * calm[name])


def test_the_flight_without_the_payload_is_built_once(hexacopter):
    loaded = fly(hexacopter, payload_kg=0.5, wind_mps=3)
    assert loaded.unloaded is loaded.unloaded is loaded.unloaded.unloaded
    assert loaded.unloaded.scores == fly(hexacopter, wind_mps=3).scores


def test_a_motor_out_takes_six_rotors_and_thrust_to_spare(hexacopter):
    strong = with_parts(hexacopter, battery="Tattu25C7000mAh6S1P")
    most_kg, mass_kg = fly(strong).max_payload_kg, fly(strong).assembly.mass_kg
    # Its opposite stops too, and the four that are left keep a fifth of their thrust.
    limit_kg = 0.8 * 4 / 6 * (mass_kg + most_kg) - mass_kg
    under, over = (evaluate(strong, payload_kg=limit_kg + kg) for kg in (-0.2, 0.2))
    assert (under.scores["motor_out"], over.scores["motor_out"]) == (1, 0)
    assert "one motor out" in " ".join(under.warnings)
    assert not fly(replaced(strong, [(("hub", "node_type"), "ConnectedHub4_Sym")])).survives_motor_out


def test_the_parts_list_and_the_masses_add_up(hovering):
    for tree in hovering:
        flight = fly(tree, payload_kg=0.2)
        result, items = flight.result(), flight.purchases()
        assert sum(result.masses.values()) == pytest.approx(result.scores["mass_kg"])
        assert sum(item.count * item.mass_kg for item in items) == pytest.approx(
            result.scores["mass_kg"] - 0.7
        )
        assert sum(item.count * item.price_usd for item in items) == pytest.approx(result.scores["cost_usd"])


def test_a_part_is_shown_by_the_name_that_it_is_sold_under(hexacopter):
    """AircraftVerse has the names of the two MN2806 motors crossed."""
    [motor] = [m for m in WORLD.catalogue.motors.values() if "MN2806" in m.name and m.kv_rpm_per_v == 650]
    flight = fly(with_parts(hexacopter, motor=motor.name, battery="Tattu25C22000mAh14S1P"))
    result = flight.result()
    shown = [result.parts["motor"]["name"], flight.purchases()[0].name, " ".join(result.warnings)]
    assert all("650" in text and motor.name not in text for text in shown)


def test_a_new_propeller_flies_on_its_neighbours_curves(hexacopter):
    known = WORLD.catalogue.propellers["apc_propellers_13x4_5MR"]
    twin = known._replace(name="twin")
    larger = known._replace(
        name="larger", diameter_mm=1.02 * known.diameter_mm, pitch_mm=1.02 * known.pitch_mm
    )
    world, before = WORLD.with_parts([twin, larger]), evaluate(hexacopter).scores
    assert world.evaluate(with_parts(hexacopter, propeller="twin")).scores == before
    after = world.evaluate(with_parts(hexacopter, propeller="larger"))
    assert after.flies and 0.9 < after.scores["hover_throttle"] / before["hover_throttle"] < 1


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda t: with_parts(t, propeller="apc_propellers_7x5"), "of weight at full throttle"),
        (lambda t: replaced(t, [((*ARM, "armLength"), 280)]), "overlap by 50 mm"),
        (lambda t: with_parts(t, battery="Tattu25C22000mAh14S1P"), "cells and the battery has 14"),
        (
            lambda t: (
                t | {"fuselageWithComponents": fitted_body("TurnigyGraphene3000mAh4S75C", "side_by_side")}
            ),
            "no capacity",
        ),
        (lambda t: replaced(t, [((*ARM, "armLength"), 3000)]), "far from the data"),
        (lambda t: replaced(t, [(("hub", "node_type"), "ConnectedHub2_Sym_Wide")]), "cannot balance"),
    ],
)
def test_reasons_and_warnings_name_the_cause(change, words, hexacopter):
    assert words not in " ".join(evaluate(hexacopter).reasons + evaluate(hexacopter).warnings)
    result = evaluate(change(hexacopter))
    assert words in " ".join(result.reasons + result.warnings)


def test_too_many_cells_are_named_as_the_reason(hexacopter):
    packs = [pack for pack in WORLD.catalogue.batteries.values() if pack.cells == 12]
    results = [evaluate(with_parts(hexacopter, battery=pack.name)) for pack in packs]
    grounded = [result for result in results if not result.flies]
    assert grounded and all(re.search(r"voltage, 4\d\.\d V \(12S\)", r.reasons[0]) for r in grounded)


def test_an_overloaded_battery_is_warned_of(hexacopter):
    tree = with_parts(hexacopter, battery="Tattu5C20000mAh6S1P", motor="t_motor_AT4120KV500")
    assert "is rated for 100 A" in " ".join(evaluate(tree, payload_kg=3).warnings)


def test_a_refitted_model_learns_from_the_labels_given(labelled_file, tree_file, write, run, tmp_path):
    records = [json.loads(line) for line in labelled_file.read_text().splitlines()]
    for record in records:
        record["output"]["Hover_Time"] *= 0.8
    data, fit = write("\n".join(map(json.dumps, records)), "slower.jsonl"), tmp_path / "fit"
    assert run("fit-flight", "--data", data, "--val", data, "--out", fit).status == 0
    shipped_s, refitted_s = (
        run("evaluate", tree_file, "--json", *options).lines[0]["scores"]["hover_time_s"]
        for options in ((), ("--fit", fit))
    )
    assert refitted_s == pytest.approx(0.8 * shipped_s, rel=0.05)
    assert "--overwrite" in run("fit-flight", "--data", data, "--out", fit).err
