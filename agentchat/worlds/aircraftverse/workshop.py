"""How to design for the simulator."""

import math
from typing import Any

from agentchat.design.fuselage import body_like, fitted_body
from agentchat.design.grammar import BODY, MASK, Child, Tree
from agentchat.design.tree import battery_count, battery_name, leaves, replaced, value_at
from agentchat.errors import AgentchatError
from agentchat.flight.pieces import TUBE
from agentchat.flight.world import Flight
from agentchat.worlds.aircraftverse import estimate
from agentchat.worlds.aircraftverse.combinations import Airframe, body_mass_kg, combine
from agentchat.worlds.aircraftverse.estimate import MOST_LOAD, MOST_THROTTLE, SimulatorEstimate
from agentchat.worlds.aircraftverse.evaluation import SimulatorFlight
from agentchat.worlds.aircraftverse.frames import arms_for, standard_frames
from agentchat.worlds.workshop import Estimate, Frame, Freedom, Job, Workshop

MOST_RESIDUAL = 0.3  # of a hover's trim, where 1 is the most that counts as steady
LEAST_SPEED_MPS = 4
# The simulator's spins tie four rotors' roll to their yaw, so that they hover only if balanced to the
# millimetre. Five do not, but are nobody's first choice.
FORGIVING_ROTORS = 6
UNFORGIVING = 0.2


class SimulatorWorkshop(Workshop):
    useful_hover_s = 180.0
    packs_add_up = False

    def frames(self) -> list[Frame]:
        return standard_frames()

    def estimate(self, job: Job) -> Estimate:
        assembly = self.world.assemble(job.tree, job.conditions.payload_kg)
        diameter_mm = max(rotor.propeller.diameter_mm for rotor in assembly.rotors)
        rotors_kg = sum(rotor.motor.mass_kg + rotor.propeller.mass_kg for rotor in assembly.rotors)
        batteries = battery_count(job.tree)
        body_kg = batteries * assembly.battery.mass_kg + body_mass_kg(assembly.battery.name)
        tubes_kg = 0.0
        if job.may_shrink:
            tubes_kg = sum(part.mass_kg for part in assembly.placement.parts if part.kind == TUBE)
        # Rounded, so that like frames share one estimate.
        airframe = Airframe(
            rotors=len(assembly.rotors),
            mass_kg=round(assembly.mass_kg - rotors_kg - body_kg - tubes_kg, 1),
            tube_kg_per_mm=round(tubes_kg / diameter_mm, 4),
            span_per_diameter=round(assembly.span_mm / diameter_mm * 2) / 2,
            wheelbase_per_span=round(assembly.wheelbase_mm / assembly.span_mm, 1),
            batteries=batteries,
            density=job.conditions.density,
        )
        return SimulatorEstimate(*combine(self.world.folder, airframe, *job.options.values()))

    def loads(self, flight: Flight) -> dict[str, float]:
        assert isinstance(flight, SimulatorFlight)
        hover = flight.envelope.hover  # the nearest miss, if it does not hover
        battery_load = max(
            flight.limits["battery"].load, hover["current_a"] / flight.assembly.battery.max_current_a
        )
        return {
            "throttle": float(hover["throttle"]) / MOST_THROTTLE,
            "battery": float(battery_load) / MOST_LOAD,
            "motor": float(hover["motor_load"]) / MOST_LOAD,
            "trim": 1 + math.log(max(hover["residual"] / MOST_RESIDUAL, 1)) / 10,
            "speed": 1.1 if flight.figure("max_speed_mps") < LEAST_SPEED_MPS else 0.0,
        }

    def oddness(self, flight: Flight) -> float:
        rotors = flight.assembly.rotors
        parts: set[Any] = {part for rotor in rotors for part in (rotor.motor, rotor.propeller)}
        is_under_volted = any(flight.assembly.battery.cells < rotor.motor.min_cells for rotor in rotors)
        untried = sum(not part.in_dataset for part in parts)
        of_frame = UNFORGIVING if len(rotors) < FORGIVING_ROTORS else 0.0
        return of_frame + float(estimate.oddness(flight.figure("hover_throttle"), is_under_volted, untried))

    def with_batteries(self, tree: Tree, count: int) -> Tree:
        if count not in (1, 2):
            raise AgentchatError(f"An AircraftVerse fuselage holds one battery or two, not {count:g}.")
        return {**tree, BODY.key: fitted_body(battery_name(tree), "single" if count == 1 else "side_by_side")}

    def refitted(self, tree: Tree, freedom: Freedom) -> Tree:
        places = leaves(tree[BODY.key]["fuselage"], (BODY.key, "fuselage"))
        free = [path for path, _ in places if freedom.covers(path)]
        body = {BODY.key: body_like(replaced(tree, [(path, MASK) for path in free])[BODY.key])}
        return replaced(tree, [(path, value_at(body, path)) for path in free])

    def other_arms(self, socket: Child) -> list[tuple[float, Tree]]:
        arms = arms_for(frozenset(side for _, side in socket.sockets)) or arms_for(frozenset())
        return [(arm.joints + 2 * arm.wings, arm.segment) for arm in arms]
