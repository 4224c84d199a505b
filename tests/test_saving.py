"""Saving from a conversation: the right content, in the place meant, and never over a file without a yes."""

import csv
import json
import struct
from pathlib import Path

import pytest

from agentchat.calls import Call
from agentchat.chat.assistant import Assistant
from agentchat.chat.conversation import Conversation
from agentchat.progress import Cancelled


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


def converse(assistant, tree, *messages):
    conversation = Conversation()
    for message in (json.dumps(tree), *messages):
        conversation.add(assistant.respond(conversation, message))
    return conversation.turns[1:]


def test_each_format_holds_the_design(hexacopter, tree_file, ask):
    [turn] = ask("/evaluate; /save a.json; /save a.stl; /save a.csv; /save html", design=tree_file)
    assert turn["saved"] == ["a.json", "a.stl", "a.csv", "design_1.html"]
    assert json.loads(Path("a.json").read_text()) == hexacopter
    mesh = Path("a.stl").read_bytes()
    assert len(mesh) == 84 + 50 * struct.unpack("<I", mesh[80:84])[0] > 10_000
    mass_kg = sum(
        float(row["total_mass_kg"]) for row in csv.DictReader(Path("a.csv").read_text().splitlines())
    )
    assert mass_kg == pytest.approx(turn["results"][0]["scores"]["mass_kg"], abs=1e-3)
    assert "<svg" in Path("design_1.html").read_text(encoding="utf-8")


def test_the_latest_table_is_saved_as_bare_numbers(tree_file, ask):
    refused, shown, *_ = ask(
        "/save table", "/evaluate", "/units imperial", "/sweep payload", "/save table t.csv", design=tree_file
    )
    assert "no table" in refused["error"]
    first = next(csv.DictReader(Path("t.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert float(first["payload (kg)"]) == 0
    assert float(first["hover time (s)"]) == pytest.approx(
        shown["results"][0]["scores"]["hover_time_s"], rel=1e-5
    )


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("my drone.json", "my drone.json"),
        ("out2/", "out2/design_1.json"),
        ("~/e.json", "home/e.json"),
        ("$HOME/e", "home/e.json"),
        ("quad_v1.2", "quad_v1.2.json"),
    ],
)
def test_the_file_is_the_one_meant(typed, meant, folder, tree_file, ask, monkeypatch):
    monkeypatch.setenv("HOME", str(folder / "home"))
    ask(f"/save {typed}", design=tree_file)
    assert [path for path in folder.rglob("*") if path.is_file()] == [folder / meant]


@pytest.mark.parametrize(
    ("typed", "words"),
    [("$NOT_SET/e.json", "NOT_SET is not set"), ("a.step", "can't write .step"), ("stl a.json", "Which")],
)
def test_a_doubtful_place_or_format_writes_nothing(typed, words, folder, tree_file, ask):
    assert words in ask(f"/save {typed}", design=tree_file)[0]["error"] and not any(folder.iterdir())


@pytest.mark.parametrize(
    "message", ["/save a.json as b.json", "/save a.json b.json", "save a.json as b.json"]
)
def test_saving_one_file_as_another_writes_that_file(message, hexacopter, tree_file, ask):
    Path("a.json").write_text(json.dumps(hexacopter | {"name": "the other"}))
    ask("/evaluate", message, design=tree_file)
    assert json.loads(Path("b.json").read_text())["name"] == "the other"


def test_an_earlier_design_is_saved_by_its_number(hexacopter, tree_file, ask):
    ask("/edit arm_length=+5cm; /save design=1 one.json", design=tree_file)
    assert json.loads(Path("one.json").read_text()) == hexacopter


def test_a_script_never_replaces_a_file(tree_file, ask):
    Path("design_1.json").write_text("mine")
    refused, unnamed = ask("/save design_1.json", "/save", design=tree_file)
    assert "already exists" in refused["error"] and unnamed["saved"] == ["design_1_2.json"]
    assert Path("design_1.json").read_text() == "mine"


def test_a_file_is_replaced_after_a_yes_and_the_later_steps_wait(hexacopter):
    Path("a.json").write_text("mine")
    asked, declined = converse(Assistant(), hexacopter, "/save a.json; /save b.json", "no")
    assert asked.needs_answer and "b.json" in declined.note
    assert Path("a.json").read_text() == "mine" and not Path("b.json").exists()
    converse(Assistant(), hexacopter, "/save a.json; /save b.json", "yes")
    assert json.loads(Path("a.json").read_text()) == json.loads(Path("b.json").read_text()) == hexacopter


@pytest.mark.parametrize("path", ["../out.json", "link/out.json", "link/", "~/out.json"])
def test_saving_can_be_confined_to_a_folder(path, hexacopter, folder, monkeypatch):
    monkeypatch.setenv("HOME", str(folder.parent))
    Path("link").symlink_to(folder.parent)
    assistant = Assistant(can_ask=False, folder=folder)
    calls = [Call("save_design", {"path": "in/a.json"}), Call("save_design", {"path": path})]
    turn = assistant.run(Conversation(), calls, [hexacopter])
    assert "only under" in turn.error and list(folder.parent.glob("*.json")) == []
    assert json.loads((folder / "in/a.json").read_text()) == hexacopter


def test_cancelling_a_later_step_leaves_no_file(hexacopter, folder):
    def cancel_the_sweep(label, fraction):
        if "battery" in label:
            raise Cancelled

    with pytest.raises(Cancelled):
        Assistant().respond(Conversation(), "/save new/a.json; /sweep battery", cancel_the_sweep, hexacopter)
    assert not any(folder.iterdir())


def test_a_full_disk_leaves_no_stump_and_stops_the_later_steps(tree_file, ask, folder, nearly_full_disk):
    ask("/evaluate", design=tree_file)
    with nearly_full_disk():
        [turn] = ask("/save big.stl; /edit arm_length=+5cm", design=tree_file)
    assert "Cannot write" in turn["error"] and "did not run edit_design" in turn["reply"]
    assert not turn["results"] and not turn["saved"] and not any(folder.iterdir())
