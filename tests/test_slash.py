"""Slash commands, read with `ask --dry-run`."""

import pytest
from hypothesis import given, strategies

from agentchat import AgentchatError
from agentchat.calls import TOOLS
from agentchat.chat import slash
from agentchat.design.conditions import CONDITIONS
from agentchat.design.figures import FIGURES

READINGS = {
    "/generate hover=15min.. mass=..4kg motor_out layout=coaxial exclude-motor=KDE": {
        "require": {"hover_time_s": {"min": 900}, "mass_kg": {"max": 4}, "motor_out": {"min": 1}},
        "layout": "coaxial",
        "exclude": {"motor": "KDE"},
    },
    "/refine altitude=1800 temperature=-10 returns_empty design=2": {
        "altitude_m": 1800,
        "temperature_c": -10,
        "returns_empty": True,
        "design": 2,
    },
    "/refine range=+20% mass=-500g keep=motor,frame drop=motor_out": {
        "scale": {"max_distance_m": 1.2},
        "change": {"mass_kg": -0.5},
        "keep": ["motor", "frame"],
        "drop": ["motor_out"],
    },
    "/refine maximize=speed extreme": {"maximize": "max_speed_mps", "extreme": True},
    "/edit battery_count=+1": {"field": "battery_count", "by": 1},
    "/edit batteries=2": {"field": "battery_count", "value": 2},
    "/edit mass=1600g": {"field": "mass", "value": 1.6},
    "/edit motor=X2216": {"field": "motor", "value": "X2216"},
    '/edit propeller=5"': {"field": "propeller", "value": '5"'},
    '/check propellers=4 battery="4S 5000" batteries=2 dry-mass=900g wheelbase=50cm reserve=30%': {
        "propellers": 4,
        "parts": {"battery": "4S 5000"},
        "battery_count": 2,
        "dry_mass_kg": 0.9,
        "wheelbase_mm": 500,
        "reserve": 0.3,
    },
    "/evaluate hover motor_out altitude=15000": {
        "figures": ["hover_time_s", "motor_out"],
        "altitude_m": 15000,
    },
    "/explain limits range": {"topic": "limits"},
    "/tradeoff hover, cost payload=1": {"between": ["hover_time_s", "cost_usd"], "payload_kg": 1},
    "/fill motors battery": {"redo": ["motor", "battery"]},
    "/compare all": {"all": True},
    "/save table my sweep.csv": {"format": "table", "path": "my sweep.csv"},
    "/save design=2 as a=b.json": {"design": 2, "path": "a=b.json"},
}


@pytest.mark.parametrize(("command", "arguments"), READINGS.items())
def test_a_command_is_read(command, arguments, ask):
    [turn] = ask("--dry-run", command)
    assert turn["calls"] == [{"tool": slash.COMMANDS[command.split()[0][1:]].tool, "arguments": arguments}]


def test_every_tool_figure_and_condition_has_its_words():
    assert TOOLS.keys() <= {command.tool for command in slash.COMMANDS.values()}
    for command in slash.COMMANDS.values():
        assert [call.tool for call in slash.parse_commands(command.example)] == [command.tool]
    for name, figure in FIGURES.items():
        assert slash.parse_commands(f"/generate {figure.word}=1..")[0].arguments == {
            "require": {name: {"min": 1}}
        }
        assert slash.parse_commands(f"/evaluate {name}")[0].arguments == {"figures": [name]}
    for name, condition in CONDITIONS.items():
        assert slash.parse_commands(f"/check {condition.word}=0")[0].arguments == {name: 0}
        assert f"/refine {condition.word}=" in slash.completions("/refine ")


def test_commands_and_edits_can_share_a_turn(ask):
    [turn] = ask("--dry-run", "/edit propeller=11x4.7 battery=3S 5000; /sweep wind\n/save /tmp/a;b.json")
    assert [call["tool"] for call in turn["calls"]] == [*["edit_design"] * 2, "sweep_design", "save_design"]
    assert turn["calls"][-1]["arguments"] == {"path": "/tmp/a;b.json"}


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("/evaluate altitud=3", "Nearest: altitude"),
        ("/generate hover=+20%", "no present hover time"),
        ("/refine payload=+500g", "whole payload"),
        ("/sweep arms", "wind or temperature"),
        ("/explain", "needs one of mass"),
        ("/tradeoff hover", "two figures"),
        ("/bench motor=2216", "needs the propeller and voltage"),
        ("/generate hover=1 hover=2", "twice"),
        ("/undo twice", "takes nothing"),
    ],
)
def test_a_mistake_is_named_in_plain_words(command, words, ask):
    assert words in ask(command)[0]["error"]


WORDS = ["=", " ", " ", ",", ";", "-", "+", "..", "%", '"', "1", "0", "1e999", "nan", "²", "kg", "all", "x2"]
WORDS += ["hover", "design", "count", "motor", "motor_out", "extreme", "payload", "batteries", "keep", "mass"]


@given(
    strategies.sampled_from(list(slash.COMMANDS)),
    strategies.lists(strategies.sampled_from(WORDS), max_size=7),
)
def test_any_text_is_read_or_refused(name, words):
    try:
        assert slash.parse_commands(f"/{name} {''.join(words)}")
    except AgentchatError as error:
        assert "propert" not in str(error)
