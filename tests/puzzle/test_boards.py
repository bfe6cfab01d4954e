"""Boards as people type them."""

import random
import re

import pytest

import polysolve as ps
from polysolve.render.terminal import solution_text
from tests import brute

PIECES = {"L": "###/#..", "O": "##/##", "V": "##/#.", "A": "#"}
TRAY = ps.Puzzle(PIECES, "4x3")
ON_IT = {
    ps.Placement("L", ((0, 1, 0), (0, 2, 0), (1, 2, 0), (2, 2, 0))),
    ps.Placement("A", ((3, 0, 0),)),
}
DOMINOES = ps.Puzzle({"D": {"shape": "##", "count": "any"}}, "4x2")


@pytest.mark.parametrize(
    "board",
    [
        "LLL./L.../...A",
        "LLL.\nL...\n...A\n",
        "\r\n  lll.\r\n  l...\r\n  ...a\r\n\r\n",
        "L L L .\nL . . .\n. . . A",
        "LLL#/L###/###A",
        "L L L _\nL _ _ _\n_ _ _ A",
        "L\tL\tL\t\nL\t\t\t\n\t\t\tA",
        "L,L,L,\nL,,,\n,,,A",
        "L;L;L;\nL;;;\n;;;A",
    ],
)
def test_a_board_reads_the_same_however_it_is_typed(board, tmp_path):
    (tmp_path / "board.txt").write_text(board, encoding="utf-16", newline="")
    assert set(TRAY.replace(placed=board).placed) == ON_IT
    for given in board, tmp_path / "board.txt":
        assert set(ps.open_puzzle(TRAY, placed=given).placed) == ON_IT


def test_whatever_is_printed_reads_back():
    read = 0
    for seed in range(200):
        puzzle = brute.random_puzzle(seed).replace(placed=())
        solution = ps.solve(puzzle, buildable=False)
        if solution is None or any(piece.colours for piece in puzzle.pieces):
            continue
        some = random.Random(seed).sample(solution.placements, (len(solution) + 1) // 2)
        board = ps.Solution(puzzle, tuple(some))
        for text in str(board), solution_text(board, 80).plain, solution_text(board, 14).plain:
            assert set(puzzle.replace(placed=text).placed) == set(some)
        read += 1
    assert read > 100


def test_labels_stand_for_free_cells_even_where_pieces_have_their_names():
    date = ps.solve("calendar", at="Feb,29")
    board = ps.Solution(date.puzzle, date.placements[:3])
    assert set(ps.open_puzzle("calendar", placed=str(board)).placed) == set(board)
    numbered = ps.Puzzle(["##", "###"], {"labels": "1 2 3 4 5"})
    assert numbered.replace(placed="1 2 2 2 5").placed[0].cells == ((1, 0, 0), (2, 0, 0), (3, 0, 0))


def test_what_is_no_cell_and_the_upper_layers_may_be_left_out():
    ring = ps.Puzzle(PIECES, ".###/##.#/####")
    assert ring.replace(placed=" ..A\n.. .\n....").placed == (ps.Placement("A", ((3, 2, 0),)),)
    assert len(ps.open_puzzle("soma", placed="LLL/LVV/..V").placed) == 2


def test_a_bare_box_is_turned_to_lie_as_its_board_does():
    turned = ps.open_puzzle(TRAY, placed="LL./L../L../..A")
    assert (turned.target.shape.size, len(turned.placed)) == ((3, 4, 1), 2)
    assert ps.open_puzzle("3x4x5", placed="CCC../...../...../.....").target.shape.size == (5, 4, 3)
    for board, size in ("A.../..../....", (4, 3, 2)), ("A. ../.. ../.. ..", (2, 3, 4)):
        assert ps.open_puzzle(TRAY.replace(target="2x3x4"), placed=board).target.shape.size == size
    with pytest.raises(ps.InputError, match="turn the board, to be 4 wide"):
        ps.open_puzzle(TRAY.replace(moves="fixed"), placed="A../.../.../...")


@pytest.mark.parametrize("board", ["DDDD/....", "DDdd/....", "D1 D1 D2 D2/. . . ."])
def test_copies_are_told_apart(board):
    assert [each.cells[0] for each in DOMINOES.replace(placed=board).placed] == [
        (0, 1, 0),
        (2, 1, 0),
    ]


@pytest.mark.parametrize(
    ("puzzle", "board", "complaint"),
    [
        (TRAY, "LLL.\nL...\n..Q.", "line 3: unknown piece 'Q'"),
        (TRAY, "LLL.\n....\n....", "line 1: 'L' is on 3 cells, and that piece has 4 cubes"),
        (TRAY, "....\nLLLL\n....", "line 2: the cells marked 'L' do not have that piece's shape"),
        (TRAY, "LLL.\nL..\n....", "line 2: 'L..' has 3 marks, and the target is 4 wide"),
        (TRAY, "LLL.\nL...", "the board has 2 rows here, and the target has 3"),
        (TRAY, "A.../..../....//..../..../....", "the target has only 1 layer"),
        (TRAY, "A..A/..../....", "piece 'A' is used 2 times, but there are 1"),
        (TRAY.replace(target=".#/##"), "A./..", "'A' stands where the target has no cell"),
        (DOMINOES, "DD../DD..", "where one copy of 'D' ends and the next begins"),
        (TRAY, "", "the board has no rows"),
        (TRAY, 7, "expected a drawing, or a list"),
        (TRAY, "bord.txt", "bord.txt: no such file"),
    ],
)
def test_a_wrong_board_is_refused_with_its_line(puzzle, board, complaint):
    with pytest.raises(ps.InputError, match=re.escape(complaint)):
        ps.open_puzzle(puzzle, placed=board)


@pytest.fixture
def files(tmp_path):
    ps.save(TRAY, tmp_path / "tray.toml")
    (tmp_path / "half.txt").write_text("OO..\nOO..\n....\n")
    return tmp_path / "tray.toml", tmp_path / "half.txt"


def test_every_command_takes_a_board_and_none_writes_over_it(cli, files, tmp_path):
    tray, half = files
    ways = len(brute.puzzle_solutions(TRAY.replace(placed=half.read_text())))
    assert cli("count", tray, "--placed", half, "--raw", "--json").json["count"] == ways > 1
    for command in "solve", "pack", "hint":
        assert cli(command, tray, "--placed", half, "--json").json["solution"][0]["piece"] == "O"
    assert len(cli("verify", tray, "--placed", half, "--json").json["shapes"][0]["positions"]) == 8
    assert cli("convert", tray, tmp_path / "both.toml", "--placed", half).status == 0
    assert ps.count(tray, placed=tmp_path / "both.toml", raw=True) == ways
    for command in "solve", "verify":
        (board := tmp_path / "board.json").write_text(
            cli("show", tmp_path / "both.toml", "--json").out
        )
        assert "would be lost" in cli(command, tray, "--placed", board, "-o", board).err


def test_a_file_can_hold_its_board(tmp_path):
    text = 'target = "4x3"\nplaced = """\nLLL.\nL...\n...A\n"""\npieces = {L = "###/#..", A = "#"}'
    (tmp_path / "mine.toml").write_text(text)
    assert set(ps.load(tmp_path / "mine.toml").placed) == ON_IT


@pytest.mark.parametrize("has_target", [True, False])
def test_a_half_finished_board_is_not_taken_for_a_shape(cli, files, has_target):
    tray, half = files
    ways = ps.count(tray, placed=half, raw=True)
    if not has_target:
        tray.write_text(re.sub("(?m)^target.*", "", tray.read_text()))
    run = cli("solve", half, "--pieces", tray)
    assert run.err == "note: 'half' is a board with 1 piece on it\n"
    assert run.out.endswith(f"With the 1 piece on it, the board has {ways} completions.\n")
    assert len(next(ps.verify_many(half, pieces=tray))) == 8
    half.write_text(str(ps.solve(TRAY)))
    assert ps.open_puzzle(half, pieces=tray).placed == ()  # a whole solution is only its shape
