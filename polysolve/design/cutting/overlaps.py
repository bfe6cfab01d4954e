"""For each two pieces, and each offset of the one from the other: how many cubes would overlap.

A slide is possible just where that is 0. A cube that changes its owner updates the table in a pass
over the cells.

Every rating has a number, and leaves it on the entries that it reads. So the pass can tell that a
change touches nothing that the last accepted rating has read, and so leaves the level as it was.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.design.cutting.dissection import Dissection, Numbers, Owners, take_back
from polysolve.native.bits import peek
from polysolve.native.jit import helper, inline
from polysolve.native.signatures import RowsOf

MARGIN = 2  # offsets past the last at which pieces can meet, so that no reading leaves the table
MATTERS, BLOCKS_THE_WAY = 1, 2  # what a change does, as bits
CELLS_PER_WORK = 4  # the unit of work is one pair of pieces surveyed

# The last rating that read it, and the last whose shortest way led through it.
ENTRY = np.dtype([("cubes", np.int32), ("read_by", np.int32), ("passed_by", np.int32)])
LOG = np.dtype([("rating", np.int64), ("accepted", np.int64), ("work", np.int64)])


class Overlaps(NamedTuple):
    """One piece, moved by an offset from another, has entry origin + sign * (offset @ strides).

    The two orders of a pair share their entries. Holes, and a piece with itself, get entry 0.
    """

    entries: Annotated[NDArray[np.void], ENTRY]
    origin: RowsOf[Numbers]  # by owner and owner, as is the next
    sign: RowsOf[Numbers]
    extent: Numbers  # of the target, by axis
    strides: Numbers
    keys: Numbers  # by cell: its coordinates @ strides
    owner: Owners  # by cell, as far as the table has followed
    log: Annotated[NDArray[np.void], LOG]  # one element


def entries_needed(extent: tuple[int, ...], pieces: int) -> int:
    return 1 + pieces * (pieces - 1) // 2 * int(_widths(np.array(extent)).prod())


def empty_overlaps(cells: RowsOf[Numbers], pieces: int) -> Overlaps:
    """Return the table of a target that is all holes."""
    extent = np.ptp(cells, axis=0) + 1
    widths = _widths(extent)
    strides = np.array([widths[1] * widths[2], widths[2], 1])
    origin, sign = np.zeros((2, pieces + 1, pieces + 1), np.int64)
    ones, others = np.triu_indices(pieces, 1)
    origin[ones, others] = 1 + widths.prod() // 2 + widths.prod() * np.arange(len(ones))
    sign[ones, others] = 1
    return Overlaps(
        entries=np.zeros(entries_needed(tuple(extent), pieces), ENTRY),
        origin=origin + origin.T,
        sign=sign - sign.T,
        extent=extent,
        strides=strides,
        keys=cells @ strides,
        owner=np.full(len(cells), pieces, np.int8),
        log=np.zeros(1, LOG),
    )


def _widths(extent: Numbers) -> Numbers:
    return 2 * (extent - 1 + MARGIN) + 1


@inline
def within_reach(overlaps: Overlaps, axis: int, offset: int) -> int:
    """Return an offset, or if pieces cannot meet there, the nearest at which they cannot."""
    extent = peek(overlaps.extent, axis)
    return int(min(max(offset, -extent), extent))


@inline
def meet(overlaps: Overlaps, entry: int) -> bool:
    """Say whether the pieces overlap at an entry, and note that it was read."""
    record = overlaps.entries[np.uint64(entry)]
    record["read_by"] = overlaps.log[0]["rating"]
    return bool(record["cubes"] != 0)


@inline
def accept(overlaps: Overlaps) -> None:
    """Have later changes compared with the rating that has just been made."""
    overlaps.log[0]["accepted"] = overlaps.log[0]["rating"]


@helper
def follow_change(overlaps: Overlaps, dissection: Dissection) -> int:
    """Update the table after a change, and return what that does."""
    effects = 0
    for transfer in dissection.change[: dissection.tally[0]["transfers"]]:
        effects |= _follow(overlaps, transfer["cell"], dissection.owner[transfer["cell"]])
    return effects


@inline
def undo(dissection: Dissection, overlaps: Overlaps) -> None:
    take_back(dissection)
    follow_change(overlaps, dissection)


@helper
def follow_all(overlaps: Overlaps, dissection: Dissection) -> None:
    for cell in range(len(overlaps.owner)):
        _follow(overlaps, cell, dissection.owner[cell])


@helper
def _follow(overlaps: Overlaps, cell: int, taker: int) -> int:
    giver, key = peek(overlaps.owner, cell), peek(overlaps.keys, cell)
    if giver == taker:
        return 0
    log, owners = overlaps.log[0], len(overlaps.origin)
    log["work"] += len(overlaps.owner) // CELLS_PER_WORK
    overlaps.owner[cell] = owners - 1  # a hole for now, so that the cube does not meet itself
    last_read = last_passed = 0  # of the entries that come to be 0, or cease to
    for other in range(len(overlaps.owner)):
        owner, offset = peek(overlaps.owner, other), peek(overlaps.keys, other) - key
        lost = overlaps.entries[_entry(overlaps, giver * owners + owner, offset)]
        lost["cubes"] -= 1
        last_read = max(last_read, lost["read_by"] * (lost["cubes"] == 0))
        gained = overlaps.entries[_entry(overlaps, taker * owners + owner, offset)]
        gained["cubes"] += 1
        last_read = max(last_read, gained["read_by"] * (gained["cubes"] == 1))
        last_passed = max(last_passed, gained["passed_by"] * (gained["cubes"] == 1))
    overlaps.owner[cell] = taker
    blocks = last_passed >= log["accepted"]
    return int(MATTERS * (last_read >= log["accepted"]) | BLOCKS_THE_WAY * blocks)


@inline
def _entry(overlaps: Overlaps, pair: int, offset: int) -> np.uint64:
    return np.uint64(peek(overlaps.origin, pair) + peek(overlaps.sign, pair) * offset)
