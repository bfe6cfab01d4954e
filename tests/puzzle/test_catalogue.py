from collections import Counter

import pytest

import polysolve as ps
from polysolve.model import catalogue
from polysolve.model.lookup import as_puzzle, shape_class


def shapes_of(name):
    return [piece.shape.canonical() for piece in ps.Puzzle(name, "1x1").pieces]


@pytest.mark.parametrize(
    ("name", "size", "flat"),
    [
        ("pentominoes", 5, True),
        ("hexominoes", 6, True),
        ("tetracubes", 4, False),
        ("pentacubes", 5, False),
    ],
)
def test_a_complete_set_equals_the_enumerated_one(name, size, flat):
    assert Counter(shapes_of(name)) == Counter(ps.polycubes(size, flat=flat))


def test_soma_is_every_shape_of_up_to_four_cubes_that_is_no_box():
    small = [shape for size in (3, 4) for shape in ps.polycubes(size)]
    assert Counter(shapes_of("soma")) == Counter(s for s in small if "." in s.drawing())


def test_the_60_cube_set():
    shapes = shapes_of("60-cube")
    assert Counter(map(len, set(shapes))) == {1: 1, 2: 1, 3: 2, 4: 3, 5: 3, 6: 4}
    assert {shape.size[2] for shape in shapes} == {1}


def test_there_are_eight_different_shapes_of_each_class():
    shapes = [as_puzzle(name).target.shape for name in catalogue.section("shapes")]
    assert {len(shape) for shape in shapes} == {60}
    assert len({shape.canonical("mirror") for shape in shapes}) == len(shapes)
    classes = Counter(map(shape_class, shapes))
    assert min(classes["flat"], classes["two-high"], classes["3D"]) >= 8
