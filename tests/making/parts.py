"""Read what `make` has written, with readers that share no code with it."""

import random
from itertools import product

import numpy as np
import trimesh
from manifold3d import Manifold, Mesh64

import polysolve as ps
from polysolve.geometry.cells import regions


def parts_in(paths):
    """Return the meshes of some 3MF files by their names, as they lie on their plates."""
    parts = {}
    for path in paths:
        for name, mesh in trimesh.load(path, force="scene").geometry.items():
            assert name not in parts
            parts[name] = trimesh.Trimesh(mesh.vertices, mesh.faces)  # which welds what coincides
    return parts


def made(puzzle, folder, **sizes):
    return parts_in(ps.make(puzzle, folder / "made.3mf", **sizes))


def solid_of(mesh):
    return Manifold(Mesh64(np.array(mesh.vertices), np.array(mesh.faces, np.uint64)))


def overhanging(mesh):
    """Return the middles of the faces that are off the plate, and lean out by over 45 degrees."""
    is_steep = mesh.face_normals[:, 2] < -np.sqrt(0.5) - 1e-3
    return mesh.triangles_center[is_steep & (mesh.triangles[:, :, 2].max(axis=1) > 1e-4)]


def random_piece(seed):
    chance = random.Random(seed)
    box = product(*(range(chance.randint(2, 4)) for _ in range(3)))
    cells = [cell for cell in box if chance.random() < 0.55] or [(0, 0, 0)]
    return ps.Polycube(max(sorted(regions(cells), key=min), key=len)).at_origin()
