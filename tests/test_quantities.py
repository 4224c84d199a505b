import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentchat import AgentchatError
from agentchat.parts.catalogue import aircraftverse_catalogue
from agentchat.parts.lookup import search
from agentchat.reader.quantities import NAMES, parse_bound, parse_quantity
from agentchat.reader.scanning import find_quantities


@pytest.mark.parametrize(
    ("text", "name", "value"),
    [
        ("500 g", "mass_kg", 0.5),
        ("0,5 kg", "mass_kg", 0.5),
        ("a kilo and a half", "mass_kg", 1.5),
        ("5 lb 8 oz", "mass_kg", 2.494758035),
        ("20 m", "max_distance_m", 20),
        ("1,500 m", "max_distance_m", 1500),
        ("20 min", "hover_time_s", 1200),
        ("2m30s", "hover_time_s", 150),
        ("a minute and a half", "hover_time_s", 90),
        ("half an hour", "hover_time_s", 1800),
        ("two hundred and fifty", "hover_time_s", 250),
        ("72 km/h", "max_speed_mps", 20),
        ("1.2 m", "span_mm", 1200),
        ("-100 m", "altitude_m", -100),
        ("65 kmph", "max_speed_mps", 65 / 3.6),
        ("1:30 hour", "hover_time_s", 5400),
        ("1h30", "hover_time_s", 5400),
        ("12:30", "hover_time_s", 750),
        ("1.500 g", "payload_kg", 1.5),
        ("1.500 kg", "payload_kg", 1.5),
        ("1.800 m", "altitude_m", 1800),
        ("1.800 m", "wing_span", 1800),
        ("35 degrees C", "temperature_c", 35),
        ("-10", "temperature_c", -10),
        ("5°F", "temperature_c", -15),
        ("95 degrees", "temperature_c", 35),
        ("20 knots", "wind_mps", 10.28889),
        ("20%", "reserve", 0.2),
        ("$1.5k", "cost_usd", 1500),
        ("300 bucks", "cost_usd", 300),
        ("1.2 kW", "hover_power_w", 1200),
        ("25 A", "hover_current_a", 25),
        ("2.2:1", "thrust_to_weight", 2.2),
        ("14.8V", "voltage_v", 14.8),
    ],
)
def test_units_are_converted(text, name, value):
    assert parse_quantity(text, name) == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "bound"),
    [
        ("150", {"target": 150}),
        ("150..", {"min": 150}),
        ("..3min", {"max": 180}),
        ("2..3min", {"min": 120, "max": 180}),
    ],
)
def test_ranges(text, bound):
    assert parse_bound(text, "hover_time_s") == bound


@pytest.mark.parametrize(
    "text", ["20 m", "-5", "1e999", "nan", "", "200..100", "..", "3 bananas", "600 W", "$500", "35 C"]
)
def test_what_is_not_a_time_is_refused(text):
    with pytest.raises(AgentchatError):
        parse_bound(text, "hover_time_s")


PIECES = [
    "1",
    "0",
    "250",
    ",",
    ".",
    " ",
    "-",
    "/",
    "e",
    "m",
    "kg",
    "min",
    "s",
    "%",
    "½",
    "half",
    "a",
    "x",
    ":",
    "٣",
    "İ",
]


@given(
    st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=30),
    st.sampled_from(list(NAMES)),
)
def test_any_text_gives_a_finite_value_or_a_message(text, name):
    found = find_quantities(text)
    assert all(first.end <= second.start for first, second in zip(found, found[1:], strict=False))
    try:
        assert math.isfinite(parse_quantity(text, name))
    except AgentchatError as error:
        assert "_" in text or "_" not in str(error)  # No name from a schema.


@pytest.mark.parametrize(
    ("words", "kind", "name"),
    [
        ("18x8", "propeller", "apc_propellers_18x8"),
        ("AT3530", "motor", "t_motor_AT3530KV580"),
        ("TurnigyGraphene 3000 mAh 4S", "battery", "TurnigyGraphene3000mAh4S75C"),
        ("motors under 20 g", "motor", "t_motor_MT13063100KV"),
        ("batteries are over 35,000 mAh", "battery", "Tattu10C40000mAh6S1PHV"),
    ],
)
def test_parts_are_found_by_a_users_words(words, kind, name):
    assert search(aircraftverse_catalogue(), words) == {kind: [aircraftverse_catalogue().of(kind)[name]]}
