"""Sort out the assemblies that come apart, many at a time, and learn from those that do not.

An assembly is a row of bodies, padded with -1. Its locked part is remembered as a lock, which
settles later assemblies with no search. A smaller lock settles more, but *paring* it down takes
many searches. So paring is paid from a credit, which grows as locks save work.
"""

from typing import NamedTuple

import numpy as np

from polysolve.base.limits import MAX_HANDLED
from polysolve.disassembly.slides.gaps import Numbers, Shapes
from polysolve.disassembly.slides.links import ROW, rigid_core, separation
from polysolve.disassembly.slides.locks import Locks, has_lock, locks_for, remember
from polysolve.disassembly.slides.maze import (
    FREE,
    LOCKED,
    PLACES,
    QUICK_STATES,
    WORK,
    Maze,
    explore,
    links_at_head,
    maze_for,
    start,
)
from polysolve.native.bits import int64, popcount, trailing_zeros
from polysolve.native.jit import helper, inline, kernel

# Verdicts: stuck by a known lock or by a search, first separated at once or later, and undecided.
KNOWN, STUCK, AT_ONCE, LATER, HARD = range(5)
SHAPE, PLACE, GROUP = range(3)  # where a body has each
NO_GROUP, SOME_COPIES = 0, -1  # in place of the one group that all copies of a piece are in
APART, UNSURE = 0, -1  # in place of a locked set
CREDIT, SEARCHES, SEARCHING = range(3)  # the accounts; the last is the work of those searches
FIRST_CREDIT, PARING_STATES = 100_000, 256
SHARE_OF_WORK, SHARE_OF_SAVINGS = 32, 4  # one part in so many goes to the credit


class Sieve(NamedTuple):
    bodies: Numbers
    shapes: Shapes
    maze: Maze
    locks: Locks
    members: Numbers  # the bodies of the row in hand
    links: Numbers  # of that row, as it is assembled
    parts: Numbers  # a stack of sets
    accounts: Numbers


def group_code(group: object) -> int:
    return group if isinstance(group, int) else SOME_COPIES


def sieve_for(bodies: Numbers, shapes: Shapes, most_pieces: int) -> Sieve:
    pieces = min(most_pieces, MAX_HANDLED)
    maze, locks = maze_for(pieces, QUICK_STATES), locks_for(len(bodies))
    members, links, parts = (np.empty(pieces * each, np.int64) for each in (1, ROW, 1))
    return Sieve(bodies, shapes, maze, locks, members, links, parts, np.array([FIRST_CREDIT, 0, 0]))


@kernel
def sift(sieve: Sieve, rows: Numbers, verdicts: Numbers, work: int) -> int:
    """Give verdicts on the first rows, for about so much work, and return on how many."""
    accounts, end = sieve.accounts, sieve.maze.status[WORK] + work
    for number in range(len(rows)):
        count = int64(0)
        for body in rows[number]:
            if body >= 0 and count < len(sieve.members):
                sieve.members[count] = body
            count += body >= 0
        if count > len(sieve.members):
            verdicts[number] = HARD
        elif has_lock(sieve.locks, sieve.members[:count]):
            verdicts[number] = KNOWN
            accounts[CREDIT] += accounts[SEARCHING] // (SHARE_OF_SAVINGS * accounts[SEARCHES])
        else:
            verdicts[number] = _judge(sieve, count)
        if sieve.maze.status[WORK] > end:
            return number + 1
    return len(rows)


@inline
def _judge(sieve: Sieve, count: int) -> int:
    status, accounts, everyone = sieve.maze.status, sieve.accounts, (1 << count) - 1
    began = status[WORK]
    _take_up(sieve, everyone, int64(1))
    for word in range(count * ROW):
        sieve.links[word] = sieve.maze.links[0, word]
    locked = _locked_part(sieve, everyone, int64(QUICK_STATES))
    accounts[SEARCHES] += 1
    accounts[SEARCHING] += status[WORK] - began
    accounts[CREDIT] += (status[WORK] - began) // SHARE_OF_WORK
    if locked == UNSURE or (locked != APART and accounts[CREDIT] > 0):
        began = status[WORK]
        locked = _pared(sieve, locked, everyone)
        accounts[CREDIT] -= status[WORK] - began
    if locked == APART:
        return AT_ONCE if separation(sieve.links, everyone)[0] else LATER
    if 0 < locked < everyone:
        remember(sieve.locks, sieve.members, locked)
    return HARD if locked == UNSURE else STUCK


@inline
def _pared(sieve: Sieve, locked: int, everyone: int) -> int:
    """Try the first few pieces alone, and then do without each in turn, from the last.

    The assembling search changes the last pieces the soonest.
    """
    whole = everyone if locked == UNSURE else locked
    for piece in range(popcount(everyone)):
        if whole >> piece & 1 and whole >> piece > 1:
            fewer = _locked_part(sieve, whole & ((2 << piece) - 1), int64(PARING_STATES))
            whole, locked = (fewer, fewer) if fewer > 0 else (whole, locked)
    for piece in range(popcount(everyone) - 1, -1, -1):
        if locked != UNSURE and locked >> piece & 1:
            fewer = _locked_part(sieve, locked ^ 1 << piece, int64(PARING_STATES))
            locked = fewer if fewer > 0 else locked
    return locked


@helper
def _locked_part(sieve: Sieve, whole: int, room: int) -> int:
    """Return a set that neither separates nor may stay together, or else APART or UNSURE.

    Moves can be undone, so each part that comes loose is taken up as it was assembled.
    """
    maze, parts, top, verdict = sieve.maze, sieve.parts, int64(whole != 0), APART
    parts[0] = whole
    while top:
        top -= 1
        part = parts[top]
        if popcount(part) == 1 or _common_group(sieve, part) > NO_GROUP:
            continue
        leaving, _ = separation(sieve.links, part)
        if not leaving:
            core = _rigid_part(sieve, part)
            if core:
                return core
            _take_up(sieve, part, room)
            outcome = explore(sieve.shapes, maze, False, int64(1 << 62))
            if outcome == LOCKED and _common_group(sieve, part) == NO_GROUP:
                return int64(part)
            if outcome != FREE:
                verdict = UNSURE
                continue
            leaving = _among(part, separation(links_at_head(maze), (1 << popcount(part)) - 1)[0])
        parts[top], parts[top + 1], top = part ^ leaving, leaving, top + 2
    return int64(verdict)


@inline
def _rigid_part(sieve: Sieve, part: int) -> int:
    while part:
        core = rigid_core(sieve.links, part & -part, part)
        if popcount(core) > 1 and _common_group(sieve, core) == NO_GROUP:
            return core
        part &= ~core
    return int64(0)


@helper
def _common_group(sieve: Sieve, part: int) -> int:
    """Return the group of all of a part, NO_GROUP, or SOME_COPIES if that depends on the rest."""
    common, depends = SOME_COPIES, False
    while part and common != NO_GROUP:
        group, part = sieve.bodies[sieve.members[trailing_zeros(part)], GROUP], part & (part - 1)
        if group == SOME_COPIES:
            depends = True
        else:
            common = group if common in (group, SOME_COPIES) else NO_GROUP
    return int64(SOME_COPIES if depends and common != NO_GROUP else common)


@helper
def _take_up(sieve: Sieve, part: int, room: int) -> None:
    maze, count = sieve.maze, int64(0)
    while part:
        body, part = sieve.members[trailing_zeros(part)], part & (part - 1)
        maze.shapes[count] = sieve.bodies[body, SHAPE]
        maze.states[0, PLACES + count] = sieve.bodies[body, PLACE]
        count += 1
    start(sieve.shapes, maze, count, room)


@inline
def _among(part: int, taken_up: int) -> int:
    """Turn a set of the pieces that were taken up into one of the row's."""
    found = 0
    while taken_up:
        found |= (part & -part) * (taken_up & 1)
        part, taken_up = part & (part - 1), taken_up >> 1
    return found
