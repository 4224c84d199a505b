"""Making designs: new ones, better ones, completed ones, and those along a trade-off."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Literal, Unpack

from agentchat.api.arguments import (
    GivenConditions,
    Location,
    PartGiven,
    Requirements,
    WorldName,
    call_arguments,
    check_condition_names,
    checked_tree,
    plain,
)
from agentchat.api.models import designer
from agentchat.design.grammar import Tree
from agentchat.designer.request import Request
from agentchat.errors import AgentchatError
from agentchat.flight.result import Result
from agentchat.progress import Progress, no_progress

Layout = Literal["coaxial", "quadplane"]


def generate(
    require: Requirements | None = None,
    *,
    parts: Mapping[str, PartGiven] | None = None,
    exclude: Mapping[str, str] | None = None,
    layout: Layout | None = None,
    maximize: str | None = None,
    minimize: str | None = None,
    count: int = 1,
    raw: bool = False,
    world: WorldName | None = None,
    seed: int | None = None,
    model: Location | None = None,
    fit: Location | None = None,
    progress: Progress = no_progress,
    **conditions: Unpack[GivenConditions],
) -> list[Result]:
    """Sound designs that meet the request, or the nearest ones with `unmet` set.

    With `raw` they are AGENT's own samples, unchecked and untuned.
    """
    check_condition_names(conditions)
    asked = {"parts": parts, "exclude": exclude, "layout": layout, "maximize": maximize, "minimize": minimize}
    arguments = call_arguments(
        "generate_design", require, **asked, **conditions, world=world, count=None if raw else count
    )
    maker, request, random = designer(model, fit), Request.from_arguments(arguments), Random(plain(seed))
    if raw:
        if maximize or minimize:
            raise AgentchatError("AGENT's raw samples cannot maximize or minimize")
        if count < 1:
            raise AgentchatError(f"count must be at least 1, not {count}.")
        trees, flown_in = maker.sample(request, count, random, progress), maker.world(request.world)
        return [request.judged(flown_in.evaluate(tree, request.conditions)) for tree in trees]
    results = maker.generate(request, count, random, progress)
    for result in results:
        result.warnings[:0] = maker.explain(
            request, result, random, progress, is_brief=result is not results[0]
        )
    return results


def refine(
    tree: Tree | Result,
    require: Requirements | None = None,
    *,
    scale: Mapping[str, float] | None = None,
    change: Mapping[str, float] | None = None,
    keep: Sequence[str] = (),
    parts: Mapping[str, PartGiven] | None = None,
    exclude: Mapping[str, str] | None = None,
    layout: Layout | None = None,
    maximize: str | None = None,
    minimize: str | None = None,
    extreme: bool = False,
    world: WorldName | None = None,
    seed: int | None = None,
    model: Location | None = None,
    fit: Location | None = None,
    progress: Progress = no_progress,
    **conditions: Unpack[GivenConditions],
) -> Result:
    """A sound design that meets the request and changes as little of `tree` as it can.

    It stays in the tree's world, unless `world` names the other.
    """
    check_condition_names(conditions)
    asked = {"parts": parts, "exclude": exclude, "layout": layout, "maximize": maximize, "minimize": minimize}
    changes = {"scale": scale, "change": change, "keep": keep or None, "extreme": extreme, "world": world}
    arguments = call_arguments("refine_design", require, **asked, **changes, **conditions)
    maker, tree, random = designer(model, fit), checked_tree(tree), Random(plain(seed))
    standing = Request.for_tree(tree)
    scores = maker.world(standing.world).fly(tree, standing.conditions.updated(arguments)).scores
    request = standing.refined(arguments, tree, scores)
    result = maker.refine(tree, request, random, progress)
    result.warnings[:0] = maker.explain(request, result, random, progress)
    return result


def fill(
    tree: Tree | Result,
    *,
    raw: bool = False,
    seed: int | None = None,
    model: Location | None = None,
    fit: Location | None = None,
    progress: Progress = no_progress,
    **conditions: Unpack[GivenConditions],
) -> Result:
    """The tree with its masks filled and all else as given. With `raw` it is AGENT's first answer."""
    check_condition_names(conditions)
    maker, masked, random = designer(model, fit), checked_tree(tree, allow_masks=True), Random(plain(seed))
    request = Request.for_tree(masked)
    request = request.in_conditions(
        request.conditions.updated(call_arguments("generate_design", None, **conditions))
    )
    if raw:
        [filled] = maker.sample(request, 1, random, progress, masked)
        return maker.world(request.world).evaluate(filled, request.conditions)
    result = maker.fill(masked, request, random, progress)
    result.warnings[:0] = maker.explain(request, result, random, progress, may_redesign=False)
    return result


def tradeoff(
    first: str,
    second: str,
    require: Requirements | None = None,
    *,
    parts: Mapping[str, PartGiven] | None = None,
    exclude: Mapping[str, str] | None = None,
    layout: Layout | None = None,
    world: WorldName | None = None,
    seed: int | None = None,
    model: Location | None = None,
    fit: Location | None = None,
    progress: Progress = no_progress,
    **conditions: Unpack[GivenConditions],
) -> list[Result]:
    """About ten sound designs, of which none beats another in both figures, in the order of the first.

    If nothing meets the request, the nearest design, with `unmet` set.
    """
    check_condition_names(conditions)
    asked = {"between": [first, second], "parts": parts, "exclude": exclude, "layout": layout, "world": world}
    arguments = call_arguments("explore_tradeoff", require, **asked, **conditions)
    maker, request, random = designer(model, fit), Request.from_arguments(arguments), Random(plain(seed))
    results = maker.tradeoff(request, (first, second), random, progress)
    for result in results:
        result.warnings[:0] = maker.explain(request, result, random, progress)
    return results
