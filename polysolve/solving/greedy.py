"""Where there is room to spare, build a solution with no search: fill the cells in their order.

Each free cell takes the most awkward piece that is still needed and fits from there. A cell that
must be filled takes any piece that has a copy left, and one that need not may stay empty.
"""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import Deadline, parts_of
from polysolve.cover.problem import Matrix
from polysolve.encode.encoding import Encoding
from polysolve.native.bits import place_of
from polysolve.native.jit import inline, kernel
from polysolve.solving.result import Result, Solved, Undecided

ENGINE = "greedy"
MOST_ATTEMPTS, MOST_TRIES = 64, 2_000_000  # and tries of an orientation at a cell, in all
STUCK = -1

Numbers = NDArray[np.int64]


class _Packing(NamedTuple):
    is_free: NDArray[np.bool_]  # by cell
    copies: Numbers  # by piece: how many are placed
    chosen: Numbers  # the placements


class _Stock(NamedTuple):
    spots: Numbers  # by placement
    piece: Numbers  # by orientation
    least: Numbers  # by piece
    most: Numbers  # by piece
    optional: NDArray[np.bool_]  # by cell


def pack_greedily(encoding: Encoding, seed: int, deadline: Deadline) -> Result:
    """Make a few attempts at a solution. It refutes nothing."""
    tables, allowed = encoding.tables, encoding.puzzle.max_empty
    has_room = encoding.optional.any() or (encoding.most[tables.sizes == 1] > 1).any()
    if encoding.quotas or not has_room:
        return Undecided()
    for packing in _attempts(encoding, encoding.least, encoding.most, [], seed, deadline):
        is_tight_enough = allowed is None or packing.is_free.sum() <= allowed
        if is_tight_enough and (packing.copies >= encoding.least).all():
            return Solved(ENGINE, packing.chosen.tolist())
    return Undecided()


def greedy_packings(
    encoding: Encoding, markers: list[int], seed: int, deadline: Deadline
) -> Iterator[list[int]]:
    """Yield the options of some markers and of as many pieces as happen to fit round them."""
    stock = encoding.most.copy()
    stock[encoding.cube] -= bool(markers and encoding.single)
    taken = encoding.matrix.items[encoding.matrix.starts[markers]].tolist()
    for packing in _attempts(encoding, stock, stock, taken, seed, deadline):
        yield [*markers, *packing.chosen.tolist()]


def _attempts(
    encoding: Encoding,
    least: Numbers,
    most: Numbers,
    taken: list[int],
    seed: int,
    deadline: Deadline,
) -> Iterator[_Packing]:
    """Yield those that do not get stuck, each further from the order of awkwardness."""
    tables, cells, random = encoding.tables, len(encoding.cells), Random(seed)
    piece, spots = tables.orientations.piece, encoding.spots[: encoding.placement_count]
    stock = _Stock(spots, piece, least, most, encoding.optional)
    for attempt in range(min(MOST_TRIES // (cells * len(piece) + 1) + 1, MOST_ATTEMPTS)):
        if deadline.passed:
            break
        noise = np.array([random.random() for _ in piece]) * (1 + attempt // 2)
        order, placed = np.argsort(tables.ease[piece] + noise), 0
        packing = _Packing(np.ones(cells, np.bool_), 0 * least, np.empty(cells, np.int64))
        packing.is_free[taken] = False
        for part in parts_of(cells, 4 * len(order)):
            placed = _fill(encoding.matrix, stock, order, packing, part.start, part.stop, placed)
            if placed == STUCK:
                break
        else:
            yield packing._replace(chosen=packing.chosen[:placed])


@kernel
def _fill(
    matrix: Matrix,
    stock: _Stock,
    order: Numbers,
    packing: _Packing,
    start: int,
    stop: int,
    placed: int,
) -> int:
    """Go through some cells. Return how many pieces are then placed, or STUCK."""
    for cell in range(start, stop):
        for turn in range(1 if stock.optional[cell] else 2):
            wanted = stock.most if turn else stock.least
            for orientation in order:
                piece = stock.piece[orientation]
                if packing.is_free[cell] and packing.copies[piece] < wanted[piece]:
                    option = place_of(stock.spots, orientation * len(stock.optional) + cell)
                    if option >= 0 and _take(matrix, packing, option):
                        packing.chosen[placed], placed = option, placed + 1
                        packing.copies[piece] += 1
        if packing.is_free[cell] and not stock.optional[cell]:
            return STUCK
    return placed


@inline
def _take(matrix: Matrix, packing: _Packing, option: int) -> bool:
    """Take a placement's cells, if all are free."""
    start, end = matrix.starts[option], matrix.starts[option + 1] - 1
    for entry in range(start, end):
        if not packing.is_free[matrix.items[entry]]:
            return False
    for entry in range(start, end):
        packing.is_free[matrix.items[entry]] = False
    return True
