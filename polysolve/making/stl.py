"""Binary STL, in millimetres."""

import struct
from collections.abc import Sequence

import numpy as np

from polysolve.making.measures import CLEARANCE, CUBE_SIZE, Measures
from polysolve.making.pieces import Makeable, pieces_of
from polysolve.making.prints import Part, on_plates, piece_parts

_HEADER = b"polysolve pieces, version 1, in millimetres".ljust(80)
_TRIANGLE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


def stl(thing: Makeable, cube_size: float = CUBE_SIZE, clearance: float = CLEARANCE) -> bytes:
    """Return the file that `save` writes: whole pieces with sharp edges, all on one plate."""
    parts = piece_parts(pieces_of(thing), Measures(cube_size, clearance), has_joints=False)
    [plate] = on_plates(parts, None)
    return write_stl(plate)


def write_stl(parts: Sequence[Part], _title: str = "") -> bytes:
    normals = np.concatenate([part.mesh.normals for part in parts])
    triangles = np.zeros(len(normals), _TRIANGLE)
    triangles["corners"] = np.concatenate([mesh.vertices[mesh.triangles] for _, _, mesh in parts])
    triangles["normal"] = normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-30)
    return _HEADER + struct.pack("<I", len(triangles)) + triangles.tobytes()
