"""Walks AircraftVerse's hubs and segments, and puts each component of a world's kit in its place.

Millimetres and degrees, from the centre of the main hub's top face. The tree's "front" is at -x:
AircraftVerse flies its designs rear first.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from agentchat.design.grammar import NODES, Child, Tree
from agentchat.flight.components import Component
from agentchat.flight.pieces import OUTSIDE_MOUNT, to_world
from agentchat.flight.placement import Placement, Wing
from agentchat.flight.vectors import DOWN, FORWARD, RIGHT, UP, Vector, cross, moved, scaled, turned
from agentchat.flight.wings import Planform, thickness_ratio, winged
from agentchat.parts.catalogue import Catalogue
from agentchat.parts.records import Motor, Propeller

HUB_HALF_MM = 10.16  # half a hub's thickness, and the distance from its centre to the start of a tube
MAIN_HUB_CENTRE_MM = (0.0, 0.0, HUB_HALF_MM)
LINK_MM = 50.0  # the short tube after a bend, and in a mast


class Kit(NamedTuple):
    """What a world builds frames from."""

    tube: Callable[[float], Component]  # of this length, along z
    hub: Callable[..., Component]  # with sockets at these angles
    rotor: Callable[[Motor, Propeller], Component]  # a mount, a motor and a propeller, along z
    mount_height_mm: float
    foot_below_tube_mm: float = 0.0  # for a mount that stands across its tube
    socket_depth_mm: float = 0.0  # for one that is in line with it


class Side(NamedTuple):
    """A label handed down the tree. It decides how angles are mirrored."""

    name: str
    angle_sign: float
    children: str  # the sides of the first and second child of a cross or branch
    mirrored: bool  # wings and masts are built the other way round


SIDES = {
    "R": Side("R", angle_sign=1.0, children="FB", mirrored=False),
    "L": Side("L", angle_sign=-1.0, children="BF", mirrored=True),
    "F": Side("F", angle_sign=0.0, children="LR", mirrored=False),
    "B": Side("B", angle_sign=0.0, children="LR", mirrored=True),
}


@dataclass(slots=True)
class Socket:
    """Where a tube starts, or, for a hub's own frame, the hub's centre."""

    point: Vector
    direction: Vector
    up: Vector
    side: Side
    mount: int

    @property
    def left(self) -> Vector:
        return cross(self.up, self.direction)

    def outlet(self, direction: Vector, up: Vector, side: Side | None = None) -> "Socket":
        """The socket of this hub that faces in `direction`."""
        return Socket(moved(self.point, direction, HUB_HALF_MM), direction, up, side or self.side, self.mount)


class Segments:
    """Places the main hub when it is made, so that a body can be mounted on that before the arms are."""

    def __init__(self, hub: Tree, kit: Kit, catalogue: Catalogue, placement: Placement) -> None:
        self.kit, self.catalogue, self.placement = kit, catalogue, placement
        self._arms = [
            (SIDES[side].angle_sign * hub["angle"] / 2 if azimuth is None else azimuth, side, hub[field.key])
            for field in NODES[hub["node_type"]].fields
            if isinstance(field, Child)
            for azimuth, side in field.sockets
        ]
        component = kit.hub(*[azimuth for azimuth, _, _ in self._arms])
        self.main_hub = placement.add(component, MAIN_HUB_CENTRE_MM, FORWARD, DOWN, OUTSIDE_MOUNT)

    def place_arms(self) -> None:
        for azimuth, side, node in self._arms:
            hub = Socket(MAIN_HUB_CENTRE_MM, FORWARD, UP, SIDES[side], self.main_hub)
            self._segment(node, hub.outlet(turned(FORWARD, RIGHT, azimuth), UP))

    def _tube(self, start: Socket, length_mm: float) -> Socket:
        """Returns the tube's far end."""
        tube = self.placement.add(
            self.kit.tube(length_mm), start.point, start.up, start.direction, start.mount
        )
        return Socket(
            moved(start.point, start.direction, length_mm), start.direction, start.up, start.side, tube
        )

    def _hub(self, start: Socket, length_mm: float, normal: Vector, *outlets_deg: float) -> Socket:
        """A tube, then a hub whose outlets turn about `normal`. Returns the hub's own frame."""
        hub = self._tube(start, length_mm)
        hub.point = moved(hub.point, hub.direction, HUB_HALF_MM)
        hub.mount = self.placement.add(
            self.kit.hub(180.0, *outlets_deg), hub.point, hub.direction, normal, hub.mount
        )
        return hub

    def _link(self, start: Socket) -> Socket:
        return self._hub(start, LINK_MM, start.up, 0.0).outlet(start.direction, start.up)

    def _pitch(self, start: Socket, length_mm: float, angle_deg: float) -> Socket:
        if not start.side.angle_sign:  # on the centre line a bend stays straight, its hub lying flat
            return self._hub(start, length_mm, start.up, 0.0).outlet(start.direction, start.up)
        direction, up = start.direction, start.up
        hub = self._hub(start, length_mm, start.left, -angle_deg)
        return hub.outlet(turned(direction, up, angle_deg), turned(up, direction, -angle_deg))

    def _segment(self, node: Tree, start: Socket) -> None:
        match node["node_type"]:
            case "PropArm":
                end = self._tube(start, node["armLength"])
                foot = moved(
                    moved(end.point, end.direction, -HUB_HALF_MM), end.up, -self.kit.foot_below_tube_mm
                )
                self._rotor(node, end, foot, end.direction, end.up)
            case "AngledPropArm":
                end = self._tube(start, node["armLength"])
                foot = moved(end.point, end.direction, -self.kit.socket_depth_mm)
                self._rotor(node, end, foot, end.up, end.direction)
            case "WingArm":
                self._wing(node, self._tube(start, node["armLength"]))
            case "AngledWingArm":
                bent = self._link(self._pitch(start, node["arm1Length"], 90.0))
                self._wing(node, self._tube(bent, node["arm2Length"]))
            case "BendSegment":
                bent = self._pitch(start, node["armLength"], node["angle"])
                self._segment(node["mainSegment"], self._link(bent))
            case "DoubleBendSegment":
                bent = self._pitch(start, node["arm1Length"], node["angle"])
                level = self._pitch(bent, node["arm2Length"], -node["angle"])
                self._segment(node["mainSegment"], self._link(level))
            case "SidewaysBendSegment" | "SidewaysBendWithTopSegment":
                self._sideways(node, start)
            case "CrossSegment":
                hub = self._hub(start, node["armLength"], start.up, 90.0, -90.0, 0.0)
                for side, sign in zip(start.side.children, (1.0, -1.0), strict=True):
                    self._segment(
                        node["sideSegment"], hub.outlet(scaled(hub.left, sign), hub.up, SIDES[side])
                    )
                self._segment(node["centerSegment"], hub.outlet(hub.direction, hub.up))
            case _:
                self._branch(node, start)

    def _sideways(self, node: Tree, start: Socket) -> None:
        angle_deg = -start.side.angle_sign * node["angle"]
        hub = self._hub(start, node["armLength"], start.up, angle_deg)
        onward = turned(hub.direction, hub.left, angle_deg)
        self._segment(node["mainSegment"], hub.outlet(onward, hub.up))
        if "topSegment" in node:
            self._segment(node["topSegment"], hub.outlet(hub.up, scaled(onward, -1.0)))

    def _branch(self, node: Tree, start: Socket) -> None:
        half_deg = node["angle"] / 2
        hub = self._hub(start, node["armLength"], start.up, half_deg, -half_deg)
        left, right = (turned(hub.direction, hub.left, angle) for angle in (half_deg, -half_deg))
        first = node.get("mainSegment") or node.get("frontSegment") or node["leftSegment"]
        second = node.get("mainSegment") or node.get("rearSegment") or node["rightSegment"]
        outlets = (right, left) if start.side is SIDES["L"] else (left, right)
        for child, direction, side in zip((first, second), outlets, start.side.children, strict=True):
            self._segment(child, hub.outlet(direction, hub.up, SIDES[side]))
        if "topSegment" in node:
            mast = hub.outlet(hub.up, scaled(right if start.side.mirrored else left, -1.0))
            self._segment(node["topSegment"], self._link(mast))

    def _rotor(self, node: Tree, end: Socket, foot: Vector, x_axis: Vector, axis: Vector) -> None:
        motor = self.catalogue.motors[node["motor"]["motorType"]]
        propeller = self.catalogue.propellers[node["prop"]["propType"]]
        self.placement.add(self.kit.rotor(motor, propeller), foot, x_axis, axis, end.mount)
        position = moved(foot, axis, self.kit.mount_height_mm + motor.length_mm)
        self.placement.add_rotor(motor, propeller, position, axis, end.side.name)

    def _wing(self, node: Tree, end: Socket) -> None:
        wing, side, along = node["wing"], end.side, end.direction
        chordwise = turned(end.up, cross(along, end.up), side.angle_sign * wing["tubeRot"])
        straight_edge = 0.0 if wing["taperOffset"] else 1.0
        plan = Planform(wing["span"], wing["chordInner"], wing["chordOuter"], straight_edge)
        if wing["wingType"] == "Wing_horiz_hole":  # the tube goes into the root
            if side.mirrored:  # AircraftVerse swaps the chords, so a pair is not a mirror image
                plan = plan._replace(root_mm=plan.tip_mm, tip_mm=plan.root_mm)
            spanwise, normal, servo_side = along, cross(along, chordwise), 1.0
            root = moved(end.point, chordwise, -plan.point(0.25, plan.span_mm / 2)[0])
        else:  # the tube goes through the wing's thickness
            servo_side = -1.0 if side.mirrored else 1.0
            spanwise, normal = scaled(cross(chordwise, along), servo_side), along
            hole = plan.point(0.25, wing["tubeOffset"])
            depth_mm = 0.495 * thickness_ratio(wing) * plan.chord_mm(wing["tubeOffset"])
            root = to_world(end.point, chordwise, normal, spanwise, (-hole[0], -depth_mm, -hole[2]))
        component = winged(wing, node["servo"]["servoType"], plan, servo_side)
        part = self.placement.add(component, root, chordwise, spanwise, end.mount)
        position = to_world(root, chordwise, normal, spanwise, plan.point(0.25, plan.span_mm / 2))
        self.placement.wings.append(Wing(part, wing, position, normal))
