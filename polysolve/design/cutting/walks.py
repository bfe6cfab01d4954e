"""Random walks from one dissection that comes wholly apart to the next."""

from math import ceil, log
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.design.cutting.dissection import Dissection, Owners, make_change
from polysolve.design.cutting.overlaps import (
    BLOCKS_THE_WAY,
    Overlaps,
    accept,
    follow_all,
    follow_change,
    undo,
)
from polysolve.design.cutting.rating import MOST_STATES, Rater, looseness, rate
from polysolve.native.bits import popcount, random_fraction
from polysolve.native.jit import helper, inline, kernel
from polysolve.native.signatures import RowsOf

TEMPERATURE = 0.45  # in levels
DEEPEST_DIP = 2  # levels below a walk's first
DETOUR_CHANCE = 0.1  # that a change which blocks the way is rated; it nearly always just locks
SPARE_STATES = 200  # beyond twice those of a walk's first. A locked one would use all it is given
SMALLNESS = 60  # over its size: what a piece takes from the raggedness
STEP_WORK, MOST_WORK = 40, 2_000_000  # of one call
MOST_FINDS = 64  # of a walk

FIND = np.dtype([(name, np.int64) for name in ("way", "level", "moves")])


class Finds(NamedTuple):
    """The last dissection that a walk has met for each way to come apart."""

    ratings: Annotated[NDArray[np.void], FIND]
    owners: RowsOf[Owners]


def room_for_finds(cells: int) -> Finds:
    return Finds(np.zeros(MOST_FINDS, FIND), np.zeros((MOST_FINDS, cells), np.int8))


@kernel
def walk(dissection: Dissection, overlaps: Overlaps, rater: Rater, finds: Finds, steps: int) -> int:
    """Walk among interlocking dissections, and favour high levels. Return the number of finds.

    That is 0 if the first does not interlock or does not come apart.
    """
    status, last_work = rater.status[0], overlaps.log[0]["work"] + MOST_WORK
    follow_all(overlaps, dissection)
    status["room"] = MOST_STATES
    level = _rate_interlocking(overlaps, rater, 1)
    if not level:
        return 0
    accept(overlaps)
    status["room"] = min(SPARE_STATES + 2 * status["widest"], MOST_STATES)
    lowest = max(level - DEEPEST_DIP, min(level, 2))
    row = _row_of(finds, 0, rater, level)
    found = 1
    _copy_owners(dissection, finds, row)
    while steps and found < MOST_FINDS and overlaps.log[0]["work"] < last_work:
        steps -= 1
        overlaps.log[0]["work"] += STEP_WORK
        if not make_change(dissection):
            continue
        effects = follow_change(overlaps, dissection)
        if effects:
            after = 0
            if not effects & BLOCKS_THE_WAY or random_fraction(dissection.random) < DETOUR_CHANCE:
                least = max(ceil(level - _dip(dissection)), lowest)
                after = _rate_interlocking(overlaps, rater, least)
            if not after:
                undo(dissection, overlaps)
                continue
            accept(overlaps)
            level = after
            row = _row_of(finds, found, rater, level)
            found = max(found, row + 1)
        _copy_owners(dissection, finds, row)
    return found


@kernel
def wander(
    dissection: Dissection, overlaps: Overlaps, rater: Rater, changes: int, to_ragged: bool
) -> int:
    """Try so many changes, and keep those after which it comes apart. Return how many those are."""
    follow_all(overlaps, dissection)
    kept, last_work = 0, overlaps.log[0]["work"] + MOST_WORK
    before = _raggedness(dissection)
    while changes and overlaps.log[0]["work"] < last_work:
        changes -= 1
        if not make_change(dissection):
            continue
        follow_change(overlaps, dissection)
        after = _raggedness(dissection)
        is_wanted = not to_ragged or after >= before - _dip(dissection)
        if is_wanted and rate(overlaps, rater, 1):
            kept, before = kept + 1, after
        else:
            undo(dissection, overlaps)
    return kept


@kernel
def first_level(dissection: Dissection, overlaps: Overlaps, rater: Rater) -> int:
    """Return 0 unless it is found to come wholly apart."""
    follow_all(overlaps, dissection)
    return rate(overlaps, rater, 1)


@helper
def _rate_interlocking(overlaps: Overlaps, rater: Rater, least: int) -> int:
    """As `rate`, but level 1 counts only if there is just one piece that can leave at first."""
    level = rate(overlaps, rater, least)
    if level != 1:
        return level
    key = rater.status[0]["first_out"]
    if popcount(key) > 1:
        key ^= (1 << len(rater.entry)) - 1
    return int(popcount(key) == 1 and not looseness(overlaps, rater, key))


@inline
def _dip(dissection: Dissection) -> float:
    """Draw how much worse a change may be."""
    return -TEMPERATURE * log(1 - random_fraction(dissection.random))


@helper
def _raggedness(dissection: Dissection) -> float:
    """Count the ends of branches, less some for each small piece, which would fit anywhere."""
    owner, ragged = dissection.owner, 0.0
    for cell in dissection.loose:
        joints = 0
        for neighbour in dissection.beside[cell]:
            joints += owner[neighbour] == owner[cell]
        ragged += joints == 1
    for size in dissection.size[:-1]:
        ragged -= SMALLNESS / size
    return ragged


@inline
def _row_of(finds: Finds, found: int, rater: Rater, level: int) -> int:
    """Note the last rating in the row of its way, which may be a new one."""
    status = rater.status[0]
    way = status["way"] if level > 1 else status["moves"]  # at level 1, only later moves differ
    row = 0
    while row < found and finds.ratings[row]["way"] != way:
        row += 1
    rating = finds.ratings[row]
    rating["way"], rating["level"], rating["moves"] = way, level, status["moves"]
    return row


@inline
def _copy_owners(dissection: Dissection, finds: Finds, row: int) -> None:
    owners = finds.owners[row]
    for cell in range(len(owners)):
        owners[cell] = dissection.owner[cell]
