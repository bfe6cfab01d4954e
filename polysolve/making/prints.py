"""The parts to print, each lying as it should, and their plates.

Only bevels, joints and boxes need the libraries, so those are loaded when one is wanted.
"""

import logging
from collections.abc import Iterator, Sequence
from itertools import count, product
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from polysolve.base.deadline import check_time
from polysolve.base.errors import located, quoted
from polysolve.base.uses import PathLike
from polysolve.geometry.polycube import Polycube
from polysolve.geometry.transforms import Transform
from polysolve.making.measures import Measures, Size
from polysolve.making.meshes import Mesh, sharp_mesh
from polysolve.making.pieces import UPRIGHTING, Wanted, best_way_up, support_and_height
from polysolve.making.plates import Spot, endless_plate, laid_out
from polysolve.making.splitting import Split, joined, layered, split
from polysolve.making.trays import Tray
from polysolve.render.palette import WALL

STEEPEST = -0.72  # the upward share of a normal, past which a face overhangs by over 45 degrees
_QUARTER_TURN = Transform((1, 0, 2), (-1, 1, 1))


class Part(NamedTuple):
    name: str
    colour: str
    mesh: Mesh


def piece_parts(pieces: Sequence[Wanted], measures: Measures, has_joints: bool) -> list[Part]:
    """Copies of a piece have the same letters on their joints, as their parts are alike."""
    letters = joint_letters()
    meshes: dict[Polycube, list[Mesh]] = {}
    parts = []
    for piece in pieces:
        check_time()
        if piece.shape not in meshes:
            with located(f"piece {quoted(piece.label)}"):
                meshes[piece.shape] = _meshes_of(
                    piece.shape, measures, letters if has_joints else None
                )
        parts += named_parts(piece.label, piece.colour, meshes[piece.shape])
    return parts


def _meshes_of(shape: Polycube, measures: Measures, letters: Iterator[str] | None) -> list[Mesh]:
    way_up = best_way_up(shape.cells)
    if letters and support_and_height(shape.cells, way_up)[0]:
        return _split_meshes(split(shape.cells), letters, measures)
    if not measures.bevel:
        mesh = sharp_mesh(shape.cells, measures.cube_size, measures.clearance)
        return [mesh.turned(UPRIGHTING[way_up])]
    from polysolve.making.solids import bevelled, mesh_of

    return [mesh_of(bevelled(shape.cells, measures)).turned(UPRIGHTING[way_up])]


def sample_joint(measures: Measures) -> list[Part]:
    """Return two cubes that snap together."""
    domino = joined(layered(frozenset([(0, 0, 0), (0, 0, 1)])))
    return named_parts("joint", WALL, _split_meshes(domino, joint_letters(), measures))


def _split_meshes(parts: Split, letters: Iterator[str], measures: Measures) -> list[Mesh]:
    from polysolve.making.joints import jointed
    from polysolve.making.solids import mesh_of

    solids = jointed(parts, letters, measures)
    return [mesh_of(solids[part]).turned(UPRIGHTING[way]) for part, way in parts.ways_up.items()]


def box_parts(tray: Tray, title: str, font: PathLike | None, measures: Measures) -> list[Part]:
    from polysolve.making.boxes import box_solids
    from polysolve.making.lettering import Font
    from polysolve.making.solids import mesh_of

    parts = []
    for name, bodies in box_solids(tray, title, Font(font), measures).items():
        parts += named_parts(name, WALL, list(map(mesh_of, bodies)))
    if (area := sum(hanging_area(part.mesh) for part in parts)) >= 1:
        note = "note: %.0f mm² of the box hang in the air, and need a bridge or support"
        logging.getLogger("polysolve").warning(note, area)
    return parts


def named_parts(name: str, colour: str, meshes: Sequence[Mesh]) -> list[Part]:
    if len(meshes) == 1:
        return [Part(name, colour, meshes[0])]
    numbered = enumerate(meshes, 1)
    return [Part(f"{name}, part {n} of {len(meshes)}", colour, mesh) for n, mesh in numbered]


def joint_letters() -> Iterator[str]:
    """Yield A to Z, and then AA and so on."""
    return ("".join(each) for size in count(1) for each in product(ascii_uppercase, repeat=size))


def hanging_area(mesh: Mesh) -> float:
    normals, heights = mesh.normals, mesh.vertices[:, 2]
    doubled_areas = np.linalg.norm(normals, axis=1)
    is_aloft = ~np.isclose(heights[mesh.triangles].max(axis=1), heights.min())
    return float(doubled_areas[is_aloft & (normals[:, 2] < STEEPEST * doubled_areas)].sum() / 2)


def on_plates(parts: Sequence[Part], plate: Size | None) -> list[list[Part]]:
    """Move each part to its spot. With no plate, all go on one."""
    sizes = [tuple(np.ptp(part.mesh.vertices[:, :2], axis=0).tolist()) for part in parts]
    plates = []
    for spots in laid_out([part.name for part in parts], sizes, plate or endless_plate(sizes)):
        plates.append([_moved(parts[spot.part], spot) for spot in spots])
    return plates


def _moved(part: Part, spot: Spot) -> Part:
    mesh = part.mesh.turned(_QUARTER_TURN) if spot.is_turned else part.mesh
    vertices = mesh.vertices - mesh.vertices.min(axis=0) + (spot.x, spot.y, 0)
    return part._replace(mesh=mesh._replace(vertices=vertices))
