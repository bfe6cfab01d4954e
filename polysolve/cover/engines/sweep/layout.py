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

from polysolve.base.errors import Unsuited
from polysolve.cover.problem import Matrix
from polysolve.cover.reduction import Order
from polysolve.native.bits import peek, poke, trailing_zeros
from polysolve.native.jit import inline, kernel
from polysolve.native.lanes import LANES, load, spread, store
from polysolve.native.signatures import RowsOf

PAGE_BITS = 16
PAGE_MASK = (1 << PAGE_BITS) - 1
LINK = 63
LEAN_WINDOW, LEAN_COUNTERS = 4, 3  # bytes; a sweep with no more looks them all up, with no loop
LEAN_STRIDE = LEAN_WINDOW + LEAN_COUNTERS
TABLE = 256 + LANES  # words; with a power of two, the tables would crowd into a few cache sets
MAX_TABLES = 1 << 15  # of 2 kB each
MOST_OPENINGS = 32
MOST_OPTIONS = LINK * MAX_TABLES // 2
SHIFT, WIDTH, LEAST, MOST, LAST_CELL = range(5)  # a counter's fields
_TOO_WIDE = "this does not fit a sweep"

Numbers = NDArray[np.int64]


class Sweep(NamedTuple):
    deltas: Numbers  # by page and place: what to add to the window, and to the state
    fitting: Numbers  # by page, byte and value: a bit for each place that fits
    places: Numbers  # by option: page * 64 + place
    window_bytes: int
    counter_bytes: int
    first_counter: int  # a page's table for the first byte of counters
    stride: int  # its tables in all
    window_bits: int
    state_bits: int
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
    if counters is None or not 0 < matrix.option_count <= MOST_OPTIONS:
        raise Unsuited(_TOO_WIDE)
    # An optional cell gets one more option, which leaves it empty.
    loose, count = (matrix.least[order] == 0).nonzero()[0], matrix.option_count
    first, windows, states = np.zeros((3, count + len(loose)), np.int64)
    first[count:], windows[count:] = loose, 1
    unit, last_cell = np.zeros(matrix.item_count, np.int64), np.full(matrix.item_count, -1)
    unit[pieces] = 1 << counters[:, SHIFT]
    reach = _describe(matrix, rank, cells, unit, first, windows, states, last_cell)
    if reach >= LINK:
        raise Unsuited(_TOO_WIDE)
    counters[:, LAST_CELL] = last_cell[pieces]
    window_bytes = reach // 8 + 1
    counter_bytes = (int(counters[:, SHIFT].max(initial=PAGE_BITS - 1)) - PAGE_BITS) // 8 + 1
    pages = (cells + 1) * -(-int(np.bincount(first).max()) // LINK)
    if pages * (window_bytes + counter_bytes) > MAX_TABLES:
        raise Unsuited(_TOO_WIDE)
    lean = window_bytes <= LEAN_WINDOW and counter_bytes <= LEAN_COUNTERS
    stride = LEAN_STRIDE if lean else window_bytes + counter_bytes
    sweep = Sweep(
        deltas=np.zeros(pages * 128, np.int64),
        fitting=np.empty(pages * stride * TABLE, np.int64),
        places=np.empty(len(first), np.int64),
        window_bytes=window_bytes,
        counter_bytes=counter_bytes,
        first_counter=LEAN_WINDOW if lean else window_bytes,
        stride=stride,
        window_bits=reach,
        state_bits=int(counters[:, [SHIFT, WIDTH]].sum(axis=1).max(initial=PAGE_BITS)),
        last_page=cells,
    )
    sizes, users = np.zeros(pages, np.int64), np.empty(128, np.int64)
    _fill(sweep, first, windows, states, counters, sizes, users)
    return sweep


def openings(matrix: Matrix, sweep: Sweep) -> Numbers:
    """Return rows of a window and a state, from which the solutions are all reached once.

    Symmetry often leaves one piece a few places, early in the sweep. If it is put down first, the
    pieces before it already have to fit round it.
    """
    supply = np.where(matrix.exact(), np.bincount(matrix.items, minlength=matrix.item_count), 2**31)
    places = sweep.places[matrix.options_of(int(supply.argmin()))]
    cells = places // 64 % (sweep.last_page + 1)
    windows, states = sweep.deltas.reshape(-1, 2)[places].T
    is_early = (2 * cells < sweep.last_page) & (windows >> np.maximum(LINK - cells, 0) == 0)
    if supply.min() > MOST_OPENINGS or not is_early.all():
        return np.zeros((1, 2), np.int64)
    counters = states + places // 64 - cells
    return np.column_stack((windows << cells, counters))


def _counters(least: Numbers, most: Numbers) -> Numbers | None:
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
def _describe(
    matrix: Matrix,
    rank: Numbers,
    cells: int,
    unit: Numbers,
    first: Numbers,
    windows: Numbers,
    states: Numbers,
    last_cell: Numbers,
) -> int:
    """Find each option's first cell and what it adds to a node, and each item's last first cell.

    Return how far any option reaches from its first cell, or LINK if one does not fit.
    """
    reach = 0
    for option in range(len(matrix.starts) - 1):
        start, end, cell = matrix.starts[option], matrix.starts[option + 1], cells
        for entry in range(start, end):
            cell = min(cell, peek(rank, peek(matrix.items, entry)))
        for entry in range(start, end):
            item = peek(matrix.items, entry)
            states[option] += peek(unit, item) * peek(matrix.amounts, entry)
            poke(last_cell, item, max(peek(last_cell, item), cell))
            if peek(rank, item) < cells:
                reach = max(reach, peek(rank, item) - cell)
                windows[option] |= 1 << (peek(rank, item) - cell & 63)
        if cell == cells or reach >= LINK:
            return LINK
        first[option] = cell
    return reach


@kernel
def _fill(
    sweep: Sweep,
    first: Numbers,
    windows: Numbers,
    states: Numbers,
    counters: RowsOf[Numbers],
    sizes: Numbers,
    users: Numbers,
) -> None:
    chapter, tables = sweep.last_page + 1, sweep.stride
    for option in range(len(first)):
        page = first[option]
        while sizes[page] >= LINK:
            sizes[page], sweep.deltas[(page * 64 + LINK) * 2 + 1] = LINK + 1, chapter
            page += chapter
        sweep.places[option] = page * 64 + sizes[page]
        place = sweep.places[option] * 2
        sweep.deltas[place] = windows[option]
        sweep.deltas[place + 1] = states[option] + first[option] - page
        sizes[page] += 1
    sizes[sweep.last_page] = 1  # so that something fits there, if the counters allow

    for page in range(len(sizes)):
        for table in range(tables):
            everything = -1 if sizes[page] == 64 else (1 << sizes[page]) - 1
            sweep.fitting[(page * tables + table) * TABLE] = everything
        _find_users(sweep, page, sizes[page], users)
        for cell in range(8 * sweep.window_bytes):
            table = (page * tables + cell // 8) * TABLE
            _extend(sweep.fitting, table, cell % 8, 1, ~users[cell])
        for counter in counters:
            shift, width = counter[SHIFT], counter[WIDTH]
            table = (page * tables + sweep.first_counter + (shift - PAGE_BITS) // 8) * TABLE
            # Value 0 comes last, since the others are made from its entries.
            for value in range((1 << width) - 1, -1, -1):
                room = counter[MOST] - value
                if width == 1 and room >= 0:
                    fits = -1 if room else ~users[64 + shift]
                else:
                    fits = _fitting_places(sweep, page, sizes[page], shift, width, room)
                too_late = value < counter[LEAST] and page % chapter > counter[LAST_CELL]
                _extend(sweep.fitting, table, shift % 8, value, 0 if too_late else fits)


@inline
def _find_users(sweep: Sweep, page: int, size: int, users: Numbers) -> None:
    """For each bit of the window and then of the state, mark the places that add it."""
    for bit in range(len(users)):
        users[bit] = 0
    for place in range(min(size, LINK)):
        for word in range(2):
            bits = _added(sweep, page, place, word)
            while bits:
                users[64 * word + trailing_zeros(bits)] |= 1 << place
                bits &= bits - 1


@inline
def _added(sweep: Sweep, page: int, place: int, word: int) -> int:
    """Return what a place adds to the window or the state, but for its way back to a first page."""
    rewound = word * (page - page % (sweep.last_page + 1))
    return int(peek(sweep.deltas, (page * 64 + place) * 2 + word) + rewound)


@inline
def _fitting_places(sweep: Sweep, page: int, size: int, shift: int, width: int, room: int) -> int:
    """Return a bit for each place that adds at most `room` to a counter."""
    fits = 0
    for place in range(size):
        added = _added(sweep, page, place, 1)
        fits |= ((added >> shift) & ((1 << width) - 1) <= room) << place
    return fits


@inline
def _extend(fitting: Numbers, table: int, shift: int, value: int, fits: int) -> None:
    """Fill in a table for one value of the field at `shift`, from the entries below that field."""
    place, whole = table + (value << shift), 1 << shift & -LANES
    for lower in range(0, whole, LANES):
        store(fitting, place + lower, load(fitting, table + lower) & spread(fits))
    for lower in range(whole, 1 << shift):
        poke(fitting, place + lower, peek(fitting, table + lower) & fits)


@inline
def play(sweep: Sweep, window: int, state: int, place: int) -> tuple[int, int]:
    """Return the node that follows from choosing a place on the current page."""
    choice = ((state & PAGE_MASK) * 64 + place) * 2
    window |= peek(sweep.deltas, choice)
    covered = trailing_zeros(~window)
    return window >> (covered & 63), state + peek(sweep.deltas, choice + 1) + covered


@inline
def is_lean(sweep: Sweep) -> bool:
    return sweep.window_bytes <= LEAN_WINDOW and sweep.counter_bytes <= LEAN_COUNTERS


@inline
def lean_choices(sweep: Sweep, window: int, state: int) -> int:
    """Find the `choices` of a lean sweep. An unused table is asked only for its first entry."""
    table, fits = (state & PAGE_MASK) * LEAN_STRIDE * TABLE, -1
    window &= (1 << (8 * sweep.window_bytes & 63)) - 1
    for byte in range(LEAN_WINDOW):
        fits &= peek(sweep.fitting, table + byte * TABLE + (window >> 8 * byte & 255))
    for byte in range(LEAN_COUNTERS):
        value = state >> PAGE_BITS + 8 * byte & 255
        fits &= peek(sweep.fitting, table + (LEAN_WINDOW + byte) * TABLE + value)
    return fits


@inline
def choices(sweep: Sweep, window: int, state: int) -> int:
    """Return a bit for each place on the node's page that fits. On the last page, any solves it."""
    if is_lean(sweep):
        return lean_choices(sweep, window, state)
    table, fits = (state & PAGE_MASK) * sweep.stride * TABLE, -1
    for byte in range(8):
        if byte < sweep.window_bytes:
            fits &= peek(sweep.fitting, table + byte * TABLE + (window >> 8 * byte & 255))
    table += sweep.window_bytes * TABLE
    for byte in range(6):
        if byte < sweep.counter_bytes:
            value = state >> PAGE_BITS + 8 * byte & 255
            fits &= peek(sweep.fitting, table + byte * TABLE + value)
    return fits


def greatest_depth(sweep: Sweep) -> int:
    """Return a bound on the depth: every choice leads to a page not seen before."""
    return len(sweep.deltas) // 128
