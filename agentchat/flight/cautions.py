"""Warnings that hold in any world."""

from agentchat.flight.assembly import Assembly
from agentchat.flight.result import Collision
from agentchat.flight.world import Flight
from agentchat.parts.records import Motor

NAMED_AT_MOST = 3


def overvolted_motors(assembly: Assembly) -> list[Motor]:
    counts, cells = assembly.part_counts, assembly.battery.cells
    counted = counts.get("motor", []) + counts.get("pusher_motor", [])
    return list(dict.fromkeys([motor for motor, _ in counted if motor.max_cells < cells]))


def motor_out_warning(flight: Flight) -> list[str]:
    if flight.figure("motor_out"):
        lifters = [rotor for rotor in flight.assembly.rotors if rotor.side != "pusher"]
        if len(lifters) == 6 and lifters[0].side != "upper":
            return [
                "With one motor out, a flat hexacopter balances but has almost no control of its heading."
            ]
    return []


def collision_warning(assembly: Assembly, opening: str) -> list[str]:
    """One sentence on the collisions that could be avoided, if there are any."""
    if not assembly.avoidable_collisions:
        return []
    discs = {rotor.part for rotor in assembly.rotors}  # the worst in practice, so they are named first
    avoidable = sorted(
        assembly.avoidable_collisions, key=lambda pair: (pair.first not in discs) + (pair.second not in discs)
    )
    named = [_describe(assembly, collision) for collision in avoidable[:NAMED_AT_MOST]]
    if len(avoidable) > NAMED_AT_MOST:
        named.append(f"and {len(avoidable) - NAMED_AT_MOST} more")
    return [f"{opening}: {'; '.join(named)}."]


def _describe(assembly: Assembly, collision: Collision) -> str:
    pair = f"the {collision.first_name} and the {collision.second_name}"
    if collision.cause:
        return f"{pair} ({collision.cause})"
    overlap_mm = assembly.disc_overlap_mm(collision)
    return f"{pair} overlap" + (f" by {max(overlap_mm, 1):,.0f} mm" if overlap_mm is not None else "")
