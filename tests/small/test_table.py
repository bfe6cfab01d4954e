"""Arrays of shapes in, and a table out."""

import threading

import numpy as np
import pandas as pd
import pytest

import polysolve as ps

SHAPES = list(ps.random_shapes(60, 70, flat=True, ragged=True))
CELLS = np.array([list(shape) for shape in SHAPES])


def statuses(table):
    known = [table.is_solvable, table.is_unsolvable]
    return np.select(known, ["solvable", "unsolvable"], "unknown")


@pytest.fixture(scope="module")
def expected():
    return np.array([[each.status for each in ps.verify(shape).positions] for shape in SHAPES])


@pytest.mark.parametrize(
    "options", [{"threads": 1}, {"threads": 3}, {"threads": 2, "processes": True}], ids=str
)
def test_a_table_has_what_the_reports_have(expected, options):
    table = ps.verify_array(CELLS, **options)
    assert (statuses(table) == expected).all()
    frame = pd.DataFrame(table.columns())
    assert frame["unsolvable"].tolist() == (expected == "unsolvable").sum(axis=1).tolist()
    assert frame["ok"].tolist() == (expected == "solvable").all(axis=1).tolist()
    assert frame["unknown"].sum() == 0 and not table
    proven = frame["ok"].sum()
    assert repr(table) == f"<Table of 70 shapes: {proven} proven, {70 - proven} refuted, 0 unknown>"


def test_the_columns_follow_the_cells_as_given(expected):
    order = np.random.default_rng(0).permutation(60)
    assert (statuses(ps.verify_array(CELLS[:, order] - 7)) == expected[:, order]).all()


@pytest.mark.parametrize("kind", [np.int8, np.uint8, np.int32, np.uint64])
def test_flat_shapes_need_only_two_axes_of_any_integers(expected, kind):
    assert (statuses(ps.verify_array(CELLS[:9, :, :2].astype(kind))) == expected[:9]).all()


def test_grids_are_read_in_the_order_of_their_cells(expected):
    grids = np.zeros((len(CELLS), *CELLS.max(axis=(0, 1)) + 1), bool)
    grids[np.arange(len(CELLS))[:, None], *CELLS.transpose(2, 0, 1)] = True
    assert (statuses(ps.verify_array(grids)) == expected).all()
    assert (statuses(ps.verify_array(grids[..., 0])) == expected).all()


def test_no_object_is_made_for_a_shape(monkeypatch):
    cells = [list(shape) for shape in ps.random_shapes(60, 70)]
    made, make = [], ps.Puzzle.__init__
    monkeypatch.setattr(ps.Puzzle, "__init__", lambda *a, **k: made.append(make(*a, **k)))
    monkeypatch.setattr(ps.Report, "__init__", None)
    assert len(ps.verify_array(cells)) == 70 and len(made) == 1


def test_large_shapes_and_other_pieces():
    pieces = {"A": "#", "I": {"shape": "###", "count": 33}}
    boxes = [list(ps.Polycube(box)) for box in ("10x10", "4x25")]
    table = ps.verify_array(boxes, pieces=pieces)
    reports = [ps.verify(box, pieces=pieces) for box in boxes]
    assert table.solvable.tolist() == [16, 18] == [each.solvable for each in reports]
    assert table.unsolvable.tolist() == [84, 82]


def test_an_empty_array_gives_an_empty_table():
    assert len(ps.verify_array(CELLS[:0])) == 0


def test_what_a_time_limit_leaves_is_unknown():
    assert ps.verify_array(CELLS[:3], time_limit=0).unknown.min() > 0


def test_progress_and_cancelling():
    shown, cancel = [], threading.Event()
    ps.verify_array(CELLS, progress=shown.append)
    assert shown[0] == ps.Progress("0 shapes", 0)
    cancel.set()
    with pytest.raises(ps.LimitReached, match="cancelled after 0 shapes"):
        ps.verify_array(CELLS, cancel=cancel)


def changed(row, cell, value):
    cells = CELLS.copy()
    cells[row, cell] = value
    return cells


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (changed(41, 3, CELLS[41, 9]), r"shapes\[41\]: cell \[.*\] is listed twice"),
        (changed(5, 0, (2**62, 0, 0)), r"shapes\[5\]: cell .* has a coordinate past 100,000"),
        (CELLS[:, :50], "wrong volume: the pieces have 60 cubes and the target has 50 cells"),
        (CELLS[0], r"indexed \[shape, cell, axis\].* int64 with the shape \(60, 3\)"),
        (CELLS / 2, "not an array of float64"),
        (["6x10"], "expected whole numbers"),
        ([CELLS[0], CELLS[1, 1:]], "must all have one size"),
        (np.arange(120).reshape(2, 6, 10) < 119, r"shapes\[1\] has 59 cells, but shapes\[0\] has"),
        (np.zeros((2, 3, 3), bool), r"shapes\[0\]: the shape is empty"),
    ],
    ids=range(9),
)
def test_a_wrong_array_is_refused_with_the_place(given, words):
    with pytest.raises(ps.InputError, match=words):
        ps.verify_array(given)
