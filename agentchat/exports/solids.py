"""An assembly's convex pieces as clouds of points, for drawings and meshes."""

import math
from typing import NamedTuple

import numpy as np

from agentchat.flight.assembly import Assembly
from agentchat.flight.compiled import Floats, Records, kernel
from agentchat.flight.pieces import PLATES, WING, farthest_point
from agentchat.flight.vectors import read, write

# The directions in which a piece is felt, in its own frame. The first and last tilt find its two ends.
_TURNS = np.linspace(0, 2 * math.pi, 40, endpoint=False) + 1e-6
_TILTS = (-1.5707, *np.linspace(-1.2, 1.2, 7), 1.5707)
_DIRECTIONS = np.array(
    [(math.cos(turn), math.sin(turn), math.tan(tilt)) for turn in _TURNS for tilt in _TILTS]
)


class Solids(NamedTuple):
    parts: list[int]  # for each piece, its part's index in `Assembly.parts`
    points_mm: Floats  # (pieces, points, 3); a piece is the convex hull of its points


def solids_of(assembly: Assembly) -> Solids:
    pieces = assembly.pieces
    # The plates of some frames are left out of the collision test, but they are there.
    pieces = pieces[(pieces["solid"] > 0) | ((pieces["kind"] == PLATES) & (pieces["drags"] == 0))]
    axes = np.stack([pieces["x_axis"], pieces["y_axis"], pieces["z_axis"]], axis=1)
    # A wing's section is so thin that evenly spread directions would find little but its two edges.
    for index in np.flatnonzero(pieces["kind"] == WING):
        half_chord_mm, half_thickness_mm, _ = pieces["half_mm"][index]
        axes[index, 1] *= half_chord_mm / half_thickness_mm
    directions = _DIRECTIONS @ axes
    points_mm = np.empty_like(directions)
    _find_farthest(pieces, directions, points_mm)
    return Solids(pieces["part"].astype(int).tolist(), points_mm)


@kernel
def _find_farthest(pieces: Records, directions: Floats, points_mm: Floats) -> None:
    for piece in range(len(pieces)):
        for index in range(directions.shape[1]):
            write(points_mm[piece, index], farthest_point(pieces[piece], read(directions[piece, index])))
