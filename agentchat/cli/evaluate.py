import itertools
import json
import select
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from agentchat.cli import common
from agentchat.errors import AgentchatError

if TYPE_CHECKING:
    from agentchat.api.evaluating import Evaluator
    from agentchat.design.sources import Entry
    from agentchat.flight.result import Result


class Line(NamedTuple):
    """What became of one entry. Workers send it back ready to print, so that printing keeps up with them."""

    text: str = ""  # JSON, or a summary
    error: str = ""
    card: "Result | None" = None  # a design on its own gets a card
    in_batch: bool = False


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
    from agentchat.machine import batches, in_parallel, never

    engine = common.engine_for(engine, model)
    evaluator = Evaluator(engine, world, model, fit, conditions)
    is_idle = _is_input_idle if "-" in paths else never
    found = entries(paths)
    if len(paths) > 1:
        found = (entry._replace(in_batch=True) for entry in found)
    jobs = batches(found, evaluator.batch_size, is_idle)
    work = partial(_lines, evaluator, as_json)
    # A pretrained AGENT runs on torch, which spreads it over the cores by itself.
    answers = map(work, jobs) if model and engine == "agent" else in_parallel(work, jobs, is_idle)
    with common.progress_bar() as progress:
        progress(common.LOADING, None)
        first = next(answers)
    status = 0
    for lines in itertools.chain([first], answers):
        for line in lines:
            if line.error:
                common.report_bad_input(line.error, as_json and line.in_batch)
                status = common.EXIT_BAD_INPUT
            elif line.card:
                common.print_card(line.card, fit)
            else:
                sys.stdout.write(line.text + "\n")
        sys.stdout.flush()
    sys.exit(status)


def _lines(evaluator: "Evaluator", as_json: bool, batch: list["Entry"]) -> list[Line]:
    trees, lines = {}, {}
    for index, entry in enumerate(batch):
        try:
            trees[index] = entry.tree()
        except AgentchatError as error:
            lines[index] = Line(error=str(error), in_batch=entry.in_batch)
    for index, outcome in zip(trees, evaluator.outcomes(list(trees.values())), strict=True):
        lines[index] = _line(batch[index], outcome, as_json)
    return [lines[index] for index in range(len(batch))]


def _line(entry: "Entry", outcome: "Result | AgentchatError", as_json: bool) -> Line:
    if isinstance(outcome, AgentchatError):
        return Line(error=f"{entry.origin}: {outcome}", in_batch=entry.in_batch)
    if as_json:
        return Line(json.dumps(outcome.to_json()))
    if not entry.in_batch:
        return Line(card=outcome)
    from agentchat.views.text import inert

    return Line(inert(f"{entry.origin}: {_summary(outcome)}"))


def _is_input_idle() -> bool:
    """So that a program that sends one design and waits gets its answer."""
    try:
        return not select.select([sys.stdin], [], [], 0)[0]
    except OSError:  # Windows cannot tell
        return True


def _summary(result: "Result") -> str:
    from agentchat.chat import phrasing
    from agentchat.exports.summary import chance

    figures = phrasing.figures(result.scores)
    if result.flies and result.faults:
        summary = f"flies by estimate, but is not sound ({'; '.join(result.faults)}): {figures}"
    elif result.flies:
        summary = f"flies, by estimate: {figures}"
    elif result.verdict == "doubtful":
        summary = f"doubtful: its chance of flying is {chance(result)}. If it does: {figures}"
    else:
        summary = " ".join(["does not fly.", *result.reasons[:1]])
    if result.warnings:
        summary += f" ({phrasing.plural(len(result.warnings), 'warning')})"
    return summary
