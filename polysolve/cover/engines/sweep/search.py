"""Count by sweeping, in passes over a batch of nodes, with no branch to mispredict.

A record is three words: a node's window and state, and the places it has yet to try. The passes
work as those of the row-bitset search do. The first records are the layout's openings.
"""

from copy import copy

import numpy as np
from numpy.typing import NDArray

from polysolve.cover.engines.sweep.layout import (
    LINK,
    MOST_OPENINGS,
    PAGE_MASK,
    Sweep,
    choices,
    greatest_depth,
    is_lean,
    lay_out,
    lean_choices,
    openings,
    play,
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

RECORD = 3
BATCH = 64
SPARE = 32 * BATCH  # records, past which passes shrink to one so that the stack stays bounded
UNPLANTED = -1
STEP_SECONDS = 5e-9

Records = NDArray[np.int64]


class SweepCounter(Search):
    def __init__(self, matrix: Matrix, setup: Setup) -> None:
        self._sweep = sweep = lay_out(matrix, setup.order)
        self._stack = np.empty((SPARE + BATCH + greatest_depth(sweep) + 2) * RECORD, np.int64)
        self._children = np.empty(2 * BATCH, np.int64)
        self._openings, self._top = openings(matrix, sweep), UNPLANTED

    @staticmethod
    def price(matrix: Matrix, setup: Setup, effort: float) -> Price:
        """Estimate the size of the tree from a random few nodes of each of its levels."""
        sweep = lay_out(matrix, setup.order)
        width = max(sample_width(matrix, 2 * STEP_SECONDS, effort), MOST_OPENINGS)
        records, masses = np.empty((2, width + 1, RECORD), np.int64), np.ones((2, width + 1))
        nodes = _sample(sweep, openings(matrix, sweep), records, masses, random_state(setup.seed))
        return Price(nodes * STEP_SECONDS, STEP_SECONDS)

    def advance(self, steps: int) -> None:
        self._top, found, taken = _advance(
            self._sweep, self._openings, self._stack, self._children, self._top, steps
        )
        self.found += found
        self.steps += taken
        self.done = self._top == 0

    def split(self) -> "SweepCounter":
        other = copy(self)
        other.found = other.steps = 0
        other._stack, other._children = np.empty_like(self._stack), np.empty_like(self._children)
        self._top, other._top = deal(self._stack, other._stack, self._top, RECORD)
        return other


@kernel
def _advance(
    sweep: Sweep,
    openings: RowsOf[Records],
    stack: Records,
    children: Records,
    top: int,
    budget: int,
) -> tuple[int, int, int]:
    """Visit about `budget` nodes. Return the stack's top, the solutions and the nodes."""
    found = steps = 0
    if top == UNPLANTED:
        top, found = _plant(sweep, openings, stack)
    while top and steps < budget:
        end = max(top - (BATCH if top < SPARE * RECORD else 1) * RECORD, 0)
        steps += (top - end) // RECORD
        if is_lean(sweep):  # a constant spares each node the question
            top, solved = _one_pass(sweep, stack, children, end, top, True)
        else:
            top, solved = _one_pass(sweep, stack, children, end, top, False)
        found += solved
    return top, found, steps


@inline
def _one_pass(
    sweep: Sweep, stack: Records, children: Records, end: int, top: int, lean: int
) -> tuple[int, int]:
    """Give each record from `end` on its next child. Return the new top, and the solutions."""
    parent, children_end, found = end, 0, 0
    while parent < top:
        window, state = peek(stack, parent), peek(stack, parent + 1)
        untried = peek(stack, parent + 2)
        end = _push(stack, end, window, state, untried & (untried - 1))
        parent += RECORD
        window, state = play(sweep, window, state, trailing_zeros(untried))
        poke(children, children_end, window)
        poke(children, children_end + 1, state)
        children_end += 2
    # In a loop of their own, the lookups of more children overlap.
    child = 0
    while child < children_end:
        window, state = peek(children, child), peek(children, child + 1)
        untried = lean_choices(sweep, window, state) if lean else choices(sweep, window, state)
        if state & PAGE_MASK == sweep.last_page:
            found, untried = found + (untried != 0), 0
        end = _push(stack, end, window, state, untried)
        child += 2
    return end, found


@inline
def _plant(sweep: Sweep, openings: Records, records: Records) -> tuple[int, int]:
    """Write the first records. Return their end, and how many openings are solutions already."""
    end = found = 0
    for opening in openings:
        covered = trailing_zeros(~opening[0])
        window, state = opening[0] >> covered, opening[1] + covered
        untried, is_last = choices(sweep, window, state), state & PAGE_MASK == sweep.last_page
        found += is_last and untried != 0
        end = _push(records, int64(end), window, state, 0 if is_last else untried)
    return end, found


@inline
def _push(records: Records, end: int, window: int, state: int, untried: int) -> int:
    """Write a record, and return the new end: past it only if it has something to try."""
    poke(records, end, window)
    poke(records, end + 1, state)
    poke(records, end + 2, untried)
    return int(end + either(untried != 0, RECORD, 0))


@kernel
def _sample(
    sweep: Sweep,
    openings: RowsOf[Records],
    records: RowsOf[RowsOf[Records]],
    masses: RowsOf[NDArray[np.float64]],
    random: NDArray[np.uint64],
) -> float:
    """Estimate the nodes from a few of each level, those with more children the likelier.

    A kept node's *mass* is how many it stands for. Both arrays are by level, odd or even.
    """
    level, width, nodes = 0, masses.shape[1] - 1, 0.0
    kept = _plant(sweep, openings, records[0])[0] // RECORD
    while kept:
        parents, gap, mark = kept, np.inf, np.inf
        for is_choosing in (False, True):  # the first round only adds up their weights
            kept, weight = 0, 0.0
            for parent in range(parents):
                start, counters = records[level, parent, 0], records[level, parent, 1]
                untried = records[level, parent, 2]
                while untried:
                    place = trailing_zeros(untried)
                    window, state = play(sweep, start, counters, place)
                    fits, untried = choices(sweep, window, state), untried & (untried - 1)
                    nodes += masses[level, parent] * is_choosing
                    if place == LINK:  # more children of the same parent
                        counters, untried = state, fits
                        continue
                    children = popcount(fits) * (state & PAGE_MASK != sweep.last_page)
                    weight += masses[level, parent] * children
                    if weight > mark and children and kept <= width:
                        hits = np.ceil((weight - mark) / gap)
                        _push(records[1 - level], kept * RECORD, window, state, fits)
                        masses[1 - level, kept] = hits * gap / children
                        mark, kept = mark + hits * gap, kept + 1
            gap = weight / width
            mark = gap * random_fraction(random)
        level = 1 - level
    return nodes
