"""What the model can say of a word: its step and its label. prompts/README.md explains each."""

from typing import NamedTuple


class Label(NamedTuple):
    name: str
    how: str = ""

    def __str__(self) -> str:
        return f"{self.name} {self.how}".strip()

    @classmethod
    def parse(cls, text: str) -> "Label":
        name, _, how = text.strip().partition(" ")
        return cls(name, how)


PLAIN = Label("plain")
IGNORED = Label("ignored")

# A label's name -> the name in a call. A figure that is missing here can still be set by a slash command.
FIGURE_NAMES = {
    "time": "hover_time_s",
    "range": "max_distance_m",
    "radius": "radius_m",
    "speed": "max_speed_mps",
    "mass": "mass_kg",
    "span": "span_mm",
    "wheelbase": "wheelbase_mm",
    "rotors": "propellers",
    "wings": "wings",
    "collisions": "interferences",
    "throttle": "hover_throttle",
    "lift": "max_payload_kg",
    "twr": "thrust_to_weight",
    "power": "hover_power_w",
    "current": "hover_current_a",
    "cost": "cost_usd",
    "motor_out": "motor_out",
}
CONDITION_NAMES = {
    "payload": "payload_kg",
    "altitude": "altitude_m",
    "temperature": "temperature_c",
    "wind": "wind_mps",
    "reserve": "reserve",
}
PART_NAMES = {"motor": "motor", "prop": "propeller", "battery": "battery"}
FIELD_NAMES = {
    "arm": "arm_length",
    "wingspan": "wing_span",
    "chord": "wing_chord",
    "wheelbase": "wheelbase",
    "mass": "mass",
    "batteries": "battery_count",
}
FORMATS = ("json", "stl", "csv", "html", "table")
TOPICS = ("mass", "rotors", "limits", "choice", "parts", "balance", "history")


def _labels(names: str | dict[str, str] | list[str], *hows: str) -> list[Label]:
    if isinstance(names, str):
        names = names.split()
    return [Label(name, how) for name in names for how in hows or ("",)]


_AMOUNTS = [name for name in FIGURE_NAMES if name != "motor_out"]
_BOUNDS = [
    *_labels(_AMOUNTS, "", "min", "max", "between"),
    *_labels("wings motor_out", "some"),
    *_labels("wings collisions", "none"),
]
_CONDITIONS = [*_labels(CONDITION_NAMES, "", "none"), Label("reserve", "used"), *_labels("empty each")]
_BUILD = [*_labels(PART_NAMES), Label("prop", "pitch"), *_labels("coaxial quadplane")]
_WISHES = [
    *_BOUNDS,
    *_CONDITIONS,
    *_BUILD,
    *_labels(_AMOUNTS, "up", "down", "most", "least"),
    *_labels(PART_NAMES, "not", "same"),
    *_labels("simulator real"),
]
_DESIGN = Label("design")

# step -> its tool, and the labels that its words may have
_STEPS: dict[str, tuple[str, list[Label]]] = {
    "generate": ("generate_design", [*_WISHES, Label("count")]),
    "refine": (
        "refine_design",
        [
            *_WISHES,
            *_labels(_AMOUNTS, "times"),
            *_labels(FIGURE_NAMES, "drop"),
            *_labels([*PART_NAMES, "frame"], "keep", "only"),
            _DESIGN,
        ],
    ),
    "edit": (
        "edit_design",
        [
            *_labels(FIELD_NAMES, "", "up", "down", "times"),
            *_labels(PART_NAMES, "", "up", "down", "times", "same"),
            Label("prop", "pitch"),
            _DESIGN,
        ],
    ),
    "check": ("check_build", [*_BUILD, *_CONDITIONS, *_labels("rotors batteries mass dry wheelbase")]),
    "evaluate": ("evaluate_design", [*_CONDITIONS, *_labels(FIGURE_NAMES, "ask"), _DESIGN]),
    **{f"explain {topic}": ("explain_design", [_DESIGN]) for topic in TOPICS},
    "sweep": (
        "sweep_design",
        [*_labels("payload battery prop motor speed altitude wind temperature", "ask"), _DESIGN],
    ),
    "tradeoff": ("explore_tradeoff", [*_labels(FIGURE_NAMES, "ask"), *_BOUNDS, *_CONDITIONS, *_BUILD]),
    "fill": ("fill_masks", [*_labels("motor prop battery fuselage arm", "ask"), _DESIGN]),
    "lookup": ("lookup_component", [Label("query")]),
    "compare": ("compare_designs", [_DESIGN, Label("design", "between"), Label("all")]),
    "select": ("select_design", [_DESIGN]),
    "undo": ("undo", [Label("count")]),
    "save": ("save_design", [*_labels(["path", "folder", *FORMATS]), _DESIGN]),
    "help": ("help", []),
    "nothing": ("help", []),
}
STEP_TOOLS = {step: tool for step, (tool, _) in _STEPS.items()}
STEP_LABELS = {step: {PLAIN, IGNORED, Label("later"), *labels} for step, (_, labels) in _STEPS.items()}
STEPS = list(_STEPS)
LABELS = [PLAIN, *sorted(set().union(*STEP_LABELS.values()) - {PLAIN})]
