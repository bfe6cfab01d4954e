"""Meshes, and that of a piece with sharp edges, which needs no library.

To leave a gap, the grid is cut into *blocks*: along each axis, block 2i is the core of cell i, and
block 2i + 1 the thin gap between cells i and i + 1. A block is solid if all the cells that it
touches are the piece's. Cubes that meet only along an edge then stay apart, so each edge of the
surface has exactly two faces.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.geometry.cells import Cell, is_connected
from polysolve.geometry.transforms import Transform
from polysolve.making.measures import HAIRLINE

Points = NDArray[np.float64]


class Mesh(NamedTuple):
    vertices: Points
    triangles: NDArray[np.int64]  # of vertices, anticlockwise as seen from outside

    @property
    def normals(self) -> Points:
        """By triangle: outward, and twice as long as it is large."""
        first, second, third = self.vertices[self.triangles.T]
        return np.cross(second - first, third - first)

    def turned(self, turn: Transform) -> "Mesh":
        return self._replace(vertices=self.vertices[:, turn.axes] * turn.signs)


def sharp_mesh(cells: frozenset[Cell], cube_size: float, gap: float) -> Mesh:
    """Return the surface of some cubes, with each face set back by half a gap."""
    if gap == 0 and not touches_itself(cells):
        corners, triangles = _surface(cells)
        return Mesh(corners.astype(np.float64) * cube_size, triangles)
    blocks = frozenset(
        (2 * x + i, 2 * y + j, 2 * z + k)
        for x, y, z in cells
        for i, j, k in product((0, 1), repeat=3)
        if cells.issuperset(product({x, x + i}, {y, y + j}, {z, z + k}))
    )
    corners, triangles = _surface(blocks)
    whole, past_core = np.divmod(corners, 2)
    gap = max(gap, HAIRLINE * cube_size)
    return Mesh(whole * cube_size + past_core * (cube_size - gap) + gap / 2, triangles)


def touches_itself(cells: frozenset[Cell]) -> bool:
    """Say whether, round some corner of the grid, the solid or the air is pinched in two."""
    corners = {near for x, y, z in cells for near in product((x - 1, x), (y - 1, y), (z - 1, z))}
    for x, y, z in corners:
        around = set(product((x, x + 1), (y, y + 1), (z, z + 1)))
        if not (is_connected(around & cells) and is_connected(around - cells)):
            return True
    return False


def _surface(blocks: frozenset[Cell]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return the corners and the triangles of the outer faces of unit blocks."""
    points = []
    for axis, sign in product(range(3), (1, -1)):
        normal, first, second = np.roll(np.eye(3, dtype=np.int64), -axis, axis=0)
        i, j, k = (sign * normal).tolist()
        bare = np.array(
            sorted((x, y, z) for x, y, z in blocks if (x + i, y + j, z + k) not in blocks)
        )
        square = np.array([0 * first, first, first + second, second])[::sign] + normal * (sign > 0)
        points.append((bare[:, None] + square[[0, 1, 2, 0, 2, 3]]).reshape(-1, 3))
    corners, numbers = np.unique(np.concatenate(points), axis=0, return_inverse=True)
    return corners, numbers.reshape(-1, 3)
