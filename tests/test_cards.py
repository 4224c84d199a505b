"""Cards, drawings and tables, as the commands print them."""

import io
import re
import subprocess
import sys
from random import Random

import pytest
from rich.console import Console

import agentchat
from agentchat.chat.turn import Plot, Table
from agentchat.design.sampling import sample_tree
from agentchat.views.card import design_card
from agentchat.views.plot import PlotView
from agentchat.views.turn import table_view
from agentchat.worlds import world_named

BUILD = ("check", "--propellers", "4", "--propeller", "1045", "--battery", "4S 5000mAh")
BRAILLE = re.compile("[\u2801-\u28ff]")


def printed(view, width):
    console = Console(width=width, file=io.StringIO())
    console.print(view)
    return console.file.getvalue()


def test_a_build_s_card_says_what_was_guessed_and_needs_no_torch(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "agentchat", *BUILD]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=tmp_path)
    out = done.stdout
    assert re.search(r"motor +4 × .* assumed; you did not give it", out)
    assert "wheelbase is taken as" in out and "real world" in out and "not a flight test" in out
    assert "rich" in done.stderr and "torch" not in done.stderr


def test_a_simulator_s_card_has_the_real_air_figures_beside_its_own(run, hexacopter, tree_file):
    out = run("evaluate", tree_file).out
    own, real = (agentchat.evaluate(hexacopter, world=name) for name in ("aircraftverse", "real"))
    own_mps, real_mps = own.scores["max_speed_mps"], real.scores["max_speed_mps"]
    assert re.search(r"simulator +80% interval +real air", out)
    assert re.search(rf"top speed +{own_mps:.1f} m/s .* {real_mps:.1f} m/s", out)
    assert "part throttle" in " ".join(out.replace("│", " ").split())
    assert "t_motor" not in out and own.parts["motor"]["name"] in out


def test_a_doubtful_design_has_its_chance_in_the_heading(hexacopter):
    result = agentchat.evaluate(hexacopter)
    result.flies, result.p_flies = False, 0.499
    result.reasons.append("It is doubtful.")
    heading, first, second, *_ = printed(design_card(result), 80).splitlines()
    assert "? doubtful (49% chance)" in heading and "✗ It is doubtful." in first and "✗" not in second


def test_a_card_is_in_the_reader_s_units(run):
    out = run("ask", "/units imperial", "/check propellers=4 propeller=1045 battery=4S 5000mAh").out
    assert re.search(r"mass +[\d.]+ lb", out) and re.search(r"┤ \d+ in", out) and " m/s" not in out


def test_a_drawing_is_never_cropped():
    random = Random(3)
    for width in range(30, 160, 8):
        card = design_card(world_named("aircraftverse").evaluate(sample_tree(random)))
        lines = printed(card, width).splitlines()
        assert max(map(len, lines)) <= width
        assert not any("…" in line for line in lines if BRAILLE.search(line))
        assert any(BRAILLE.search(line) for line in lines)


@pytest.mark.parametrize("width", [45, 77, 120])
def test_a_wide_table_never_splits_a_word(width):
    rows = [["motor", *["4 × T-Motor Antigravity MN4006 KV380"] * 10], ["hover time", *["18.2 min"] * 10]]
    table = Table("", ["", *(f"design {number}" for number in range(1, 11))], rows)
    out = printed(table_view(table), width)
    words = {word for row in (table.columns, *rows) for cell in row for word in cell.split()}
    assert {*out.replace("─", "").split()} == words
    assert out.count("18.2 min") == out.count("Antigravity") == 10


def test_every_point_of_a_trade_off_has_its_number_however_close():
    numbers = [str(number) for number in range(101, 111)]
    plot = Plot("x", "y", [1.0] * 9 + [9.0], [2.0] * 9 + [7.0], "scatter", numbers)
    assert sorted(re.findall(r"\d{3,}", printed(PlotView(plot), 77))) == numbers
