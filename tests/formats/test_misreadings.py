"""Input that could be taken for something else is read rightly, or refused."""

import gzip
import io
import json

import numpy as np
import pytest

import polysolve as ps

SOMA = ps.Puzzle("soma", "3x3x3")


def labelled(drawing):
    return {label: cell for cell, label in ps.Puzzle(["#"], {"labels": drawing}).target.labels}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("a\t\tb\nc\td\te\n", "a . b / c d e"),
        ("\ta\tb\nc\td\te\n", ". a b / c d e"),
        ("\t\ta\t\n\tc\td\te\n", ". a . / c d e"),
        ("a\tb\t\r\nc\td\te\r\n\t\t\r\n", "a b . / c d e"),
        ("a\t \tb\nc\td\te\n\nf\tg\th\n\ti\t", "a . b / c d e // f g h / . i ."),
        ("a - b\nc d e", "a . b / c d e"),
        ("_ a _\nc d e", ". a . / c d e"),
        ("a – b\n0 1 2", "a . b / 0 1 2"),
        ("Jan Feb Mar\n  1   2   3\n 10  11", "Jan Feb Mar / 1 2 3 / 10 11 ."),
        ("January February\n1 2 3 4 5 6 7", "January February . . . . . / 1 2 3 4 5 6 7"),
        ("\ta b\n\tc d e", "a b . / c d e"),
        ("a b  /   c d", "a b / c d"),
    ],
)
def test_labels_stay_in_their_columns(typed, meant):
    assert labelled(typed) == labelled(meant)


@pytest.mark.parametrize(
    "typed",
    [
        "a b c\n  d e",
        "22 23 24 25\n      30 31",
        "a   b\nc d e",
        "a b c\n  d e f",
        "a b c\n\n  d",
        "January\tMay\n1\t\t2",
        "a\t\tb\nc\t\td",
        "a b\t\tc\nd\te\tf",
        "a\tb\n\t\nc\td",
        "a\tb\tc\n    d\te",
    ],
)
def test_blanks_that_may_be_a_cell_are_refused(typed):
    with pytest.raises(ps.InputError, match=r"draw .* as \."):
        labelled(typed)


def test_a_dash_that_is_meant_as_a_label_is_kept(samples, reloaded, caplog):
    puzzle = ps.load(samples / "dash-label-v2.toml")
    assert dict(puzzle.target.labels)[1, 1, 0] == "-" and len(puzzle.target) == 4
    assert len(ps.verify(puzzle)) == 3 and "can match no position" in caplog.text
    assert reloaded(puzzle, ".toml") == puzzle


@pytest.mark.parametrize("entry", [["am", "pm"], ["noon"], ["am", "noon"]])
def test_a_skip_that_can_match_nothing_is_refused(refusal, entry):
    document = {"target": {"labels": "am pm noon / 1 2 3"}, "open": [["am", "pm"], [1, 2, 3]]}
    message = refusal("a.json", json.dumps(document | {"skip": [entry]}))
    assert message.startswith(f"skip: the entry {' '.join(entry)} can match no position")


def test_a_skip_may_need_its_cells_to_change_groups():
    groups = [["a", "b"], ["a", "c"]]
    puzzle = ps.Puzzle(["#"], {"labels": "a b c"}, open=groups, skip=[["a", "b"]])
    assert len(ps.verify(puzzle)) == 2


HOOK = "C:name=A:layout=0 0 0, 1 0 0, 2 0 0, 2 1 0\nC:name=H:type=S:layout=1 1 0, 2 1 0\n~D\n"


@pytest.mark.parametrize(("flag", "count"), [(":oneSide=0", 1), (":oneSide=1", 0), (":oneSide", 0)])
def test_busches_one_side_has_a_value(write, flag, count):
    assert ps.count(write("a.def", f"D:xDim=3:yDim=2:zDim=1{flag}\n{HOOK}")) == count


@pytest.mark.parametrize(("rows", "y"), [("H .\n", 3), (". .\nH .\n", 2), ("\n\nH .\n", 1)])
def test_busches_rows_count_down_from_the_back_of_the_box(write, rows, y):
    text = f"D:xDim=2:yDim=4:zDim=1\n\nC:name=A:layout=0 0 0\nL:stationary=H\n{rows}~L\n\n~D\n"
    assert ps.Polycube("2x4").cells - ps.load(write("a.def", text)).target.cells == {(0, y, 0)}


def test_bundgaards_figures_may_name_the_pieces(write):
    assert ps.count(write("a.txt", "/SOMA9\n/VVT/VTT/LLL\n/ZZA/BZZ/LPT\n/BAA/BBA/PPP\n")) == 240


@pytest.mark.parametrize("name", ["soma", "pentominoes", "3x4x5"])
def test_a_solutions_array_gives_its_pieces(name):
    solution = ps.solve(name)
    array = solution.to_array()
    for given in (array, array.squeeze(), array.astype(float)):
        pieces = ps.Puzzle(given, solution.puzzle.target).pieces
        assert [each.shape.canonical() for each in pieces] == [
            each.shape.canonical() for each in solution.puzzle.pieces
        ]


def test_an_array_of_several_pieces_cells_still_lists_them():
    cells = np.array([[[0, 0, 0], [1, 0, 0], [2, 0, 0]], [[0, 0, 0], [1, 0, 0], [1, 1, 0]]] * 2)
    cells[2:] += 2
    assert [len(each.shape) for each in ps.Puzzle(cells, "3x4").pieces] == [3] * 4
    with pytest.raises(ps.InputError, match="may have a piece's number for each cell, or list"):
        ps.Puzzle(np.array([[[1, 2], [1, 3]]]), "2x2")


def npy(array):
    np.save(data := io.BytesIO(), array)
    return data.getvalue()


def test_an_npy_file_is_a_target_or_pieces(write):
    assert ps.verify(write("box.npy", npy(np.ones((3, 4, 5), bool)))).ok
    assert ps.count(numbered := write("a.npy", npy(ps.solve(SOMA).to_array()))) == 240
    assert ps.count("3x3x3", pieces=numbered) == 240
    stack = ps.solution_array(SOMA, limit=3)
    assert (ps.solve(ps.load(write("b.npy", npy(stack)), problem=3)).to_array() > 0).all()


def test_a_bad_npy_file_is_refused(refusal):
    whole = npy(np.ones((2, 2)))
    huge = whole.replace(b"(2, 2), }" + b" " * 20, b"(99999999999, 99999999999), }")
    for data in (
        b"##",
        whole[:-3],
        huge,
        npy(np.array([{}])),
        npy(np.ones(3)),
        npy(np.ones((0, 2))),
    ):
        assert refusal("a.npy", data)


def test_arrays_in_a_batch_have_names():
    tray, box = np.ones((6, 10), bool), np.ones((3, 4, 5), bool)
    assert [each.name for each in ps.verify_many({"tray": tray, "box": box})] == ["tray", "box"]
    assert [each.name for each in ps.verify_many([tray, box])] == ["shape 1", "shape 2"]
    assert [each.ok for each in ps.verify_many(tray)] == [True]


@pytest.mark.parametrize("ending", [".toml", ".json", ".xml", ".dlx"])
def test_any_file_may_be_gzipped(cli, tmp_path, ending):
    ps.save(SOMA, plain := tmp_path / f"a{ending}")
    (packed := tmp_path / f"b{ending}.gz").write_bytes(gzip.compress(plain.read_bytes()))
    assert cli("count", packed, "--raw", "--json").json["count"] == 11520
    ps.save(SOMA, packed)
    assert gzip.decompress(packed.read_bytes()) == plain.read_bytes()


def test_a_gzipped_drawing_is_named_without_its_endings(write):
    assert ps.load(write("tray.txt.gz", gzip.compress(b"###\n###\n"))).name == "tray"


@pytest.mark.parametrize("ending", [".json", ".jsonl", ".xmpuzzle", ".svg"])
def test_a_list_of_solutions_is_saved(tmp_path, ending):
    solutions = list(ps.solutions(SOMA, limit=3, buildable=True))
    ps.save(iter(solutions), path := tmp_path / f"all{ending}")
    if ending == ".svg":
        assert "Solution 3" in path.read_text()
    else:
        assert (ps.stored_solutions if ending == ".xmpuzzle" else ps.load)(path) == solutions
        assert ps.check(path).disassemblies == 3


@pytest.mark.parametrize("ending", [".svg", ".html", ".json"])
def test_an_empty_list_is_not_saved(tmp_path, ending):
    with pytest.raises(ps.InputError, match="nothing to save"):
        ps.save([], tmp_path / f"a{ending}")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "counts", [{"A": 2, "A1": 1}, {"A": 2, "A1": 1, "A.2": 1}, {"A": 11, "A1": 2, "A.": 2, "A9": 1}]
)
def test_no_two_placements_have_one_label(counts):
    pieces = [ps.Piece(name, "#", count) for name, count in counts.items()]
    solution = ps.solve(ps.Puzzle(pieces, f"{sum(counts.values())}x1"))
    assert [solution[label] for label in solution.labels()] == list(solution)


def test_moves_stored_with_such_labels_still_pass(samples):
    assert ps.check(samples / "namesakes-v1.json").disassemblies == 1
