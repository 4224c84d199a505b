"""Options and output that several commands share."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from agentchat.errors import AgentchatError
from agentchat.progress import Progress, no_progress

if TYPE_CHECKING:
    from rich.console import Console

    from agentchat.designer.request import Request
    from agentchat.flight.result import Result

EXIT_UNMET = 1
EXIT_BAD_INPUT = 2
EXISTING = click.Path(exists=True, path_type=Path)


class Quantity(click.ParamType):
    """A number with an optional unit, converted to the unit in `name`."""

    def __init__(self, name: str) -> None:
        self.name = name

    def read(self, text: str) -> Any:
        from agentchat.reader.quantities import parse_quantity

        return parse_quantity(text, self.name)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self.read(value) if isinstance(value, str) else value
        except AgentchatError as error:
            self.fail(str(error), param, ctx)


class Range(Quantity):
    """`150`, `150..`, `..150` or `100..200`."""

    def read(self, text: str) -> Any:
        from agentchat.reader.quantities import parse_bound

        return parse_bound(text, self.name)


def _or_before_the_command(ctx: click.Context, param: click.Parameter, value: Any) -> Any:
    """Lets `agentchat --model DIR ask …` mean the same as `agentchat ask --model DIR …`."""
    return ctx.parent.params.get(param.name or "") if value is None and ctx.parent else value


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines and nothing else.")
seed_option = click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    metavar="N",
    callback=_or_before_the_command,
    help="The same seed gives the same result.",
)
model_option = click.option(
    "--model",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    callback=_or_before_the_command,
    help="An AGENT model from `agentchat finetune`, in place of the shipped one.",
)
llm_option = click.option(
    "--llm",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    callback=_or_before_the_command,
    help="A GGUF instruction model to read messages with, in place of the router.",
)
payload_option = click.option(
    "--payload",
    "payload_kg",
    type=Quantity("payload_kg"),
    default=0.0,
    metavar="MASS",
    help="Load on top of the standard 0.5 kg cargo: 2, 500g, 3lb.",
)

ENGINE_HELP = "The flight model (the default), or AGENT's own estimates (the default with --model)."
screener_option = click.option(
    "--screener",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A model from `agentchat train-screener`, in place of the shipped one.",
)
val_option = click.option(
    "--val", type=EXISTING, help="Labelled designs to validate on. Default: one family in 20 of --data."
)
out_option = click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), required=True, help="The folder to write."
)
overwrite_option = click.option("--overwrite", is_flag=True, help="Replace what is in --out.")


def prepare_out(out: Path, overwrite: bool) -> None:
    if out.exists() and any(out.iterdir()) and not overwrite:
        raise AgentchatError(f"{out} is not empty; give --overwrite to replace the model in it")
    out.mkdir(parents=True, exist_ok=True)


def engine_for(engine: str | None, model: Path | None) -> str:
    return engine or ("agent" if model else "flight")


def print_json(record: Any) -> None:
    print(json.dumps(record), flush=True)


def tell(message: str) -> None:
    """A line of news about a long job."""
    from agentchat.views.text import inert

    print(inert(message), flush=True)


def complain(message: str) -> None:
    from agentchat.views.text import inert

    click.echo(f"agentchat: {inert(message)}", err=True)


def report_bad_input(message: str, as_json_line: bool) -> None:
    if as_json_line:
        print_json({"error": message})
    complain(message)


def print_result(result: "Result", as_json: bool, request: "Request | None" = None) -> None:
    """A design that we made: its card and its tree, or one JSON line."""
    if as_json:
        return print_json(result.to_json())
    from agentchat.views.card import design_card
    from agentchat.views.tree import tree_view

    return console().print(design_card(result, request), tree_view(result.design))


def console() -> "Console":
    """Prints users' text as text, never as markup."""
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on standard error that leaves no trace, if that is a terminal."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
    )
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        task = bar.add_task("Working", total=1)
        yield lambda label, fraction: bar.update(task, description=label, completed=fraction or 0)
