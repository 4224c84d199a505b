"""Measures the router: exactly right calls, doubts and time per message.

python -m benchmarks.router [REQUESTS.jsonl] [--adapter DIR] [--errors]
python -m benchmarks.router --against 360M --first 30
"""

import json
import math
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

import click

from agentchat.reader import Router
from agentchat.reader.convert import write_gguf
from agentchat.reader.download import download_base
from agentchat.calls import Call
from agentchat.locations import WEIGHTS
from agentchat.progress import no_progress


def same(given: Any, wanted: Any) -> bool:
    if isinstance(given, dict) and isinstance(wanted, dict):
        return given.keys() == wanted.keys() and all(same(given[key], wanted[key]) for key in given)
    if isinstance(given, int | float) and isinstance(wanted, int | float):
        return math.isclose(given, wanted, rel_tol=1e-3)
    return given == wanted


def is_right(call: Call | None, request: dict[str, Any]) -> bool:
    return call is not None and any(
        call.tool == answer["tool"] and same(call.arguments, answer["arguments"])
        for answer in (request, *request.get("also", []))
    )


def measure(name: str, router: Router, requests: list[dict[str, Any]], show_errors: bool) -> None:
    router.route("hello", False)  # A few-shot prompt is read once, and that is not counted.
    seconds, outcomes, wrong_kinds = [], Counter[tuple[bool, bool]](), Counter[str]()
    for request in requests:
        started = time.perf_counter()
        routing = router.route(request["message"], request["has_design"])
        seconds.append(time.perf_counter() - started)
        right = is_right(routing.call, request)
        outcomes[right, routing.doubt is not None] += 1
        if not right:
            wrong_kinds[request["kind"]] += 1
        if show_errors and (routing.doubt or not right):
            verdict = "right" if right else "WRONG"
            print(
                f"{verdict} {routing.confidence:.2f} {request['message']}\n"
                f"    {routing.call or routing.doubt}"
            )
    total = len(requests) - wrong_kinds.total()
    print(f"{name}: {total} of {len(requests)} right ({total / len(requests):.1%})")
    print(f"  asked first about {outcomes[True, True]} right and {outcomes[False, True]} wrong readings")
    print(f"  wrong, by kind: {dict(wrong_kinds.most_common())}")
    print(
        f"  median {statistics.median(seconds) * 1000:.0f} ms, mean {statistics.mean(seconds) * 1000:.0f} ms"
    )


@click.command(help=__doc__)
@click.argument("path", type=Path, default=Path(__file__).with_name("router_dev.jsonl"))
@click.option("--adapter", type=Path, default=WEIGHTS / "router")
@click.option(
    "--against", type=click.Choice(["135M", "360M"]), help="Also this base with the few-shot prompt."
)
@click.option("--first", type=int, help="Only this many requests.")
@click.option("--errors", is_flag=True, help="Show the wrong and the doubted readings.")
def main(path: Path, adapter: Path, against: str | None, first: int | None, errors: bool) -> None:
    requests = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()][:first]
    measure("tuned router", Router.load(adapter=adapter), requests, errors)
    if against:
        with tempfile.TemporaryDirectory() as folder:
            base = download_base(f"HuggingFaceTB/SmolLM2-{against}-Instruct", no_progress)
            write_gguf(base, None, Path(folder, "base.gguf"), no_progress)
            measure(f"{against}, few-shot", Router.load(Path(folder, "base.gguf")), requests, errors)


if __name__ == "__main__":
    main()
