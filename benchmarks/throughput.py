"""Designs a second through `evaluate` and `screen`, start-up included, with peak memory."""

import tempfile
from pathlib import Path

from benchmarks.measuring import command, row, sampled_trees, write_lines


def measure(name: str, count: int, *arguments: object, runs: int = 1) -> None:
    seconds, megabytes = command(*arguments, "--json", runs=runs)
    row(f"`{name}`", f"{count:,}", f"{seconds:.1f}", f"{count / seconds:,.0f}", f"{megabytes:.0f}")


def main() -> None:
    row("command", "designs", "seconds", "designs a second", "peak MB")
    with tempfile.TemporaryDirectory() as folder:
        for count in (1, 2000, 20_000, 200_000):
            path = write_lines(Path(folder, "designs.jsonl"), sampled_trees(count))
            runs = 3 if count <= 2000 else 1
            measure("evaluate", count, "evaluate", path, runs=runs)
            if count <= 20_000:
                measure("evaluate --engine agent", count, "evaluate", path, "--engine", "agent")
    for name in ("flight", "transformer"):
        measure(f"screen --filter {name}", 100_000, "screen", "--count", 100_000, "--filter", name)


if __name__ == "__main__":
    main()
