import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import agentchat
from agentchat import AgentchatError
from agentchat.parts.catalogue import real_catalogue
from agentchat.parts.columns import RANGES
from agentchat.parts.estimates import part_from_columns
from agentchat.worlds.real.drive import battery_power_w, drive_for, most_thrust_n, motor_draw, shaft
from agentchat.worlds.real.fit import load_fit
from agentchat.worlds.real.pack import flight_time_s, loaded_v, pack_for

REAL = real_catalogue()


def drive(motor, propeller):
    return drive_for(REAL.motors[motor], REAL.propellers[propeller], load_fit())


def columns(kind, *required):
    """Anything that the checks let through, however odd."""

    def values(column):
        least, most = RANGES[kind][column]
        if column in ("cells", "max_cells", "blades"):
            return st.integers(least, most)
        return st.floats(0, 1).map(lambda share: min(least * (most / least) ** share, most))

    optional = {c: values(c) for c in RANGES[kind] if c not in (*required, "price_usd", "voltage_v")}
    if kind == "motor":
        optional["stator"] = st.sampled_from(["0501", "0802", "2306.5", "2830", "8120", "30099"])
    if kind == "battery":
        optional["chemistry"] = st.sampled_from(["lipo", "lihv", "li-ion"])
    return st.fixed_dictionaries({column: values(column) for column in required}, optional=optional)


def test_the_bench_matches_a_published_table():
    # Holybro gives 1,332 g at 16.37 A for its 2216 920KV with a 10x4.5 at 16 V.
    rows = agentchat.bench("2216 920KV", "1045", 16)
    assert [row["throttle"] for row in rows] == pytest.approx([step / 20 for step in range(1, 21)])
    assert rows[-1]["thrust_low_g"] < 1332 < rows[-1]["thrust_high_g"]
    current_a = np.interp(1332, [row["thrust_g"] for row in rows], [row["current_a"] for row in rows])
    assert current_a == pytest.approx(16.37, rel=0.08)
    assert rows[9]["current_a"] < rows[-1]["current_a"] / 4  # the battery's current follows the throttle


def test_thin_air_costs_thrust_and_assumptions_widen_the_intervals():
    def spread(motor, propeller):
        full = agentchat.bench(motor, propeller, 14.8)[-1]
        return full["thrust_high_g"] / full["thrust_low_g"]

    low, high = (agentchat.bench("2216 920KV", "1045", 14.8, altitude)[-1] for altitude in (0, 3000))
    assert high["thrust_g"] < 0.9 * low["thrust_g"] and high["rpm"] > low["rpm"]
    assert spread({"kv_rpm_per_v": 920}, {"diameter_mm": 254}) > spread("2216 920KV", "1045")


def test_the_bench_command_says_what_is_overloaded_or_unclear(run):
    outcome = run("bench", "--motor", "2212 920KV", "--propeller", "12x4.5", "--voltage", "22.2V")
    text = " ".join(outcome.out.split())
    assert "100%" in text and "carries more than" in text and "4S at most" in text and "not a test" in text
    unclear = run("bench", "--motor", "MN4014", "--propeller", "15x5", "--voltage", "22.2")
    assert unclear.status == 2 and "KV330" in unclear.err and "KV400" in unclear.err
    for voltage_v in (0, math.nan, "high", 1e9):
        with pytest.raises(AgentchatError, match="voltage"):
            agentchat.bench("2216 920KV", "1045", voltage_v)


@settings(max_examples=200)
@given(columns("motor", "kv_rpm_per_v"), columns("propeller", "diameter_mm"), st.floats(2, 120))
def test_no_rotor_is_too_odd_for_the_bench(motor, propeller, voltage_v):
    try:
        rows = agentchat.bench(motor, propeller, voltage_v)
    except AgentchatError:
        assume(False)
    assert all(math.isfinite(value) for row in rows for value in row.values())
    assert all(less["thrust_g"] <= more["thrust_g"] * 1.0001 for less, more in pairwise(rows))
    disc_m2 = math.pi * (propeller["diameter_mm"] / 2000) ** 2
    assert rows[-1]["power_w"] > (rows[-1]["thrust_g"] * 0.00980665) ** 1.5 / math.sqrt(2 * 1.226 * disc_m2)


@settings(max_examples=200)
@given(columns("motor", "kv_rpm_per_v"), columns("propeller", "diameter_mm"), st.floats(3, 100))
def test_more_thrust_or_thinner_air_never_saves_power(motor, propeller, pack_v):
    try:
        parts = part_from_columns("motor", motor), part_from_columns("propeller", propeller)
    except AgentchatError:
        assume(False)
    rotor = drive_for(*parts, load_fit())

    def power_w(thrust_n, density):
        return battery_power_w(rotor, *motor_draw(rotor, *shaft(rotor, density, thrust_n, 0, 0)), pack_v)

    for share in (0.1, 0.4, 0.7, 0.95):
        thrust_n = share * most_thrust_n(rotor, 1.2, pack_v, 0.0)
        if thrust_n > 9.8 * parts[0].mass_kg:  # or else nothing hovers on it
            assert power_w(thrust_n, 1.2) <= min(power_w(1.02 * thrust_n, 1.2), power_w(thrust_n, 1.17))


def test_a_pusher_has_the_efficiency_of_apcs_tables():
    # APC gives its 12x8E a best efficiency of about 0.75; wind tunnels measure a little less.
    pusher, efficiencies = drive("2820 860KV", "12x8"), []
    for speed_mps in range(2, 40):
        rps, torque_nm = shaft(pusher, 1.225, 5.0, speed_mps, 0.0)
        efficiencies.append(5.0 * speed_mps / (math.tau * rps * torque_nm))
    assert 0.65 < max(efficiencies) < 0.8 and efficiencies[-1] < max(efficiencies)


def test_flying_forward_first_saves_power_and_then_costs_it():
    def power_w(speed_mps):
        rps, torque_nm = shaft(drive("2216 920KV", "10x4.5"), 1.225, 4.0, 0.0, speed_mps)
        return rps * torque_nm

    assert power_w(1e-6) == pytest.approx(power_w(0))
    assert power_w(12) < power_w(4) < power_w(0) and power_w(40) > power_w(12)


def test_the_most_thrust_stops_at_the_current_limit_or_the_sag():
    rotor = drive("2212 920KV", "12x4.5")
    limited_n = most_thrust_n(rotor, 1.225, 25.0, 0.0)
    assert motor_draw(rotor, *shaft(rotor, 1.225, limited_n, 0, 0))[1] == pytest.approx(rotor.max_current_a)
    motor_v, motor_a = motor_draw(rotor, *shaft(rotor, 1.225, most_thrust_n(rotor, 1.225, 8.0, 0.2), 0, 0))
    assert motor_v == pytest.approx(8.0 - 0.2 * motor_a)


def test_packs_add_in_parallel_and_lose_in_the_cold():
    battery = REAL.batteries["4S 5000mAh LiPo"]
    time_s = flight_time_s(pack_for(battery, 1, 15), 200, 0.0)
    assert 0.92 < time_s * 200 / 3600 / battery.energy_wh < 1
    assert flight_time_s(pack_for(battery, 2, 15), 400, 0.0) == pytest.approx(time_s)
    assert flight_time_s(pack_for(battery, 1, -10), 200, 0.0) < 0.88 * time_s
    assert flight_time_s(pack_for(battery, 1, 15), 200, 0.2) == pytest.approx(0.81 * time_s, rel=0.02)
    assert flight_time_s(pack_for(battery, 1, 15), 20_000, 0.0) == 0


@settings(max_examples=200)
@given(columns("battery", "cells", "capacity_mah"), st.floats(-60, 60), st.floats(0, 0.9))
def test_more_power_never_lasts_longer(battery, temperature_c, reserve):
    try:
        pack = pack_for(part_from_columns("battery", battery), 1, temperature_c)
    except AgentchatError:
        assume(False)
    powers_w = [0, *np.geomspace(0.01, 1e6, 60).tolist()]
    times_s = [flight_time_s(pack, power_w, reserve) for power_w in powers_w]
    assert all(longer >= shorter >= 0 for longer, shorter in pairwise(times_s))
    assert all(loaded_v(pack, power_w) > 0 for power_w in powers_w)


def test_a_refit_meets_its_marks_on_motors_that_it_left_out(run, shared, tmp_path):
    outcome = run("fit-real", "--data", shared / "real", "--out", tmp_path / "fit")
    rows = {" ".join(words[:-4]): words[-3:] for words in map(str.split, outcome.out.splitlines())}
    for what, most_error in (("power, kde_pdf", 6), ("power, all", 7.5), ("full thrust", 10)):
        assert float(rows[what][0].rstrip("%")) < most_error
    assert 70 <= int(rows["power, all"][2].rstrip("%")) <= 90
    refitted, shipped = load_fit(tmp_path / "fit"), load_fit()
    assert refitted.constants == pytest.approx(shipped.constants, rel=0.05)
    assert refitted.airframe_loss == pytest.approx(shipped.airframe_loss, abs=0.015)

    worse = refitted.constants._replace(controller_efficiency=0.5)
    (tmp_path / "constants.json").write_text(replace(refitted, constants=worse).to_json())
    usual_w, worse_w = (
        agentchat.bench("2216 920KV", "1045", 14.8, fit=f)[9]["power_w"] for f in (None, tmp_path)
    )
    assert worse_w > 1.8 * usual_w
