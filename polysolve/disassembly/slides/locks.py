"""A store of *locks*: a few bodies that no assembly can have and still come apart.

A *body* is a piece in one place. A lock is listed under its last body.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.disassembly.slides.gaps import Numbers
from polysolve.native.bits import int64, trailing_zeros
from polysolve.native.jit import helper, inline, kernel

NEXT, SIZE, BODIES = range(3)  # where a lock has each
END, RECENT, FIRST_RECENT = range(3)  # the store's own words: where it ends, and the recent locks
MOST_RECENT, MOST_WORDS = 32, 1 << 19
MOST_TRIED = 64  # locks of one list
ALL = -1  # in place of the one body that a part of an assembly must do without


class Locks(NamedTuple):
    first: NDArray[np.int32]  # by body: the place of the first lock in its list, or 0
    words: NDArray[np.int32]
    present: NDArray[np.bool_]  # by body, and for the padding: whether the row in hand has it


def locks_for(bodies: int) -> Locks:
    words = np.empty(MOST_WORDS, np.int32)
    words[END], words[RECENT] = FIRST_RECENT + MOST_RECENT, 0
    return Locks(np.zeros(bodies, np.int32), words, np.zeros(bodies + 1, np.bool_))


@helper
def remember(locks: Locks, bodies: Numbers, locked: int) -> None:
    """Add the lock that is a set of some bodies. A store that is full starts again."""
    words = locks.words
    if words[END] + BODIES + len(bodies) > len(words):
        words[END], words[RECENT] = FIRST_RECENT + MOST_RECENT, 0
        for body in range(len(locks.first)):
            locks.first[body] = 0
    place, end = words[END], words[END] + BODIES
    while locked:
        words[end], end, locked = bodies[trailing_zeros(locked)], end + 1, locked & (locked - 1)
    words[END], words[place + SIZE] = end, end - place - BODIES
    words[place + NEXT], locks.first[words[end - 1]] = locks.first[words[end - 1]], place
    _note_as_recent(words, place)


@helper
def has_lock(locks: Locks, bodies: Numbers) -> bool:
    """Say whether a lock is among some bodies. If so it goes first, as the next will be alike."""
    words, found = locks.words, False
    for body in bodies:
        locks.present[body] = True
    for body in bodies:
        place, before, tried = locks.first[body], 0, 0
        while place and not found and tried < MOST_TRIED:
            member = place + BODIES + words[place + SIZE] - 1
            while member >= place + BODIES and locks.present[words[member]]:
                member -= 1
            found = member < place + BODIES
            if found:
                _note_as_recent(words, place)
            if found and before:
                words[before + NEXT] = words[place + NEXT]
                words[place + NEXT], locks.first[body] = locks.first[body], place
            place, before, tried = words[place + NEXT], place, tried + 1
    for body in bodies:
        locks.present[body] = False
    return found


@kernel
def draw_conclusions(locks: Locks, rows: Numbers, barred: Numbers) -> int:
    """Apply the recent locks to parts of assemblies, and let them be recent no more.

    Write a pair of a row's number and a body for each row that lacks only that body of a lock, or
    ALL if it lacks none. Return how many pairs there are.
    """
    words, count = locks.words, int64(0)
    for number in range(len(rows)):
        for body in rows[number]:
            locks.present[body] = True
        for place in words[FIRST_RECENT : FIRST_RECENT + words[RECENT]]:
            lacking, last = 0, ALL
            for body in words[place + BODIES : place + BODIES + words[place + SIZE]]:
                if not locks.present[body]:
                    lacking, last = lacking + 1, body
            barred[count, 0], barred[count, 1] = number, last
            count += lacking < 2
        for body in rows[number]:
            locks.present[body] = False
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
