import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import agentchat
from agentchat import AgentchatError
from agentchat.parts.catalogue import aircraftverse_catalogue, aircraftverse_in_real_air, real_catalogue
from agentchat.parts.estimates import assumptions, part_from_json, part_to_json
from agentchat.parts.lookup import find_parts, resolve, search
from agentchat.parts.typical import build_parts, stated_part

REAL, SIMULATOR = real_catalogue(), aircraftverse_catalogue()


@pytest.mark.parametrize(
    ("kind", "words", "values"),
    [
        ("motor", "2216 920KV", {"stator": "2216", "kv_rpm_per_v": 920, "source": "standard"}),
        ("motor", "2212-920kv", {"stator": "2212", "kv_rpm_per_v": 920}),
        ("motor", "2205-2300kv", {"stator": "2205", "kv_rpm_per_v": 2300}),
        ("motor", "2216 KV 925", {"stator": "2216", "kv_rpm_per_v": 925, "source": "described"}),
        ("motor", "2806.5 1300kv", {"stator": "2806.5", "kv_rpm_per_v": 1300}),
        ("motor", "Tarot 4114 320kv 148 g", {"label": "Tarot 4114 320kv 148 g", "mass_kg": 0.148}),
        ("motor", "MN501-S 240KV", {"stator": "5010", "kv_rpm_per_v": 240}),
        ("motor", "2216 kv 1100", {"stator": "2216", "kv_rpm_per_v": 1100}),
        ("motor", "1750 kv 2207", {"stator": "2207", "kv_rpm_per_v": 1750}),
        ("motor", "NTM 28-30 1000kv", {"stator": "2830", "mass_kg": 0.0555}),
        ("motor", "D2826 2200KV", {"stator": "2212"}),
        ("motor", "X2826 550KV", {"stator": "2826"}),
        ("propeller", "10-4.5", {"diameter_mm": 254, "pitch_mm": 114.3}),
        ("propeller", "3411", {"diameter_mm": 863.6, "pitch_mm": 279.4}),
        ("propeller", "3016", {"diameter_mm": 76.2}),
        ("propeller", "8331", {"diameter_mm": 210.82}),
        ("battery", "6S1P Sony VTC6", {"capacity_mah": 3000, "chemistry": "li-ion"}),
        ("motor", "dt750", {"kv_rpm_per_v": 750}),
        ("motor", "T-Motor MN5006 450KV", {"name": "t_motor_AntigravityMN5006KV450"}),
        ("motor", "KDE4215XF-465", {"name": "kde_direct_KDE4215XF_465"}),
        ("propeller", "1045", {"diameter_mm": 254, "pitch_mm": 114.3, "blades": 2}),
        ("propeller", "9450", {"diameter_mm": 238.76, "pitch_mm": 127}),
        ("propeller", "2055", {"diameter_mm": 508, "pitch_mm": 139.7}),
        ("propeller", "Gemfan 51466", {"diameter_mm": 129.54, "pitch_mm": 118.364, "blades": 3}),
        ("propeller", "5x4.3x3", {"diameter_mm": 127, "pitch_mm": 109.22, "blades": 3}),
        ("propeller", "5045 two-blade", {"pitch_mm": 114.3, "blades": 2}),
        ("propeller", '15" carbon', {"diameter_mm": 381, "pitch_mm": 127}),
        ("propeller", "31mm", {"diameter_mm": 31}),
        ("propeller", "APC 10 x 4,5 MR", {"name": "apc_propellers_10x4_5MR"}),
        ("battery", "11.1V 5500mAh", {"cells": 3, "capacity_mah": 5500, "chemistry": "lipo"}),
        ("battery", "22.8V 5700mAh", {"cells": 6, "chemistry": "lihv", "voltage_v": 22.8}),
        ("battery", "4S 5000mAh 50-100C", {"discharge_rating_c": 50}),
        ("battery", "17.4v 4s 3000mah", {"chemistry": "lihv"}),
        ("battery", "24V 10Ah", {"cells": 6, "capacity_mah": 10_000}),
        ("battery", "12S 22000", {"cells": 12, "capacity_mah": 22_000}),
        ("battery", "6S 4,000mAh 120C", {"capacity_mah": 4000, "discharge_rating_c": 120}),
        ("battery", "6S2P P42A", {"cells": 6, "capacity_mah": 8400, "chemistry": "li-ion"}),
        ("battery", "6S2P Li-ion 10 Ah", {"capacity_mah": 10_000, "chemistry": "li-ion"}),
        ("battery", "4S2P Molicel P42A 8400 mAh 580 g", {"cells": 4, "mass_kg": 0.58}),
        ("battery", "80 Wh 4S", {"energy_wh": 80}),
    ],
)
def test_every_stated_number_is_honoured(kind, words, values):
    for part in (resolve(REAL, kind, words)[0], stated_part(REAL, kind, words)):
        assert {name: getattr(part, name) for name in values} == pytest.approx(values, rel=1e-4)


@pytest.mark.parametrize(
    ("kind", "words", "complaint"),
    [
        ("motor", "???", "No known motor"),
        ("motor", "Antigravty", "Nearest: T-Motor Antigravity"),
        ("battery", "zzz", r'"zzz"\.$'),
        ("motor", "2216 0KV", "not possible"),
        ("motor", "920KV 1000KV", "two values"),
        ("propeller", "500 inch", "not possible"),
        ("battery", "4S 22.2V 5000mAh", "do not give 22.2 V"),
        ("battery", "6S 5000mAh 50 g", "Wh/kg"),
        ("battery", "6S 5000mAh under 200 g", "No known battery"),
        ("battery", "LiFePO4 4S 5000mAh", "LiPo, LiHV and Li-ion"),
        ("battery", "2x 4S 5000mAh", "several packs"),
        ("battery", "4S " * 100, "200 characters"),
    ],
)
def test_words_that_fit_no_real_part_are_refused(kind, words, complaint):
    with pytest.raises(AgentchatError, match=complaint):
        resolve(REAL, kind, words)


def test_nearest_is_by_the_numbers():
    with pytest.raises(AgentchatError, match="Nearest: Turnigy Graphene 5000mAh 4S"):
        resolve(SIMULATOR, "battery", "4S 5200mAh")
    with pytest.raises(AgentchatError, match=r"Nearest: APC 4\.1x"):
        resolve(SIMULATOR, "propeller", "3 inch")


def test_makers_and_ranges_find_all_their_parts():
    assert len(find_parts(REAL, "motor", "KDE")) == 27
    assert {part.source for part in find_parts(REAL, "propeller", "APC")} == {"named"}
    assert {part.kv_rpm_per_v for part in find_parts(REAL, "motor", "1400-1600 KV")} == {1400, 1450, 1500}
    assert list(search(REAL, "4S")) == ["battery"]


def test_no_label_misleads_and_the_simulator_keeps_its_numbers():
    crossed = SIMULATOR.motors["t_motor_AntigravityMN2806KV401"]
    assert (crossed.kv_rpm_per_v, crossed.label) == (650, "T-Motor Antigravity MN2806 KV650")
    assert REAL.twin(crossed).name == "t_motor_AntigravityMN2806KV650"
    assert aircraftverse_in_real_air().motors[crossed.name].kv_rpm_per_v == 650
    assert SIMULATOR.motors["kde_direct_KDE13218XF_105"].kt_nm_per_a == 0.124
    for motor in REAL.motors.values():
        assert motor.kt_nm_per_a * motor.kv_rpm_per_v == pytest.approx(60 / math.tau, rel=0.02)
    for catalogue in (REAL, SIMULATOR):
        assert len({(part.kind, part.label) for part in catalogue}) == len(list(catalogue))
        assert all(f"{pack.capacity_mah:.0f}mAh" in pack.label for pack in catalogue.batteries.values())
        assert all(resolve(catalogue, part.kind, part.label) == (part,) for part in catalogue)


def test_standard_sizes_are_not_too_good_and_survive_saving():
    for part in (part for part in REAL if part.source == "standard"):
        assert part_from_json(part.kind, json.loads(json.dumps(part_to_json(part)))) == part
        if part.kind == "battery":
            assert 95 < part.energy_wh / part.mass_kg <= (220 if part.chemistry == "li-ion" else 206)


def test_what_a_build_leaves_out_is_chosen_and_said():
    motor, propeller, battery = build_parts(REAL, {"propeller": "10 inch", "battery": "5000mAh"}, 4, 1.5)
    assert 600 < motor.kv_rpm_per_v < 1100 and 0.04 < motor.mass_kg < 0.1
    assert (propeller.diameter_mm, battery.capacity_mah, battery.cells) == (254, 5000, 4)
    said = " ".join(assumptions(motor) + assumptions(propeller) + assumptions(battery))
    assert "motor's KV" in said and "pitch" in said and "cell count" in said and "capacity" not in said


PIECES = (
    "2216 920 kv KV 0 00 4S 0S 6S2P 99P P42A mAh Ah Wh V x 10 4.5 inch mm g under lipo li-ion - 1045 9e9 $"
)


@settings(max_examples=300)
@given(st.sampled_from(["motor", "propeller", "battery"]), st.lists(st.sampled_from([*PIECES.split(), " "])))
def test_any_words_give_a_part_or_a_plain_error(kind, pieces):
    try:
        parts = build_parts(REAL, {kind: "".join(pieces)}, 4, 2.0)
    except AgentchatError:
        return
    for part in parts:
        assert part_from_json(part.kind, part_to_json(part)).columns() == part.columns()


SHEET = "name,kv_rpm_per_v,stator,mass_kg\nMy 0802,19000,802,0.002\nHolybro [b]2216,920,2216,0.064\n"


@pytest.mark.parametrize(
    "content",
    [
        SHEET,
        SHEET + "Total,19920,,0.066\n",
        SHEET.replace("\n", "\r\n").encode("utf-8-sig"),
        SHEET.replace(",", "\t").encode("utf-16"),
        ("Motoren für 2025;;;\n;;;\n" + SHEET.replace(",", ";").replace(".", ",") + ";;;\n").encode("cp1252"),
        'Name,KV,Stator,Mass (g),Notes\nMy 0802,"19,000",0802,2 g,\nHolybro [b]2216,920KV,2216,64,spare\n',
    ],
)
def test_a_sheet_is_read_as_spreadsheets_save_it(content, run, write):
    assert run("parts", "add", write(content, "motors.csv")).status == 0
    stored = [(p["name"], p["kv_rpm_per_v"], p["stator"], p["mass_kg"]) for p in agentchat.parts.list()]
    assert stored == [("My 0802", 19_000, "0802", 0.002), ("Holybro [b]2216", 920, "2216", 0.064)]
    assert "Holybro [b]2216" in run("parts", "list").out


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (SHEET + "Bad,-5,2216,0.06\n", "row 4, column kv_rpm_per_v"),
        (SHEET + "Heavy,900,2216,64\n", "row 4, column mass_kg"),
        (SHEET + "Odd,nan,,\n", "row 4, column kv_rpm_per_v"),
        (SHEET + "My 0802,22000,0802,\n", "row 4, column name"),
        (SHEET + "Comma,900,2216,0,06\n", "row 4: it has more cells"),
        ("Packs\ncells,capacity_mah,chemistry\n4,5000,lipo\n4,5000,lead\n", "row 4, column chemistry"),
        ("cells,capacity_mah\n4.5,5000\n", "row 2, column cells"),
        ("diameter_mm\n10\n", "row 2, column diameter_mm"),
        ('cells,capacity_mah,price_usd\n12,22000,"1,250"\n', "could be 1.25 or 1250"),
        ("cells,capacity_mah\n", "no parts"),
        (b"PK\x03\x04\x00\xff", "not a CSV file"),
    ],
)
def test_a_bad_sheet_is_refused_by_row_and_column_and_nothing_is_stored(content, complaint, run, write):
    outcome = run("parts", "add", write(content, "parts.csv"))
    assert outcome.status == 2 and complaint in outcome.err
    assert agentchat.parts.list() == []


def test_own_parts_come_first_and_can_be_replaced_and_removed(run, write):
    agentchat.parts.add(write(SHEET, "motors.csv"))
    assert [part["source"] for part in agentchat.parts.list("2216 920KV")] == ["own", "standard"]
    before = agentchat.bench("holybro [b]2216", "1045", 14.8)
    outcome = run("parts", "add", write("name,kv_rpm_per_v,colour\nHolybro [b]2216,800,red\n", "new.csv"))
    assert "replaced" in outcome.err and "colour" in outcome.err
    assert agentchat.bench("holybro [b]2216", "1045", 14.8)[-1]["rpm"] < before[-1]["rpm"]
    assert run("parts", "remove", "my 0802").status == 0
    assert run("parts", "remove", "2216 920KV").status == 2
    assert [part["name"] for part in run("parts", "list", "--json").lines] == ["Holybro [b]2216"]


@pytest.mark.parametrize("content", ["{", '{"format_version": 2}', "[]"])
def test_a_store_that_cannot_be_read_is_left_alone(content, run, write, home):
    store = home / "data" / "parts.json"
    store.parent.mkdir()
    store.write_text(content)
    outcome = run("parts", "add", write(SHEET, "motors.csv"))
    assert outcome.status == 2 and str(store) in outcome.err and store.read_text() == content
