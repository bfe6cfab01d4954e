"""Find every placement: slide each orientation's first cube onto each free cell.

The orientations share a few offsets from their first cube to another. So a table says where each
offset leads from each cell, for as many offsets as a small table can hold.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import check_time
from polysolve.base.errors import InputError
from polysolve.base.limits import MAX_ENTRIES
from polysolve.base.memory import check_memory
from polysolve.cover.search import search_bytes
from polysolve.encode.orientations import COLOUR_BITS, Orientations
from polysolve.native.bits import peek, poke
from polysolve.native.jit import helper, inline, kernel
from polysolve.native.signatures import RowsOf

WORK_PER_CALL = 1 << 22
TABLE_ENTRIES, FEW_OFFSETS = 1 << 16, 128  # the table's limit, which a few rows may exceed
WORTH_COUNTING = 1 << 23  # entries of all placements, if every spot had one
ONLY_COUNT = -1  # in place of the entries so far
SCATTER = 0x61C8864680B583EB  # the golden ratio, in 64 bits

Numbers = NDArray[np.int64]


class Options(NamedTuple):
    """Some options in order. A placement's *spot* is orientation * cells + first cell."""

    spots: Numbers
    ends: Numbers  # of each one's items, counted from the matrix's first
    items: NDArray[np.int32]


class _FreeCells(NamedTuple):
    keys: Numbers  # by cell, sorted
    takes: Numbers  # by cell: bit c is set if a cube of colour c may lie there
    slots: NDArray[np.int32]  # a hash table from keys to cells; -1 is an empty slot
    reach: RowsOf[NDArray[np.int32]]  # by offset and cell: the cell that it leads to, or -1


def fit_all(orientations: Orientations, keys: Numbers, takes: Numbers) -> list[Options]:
    """Return the placements, in parts. Their items are the cells, and then the pieces."""
    cells = len(keys)
    room = max(TABLE_ENTRIES // (cells + 1), min(len(orientations.piece), FEW_OFFSETS))
    tabulated = min(len(orientations.offsets), room)
    slots = np.empty(8 << cells.bit_length(), np.int32)
    free = _FreeCells(keys, takes, slots, np.empty((tabulated, cells), np.int32))
    if cells * (len(orientations.offset) + len(orientations.piece)) > WORTH_COUNTING:
        _check_size(orientations, free)
    parts, spot, entries = [], 0, 0
    while spot < len(orientations.piece) * cells:
        if spot:
            check_time()
        new = _room_for(cells)
        spot, count, length = _fit(orientations, free, spot, entries, new)
        parts.append(Options(new.spots[:count], new.ends[:count], new.items[:length]))
        entries += length
    return parts


def _check_size(orientations: Orientations, free: _FreeCells) -> None:
    """Count the placements without keeping them, and refuse too many."""
    scratch, spot, options, entries = _room_for(len(free.keys)), 0, 0, 0
    while spot < len(orientations.piece) * len(free.keys):
        check_time()
        spot, count, length = _fit(orientations, free, spot, ONLY_COUNT, scratch)
        options, entries = options + count, entries + length
        if entries > MAX_ENTRIES:
            raise InputError(
                f"the puzzle is too large: all placements together have more than "
                f"{MAX_ENTRIES:,} cubes"
            )
    size = 8 * entries + 32 * options + search_bytes(entries, options)
    check_memory(size, f"its {options:,} placements")


def _room_for(cells: int) -> Options:
    room = (1 << 15) + 2 * cells
    spots, ends = np.empty((2, room // 2), np.int64)
    return Options(spots, ends, np.empty(room, np.int32))


@kernel
def _fit(
    orientations: Orientations, free: _FreeCells, spot: int, entries: int, new: Options
) -> tuple[int, int, int]:
    """Try the spots from `spot` on. Return the next to try, and the options and items written."""
    cells = len(free.keys)
    spots, ends, items = new
    if spot == 0:
        _tabulate(orientations, free)
    count = length = work = 0
    while spot < len(orientations.piece) * cells and work < WORK_PER_CALL:
        orientation, first = divmod(spot, cells)
        start, end = orientations.starts[orientation], orientations.starts[orientation + 1]
        span = min(cells - first, (len(items) - length) // (min(end - start, cells) + 1))
        if not span:
            break
        # Filter the first cells by one cube after another, with no branch to mispredict.
        for number in range(span):
            poke(spots, count + number, first + number)
        cube, fitting = start, span
        while cube < end and fitting:
            offset = orientations.offset[cube]
            tried, fitting = fitting, 0
            for number in range(count, count + tried):
                cell = peek(spots, number)
                poke(spots, count + fitting, cell)
                fitting += _reached(orientations, free, offset, cell) >= 0
            cube, work = cube + 1, work + tried
        if entries == ONLY_COUNT:
            length += fitting * (end - start + 1)
        else:
            for number in range(count, count + fitting):
                cell = peek(spots, number)
                for cube in range(start, end):
                    offset = peek(orientations.offset, cube)
                    items[np.uint64(length)] = _reached(orientations, free, offset, cell)
                    length += 1
                items[np.uint64(length)] = cells + orientations.piece[orientation]
                length += 1
                poke(spots, number, orientation * cells + cell)
                poke(ends, number, entries + length)
        count, spot = count + fitting, spot + span
    return spot, count, length


@helper
def _tabulate(orientations: Orientations, free: _FreeCells) -> None:
    for slot in range(len(free.slots)):
        free.slots[slot] = -1
    for cell in range(len(free.keys)):
        free.slots[_slot(free, free.keys[cell])] = cell
    for offset in range(len(free.reach)):
        for cell in range(len(free.keys)):
            free.reach[offset, cell] = _look_up(free, orientations.offsets[offset], cell)


@inline
def _reached(orientations: Orientations, free: _FreeCells, offset: int, cell: int) -> int:
    if offset < len(free.reach):
        return int(peek(free.reach, offset * len(free.keys) + cell))
    return _look_up(free, orientations.offsets[offset], cell)


@helper
def _look_up(free: _FreeCells, offset: int, start: int) -> int:
    cell = int(peek(free.slots, _slot(free, peek(free.keys, start) + (offset >> COLOUR_BITS))))
    colour = offset & ((1 << COLOUR_BITS) - 1)
    return cell if peek(free.takes, max(cell, 0)) >> colour & 1 else -1


@inline
def _slot(free: _FreeCells, key: int) -> int:
    """Return the slot that holds the key, or else the empty one where it belongs."""
    last = len(free.slots) - 1
    slot = (key * SCATTER >> 40) & last
    cell = peek(free.slots, slot)
    while (cell >= 0) & (peek(free.keys, max(cell, 0)) != key):
        slot = (slot + 1) & last
        cell = peek(free.slots, slot)
    return slot
