"""The frames that builders choose between: stars, coaxial stars and quadplanes."""

from functools import cache

from agentchat.design.grammar import STAR_HUBS
from agentchat.parts.catalogue import real_catalogue
from agentchat.worlds.real.arms import star_reach_mm
from agentchat.worlds.real.quadplane import quadplane_reach_mm
from agentchat.worlds.real.trees import quadplane_tree, star_tree, typical_wing
from agentchat.worlds.workshop import Frame

MOTOR, PROPELLER, BATTERY, PUSHER = "2216 920KV", "10x4.5", "4S 5000mAh LiPo", "9x6"
LEAST_ROTORS_FOR_MOTOR_OUT = 6
# By arms, and whether each has a pair of rotors. Any other star counts its rotors and `UNUSUAL`.
AWKWARDNESS = {
    (4, False): 0,
    (6, False): 1,
    (8, False): 2,
    (4, True): 3,
    (6, True): 5,
    (3, True): 9,
    (3, False): 20,
}
QUADPLANE_AWKWARDNESS = {1: 4, 2: 12}  # by the rotors on each arm
UNUSUAL = 2


@cache
def standard_frames() -> list[Frame]:
    catalogue, frames = real_catalogue(), []
    motor, propeller = catalogue.motors[MOTOR], catalogue.propellers[PROPELLER]
    parts, (span_mm, chord_mm) = (motor, propeller, catalogue.batteries[BATTERY]), typical_wing(2.0)
    for is_coaxial in (False, True):
        rotors_an_arm = 2 if is_coaxial else 1
        for arms in STAR_HUBS:
            tree = star_tree(
                arms, round(star_reach_mm(arms, propeller.diameter_mm)), *parts, is_coaxial=is_coaxial
            )
            awkwardness = AWKWARDNESS.get((arms, is_coaxial), rotors_an_arm * arms + UNUSUAL)
            frames.append(
                Frame(_figures(rotors_an_arm * arms, pushers=0), awkwardness, tree, _needs(arms, is_coaxial))
            )
        reach_mm = round(quadplane_reach_mm(chord_mm, propeller.diameter_mm))
        pusher = (motor, catalogue.propellers[PUSHER])
        tree = quadplane_tree(reach_mm, *parts, span_mm, chord_mm, *pusher, is_coaxial=is_coaxial)
        frames.append(
            Frame(_figures(4 * rotors_an_arm, pushers=1), QUADPLANE_AWKWARDNESS[rotors_an_arm], tree)
        )
    return frames


def _needs(arms: int, is_coaxial: bool) -> str:
    """An octocopter may be an X8, but a hexacopter is flat."""
    if is_coaxial and arms != 4 and 2 * arms in STAR_HUBS:
        return "layout"
    return "propellers" if arms == 3 else ""


def _figures(lifters: int, pushers: int) -> dict[str, float]:
    may_survive = lifters >= LEAST_ROTORS_FOR_MOTOR_OUT
    return {"propellers": lifters + pushers, "wings": 2 * pushers, "motor_out": 1 if may_survive else 0}
