"""Count by sweeping, in passes over a batch of nodes, with no branch to mispredict.

A record is a node's window and state, the places it has yet to try, and its third word if that is
in use. The passes work as those of the row-bitset search do. The first records are the layout's
openings.
"""

from copy import copy
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.cover import tuning
from polysolve.cover.engines.sweep.layout import (
    LEAN_STRIDE,
    LINK,
    MORE,
    MOST_OPENINGS,
    PAGE_MASK,
    STATE,
    WINDOW,
    Sweep,
    choices,
    greatest_depth,
    is_lean,
    lay_out,
    lean_choices,
    openings,
    play,
    play_more,
)
from polysolve.cover.problem import Matrix
from polysolve.cover.search import Price, Search, Setup, deal, sample_width
from polysolve.native.bits import (
    either,
    int64,
    peek,
    poke,
    popcount,
    random_fraction,
    random_state,
    trailing_zeros,
)
from polysolve.native.jit import inline, kernel
from polysolve.native.signatures import RowsOf

SHORT, LONG = 3, 4  # words of a record
BATCH = 64
SPARE = 32 * BATCH  # records, past which passes shrink to one so that the stack stays bounded
UNPLANTED = -1

Records = NDArray[np.int64]


class _Work(NamedTuple):
    openings: RowsOf[Records]
    stack: Records
    children: Records
    trails: Records  # of the solutions, if they are kept


class SweepCounter(Search):
    def __init__(self, matrix: Matrix, setup: Setup) -> None:
        self._sweep = sweep = lay_out(matrix, setup.order, setup.tags)
        self._size = LONG if sweep.has_more else SHORT
        self._work = _Work(
            openings=openings(matrix, sweep),
            stack=np.empty((SPARE + BATCH + greatest_depth(sweep) + 2) * self._size, np.int64),
            children=np.empty(3 * BATCH, np.int64),
            trails=np.empty(0 if setup.tags is None else setup.keep + 2 * BATCH, np.int64),
        )
        self._top, self._kept = UNPLANTED, 0

    @staticmethod
    def price(matrix: Matrix, setup: Setup, effort: float) -> Price:
        """Estimate the tree and its solutions from a random few nodes of each of its levels."""
        sweep = lay_out(matrix, setup.order, setup.tags)
        step = tuning.SWEEP_STEP + tuning.SWEEP_TABLE * (sweep.stride - LEAN_STRIDE)
        width = max(sample_width(matrix, 2 * step, effort), MOST_OPENINGS)
        records, masses = np.empty((2, width + 1, LONG), np.int64), np.ones((2, width + 1))
        random = random_state(setup.seed)
        nodes, solutions = _sample(sweep, openings(matrix, sweep), records, masses, random)
        return Price(nodes * step, step, solutions)

    def advance(self, steps: int) -> None:
        self._top, found, taken = _advance(self._sweep, self._work, self._top, self._kept, steps)
        self.found += found
        self.steps += taken
        self._kept += found if len(self._work.trails) else 0
        self.done = self._top == 0

    def take_trails(self) -> Records:
        kept, self._kept = self._kept, 0
        return self._work.trails[:kept].copy()

    def split(self) -> "SweepCounter":
        other, (starts, *scratch) = copy(self), self._work
        other.found = other.steps = other._kept = 0
        other._work = _Work(starts, *map(np.empty_like, scratch))
        self._top, other._top = deal(self._work.stack, other._work.stack, self._top, self._size)
        return other


@kernel
def _advance(sweep: Sweep, work: _Work, top: int, kept: int, budget: int) -> tuple[int, int, int]:
    """Visit about `budget` nodes. Return the stack's top, the solutions and the nodes."""
    found = steps = 0
    size = LONG if sweep.has_more else SHORT
    if top == UNPLANTED:
        top, found = _plant(sweep, work.openings, work.stack, size, work.trails)
    while top and steps < budget and not 0 < len(work.trails) <= kept + found + BATCH:
        end = max(top - (BATCH if top < SPARE * size else 1) * size, 0)
        steps += (top - end) // LONG if sweep.has_more else (top - end) // SHORT
        if sweep.has_more and is_lean(sweep):  # constants spare each node the questions
            top, solved = _one_pass(sweep, work, end, top, kept + found, LONG, True)
        elif sweep.has_more:
            top, solved = _one_pass(sweep, work, end, top, kept + found, LONG, False)
        elif is_lean(sweep):
            top, solved = _one_pass(sweep, work, end, top, 0, SHORT, True)
        else:
            top, solved = _one_pass(sweep, work, end, top, 0, SHORT, False)
        found += solved
    return top, found, steps


@inline
def _one_pass(
    sweep: Sweep, work: _Work, end: int, top: int, kept: int, size: int, lean: int
) -> tuple[int, int]:
    """Give each record from `end` on its next child. Return the new top, and the solutions."""
    stack, children = work.stack, work.children
    parent, children_end, found = end, 0, 0
    while parent < top:
        window, state = peek(stack, parent), peek(stack, parent + 1)
        untried, more = peek(stack, parent + 2), peek(stack, parent + 3) if size == LONG else 0
        end = _push(stack, end, size, window, state, more, untried & (untried - 1))
        parent += size
        if size == LONG:
            poke(children, children_end + 2, play_more(sweep, state, more, trailing_zeros(untried)))
        window, state = play(sweep, window, state, trailing_zeros(untried))
        poke(children, children_end, window)
        poke(children, children_end + 1, state)
        children_end += size - 1
    # In a loop of their own, the lookups of more children overlap.
    child = 0
    while child < children_end:
        window, state = peek(children, child), peek(children, child + 1)
        more = peek(children, child + 2) if size == LONG else 0
        untried = (
            lean_choices(sweep, window, state) if lean else choices(sweep, window, state, more)
        )
        if state & PAGE_MASK == sweep.last_page:
            if size == LONG and len(work.trails):
                poke(work.trails, kept + found, more)
            found, untried = found + (untried != 0), 0
        end = _push(stack, end, size, window, state, more, untried)
        child += size - 1
    return end, found


@inline
def _plant(
    sweep: Sweep, openings: Records, records: Records, size: int, trails: Records
) -> tuple[int, int]:
    """Write the first records. Return their end, and how many openings are solutions already."""
    end = found = 0
    for opening in openings:
        covered, more = trailing_zeros(~opening[WINDOW]), opening[MORE]
        window, state = opening[WINDOW] >> covered, opening[STATE] + covered
        untried = choices(sweep, window, state, more)
        if state & PAGE_MASK == sweep.last_page:
            if len(trails):
                trails[found] = more
            found, untried = found + (untried != 0), 0
        end = _push(records, int64(end), size, window, state, more, untried)
    return end, found


@inline
def _push(
    records: Records, end: int, size: int, window: int, state: int, more: int, untried: int
) -> int:
    """Write a record, and return the new end: past it only if it has something to try."""
    poke(records, end, window)
    poke(records, end + 1, state)
    poke(records, end + 2, untried)
    if size == LONG:
        poke(records, end + 3, more)
    return int(end + either(untried != 0, size, 0))


@kernel
def _sample(
    sweep: Sweep,
    openings: RowsOf[Records],
    records: RowsOf[RowsOf[Records]],
    masses: RowsOf[NDArray[np.float64]],
    random: NDArray[np.uint64],
) -> tuple[float, float]:
    """Estimate the nodes and solutions from a few of each level, the fertile ones the likelier.

    A kept node's *mass* is how many it stands for. Both arrays are by level, odd or even.
    """
    level, width, nodes, size = 0, masses.shape[1] - 1, 0.0, records.shape[2]
    end, solved = _plant(sweep, openings, records[0], size, records[0, 0][:0])
    kept, solutions = end // size, 1.0 * solved
    while kept:
        parents, gap, mark = kept, np.inf, np.inf
        for is_choosing in (False, True):  # the first round only adds up their weights
            kept, weight = 0, 0.0
            for parent in range(parents):
                start, counters = records[level, parent, 0], records[level, parent, 1]
                untried = records[level, parent, 2]
                while untried:
                    place = trailing_zeros(untried)
                    more = play_more(sweep, counters, records[level, parent, 3], place)
                    window, state = play(sweep, start, counters, place)
                    fits, untried = choices(sweep, window, state, more), untried & (untried - 1)
                    nodes += masses[level, parent] * is_choosing
                    if place == LINK:  # more children of the same parent
                        counters, untried = state, fits
                        continue
                    is_last = state & PAGE_MASK == sweep.last_page
                    if is_last and fits and is_choosing:
                        solutions += masses[level, parent]
                    children = popcount(fits) * (not is_last)
                    weight += masses[level, parent] * children
                    if weight > mark and children and kept <= width:
                        hits = np.ceil((weight - mark) / gap)
                        _push(records[1 - level], kept * size, size, window, state, more, fits)
                        masses[1 - level, kept] = hits * gap / children
                        mark, kept = mark + hits * gap, kept + 1
            gap = weight / width
            mark = gap * random_fraction(random)
        level = 1 - level
    return nodes, solutions
