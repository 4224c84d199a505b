"""Measures the router: messages read exactly, silent mistakes, questions, and time.

python -m benchmarks.router [MESSAGES.jsonl...] [--adapter DIR] [--errors]
python -m benchmarks.router --against 1.7B --every 8
"""

import json
import math
import re
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

import click

from agentchat.errors import AgentchatError
from agentchat.progress import no_progress
from agentchat.reader import Reading, Router
from agentchat.reader.convert import write_gguf
from agentchat.reader.download import download_base

MESSAGES = Path(__file__).with_name("router_messages.jsonl")
UNORDERED = ("keep", "drop", "redo", "figures", "between")
WORDS = ("motor", "propeller", "battery", "query", "value")


def same(given: Any, wanted: Any, name: str = "") -> bool:
    if isinstance(given, dict) and isinstance(wanted, dict):
        return given.keys() == wanted.keys() and all(same(given[key], wanted[key], key) for key in given)
    if isinstance(given, list) and isinstance(wanted, list):
        if name in UNORDERED:
            return sorted(given) == sorted(wanted)
        return len(given) == len(wanted) and all(map(same, given, wanted))
    if isinstance(given, int | float) and isinstance(wanted, int | float):
        return math.isclose(given, wanted, rel_tol=1e-3)
    if isinstance(given, str) and isinstance(wanted, str) and name in WORDS:
        return re.findall(r"[a-z]+|[\d.]+", given.lower()) == re.findall(r"[a-z]+|[\d.]+", wanted.lower())
    return given == wanted


def has_right_calls(reading: Reading, case: dict[str, Any]) -> bool:
    calls: list[Any] = [{"tool": call.tool, "arguments": call.arguments} for call in reading.calls]
    if "calls" in case:
        return any(same(calls, answer) for answer in (case["calls"], *case.get("also", [])))
    # Sets with one call a message are older than these two arguments.
    for call in calls:
        call["arguments"] = {k: v for k, v in call["arguments"].items() if k not in ("figures", "extreme")}
    answers = (case, *case.get("also", []))
    return any(same(calls, [{"tool": one["tool"], "arguments": one["arguments"]}]) for one in answers)


def outcome_of(reading: Reading, case: dict[str, Any]) -> str:
    if reading.question:
        return "asked"
    if has_right_calls(reading, case) and bool(reading.ignored) == bool(case.get("ignored")):
        return "right"
    return "wrong, with a note" if reading.ignored else "silently wrong"


def read_cases(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def measure(name: str, router: Router, cases: list[dict[str, Any]], show_errors: bool) -> None:
    router.read("hello", False)  # A few-shot prompt is read once, and that is not counted.
    seconds, outcomes = [], Counter[str]()
    for case in cases:
        started = time.perf_counter()
        try:
            reading = router.read(case["message"], case["has_design"])
        except AgentchatError as error:
            reading = Reading([], ignored=[str(error)])
        seconds.append(time.perf_counter() - started)
        outcomes[outcome := outcome_of(reading, case)] += 1
        if show_errors and outcome != "right":
            wanted = case.get("calls") or [case]
            print(f"{outcome}: {case['message']}")
            print("    read  ", *(f"{call.tool} {call.arguments}" for call in reading.calls), reading.ignored)
            print(
                "    wanted",
                *(f"{call['tool']} {call['arguments']}" for call in wanted),
                case.get("ignored", ""),
            )
            if reading.question:
                print("    asked ", reading.question.text)
    shares = ", ".join(
        f"{outcome} {count} ({count / len(cases):.1%})" for outcome, count in outcomes.most_common()
    )
    print(f"{name}, {len(cases)} messages: {shares}; median {statistics.median(seconds) * 1000:.0f} ms")


@click.command(help=__doc__)
@click.argument("paths", type=Path, nargs=-1)
@click.option("--adapter", type=Path)
@click.option(
    "--against", type=click.Choice(["135M", "360M", "1.7B"]), help="Also this SmolLM2, as with --llm."
)
@click.option("--every", type=click.IntRange(1), default=1, help="Only every so many messages.")
@click.option("--errors", is_flag=True, help="Show each message that was not read exactly.")
def main(
    paths: tuple[Path, ...], adapter: Path | None, against: str | None, every: int, errors: bool
) -> None:
    sets = {path.name: read_cases(path)[::every] for path in paths or [MESSAGES]}
    router = Router.load(adapter=adapter)
    for name, cases in sets.items():
        measure(name, router, cases, errors)
    if against:
        with tempfile.TemporaryDirectory() as folder:
            base = download_base(f"HuggingFaceTB/SmolLM2-{against}-Instruct", no_progress)
            write_gguf(base, None, Path(folder, "base.gguf"), no_progress)
            router = Router.load(Path(folder, "base.gguf"))
            for name, cases in sets.items():
                measure(f"{name} with {against}", router, cases, errors)


if __name__ == "__main__":
    main()
