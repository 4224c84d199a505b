"""Walks a design tree and puts every component in its place.

Millimetres and degrees. +x is the direction of flight, +y is right and +z is down, from the centre of the
main hub's top face. The tree's "front" is at -x: AircraftVerse flies its designs rear first.
"""

import struct
from typing import NamedTuple

from agentchat.design.grammar import NODES, Child, Tree
from agentchat.parts.records import MOTORS
from agentchat.flight import components
from agentchat.flight.components import FLANGE_HEIGHT_MM, HUB_HALF_MM, Clash, Component, Part, Planform
from agentchat.worlds.aircraftverse.core import core
from agentchat.flight.pieces import FRAME, OUTSIDE_MOUNT, to_world
from agentchat.flight.vectors import (
    DOWN,
    FORWARD,
    ORIGIN,
    RIGHT,
    UP,
    Vector,
    cross,
    moved,
    scaled,
    turned,
)

LINK_MM = 50.0  # the short tube after a bend, and in a mast
FLANGE_FOOT_BELOW_TUBE_MM = 27.093
FLANGE_SOCKET_DEPTH_MM = 22.013

_pack_frame = struct.Struct(f"{FRAME.dtype.itemsize // 8}d").pack


class Side(NamedTuple):
    """A label handed down the tree. It decides how angles are mirrored and how rotors turn."""

    angle_sign: float
    children: str  # the sides of the first and second child of a cross or branch
    spin: float
    thrust_sign: float  # -1 pushes towards the motor
    mirrored: bool  # wings and masts are built the other way round


SIDES = {
    "R": Side(1.0, "FB", -1.0, 1.0, False),
    "L": Side(-1.0, "BF", 1.0, 1.0, True),
    "F": Side(0.0, "LR", -1.0, 1.0, False),
    "B": Side(0.0, "LR", -1.0, -1.0, True),
}


class Socket(NamedTuple):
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


class Rotor(NamedTuple):
    part: int  # the propeller; its motor is the part before it
    motor: str
    propeller: str
    position_mm: Vector
    thrust_axis: Vector
    spin: float


class Wing(NamedTuple):
    part: int
    fields: Tree
    position_mm: Vector  # the quarter-chord point at mid span
    normal: Vector


class Placement:
    """The components of one design, each with its frame."""

    def __init__(self, tree: Tree) -> None:
        self.parts: list[Part] = []
        self.rows: list[bytes] = []
        self.frames: list[bytes] = []
        self.clashes: list[Clash] = []
        self.rotors: list[Rotor] = []
        self.wings: list[Wing] = []

        node, body = tree["hub"], tree["fuselageWithComponents"]
        arms = [
            (SIDES[side].angle_sign * node["angle"] / 2 if azimuth is None else azimuth, side, field.key)
            for field in NODES[node["node_type"]].fields
            if isinstance(field, Child)
            for azimuth, side in field.sockets
        ]
        centre = (0.0, 0.0, HUB_HALF_MM)
        main = self._add(components.hub(*[arm[0] for arm in arms]), centre, FORWARD, DOWN, OUTSIDE_MOUNT)
        layout = tuple(body["fuselage"].items())
        self._add(core(body["battery"]["batteryType"], layout), ORIGIN, FORWARD, DOWN, main)
        self.cargo_piece = len(self.rows) - 1
        for azimuth, side, key in arms:
            hub = Socket(centre, FORWARD, UP, SIDES[side], main)
            self._segment(node[key], hub.outlet(turned(FORWARD, RIGHT, azimuth), UP))

    def _add(self, component: Component, origin: Vector, x_axis: Vector, z_axis: Vector, mount: int) -> int:
        """Returns the index of the component's first part."""
        first = len(self.parts)
        self.parts += component.parts
        self.rows += component.rows
        self.frames.append(_pack_frame(len(component.rows), first, mount, *origin, *x_axis, *z_axis))
        for clash in component.clashes:
            self.clashes.append(Clash(clash.first + first, clash.second + first, *clash[2:]))
        return first

    def _tube(self, start: Socket, length_mm: float) -> Socket:
        """Returns the tube's far end."""
        point, direction, up, side, mount = start
        tube = self._add(components.tube(length_mm), point, up, direction, mount)
        return Socket(moved(point, direction, length_mm), direction, up, side, tube)

    def _hub(self, start: Socket, length_mm: float, normal: Vector, *outlets_deg: float) -> Socket:
        """A tube, then a hub whose outlets turn about `normal`. Returns the hub's own frame."""
        end, direction, up, side, tube = self._tube(start, length_mm)
        centre = moved(end, direction, HUB_HALF_MM)
        hub = self._add(components.hub(180.0, *outlets_deg), centre, direction, normal, tube)
        return Socket(centre, direction, up, side, hub)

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
                    moved(end.point, end.direction, -HUB_HALF_MM), end.up, -FLANGE_FOOT_BELOW_TUBE_MM
                )
                self._rotor(node, end, foot, end.direction, end.up)
            case "AngledPropArm":
                end = self._tube(start, node["armLength"])
                foot = moved(end.point, end.direction, -FLANGE_SOCKET_DEPTH_MM)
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
        motor, propeller = node["motor"]["motorType"], node["prop"]["propType"]
        self._add(components.rotor(motor, propeller), foot, x_axis, axis, end.mount)
        position = moved(foot, axis, FLANGE_HEIGHT_MM + MOTORS[motor].length_mm)
        thrust_axis = scaled(axis, end.side.thrust_sign)
        self.rotors.append(Rotor(len(self.parts) - 1, motor, propeller, position, thrust_axis, end.side.spin))

    def _wing(self, node: Tree, end: Socket) -> None:
        wing, side, along = node["wing"], end.side, end.direction
        chordwise = turned(end.up, cross(along, end.up), side.angle_sign * wing["tubeRot"])
        plan = Planform(wing["span"], wing["chordInner"], wing["chordOuter"], float(not wing["taperOffset"]))
        if wing["wingType"] == "Wing_horiz_hole":  # the tube goes into the root
            if side.mirrored:  # AircraftVerse swaps the chords, so a pair is not a mirror image
                plan = plan._replace(root_mm=plan.tip_mm, tip_mm=plan.root_mm)
            spanwise, normal, servo_side = along, cross(along, chordwise), 1.0
            root = moved(end.point, chordwise, -plan.point(0.25, plan.span_mm / 2)[0])
        else:  # the tube goes through the wing's thickness
            servo_side = -1.0 if side.mirrored else 1.0
            spanwise, normal = scaled(cross(chordwise, along), servo_side), along
            hole = plan.point(0.25, wing["tubeOffset"])
            depth_mm = 0.495 * components.thickness_ratio(wing) * plan.chord_mm(wing["tubeOffset"])
            root = to_world(end.point, chordwise, normal, spanwise, (-hole[0], -depth_mm, -hole[2]))
        component = components.winged(wing, node["servo"]["servoType"], plan, servo_side)
        part = self._add(component, root, chordwise, spanwise, end.mount)
        position = to_world(root, chordwise, normal, spanwise, plan.point(0.25, plan.span_mm / 2))
        self.wings.append(Wing(part, wing, position, normal))
