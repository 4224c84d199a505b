"""The options that state a request, for `generate` and `tradeoff`."""

from collections.abc import Mapping
from typing import Any

import click

from agentchat.cli import common
from agentchat.design.conditions import CONDITIONS
from agentchat.design.figures import FIGURE_NAMES, FIGURES

PARTS = {"motor": "2216 920KV", "propeller": "10x4.5", "battery": "4S 5000mAh"}


class Range(common.Quantity):
    """`150`, `150..`, `..150` or `100..200`."""

    def read(self, text: str) -> Any:
        from agentchat.reader.quantities import parse_bound

        return parse_bound(text, self.name)


def _figure_option(name: str) -> common.Decorator:
    figure = FIGURES[name]
    if figure.is_yes_or_no:
        return click.option(common.flag(figure.word), name, is_flag=True, help=f"Require a {figure.label}.")
    unit = f" In {figure.unit}." if figure.unit not in ("", "%", "ratio") else ""
    flags = [common.flag(word) for word, named in FIGURE_NAMES.items() if named == name]
    return click.option(*flags, name, type=Range(name), metavar="R", help=figure.meaning + unit)


def _requirements_in(options: Mapping[str, Any]) -> dict[str, dict[str, float]]:
    return {
        name: {"min": 1} if figure.is_yes_or_no else options[name]
        for name, figure in FIGURES.items()
        if options[name]
    }


class FigureName(click.Choice):
    """A figure's name or its short word."""

    def __init__(self) -> None:
        super().__init__(list(dict.fromkeys([*FIGURES, *FIGURE_NAMES])))

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        word = super().convert(value.lower().replace("-", "_"), param, ctx)
        return FIGURE_NAMES.get(word, word)


request_options = common.stacked(
    *map(_figure_option, FIGURES),
    common.layout_option,
    *(
        click.option(f"--{kind}", metavar="WORDS", help=f'Such as "{words}".')
        for kind, words in PARTS.items()
    ),
    *(
        click.option(f"--exclude-{kind}", metavar="WORDS", help=f"No {kind} that fits these.")
        for kind in PARTS
    ),
    common.condition_options,
)
model_options = common.stacked(
    common.world_option, common.model_option, common.fit_option, common.seed_option
)


def request_in(options: Mapping[str, Any]) -> dict[str, Any]:
    """A tool's arguments, from the values of `request_options`."""
    request = {
        "require": _requirements_in(options),
        "parts": {kind: options[kind] for kind in PARTS if options[kind] is not None},
        "exclude": {kind: words for kind in PARTS if (words := options[f"exclude_{kind}"]) is not None},
        **{name: options.get(name) for name in ("layout", "maximize", "minimize", *CONDITIONS)},
    }
    return {name: value for name, value in request.items() if value not in (None, {})}


def models_in(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: options[name] for name in ("world", "model", "fit", "seed")}
