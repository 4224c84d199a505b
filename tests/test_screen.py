"""The chat's screen, driven with real keys."""

import asyncio
import json
import shutil
import threading
from pathlib import Path

import pytest
from textual import events
from textual.widgets import OptionList

from agentchat.chat.assistant import Assistant
from agentchat.chat.conversation import Conversation
from agentchat.chat.turn import Turn
from agentchat.chat.store import Store
from agentchat.ui.app import ChatApp
from agentchat.ui.transcript import TURNS_KEPT, Exchange


async def idle(pilot):
    await pilot.pause(0.05)
    async with asyncio.timeout(120):
        while pilot.app.running or pilot.app.worker.status:
            await pilot.pause(0.05)
    await pilot.pause(0.15)


async def say(pilot, message):
    pilot.app.post_message(events.Paste(message))
    await pilot.pause()
    await pilot.press("enter")
    await idle(pilot)


def screen_text(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


@pytest.fixture
def app():
    return ChatApp(Assistant(seed=1))


@pytest.fixture
def resumed(home):
    """On a stored conversation, so that what it shows does not depend on the models."""
    (home / "data").mkdir()
    shutil.copy(
        Path(__file__).parent / "fixtures/conversations_v1.sqlite", home / "data/conversations.sqlite"
    )
    return ChatApp(Assistant(seed=1), resume=True)


async def test_an_example_gives_a_card_whose_tree_opens_and_copies(app):
    async with app.run_test(size=(150, 70)) as pilot:
        await pilot.click("#examples", offset=(3, 1))
        await idle(pilot)
        assert all(
            words in screen_text(app) for words in ("✓ flies", "✓ 150 s", "from above", "AGENT's guess")
        )
        await pilot.press("ctrl+t", "ctrl+y")
        await idle(pilot)
        assert '"node_type": "ConnectedHub' in screen_text(app)
        assert json.loads(app.clipboard) == Store().latest().current.result.design


async def test_a_long_paste_is_one_intact_message(app, hexacopter):
    text = "will this design fly?\n" + json.dumps(hexacopter, indent=2)
    async with app.run_test() as pilot:
        await say(pilot, text.replace("\n", "\r"))
        assert [turn.message for turn in app.conversation.turns] == [text]
        assert app.conversation.current.result.design == hexacopter


async def test_text_is_never_taken_as_markup(app):
    async with app.run_test(size=(120, 40)) as pilot:
        await say(pilot, "/lookup [/] [b + [/ \x1b[2J")
        assert screen_text(app).count("[/] [b + [/ \\x1b[2J") == 3
        await pilot.press("ctrl+o")
        assert "[/] [b + [/" in screen_text(app)


async def test_the_screen_answers_and_cancels_while_a_model_is_busy(app, monkeypatch):
    loading, release = threading.Event(), threading.Event()
    monkeypatch.setattr(app.assistant, "warm_up_steps", lambda: [lambda _: (loading.set(), release.wait())])
    async with app.run_test() as pilot:
        await asyncio.to_thread(loading.wait)
        await pilot.press(*"/generate", "enter", *"next", "enter")
        assert app.running and app.prompt.text == "next"
        await pilot.press("escape")
        release.set()
        await idle(pilot)
        assert not app.conversation.turns and not app.query(Exchange) and not Store().search()


async def test_history_completion_and_the_palette(app):
    async with app.run_test() as pilot:
        await say(pilot, "/help")
        await pilot.press(*"/sw", "tab", "b", "tab")
        assert app.prompt.text == "/sweep battery"
        await pilot.press("up")
        assert app.prompt.text == "/help"
        await pilot.press("down", "ctrl+j", "x")
        assert app.prompt.text == "/sweep battery\nx"
        await pilot.press("ctrl+p", *"/compare")
        await pilot.pause(0.5)
        await pilot.press("enter")
        await idle(pilot)
        assert app.prompt.text == "/compare "


async def test_a_file_is_replaced_only_after_a_yes(resumed, write):
    path = write("mine")
    async with resumed.run_test() as pilot:
        for answer, is_kept in (("no", True), ("yes", False)):
            await say(pilot, f"/save {path}")
            await say(pilot, answer)
            assert (path.read_text() == "mine") == is_kept


async def test_the_side_panel_selects_and_the_list_reopens(resumed):
    async with resumed.run_test(size=(130, 40)) as pilot:
        await idle(pilot)
        await pilot.click("#designs", offset=(2, 0))
        await idle(pilot)
        assert resumed.conversation.current.number == 1
        await pilot.press("ctrl+n")
        assert resumed.query_one("#designs", OptionList).option_count == 0
        await pilot.press("ctrl+o", *"longest", "enter")
        await idle(pilot)
        assert len(resumed.conversation.turns) == len(resumed.query(Exchange)) == 5


async def test_a_long_conversation_keeps_few_turns_on_the_screen():
    Store().save(Conversation([Turn(f"message {number}", reply="noted") for number in range(500)]))
    app = ChatApp(Assistant(), resume=True)
    async with app.run_test() as pilot:
        await idle(pilot)
        for _ in range(3):
            app.query_one("#earlier").press()
            await idle(pilot)
        assert len(app.query(Exchange)) > TURNS_KEPT + 1
        await say(pilot, "what can you do?")
        assert len(app.query(Exchange)) + app.transcript.hidden_turns == 501
        assert len(app.query(Exchange)) == TURNS_KEPT + 1 and "I design" in screen_text(app)


def then(*keys, home=False):
    async def steps(pilot):
        await idle(pilot)
        await pilot.press(*keys)
        if home:
            pilot.app.transcript.scroll_home(animate=False)
        await idle(pilot)

    return steps


def test_snapshot_of_the_empty_screen(app, snap_compare):
    assert snap_compare(app, terminal_size=(80, 24), run_before=then())


def test_snapshot_of_help_in_the_light_theme(app, snap_compare):
    assert snap_compare(app, terminal_size=(80, 24), run_before=then("f2", "f1"))


def test_snapshot_of_a_card_in_a_large_window(resumed, snap_compare):
    assert snap_compare(resumed, terminal_size=(150, 44), run_before=then(home=True))


def test_snapshot_of_a_comparison_without_colour(resumed, snap_compare, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    assert snap_compare(ChatApp(Assistant(), resume=True), terminal_size=(80, 24), run_before=then())
