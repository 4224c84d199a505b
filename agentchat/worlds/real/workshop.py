"""How to design an aircraft that someone will build."""

import math
from functools import cache, partial
from typing import Any

from agentchat.design.conditions import SEA_LEVEL_DENSITY, STANDARD
from agentchat.design.grammar import (
    BATTERY_COUNT,
    BODY,
    EXTRA_MASS,
    HUB,
    MOST_BATTERIES,
    PROPELLER_TYPE,
    QUADPLANE_HUB,
    Field,
    Tree,
)
from agentchat.design.tree import battery_count, battery_name, replaced
from agentchat.errors import AgentchatError
from agentchat.flight.forces import GRAVITY_MPS2
from agentchat.flight.world import Flight
from agentchat.parts.records import Battery, Part, Propeller
from agentchat.worlds.real import preferences
from agentchat.worlds.real.arms import star_reach_mm, wheelbase_per_reach
from agentchat.worlds.real.body import ARM_COUNTS
from agentchat.worlds.real.built import RealAssembly
from agentchat.worlds.real.combinations import Airframe, combine
from agentchat.worlds.real.estimate import Shared, StarEstimate
from agentchat.worlds.real.evaluation import RealFlight
from agentchat.worlds.real.fit import load_fit
from agentchat.worlds.real.frames import standard_frames
from agentchat.worlds.real.preferences import MARGINS, Build
from agentchat.worlds.real.quadplane import quadplane_reach_mm
from agentchat.worlds.real.soundness import USUAL_THRUST_TO_WEIGHT
from agentchat.worlds.real.winged import Pushers, QuadplaneEstimate, wing_for
from agentchat.worlds.workshop import Estimate, Frame, Job, Workshop

CLOSEST_SPACING = 1.05  # between neighbouring motors, in diameters, as on tight frames on sale
LEAST_PUSHER_SHARE = 0.35  # static thrust over weight
NOT_FLAT = 0.3  # the oddness of one of AircraftVerse's frames
TOO_GOOD = 0.5
SEVERAL_KINDS = 0.2  # of rotor


class RealWorkshop(Workshop):
    least_thrust_to_weight = USUAL_THRUST_TO_WEIGHT
    useful_hover_s = 720.0
    usual_mass_kg = 1.2
    packs_add_up = True

    def frames(self) -> list[Frame]:
        return standard_frames()

    def estimate(self, job: Job) -> Estimate:
        assembly, has_wing = self.world.assemble(job.tree), job.tree[HUB.key]["node_type"] == QUADPLANE_HUB
        lifters = [rotor for rotor in assembly.rotors if rotor.side != "pusher"]
        arms = max(sum(rotor.side != "lower" for rotor in lifters), 3)
        wheelbase_mm = (
            job.least_wheelbase_mm if job.may_shrink else max(job.least_wheelbase_mm, assembly.wheelbase_mm)
        )
        airframe = Airframe(
            arms=arms,
            lifters=len(lifters),
            has_wing=has_wing,
            spacing=CLOSEST_SPACING * job.margin,
            least_reach_mm=0.0 if has_wing else wheelbase_mm / wheelbase_per_reach(arms),
            extra_kg=job.tree[BODY.key][EXTRA_MASS.key],
            pack_count=None if job.freedom.covers((BODY.key, BATTERY_COUNT.key)) else battery_count(job.tree),
        )
        fit, options = load_fit(self.world.folder), tuple(job.options.values())
        tables, picks = combine(fit, airframe, job.conditions, options, frozenset(job.is_named))
        shared = Shared(tables, cache(partial(self._motor_out_thrust, job.tree)))
        if not has_wing:
            return StarEstimate(shared, picks)
        pushers = Pushers(self.world, job)
        present_cells = self.world.catalogue.batteries[battery_name(job.tree)].cells

        def equip_wing(mass_kg: float, cells: int) -> dict[Field, Any]:
            if job.may_shrink:
                return wing_for(mass_kg) | pushers.suiting(mass_kg, cells)
            return {} if cells == present_cells else pushers.suiting(mass_kg, cells)

        return QuadplaneEstimate(
            shared._replace(equip_wing=equip_wing, least_speed_mps=job.least_speed_mps), picks
        )

    def _motor_out_thrust(self, tree: Tree) -> float:
        """Loads the frame ever more, and gives the least thrust to weight at which it still survived."""
        least, step_kg = math.inf, self.world.assemble(tree).mass_kg / 12
        for steps in range(60):
            flight = self.world.fly(tree, STANDARD.updated({"payload_kg": min(steps * step_kg, 1000)}))
            if not flight.figure("motor_out"):
                break
            least = flight.figure("thrust_to_weight")
        return least if least < math.inf else 2.5

    def loads(self, flight: Flight) -> dict[str, float]:
        assert isinstance(flight, RealFlight)
        aircraft, limits = flight.aircraft, flight.limits
        loads = {name: limits[name].load / margin for name, margin in MARGINS.items() if name in limits}
        if wind_mps := flight.conditions.wind_mps:
            loads["wind"] = wind_mps / preferences.MOST_WIND_SHARE / max(aircraft.on_rotors.top_mps, 1)
        if aircraft.polar and isinstance(flight.assembly, RealAssembly):
            stall_mps = aircraft.stall_mps * math.sqrt(flight.conditions.density / SEA_LEVEL_DENSITY)
            loads["stall"] = stall_mps / preferences.MOST_STALL_MPS
            loads["slenderness"] = limits["slenderness"].load / preferences.MOST_ASPECT_SHARE
            loads["pusher"] = (
                LEAST_PUSHER_SHARE * aircraft.weight_n / flight.assembly.outfit.fittings[-1].full_thrust_n
            )
        return loads

    def oddness(self, flight: Flight) -> float:
        assert isinstance(flight, RealFlight) and isinstance(flight.assembly, RealAssembly)
        assembly, lifters, hub = flight.assembly, flight.aircraft.lifters, flight.tree[HUB.key]
        if not lifters:
            return NOT_FLAT
        motor, propeller, fittings = lifters[0].motor, lifters[0].propeller, assembly.outfit.fittings
        discs_m2 = sum(
            math.pi / 4e6 * rotor.propeller.diameter_mm**2 for rotor in lifters if rotor.side != "lower"
        )
        least_mm = self.least_arm_mm(flight.tree)
        build = Build(
            mass_kg=assembly.mass_kg,
            thrust_to_weight=flight.thrust_to_weight,
            arms=sum(rotor.side != "lower" for rotor in lifters),
            disc_loading_pa=assembly.mass_kg * GRAVITY_MPS2 / discs_m2,
            hover_w_per_kg=float(flight.aircraft.hover["power_w"]) / assembly.mass_kg,
            hover_time_s=flight.hover_time_s,
            motor_kg=motor.mass_kg,
            diameter_mm=propeller.diameter_mm,
            spare_reach=hub["mainSegment"]["armLength"] / least_mm if least_mm else 1.0,
            full_current_load=max(
                fitting.full_current_a / fitting.motor.max_current_a for fitting in fittings
            ),
            heat_load=flight.limits["heat"].load,
            battery_load=flight.limits["battery"].load,
            cells=assembly.battery.cells,
            packs=assembly.battery_count,
            pack_share=assembly.battery_count
            * assembly.battery.mass_kg
            / (assembly.mass_kg - assembly.payload_kg),
            is_li_ion=assembly.battery.chemistry == "li-ion",
            pack_wh_per_kg=assembly.battery.energy_wh / assembly.battery.mass_kg,
            cost_usd=flight.cost_usd,
            own_parts=sum(part.source == "own" for part in (motor, propeller, assembly.battery)),
        )
        cost = float(preferences.oddness(build)) + (0.0 if least_mm else NOT_FLAT)
        if not preferences.is_believable(motor):
            cost += TOO_GOOD
        return cost + SEVERAL_KINDS * (sum(not fitting.is_pusher for fitting in fittings) - 1)

    def with_batteries(self, tree: Tree, count: int) -> Tree:
        if count not in BATTERY_COUNT.options:
            raise AgentchatError(f"A design has from 1 to {MOST_BATTERIES} batteries, not {count:g}.")
        return replaced(tree, [((BODY.key, BATTERY_COUNT.key), int(count))])

    def suits(self, place: Field, part: Part) -> bool:
        if isinstance(part, Propeller):
            return preferences.suits_lift(part) if place is PROPELLER_TYPE else preferences.suits_pusher(part)
        return preferences.suits_pack(part) if isinstance(part, Battery) else preferences.is_believable(part)

    def least_arm_mm(self, tree: Tree) -> float | None:
        hub = tree[HUB.key]
        if hub["node_type"] not in ARM_COUNTS and hub["node_type"] != QUADPLANE_HUB:
            return None
        diameter_mm = self.world.catalogue.propellers[hub["mainSegment"]["prop"]["propType"]].diameter_mm
        if hub["node_type"] == QUADPLANE_HUB:
            return quadplane_reach_mm(hub["wing"]["chord"], diameter_mm, CLOSEST_SPACING)
        return star_reach_mm(ARM_COUNTS[hub["node_type"]], diameter_mm, CLOSEST_SPACING)
