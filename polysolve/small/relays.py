"""The solutions of a promise so far, and the cheap way from one to others.

A *relay* lifts the marker and one or two pieces, and lays them again with the marker on an open
position. The two need not touch: the marker and a domino can change places with a tromino
anywhere. Relays settle three positions of four, each in a fraction of the time of a search.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.native.bits import either, peek, poke, trailing_zeros
from polysolve.native.jit import helper, inline
from polysolve.native.lanes import LANES, load, nonzero, spread, store, without
from polysolve.small.board import (
    FIRST_KIND,
    MOST_CELLS,
    MOST_PLACEMENTS,
    ROW,
    Board,
    Extent,
    numbers,
)
from polysolve.small.pieces import MOST_KINDS, Numbers, Pieces

NOBODY = MOST_CELLS  # in place of a piece of a solution; it has no cells
TALLY = np.dtype(
    [
        ("open", np.int64),  # the positions that are not settled
        ("refuted", np.int64),  # those that a search has ruled out
        ("solved", np.int64),  # how many have a solution
        ("relayed", np.int64),  # how many of those have had their relays
        ("steps", np.int64),
    ]
)


class Tour(NamedTuple):
    tally: Annotated[NDArray[np.void], TALLY]  # one element
    stops: Numbers  # the positions, in the order that they were solved
    lengths: Numbers  # by position: the pieces of its solution
    solutions: Numbers  # by position and piece: a placement. The marker's is left out.
    cells: Numbers  # scratch, by piece of a solution
    owner: Numbers  # scratch, by cell: its piece
    copy_of: Numbers  # scratch, by kind: one of its pieces, or NOBODY
    openings: Numbers  # scratch: a row, and then a list, of placements that may begin a relay
    listed: Numbers


def room_for_tour() -> Tour:
    each = MOST_CELLS + 1
    lengths = each, each, MOST_CELLS**2, each, each, MOST_KINDS, ROW, MOST_PLACEMENTS + 1
    return Tour(np.zeros(1, TALLY), *numbers(*lengths))


@inline
def add_stop(tour: Tour, position: int, length: int) -> None:
    """Close a position, whose solution has been or will be written."""
    tally = tour.tally[0]
    tally["open"] &= ~(1 << position)
    poke(tour.stops, tally["solved"], position)
    poke(tour.lengths, position, length)
    tally["solved"] += 1


@helper
def relay(pieces: Pieces, board: Board, extent: Extent, tour: Tour) -> None:
    """Make every relay that solves an open position, from each new solution."""
    tally = tour.tally[0]
    while tally["relayed"] < tally["solved"] and tally["open"]:
        source = peek(tour.stops, tally["relayed"])
        tally["relayed"] += 1
        _look_at(board, extent, tour, source)
        _find_openings(board, extent, tour, source)
        for place in range(_list_openings(board, extent, tour, source)):
            _finish(pieces, board, tour, source, peek(tour.listed, place))


@inline
def _look_at(board: Board, extent: Extent, tour: Tour, source: int) -> None:
    for kind in range(extent.kinds):
        poke(tour.copy_of, kind, NOBODY)
    for piece in range(peek(tour.lengths, source)):
        placement = peek(tour.solutions, source * MOST_CELLS + piece)
        cells = peek(board.cells, placement)
        poke(tour.cells, piece, cells)
        poke(tour.copy_of, peek(board.kind, placement), piece)
        while cells:
            poke(tour.owner, trailing_zeros(cells), piece)
            cells &= cells - 1
    poke(tour.cells, NOBODY, 0)
    poke(tour.owner, trailing_zeros(0), NOBODY)


@inline
def _find_openings(board: Board, extent: Extent, tour: Tour, source: int) -> None:
    """Find the placements on the marker's cell that disturb at most two pieces, one's own too."""
    rows, open_cells = board.rows, tour.tally[0]["open"]
    for word in range(0, extent.words, LANES):
        once = twice = thrice = useful = laid = spread(0)
        for piece in range(peek(tour.lengths, source)):
            kind = peek(board.kind, peek(tour.solutions, source * MOST_CELLS + piece))
            own = load(rows, (FIRST_KIND + kind) * ROW + word)
            disturbing = own & spread(-(peek(tour.copy_of, kind) == piece))
            cells = peek(tour.cells, piece)
            is_open = cells & open_cells != 0
            while cells:
                disturbing |= load(rows, trailing_zeros(cells) * ROW + word)
                cells &= cells - 1
            thrice |= twice & disturbing
            twice |= once & disturbing
            once |= disturbing
            useful |= disturbing & spread(-is_open)
            laid |= own
        store(tour.openings, word, without(useful & laid & load(rows, source * ROW + word), thrice))


@inline
def _lifted(board: Board, tour: Tour, source: int, opening: int) -> tuple[int, int, int]:
    """Return the piece that an opening lays, the other that it lifts, and the cells left free."""
    cells, first = peek(board.cells, opening), peek(tour.copy_of, peek(board.kind, opening))
    freed = peek(tour.cells, first) | 1 << source
    second = peek(tour.owner, trailing_zeros(cells & ~freed))
    return first, second, (freed | peek(tour.cells, second)) ^ cells


@inline
def _list_openings(board: Board, extent: Extent, tour: Tour, source: int) -> int:
    """List those that leave an open position free, with no branch on that."""
    count, open_cells = 0, tour.tally[0]["open"]
    for vector in range(0, extent.words, LANES):
        lanes = nonzero(load(tour.openings, vector))
        while lanes:
            word = vector + trailing_zeros(lanes)
            lanes &= lanes - 1
            bits = peek(tour.openings, word)
            while bits:
                opening = word << 6 | trailing_zeros(bits)
                bits &= bits - 1
                poke(tour.listed, count, opening)
                count += _lifted(board, tour, source, opening)[2] & open_cells != 0
    return count


@inline
def _finish(pieces: Pieces, board: Board, tour: Tour, source: int, opening: int) -> None:
    """Lay the second piece, if there is one, on the cells that are left but an open one."""
    first, second, free = _lifted(board, tour, source, opening)
    open_cells = tour.tally[0]["open"]
    if not free & open_cells:  # an earlier relay has been there
        return
    if second == NOBODY:
        _record(tour, source, free, first, opening, first, opening)
        return
    number = peek(board.kind, peek(tour.solutions, source * MOST_CELLS + second))
    kind, rows = pieces.kinds[np.uint64(number)], board.rows
    for vector in range(kind["first"] >> 6, (kind["end"] + 63) >> 6, LANES):
        on_all = on_all_but_one = load(rows, (FIRST_KIND + number) * ROW + vector)
        cells = free
        while cells:
            cell = trailing_zeros(cells)
            row = load(rows, cell * ROW + vector)
            on_all_but_one = on_all_but_one & row | on_all & spread(-(open_cells >> cell & 1))
            on_all &= row
            cells &= cells - 1
        store(tour.openings, 0, on_all_but_one)
        lanes = nonzero(on_all_but_one)
        while lanes:
            bits, word = peek(tour.openings, trailing_zeros(lanes)), vector + trailing_zeros(lanes)
            lanes &= lanes - 1
            while bits:
                closing = word << 6 | trailing_zeros(bits)
                bits &= bits - 1
                goal = free ^ peek(board.cells, closing)
                _record(tour, source, goal, first, opening, second, closing)


@inline
def _record(
    tour: Tour, source: int, goal: int, first: int, opening: int, second: int, closing: int
) -> None:
    """Keep a changed solution, if the one cell `goal` is open."""
    if goal & tour.tally[0]["open"]:
        position, length = trailing_zeros(goal), peek(tour.lengths, source)
        for piece in range(length):
            placement = peek(tour.solutions, source * MOST_CELLS + piece)
            placement = either(piece == first, opening, either(piece == second, closing, placement))
            poke(tour.solutions, position * MOST_CELLS + piece, placement)
        add_stop(tour, position, length)
