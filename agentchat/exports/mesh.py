"""A design as a binary STL file."""

import struct

import numpy as np
from scipy.spatial import ConvexHull

from agentchat.exports.solids import solids_of
from agentchat.flight.assembly import Assembly
from agentchat.flight.compiled import Floats, Records

HEADER = b"agentchat design, in mm; x forward, y right, z down"
TRIANGLE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


def mesh_stl(assembly: Assembly) -> bytes:
    """One closed shell for each convex piece."""
    triangles = np.concatenate([_shell(points_mm) for points_mm in solids_of(assembly).points_mm])
    return struct.pack("<80sI", HEADER, len(triangles)) + triangles.tobytes()


def _shell(points_mm: Floats) -> Records:
    hull = ConvexHull(np.unique(points_mm.round(3), axis=0), qhull_options="QJ")
    corners, outward = hull.points[hull.simplices], hull.equations[:, :3]
    turn = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    is_clockwise = (turn * outward).sum(axis=1) < 0
    corners[is_clockwise] = corners[is_clockwise, ::-1]
    shell = np.zeros(len(corners), TRIANGLE)
    shell["normal"], shell["corners"] = outward, corners
    return shell
