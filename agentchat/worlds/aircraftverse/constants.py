"""The physical constants that are fitted to the labels."""

import json
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from agentchat.flight.pieces import KINDS, WING
from agentchat.locations import WEIGHTS
from agentchat.worlds.aircraftverse.drag import AREA, EXPOSED, SHELTERED, SUMS_SHAPE, X_FLOW, Z_FLOW

CONSTANTS_FILE = "constants.json"
BODY_KINDS = ("tube", "flange", "motor", "fuselage", "cargo case")
FLOWS = {"x": X_FLOW, "z": Z_FLOW}

# Where fitting starts. A drag weight multiplies the textbook drag area of one kind of part.
BODY_GUESS = {
    **{f"drag {flow} {kind}": 1.0 for flow in FLOWS for kind in BODY_KINDS},
    **{f"sheltered share {flow}": 0.2 for flow in FLOWS},
    "centre of drag, mm down": 10.0,
}
WING_GUESS = {
    "wing pull on the centre of drag": 1.0,
    "span efficiency": 0.85,
    "profile drag": 2.0,  # these three multiply the airfoil's own figures
    "lift slope": 1.0,
    "camber": 0.7,
    "aileron deg": 10.0,
    "flap deg": 4.0,
}


class Constants:
    def __init__(self, values: dict[str, float]) -> None:
        self.values = values

    @cached_property
    def _drag_weights(self) -> np.ndarray:
        """Three rows that weigh the sums: into the area along x, the area along z, and the centre of drag."""
        weights = np.zeros((3, *SUMS_SHAPE[:-1]))
        for name, flow in FLOWS.items():
            for kind in BODY_KINDS:
                # The cargo case is too wide for the fuselage above it to shelter.
                share = 1.0 if (name, kind) == ("z", "cargo case") else self.values[f"sheltered share {name}"]
                weight = self.values[f"drag {name} {kind}"]
                weights[flow, flow, KINDS.index(kind), [EXPOSED, SHELTERED]] = weight, weight * share
        weights[2] = weights[X_FLOW]
        # A wing's drag is part of its own forces, yet the simulator lets it move the body's centre of drag.
        weights[2, X_FLOW, WING, EXPOSED] = self.values["wing pull on the centre of drag"]
        return weights.reshape(3, -1)

    def body_drag(self, sums: np.ndarray) -> tuple[list[float], list[float]]:
        """The drag areas along x and z in m², and the point in mm where they act."""
        along_x, along_z, (area, *moments) = (self._drag_weights @ sums.reshape(-1, SUMS_SHAPE[-1])).tolist()
        x_mm, y_mm, z_mm = (moment / area for moment in moments)
        return [along_x[AREA] * 1e-6, along_z[AREA] * 1e-6], [
            x_mm,
            y_mm,
            z_mm + self.values["centre of drag, mm down"],
        ]


@cache
def load_constants(folder: Path = WEIGHTS / "flight") -> Constants:
    return Constants(json.loads((folder / CONSTANTS_FILE).read_text()))
