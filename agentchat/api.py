"""The Python API, which the commands call too. `agentchat` exports these names; see docs/python.md."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import Any, Literal

from agentchat import flight
from agentchat.calls import Call, validate
from agentchat.design.grammar import Tree
from agentchat.design.reading import read_tree, tree_from
from agentchat.design.sequence import to_sequence as to_sequence
from agentchat.design.sources import read_one
from agentchat.designer.designer import Designer
from agentchat.designer.request import Request
from agentchat.errors import AgentchatError
from agentchat.flight.result import Result
from agentchat.machine import batches
from agentchat.progress import Progress, no_progress

Engine = Literal["flight", "agent"]
Location = str | os.PathLike[str]
BATCH_DESIGNS = {"flight": 64, "agent": 512}


def read(path: Location, allow_masks: bool = False) -> Tree:
    """The tree in a file or an AircraftVerse design folder."""
    return read_one(Path(path), allow_masks)


def parse(text: str, allow_masks: bool = False) -> Tree:
    """The tree in a text, which may have prose or a code fence around it."""
    return read_tree(text, allow_masks)


def evaluate(
    tree: Tree,
    *,
    payload_kg: float = 0.0,
    altitude_m: float = 0.0,
    engine: Engine = "flight",
    model: Location | None = None,
) -> Result:
    """Whether the design flies, its figures, and why."""
    return evaluate_valid(engine, model, payload_kg, altitude_m, [tree_from(tree)])[0]


def evaluate_many(
    trees: Iterable[Tree],
    *,
    payload_kg: float = 0.0,
    altitude_m: float = 0.0,
    engine: Engine = "flight",
    model: Location | None = None,
) -> Iterator[Result]:
    """The results in order, as they come. It runs in this process; `agentchat evaluate` uses every core."""
    for batch in batches(map(tree_from, trees), BATCH_DESIGNS.get(engine, 1)):
        yield from evaluate_valid(engine, model, payload_kg, altitude_m, batch)


def evaluate_valid(
    engine: str, model: Location | None, payload_kg: float, altitude_m: float, trees: Sequence[Tree]
) -> list[Result]:
    """For trees that have just been read, and so need no second check."""
    if engine == "flight":
        return [flight.evaluate(tree, payload_kg, altitude_m) for tree in trees]
    if engine != "agent":
        raise AgentchatError(f'the engine must be "flight" or "agent", not {engine!r}')
    if payload_kg or altitude_m:
        raise AgentchatError("AGENT knows nothing of payload or altitude; the flight engine does")
    return designer(model).agent().evaluate(trees)


def generate(
    require: Mapping[str, Mapping[str, float] | float] | None = None,
    *,
    parts: Mapping[str, str] | None = None,
    payload_kg: float = 0.0,
    maximize: str | None = None,
    minimize: str | None = None,
    count: int = 1,
    raw: bool = False,
    seed: int | None = None,
    model: Location | None = None,
    progress: Progress = no_progress,
) -> list[Result]:
    """Sound designs that meet the request, or the nearest ones with `unmet` set.

    With `raw` they are AGENT's own samples, unranked and untuned.
    """
    asked = {"parts": parts, "payload_kg": payload_kg, "maximize": maximize, "minimize": minimize}
    arguments = _arguments("generate_design", require, **asked, count=None if raw else count)
    request, random = Request.from_arguments(arguments), Random(seed)
    if not raw:
        results = designer(model).generate(request, count, random, progress)
        return [_explained(request, result, random, progress, result is results[0]) for result in results]
    if maximize or minimize or payload_kg:
        raise AgentchatError("AGENT's raw samples cannot maximize, minimize or allow for a payload")
    return [
        request.judged(flight.evaluate(tree))
        for tree in designer(model).sample(request, count, random, progress)
    ]


def refine(
    tree: Tree,
    require: Mapping[str, Mapping[str, float] | float] | None = None,
    *,
    scale: Mapping[str, float] | None = None,
    change: Mapping[str, float] | None = None,
    keep: Sequence[str] = (),
    parts: Mapping[str, str] | None = None,
    payload_kg: float = 0.0,
    maximize: str | None = None,
    minimize: str | None = None,
    seed: int | None = None,
    model: Location | None = None,
    progress: Progress = no_progress,
) -> Result:
    """A sound design that meets the request and changes as little of `tree` as it can."""
    asked = {"parts": parts, "payload_kg": payload_kg, "maximize": maximize, "minimize": minimize}
    arguments = _arguments(
        "refine_design", require, **asked, scale=scale, change=change, keep=list(keep) or None
    )
    before, random = evaluate(tree, payload_kg=payload_kg), Random(seed)
    request = Request().refined(arguments, before.design, before.scores)
    return _explained(
        request, designer(model).refine(before.design, request, random, progress), random, progress, True
    )


def fill(
    tree: Tree,
    *,
    raw: bool = False,
    seed: int | None = None,
    model: Location | None = None,
    progress: Progress = no_progress,
) -> Result:
    """The tree with its masks filled and all else as given. With `raw` it is AGENT's first answer."""
    masked, request, random = tree_from(tree, allow_masks=True), Request(), Random(seed)
    if raw:
        return flight.evaluate(designer(model).sample(request, 1, random, progress, masked)[0])
    return _explained(
        request, designer(model).fill(masked, request, random, progress), random, progress, False
    )


def designer(model: Location | None) -> Designer:
    """Kept between calls, so that AGENT loads once, and again only if its folder changes."""
    folder = None if model is None else Path(model)
    changed = tuple(file.stat().st_mtime_ns for file in folder.glob("*.safetensors")) if folder else ()
    return _designer(folder, changed)


@lru_cache(maxsize=2)
def _designer(folder: Path | None, changed_ns: tuple[int, ...]) -> Designer:
    return Designer(folder)


def _arguments(tool: str, require: Mapping[str, Any] | None, **others: Any) -> dict[str, Any]:
    """Checked against the chat tool's schema. A bare number is a target."""
    bounds = {
        name: dict(b) if isinstance(b, Mapping) else {"target": b} for name, b in (require or {}).items()
    }
    arguments = {"require": bounds} | {name: value for name, value in others.items() if value is not None}
    validate(Call(tool, arguments))
    return arguments


def _explained(
    request: Request, result: Result, random: Random, progress: Progress, may_redesign: bool
) -> Result:
    from agentchat.designer.shortfall import explain

    result.warnings[:0] = explain(request, result, random, progress, may_redesign)
    return result
