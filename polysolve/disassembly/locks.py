"""A store of *locks*: a few bodies that no assembly can have and still come apart.

A *body* is a piece in one place. A lock is listed under its last body.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.compiled.bits import trailing_zeros
from polysolve.compiled.jit import helper
from polysolve.disassembly.gaps import Numbers

NEXT, SIZE, BODIES = range(3)  # where a lock has each
MOST_WORDS = 1 << 19
MOST_TRIED = 64  # locks of one list


class Locks(NamedTuple):
    first: NDArray[np.int32]  # by body: the place of the first lock in its list, or 0
    words: NDArray[np.int32]  # the locks, from place 1 on; place 0 says where the last one ends
    present: NDArray[np.bool_]  # by body: whether the row in hand has it


def locks_for(bodies: int) -> Locks:
    words = np.empty(MOST_WORDS, np.int32)
    words[0] = 1
    return Locks(np.zeros(bodies, np.int32), words, np.zeros(bodies, np.bool_))


@helper
def remember(locks: Locks, bodies: Numbers, locked: int) -> None:
    """Add the lock that is a set of some bodies. A store that is full starts again."""
    words = locks.words
    if words[0] + BODIES + len(bodies) > len(words):
        words[0] = 1
        for body in range(len(locks.first)):
            locks.first[body] = 0
    place, end = words[0], words[0] + BODIES
    while locked:
        words[end], end, locked = bodies[trailing_zeros(locked)], end + 1, locked & (locked - 1)
    words[0], words[place + SIZE] = end, end - place - BODIES
    words[place + NEXT], locks.first[words[end - 1]] = locks.first[words[end - 1]], place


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
            if found and before:
                words[before + NEXT] = words[place + NEXT]
                words[place + NEXT], locks.first[body] = locks.first[body], place
            place, before, tried = words[place + NEXT], place, tried + 1
    for body in bodies:
        locks.present[body] = False
    return found
