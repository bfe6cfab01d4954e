"""The tables of a sweep, which always covers the first uncovered item of a given order.

It suits matrices whose options are short runs in that order, as placements are on a board
numbered along its short side. The ordered items are called cells here, and all others pieces.
A node is two words:

    window  which of the 64 cells from the first empty one on are covered
    state   the *page* in its low 16 bits, and above them a small counter for each piece

A page holds up to 63 options that begin at one cell, and is numbered as that cell. Further
options go on further pages, reached by a link in the 64th place. For each page and each byte
of the two words, a table tells which options fit, so a few lookups leave exactly the legal ones.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.compiled.bits import int64, peek, poke, trailing_zeros
from polysolve.compiled.jit import inline, kernel
from polysolve.cover.problem import Matrix
from polysolve.cover.reduction import Order
from polysolve.cover.search import Unsuited

PAGE_BITS = 16
PAGE_MASK = (1 << PAGE_BITS) - 1
LINK = 63
MAX_TABLES = 1 << 15  # of 2 kB each
SHIFT, WIDTH, LEAST, MOST, LAST_CELL = range(5)  # a counter's fields
_TOO_WIDE = "this does not fit a sweep"


class Sweep(NamedTuple):
    moves: NDArray[np.int64]  # by page and place: what to add to the window, and to the state
    fitting: NDArray[np.int64]  # by page, byte and value: a bit for each place that fits
    places: NDArray[np.int64]  # by option: page * 64 + place
    window_bytes: int
    counter_bytes: int
    last_page: int  # reached when every cell is covered


def lay_out(matrix: Matrix, order: Order | None) -> Sweep:
    """Make the tables. Raise Unsuited if a node would not fit in its two words."""
    order = np.flatnonzero(matrix.most == 1) if order is None else order
    cells = len(order)
    rank = np.full(matrix.item_count, cells)
    rank[order] = np.arange(cells)
    pieces = np.flatnonzero(rank == cells)
    reachable = np.maximum(cells * int(matrix.amounts.max(initial=1)), matrix.least[pieces])
    counters = _counters(matrix.least[pieces], np.minimum(matrix.most[pieces], reachable))
    lengths = np.diff(matrix.starts)
    if counters is None or not lengths.all() or not len(lengths):
        raise Unsuited(_TOO_WIDE)
    ranks, starts = rank[matrix.items], matrix.starts[:-1]
    first, is_cell = np.minimum.reduceat(ranks, starts), ranks < cells
    offsets = (ranks - np.repeat(first, lengths)) * is_cell
    if first.max() == cells or offsets.max() >= LINK:
        raise Unsuited(_TOO_WIDE)
    unit = np.zeros(matrix.item_count, np.int64)
    unit[pieces] = 1 << counters[:, SHIFT]
    last_cell = np.full(matrix.item_count, -1)
    np.maximum.at(last_cell, matrix.items, np.repeat(first, lengths))
    counters[:, LAST_CELL] = last_cell[pieces]

    # An optional cell gets one more option, which leaves it empty.
    loose = np.flatnonzero(matrix.least[order] == 0)
    windows = np.append(np.add.reduceat(is_cell << offsets, starts), np.ones_like(loose))
    states = np.append(np.add.reduceat(unit[matrix.items] * matrix.amounts, starts), 0 * loose)
    first = np.append(first, loose)
    window_bytes = int(offsets.max()) // 8 + 1
    counter_bytes = (int(counters[:, SHIFT].max(initial=PAGE_BITS - 1)) - PAGE_BITS) // 8 + 1
    pages = (cells + 1) * -(-int(np.bincount(first).max()) // LINK)
    if pages * (window_bytes + counter_bytes) > MAX_TABLES:
        raise Unsuited(_TOO_WIDE)
    sweep = Sweep(
        moves=np.zeros(pages * 128, np.int64),
        fitting=np.empty(pages * (window_bytes + counter_bytes) * 256, np.int64),
        places=np.empty(len(first), np.int64),
        window_bytes=window_bytes,
        counter_bytes=counter_bytes,
        last_page=cells,
    )
    _fill(sweep, first, windows, states, counters, np.zeros(pages, np.int64))
    return sweep


def _counters(least: NDArray[np.int64], most: NDArray[np.int64]) -> NDArray[np.int64] | None:
    """Give each piece some bits of the state, all in one byte."""
    counters, shift = [], PAGE_BITS
    for low, high in zip(least.tolist(), most.tolist(), strict=True):
        width = max(high.bit_length(), 1)
        if shift % 8 + width > 8:
            shift += -shift % 8
        if width > 8 or shift + width > 63:
            return None
        counters.append((shift, width, low, high, 0))
        shift += width
    return np.array(counters, np.int64).reshape(-1, 5)


@kernel
def _fill(
    sweep: Sweep,
    first: NDArray[np.int64],
    windows: NDArray[np.int64],
    states: NDArray[np.int64],
    counters: NDArray[np.int64],
    sizes: NDArray[np.int64],
) -> None:
    chapter, tables = sweep.last_page + 1, sweep.window_bytes + sweep.counter_bytes
    for option in range(len(first)):
        page = first[option]
        while sizes[page] >= LINK:
            sizes[page], sweep.moves[(page * 64 + LINK) * 2 + 1] = LINK + 1, chapter
            page += chapter
        sweep.places[option] = page * 64 + sizes[page]
        place = sweep.places[option] * 2
        sweep.moves[place] = windows[option]
        sweep.moves[place + 1] = states[option] + first[option] - page
        sizes[page] += 1
    sizes[sweep.last_page] = 1  # so that something fits there, if the counters allow

    for page in range(len(sizes)):
        for table in range(tables):
            everything = -1 if sizes[page] == 64 else (1 << sizes[page]) - 1
            sweep.fitting[(page * tables + table) * 256] = everything
        for cell in range(8 * sweep.window_bytes):
            fits = _fitting_places(sweep, page, sizes[page], int64(0), cell, int64(1), int64(0))
            _extend(sweep.fitting, (page * tables + cell // 8) * 256, cell % 8, int64(1), fits)
        for counter in counters:
            shift, width = counter[SHIFT], counter[WIDTH]
            table = (page * tables + sweep.window_bytes + (shift - PAGE_BITS) // 8) * 256
            # Value 0 comes last, since the others are made from its entries.
            for value in range((1 << width) - 1, -1, -1):
                fits = _fitting_places(
                    sweep, page, sizes[page], int64(1), shift, width, counter[MOST] - value
                )
                too_late = value < counter[LEAST] and page % chapter > counter[LAST_CELL]
                _extend(sweep.fitting, table, shift % 8, value, 0 if too_late else fits)


@inline
def _fitting_places(
    sweep: Sweep, page: int, size: int, word: int, shift: int, width: int, room: int
) -> int:
    """Return a bit for each place that adds at most `room` to a field of the window or state."""
    fits, rewound = 0, word * (page - page % (sweep.last_page + 1))
    for place in range(size):
        move = peek(sweep.moves, (page * 64 + place) * 2 + word) + rewound
        fits |= ((move >> shift) & ((1 << width) - 1) <= room) << place
    return fits


@inline
def _extend(fitting: NDArray[np.int64], table: int, shift: int, value: int, fits: int) -> None:
    """Fill in a table for one value of the field at `shift`, from the entries below that field."""
    for lower in range(1 << shift):
        poke(fitting, table + (value << shift) + lower, peek(fitting, table + lower) & fits)


@inline
def play(sweep: Sweep, window: int, state: int, place: int) -> tuple[int, int]:
    """Return the node that follows from choosing a place on the current page."""
    move = ((state & PAGE_MASK) * 64 + place) * 2
    window |= peek(sweep.moves, move)
    covered = trailing_zeros(~window)
    return window >> covered, state + peek(sweep.moves, move + 1) + covered


@inline
def choices(sweep: Sweep, window: int, state: int) -> int:
    """Return a bit for each place on the node's page that fits. On the last page, any solves it."""
    table, fits = (state & PAGE_MASK) * (sweep.window_bytes + sweep.counter_bytes) * 256, -1
    for byte in range(8):
        if byte < sweep.window_bytes:
            fits &= peek(sweep.fitting, table + byte * 256 + (window >> 8 * byte & 255))
    table += sweep.window_bytes * 256
    for byte in range(6):
        if byte < sweep.counter_bytes:
            fits &= peek(sweep.fitting, table + byte * 256 + (state >> PAGE_BITS + 8 * byte & 255))
    return fits


def greatest_depth(sweep: Sweep) -> int:
    """Every move leads to a page not seen before."""
    return len(sweep.moves) // 128
