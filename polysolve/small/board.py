"""The placements of some pieces on a small target, as bits.

A set of cells is one word. A set of placements is a *row* of words, and those of a kind lie
together. The items are the cells, and from FIRST_KIND on the kinds. The placements that cover each
item are kept twice: as a row, and in `columns`, where a vector has the same word of eight items.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.native.bits import peek, poke, popcount, trailing_zeros
from polysolve.native.jit import helper, inline
from polysolve.native.lanes import LANES, aligned_words
from polysolve.small.pieces import MOST_KINDS, MOST_OFFSETS, Numbers, Pieces

MOST_CELLS, MOST_PLACEMENTS = 64, 8192
FIRST_KIND = MOST_CELLS
ITEMS = FIRST_KIND + MOST_KINDS
# The lengths of a row and a column. One more vector keeps them from sharing the cache's sets.
ROW, COLUMN = MOST_PLACEMENTS // 64 + LANES, ITEMS + LANES
MARGIN = 64  # is added to each coordinate, so that no offset leads below 0
PLANES = 3 * MARGIN  # along each axis


class Extent(NamedTuple):
    """How much of a board is in use."""

    cells: int
    kinds: int
    words: int  # of a row; 0 if the puzzle is not small


class Board(NamedTuple):
    keys: Numbers  # by cell
    planes: Numbers  # by axis and coordinate: the cells that have it
    touching: Numbers  # by cell: those that share a face with it
    anchors: Numbers  # by offset: the cells from which it leads to a cell
    reach: NDArray[np.int8]  # by offset and cell: the cell that it leads to
    cells: Numbers  # by placement
    halo: Numbers  # by placement: the cells that touch it
    kind: Numbers  # by placement
    rows: Numbers
    columns: Numbers


def room_for_board() -> Board:
    padded = MOST_PLACEMENTS + LANES
    lengths = MOST_CELLS, 3 * PLANES, MOST_CELLS, MOST_OFFSETS, padded, padded, padded
    keys, planes, touching, anchors, cells, halo, kind = numbers(*lengths)
    rows, columns = numbers(ITEMS * ROW, ROW * COLUMN)
    reach = np.empty(MOST_OFFSETS * MOST_CELLS, np.int8)
    return Board(keys, planes, touching, anchors, reach, cells, halo, kind, rows, columns)


def numbers(*lengths: int) -> list[Numbers]:
    """Allocate arrays, unset, that start on cache lines."""
    return [each.view(np.int64) for each in aligned_words((), *lengths)]


@inline
def all_of(count: int) -> int:
    """Return a word with its first bits set, from 1 to 64 of them."""
    return (2 << count - 1) - 1


@inline
def cell_at(board: Board, key: int) -> int:
    """Return a word with just that cell, or with none."""
    x, y, z = key >> 16, key >> 8 & 255, key & 255
    planes = board.planes
    return int(peek(planes, x) & peek(planes, PLANES + y) & peek(planes, 2 * PLANES + z))


@helper
def lay_out(pieces: Pieces, kinds: int, offsets: int, target: Numbers, board: Board) -> Extent:
    """Fill a board for a target, whose cells are given as sorted rows of coordinates."""
    cells = len(target)
    if not _map_cells(target, board):
        return Extent(cells, kinds, 0)
    for number in range(offsets):
        offset, anchors = peek(pieces.offsets, number), 0
        for cell in range(cells):
            reached = cell_at(board, peek(board.keys, cell) + offset)
            anchors |= (reached != 0) << cell
            board.reach[np.uint64(number * MOST_CELLS + cell)] = trailing_zeros(reached)
        poke(board.anchors, number, anchors)
    placements = 0
    for kind in range(kinds):
        pieces.kinds[kind]["first"] = placements
        placements = _place(pieces, kind, board, placements)
        pieces.kinds[kind]["end"] = placements
        if placements > MOST_PLACEMENTS:
            return Extent(cells, kinds, 0)
    extent = Extent(cells, kinds, (placements + 63) >> 6)
    _tabulate(board, extent, placements)
    return extent


@inline
def _map_cells(target: Numbers, board: Board) -> bool:
    """Give the cells their keys, planes and neighbours, unless they lie too far apart."""
    keys, planes = board.keys, board.planes
    for place in range(3 * PLANES):
        poke(planes, place, 0)
    for cell in range(len(target)):
        poke(keys, cell, 0)
    for axis in range(3):
        least = target[0, axis]
        for cell in range(len(target)):
            least = min(least, target[cell, axis])
        for cell in range(len(target)):
            coordinate = target[cell, axis] - least + MARGIN
            if coordinate >= 2 * MARGIN:
                return False
            planes[axis * PLANES + coordinate] |= 1 << cell
            keys[cell] = keys[cell] << 8 | coordinate
    for cell in range(len(target)):
        touching = 0
        for axis in range(3):
            stride = 1 << 8 * axis
            touching |= cell_at(board, keys[cell] - stride) | cell_at(board, keys[cell] + stride)
        poke(board.touching, cell, touching)
    return True


@inline
def _place(pieces: Pieces, number: int, board: Board, placements: int) -> int:
    """Add a kind's placements to those so far. Return their number, even if it is too great."""
    kind = pieces.kinds[number]
    size = kind["size"]
    for orientation in range(kind["orientations"]):
        first_cube, anchors = kind["first_cube"] + orientation * size, -1
        for cube in range(first_cube, first_cube + size):
            anchors &= peek(board.anchors, peek(pieces.cubes, cube))
        if placements + popcount(anchors) > MOST_PLACEMENTS:
            return MOST_PLACEMENTS + 1
        while anchors:
            anchor = trailing_zeros(anchors)
            anchors &= anchors - 1
            cells = halo = 0
            for cube in range(first_cube, first_cube + size):
                cell = peek(board.reach, peek(pieces.cubes, cube) * MOST_CELLS + anchor)
                cells |= 1 << cell
                halo |= peek(board.touching, cell)
            poke(board.cells, placements, cells)
            poke(board.halo, placements, halo & ~cells)
            poke(board.kind, placements, number)
            placements += 1
    return placements


@inline
def _tabulate(board: Board, extent: Extent, placements: int) -> None:
    """Fill the columns and the rows. A vector of empty words follows the last one."""
    columns, items = board.columns, FIRST_KIND + extent.kinds
    for word in range(extent.words):
        for item in range(items + LANES):
            poke(columns, word * COLUMN + item, 0)
    for placement in range(placements):
        column, bit = (placement >> 6) * COLUMN, 1 << (placement & 63)
        place = column + FIRST_KIND + peek(board.kind, placement)
        poke(columns, place, peek(columns, place) | bit)
        cells = peek(board.cells, placement)
        while cells:
            place = column + trailing_zeros(cells)
            poke(columns, place, peek(columns, place) | bit)
            cells &= cells - 1
    for item in range(items):
        for word in range(extent.words):
            poke(board.rows, item * ROW + word, peek(columns, word * COLUMN + item))
        for word in range(extent.words, extent.words + LANES):
            poke(board.rows, item * ROW + word, 0)
