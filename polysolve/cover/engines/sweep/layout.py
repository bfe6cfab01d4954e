"""The tables of a sweep, which always covers the first uncovered item of a given order.

It suits matrices whose options are short runs in that order, as placements are on a board
numbered along its short side. The ordered items are called cells here, and all others pieces.
A node is three words, of which most puzzles need only two:

    window  which of the 64 cells from the first empty one on are covered
    state   the *page* in its low 16 bits, and above them a small counter for each piece
    more    further counters, or else the sum of the chosen options' tags

A cell that some option covers from beyond the window is *far*. It has a counter too, which all
its options add to, and the sweep may step over it.

A page holds up to 63 options that begin at one cell, and is numbered as that cell. Further
options go on further pages, reached by a link in the 64th place. For each page and each byte
of a node, a table tells which options fit, so a few lookups leave exactly the legal ones.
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
STATE_BYTES = (64 - PAGE_BITS) // 8  # of counters
LEAN_STRIDE = LEAN_WINDOW + LEAN_COUNTERS
TABLE = 256 + LANES  # words; with a power of two, the tables would crowd into a few cache sets
MAX_TABLES = 1 << 15  # of 2 kB each
MOST_OPENINGS = 32
MOST_OPTIONS = LINK * MAX_TABLES // 2
WINDOW, STATE, MORE = range(3)  # a node's words
SHIFT, WIDTH, LEAST, MOST, LAST_CELL = range(5)  # a counter's fields; MORE has shifts from 64
NO_OPTION = -1
_TOO_WIDE = "this does not fit a sweep"

Numbers = NDArray[np.int64]


class Sweep(NamedTuple):
    deltas: Numbers  # by page and place: what to add to the window, and to the state
    more_deltas: Numbers  # by page and place
    options: Numbers  # by page and place; NO_OPTION steps over a cell
    fitting: Numbers  # by page, byte and value: a bit for each place that fits
    places: Numbers  # by option: page * 64 + place
    window_bytes: int
    counter_bytes: int  # in the state
    more_bytes: int
    has_more: bool  # the third word is in use
    first_counter: int  # a page's table for the first byte of counters
    stride: int  # its tables in all
    window_bits: int
    state_bits: int
    last_page: int  # reached when every cell is covered


def lay_out(matrix: Matrix, order: Order | None, tags: Numbers | None = None) -> Sweep:
    """Make the tables. Raise Unsuited if a node would not fit in its words."""
    order = np.flatnonzero(matrix.most == 1) if order is None else order
    cells, count = len(order), matrix.option_count
    if not 0 < count <= MOST_OPTIONS:
        raise Unsuited(_TOO_WIDE)
    rank = np.full(matrix.item_count, cells)
    rank[order] = np.arange(cells)
    is_counted, first = rank == cells, np.zeros(count + cells, np.int64)
    reach = _find_reach(matrix, rank, cells, first, is_counted)
    pieces = is_counted.nonzero()[0]
    reachable = np.maximum(cells * int(matrix.amounts.max(initial=1)), matrix.least[pieces])
    counters = _counters(matrix.least[pieces], np.minimum(matrix.most[pieces], reachable))
    if counters is None or reach == LINK:
        raise Unsuited(_TOO_WIDE)
    # An optional or far cell gets one more option, which steps over it.
    loose = ((matrix.least[order] == 0) | is_counted[order]).nonzero()[0]
    first, added = first[: count + len(loose)], np.zeros((count + len(loose), 3), np.int64)
    first[count:], added[count:, WINDOW] = loose, 1
    shift, last_cell = np.full((2, matrix.item_count), -1)
    shift[pieces] = counters[:, SHIFT]
    _describe(matrix, rank, cells, shift, first, added, last_cell)
    counters[:, LAST_CELL] = last_cell[pieces]
    bits = int(counters[:, SHIFT : WIDTH + 1].sum(axis=1).max(initial=PAGE_BITS))
    window_bytes, all_bytes = reach // 8 + 1, (bits - PAGE_BITS + 7) // 8
    more_bytes = max(all_bytes - STATE_BYTES, 0)
    pages = (cells + 1) * -(-int(np.bincount(first).max()) // LINK)
    if pages * (window_bytes + all_bytes) > MAX_TABLES or (more_bytes and tags is not None):
        raise Unsuited(_TOO_WIDE)
    if tags is not None:
        added[:count, MORE] = tags
    lean = window_bytes <= LEAN_WINDOW and all_bytes <= LEAN_COUNTERS
    stride = LEAN_STRIDE if lean else window_bytes + all_bytes
    sweep = Sweep(
        deltas=np.zeros(pages * 128, np.int64),
        more_deltas=np.zeros(pages * 64, np.int64),
        options=np.full(pages * 64, NO_OPTION),
        fitting=np.empty(pages * stride * TABLE, np.int64),
        places=np.empty(len(first), np.int64),
        window_bytes=window_bytes,
        counter_bytes=all_bytes - more_bytes,
        more_bytes=more_bytes,
        has_more=bool(more_bytes) or tags is not None,
        first_counter=LEAN_WINDOW if lean else window_bytes,
        stride=stride,
        window_bits=reach,
        state_bits=bits,
        last_page=cells,
    )
    _fill(sweep, first, added, counters, np.zeros(pages, np.int64), np.empty(3 * 64, np.int64))
    sweep.options[sweep.places[:count]] = np.arange(count)
    return sweep


def openings(matrix: Matrix, sweep: Sweep) -> Numbers:
    """Return some nodes, from which the solutions are all reached once.

    Symmetry often leaves one piece a few places, early in the sweep. If it is put down first, the
    pieces before it already have to fit round it.
    """
    supply = np.where(matrix.exact(), np.bincount(matrix.items, minlength=matrix.item_count), 2**31)
    places = sweep.places[matrix.options_of(int(supply.argmin()))]
    cells = places // 64 % (sweep.last_page + 1)
    windows, states = sweep.deltas.reshape(-1, 2)[places].T
    is_early = (2 * cells < sweep.last_page) & (windows >> np.maximum(LINK - cells, 0) == 0)
    if supply.min() > MOST_OPENINGS or not is_early.all():
        return np.zeros((1, 3), np.int64)
    counters = states + places // 64 - cells
    return np.column_stack((windows << cells, counters, sweep.more_deltas[places]))


def _counters(least: Numbers, most: Numbers) -> Numbers | None:
    """Give each piece some bits, all in one byte. The top bit of either word stays clear."""
    counters, shift = [], PAGE_BITS
    for low, high in zip(least.tolist(), most.tolist(), strict=True):
        width = max(high.bit_length(), 1)
        if shift % 8 + width > 8 or shift + width == 64:
            shift += 8 - shift % 8
        if width > 8 or shift + width > 127:
            return None
        counters.append((shift, width, low, high, 0))
        shift += width
    return np.array(counters, np.int64).reshape(-1, 5)


@kernel
def _find_reach(
    matrix: Matrix, rank: Numbers, cells: int, first: Numbers, is_counted: NDArray[np.bool_]
) -> int:
    """Find each option's first cell, and mark the far cells as counted.

    Return how far any option reaches within the window, or LINK if one has no cell.
    """
    reach = 0
    for option in range(len(matrix.starts) - 1):
        start, end, cell = matrix.starts[option], matrix.starts[option + 1], cells
        for entry in range(start, end):
            cell = min(cell, peek(rank, peek(matrix.items, entry)))
        if cell == cells:
            return LINK
        first[option] = cell
        for entry in range(start, end):
            own = peek(rank, peek(matrix.items, entry))
            if own - cell >= LINK:
                is_counted[matrix.items[entry]] = True
            elif own < cells:
                reach = max(reach, own - cell)
    return reach


@kernel
def _describe(
    matrix: Matrix,
    rank: Numbers,
    cells: int,
    shift: Numbers,
    first: Numbers,
    added: RowsOf[Numbers],
    last_cell: Numbers,
) -> None:
    """Find what each option adds to a node, and the last first cell among each item's options."""
    for option in range(len(matrix.starts) - 1):
        for entry in range(matrix.starts[option], matrix.starts[option + 1]):
            item, cell = peek(matrix.items, entry), first[option]
            poke(last_cell, item, max(peek(last_cell, item), cell))
            if shift[item] >= 0:
                word = STATE + (shift[item] >> 6)
                added[option, word] += peek(matrix.amounts, entry) << (shift[item] & 63)
            if rank[item] < min(cells, cell + LINK):
                added[option, WINDOW] |= 1 << (rank[item] - cell)


@kernel
def _fill(
    sweep: Sweep,
    first: Numbers,
    added: RowsOf[Numbers],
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
        sweep.deltas[place] = added[option, WINDOW]
        sweep.deltas[place + 1] = added[option, STATE] + first[option] - page
        sweep.more_deltas[place // 2] = added[option, MORE]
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
    """For each bit of a node, mark the places that add it."""
    for bit in range(len(users)):
        users[bit] = 0
    for place in range(min(size, LINK)):
        for word in range(MORE + (sweep.more_bytes > 0)):
            bits = _added(sweep, page, place, word)
            while bits:
                users[64 * word + trailing_zeros(bits)] |= 1 << place
                bits &= bits - 1


@inline
def _added(sweep: Sweep, page: int, place: int, word: int) -> int:
    """Return what a place adds to a word of a node, but for its way back to a first page."""
    if word == MORE:
        return int(peek(sweep.more_deltas, page * 64 + place))
    rewound = word * (page - page % (sweep.last_page + 1))
    return int(peek(sweep.deltas, (page * 64 + place) * 2 + word) + rewound)


@inline
def _fitting_places(sweep: Sweep, page: int, size: int, shift: int, width: int, room: int) -> int:
    """Return a bit for each place that adds at most `room` to a counter."""
    fits = 0
    for place in range(size):
        added = _added(sweep, page, place, STATE + (shift >> 6))
        fits |= ((added >> (shift & 63)) & ((1 << width) - 1) <= room) << place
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
    """Return the window and the state that follow from choosing a place on the current page."""
    choice = ((state & PAGE_MASK) * 64 + place) * 2
    window |= peek(sweep.deltas, choice)
    covered = trailing_zeros(~window)
    return window >> (covered & 63), state + peek(sweep.deltas, choice + 1) + covered


@inline
def play_more(sweep: Sweep, state: int, more: int, place: int) -> int:
    """Return the third word of the node that `play` returns."""
    if not sweep.has_more:
        return 0
    return int(more + peek(sweep.more_deltas, (state & PAGE_MASK) * 64 + place))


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
def choices(sweep: Sweep, window: int, state: int, more: int) -> int:
    """Return a bit for each place on the node's page that fits. On the last page, any solves it."""
    if is_lean(sweep):
        return lean_choices(sweep, window, state)
    table, fits = (state & PAGE_MASK) * sweep.stride * TABLE, -1
    for byte in range(8):
        if byte < sweep.window_bytes:
            fits &= peek(sweep.fitting, table + byte * TABLE + (window >> 8 * byte & 255))
    table += sweep.window_bytes * TABLE
    for byte in range(STATE_BYTES):
        if byte < sweep.counter_bytes:
            value = state >> PAGE_BITS + 8 * byte & 255
            fits &= peek(sweep.fitting, table + byte * TABLE + value)
    byte = 0
    while byte < sweep.more_bytes:
        fits &= peek(sweep.fitting, table + (STATE_BYTES + byte) * TABLE + (more >> 8 * byte & 255))
        byte += 1
    return fits


def greatest_depth(sweep: Sweep) -> int:
    """Return a bound on the depth: every choice leads to a page not seen before."""
    return len(sweep.deltas) // 128
