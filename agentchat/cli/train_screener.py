from pathlib import Path

import click

from agentchat.cli import common
from agentchat.out_folders import replacing

MOST_THRESHOLD_SAMPLES = 10_000


@click.command("train-screener")
@click.option("--data", type=common.EXISTING, help="Labelled designs.")
@common.val_option
@common.out_option
@click.option("--steps", type=click.IntRange(1), default=4500, show_default=True, metavar="N")
@click.option(
    "--synthetic",
    type=click.IntRange(0),
    default=200_000,
    show_default=True,
    metavar="N",
    help="New designs to label and add.",
)
@click.option("--shape", type=click.Choice(["small", "paper"]), default="small", show_default=True)
@click.option(
    "--optimizer",
    type=click.Choice(["muon", "sgd"]),
    default="muon",
    show_default=True,
    help="The paper's is sgd.",
)
@common.overwrite_option
@common.seed_option
def train_screener(
    data: Path | None,
    val: Path | None,
    out: Path,
    steps: int,
    synthetic: int,
    shape: str,
    optimizer: str,
    overwrite: bool,
    seed: int | None,
) -> None:
    """Train the transformer that `screen --filter transformer` uses.

    \b
    Example:
      agentchat train-screener --data train.jsonl.gz --val val.jsonl.gz --out my_screener
    """
    from agentchat.designer.training_set import screener_samples
    from agentchat.screener import training

    with replacing(out, "train-screener", overwrite) as folder, common.progress_bar() as progress:
        samples, held = screener_samples(data, val, synthetic, seed or 0, progress)
        screener = training.train(samples, training.Settings(steps, shape, optimizer, seed or 0), progress)
        progress("Choosing the threshold", None)
        precision, recall = training.choose_threshold(
            screener, min(100 * steps, MOST_THRESHOLD_SAMPLES), seed or 0
        )
        screener.save(folder)
    common.tell(
        f"Threshold {screener.threshold:.3f}: on samples, precision {precision:.3f} and recall {recall:.3f}."
    )
    if records := list(held):
        common.tell(training.scores_line(training.hover_scores(screener, records)))
    common.tell(f"Saved it in {out}. Use it with: agentchat screen --filter transformer --screener {out}")
