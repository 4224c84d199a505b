"""New designs, and changes to a design."""

from collections.abc import Mapping, Sequence
from random import Random

from agentchat import flight
from agentchat.api.arguments import Location, Requirements, call_arguments
from agentchat.api.evaluating import evaluate
from agentchat.api.models import designer
from agentchat.design.grammar import Tree
from agentchat.design.reading import tree_from
from agentchat.designer.request import Request
from agentchat.errors import AgentchatError
from agentchat.flight.result import Result
from agentchat.progress import Progress, no_progress


def generate(
    require: Requirements | None = None,
    *,
    parts: Mapping[str, str] | None = None,
    payload_kg: float = 0.0,
    maximize: str | None = None,
    minimize: str | None = None,
    count: int = 1,
    raw: bool = False,
    seed: int | None = None,
    model: Location | None = None,
    progress: Progress = no_progress,
) -> list[Result]:
    """Sound designs that meet the request, or the nearest ones with `unmet` set.

    With `raw` they are AGENT's own samples, unranked and untuned.
    """
    asked = {"parts": parts, "payload_kg": payload_kg, "maximize": maximize, "minimize": minimize}
    arguments = call_arguments("generate_design", require, **asked, count=None if raw else count)
    request, random = Request.from_arguments(arguments), Random(seed)
    if not raw:
        results = designer(model).generate(request, count, random, progress)
        return [_explained(request, result, random, progress, result is results[0]) for result in results]
    if maximize or minimize or payload_kg:
        raise AgentchatError("AGENT's raw samples cannot maximize, minimize or allow for a payload")
    return [
        request.judged(flight.evaluate(tree))
        for tree in designer(model).sample(request, count, random, progress)
    ]


def refine(
    tree: Tree,
    require: Requirements | None = None,
    *,
    scale: Mapping[str, float] | None = None,
    change: Mapping[str, float] | None = None,
    keep: Sequence[str] = (),
    parts: Mapping[str, str] | None = None,
    payload_kg: float = 0.0,
    maximize: str | None = None,
    minimize: str | None = None,
    seed: int | None = None,
    model: Location | None = None,
    progress: Progress = no_progress,
) -> Result:
    """A sound design that meets the request and changes as little of `tree` as it can."""
    asked = {"parts": parts, "payload_kg": payload_kg, "maximize": maximize, "minimize": minimize}
    arguments = call_arguments(
        "refine_design", require, **asked, scale=scale, change=change, keep=list(keep) or None
    )
    before, random = evaluate(tree, payload_kg=payload_kg), Random(seed)
    request = Request().refined(arguments, before.design, before.scores)
    return _explained(
        request, designer(model).refine(before.design, request, random, progress), random, progress, True
    )


def fill(
    tree: Tree,
    *,
    raw: bool = False,
    seed: int | None = None,
    model: Location | None = None,
    progress: Progress = no_progress,
) -> Result:
    """The tree with its masks filled and all else as given. With `raw` it is AGENT's first answer."""
    masked, request, random = tree_from(tree, allow_masks=True), Request(), Random(seed)
    if raw:
        return flight.evaluate(designer(model).sample(request, 1, random, progress, masked)[0])
    return _explained(
        request, designer(model).fill(masked, request, random, progress), random, progress, False
    )


def _explained(
    request: Request, result: Result, random: Random, progress: Progress, may_redesign: bool
) -> Result:
    from agentchat.designer.shortfall import explain

    result.warnings[:0] = explain(request, result, random, progress, may_redesign)
    return result
