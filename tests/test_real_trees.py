"""Reading real trees, and the values that both worlds share."""

import json
import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from agentchat import AgentchatError, evaluate, parse
from agentchat.design.figures import show
from agentchat.design.units import shown_in, written

MANUAL = Path(__file__).parents[1] / "docs" / "trees.md"


@pytest.fixture
def tree():
    """The manual's example."""
    return json.loads(re.search(r"```json\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.S)[1])


def test_the_manuals_real_tree_flies_in_its_own_conditions(run, tree):
    result = evaluate(parse(json.dumps(tree)))
    assert (result.world, result.verdict, result.payload_kg, result.altitude_m) == (
        "real",
        "flies",
        0.3,
        1200,
    )
    assert result.parts["motor"]["kv_rpm_per_v"] == 880
    assert parse(json.dumps(result.design)) == result.design
    schema = jsonschema.Draft202012Validator(json.loads(run("schema").out))
    assert schema.is_valid(tree) and schema.is_valid(result.design)
    assert not schema.is_valid({key: value for key, value in tree.items() if key != "world"})


def test_a_note_at_the_top_is_passed_over(tree, hexacopter):
    for clean in (tree, hexacopter):
        assert parse(json.dumps({"comment": "v2", **clean, "id": 7})) == parse(json.dumps(clean))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"format_version": 2}, "newer agentchat"),
        ({"world": "mars"}, "aircraftverse or real"),
        ({"conditions": {"payload": 1}}, "nearest valid: payload_kg"),
        ({"conditions": {"wind_mps": -3}}, "wind must be from 0 m/s"),
        ({"conditions": {"altitude_m": "high"}}, "altitude must be a number"),
        ({"conditions": None, "conditons": {"payload_kg": 1}}, "nearest valid: conditions"),
        ({"parts": None}, 'unknown motor "my 2216"'),
        ({"parts": ["2216"]}, "at parts"),
        ({"parts": {"motor": {"my 2216": {"kv_rpm_per_v": -5}}}}, "kv_rpm_per_v"),
    ],
)
def test_a_wrong_real_tree_says_where(tree, change, words):
    changed = {key: value for key, value in (tree | change).items() if value is not None}
    with pytest.raises(AgentchatError, match=words):
        parse(json.dumps(changed))


def test_quantities_read_in_a_unit_that_suits_them():
    assert [show("hover_time_s", 150), show("hover_time_s", 1092)] == ["150 s", "18.2 min"]
    assert [show("max_distance_m", 2400), show("max_distance_m", 16_880)] == ["2,400 m", "16.9 km"]
    assert [show("mass_kg", 0.249), show("cost_usd", 1250.4), show("motor_out", 1)] == [
        "249 g",
        "$1,250",
        "yes",
    ]
    with shown_in("imperial"):
        assert [show("mass_kg", 2.268), written(35, "°C"), written(1524, "m high")] == [
            "5.00 lb",
            "95 °F",
            "5,000 ft",
        ]


def test_compiled_code_follows_a_change_in_another_file(tmp_path):
    (tmp_path / "outer.py").write_text(
        f"import sys\nsys.path.append({str(tmp_path)!r})\n"
        "from agentchat.flight.compiled import kernel\nfrom inner import force\n"
        "@kernel\ndef total(x):\n    return force(x)\nprint(total(1.0))\n"
    )

    def total_with(factor):
        (tmp_path / "inner.py").write_text(
            f"from agentchat.flight.compiled import helper\nFACTOR = {factor}\n"
            "@helper\ndef force(x):\n    return FACTOR * x\n"
        )
        return float(
            subprocess.run([sys.executable, "-B", tmp_path / "outer.py"], capture_output=True).stdout
        )

    assert [total_with(2.0), total_with(3.0)] == [2.0, 3.0]
