import itertools
import json
import select
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from agentchat.cli import common
from agentchat.design.figures import FIGURES, show
from agentchat.errors import AgentchatError

if TYPE_CHECKING:
    from agentchat.api.evaluating import Evaluator
    from agentchat.design.sources import Entry
    from agentchat.flight.result import Result

LISTED_FIGURES = ("hover_time_s", "max_distance_m", "max_speed_mps", "mass_kg")


class Line(NamedTuple):
    """What became of one entry. Workers send it back ready to print, so that printing keeps up with them."""

    origin: str
    in_batch: bool
    error: str
    result_json: str


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(allow_dash=True))
@click.option("--engine", type=click.Choice(["flight", "agent"]), help=common.ENGINE_HELP)
@common.condition_options
@common.world_option
@common.model_option
@common.fit_option
@common.json_option
def evaluate(
    paths: tuple[str, ...],
    engine: str,
    world: str | None,
    model: Path | None,
    fit: Path | None,
    as_json: bool,
    **conditions: Any,
) -> None:
    """Will these designs fly?

    PATH is a tree, a folder, a JSON array, JSON Lines (also .gz), or - for standard input. Each design flies
    in its own world and in the conditions that it was designed for, except where you give others.

    \b
    Examples:
      agentchat evaluate design.json --payload 500g --wind 30km/h
      agentchat evaluate design_tree.json --world real
      agentchat evaluate designs.jsonl.gz --json > results.jsonl
    """
    from agentchat.api.evaluating import Evaluator
    from agentchat.design.sources import entries
    from agentchat.machine import batches, in_parallel

    engine = common.engine_for(engine, model)
    evaluator = Evaluator(engine, world, model, fit, conditions)
    work = partial(_lines, evaluator)
    is_idle = _is_input_idle if "-" in paths else bool
    jobs = batches(entries(paths), evaluator.batch_size, is_idle)
    # torch spreads AGENT over the cores by itself.
    lines = itertools.chain.from_iterable(
        in_parallel(work, jobs, is_idle) if engine == "flight" else map(work, jobs)
    )
    with common.progress_bar() as progress:
        progress(common.LOADING, None)
        first = list(itertools.islice(lines, 1))
    status = 0
    for line in itertools.chain(first, lines):
        in_batch = line.in_batch or len(paths) > 1
        if line.error:
            common.report_bad_input(line.error, as_json and in_batch)
            status = common.EXIT_BAD_INPUT
        elif as_json:
            print(line.result_json, flush=True)
        else:
            _print(line, in_batch, fit)
    sys.exit(status)


def _lines(evaluator: "Evaluator", batch: list["Entry"]) -> list[Line]:
    trees, errors = {}, {}
    for index, entry in enumerate(batch):
        try:
            trees[index] = entry.tree()
        except AgentchatError as error:
            errors[index] = str(error)
    texts = {}
    for index, outcome in zip(trees, evaluator.outcomes(list(trees.values())), strict=True):
        if isinstance(outcome, AgentchatError):
            errors[index] = f"{batch[index].origin}: {outcome}"
        else:
            texts[index] = json.dumps(outcome.to_json())
    return [
        Line(entry.origin, entry.in_batch, errors.get(index, ""), texts.get(index, ""))
        for index, entry in enumerate(batch)
    ]


def _is_input_idle() -> bool:
    """So that a program that sends one design and waits gets its answer."""
    try:
        return not select.select([sys.stdin], [], [], 0)[0]
    except OSError:  # Windows cannot tell
        return True


def _print(line: Line, in_batch: bool, fit: Path | None) -> None:
    """A card for one design, and a line each for several."""
    from agentchat.flight.result import Result

    result = Result.from_json(json.loads(line.result_json))
    if in_batch:
        common.tell(f"{line.origin}: {_summary(result)}")
    else:
        common.print_card(result, fit)


def _summary(result: "Result") -> str:
    figures = ", ".join(f"{FIGURES[name].label} {show(name, result.scores[name])}" for name in LISTED_FIGURES)
    if result.flies and result.faults:
        summary = f"flies by estimate, but is not sound ({'; '.join(result.faults)}): {figures}"
    elif result.flies:
        summary = f"flies, by estimate: {figures}"
    elif result.verdict == "doubtful":
        summary = f"doubtful, with a {result.p_flies:.0%} chance that it flies. If it does: {figures}"
    else:
        summary = " ".join(["does not fly.", *result.reasons[:1]])
    count = len(result.warnings)
    if count:
        summary += " (1 warning)" if count == 1 else f" ({count} warnings)"
    return summary
