"""Every tool through the chat, the command and Python, at the usual size and at ten times it."""

import asyncio
import json
import os
import pty
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import agentchat
from agentchat.chat.assistant import Assistant
from agentchat.design.tree import replaced
from agentchat.ui.app import ChatApp
from benchmarks.measuring import command, row, sampled_trees, timed, write_lines

HOVER = {"hover_time_s": 240, "propellers": 6}


def cases(folder: Path) -> list[tuple[str, str | None, list, object]]:
    """A name, the chat's message, the command's arguments (or none, for `ask`) and the Python call."""
    [design] = agentchat.generate(HOVER, seed=0)
    tree, masked = design.design, replaced(design.design, [(("fuselageWithComponents",), "?")])
    trees = list(sampled_trees(10))
    one, ten = write_lines(folder / "one.json", [tree]), write_lines(folder / "ten.jsonl", trees)
    fill_one, fill_ten = (write_lines(folder / f"fill{n}.jsonl", [masked] * n) for n in (1, 10))
    generate = ["generate", "--hover", 240, "--propellers", 6]
    return [
        ("generate", "design a new hexacopter with 240 s hover", generate, lambda: agentchat.generate(HOVER)),
        (
            "generate × 10",
            "/generate hover=240 propellers=6 count=10",
            [*generate, "--count", 10],
            lambda: agentchat.generate(HOVER, count=10),
        ),
        (
            "evaluate × 10",
            "\n".join(map(json.dumps, trees)),
            ["evaluate", ten],
            lambda: list(agentchat.evaluate_many(trees)),
        ),
        (
            "evaluate",
            f"will this fly? {json.dumps(tree)}",
            ["evaluate", one],
            lambda: agentchat.evaluate(tree),
        ),
        (
            "fill × 10",
            "\n".join([json.dumps(masked)] * 10),
            ["fill", fill_ten],
            lambda: [agentchat.fill(masked) for _ in range(10)],
        ),
        ("fill", json.dumps(masked), ["fill", fill_one], lambda: agentchat.fill(masked)),
        ("refine", "make it lighter", [], lambda: agentchat.refine(tree, minimize="mass_kg")),
        ("edit", "make the arms 2 cm longer", [], None),
        ("sweep, 11 payloads", "sweep the payload", [], None),
        ("sweep, every propeller", "try all the propellers", [], None),
        ("compare", "compare the last two", None, None),
        ("compare × 10", "/compare 1 2 3 4 5 6 7 8 9 10", None, None),
        ("select", "go back to design 1", [], None),
        ("undo", "undo", None, None),
        ("lookup", "tell me about the AT3530", ["ask", "tell me about the AT3530"], None),
        ("save as STL", "/save {folder}/{unique}.stl", [], None),
        ("help", "what can you do?", ["ask", "what can you do?"], None),
    ]


async def turn_s(pilot, message: str) -> float:
    """From Enter until the answer is on the screen."""
    started = time.perf_counter()
    pilot.app.send(message)
    while pilot.app.running:
        await asyncio.sleep(0.005)
    drawn = asyncio.Event()
    pilot.app.call_after_refresh(drawn.set)
    await drawn.wait()
    if error := pilot.app.conversation.turns[-1].error:
        raise SystemExit(f"{message[:60]}: {error}")
    return time.perf_counter() - started


async def chat(messages: list[str], folder: Path) -> list[float]:
    async with ChatApp(Assistant(seed=0)).run_test(size=(150, 45)) as pilot:
        await turn_s(pilot, "design a quadcopter")
        seconds = [
            statistics.median([await turn_s(pilot, filled(m, folder)) for _ in range(3)]) for m in messages
        ]
        await turn_s(pilot, "/select 1")
        long = [await turn_s(pilot, "will it fly?") for _ in range(500 - len(pilot.app.conversation.turns))]
    early, late = statistics.median(long[:20]), statistics.median(long[-20:])
    print(f"The same turn, early and at turn 500: {early:.2f} s, {late:.2f} s")
    print(f"Peak memory of that chat: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
    return seconds


def filled(message: str, folder: Path) -> str:
    return message.replace("{folder}", str(folder)).replace("{unique}", str(time.time_ns()))


def first_frame_s() -> float:
    ours, theirs = pty.openpty()
    started, seen = time.perf_counter(), b""
    with subprocess.Popen(
        [sys.executable, "-m", "agentchat"], stdin=theirs, stdout=theirs, stderr=theirs
    ) as process:
        while b"hexacopter" not in seen:
            seen += os.read(ours, 65536)
        seconds = time.perf_counter() - started
        process.kill()
    return seconds


def cold(arguments: list, message: str, folder: Path) -> str:
    seconds, megabytes = command(
        *(arguments or ["ask", "--design", folder / "one.json", filled(message, folder)])
    )
    return f"{seconds:.1f} s, {megabytes:.0f} MB"


def main() -> None:
    """Set AGENTCHAT_HOME, or the conversations that this makes join your own."""
    if "AGENTCHAT_HOME" not in os.environ:
        raise SystemExit(main.__doc__)
    print(f"--help: {command('--help', runs=5)[0]:.2f} s")
    print(f"The chat's first frame: {statistics.median(first_frame_s() for _ in range(3)):.2f} s")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        found = cases(folder)
        in_chat = asyncio.run(chat([message for _, message, _, _ in found], folder))
        row("tool", "chat, warm", "command, cold", "Python, warm")
        for (tool, message, arguments, call), seconds in zip(found, in_chat, strict=True):
            row(
                tool,
                f"{seconds:.2f} s",
                "" if arguments is None else cold(arguments, message, folder),
                f"{timed(call):.3f} s" if call else "",
            )


if __name__ == "__main__":
    main()
