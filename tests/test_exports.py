"""The files that `agentchat export` writes."""

import csv
import io
import json
import re
from html.parser import HTMLParser

import numpy as np
import pytest

import agentchat
from agentchat.exports import table_csv
from agentchat.exports.mesh import TRIANGLE

QUAD = {"motor": "2216 920KV", "propeller": "1045", "battery": "4S 5000mAh"}
BUILDS = {
    "weighed quad": {"propellers": 4, "parts": QUAD, "mass_kg": 1.5, "payload_kg": 0.2},
    "X8": {"propellers": 8, "layout": "coaxial", "parts": QUAD, "payload_kg": 1, "wind_mps": 5},
    "quadplane": {"propellers": 5, "layout": "quadplane", "parts": QUAD},
    "too heavy": {"propellers": 4, "parts": QUAD, "payload_kg": 20},
    "too weak": {"propellers": 4, "parts": QUAD | {"propeller": "3x2"}},
}
SECTIONS = ["Requirements and results", "Three views", "Mass breakdown", "Rotors in a hover"]
SECTIONS += ["Performance", "Parts list", "What was assumed"]


class Page(HTMLParser):
    def __init__(self, data):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(data.decode())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data + " "


def rows_of(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


@pytest.fixture
def exported(run, write, tmp_path):
    def export(tree, suffix, *options):
        out = tmp_path / f"out.{suffix}"
        assert run("export", write(tree), out, "--overwrite", *options).status == 0
        return out.read_bytes()

    return export


@pytest.fixture(params=[*BUILDS, "simulator"])
def result(request, hexacopter):
    if request.param == "simulator":
        return agentchat.evaluate(hexacopter)
    return agentchat.check(**BUILDS[request.param])


def test_a_report_is_whole_and_needs_nothing_else(exported, result):
    data = exported(result.design, "html")
    page = Page(data)
    for words in (*SECTIONS, *result.warnings, *result.reasons, "not a flight test"):
        assert words in page.text
    assert result.verdict.capitalize() in page.text and result.parts["motor"]["name"] in page.text
    assert f"wheelbase {result.scores['wheelbase_mm']:,.0f} mm" in page.text
    assert ("Power against airspeed" in page.text) == ("rpm" in page.text.split()) == result.flies
    assert ("Hover time against payload" in page.text) == (result.scores["max_payload_kg"] > 0)
    assert ("real air" in page.text) == (result.world == "aircraftverse")
    assert not {"script", "link", "img"} & {*page.tags} and not {"src", "href"} & {*dict(page.attributes)}
    assert not re.search(rb"https?:|\b(nan|inf|None)\b", data)


def test_a_parts_list_adds_up_to_the_aircraft_and_its_cost(exported, result):
    rows = rows_of(exported(result.design, "csv"))
    assert list(rows[0])[:5] == ["kind", "part", "quantity", "unit_mass_kg", "total_mass_kg"]
    mass_kg, cost_usd = (
        sum(float(row[name]) for row in rows) for name in ("total_mass_kg", "total_price_usd")
    )
    assert mass_kg == pytest.approx(result.scores["mass_kg"] - result.payload_kg, abs=1e-3)
    assert cost_usd == pytest.approx(result.scores["cost_usd"], abs=0.2)
    assert sum(int(row["quantity"]) for row in rows if row["kind"] == "motor") == result.scores["propellers"]


def test_a_mesh_is_in_millimetres_with_z_down_and_faces_outwards(exported, result):
    corners = np.frombuffer(exported(result.design, "stl"), TRIANGLE, offset=84)["corners"].astype(float)
    points = corners.reshape(-1, 3)
    turns = np.linspace(0, np.pi, 90)
    span_mm = np.ptp(points[:, :2] @ [np.cos(turns), np.sin(turns)], axis=0).max()
    assert span_mm == pytest.approx(result.scores["span_mm"], rel=0.01)
    assert np.linalg.det(corners).sum() > 0  # six times its volume
    if result.world == "real" and not result.scores["wings"]:
        assert points[:, 2].max() > -points[:, 2].min()  # the landing gear


def test_a_tree_carries_its_parts_and_the_conditions_that_it_was_exported_in(exported):
    motor = {"name": "mine", "kv_rpm_per_v": 905, "mass_kg": 0.071}
    tree = agentchat.check(propellers=4, parts=QUAD | {"motor": motor}).design
    saved = json.loads(exported(tree, "json", "--payload", "300g", "--wind", 4))
    assert saved["parts"]["motor"]["mine"]["mass_kg"] == 0.071
    assert agentchat.evaluate(saved).scores == agentchat.evaluate(tree, payload_kg=0.3, wind_mps=4).scores


def test_a_report_from_the_chat_sets_requirements_against_results(ask, tmp_path):
    ask("/generate hover=10min.. propellers=4", f"/edit battery_count=2 ; /save {tmp_path}/r.html")
    text = " ".join(Page((tmp_path / "r.html").read_bytes()).text.split())
    assert "propellers 4 4 ✓ yes" in text and "hover time at least 10 min" in text


def test_names_stay_text(exported):
    name = '=1+1<script>alert("x")</script>{{7*7}}'
    tree = agentchat.check(propellers=4, parts=QUAD | {"motor": {"name": name, "kv_rpm_per_v": 920}}).design
    tree["name"] = f"</title>{name}"
    page = Page(exported(tree, "html"))
    assert "script" not in page.tags and page.text.count(name) >= 3
    assert rows_of(exported(tree, "csv"))[0]["part"] == f"'{name}"


def test_a_table_s_numbers_stay_numbers_and_its_formulas_do_not_run():
    cells = ["=A1", " +A1", "-2+3", "@SUM(A1)", "\tx", "-20", -0.5, 'a "b", c', "20 °C"]
    read = [row["cell"] for row in rows_of(table_csv(["cell"], [[cell] for cell in cells]))]
    assert read == ["'=A1", "' +A1", "'-2+3", "'@SUM(A1)", "'\tx", "-20", "-0.5", 'a "b", c', "20 °C"]
