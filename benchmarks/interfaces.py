"""Every feature through the chat, the command and Python. It works in a data folder of its own."""

import asyncio
import os
import pty
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from agentchat.chat.assistant import Assistant
from agentchat.locations import cache_dir
from agentchat.ui.app import ChatApp
from benchmarks.features import HEXACOPTER, Feature, features, filled
from benchmarks.measuring import command, row, timed

RUNS = 2  # the faster is taken, which is the warm one
LONG_CONVERSATION_TURNS = 200


async def turn_s(pilot, message: str) -> float:
    """From Enter until the answer is on the screen."""
    started = time.perf_counter()
    pilot.app.send(filled(message))
    while pilot.app.running:
        await asyncio.sleep(0.005)
    drawn = asyncio.Event()
    pilot.app.call_after_refresh(drawn.set)
    await drawn.wait()
    if error := pilot.app.conversation.turns[-1].error:
        raise SystemExit(f"{message[:60]}: {error}")
    return time.perf_counter() - started


async def chat_s(messages: list[str], design: Path) -> dict[str, float]:
    seconds: dict[str, list[float]] = {message: [] for message in messages}
    async with ChatApp(Assistant(seed=0)).run_test(size=(120, 40)) as pilot:
        await turn_s(pilot, design.read_text())
        early = [await turn_s(pilot, "/evaluate hover") for _ in range(5)]
        for message in messages:
            for _ in range(RUNS):
                if pilot.app.conversation.current.number != 1:
                    await turn_s(pilot, "/select 1")
                seconds[message].append(await turn_s(pilot, message))
        print(f"Peak memory of the chat: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
        left = LONG_CONVERSATION_TURNS - len(pilot.app.conversation.turns)
        late = [await turn_s(pilot, "/evaluate hover") for _ in range(left)][-5:]
    print(
        f"The same turn, early and at turn {LONG_CONVERSATION_TURNS}: "
        f"{statistics.median(early):.2f} s, {statistics.median(late):.2f} s"
    )
    return {message: min(runs) for message, runs in seconds.items()}


def first_frame_s() -> float:
    ours, theirs = pty.openpty()
    started, seen = time.perf_counter(), b""
    with subprocess.Popen(
        [sys.executable, "-m", "agentchat"], stdin=theirs, stdout=theirs, stderr=theirs
    ) as process:
        while b"quad" not in seen:
            seen += os.read(ours, 65536)
        seconds = time.perf_counter() - started
        process.kill()
    return seconds


async def time_the_server() -> None:
    from mcp import Client, StdioServerParameters  # late, to stay out of the chat's memory

    server = StdioServerParameters(
        command=sys.executable, args=["-m", "agentchat", "mcp"], env=dict(os.environ)
    )
    require = {name: {"target": value} for name, value in HEXACOPTER.items()}
    times = [time.perf_counter()]
    async with Client(server) as client:
        times.append(time.perf_counter())
        for _ in range(2):
            if (await client.call_tool("generate_design", {"require": require})).is_error:
                raise SystemExit("the server failed")
            times.append(time.perf_counter())
    connect, first, second = (after - before for before, after in zip(times, times[1:], strict=False))
    print(f"mcp: {connect:.2f} s to connect, {first:.2f} s for the first design, {second:.2f} s for the next")


def cold(feature: Feature, design: Path) -> str:
    if feature.command is None:
        return ""
    is_about_a_design = str(feature.message).startswith("/")
    through_ask = ["ask", *(["--design", design] if is_about_a_design else []), feature.message]
    cost = command(*map(filled, feature.command or through_ask))
    return f"{cost.seconds:.2f} s ({cost.cpu_s:.2f} s of CPU), {cost.megabytes:.0f} MB"


def use_own_home(folder: Path) -> None:
    """The cache is shared, so that nothing is downloaded again."""
    cache_dir().mkdir(parents=True, exist_ok=True)
    (folder / "cache").symlink_to(cache_dir())
    os.environ["AGENTCHAT_HOME"] = str(folder)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        use_own_home(folder)
        found, design = features(folder), folder / "design.json"
        print(f"--help: {command('--help', runs=5).seconds:.2f} s")
        print(f"The chat's first frame: {statistics.median(first_frame_s() for _ in range(3)):.2f} s")
        in_chat = asyncio.run(chat_s([feature.message for feature in found if feature.message], design))
        asyncio.run(time_the_server())
        row("feature", "chat, warm", "command, cold", "Python, warm")
        for feature in found:
            warm_s = min(timed(feature.call, runs=1) for _ in range(RUNS)) if feature.call else None
            row(
                feature.name,
                f"{in_chat[feature.message]:.2f} s" if feature.message else "",
                cold(feature, design),
                f"{warm_s:.3f} s" if warm_s else "",
            )


if __name__ == "__main__":
    main()
