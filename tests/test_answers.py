"""Questions about a design get a sentence or a table whose numbers are the flight model's."""

import pytest

from agentchat.design.figures import FIGURES, show

BUILD = "/check propellers=4 motor=2216 920KV propeller=1045 battery=4S 5000mAh mass=1.6kg wheelbase=500"


def column(turn, heading):
    headings, *rows = turn["tables"][0]["data"]
    return [row[headings.index(heading)] for row in rows]


def test_every_figure_is_answered_with_no_card(ask, run):
    checked, *answers = ask(BUILD, *(f"/evaluate {name}" for name in FIGURES))
    result = checked["results"][0]
    for name, answer in zip(FIGURES, answers, strict=True):
        assert show(name, result["scores"][name]) in answer["reply"].lower() + answer["reply"]
        assert answer["results"] == checked["results"] and "ssum" in answer["reply"]
    assert show("hover_time_s", result["intervals"]["hover_time_s"][0]) in answers[0]["reply"]
    assert len(run("ask", "--resume", "/evaluate hover").out.splitlines()) < 10


def test_a_doubtful_design_is_called_so_with_its_chance(ask):
    most_kg = ask(BUILD)[0]["results"][0]["scores"]["max_payload_kg"]
    [turn] = ask("--resume", f"/evaluate payload={1.02 * most_kg}")
    assert not turn["results"][0]["flies"] and "doubtful" in turn["reply"] and "chance" in turn["reply"]


@pytest.mark.parametrize("world", ["real", "aircraftverse"])
def test_the_breakdowns_add_up(world, tree_file, ask):
    first = BUILD if world == "real" else str(tree_file)
    checked, mass, rotors, parts, balance = ask(
        first, *(f"/explain {t}" for t in ("mass", "rotors", "parts", "balance"))
    )
    scores = checked["results"][0]["scores"]
    assert sum(column(mass, "mass (kg)")[:-1]) == pytest.approx(scores["mass_kg"], rel=1e-3)
    assert sum(column(parts, "price (USD)")[:-1]) == pytest.approx(scores["cost_usd"], rel=1e-3)
    thrusts_kg = column(rotors, "thrust (kg)")
    assert sum(thrusts_kg) / len(thrusts_kg) == pytest.approx(
        scores["mass_kg"] / scores["propellers"], rel=0.15
    )
    assert "in the middle of its lift rotors" in balance["reply"]


def test_what_limits_the_range_is_what_an_edit_would_show(ask):
    checked, limits = ask(BUILD, "what limits the range?")
    now, *changed = column(limits, "range (m)")
    assert (
        now == pytest.approx(checked["results"][0]["scores"]["max_distance_m"], rel=1e-3)
        and max(changed) > now
    )


def test_why_this_motor_has_the_figures_of_the_runners_up(ask):
    _, why = ask("/generate payload=500g hover=15min..", "why this motor?")
    rival, hover_s = column(why, "part")[1], column(why, "hover time (s)")[1]
    [edited] = ask("--resume", f"/edit motor={rival}")
    assert rival in why["reply"] and edited["results"][0]["scores"]["hover_time_s"] == pytest.approx(
        hover_s, rel=0.02
    )


@pytest.mark.parametrize(
    ("over", "setting", "figure"),
    [
        ("payload", "payload (kg)", "hover time (s)"),
        ("altitude", "altitude (m)", "hover time (s)"),
        ("wind", "wind (m/s)", "range (m)"),
        ("temperature", "temperature (°C)", "hover time (s)"),
    ],
)
def test_a_row_of_a_sweep_is_the_what_if(over, setting, figure, ask):
    _, swept = ask(BUILD, f"/sweep {over}")
    [tried] = ask("--resume", f"/evaluate {over}={column(swept, setting)[2]}")
    name = "max_distance_m" if over == "wind" else "hover_time_s"
    assert column(swept, figure)[2] == pytest.approx(tried["results"][0]["scores"][name], rel=1e-3)
    assert len(swept["plots"][0]["y"]) == len(column(swept, figure))


def test_sweeps_of_a_part_and_of_speed_hold_the_design_as_it_is(ask):
    checked, battery, speed = ask(BUILD, "/sweep battery", "/sweep speed")
    scores = checked["results"][0]["scores"]
    times = dict(zip(column(battery, "battery"), column(battery, "hover time (s)"), strict=True))
    assert times["4S 5000mAh LiPo (now)"] == pytest.approx(scores["hover_time_s"], rel=1e-3)
    assert max(column(speed, "distance (m)")) == pytest.approx(scores["max_distance_m"], rel=0.02)


def test_a_trade_off_keeps_the_payload_and_its_designs_can_be_picked(ask):
    _, front, picked = ask("/generate payload=500g hover=10min", "/tradeoff hover mass", "/select 3")
    masses = column(front, "mass (kg)")
    assert len(masses) >= 4 and masses == sorted(masses) and front["plots"][0]["names"][0] == "2"
    assert {result["payload_kg"] for result in front["results"]} == {0.5}
    assert picked["results"] == front["results"][1:2]


def test_designs_of_both_worlds_are_ranked_in_real_air(tree_file, ask):
    *_, compared, history = ask(
        str(tree_file), BUILD, "/edit batteries=2", "/compare all", "/explain history"
    )
    assert [result["world"] for result in compared["results"]] == ["aircraftverse", "real", "real"]
    simulated, in_air = (row for row in compared["tables"][0]["data"] if str(row[0]).startswith("hover time"))
    assert in_air[1] > 1.2 * simulated[1] and in_air[2:] == simulated[2:]
    assert column(history, "how") == ["given as a tree", "your build", "edited from 2"]


def test_lookup_knows_the_worlds_parts_and_the_users_own(run, ask, write):
    run("parts", "add", write("name,kv_rpm_per_v,mass_kg\nZephyr 77,777,0.07\n", "mine.csv"))
    own, _, missing, named = ask("/lookup Zephyr", "/world aircraftverse", "/lookup Zephyr", "/lookup AT3530")
    assert "KV 777" in own["reply"] and "No known part" in missing["error"] and "KV 580" in named["reply"]


def test_bench_warns_of_too_many_volts_as_the_command_does(run, ask):
    command = run("bench", "--motor", "2216 920KV", "--propeller", "1045", "--voltage", 44.4)
    [turn] = ask("/bench motor=2216 920KV propeller=1045 voltage=44.4")
    assert "rated for 4S" in turn["reply"] and "rated for 4S" in command.out


def test_bench_gives_the_commands_table(run, ask):
    [turn] = ask("/bench motor=2216 920KV propeller=1045 voltage=14.8")
    rows = run("bench", "--motor", "2216 920KV", "--propeller", "1045", "--voltage", 14.8, "--json").lines
    assert column(turn, "current (A)") == pytest.approx([row["current_a"] for row in rows], rel=1e-4)
