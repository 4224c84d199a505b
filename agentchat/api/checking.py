"""How an aircraft that someone has, or plans, would fly."""

from collections.abc import Mapping
from typing import Unpack

from agentchat.api.arguments import GivenConditions, Location, PartGiven, call_arguments, optional_path
from agentchat.design.grammar import REAL
from agentchat.errors import AgentchatError
from agentchat.flight.result import Result
from agentchat.worlds import world_named


def check(
    propellers: int,
    motor: PartGiven | None = None,
    propeller: PartGiven | None = None,
    battery: PartGiven | None = None,
    *,
    parts: Mapping[str, PartGiven] | None = None,
    battery_count: int | None = None,
    mass_kg: float | None = None,
    dry_mass_kg: float | None = None,
    wheelbase_mm: float | None = None,
    layout: str | None = None,
    fit: Location | None = None,
    **conditions: Unpack[GivenConditions],
) -> Result:
    """The build's figures in real air. What is left out is estimated, and listed in `assumed`.

    Give each part on its own, or all in `parts` as for `generate`. `mass_kg` is all-up, and
    `dry_mass_kg` is without battery or load.
    """
    from agentchat.worlds.real.builds import check_build

    named = {"motor": motor, "propeller": propeller, "battery": battery}
    given = {kind: part for kind, part in named.items() if part is not None}
    if given and parts:
        raise AgentchatError("give the parts either one by one or in `parts`, not both")
    arguments = call_arguments(
        "check_build",
        propellers=propellers,
        parts=given or parts,
        battery_count=battery_count,
        mass_kg=mass_kg,
        dry_mass_kg=dry_mass_kg,
        wheelbase_mm=wheelbase_mm,
        layout=layout,
        **conditions,
    )
    return check_build(world_named(REAL, optional_path(fit)), arguments)
