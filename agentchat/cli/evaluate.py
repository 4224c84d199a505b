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

    PATH is a tree, a design folder, JSON Lines (also .gz), or - for standard input.

    \b
    Examples:
      agentchat evaluate design_tree.json --payload 500g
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
        progress("Loading; the very first run also compiles the flight model", None)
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
            _print(line, in_batch)
    sys.exit(status)


def _lines(evaluator: "Evaluator", batch: list["Entry"]) -> list[Line]:
    trees, errors = [], {}
    for index, entry in enumerate(batch):
        try:
            trees.append(entry.tree())
        except AgentchatError as error:
            errors[index] = str(error)
    texts = (json.dumps(result.to_json()) for result in evaluator.results(trees))
    return [
        Line(entry.origin, entry.in_batch, errors.get(index, ""), "" if index in errors else next(texts))
        for index, entry in enumerate(batch)
    ]


def _is_input_idle() -> bool:
    """So that a program that sends one design and waits gets its answer."""
    try:
        return not select.select([sys.stdin], [], [], 0)[0]
    except OSError:  # Windows cannot tell
        return True


def _print(line: Line, in_batch: bool) -> None:
    """A card for one design, and a line each for several."""
    from agentchat.chat.phrasing import figures
    from agentchat.flight.result import Result
    from agentchat.views.card import design_card

    result = Result.from_json(json.loads(line.result_json))
    if not in_batch:
        return common.console().print(design_card(result))
    verdict = (
        f"flies, by estimate: {figures(result.scores)}"
        if result.flies
        else f"does not fly. {result.reasons[0]}"
    )
    warnings = len(result.warnings)
    return common.tell(
        f"{line.origin}: {verdict}" + f" ({warnings} warning{'s' * (warnings > 1)})" * bool(warnings)
    )
