from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polysolve as ps
from polysolve import InputError, Piece, Polycube, Puzzle, Target

# Along x, then along y, then up: a screw, which no turn makes into its mirror twin.
SCREW = Polycube([(0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 1, 1)])
F = Polycube([(1, 2, 0), (2, 2, 0), (0, 1, 0), (1, 1, 0), (1, 0, 0)])


def message(make, *arguments):
    with pytest.raises(InputError) as refusal:
        make(*arguments)
    return str(refusal.value)


@pytest.mark.parametrize(
    "drawing",
    [
        ".##/##./.#.",
        ".##/##/.#",
        ".## / ##. / .#.",
        ".##/##./.#./",
        " ##/## / # ",
        ".##/\n##./\n.#.",
        "   ##/\n  ##/\n   #",
        "\n    .##\n    ##.\n    .#.\n    ",
        ".##\n        ##.\n        .#.",
        "\t.##\n\t##\n\t.#",
        "\t.##\n    ##.\n\t.#.",
        "\ufeff.##\r\n##.\r\n.#.\r\n",
        ".##\r##.\r.#.",
        ".##\r\r\n##.\r\r\n.#.",
        ".##  \n##.\t\n.#. ",
        " ##\n##\n #",
        "     ##\n    ##\n     #",
        "\xa0##\n##\n\xa0#",
        ". # #\n# # .\n. # .",
        "  # #\n# #\n  #",
        ".\t#\t#\n#\t#\t.\n.\t#\t.",
        "\t#\t#\n#\t#\t\n\t#\t",
        "0,1,1\n1,1,0\n0,1,0",
        "011/110/010",
        "-XX/XX-/-X-",
        "_xx/xx_/_x_",
        ".**/**./.*.",
        ".oo/oo./.o.",
        "·██/██·/·█·",
        "⬜⬛\ufe0f⬛\n⬛⬛⬜\n⬜⬛⬜",
        [".##", "##.", ".#."],
        [list(".##"), list("##."), list(".#.")],
        [".x.|xx.|.xx"],
    ],
)
def test_a_flat_piece_reads_alike_however_it_is_typed(drawing):
    assert Polycube(drawing) == F


@pytest.mark.parametrize(
    "drawing",
    [
        ".#/##//.#/..",
        ".#/## // .#/..",
        ".#/##|.#/..",
        " #/##// #/  ",
        ".#\n##\n\n.#\n..",
        "  .#\n  ##\n  \n\n  .#\n  ..\n",
        ".#\n##\n//\n.#\n..",
        [".#/##", ".#/.."],
        [[".#", "##"], [".#", ".."]],
        ["xx|.x", "..|.x"],
        ["aa{connect=mz+}|.a", "|.b"],
        '["xx|.x", "..|.x"]',
    ],
)
def test_a_chiral_piece_keeps_its_hand_however_it_is_typed(drawing):
    assert SCREW.canonical() != SCREW.mirrored().canonical()
    assert Polycube(drawing) == SCREW


@pytest.mark.parametrize(
    ("drawing", "words"),
    [
        ("###\n#%#", "line 2: unknown character '%'; draw a cube as # and none as ."),
        ("##/#.//#./.z", "layer 2, row 2: unknown character 'z'"),
        ("##\n#+", "line 2: unknown character '+'; draw a cube as # and none as ., and a cell"),
        ("121/110", "row 1: unknown character '2'; digits may be heights"),
        ("0 0 0\n1 0 0\n1 1 0", "line 1: the numbers may be coordinates or marks"),
        ([["0", "0", "0"], ["1", "0", "0"]], "three whole numbers [x, y, z], not ['0', '0', '0']"),
        ("xx\nxo", "line 2: both 'x' and 'o' could mean a cube"),
        ("##\n#.\n\n#.", "line 4: this layer and the first have 1 and 2 rows"),
        ("###\n###\n---\n###\n###", "line 3: the dashes may be empty cells or a rule"),
        ("##.\n ##", "line 2: a space here may or may not be an empty cell"),
        ("##. #..\n#.. ...", "line 1: a space here may or may not be an empty cell"),
        ("### ###\n### ###", "line 1: with its spaces as empty cells the shape falls apart"),
        ("##\n    ##", "line 2: with its spaces as empty cells the shape falls apart"),
        ("# #\n# #", "line 1: with its spaces as empty cells the shape falls apart"),
        ("###\n\t#", "line 2: a tab has no certain width"),
        ("##,#.\n#.,..", "line 1: tabs and commas must stand between all cells or none"),
        ("## / ##", "a space beside / may be padding or an empty cell"),
        ("###/ #", "a space beside / may be padding or an empty cell"),
        ("xx|x.", "'|' ends a row in puzzlecad but a layer here"),
        (["xx|xX"], "string 1, row 2: unknown character 'X'"),
        ("3x4x5x2", "a box is two or three whole numbers like 3x4x5, not '3x4x5x2'"),
        ("2.5x4", "a box is two or three whole numbers"),
        ("0x4", "the box 0x4 has no cells"),
        ("#?", "only a target can have '?'"),
        ("../..", "the shape is empty"),
        ("999x999x999", "997,002,999 cells are past the limit of 100,000"),
        pytest.param("#" * 3_000_000, "past the limit of 100,000", id="too many cubes"),
        pytest.param("." * 4_000_001, "limit of 4,000,000 characters", id="too long"),
    ],
)
def test_a_drawing_in_doubt_is_refused_with_its_place_and_cause(drawing, words):
    assert words in message(Polycube, drawing)


@pytest.mark.parametrize("box", ["3X4X5", "3 x 4 x 5", "3×4×5", " 3*4*5\n"])
def test_a_box_reads_alike_however_it_is_typed(box):
    assert Puzzle("soma", box) == Puzzle("soma", "3x4x5")


def test_names_are_read_in_any_case():
    assert Puzzle("PENTOMINOES", " Heart", moves="Mirror") == Puzzle(
        "pentominoes", "heart", moves="mirror"
    )
    puzzle = Puzzle("soma", "3x3x3", placed=[{"piece": "v", "cells": [(0, 0), (1, 0), (0, 1)]}])
    assert puzzle.placed[0].piece == "V"


def test_a_misspelt_name_gets_a_suggestion():
    assert "did you mean 'pentominoes'?" in message(Puzzle, "pentominos", "6x10")
    assert "did you mean 'heart'?" in message(Puzzle, "soma", "haert")


def test_a_target_drawn_with_letters_or_digits_is_not_taken_for_a_name():
    assert Puzzle("soma", "xxx").target == Puzzle("soma", "111").target == Target("3x1")


@pytest.mark.parametrize(
    "grid",
    [
        "LLLV/LTVV/TTT.",
        "L L L V\nL T V V\nT T T .",
        "LLL    V   T\nL     VV  TTT",
        "L,L,L,V\nL,T,V,V\nT,T,T,",
    ],
)
def test_a_grid_of_letters_gives_a_set_of_pieces(grid):
    drawn = Puzzle({"L": "###/#..", "T": ".#./###", "V": ".#/##"}, "3x4")
    assert Puzzle(grid, "3x4") == drawn


def test_a_printed_solution_reads_back_as_its_pieces():
    solution = ps.solve(Puzzle({"bar": {"shape": "##", "count": 4}, "screw": SCREW}, "2x2x3"))
    pieces = {piece.name: piece.shape for piece in Puzzle(str(solution), "2x2x3").pieces}
    assert sorted(pieces) == ["bar1", "bar2", "bar3", "bar4", "screw"]
    assert pieces["screw"].canonical() == SCREW.canonical()


def test_pieces_may_be_listed_down_the_page():
    drawn = Puzzle({"I": "###", "L": "#./#./##", "V": "##/#."}, "2x5")
    assert Puzzle("III\n\nL\nL\nLL\n\nVV\nV\n", "2x5") == drawn


def test_a_zero_among_letters_is_refused():
    assert "line 1: '0' has no certain meaning" in message(Puzzle, "AA0\nB00", "2x3")


def test_a_letter_in_two_places_is_refused():
    assert message(Puzzle, "AAB\nCCB\nAAB", "3x3").startswith(
        "line 3: the cells marked 'A' do not all touch"
    )


def test_arrays_are_indexed_x_y_z():
    grid = np.zeros((2, 2, 2), bool)
    grid[0, 0, 0] = grid[1, 0, 0] = grid[1, 1, 0] = grid[1, 1, 1] = True
    for array in (grid, grid.astype(np.uint8), grid.astype(float), np.argwhere(grid)):
        assert Polycube(array) == SCREW
    assert np.array_equal(SCREW.to_array(), grid)
    assert np.array_equal(Piece("S", grid).to_array(), grid)
    assert Polycube.from_array(grid.tolist()) == SCREW


def test_a_flat_array_is_a_turn_of_what_numpy_prints_and_not_its_mirror_image():
    printed = np.array([[0, 1, 1], [1, 1, 0], [0, 1, 0]], bool)
    assert Polycube(printed) in F.orientations("one-sided")


def test_a_target_keeps_its_optional_cells_in_an_array():
    target = Target("#?./###")
    assert target.to_array()[:, :, 0].tolist() == [[1, 1], [1, -1], [1, 0]]
    assert Target(target.to_array()) == target
    assert Puzzle([np.ones((2, 1), bool)], np.ones((4, 3), int)).target == Target("4x3")


@pytest.mark.parametrize(
    ("array", "words"),
    [
        (np.array([[1, 1, 1], [1, 0, 0]]), "may be a grid of 0 and 1 or a list of cells"),
        (np.full((2, 2, 2), 3), "the array holds 3 at [0, 0, 0]"),
        (np.full((4, 4), np.nan), "the array holds nan at [0, 0]"),
        (np.ones(4), "numbers on 2 or 3 axes, not float64 on 1"),
        (np.zeros((4, 4), bool), "the shape is empty"),
    ],
)
def test_an_array_in_doubt_is_refused(array, words):
    assert words in message(Polycube, array)


shapes = st.sets(st.tuples(*[st.integers(0, 3)] * 3), min_size=1).map(Polycube)


@given(shapes)
def test_every_shape_survives_drawing_and_arrays(shape):
    for form in (shape.drawing(), str(shape), shape.to_array()):
        assert Polycube(form) == shape.at_origin()


@pytest.mark.parametrize("row_end", ["/", "\n"])
@pytest.mark.parametrize("gap", ["", " ", "\t"])
def test_spaces_for_dots_are_read_rightly_or_refused(row_end, gap):
    read = 0
    pieces = ps.polycubes(5, moves="fixed")
    for piece in pieces:
        rows = [gap.join(row).replace(".", " ") for row in piece.drawing().split("/")]
        with suppress(InputError):
            assert Polycube(row_end.join(rows) + "\n") == piece
            read += 1
    assert read >= len(pieces) // 8
