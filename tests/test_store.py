"""Saved conversations."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from agentchat import AgentchatError
from agentchat.chat.assistant import Assistant
from agentchat.chat.conversation import Conversation
from agentchat.chat.store import Store
from agentchat.chat.turn import Turn
from agentchat.design.figures import FIGURES

VERSION_1 = Path(__file__).parent / "fixtures/conversations_v1.sqlite"


@pytest.fixture
def database(home):
    (home / "data").mkdir()
    return Path(shutil.copy(VERSION_1, home / "data/conversations.sqlite"))


def test_a_conversation_of_format_1_opens_whole_and_carries_on(database, ask):
    conversation = Store().latest()
    assert [turn.calls[0].tool for turn in conversation.turns] == [
        "generate_design",
        "edit_design",
        "sweep_design",
        "compare_designs",
    ]
    assert conversation.turns[2].steps[0].plots and conversation.designs[1].changed
    assert [design.origin for design in conversation.designs] == ["new", "edited"]
    assert conversation.current.request.describe() == ["hover time 150 s", "propellers 6"]
    [turn] = ask("--resume", "/undo")
    assert turn["results"][0]["design"] == conversation.designs[0].result.design
    assert len(Store().latest().turns) == 5
    with closing(sqlite3.connect(database)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (2,)


def test_a_stored_design_that_lacks_a_figure_is_evaluated_again(database, ask):
    design = Store().latest().designs[1]
    assert "cost_usd" not in design.recorded.scores and "result" not in vars(design)
    compared, option = ask("--resume", "/compare 1 2", "/generate count=1")
    assert compared["results"][1]["scores"].keys() == FIGURES.keys()
    assert compared["results"][1]["faults"] == ["it has 2 interferences"]
    assert option["results"][0]["world"] == "aircraftverse"


def test_a_conversation_comes_back_as_it_was_left(tree_file):
    conversation, assistant = Conversation(), Assistant(seed=1)
    check = "/check propellers=4 motor=2217 930KV propeller=1045 battery=4S 5100mAh"
    for message in (
        str(tree_file),
        f"{check}; /sweep wind; /world real; /units imperial",
        "/evaluate wind=3",
    ):
        conversation.add(assistant.respond(conversation, message))
    Store().save(conversation)
    assert vars(Store().latest()) == vars(conversation)


def test_two_chats_on_one_conversation_both_keep_their_turns(database):
    chats = [Store().latest(), Store().latest()]
    for number, chat in enumerate(chats):
        chat.add(Turn(f"from chat {number}"))
        Store().save(chat)
    for number in range(2):
        [found] = Store().search(f"FROM CHAT {number}")
        assert found.turns == 5


def test_a_kill_in_mid_turn_loses_no_finished_turn():
    command = [sys.executable, "-m", "agentchat", "ask", "--json", "/help", "/generate count=10"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.kill()
    assert [turn.message for turn in Store().latest().turns] == ["/help"]


def test_search_takes_text_as_text():
    for message in ("100% '); DROP TABLE turns; --", "plain"):
        Store().save(Conversation([Turn(message)]))
    assert [found.title for found in Store().search("% ');")] == ["100% '); DROP TABLE turns; --"]


def make_newer(database):
    with closing(sqlite3.connect(database)) as db:
        db.execute("PRAGMA user_version = 99")


@pytest.mark.parametrize(
    ("damage", "words"),
    [(lambda path: path.write_bytes(b"not a database" * 99), "damaged"), (make_newer, "newer agentchat")],
)
def test_a_database_that_cannot_be_used_is_left_alone_and_the_chat_goes_on(damage, words, database, run):
    damage(database)
    before = database.read_bytes()
    outcome = run("ask", "/help")
    assert "I design" in outcome.out and "not saved" in outcome.err and words in outcome.err
    assert database.read_bytes() == before


def test_a_full_disk_loses_no_stored_turn_and_the_next_save_catches_up(database, nearly_full_disk):
    conversation = Store().latest()
    conversation.add(Turn("long " * 20_000))
    with nearly_full_disk(), pytest.raises(AgentchatError, match="Cannot use"):
        Store().save(conversation)
    assert len(Store().latest().turns) == 4
    Store().save(conversation)
    assert len(Store().latest().turns) == 5


def test_a_home_that_cannot_be_written_is_named(write, monkeypatch, run):
    monkeypatch.setenv("AGENTCHAT_HOME", str(write("a file", "in_the_way")))
    outcome = run("ask", "--json", "/help", "hello")
    assert "Cannot use the conversations" in outcome.err and "AGENTCHAT_HOME" in outcome.lines[1]["error"]
