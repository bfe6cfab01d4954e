import io
from itertools import product

import networkx as nx
import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st

import polysolve as ps
from polysolve.geometry.cells import regions
from polysolve.making.stl import stl
from tests.render.examples import SCREW, packing

PINCHED = ["###/#.#/##.", "##/#.//.#/##", "##/##//#./.#", "##/#.//#./##//##/.#"]


def bodies(thing, **measures):
    """Read the file as a slicer would, and split it where no vertex is shared."""
    mesh = trimesh.load(io.BytesIO(stl(thing, **measures)), "stl")
    parts = nx.connected_components(nx.Graph(mesh.edges.tolist()))
    faces = [np.flatnonzero(np.isin(mesh.faces[:, 0], list(part))) for part in parts]
    return mesh.submesh(faces, repair=False)


def assert_solid(body):
    assert body.is_volume  # watertight, wound one way, and that outward
    assert body.area_faces.min() > 0
    rims = {}
    for a, b, c in body.faces.tolist():
        for corner, *rim in ((a, b, c), (b, c, a), (c, a, b)):
            rims.setdefault(corner, []).append(rim)
    assert all(nx.is_connected(nx.Graph(rim)) for rim in rims.values())  # no pinched vertex


def shape_of(body, size=10):
    """Find the cubes whose centres are inside, by the solid angle that the surface fills."""
    cells = []
    for cell in product(*map(range, np.ceil(body.extents / size - 1e-3).astype(int))):
        a, b, c = (body.triangles - body.bounds[0] - (np.array(cell) + 0.5) * size).swapaxes(0, 1)
        a, b, c = (v / np.linalg.norm(v, axis=1, keepdims=True) for v in (a, b, c))
        angles = np.arctan2(np.vecdot(a, np.cross(b, c)), 1 + (a * b + b * c + c * a).sum(axis=1))
        if angles.sum() > np.pi:
            cells.append(cell)
    return ps.Polycube(cells)


@pytest.mark.parametrize("clearance", [0, 1e-9, 0.2, 5])
@pytest.mark.parametrize("drawing", PINCHED)
def test_a_piece_that_touches_itself_is_one_watertight_body(drawing, clearance):
    (body,) = bodies(ps.Polycube(drawing), clearance=clearance)
    assert_solid(body)


@settings(max_examples=40)
@given(st.lists(st.booleans(), min_size=18, max_size=18), st.sampled_from([0, 0.3]))
def test_any_piece_is_printed_as_itself(filled, clearance):
    box = product(range(3), range(3), range(2))
    cells = [cell for cell, keep in zip(box, filled, strict=True) if keep] or [(0, 0, 0)]
    piece = ps.Polycube(max(sorted(regions(cells), key=min), key=len))
    (body,) = bodies(piece, clearance=clearance)
    assert_solid(body)
    assert shape_of(body).canonical() == piece.canonical()


@pytest.mark.parametrize("piece", [SCREW, SCREW.mirrored()])
def test_a_chiral_piece_keeps_its_hand(piece):
    for thing in (piece, ps.Puzzle([piece], "2x2x2", moves="mirror"), packing({"S": piece})):
        (body,) = bodies(thing)
        assert shape_of(body).canonical() == piece.canonical() != piece.mirrored().canonical()


def test_measures_are_millimetres_and_each_face_gives_half_the_clearance():
    (exact,) = bodies(ps.Polycube("###/#.."), cube_size=12, clearance=0)
    assert exact.volume == pytest.approx(4 * 12**3)
    (loose,) = bodies(ps.Polycube("#.#/###"), cube_size=12, clearance=0.5)
    assert loose.extents == pytest.approx([35.5, 23.5, 11.5])
    assert loose.volume == pytest.approx((35.5 * 23.5 - 12.5 * 12) * 11.5)


def test_stored_normals_point_outward():
    record = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    triangles = np.frombuffer(stl(ps.Polycube("#"), 2, 0), record, offset=84)
    assert np.vecdot(triangles["normal"], triangles["corners"][:, 0] - 1).tolist() == [1] * 12


def test_a_set_lies_flat_and_apart_with_its_copies():
    pieces = {
        "tall": {"shape": "1x1x3", "count": 3},
        "some": {"shape": "2x2", "count": [1, 99]},
        "any": {"shape": "#", "count": "any"},
        "none": {"shape": "##", "count": 0},
    }
    printed = bodies(ps.solve(ps.Puzzle(pieces, "###.##/###.##/###.../.....#")))
    assert sorted(len(shape_of(body)) for body in printed) == [1, 3, 3, 3, 4]
    assert all(body.bounds[:, 2] == pytest.approx([0, 9.8]) for body in printed)
    for i, a in enumerate(printed):
        for b in printed[:i]:
            assert max(*(a.bounds[0] - b.bounds[1]), *(b.bounds[0] - a.bounds[1])) > 4.99


@pytest.mark.parametrize(
    ("measures", "message"),
    [
        ({"cube_size": 0}, "the cube size must be from 0.1 to 1000 mm, not 0"),
        ({"cube_size": float("nan")}, "the cube size must be from 0.1 to 1000 mm, not nan"),
        ({"cube_size": "9"}, "the cube size must be from 0.1 to 1000 mm, not '9'"),
        ({"clearance": -1}, "the clearance must be from 0 to 5 mm, half the cube size, not -1"),
        ({"clearance": 10}, "the clearance must be from 0 to 5 mm, half the cube size, not 10"),
    ],
)
def test_impossible_measures_are_refused(measures, message):
    with pytest.raises(ps.InputError) as refusal:
        stl(SCREW, **measures)
    assert str(refusal.value) == message


def test_a_piece_in_two_parts_is_refused_by_name():
    with pytest.raises(ps.InputError, match="piece 'X' cannot be printed as one body: it has 2 "):
        stl(ps.Puzzle({"X": "#./.#"}, "2x2"))


def test_too_many_cubes_are_refused():
    with pytest.raises(ps.InputError, match="there are 200,000 cubes to print"):
        stl(ps.Puzzle({"D": {"shape": "##", "count": 100_000}}, "2x2"))
