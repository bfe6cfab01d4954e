"""A store of *locks*: a few placements that no assembly can have and still come apart."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.disassembly.slides.gaps import Numbers
from polysolve.native.bits import trailing_zeros
from polysolve.native.jit import helper, inline, kernel
from polysolve.native.signatures import RowsOf

NEXT, SIZE, MEMBERS = range(3)  # where a lock has each
END, RECENT, FIRST_RECENT = range(3)  # the store's own words: where it ends, and the recent locks
MOST_RECENT, MOST_WORDS = 32, 1 << 19
MOST_TRIED = 64  # locks of one list
ALL = -1  # in place of the one placement that a part of an assembly must do without


class Locks(NamedTuple):
    first: NDArray[np.int32]  # by placement: the first of the locks that end with it, or 0
    words: NDArray[np.int32]
    present: NDArray[np.bool_]  # by placement, and for the padding: whether the row in hand has it


def locks_for(placements: int) -> Locks:
    words = np.empty(MOST_WORDS, np.int32)
    words[END], words[RECENT] = FIRST_RECENT + MOST_RECENT, 0
    return Locks(np.zeros(placements, np.int32), words, np.zeros(placements + 1, np.bool_))


@helper
def remember(locks: Locks, row: Numbers, locked: int) -> None:
    """Add the lock that is a set of a row's placements. A store that is full starts again."""
    words = locks.words
    if words[END] + MEMBERS + len(row) > len(words):
        words[END], words[RECENT] = FIRST_RECENT + MOST_RECENT, 0
        for placement in range(len(locks.first)):
            locks.first[placement] = 0
    place, end = words[END], words[END] + MEMBERS
    while locked:
        words[end] = row[trailing_zeros(locked)]
        end, locked = end + 1, locked & (locked - 1)
    words[END], words[place + SIZE] = end, end - place - MEMBERS
    words[place + NEXT], locks.first[words[end - 1]] = locks.first[words[end - 1]], place
    _note_as_recent(words, place)


@helper
def has_lock(locks: Locks, row: Numbers) -> bool:
    """Say whether a row has a lock. If so, list that first, as the next row will be alike."""
    words, found = locks.words, False
    for placement in row:
        locks.present[placement] = True
    for placement in row:
        place, before, tried = locks.first[placement], 0, 0
        while place and not found and tried < MOST_TRIED:
            member = place + MEMBERS + words[place + SIZE] - 1
            while member >= place + MEMBERS and locks.present[words[member]]:
                member -= 1
            found = member < place + MEMBERS
            if found:
                _note_as_recent(words, place)
            if found and before:
                words[before + NEXT] = words[place + NEXT]
                words[place + NEXT], locks.first[placement] = locks.first[placement], place
            place, before, tried = words[place + NEXT], place, tried + 1
    for placement in row:
        locks.present[placement] = False
    return found


@kernel
def draw_conclusions(locks: Locks, rows: RowsOf[Numbers], barred: RowsOf[Numbers]) -> int:
    """Apply the recent locks to parts of assemblies, and let them be recent no more.

    For each row that lacks one placement of a lock, write the row's number and that placement, or
    ALL if it lacks none. Return how many such pairs there are.
    """
    words, count = locks.words, 0
    for number in range(len(rows)):
        for placement in rows[number]:
            locks.present[placement] = True
        for place in words[FIRST_RECENT : FIRST_RECENT + words[RECENT]]:
            lacking, last = 0, ALL
            for placement in words[place + MEMBERS : place + MEMBERS + words[place + SIZE]]:
                if not locks.present[placement]:
                    lacking, last = lacking + 1, placement
            barred[count, 0], barred[count, 1] = number, last
            count += lacking < 2
        for placement in rows[number]:
            locks.present[placement] = False
    words[RECENT] = 0
    return count


@inline
def _note_as_recent(words: NDArray[np.int32], place: int) -> None:
    is_new = words[RECENT] < MOST_RECENT
    for each in words[FIRST_RECENT : FIRST_RECENT + words[RECENT]]:
        is_new &= each != place
    if is_new:
        words[FIRST_RECENT + words[RECENT]] = place
        words[RECENT] += 1
