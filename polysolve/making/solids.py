"""Solids and outlines, by the library Manifold."""

from collections.abc import Iterable

import numpy as np
from manifold3d import CrossSection, JoinType, Manifold, Mesh64, OpType
from numpy.typing import ArrayLike

from polysolve.geometry.cells import Cell
from polysolve.making.measures import HAIRLINE, Measures
from polysolve.making.meshes import Mesh, sharp_mesh, touches_itself

SLIVER = 0.001  # a detail that is smaller is dropped, as a file's rounding could fold it over
_OCTAHEDRON = np.vstack((np.eye(3), -np.eye(3)))


def bevelled(cells: frozenset[Cell], measures: Measures) -> Manifold:
    """Return some cubes with their clearance, and each outer edge cut at 45 degrees.

    That is a smaller piece with sharp edges, grown by an octahedron.
    """
    gap, bevel = measures.clearance, measures.bevel
    if gap < HAIRLINE * measures.cube_size and touches_itself(cells):
        gap = HAIRLINE * measures.cube_size
    vertices, triangles = sharp_mesh(cells, measures.cube_size, gap + 2 * bevel)
    mesh = Mesh64(np.ascontiguousarray(vertices), triangles.astype(np.uint64))
    core = Manifold(mesh).simplify(SLIVER)
    return core.minkowski_sum(Manifold.hull_points(bevel * _OCTAHEDRON)) if bevel else core


def mesh_of(solid: Manifold) -> Mesh:
    mesh = solid.simplify(SLIVER).to_mesh64()
    return Mesh(np.array(mesh.vert_properties), np.array(mesh.tri_verts, np.int64))


def brick(low: ArrayLike, high: ArrayLike) -> Manifold:
    """Return the box between two corners, which keeps their coordinates to the last digit."""
    return Manifold.hull_points(np.where(np.indices((2, 2, 2)).reshape(3, -1).T, high, low))


def union(solids: Iterable[Manifold]) -> Manifold:
    return Manifold.batch_boolean(list(solids), OpType.Add)


def bodies_in(solid: Manifold) -> list[Manifold]:
    """Return the connected bodies, without the hollows inside them."""
    return sorted(
        (each for each in solid.decompose() if each.volume() > 0), key=Manifold.bounding_box
    )


def set_on(solid: Manifold, origin: ArrayLike, normal: Cell, up: Cell) -> Manifold:
    """Move a solid so that its origin, its z and its y are these."""
    return solid.transform(np.column_stack((np.cross(up, normal), up, normal, origin)))


def rectangle(low: tuple[float, float], high: tuple[float, float]) -> CrossSection:
    return CrossSection([[low, (high[0], low[1]), high, (low[0], high[1])]])


def flat_union(outlines: Iterable[CrossSection]) -> CrossSection:
    return CrossSection.batch_boolean(list(outlines), OpType.Add)


def grown(outline: CrossSection, by: float) -> CrossSection:
    """Move each side of an outline outward, and keep its corners sharp."""
    return outline.offset(by, JoinType.Miter).simplify(SLIVER)
