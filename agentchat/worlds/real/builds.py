"""From someone's description of an aircraft to a tree for it. What they leave out is assumed, and said."""

import math
from collections.abc import Mapping
from typing import Any

from agentchat.design.carried import carrying
from agentchat.design.conditions import STANDARD, with_conditions
from agentchat.design.grammar import BODY, EXTRA_MASS, STAR_HUBS, Tree
from agentchat.design.tree import replaced
from agentchat.design.units import written
from agentchat.errors import AgentchatError
from agentchat.flight.result import Result
from agentchat.flight.world import World
from agentchat.parts.lookup import resolve
from agentchat.parts.own import own_parts
from agentchat.parts.records import MM_PER_INCH, Battery, Motor, Part, Propeller
from agentchat.parts.typical import build_parts, motor_for
from agentchat.worlds.real.arms import star_reach_mm, wheelbase_per_reach
from agentchat.worlds.real.built import LEAST_WEIGHED_SHARE, POWER_ITEMS, RealAssembly
from agentchat.worlds.real.quadplane import quadplane_reach_mm
from agentchat.worlds.real.trees import quadplane_tree, star_tree, typical_wing

SPACING_ON_SALE = 1.25  # between the motors of frames on sale, in propeller diameters
ALL_UP_PER_DRY = 1.45
PUSHER_N_PER_KG = 1.6  # what a quadplane's pusher gives at half throttle, standing still
LEAST_PART_SHARE = 0.4  # of a typical part's mass, the least that a very light one could have
WEIGHED_BODY_SHARE = 0.35  # of its estimate, what the body keeps before the parts' masses are doubted


def check_build(world: World, arguments: Mapping[str, Any]) -> Result:
    """`arguments` are those of a `check_build` call."""
    conditions, layout = STANDARD.updated(arguments), arguments.get("layout")
    said: list[str] = []  # what was assumed
    lifters, count = _lift_rotors(arguments, said), int(arguments.get("battery_count", 1))
    rough_kg = arguments.get("mass_kg")
    if rough_kg is None and "dry_mass_kg" in arguments:
        rough_kg = ALL_UP_PER_DRY * arguments["dry_mass_kg"] + conditions.payload_kg
    catalogue = world.catalogue.with_parts(own_parts())
    parts = build_parts(
        catalogue, arguments.get("parts", {}), lifters, rough_kg, _room_mm(arguments, lifters)
    )
    world = world.with_parts(parts)
    if layout == "quadplane":
        world, tree = _quadplane(world, parts, lifters, count, rough_kg, arguments.get("wheelbase_mm"), said)
    else:
        tree = _multirotor(parts, lifters, layout == "coaxial", count, arguments.get("wheelbase_mm"), said)
    if rough_kg is not None:
        dry_kg = arguments.get("dry_mass_kg", math.nan)
        mass_kg = arguments.get("mass_kg", dry_kg + count * parts[2].mass_kg + conditions.payload_kg)
        if "mass_kg" in arguments and "dry_mass_kg" in arguments:
            world = _with_battery_of(
                world, parts[2], (mass_kg - dry_kg - conditions.payload_kg) / count, said
            )
        world = _lightened(world, tree, mass_kg, conditions.payload_kg, "dry_mass_kg" in arguments)
        tree = weighed(world, carrying(tree, world.catalogue), mass_kg, conditions.payload_kg)
    # Flown from what it carries, as it will be once it is saved.
    result = world.evaluate(with_conditions(carrying(tree, world.catalogue), conditions))
    result.assumed[:0] = said
    return result


def weighed(world: World, tree: Tree, mass_kg: float, payload_kg: float) -> Tree:
    """The tree at this all-up mass, which includes the payload. Its body takes up the difference."""
    assembly = _unweighed(world, tree, payload_kg)
    extra_kg = mass_kg - assembly.mass_kg
    if extra_kg < -(1 - LEAST_WEIGHED_SHARE) * assembly.estimated_body_kg:
        items = [
            f"{item} {written(kg, 'kg')}" for item, kg in assembly.estimates_kg.items() if item in POWER_ITEMS
        ]
        raise AgentchatError(
            f"It cannot weigh {written(mass_kg, 'kg', exact=True)} all-up: that leaves nothing for a frame, "
            f"after {', '.join(items)}. Is that its mass without the battery?"
        )
    return with_weighed_difference(tree, extra_kg)


def with_weighed_difference(tree: Tree, extra_kg: float) -> Tree:
    """It is never stored as exactly zero, which would mean that the aircraft was not weighed."""
    return replaced(tree, [((BODY.key, EXTRA_MASS.key), round(extra_kg, 9) or 1e-9)])


def _unweighed(world: World, tree: Tree, payload_kg: float) -> RealAssembly:
    assembly = world.assemble(replaced(tree, [((BODY.key, EXTRA_MASS.key), 0.0)]), payload_kg)
    assert isinstance(assembly, RealAssembly)
    return assembly


def _lift_rotors(arguments: Mapping[str, Any], said: list[str]) -> int:
    layout, count = arguments.get("layout"), arguments.get("propellers")
    if count is None:
        count = {"coaxial": 8, "quadplane": 5}.get(layout or "", 4)
        said.append(f"It is taken to have {count} propellers.")
    count = int(count)
    if layout == "quadplane":
        if count in (4, 8):
            said.append(f"The {count} propellers are taken to be the lift rotors, with a pusher besides.")
        elif count not in (5, 9):
            raise AgentchatError(f"A quadplane has 5 or 9 propellers with its pusher, not {count}.")
        return count - count % 4
    arms = count / 2 if layout == "coaxial" else count
    if arms not in STAR_HUBS:
        kind = "coaxial pairs" if layout == "coaxial" else "arms"
        raise AgentchatError(
            f"I can check multirotors with 3 to 12 or 16 {kind}, but not one with {count} propellers."
        )
    return count


def _room_mm(arguments: Mapping[str, Any], lifters: int) -> float | None:
    """The diameter of propeller that a multirotor of this wheelbase usually has."""
    if "wheelbase_mm" not in arguments or arguments.get("layout") == "quadplane":
        return None
    arms = lifters // 2 if arguments.get("layout") == "coaxial" else lifters
    return arguments["wheelbase_mm"] / wheelbase_per_reach(arms) / star_reach_mm(arms, 1.0, SPACING_ON_SALE)


def _multirotor(
    parts: tuple[Motor, Propeller, Battery],
    rotors: int,
    is_coaxial: bool,
    count: int,
    wheelbase_mm: float | None,
    said: list[str],
) -> Tree:
    arms = rotors // 2 if is_coaxial else rotors
    if wheelbase_mm is None:
        reach_mm = round(star_reach_mm(arms, parts[1].diameter_mm, SPACING_ON_SALE), 1)
        said.append(f"The wheelbase is taken as {written(reach_mm * wheelbase_per_reach(arms), 'mm')}.")
    else:
        reach_mm = wheelbase_mm / wheelbase_per_reach(arms)
    return star_tree(arms, reach_mm, *parts, battery_count=count, is_coaxial=is_coaxial)


def _quadplane(
    world: World,
    parts: tuple[Motor, Propeller, Battery],
    lifters: int,
    count: int,
    mass_kg: float | None,
    wheelbase_mm: float | None,
    said: list[str],
) -> tuple[World, Tree]:
    motor, propeller, battery = parts
    mass_kg = mass_kg or 2 * (lifters * motor.mass_kg + count * battery.mass_kg)
    span_mm, chord_mm = typical_wing(mass_kg)
    inches = max(round(0.95 * propeller.diameter_mm / MM_PER_INCH), 3)
    pusher_propeller = resolve(world.catalogue, "propeller", f"{inches}x{round(0.65 * inches)}")[0]
    suited = motor_for(
        world.catalogue, pusher_propeller, battery.cells, PUSHER_N_PER_KG * mass_kg, "standard"
    )
    pusher = (world.catalogue.motors[suited.name], pusher_propeller)
    said.append(
        f"The wing is taken as {written(span_mm, 'mm')} by {written(chord_mm, 'mm')} and the pusher as a "
        f"{pusher[1].label} on a {pusher[0].label}, which are typical; the range depends on them."
    )
    reach_mm = (
        wheelbase_mm / 2 if wheelbase_mm else round(quadplane_reach_mm(chord_mm, propeller.diameter_mm), 1)
    )
    tree = quadplane_tree(
        reach_mm, *parts, span_mm, chord_mm, *pusher, battery_count=count, is_coaxial=lifters == 8
    )
    return world.with_parts(pusher), tree


def _with_battery_of(world: World, battery: Battery, mass_kg: float, said: list[str]) -> World:
    """Both masses were weighed, so their difference is the battery's."""
    if not 0.5 * battery.mass_kg < mass_kg < 2 * battery.mass_kg:
        said.append("The all-up mass is used; the dry mass does not agree with it and this battery.")
        return world
    assumed = tuple(column for column in battery.assumed if column != "mass_kg")
    return world.with_parts(
        [battery._replace(mass_kg=round(mass_kg, 4), assumed=assumed, source="described")]
    )


def _lightened(world: World, tree: Tree, mass_kg: float, payload_kg: float, keeps_battery: bool) -> World:
    """Where a weighed mass leaves too little for a body, the parts that we estimated are lighter too."""
    assembly = _unweighed(world, tree, payload_kg)
    over_kg = assembly.mass_kg - (1 - WEIGHED_BODY_SHARE) * assembly.estimated_body_kg - mass_kg
    carried: list[Part] = [part for rotor in assembly.rotors for part in (rotor.motor, rotor.propeller)]
    if not keeps_battery:
        carried += [assembly.battery] * assembly.battery_count
    estimated = [part for part in carried if "mass_kg" in part.assumed or part.source == "standard"]
    if over_kg <= 0 or not estimated:
        return world
    share = 1 - over_kg / sum(part.mass_kg for part in estimated)
    return world.with_parts(_scaled(part, share) for part in dict.fromkeys(estimated))


def _scaled(part: Part, share: float) -> Part:
    least_share = 0.75 if isinstance(part, Battery) else LEAST_PART_SHARE  # packs differ less than motors do
    assumed = tuple(dict.fromkeys([*part.assumed, "mass_kg"]))
    source = "guessed" if part.source == "guessed" else "described"
    return part._replace(
        mass_kg=round(part.mass_kg * max(share, least_share), 5), assumed=assumed, source=source
    )
