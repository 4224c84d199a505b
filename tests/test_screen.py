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
from agentchat.chat.store import Store
from agentchat.chat.turn import Design, Plot, Step, Table, Turn
from agentchat.design.conditions import Conditions
from agentchat.design.figures import FIGURES
from agentchat.designer.bounds import Bound
from agentchat.designer.request import Request
from agentchat.flight.result import Result
from agentchat.parts.catalogue import real_catalogue
from agentchat.ui.app import ChatApp
from agentchat.ui.transcript import TURNS_KEPT, Exchange
from agentchat.ui.welcome import EXAMPLES
from agentchat.worlds.real.trees import star_tree

SMALL = (80, 24)
BAD_BUILD = (
    "/check propellers=8 layout=coaxial motor=2216 920KV propeller=1245 battery=6S 5000mAh wheelbase=420"
)


async def idle(pilot):
    await pilot.pause(0.1)
    async with asyncio.timeout(120):
        while pilot.app.running or pilot.app.worker.status:
            await pilot.pause(0.1)
    for _ in range(4):  # a pass each to mount, lay out and scroll, however slow the machine
        await pilot.pause(0.04)


async def say(pilot, message):
    pilot.app.post_message(events.Paste(message))
    await pilot.pause()
    await pilot.press("enter")
    await idle(pilot)


async def paste_as_keys(pilot, text):
    """As a terminal without bracketed paste sends it: all at once."""
    names = {"\r": "enter", "\n": "ctrl+j", "\t": "tab"}
    for key in [events.Key(names.get(character, character), character) for character in text]:
        pilot.app.post_message(key)
    await pilot.pause(0.2)
    await idle(pilot)


def screen_text(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


def chat_app(resume=False):
    """Its models load when a message needs them, and not ahead."""
    assistant = Assistant(seed=1)
    assistant.warm_up_steps = list
    return ChatApp(assistant, resume)


@pytest.fixture
def app():
    return chat_app()


@pytest.fixture
def resumed(home):
    """On a conversation that the first release stored."""
    (home / "data").mkdir()
    shutil.copy(
        Path(__file__).parent / "fixtures/conversations_v1.sqlite", home / "data/conversations.sqlite"
    )
    return chat_app(resume=True)


async def test_an_example_gives_a_card_whose_tree_opens_and_copies():
    app = ChatApp(Assistant(seed=1))
    async with app.run_test(size=(150, 70)) as pilot:
        await pilot.click("#examples", offset=(3, 1))
        await idle(pilot)
        for words in ("✓ flies", "✓ ≥ 15 min", "payload 1 kg", "from above", "not a flight test"):
            assert words in screen_text(app)
        await pilot.press("ctrl+t", "ctrl+y")
        await idle(pilot)
        assert '"node_type": "StarHub4"' in screen_text(app)
        assert json.loads(app.clipboard) == Store().latest().current.result.design
        [notice] = app._notifications
        assert "Copied" not in notice.message and "/save" in notice.message


def test_the_welcome_s_examples_are_read_whole(run):
    turns = run("ask", "--json", "--dry-run", *EXAMPLES).lines
    tools = ["generate_design", "check_build", "generate_design", "generate_design", "help"]
    assert [turn["tool"] for turn in turns] == tools
    assert not any(turn["ignored"] or turn["needs_answer"] for turn in turns)
    assert turns[3]["arguments"]["world"] == "aircraftverse"


async def test_a_small_window_shows_the_whole_answer_and_the_world(app, hexacopter, tmp_path):
    async with app.run_test(size=SMALL) as pilot:
        assert "─ real world ─" in screen_text(app)
        for message in (
            "/generate payload=1 hover=15min cost=..900",
            BAD_BUILD,
            json.dumps(hexacopter, indent=2),
        ):
            await say(pilot, message)
            result, shown = app.conversation.current.result, screen_text(app)
            wanted = [result.verdict, "hover time", "range", "top speed", "mass"]
            wanted += [warning[:40] for warning in result.warnings]
            wanted += [f"{part['count']} × {part['name']}" for part in result.parts.values()]
            assert [words for words in wanted if words not in shown] == []
        assert app.conversation.designs[1].result.verdict == "flies, not sound"
        assert "design 3: AircraftVerse's simulator · new designs: real world" in shown
        await say(pilot, "/evaluate; /select 9")
        assert app.conversation.last_turn.error[:30] in screen_text(app)
        await say(pilot, f"/evaluate; /save {tmp_path}/")
        assert "Saved the tree" in screen_text(app)


async def test_the_side_panel_keeps_the_place(resumed):
    def top_line():
        return screen_text(resumed).splitlines()[0][:30]

    async with resumed.run_test(size=SMALL) as pilot:
        await idle(pilot)
        assert "/compare" in top_line()  # a resumed conversation opens at its last turn
        await say(pilot, "/select 1")
        assert "/select 1" in top_line()
        for rows_down in (0, 1):  # where the answer put it, and where the reader did
            if rows_down:
                resumed.transcript.scroll_relative(y=rows_down, animate=False)
                await idle(pilot)
            before = top_line()
            await pilot.press("ctrl+b")
            await idle(pilot)
            assert top_line() == before
        assert "select_design" in before


async def test_lines_pasted_as_plain_keys_are_one_message(app):
    async with app.run_test() as pilot:
        await paste_as_keys(pilot, "/world\r\n\t/units\r")
        await paste_as_keys(pilot, "one\r\rtwo")
        assert [turn.message for turn in app.conversation.turns] == ["/world\n\t/units"]
        assert app.prompt.text == "one\n\ntwo"


async def test_a_long_paste_is_one_intact_message(app, hexacopter):
    text = "/evaluate\n" + json.dumps(hexacopter, indent=2)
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
        for message in ("/help", "next"):
            await pilot.press(*message, "enter")
            await pilot.pause(0.2)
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
    Store().save(Conversation([Turn(f"message {number}", note="noted") for number in range(500)]))
    app = chat_app(resume=True)
    async with app.run_test() as pilot:
        await idle(pilot)
        for _ in range(3):
            app.query_one("#earlier").press()
            await idle(pilot)
        assert len(app.query(Exchange)) > TURNS_KEPT + 1
        await say(pilot, "/help")
        assert len(app.query(Exchange)) + app.transcript.hidden_turns == 501
        assert len(app.query(Exchange)) == TURNS_KEPT + 1 and "I design" in screen_text(app)


def then(*keys):
    async def steps(pilot):
        await idle(pilot)
        await pilot.press(*keys)
        await idle(pilot)

    return steps


def showing(message, step):
    """A stored turn with made-up figures, so that no snapshot depends on a fitted model."""
    Store().save(Conversation([Turn(message, steps=[step])]))
    return chat_app(resume=True)


def test_snapshot_of_the_welcome(app, snap_compare):
    assert snap_compare(app, terminal_size=SMALL, run_before=then())


def test_snapshot_of_a_card(snap_compare):
    known = real_catalogue()
    parts = known.motors["2216 920KV"], known.propellers["10x4.5"], known.batteries["4S 5000mAh LiPo"]
    figures = {"hover_time_s": 930, "max_distance_m": 11_200, "max_speed_mps": 21.5, "mass_kg": 1.9}
    result = Result(
        design=star_tree(4, 250.0, *parts, 1, False),
        flies=True,
        p_flies=0.97,
        scores=dict.fromkeys(FIGURES, 0) | figures | {"thrust_to_weight": 1.7, "cost_usd": 520},
        warnings=["Its thrust is 1.70 times its weight."],
        intervals={"hover_time_s": (780, 1110)},
        conditions=Conditions(payload_kg=0.5),
        world="real",
    )
    request = Request({"hover_time_s": Bound(min=900), "cost_usd": Bound(max=500)}, world="real")
    design = Design(1, result, request, estimate={"hover_time_s": 960, "mass_kg": 1.85})
    step = Step("generate_design: a quad", shown=[design], added=[design], moves=[1])
    assert snap_compare(showing("a quad", step), terminal_size=SMALL, run_before=then())


def test_snapshot_of_a_trade_off_in_the_light_theme_without_colour(snap_compare, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    masses_kg, times_min, numbers = [1.5, 1.52, 2.4, 4], [8, 8.5, 24, 31], ["9", "10", "11", "12"]
    rows = [
        [n, f"{kg:.2f} kg", f"{t:.1f} min"] for n, kg, t in zip(numbers, masses_kg, times_min, strict=True)
    ]
    step = Step(
        "explore_tradeoff: mass against hover time",
        plots=[Plot("mass (kg)", "hover time (min)", masses_kg, times_min, "scatter", numbers)],
        tables=[Table("Mass against hover time", ["design", "mass", "hover time"], rows)],
    )
    assert snap_compare(showing("/tradeoff mass hover", step), terminal_size=(80, 32), run_before=then("f2"))
