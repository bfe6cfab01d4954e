"""Binary STL of pieces for printing, in millimetres, each lying flat and apart from the rest.

To leave a clearance, the grid is cut into *blocks*: along each axis, block 2i is the core of cell
i, and block 2i + 1 the thin gap between cells i and i + 1. A block is solid if all the cells that
it touches are the piece's. Cubes that meet only along an edge then stay apart, so each edge of
the surface has exactly two faces.
"""

import struct
from collections.abc import Iterator, Sequence
from itertools import product
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from polysolve.base.errors import InputError, quoted
from polysolve.base.limits import MAX_CELLS
from polysolve.geometry.cells import Cell, is_connected, regions
from polysolve.geometry.polycube import Polycube
from polysolve.making.measures import CLEARANCE, CUBE_SIZE, check_measures
from polysolve.model.puzzle import Puzzle
from polysolve.results.answers import Solution

_HAIRLINE = 0.001  # of a cube: the least gap that the programs which read STL will not weld shut
_HEADER = b"polysolve pieces, version 1, in millimetres".ljust(80)
_TRIANGLE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


def stl(
    thing: Polycube | Puzzle | Solution, cube_size: float = CUBE_SIZE, clearance: float = CLEARANCE
) -> bytes:
    """Return the file. `clearance` is the gap between two pieces side by side; each gives half."""
    check_measures(cube_size, clearance)
    shapes = _shapes(thing)
    meshes = {shape: _mesh(shape, clearance / cube_size) for shape in set(shapes)}
    corners = np.concatenate([meshes[shape] + place for shape, place in _laid_out(shapes)])
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    triangles = np.zeros(len(corners), _TRIANGLE)
    triangles["corners"] = corners * cube_size
    triangles["normal"] = np.sign(normals)
    return _HEADER + struct.pack("<I", len(triangles)) + triangles.tobytes()


def _shapes(thing: Polycube | Puzzle | Solution) -> list[Polycube]:
    """List a shape for each copy to print, turned as it will lie."""
    match thing:
        case Polycube():
            wanted = [("the shape", thing, 1)]
        case Puzzle():
            wanted = [(f"piece {quoted(p.name)}", p.shape, p.least) for p in thing.pieces]
        case Solution():
            wanted = [(f"piece {quoted(p.piece)}", Polycube(p.cells), 1) for p in thing]
    cubes = sum(len(shape) * copies for _, shape, copies in wanted)
    if not 0 < cubes <= MAX_CELLS:
        raise InputError(f"there are {cubes:,} cubes to print; a file holds 1 to {MAX_CELLS:,}")
    shapes = []
    for name, shape, copies in wanted:
        parts = len(regions(shape.cells))
        if copies and parts > 1:
            raise InputError(
                f"{name} cannot be printed as one body: it has {parts} parts that share no face"
            )
        shapes += [min(shape.orientations(), key=_unsteadiness)] * copies
    return shapes


def _unsteadiness(shape: Polycube) -> tuple[int, int]:
    """Rank an orientation by its height, then by its cubes that hang in the air."""
    return shape.size[2], sum(z > 0 and (x, y, z - 1) not in shape for x, y, z in shape.cells)


def _laid_out(shapes: Sequence[Polycube]) -> Iterator[tuple[Polycube, Cell]]:
    """Set the shapes a cube apart, in rows that make a rough square."""
    sizes = [shape.size for shape in shapes]
    bed = sqrt(sum((width + 1) * (depth + 1) for width, depth, _ in sizes))
    x = y = row_depth = 0
    for shape, (width, depth, _) in zip(shapes, sizes, strict=True):
        if x and x + width > bed:
            y += row_depth + 1
            x = row_depth = 0
        yield shape, (x, y, 0)
        x += width + 1
        row_depth = max(row_depth, depth)


def _mesh(shape: Polycube, gap: float) -> NDArray[np.float64]:
    """Return the corners of the triangles, in cubes from the least corner of the solid."""
    cells = shape.cells
    if gap == 0 and not _touches_itself(cells):
        return _surface(cells).astype(np.float64)
    blocks = frozenset(
        (2 * x + i, 2 * y + j, 2 * z + k)
        for x, y, z in cells
        for i, j, k in product((0, 1), repeat=3)
        if cells.issuperset(product({x, x + i}, {y, y + j}, {z, z + k}))
    )
    whole, past_core = np.divmod(_surface(blocks), 2)
    return np.asarray(whole + past_core * (1 - max(gap, _HAIRLINE)), np.float64)


def _touches_itself(cells: frozenset[Cell]) -> bool:
    """Say whether, round some corner of the grid, the solid or the air is pinched in two."""
    corners = {near for x, y, z in cells for near in product((x - 1, x), (y - 1, y), (z - 1, z))}
    for x, y, z in corners:
        around = set(product((x, x + 1), (y, y + 1), (z, z + 1)))
        if not (is_connected(around & cells) and is_connected(around - cells)):
            return True
    return False


def _surface(blocks: frozenset[Cell]) -> NDArray[np.int64]:
    """Return the outer faces of unit blocks as triangles, anticlockwise seen from outside."""
    triangles = []
    for axis, sign in product(range(3), (1, -1)):
        normal, first, second = np.roll(np.eye(3, dtype=np.int64), -axis, axis=0)
        i, j, k = (sign * normal).tolist()
        bare = np.array(
            sorted((x, y, z) for x, y, z in blocks if (x + i, y + j, z + k) not in blocks)
        )
        square = np.array([0 * first, first, first + second, second])[::sign] + normal * (sign > 0)
        triangles.append((bare[:, None] + square[[0, 1, 2, 0, 2, 3]]).reshape(-1, 3, 3))
    return np.concatenate(triangles)
