"""`agentchat train-router`."""

import time
from pathlib import Path

import click

from agentchat.cli import common
from agentchat.out_folders import replacing

_REPORT_EVERY_S = 60


@click.command("train-router")
@common.out_option
@click.option(
    "--minutes",
    type=click.FloatRange(0, min_open=True),
    default=45.0,
    show_default=True,
    help="How long to train.",
)
@click.option(
    "--base",
    type=click.Choice(["135M", "360M"]),
    default="135M",
    show_default=True,
    help="The size of SmolLM2-Instruct.",
)
@click.option(
    "--layers",
    type=click.IntRange(1, 30),
    default=20,
    show_default=True,
    help="How many of its layers to keep.",
)
@click.option(
    "--learning-rate",
    type=click.FloatRange(0, min_open=True),
    default=1.5e-3,
    show_default=True,
    help="The peak.",
)
@click.option(
    "--from",
    "start",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Continue this adapter, with its base and layers. Give a new --seed.",
)
@click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    metavar="N",
    default=0,
    help="Decides which messages are drawn.",
)
@common.overwrite_option
def train_router(
    out: Path,
    minutes: float,
    base: str,
    layers: int,
    learning_rate: float,
    start: Path | None,
    seed: int,
    overwrite: bool,
) -> None:
    """Train the model that turns messages into tool calls.

    It learns from the material in prompts, and saves a checkpoint every two minutes.

    \b
    Example:
      agentchat train-router --out my-router --minutes 45
      agentchat --router my-router
    """
    from agentchat.reader.adapter import read_adapter
    from agentchat.reader.download import download_base
    from agentchat.reader.training.trainer import Settings, train

    base = f"HuggingFaceTB/SmolLM2-{base}-Instruct"
    adapter = read_adapter(start) if start else None
    if adapter:
        base, layers = adapter.base, adapter.layers
    reported_at = time.monotonic()
    with replacing(out, "train-router", overwrite) as folder, common.progress_bar() as bar:

        def report(label: str, fraction: float | None) -> None:
            nonlocal reported_at
            bar(label, fraction)
            if time.monotonic() - reported_at > _REPORT_EVERY_S:
                click.echo(label, err=True)
                reported_at = time.monotonic()

        settings = Settings(base, layers, minutes, learning_rate, seed)
        messages = train(settings, download_base(base, bar), folder, adapter, report)
    click.echo(f"Trained on {messages:,} messages. The adapter is in {out}.")
