"""The grammar of design trees in both worlds, as one table: `NODES`.

A tree is a plain dict in AircraftVerse's own form. Fields are listed in the order that its files use.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from agentchat.parts.catalogue import AIRFOILS, SERVOS
from agentchat.parts.records import SENSORS

Tree = dict[str, Any]

REAL, AIRCRAFTVERSE = "real", "aircraftverse"
WORLD_NAMES = (REAL, AIRCRAFTVERSE)
REAL_FORMAT_VERSION = 1
MASK = "<mask>"
MAX_LENGTH_MM = 10_000
MAX_DEPTH = 24  # segments within segments
MAX_SEGMENTS = 256  # after symmetry is expanded


@dataclass(frozen=True, eq=False)
class Text:
    key: str
    default: str


@dataclass(frozen=True, eq=False)
class Number:
    key: str
    unit: str
    limits: tuple[float, float]  # anything outside is refused
    usual: tuple[float, float] | None = None  # the range that is sampled; None for the computed fuselage
    favourites: tuple[tuple[float, float], ...] = ()  # exact values, each with its chance
    inert: bool = False  # the simulator ignores it
    optional: bool = False  # 0 if it is left out


@dataclass(frozen=True, eq=False)
class Choice:
    key: str
    noun: str
    options: Collection[Any] = ()  # none for a motor, propeller or battery: a catalogue has those


@dataclass(frozen=True, eq=False)
class Group:
    """A nested object with fixed fields."""

    key: str
    fields: tuple["Field", ...]


@dataclass(frozen=True, eq=False)
class Child:
    """A nested object whose `node_type` picks its fields."""

    key: str
    kind: str = "segment"  # a key of `NODE_TYPES`
    copies: int = 1  # how often symmetry repeats it
    # On a hub: each copy's azimuth in degrees and side class (R, L, F or B). An azimuth of None is
    # half the hub's `angle`, positive for R and negative for L.
    sockets: tuple[tuple[float | None, str], ...] = ()
    turns_sideways: bool = False  # leaves the centre line, or comes back to it


Field = Text | Number | Choice | Group | Child


@dataclass(frozen=True, eq=False)
class Node:
    kind: str
    fields: tuple[Field, ...]
    propellers: int = 0
    wings: int = 0
    # Relative chance of being sampled, away from the centre line and on it.
    chance: tuple[float, float] = (1, 1)


def _length(key: str, usual: tuple[float, float] | None = (50, 500)) -> Number:
    return Number(key, "mm", (1, MAX_LENGTH_MM), usual)


def _angle(key: str, usual: tuple[float, float], *favourites: tuple[float, float]) -> Number:
    return Number(key, "degrees", (-360, 360), usual, favourites)


def _hub(*fields: Field, **arms: str) -> Node:
    """`front="225L 135R"` is a `frontSegment` with two sockets."""
    children = []
    for name, text in arms.items():
        sockets = tuple((float(word[:-1]) if word[:-1] else None, word[-1]) for word in text.split())
        children.append(Child(f"{name}Segment", copies=len(sockets), sockets=sockets))
    return Node("hub", (*fields, *children))


def _joint(*fields: Field, on_centre_line: bool = False) -> Node:
    # Three segments in ten are joints: nine types share that, or five on the centre line.
    return Node("segment", fields, chance=(0.3 / 9, 0.3 / 5 if on_centre_line else 0))


def _fuselage(*batteries: str) -> Node:
    sizes = [_length(key, None) for key in ("length", "vertDiameter", "horzDiameter", "floorHeight")]
    places = [
        Number(item + axis, "mm", (-MAX_LENGTH_MM, MAX_LENGTH_MM))
        for item in (*batteries, *SENSORS)
        for axis in "XY"
    ]
    battery = Group("battery", (BATTERY_TYPE,))
    return Node("fuselage", (battery, Group("fuselage", (*sizes, *places))), chance=(len(batteries),) * 2)


def _star(arms: int) -> Node:
    return Node("frame", (Child("mainSegment", "arm", copies=arms),))


MOTOR_TYPE = Choice("motorType", "motor")
PROPELLER_TYPE = Choice("propType", "propeller")
BATTERY_TYPE = Choice("batteryType", "battery")
PART_FIELDS = {field.noun: field for field in (MOTOR_TYPE, PROPELLER_TYPE, BATTERY_TYPE)}

ARM = _length("armLength")
ARM_1 = _length("arm1Length")
BEND = _angle("angle", (-135, 135), (-90, 0.7))
FORK = _angle("angle", (45, 180), (120, 0.4), (180, 0.4))
MAIN = Child("mainSegment")
MAIN_TWICE = Child("mainSegment", copies=2)
TOP = Child("topSegment")
ROTOR = (Group("motor", (MOTOR_TYPE,)), Group("prop", (PROPELLER_TYPE,)))
FLANGE = Group(
    "flange",
    (
        Number("offset", "mm", (-MAX_LENGTH_MM, MAX_LENGTH_MM), (-50, 50), inert=True),
        Number(
            "angle", "degrees", (-360, 360), (0, 360), ((0, 0.7), (90, 0.07), (180, 0.07), (270, 0.06)), True
        ),
    ),
)
WING_SPAN = _length("span", (200, 2000))
WING_CHORDS = (_length("chordInner", (100, 500)), _length("chordOuter", (50, 200)))
WING = (
    Group(
        "wing",
        (
            Choice("wingType", "wing type", ("Wing_horiz_hole", "Wing_vert_hole")),
            Choice("nacaProfile", "NACA profile", AIRFOILS),
            WING_SPAN,
            *WING_CHORDS,
            Choice("taperOffset", "truth value", (False, True)),
            Number("aileronBias", "", (0, 1), (0.1, 1)),
            Number("flapBias", "", (0, 1), (0.1, 1)),
            Number("load", "N", (1, 100_000), (100, 1000)),
            Number("tubeOffset", "mm", (0, MAX_LENGTH_MM), (10, 90)),
            _angle("tubeRot", (220, 320), (270, 0.5)),
        ),
    ),
    Group("servo", (Choice("servoType", "servo", SERVOS),)),
)
SINGLE_BATTERY = "SingleBatteryFuselageWithComponents"
DUAL_BATTERY = "DualBatteryFuselageWithComponents"

# The real world's own. A pusher's parts are fields apart, so that choosing the lift rotors' leaves them be.
STAR_HUBS = {arms: f"StarHub{arms}" for arms in (*range(3, 13), 16)}
QUADPLANE_HUB, ROTOR_ARM, COAXIAL_ARM, PLATE_BODY = "QuadplaneHub", "RotorArm", "CoaxialArm", "PlateBody"
MOST_BATTERIES = 12
REACH = _length("armLength", (40, 1400))  # from the aircraft's centre to the motor
PUSHER_FIELDS = {
    "motor": Choice("motorType", "motor"),
    "propeller": Choice("propType", "propeller"),
}
PUSHER = Group(
    "pusher", (Group("motor", (PUSHER_FIELDS["motor"],)), Group("prop", (PUSHER_FIELDS["propeller"],)))
)
PLANE_SPAN = Number("span", "mm", (100, MAX_LENGTH_MM), (700, 5000))  # from tip to tip
PLANE_CHORD = Number("chord", "mm", (20, 2000), (90, 600))
PLANE_WING = Group("wing", (Choice("nacaProfile", "NACA profile", AIRFOILS), PLANE_SPAN, PLANE_CHORD))
BATTERY_COUNT = Choice("batteryCount", "battery count", range(1, MOST_BATTERIES + 1))
EXTRA_MASS = Number("extraMass", "kg", (-1000, 1000), optional=True)  # a weighed mass less the estimate

NODES: dict[str, Node] = {
    "ConnectedHub2_Sym_Wide": _hub(main="90R 270L"),
    "ConnectedHub3_2_1": _hub(FORK, center="180F", main="R L"),
    "ConnectedHub4_Sym": _hub(main="225L 135R 45R 315L"),
    "ConnectedHub4_Sym_Aligned": _hub(main="180F 90R 0B 270L"),
    "ConnectedHub4_2_2": _hub(front="225L 135R", rear="45R 315L"),
    "ConnectedHub4_1_2_1": _hub(front="180F", middle="90R 270L", rear="0B"),
    "ConnectedHub6_Sym": _hub(main="210L 150R 90R 30R 330L 270L"),
    "ConnectedHub6_Sym_Aligned": _hub(main="180F 120R 60R 0B 300L 240L"),
    "ConnectedHub6_2_2_2": _hub(front="210L 150R", middle="90R 270L", rear="30R 330L"),
    "ConnectedHub6_1_2_2_1": _hub(frontCenter="180F", front="120R 240L", rear="60R 300L", rearCenter="0B"),
    "PropArm": Node("segment", (ARM, *ROTOR, FLANGE), propellers=1, chance=(0.35, 0.14)),
    "AngledPropArm": Node("segment", (ARM, *ROTOR), propellers=1, chance=(0.14, 0.56)),
    "WingArm": Node("segment", (ARM, *WING), wings=1, chance=(0.07, 0)),
    "AngledWingArm": Node(
        "segment", (ARM_1, _length("arm2Length", (50, 200)), *WING), wings=1, chance=(0.14, 0)
    ),
    "BendSegment": _joint(BEND, ARM, MAIN, on_centre_line=True),
    "DoubleBendSegment": _joint(BEND, ARM_1, _length("arm2Length"), MAIN, on_centre_line=True),
    "SidewaysBendSegment": _joint(BEND, ARM, MAIN),
    "SidewaysBendWithTopSegment": _joint(BEND, ARM, MAIN, TOP),
    "CrossSegment": _joint(
        ARM, Child("sideSegment", copies=2, turns_sideways=True), Child("centerSegment"), on_centre_line=True
    ),
    "BranchSegment_Sym": _joint(ARM, FORK, MAIN_TWICE, on_centre_line=True),
    "BranchSegment_Asym": _joint(ARM, FORK, Child("frontSegment"), Child("rearSegment")),
    "BranchWithTopSegment_Sym": _joint(ARM, FORK, MAIN_TWICE, TOP, on_centre_line=True),
    "BranchWithTopSegment_Asym": _joint(ARM, FORK, Child("leftSegment"), Child("rightSegment"), TOP),
    SINGLE_BATTERY: _fuselage("battery"),
    DUAL_BATTERY: _fuselage("battery1", "battery2"),
    **{name: _star(arms) for arms, name in STAR_HUBS.items()},
    QUADPLANE_HUB: Node(
        "frame", (Child("mainSegment", "arm", copies=4), PLANE_WING, PUSHER), propellers=1, wings=2
    ),
    ROTOR_ARM: Node("arm", (REACH, *ROTOR), propellers=1),
    COAXIAL_ARM: Node("arm", (REACH, *ROTOR), propellers=2),
    PLATE_BODY: Node("body", (Group("battery", (BATTERY_TYPE,)), BATTERY_COUNT, EXTRA_MASS)),
}

HUB = Child("hub", "hub")
BODY = Child("fuselageWithComponents", "fuselage")
ROOT: tuple[Field, ...] = (Text("generator_version", "UAV2_gen12"), Text("name", "design"), HUB, BODY)

REAL_ROOT: tuple[Field, ...] = (Text("name", "design"), Child(HUB.key, "frame"), Child(BODY.key, "body"))
ROOTS = {AIRCRAFTVERSE: ROOT, REAL: REAL_ROOT}

NODE_TYPES = {
    kind: tuple(name for name, node in NODES.items() if node.kind == kind)
    for kind in ("hub", "segment", "fuselage", "frame", "arm", "body")
}
NODE_TYPES["frame"] += NODE_TYPES["hub"]  # AircraftVerse's frames can be built too
# The published schema allows these, but no design uses them, so their geometry is unknown.
UNSUPPORTED_NODE_TYPES = (
    "ConnectedHub2_Asym",
    "ConnectedHub2_Sym_Long",
    "ConnectedHub3_Sym",
    "ConnectedHub5_2_2_1",
    "ConnectedHub5_4_1",
    "ConnectedHub5_Sym",
    "RotatedArmSegment",
)


def world_name(tree: Tree) -> str:
    return tree.get("world", AIRCRAFTVERSE)


def real_tree(fields: Tree) -> Tree:
    """A real tree with this hub and body."""
    return {"world": REAL, "format_version": REAL_FORMAT_VERSION, "name": "design", **fields}


def types_with_keys(kind: str, node: Tree) -> tuple[str, ...]:
    """The node types that a node with a masked `node_type` can be."""

    def fits(fields: tuple[Field, ...], value: Any) -> bool:
        if not isinstance(value, dict):
            return True
        return {field.key for field in fields} == value.keys() - {"node_type"} and all(
            fits(field.fields, value[field.key]) for field in fields if isinstance(field, Group)
        )

    return tuple(name for name in NODE_TYPES[kind] if fits(NODES[name].fields, node))
