"""Every feature as a chat message, a command and a Python call, at its usual size and at ten times it."""

import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import agentchat
from benchmarks.measuring import real_trees, write_lines

HEXACOPTER = {"propellers": 6, "hover_time_s": 900}
GENERATE = ["generate", "--propellers", 6, "--hover", 900, "--seed", 0]
QUAD = {"motor": "2216 920KV", "propeller": "1045", "battery": "4S 5000mAh"}
UNIQUE = "{unique}"  # stands for a new file name in each run


class Feature(NamedTuple):
    name: str
    message: str | None  # sent with design 1 current
    command: list | None = None  # empty for the message through `ask`
    call: Callable[[], object] | None = None


def filled(text: object) -> str:
    return str(text).replace(UNIQUE, str(time.time_ns()))


def features(folder: Path) -> list[Feature]:
    """It leaves the design that they work on in `folder`, as design.json."""
    tree = agentchat.generate(HEXACOPTER, payload_kg=1, seed=0)[0].design
    write_lines(folder / "design.json", [tree])
    return [*_designing(tree, folder), *_asking(tree, folder), *_parts(folder)]


def _designing(tree: dict, folder: Path) -> list[Feature]:
    masked = {**tree, "fuselageWithComponents": "<mask>"}
    one, ten = (write_lines(folder / f"masked{count}.jsonl", [masked] * count) for count in (1, 10))

    def generate(**options: object) -> Callable[[], object]:
        return lambda: agentchat.generate(HEXACOPTER, seed=0, **options)

    return [
        Feature("generate, in plain words", "give me a hexacopter with 150s hover", []),
        Feature("generate", "/generate propellers=6 hover=900", GENERATE, generate()),
        Feature(
            "generate × 10",
            "/generate propellers=6 hover=900 count=10",
            [*GENERATE, "--count", 10],
            generate(count=10),
        ),
        Feature(
            "generate for AircraftVerse",
            None,
            [*GENERATE, "--world", "aircraftverse"],
            generate(world="aircraftverse"),
        ),
        Feature(
            "generate a quadplane",
            "/generate layout=quadplane payload=1kg mass=..7kg maximize=range",
            ["generate", "--layout", "quadplane", "--payload", 1, "--mass", "..7", "--maximize", "range"],
            lambda: agentchat.generate(
                {"mass_kg": {"max": 7}}, layout="quadplane", payload_kg=1, maximize="max_distance_m"
            ),
        ),
        Feature(
            "a request out of reach",
            "/generate hover=10h..",
            ["generate", "--hover", "10h.."],
            lambda: agentchat.generate({"hover_time_s": {"min": 36_000}}),
        ),
        Feature(
            "trade-off, 10 designs",
            "/tradeoff mass hover",
            ["tradeoff", "mass", "hover", "--payload", 1],
            lambda: agentchat.tradeoff("mass_kg", "hover_time_s", payload_kg=1),
        ),
        Feature("refine", "/refine minimize=mass", [], lambda: agentchat.refine(tree, minimize="mass_kg")),
        Feature("edit", "/edit battery_count=+1", []),
        Feature("fill", json.dumps(masked), ["fill", one], lambda: agentchat.fill(masked)),
        Feature(
            "fill × 10",
            "\n".join([json.dumps(masked)] * 10),
            ["fill", ten],
            lambda: [agentchat.fill(masked) for _ in range(10)],
        ),
    ]


def _asking(tree: dict, folder: Path) -> list[Feature]:
    trees, design = list(real_trees(10)), folder / "design.json"
    parts = [word for kind, words in QUAD.items() for word in (f"--{kind}", words)]

    def export(name: str, suffix: str) -> Feature:
        path = folder / f"{UNIQUE}{suffix}"
        return Feature(
            name, f"/save {path}", ["export", design, path], lambda: agentchat.export(tree, filled(path))
        )

    return [
        Feature(
            "check",
            "/check propellers=4 " + " ".join(f"{kind}={words}" for kind, words in QUAD.items()),
            ["check", "--propellers", 4, *parts],
            lambda: agentchat.check(4, parts=QUAD),
        ),
        Feature("evaluate", json.dumps(tree), ["evaluate", design], lambda: agentchat.evaluate(tree)),
        Feature(
            "evaluate × 10",
            "\n".join(map(json.dumps, trees)),
            ["evaluate", write_lines(folder / "ten.jsonl", trees)],
            lambda: list(agentchat.evaluate_many(trees)),
        ),
        Feature("explain the limits", "/explain limits", []),
        Feature("explain the choice", "/explain choice motor", []),
        Feature("sweep the payload", "/sweep payload", []),
        Feature("sweep the propellers", "/sweep propeller", []),
        Feature("compare 2", "/compare 1 2"),
        Feature("compare 20", "/compare " + " ".join(map(str, range(1, 21)))),
        Feature("select", "/select 2"),
        export("export a mesh", ".stl"),
        export("export a report", ".html"),
    ]


def _parts(folder: Path) -> list[Feature]:
    def add(count: int) -> Feature:
        path = folder / f"motors{count}.csv"
        rows = [f"Bench motor {number},{300 + number},2216\n" for number in range(count)]
        path.write_text("".join(["name,kv_rpm_per_v,stator\n", *rows]))
        return Feature(
            f"add {count:,} parts", None, ["parts", "add", path], lambda: agentchat.parts.add(path)
        )

    return [
        Feature(
            "bench",
            "/bench motor=2216 920KV propeller=1045 voltage=14.8",
            ["bench", "--motor", "2216 920KV", "--propeller", "1045", "--voltage", 14.8],
            lambda: agentchat.bench("2216 920KV", "1045", 14.8),
        ),
        Feature(
            "look up",
            "/lookup 2216 motors",
            ["parts", "list", "2216 motors"],
            lambda: agentchat.parts.list("2216"),
        ),
        add(100),
        add(1000),
        Feature("generate, with those parts", None, GENERATE, lambda: agentchat.generate(HEXACOPTER, seed=0)),
    ]
