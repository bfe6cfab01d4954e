"""A kernel takes what its annotations say. Anything else is an error, and never a crash."""

import pickle
from typing import NamedTuple

import numpy as np
import pytest

import polysolve as ps
from polysolve.cover.engines.sweep.table import Table, _move
from polysolve.disassembly.slides.gaps import shapes_of
from polysolve.disassembly.slides.states import _advance, bfs_for
from polysolve.encode.promise import _find_all

ROWS = np.array([[0, 1], [0, 2], [1, 2]], np.int32)


def read_only(array):
    return np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape)


def misaligned(array):
    return np.frombuffer(bytearray(array.nbytes + 1), array.dtype, offset=1).reshape(array.shape)


def test_any_array_of_the_right_kind_will_do():
    numbers = np.empty(2, np.longlong)
    assert _find_all(pickle.loads(pickle.dumps(ROWS)), ROWS[1:], numbers) is None
    assert numbers.tolist() == [1, 2]


@pytest.mark.parametrize(
    "wrong",
    [
        ROWS.astype(np.int64),
        ROWS.astype(">i4"),
        ROWS.astype(object),
        ROWS.ravel(),
        ROWS[None],
        ROWS[::2],
        np.asfortranarray(ROWS),
        read_only(ROWS),
        misaligned(ROWS),
        ROWS.tolist(),
        None,
        3,
    ],
)
def test_a_wrong_array_is_named(wrong):
    complaint = "_find_all: wanted must be a writable 2-D array of int32, in C order"
    with pytest.raises(TypeError, match=complaint):
        _find_all(ROWS, wrong, np.empty(3, np.int64))


class Lookalike(NamedTuple):
    words: np.ndarray
    slots: int
    limbs: int
    head: int
    window_shift: int
    worth: int


TABLE = Table(np.zeros(99, np.int64), 4, 1, 2, 0)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ((TABLE, 0, 1, TABLE), "the arguments must be a tuple of 5"),
        ((TABLE, 0, 1, TABLE, 0.0, 0.0), "the arguments must be a tuple of 5"),
        ((tuple(TABLE), 0, 1, TABLE, 0.0), "old must be a Table of 6"),
        ((Lookalike(*TABLE), 0, 1, TABLE, 0.0), "old must be a Table of 6"),
        ((tuple.__new__(Table, ()), 0, 1, TABLE, 0.0), "old must be a Table of 6"),
        ((TABLE, 0, 1, TABLE._replace(words=[0]), 0.0), "table.words must be a writable 1-D"),
        ((TABLE, 0.5, 1, TABLE, 0.0), "integer"),
        ((TABLE._replace(slots=None), 0, 1, TABLE, 0.0), "integer"),
        ((TABLE, 0, 1, TABLE, "0"), "real number"),
    ],
)
def test_wrong_tuples_and_numbers_are_refused(arguments, complaint):
    assert _move(TABLE, np.int32(0), 1, TABLE, 0) == 0
    with pytest.raises(TypeError, match=complaint):
        _move(*arguments)


def test_a_number_past_64_bits_is_refused():
    with pytest.raises(OverflowError):
        _move(TABLE, 0, 2**64, TABLE, 0.0)


def test_only_a_bool_is_a_truth_value():
    shapes = shapes_of(np.array([[0, 0, 0], [1, 0, 0]]), [1, 1], 64)
    with pytest.raises(TypeError, match="shortest must be True or False"):
        _advance(shapes, bfs_for(2, 4), 2, "yes")


@pytest.mark.parametrize("engine", ["bitset", "dlx", "sweep", "memo"])
def test_a_cover_that_comes_back_read_only_from_another_process_is_solved(engine):
    buffers = []
    cover = ps.Puzzle({"D": {"shape": "##", "count": "any"}}, "4x4").exact_cover()
    data = pickle.dumps(cover, protocol=5, buffer_callback=buffers.append)
    assert ps.count(pickle.loads(data, buffers=list(map(bytes, buffers))), engine=engine) == 36
