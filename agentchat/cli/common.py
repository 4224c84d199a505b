"""Options and output that several commands share."""

import json
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from agentchat.design.conditions import CONDITIONS
from agentchat.design.grammar import WORLD_NAMES
from agentchat.errors import AgentchatError
from agentchat.progress import Progress, no_progress

if TYPE_CHECKING:
    from rich.console import Console

    from agentchat.designer.request import Request
    from agentchat.flight.result import Result

EXIT_UNMET = 1
EXIT_BAD_INPUT = 2
EXISTING = click.Path(exists=True, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
WORLD = click.Choice(WORLD_NAMES, case_sensitive=False)
LOADING = "Loading; the very first run also compiles the flight model"
# By unit.
EXAMPLES = {
    "kg": "2, 500g or 3lb",
    "m high": "1500, 2km or 8000ft",
    "°C": "35 or 95F",
    "m/s": "8 or 30km/h",
    "%": "0.3 or 30%",
}

Decorator = Callable[[Any], Any]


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


def _or_before_the_command(ctx: click.Context, param: click.Parameter, value: Any) -> Any:
    """Lets `agentchat --model DIR ask …` mean the same as `agentchat ask --model DIR …`."""
    if value is None or value is False:
        return ctx.find_root().params.get(param.name or "", value)
    return value


def _shared_option(*names: str, **settings: Any) -> Decorator:
    return click.option(*names, callback=_or_before_the_command, **settings)


def stacked(*options: Decorator) -> Decorator:
    """Several options as one decorator, in the order that `--help` shows."""

    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def flag(word: str) -> str:
    return "--" + word.replace("_", "-")


def _condition_option(name: str) -> Decorator:
    condition = CONDITIONS[name]
    if condition.limits is None:
        flags = f"{flag(condition.word)}/{flag('no_' + condition.word)}"
        return click.option(flags, name, default=None, help=condition.meaning)
    text = f"{condition.meaning} Such as {EXAMPLES[condition.unit]}."
    return click.option(flag(condition.word), name, type=Quantity(name), metavar="X", help=text)


# Each passes its value by the condition's name, and None if it was not given.
condition_options = stacked(*map(_condition_option, CONDITIONS))

# These work before or after the command.
seed_option = _shared_option(
    "--seed", type=click.IntRange(0, 2**32 - 1), metavar="N", help="The same seed gives the same result."
)
resume_option = _shared_option("--resume", is_flag=True, help="Carry on with the latest conversation.")
world_option = _shared_option(
    "--world",
    type=WORLD,
    help="Real aircraft, or AircraftVerse's simulator. New designs are real; a tree stays in its own world.",
)
model_option = _shared_option(
    "--model", type=FOLDER, help="An AGENT model from `agentchat finetune`, in place of the shipped one."
)
fit_option = _shared_option(
    "--fit", type=FOLDER, help="A flight model from `fit-real` or `fit-flight`, in place of the shipped one."
)
router_option = _shared_option(
    "--router", type=FOLDER, help="A router from `agentchat train-router`, in place of the shipped one."
)
llm_option = _shared_option(
    "--llm",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A GGUF instruction model to read messages with, in place of the router.",
)


def only_world_option(name: str) -> Decorator:
    """For a command that knows one world, so that a script may give every command the same `--world`."""

    def check(ctx: click.Context, param: click.Parameter, value: str | None) -> None:
        if value not in (None, name):
            raise click.UsageError(f"{ctx.info_name} always works in the {name} world; leave out --world")

    return click.option("--world", type=WORLD, callback=check, expose_value=False, hidden=True)


layout_option = click.option(
    "--layout",
    type=click.Choice(["coaxial", "quadplane"], case_sensitive=False),
    help="Propellers in stacked pairs (an X8 or a Y6), or lift rotors with a wing and a pusher.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines and nothing else.")
ENGINE_HELP = "The flight model (the default), or AGENT's own estimates (the default with --model)."
screener_option = click.option(
    "--screener", type=FOLDER, help="A model from `agentchat train-screener`, in place of the shipped one."
)
val_option = click.option(
    "--val", type=EXISTING, help="Labelled designs to validate on. Default: one family in 20 of --data."
)
out_option = click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), required=True, help="The folder to write."
)
overwrite_option = click.option(
    "--overwrite", is_flag=True, help="Replace the model in --out, once the new one is finished."
)


def engine_for(engine: str | None, model: Path | None) -> str:
    return engine or ("agent" if model else "flight")


def warn_if_unused(options: Mapping[str, Any], world: str) -> None:
    """Of `--model` and `--fit`."""
    from agentchat.api.models import designer

    if options.get("model") or options.get("fit"):
        for sentence in designer(options.get("model"), options.get("fit")).unused_models(world):
            complain(sentence)


def exit_if_unmet(results: "list[Result]") -> None:
    if not results or any(result.unmet or result.faults for result in results):
        sys.exit(EXIT_UNMET)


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


def print_result(result: "Result", as_json: bool, fit: Path | None, request: "Request | None" = None) -> None:
    """A design that we made: its card and its tree, or one JSON line."""
    if as_json:
        return print_json(result.to_json())
    from agentchat.views.tree import tree_view

    print_card(result, fit, request)
    return console().print(tree_view(result.design))


def print_card(result: "Result", fit: Path | None, request: "Request | None" = None) -> None:
    from agentchat.views.card import design_card

    console().print(design_card(result, request, fit=fit))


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
