"""A design as a file's bytes: the AircraftVerse tree, an STL mesh or a CSV parts list."""

import csv
import io
import json
import struct
from collections import Counter

import numpy as np

from agentchat import flight
from agentchat.design.grammar import Tree
from agentchat.worlds.aircraftverse.components import TUBE_KG_PER_MM

STL_TRIANGLE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


def tree_json(tree: Tree) -> bytes:
    return (json.dumps(tree, indent=2) + "\n").encode()


def mesh_stl(tree: Tree) -> bytes:
    """Binary STL in millimetres, in AircraftVerse's frame: x forward, y right, z down."""
    from scipy.spatial import ConvexHull

    assembly, meshes = flight.assemble(tree), []
    for part in range(len(assembly.parts)):
        for points in assembly.point_clouds_mm(part):
            hull = ConvexHull(np.unique(points.round(3), axis=0), qhull_options="QJ")
            corners, outward = hull.points[hull.simplices], hull.equations[:, :3]
            turn = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
            is_clockwise = (turn * outward).sum(axis=1) < 0
            corners[is_clockwise] = corners[is_clockwise, ::-1]
            mesh = np.zeros(len(corners), STL_TRIANGLE)
            mesh["normal"], mesh["corners"] = outward, corners
            meshes.append(mesh)
    triangles = np.concatenate(meshes)
    return struct.pack("<80sI", b"agentchat design, in mm", len(triangles)) + triangles.tobytes()


def parts_csv(tree: Tree) -> bytes:
    """One row for each distinct part. It holds only catalogue names and numbers, none of the user's text."""
    rows = Counter(
        (
            part.kind,
            f"{part.mass_kg / TUBE_KG_PER_MM:.1f} mm" if part.kind == "tube" else part.model,
            round(part.mass_kg, 6),
        )
        for part in flight.assemble(tree).parts
    )
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["kind", "part", "quantity", "unit_mass_kg", "total_mass_kg"])
    writer.writerows(
        [kind, name, count, mass, round(count * mass, 6)]
        for (kind, name, mass), count in sorted(rows.items())
    )
    return text.getvalue().encode()


WRITERS = {"json": tree_json, "stl": mesh_stl, "csv": parts_csv}
