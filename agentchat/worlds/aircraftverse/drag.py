"""Body drag, built up from the parts: each has a drag area, less what the part ahead of it shelters.

The simulator takes one area for flow along x, one for flow along z, and one point where both act.
"""

import math

import numpy as np

from agentchat.flight.compiled import Floats, Record, Records, helper, kernel
from agentchat.flight.pieces import FUSELAGE, KINDS, MOTOR, TUBE, WING

X_FLOW, Z_FLOW = 0, 1
EXPOSED, SHELTERED = 0, 1
# The last axis of the sums: a drag area, then its first moments about the three planes.
AREA = 0
SUMS_SHAPE = (2, len(KINDS), 2, 4)  # [flow, kind, EXPOSED or SHELTERED, area or moment]

# Drag coefficients and wake lengths after Hoerner, "Fluid-Dynamic Drag".
BLUFF_CD = 1.18
ENDWISE_CD = 0.8
SLENDER_RATIO = 3.0


@helper
def _extent_mm(piece: Record, axis: int) -> float:
    return piece.high_mm[axis] - piece.low_mm[axis]


@helper
def _drag_area_mm2(piece: Record, axis: int) -> float:
    if piece.kind == TUBE or piece.kind == MOTOR:  # noqa: SIM109 (for `in`, Numba loads its lists)
        length, diameter = 2 * piece.half_mm[2], 2 * piece.radii_mm[0]
        # Only the lean within the x-z plane counts, which is how the labels behave.
        lean = math.atan2(abs(piece.z_axis[axis]), abs(piece.z_axis[2 - axis]) + 1e-6)
        crosswise = BLUFF_CD * (1 - 0.5 * min(diameter / length, 1.0)) * math.cos(lean) ** 3
        return length * diameter * (crosswise + ENDWISE_CD * math.sin(lean))
    outline = _extent_mm(piece, 1) * _extent_mm(piece, 2 - axis)
    if piece.kind == FUSELAGE:  # a streamlined body
        slimness = _extent_mm(piece, 0) / _extent_mm(piece, 1)
        return outline * 0.003 * (3 * slimness + 4.5 / math.sqrt(slimness) + 21 / (slimness * slimness))
    if piece.kind == WING:
        chord = piece.half_mm[0] * (1 + piece.taper)
        thickness = 2 * piece.half_mm[1] * max(1.0, piece.taper)
        outline = (
            2 * piece.half_mm[2] * (thickness * abs(piece.x_axis[axis]) + chord * abs(piece.y_axis[axis]))
        )
    return BLUFF_CD * outline


@helper
def _common_mm(a: Record, b: Record, axis: int) -> float:
    """How far their boxes overlap along an axis; negative for a gap."""
    return min(a.high_mm[axis], b.high_mm[axis]) - max(a.low_mm[axis], b.low_mm[axis])


@helper
def _shelter(ahead: Record, behind: Record, axis: int) -> float:
    """The share of `behind`'s drag that `ahead`'s wake takes away. Outlines are taken as rectangles."""
    share, apart_squared = 1.0, 0.0
    for across in (1, 2 - axis):
        common = _common_mm(ahead, behind, across)
        if common <= 0:
            return 0.0
        share *= common / _extent_mm(behind, across)
        apart_squared += (ahead.centre_mm[across] - behind.centre_mm[across]) ** 2
    # The air comes from +x, or from above, which is -z.
    gap = ahead.low_mm[0] - behind.high_mm[0] if axis == 0 else behind.low_mm[2] - ahead.high_mm[2]
    distance = math.sqrt(apart_squared + gap * gap)
    width, height = _extent_mm(ahead, 1), _extent_mm(ahead, 2 - axis)
    if ahead.kind == TUBE:  # a slanting tube fills little of its rectangle
        share *= min(1.0, 4 * ahead.radii_mm[0] * ahead.half_mm[2] / (width * height))
    if max(width, height) > SLENDER_RATIO * min(width, height):
        widths = distance / min(width, height)
        return share * (1.0 if widths < 2 else 0.77 if widths < 20 else 0.0)
    diameters = distance / math.sqrt(width * height * 4 / math.pi)
    return share * min(1.0, max(0.0, (7 - diameters) / 5))


def drag_sums(pieces: Records) -> Floats:
    """The drag of the pieces that make any, added up by kind, so that fitted weights can be put on each."""
    sums, outlines = np.zeros(SUMS_SHAPE), pieces["drags"].nonzero()[0]
    _add_drag(pieces, outlines, np.zeros((2, len(pieces))), sums)
    return sums


@helper
def _find_shelters(pieces: Records, outlines: Records, shelters: Floats) -> None:
    """For each flow and piece, the most that any other piece shelters it."""
    for count, first in enumerate(outlines):
        for second in outlines[:count]:
            if _common_mm(pieces[first], pieces[second], 1) <= 0:  # side by side in both flows, as most are
                continue
            for flow in range(2):
                axis, upwind = 2 * flow, 1 - 2 * flow
                for other, index in ((first, second), (second, first)):
                    ahead, behind = pieces[other], pieces[index]
                    lead_mm = upwind * (ahead.centre_mm[axis] - behind.centre_mm[axis])
                    if lead_mm > 1e-6 or (lead_mm > -1e-6 and ahead.part < behind.part):
                        shelters[flow, index] = max(shelters[flow, index], _shelter(ahead, behind, axis))


@kernel
def _add_drag(pieces: Records, outlines: Records, shelters: Floats, sums: Floats) -> None:
    _find_shelters(pieces, outlines, shelters)
    for flow in range(2):
        for index in outlines:
            piece, shelter = pieces[index], shelters[flow, index]
            area_mm2 = _drag_area_mm2(piece, 2 * flow)
            for state, share in enumerate((1 - shelter, shelter)):
                sums[flow, int(piece.kind), state, AREA] += area_mm2 * share
                for plane in range(3):
                    sums[flow, int(piece.kind), state, 1 + plane] += area_mm2 * share * piece.centre_mm[plane]
