from collections import Counter
from pathlib import Path

import click

from agentchat.cli import common
from agentchat.design.grammar import AIRCRAFTVERSE


@click.command()
@click.option(
    "--count", type=click.IntRange(1), required=True, metavar="N", help="How many designs to sample."
)
@click.option(
    "--filter", "name", type=click.Choice(["flight", "transformer"]), default="flight", show_default=True
)
@common.screener_option
@common.only_world_option(AIRCRAFTVERSE)
@common.fit_option
@common.seed_option
@common.json_option
def screen(
    count: int, name: str, screener: Path | None, fit: Path | None, seed: int | None, as_json: bool
) -> None:
    """Sample designs from the grammar, and print those that AircraftVerse's simulator would let hover.

    Their figures are the flight model's, whichever filter kept them. A summary goes to standard error.

    \b
    Example:
      agentchat screen --count 100000 --filter transformer --json > kept.jsonl
    """
    from agentchat.chat.phrasing import figures
    from agentchat.screener.screening import screen as screened

    if screener and name != "transformer":
        raise click.UsageError("--screener needs --filter transformer")
    variety: dict[str, Counter[float]] = {"propellers": Counter(), "wings": Counter()}
    sampled = kept = hovering = 0
    with common.progress_bar() as progress:
        for size, results in screened(count, name, seed, screener, fit):
            sampled, kept = sampled + size, kept + len(results)
            progress(f"Kept {kept:,} of {sampled:,}", sampled / count)
            for result in results:
                hovering += result.scores["hover_time_s"] > 0
                for figure, counter in variety.items():
                    counter[result.scores[figure]] += 1
                if as_json:
                    common.print_json(result.to_json())
                else:
                    common.tell(
                        figures(result.scores, [*variety, "hover_time_s", "max_speed_mps", "mass_kg"])
                    )
    summary = [
        f"Kept {kept:,} of {count:,} samples ({kept / count:.1%}); "
        f"the flight model expects {hovering:,} of them to hover."
    ]
    for figure, counter in variety.items():
        summary.append(
            f"By {figure}: "
            + (", ".join(f"{n:,} with {key}" for key, n in sorted(counter.items())) or "none")
        )
    click.echo("\n".join(summary), err=True)
