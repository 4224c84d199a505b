"""Designs a second through `evaluate` in each world, start-up included, with peak memory."""

import json
import tempfile
from pathlib import Path

from benchmarks.measuring import command, real_trees, row, sampled_trees, write_lines

COUNTS = (1, 2000, 20_000)


def measure(name: str, count: int, *arguments: object) -> None:
    cost = command(*arguments, "--json", runs=3 if count <= 2000 else 1)
    rate = f"{count / cost.seconds:,.0f}" if count > 1 else ""
    row(name, f"{count:,}", f"{cost.seconds:.1f}", f"{cost.cpu_s:.1f}", rate, f"{cost.megabytes:.0f}")


def main() -> None:
    simulated, real = list(sampled_trees(COUNTS[-1])), list(real_trees(COUNTS[-1]))
    row("command", "designs", "seconds", "CPU seconds", "designs a second", "peak MB")
    with tempfile.TemporaryDirectory() as folder:
        lines, array = Path(folder, "designs.jsonl"), Path(folder, "designs.json")
        for name, trees in {"AircraftVerse trees": simulated, "real trees": real}.items():
            command("evaluate", write_lines(lines, trees[:200]))  # compiles the flight model if need be
            for count in COUNTS:
                measure(f"`evaluate`, {name}", count, "evaluate", write_lines(lines, trees[:count]))
        array.write_text(json.dumps(real))
        measure("`evaluate`, real trees in one JSON array", len(real), "evaluate", array)
        for option in (["--world", "real"], ["--engine", "agent"]):
            for count in COUNTS[1:]:
                name = f"`evaluate {' '.join(option)}`, AircraftVerse trees"
                measure(name, count, "evaluate", write_lines(lines, simulated[:count]), *option)
    for name in ("flight", "transformer"):
        measure(f"`screen --filter {name}`", 10_000, "screen", "--count", 10_000, "--filter", name)


if __name__ == "__main__":
    main()
