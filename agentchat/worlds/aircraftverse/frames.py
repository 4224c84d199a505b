"""Standard frames: symmetric, balanced arrangements for any number of rotors and wings."""

import itertools
import math
from functools import cache
from typing import NamedTuple

from agentchat.design.fuselage import fitted_body
from agentchat.design.grammar import BODY, HUB, NODE_TYPES, NODES, ROOT, Child, Text, Tree
from agentchat.worlds.workshop import Frame

MOTOR, PROPELLER, BATTERY = "t_motor_MN4010KV475", "apc_propellers_13x4_5MR", "TurnigyGraphene3000mAh4S75C"
RADIUS_MM = 400.0
SPACING_MM = 360.0  # between neighbouring rotors
FORK_DEG = 120.0
MOST_ROTORS_AN_ARM = 3
FRAMES_A_COUNT = 3


class Arm(NamedTuple):
    propellers: int
    wings: int
    joints: int
    segment: Tree


class Hub(NamedTuple):
    propellers: int
    wings: int
    awkwardness: float  # joints, and how far the thrust is from the centre
    node: Tree


def _rotor(length_mm: float, upright: bool = False) -> Tree:
    """`upright` stands on a mast, so its motor is in line with its tube."""
    parts = {"armLength": length_mm, "motor": {"motorType": MOTOR}, "prop": {"propType": PROPELLER}}
    if upright:
        return {"node_type": "AngledPropArm", **parts}
    return {"node_type": "PropArm", **parts, "flange": {"offset": 0.0, "angle": 0.0}}


def _wing(length_mm: float) -> Tree:
    wing = {
        "wingType": "Wing_horiz_hole",
        "nacaProfile": "0012",
        "span": 400.0,
        "chordInner": 150.0,
        "chordOuter": 150.0,
        "taperOffset": True,
        "aileronBias": 0.5,
        "flapBias": 0.5,
        "load": 300.0,
        "tubeOffset": 50.0,
        "tubeRot": 270.0,
    }
    return {
        "node_type": "WingArm",
        "armLength": length_mm,
        "wing": wing,
        "servo": {"servoType": "Hitec_HS_65MG"},
    }


def _side_arm(propellers: int, wings: int, length_mm: float = RADIUS_MM) -> Arm:
    """Rotors in a row. Masts keep the arm's side class; a branch would turn one rotor's thrust downwards."""
    if propellers + wings == 1:
        return Arm(propellers, wings, 0, _wing(length_mm) if wings else _rotor(length_mm))
    rest = _side_arm(propellers - 1, wings, SPACING_MM if propellers > 1 else SPACING_MM / 4)
    segment = {
        "node_type": "SidewaysBendWithTopSegment",
        "angle": 0.0,
        "armLength": length_mm,
        "mainSegment": rest.segment,
        "topSegment": _rotor(50.0, upright=True),
    }
    return Arm(propellers, wings, rest.joints + 1, segment)


@cache
def arms_for(sides: frozenset[str]) -> tuple[Arm, ...]:
    """What can hang on sockets of these side classes with every rotor lifting."""
    if not sides & {"F", "B"}:
        counts = itertools.product(range(MOST_ROTORS_AN_ARM + 1), (0, 1))
        return tuple(_side_arm(propellers, wings) for propellers, wings in counts if propellers or wings)
    if len(sides) > 1:
        return ()
    fork = {
        "node_type": "BranchSegment_Sym",
        "armLength": RADIUS_MM,
        "angle": 180.0,
        "mainSegment": _rotor(SPACING_MM / 2),
    }
    arms = (Arm(2, 0, 1, fork), Arm(0, 1, 0, _wing(RADIUS_MM / 2)))
    if "B" in sides:  # a rotor of class B pushes down
        return arms
    cross = {
        "node_type": "CrossSegment",
        "armLength": RADIUS_MM * 0.6,
        "sideSegment": _rotor(SPACING_MM * 0.8),
        "centerSegment": _rotor(SPACING_MM * 0.7),
    }
    return (*arms, Arm(1, 0, 0, _rotor(RADIUS_MM)), Arm(3, 0, 1, cross))


@cache
def standard_frames() -> list[Frame]:
    """The plainest few for each count of propellers and wings."""
    hubs: dict[tuple[int, int], list[Hub]] = {}
    for name in NODE_TYPES["hub"]:
        children = [field for field in NODES[name].fields if isinstance(field, Child)]
        choices = [arms_for(frozenset(side for _, side in child.sockets)) for child in children]
        for arms in itertools.product(*choices):
            hub = _hub(name, list(zip(children, arms, strict=True)))
            if hub.propellers >= 4 and hub.awkwardness < math.inf:  # fewer cannot hold roll, pitch and yaw
                hubs.setdefault((hub.propellers, hub.wings), []).append(hub)
    frames, blank = [], {field.key: field.default for field in ROOT if isinstance(field, Text)}
    for (propellers, wings), found in sorted(hubs.items()):
        of_counts = propellers / 2 + 4 * (propellers % 2) + 4 * wings + 9 * (wings % 2)
        for place, hub in enumerate(sorted(found, key=lambda hub: hub.awkwardness)[:FRAMES_A_COUNT]):
            tree = blank | {HUB.key: hub.node, BODY.key: fitted_body(BATTERY)}
            awkwardness = hub.awkwardness + of_counts + 3 * place
            frames.append(Frame({"propellers": propellers, "wings": wings}, awkwardness, tree))
    return frames


def _hub(name: str, arms: list[tuple[Child, Arm]]) -> Hub:
    hub: Tree = {"node_type": name} | {field.key: FORK_DEG for field in NODES[name].fields}
    hub |= {child.key: arm.segment for child, arm in arms}
    placed = [
        (math.cos(math.radians(FORK_DEG / 2 if azimuth is None else azimuth)), arm)
        for child, arm in arms
        for azimuth, _ in child.sockets
    ]
    propellers = sum(arm.propellers for _, arm in placed)
    wings = sum(arm.wings for _, arm in placed)
    forwards = [forward for forward, arm in placed if arm.propellers]
    if not forwards or min(forwards) > -0.1 or max(forwards) < 0.1:
        return Hub(propellers, wings, math.inf, hub)
    lopsided = abs(sum(forward * arm.propellers for forward, arm in placed))
    swept = sum(abs(forward) * arm.wings for forward, arm in placed)
    joints = sum(arm.joints for _, arm in placed)
    return Hub(propellers, wings, joints + lopsided + 2 * swept + 0.1 * len(arms), hub)
