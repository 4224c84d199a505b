import json
import statistics
from pathlib import Path
from typing import TYPE_CHECKING

import click

from agentchat.cli import common
from agentchat.design.grammar import AIRCRAFTVERSE, world_name
from agentchat.errors import AgentchatError

if TYPE_CHECKING:
    from agentchat.design.sources import Labelled


@click.command()
@click.option(
    "--data", type=common.EXISTING, required=True, help="Labelled designs: JSON Lines, or design folders."
)
@click.option(
    "--engine",
    type=click.Choice(["flight", "agent", "transformer"]),
    help=f"{common.ENGINE_HELP} Or the screener.",
)
@click.option(
    "--shorter-half", is_flag=True, help="Only the shorter half of the trees, as in the AGENT paper."
)
@click.option(
    "--plots",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save predicted against true as a new image.",
)
@common.model_option
@common.only_world_option(AIRCRAFTVERSE)
@common.fit_option
@common.screener_option
@common.json_option
def report(
    data: Path,
    engine: str,
    shorter_half: bool,
    plots: Path | None,
    model: Path | None,
    fit: Path | None,
    screener: Path | None,
    as_json: bool,
) -> None:
    """An engine's accuracy against labelled designs, beside the published figures.

    With --engine agent, or with --model, it also scores generating, filling and the part tasks.

    \b
    Examples:
      agentchat report --data test.jsonl.gz --plots accuracy.png
      agentchat report --data test.jsonl.gz --engine agent --model my_model --shorter-half
    """
    from agentchat.design.sources import labelled

    engine = "transformer" if screener else common.engine_for(engine, model)
    if plots and (plots.exists() or engine == "transformer"):
        raise AgentchatError(
            f"{plots} already exists" if plots.exists() else "the screener has no figures to plot"
        )
    records = list(labelled([data]))
    if any(world_name(record.design) != AIRCRAFTVERSE for record in records):
        raise AgentchatError(
            f"report compares with AircraftVerse's simulator, but {data} holds a real design"
        )
    if shorter_half:
        lengths = [len(json.dumps(record.design)) for record in records]
        longest = statistics.median(lengths)
        records = [record for record, length in zip(records, lengths, strict=True) if length <= longest]
    if engine == "transformer":
        _report_screener(records, screener, as_json)
    else:
        _report_figures(records, engine, model, fit, plots, as_json)


def _report_screener(records: list["Labelled"], folder: Path | None, as_json: bool) -> None:
    from agentchat.screener.network import Screener
    from agentchat.screener.training import hover_scores, scores_line

    scores = hover_scores(Screener.load(folder), records)
    if as_json:
        common.print_json(scores)
    else:
        common.tell(f"{scores_line(scores)} The dataset's authors report a hover accuracy of 0.900.")


def _report_figures(
    records: list["Labelled"],
    engine: str,
    model: Path | None,
    fit: Path | None,
    plots: Path | None,
    as_json: bool,
) -> None:
    from agentchat.api.evaluating import Evaluator
    from agentchat.api.models import designer
    from agentchat.machine import batches
    from agentchat.views.accuracy import accuracy_view, save_plots, tasks_view
    from agentchat.worlds import world_named
    from agentchat.worlds.aircraftverse.accuracy import accuracy

    evaluator = Evaluator(engine, AIRCRAFTVERSE, model, fit)
    trees, results = [record.design for record in records], []
    with common.progress_bar() as progress:
        for batch in batches(trees, evaluator.batch_size):
            results += evaluator.results(batch)
            progress("Evaluating", len(results) / len(trees))
        scores = accuracy(results, records)
        if engine == "agent":
            from agentchat.agent.scoring import task_scores

            scores |= task_scores(designer(model).agent(), world_named(AIRCRAFTVERSE, fit), trees, progress)
    if as_json:
        common.print_json(scores)
    else:
        common.console().print(accuracy_view(scores), *tasks_view(scores))
    if plots:
        save_plots(results, records, plots)
