"""Decide which assemblies come apart, many at a time, and learn from those that do not.

An assembly is a row of placements, padded with -1. Its locked part is remembered as a lock, which
settles later assemblies with no search. A smaller lock settles more, but shrinking it takes many
searches. So shrinking is paid from a credit, which grows as locks save work.
"""

from typing import NamedTuple

import numpy as np

from polysolve.base.limits import MAX_HANDLED
from polysolve.disassembly.slides.gaps import Numbers, Shapes
from polysolve.disassembly.slides.links import ROW, rigid_core, separation
from polysolve.disassembly.slides.locks import Locks, has_lock, locks_for, remember
from polysolve.disassembly.slides.states import (
    FREE,
    LOCKED,
    PLACES,
    QUICK_STATES,
    WORK,
    Bfs,
    at_head,
    bfs_for,
    explore,
    start,
)
from polysolve.native.bits import int64, popcount, trailing_zeros
from polysolve.native.jit import helper, inline, kernel
from polysolve.native.signatures import RowsOf

# Verdicts: stuck by a known lock or by a search, first separated at once or later, and undecided.
KNOWN, STUCK, AT_ONCE, LATER, HARD = range(5)
SHAPE, PLACE, GROUP = range(3)  # where a placement has each
NO_GROUP, SOME_COPIES = 0, -1  # in place of the one group that all copies of a piece are in
APART, UNSURE = 0, -1  # in place of a locked set
CREDIT, SEARCHES, SEARCHING = range(3)  # the accounts; the last is the work of those searches
FIRST_CREDIT, SHRINKING_STATES = 100_000, 256
SHARE_OF_WORK, SHARE_OF_SAVINGS = 32, 4  # one part in so many goes to the credit


class Judge(NamedTuple):
    """One thread's arrays, with the gaps and the locks that it has found."""

    placements: RowsOf[Numbers]
    shapes: Shapes
    bfs: Bfs
    locks: Locks
    members: Numbers  # the placements of the row in hand
    links: Numbers  # of that row, as it is assembled
    parts: Numbers  # a stack of sets
    accounts: Numbers


def group_code(group: object) -> int:
    return group if isinstance(group, int) else SOME_COPIES


def judge_for(placements: Numbers, shapes: Shapes, most_pieces: int) -> Judge:
    pieces = min(most_pieces, MAX_HANDLED)
    bfs, locks = bfs_for(pieces, QUICK_STATES), locks_for(len(placements))
    members, parts = np.empty((2, pieces), np.int64)
    links = np.empty(pieces * ROW, np.int64)
    accounts = np.array([FIRST_CREDIT, 0, 0])
    return Judge(placements, shapes, bfs, locks, members, links, parts, accounts)


@kernel
def judge_rows(judge: Judge, rows: RowsOf[Numbers], verdicts: Numbers, work: int) -> int:
    """Give verdicts on the first rows, for about so much work, and return on how many."""
    accounts, end = judge.accounts, judge.bfs.status[WORK] + work
    for number in range(len(rows)):
        count = 0
        for placement in rows[number]:
            if placement >= 0 and count < len(judge.members):
                judge.members[count] = placement
            count += placement >= 0
        if count > len(judge.members):
            verdicts[number] = HARD
        elif has_lock(judge.locks, judge.members[:count]):
            verdicts[number] = KNOWN
            accounts[CREDIT] += accounts[SEARCHING] // (SHARE_OF_SAVINGS * accounts[SEARCHES])
        else:
            verdicts[number] = _verdict(judge, count)
        if judge.bfs.status[WORK] > end:
            return number + 1
    return len(rows)


@inline
def _verdict(judge: Judge, count: int) -> int:
    status, accounts, everyone = judge.bfs.status, judge.accounts, (1 << count) - 1
    began = status[WORK]
    _take_up(judge, everyone, 1)
    for word in range(count * ROW):
        judge.links[word] = judge.bfs.links[0, word]
    locked = _locked_part(judge, everyone, QUICK_STATES)
    accounts[SEARCHES] += 1
    accounts[SEARCHING] += status[WORK] - began
    accounts[CREDIT] += (status[WORK] - began) // SHARE_OF_WORK
    if locked == UNSURE or (locked != APART and accounts[CREDIT] > 0):
        began = status[WORK]
        locked = _shrunk(judge, locked, everyone)
        accounts[CREDIT] -= status[WORK] - began
    if locked == APART:
        return AT_ONCE if separation(judge.links, everyone)[0] else LATER
    if 0 < locked < everyone:
        remember(judge.locks, judge.members, locked)
    return HARD if locked == UNSURE else STUCK


@inline
def _shrunk(judge: Judge, locked: int, everyone: int) -> int:
    """Look for a smaller lock: try the first few pieces alone, then do without each in turn.

    The last pieces are dropped first, since the assembling search changes those the soonest.
    """
    whole = everyone if locked == UNSURE else locked
    for piece in range(popcount(everyone)):
        if whole >> piece & 1 and whole >> piece > 1:
            fewer = _locked_part(judge, whole & ((2 << piece) - 1), SHRINKING_STATES)
            if fewer > 0:
                whole = locked = fewer
    for piece in range(popcount(everyone) - 1, -1, -1):
        if locked != UNSURE and locked >> piece & 1:
            fewer = _locked_part(judge, locked ^ 1 << piece, SHRINKING_STATES)
            locked = fewer if fewer > 0 else locked
    return locked


@helper
def _locked_part(judge: Judge, whole: int, room: int) -> int:
    """Return a set that neither separates nor may stay together, or else APART or UNSURE.

    Moves can be undone, so each part that comes loose is taken up as it was assembled.
    """
    bfs, parts, verdict = judge.bfs, judge.parts, APART
    parts[0], top = whole, int64(whole != 0)
    while top:
        top -= 1
        part = parts[top]
        if popcount(part) == 1 or _common_group(judge, part) > NO_GROUP:
            continue
        leaving, _ = separation(judge.links, part)
        if not leaving:
            core = _rigid_part(judge, part)
            if core:
                return core
            _take_up(judge, part, room)
            outcome = explore(judge.shapes, bfs, False, 1 << 62)
            if outcome == LOCKED and _common_group(judge, part) == NO_GROUP:
                return int64(part)
            if outcome != FREE:
                verdict = UNSURE
                continue
            leaving = _among(
                part, separation(bfs.links[at_head(bfs)], (1 << popcount(part)) - 1)[0]
            )
        parts[top], parts[top + 1], top = part ^ leaving, leaving, top + 2
    return int64(verdict)


@inline
def _rigid_part(judge: Judge, part: int) -> int:
    while part:
        core = rigid_core(judge.links, part & -part, part)
        if popcount(core) > 1 and _common_group(judge, core) == NO_GROUP:
            return core
        part &= ~core
    return 0


@helper
def _common_group(judge: Judge, part: int) -> int:
    """Return the group of all of a part, NO_GROUP, or SOME_COPIES if that depends on the rest."""
    common, depends = SOME_COPIES, False
    while part and common != NO_GROUP:
        group = judge.placements[judge.members[trailing_zeros(part)], GROUP]
        part &= part - 1
        if group == SOME_COPIES:
            depends = True
        else:
            common = group if common in (group, SOME_COPIES) else NO_GROUP
    return int64(SOME_COPIES if depends and common != NO_GROUP else common)


@helper
def _take_up(judge: Judge, part: int, room: int) -> None:
    bfs, count = judge.bfs, 0
    while part:
        placement, part = judge.members[trailing_zeros(part)], part & (part - 1)
        bfs.shapes[count] = judge.placements[placement, SHAPE]
        bfs.states[0, PLACES + count] = judge.placements[placement, PLACE]
        count += 1
    start(judge.shapes, bfs, count, room)


@inline
def _among(part: int, taken_up: int) -> int:
    """Turn a set of the pieces that were taken up into one of the row's."""
    found = 0
    while taken_up:
        found |= (part & -part) * (taken_up & 1)
        part, taken_up = part & (part - 1), taken_up >> 1
    return found
