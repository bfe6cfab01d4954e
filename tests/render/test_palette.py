from itertools import combinations, product

import numpy as np
import pytest

from polysolve.geometry.cells import neighbours
from polysolve.render.palette import PALETTE, piece_colours, solution_colours
from tests.render.examples import lettered, packing

# Full dichromacy in linear RGB, after Machado, Oliveira and Fernandes (2009).
VISIONS = {
    "normal": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def cielab(colour, vision):
    rgb = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    xyz = TO_XYZ @ np.clip(np.array(vision) @ linear, 0, 1) / TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("vision", VISIONS)
def test_any_two_colours_look_different(vision):
    seen = [cielab(colour, VISIONS[vision]) for colour in PALETTE]
    assert min(np.linalg.norm(a - b) for a, b in combinations(seen, 2)) >= 15


def test_a_piece_keeps_its_colour_from_the_sheet_to_the_solution():
    solution = lettered("ABCDEFG/HIJKLMN")
    assert solution_colours(solution) == list(piece_colours(solution.puzzle).values())
    assert solution_colours(solution) == list(PALETTE)


def test_neighbours_differ_among_many_more_pieces_than_colours():
    cubes = {str(cell): [cell] for cell in product(range(7), range(7), range(2))}
    solution = packing(cubes | {"floor": list(product(range(7), range(7), [-1]))})
    colours = solution_colours(solution)
    owner = {cell: i for i, placement in enumerate(solution) for cell in placement.cells}
    for cell, piece in owner.items():
        others = {owner.get(beside, piece) for beside in neighbours(cell)} - {piece}
        assert colours[piece] not in {colours[other] for other in others}
