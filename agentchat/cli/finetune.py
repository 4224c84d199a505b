from pathlib import Path
from typing import Any

import click

from agentchat.cli import common
from agentchat.design.grammar import WORLD_NAMES

COUNT = click.IntRange(1)


@click.command()
@click.option(
    "--data", type=common.EXISTING, help="Labelled designs. Default: the flight model labels new ones."
)
@common.val_option
@common.out_option
@click.option(
    "--world", type=click.Choice(WORLD_NAMES), help="Make up designs of this world alone. Default: both."
)
@click.option(
    "--base",
    metavar="compact|HUB_ID|DIR",
    help="Default: Salesforce/codet5p-220m with a CUDA GPU, and compact without.",
)
@click.option(
    "--only",
    type=click.Choice(["transformer", "judge"]),
    help="Train only the half of a compact model that writes designs, or the half that evaluates them.",
)
@click.option(
    "--steps", type=COUNT, metavar="N", help="Default: 10,000 for compact, 50,000 for a text model."
)
@click.option("--batch-size", type=COUNT, metavar="N", help="Examples a step, over all devices.")
@click.option("--learning-rate", type=click.FloatRange(0, min_open=True), metavar="RATE", help="The peak.")
@click.option(
    "--synthetic", type=click.IntRange(0), metavar="N", help="How many new designs to label and add."
)
@click.option(
    "--no-judge",
    "judge",
    flag_value=False,
    default=None,
    help="Have a compact model's transformer evaluate designs itself, as in the paper.",
)
@click.option("--part-tasks/--no-part-tasks", default=None, help="Learn the parts' facts. On by default.")
@click.option("--mask-tasks/--no-mask-tasks", default=None, help="Learn to fill masks. On by default.")
@click.option(
    "--checkpoint-every",
    type=COUNT,
    metavar="STEPS",
    help="Default: by time, every 30 s for compact and every 20 min for a text model.",
)
@click.option("--resume", is_flag=True, help="Carry on from the checkpoint in --out.")
@common.overwrite_option
@common.seed_option
def finetune(out: Path, resume: bool, overwrite: bool, checkpoint_every: int | None, **settings: Any) -> None:
    """Train an AGENT model. Any command then takes it as --model DIR.

    \b
    Examples:
      agentchat finetune --out my_model --base compact --steps 500
      agentchat finetune --data results.jsonl --base my_model --out better_model
      torchrun --nproc-per-node 4 -m agentchat finetune --data designs.jsonl.gz --out codet5
    """
    from agentchat.agent.training.finetune import Run
    from agentchat.agent.training.run_folder import Job
    from agentchat.designer.training_set import agent_samples

    settings |= {name: str(settings[name]) for name in ("data", "val") if settings[name]}
    job = Job(**settings)
    with common.progress_bar() as progress:
        run = Run(out, common.tell, progress)

        def make_samples(job: Job, count: int) -> Any:
            return agent_samples(job, count, run.progress)

        run.train(job, make_samples, resume, overwrite, checkpoint_every)
