"""The formats that are only read: Bundgaard's figures, yass's .soma and Busche's .def."""

import pytest

import polysolve as ps

SCREW = ps.Polycube("#./##//#./..")  # which no rotation makes its mirror twin


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("headed.txt", "/SOMA123\n; a screw\n/*./*.\n/../**\n"),
        ("bare.txt", "/*./*.\n/../**\n"),
        ("digits.txt", "  /5./5./\r\n  /../55/ ; the front\r\n"),
        ("screw.soma", "o.\n..\n\no.\noo\n"),
        ("short.soma", "x # the top layer is short\n#\nx\nxx\n"),
    ],
)
def test_a_figure_keeps_its_hand_and_gets_the_soma_pieces(write, name, content):
    puzzle = ps.load(write(name, content))
    assert puzzle.target.shape == SCREW
    assert puzzle.pieces == ps.Puzzle("soma", SCREW).pieces


def test_layers_side_by_side_count_as_layers_one_below_another(cli, write):
    figure = write("figure.txt", "/*..../***../*****\n/*..../***../*****\n/...../****./*****\n")
    stacked = "#####/#####/#####//###../###../####.//#..../#..../....."
    assert (
        cli("count", figure, "--pieces", "soma", "--json").json["count"]
        == ps.count(stacked, pieces="soma")
        > 0
    )


def test_layers_side_by_side_are_refused_where_they_would_be_read_as_rows():
    with pytest.raises(ps.InputError, match="layers stand side by side"):
        ps.Polycube("/*./*.\n/../**")


def test_a_file_of_several_figures_offers_each(cli, samples):
    assert "1 'SOMA001', 2 'SOMA002'" in cli("show", samples / "figures.txt").err
    cube = ps.load(samples / "figures.txt", 2)
    assert (cube.name, ps.count(cube)) == ("SOMA002", 240)


def test_letters_place_pieces_in_a_yass_figure(samples, write):
    """In every solution of the cube, the T lies along an edge."""
    assert ps.count(samples / "figure.soma") == 240
    solved = write("solved.soma", "3zz\nzzc\nttt\n\n33c\nncc\nptl\n\nnnl\nnpl\nppl\n")
    assert len(ps.load(solved).placed) == 7


def test_a_def_file_lists_pieces_or_draws_them(samples):
    listed, drawn = (ps.load(samples / "puzzles.def", problem) for problem in (1, 2))
    assert (listed.moves, listed.pieces[0].shape) == ("one-sided", ps.Polycube("#../###"))
    assert ps.count(listed, raw=True) == 2
    assert [piece.shape for piece in drawn.pieces] == [drawn.target.shape] == [SCREW]


def test_a_def_file_is_known_under_notepads_ending(samples, write):
    renamed = write("puzzles.def.txt", (samples / "puzzles.def").read_text())
    assert ps.load(renamed, 2).pieces == ps.load(samples / "puzzles.def", 2).pieces


def test_a_drawing_named_after_soma_is_still_a_drawing(write):
    assert len(ps.load(write("step.soma.txt", "##\n#.\n")).target) == 3


def test_the_other_commands_take_them_too(cli, samples, tmp_path):
    assert cli("convert", samples / "figure.soma", tmp_path / "cube.toml").status == 0
    assert ps.load(tmp_path / "cube.toml") == ps.load(samples / "figure.soma")
    assert cli("solve", "2x4", "--pieces", samples / "puzzles.def", "--problem", 1).status == 0
    assert ".def cannot hold a puzzle" in cli("convert", "soma", tmp_path / "cube.def").err


BOX = "D:xDim=2:yDim=1:zDim=1\n"


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.txt", "/SOMA1\n/**/**\n/**/*\n", "line 3: every row needs 2 layers of 2 cells"),
        ("a.txt", "/SOMA1\n/**/*?\n", "line 2: unknown character '?'"),
        ("a.txt", "/SOMA1\n/**/**\n**/**\n", "line 3: a row of a Soma figure begins with /"),
        ("a.txt", "/SOMA1\n", "the shape is empty"),
        ("a.soma", "###\n###\n", "draw a cube as o, since # is a comment"),
        ("a.soma", "oo\n\to\n", "line 2: a tab"),
        ("a.soma", "ttt\nooo\n", "piece 'T' cannot be moved onto"),
        ("a.def", BOX + "C:name=A:layout=0 0 0\n", "line 1: no ~D ends"),
        ("a.def", "D:xDim=2:yDim=1\n~D\n", "line 1: the key 'zDim' is missing"),
        ("a.def", "D:xDim=2:yDim=one:zDim=1\n~D\n", "line 1: yDim must be a whole number"),
        ("a.def", BOX + "C:name=A:layout=0 0 x\n~D\n", "line 2: a cell is three whole numbers"),
        ("a.def", BOX + "C:name=A:type=S:layout=5 0 0\n~D\n", "line 2: the stationary piece 'A'"),
        ("a.def", BOX + "L:stationary=B\nA A\n~L\n~D\n", "unknown stationary piece 'B'"),
        ("a.def", BOX + "L\nA A\n~D\n", "line 2: no ~L ends"),
        ("a.def", "EXPORTS\nmain\n", "line 1: a puzzle begins with D:"),
    ],
)
def test_a_fault_is_named_with_its_line(refusal, name, content, words):
    assert words in refusal(name, content)


def test_a_puz_file_has_the_pieces_and_the_level_of_its_design(samples):
    puzzle = ps.load(samples / "level-9.puz")
    assert [piece.name for piece in puzzle.pieces] == ["1", "2", "3", "4"]
    assert len(puzzle.target) == 63
    assert ps.solve(puzzle, buildable=True).disassembly.level[0] == 9


def test_x_runs_fastest_in_a_puz_file_so_that_a_screw_keeps_its_hand(write):
    puzzle = ps.load(write("screw.puz", "# 1.5\n3 2 2\n0.5 0.5 0.5\n7 7 2\n0 7 2\n\n0 0 0 0 7 0"))
    assert list(puzzle.pieces[1].shape) == [(0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 1, 1)]
    assert [piece.name for piece in puzzle.pieces] == ["2", "7"]


def test_a_puz_file_of_one_piece_is_a_target(write):
    assert ps.load(write("bar.puz", "3 1 1\n1\n1 1 0")) == ps.Puzzle("60-cube", "##", name="bar")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("2 2\n1 1 1\n1 1 2 2", "line 1: expected three sizes, not '2 2'"),
        ("2 2 1\n1 1 2 2\n1", "line 2: expected the size of a cube"),
        ("2 2 1\n1 1 1\n1 1 2", "a grid of 2x2x1 has 4 cells, and there are 3 numbers from line 3"),
        ("2 2 1\n1 1 1\n1 1\n2 -2", "line 4: expected a whole number from 0, not '-2'"),
        ("2 2 1\n1 1 1\n0 0 0 0", "the shape is empty"),
        ("# nothing", "expected a line of three sizes"),
    ],
)
def test_a_bad_puz_file_is_refused_by_its_line(write, text, words):
    with pytest.raises(ps.InputError, match=words):
        ps.load(write("bad.puz", text))
