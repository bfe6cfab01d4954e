"""Carry the single cube round the target, and collect a solution for each cell on the way.

A search from scratch settles one cell. From there it is far cheaper to lift the cube and a few
pieces round it, and to lay them again with the cube on a cell that is still wanted. When that
keeps failing, the tour searches from scratch again, with a budget that grows for each cell.
When that stalls too, a *roundup* searches all open cells at once, as they share their dead ends.
"""

import numpy as np
from numpy.typing import NDArray

from polysolve.clock import Deadline
from polysolve.compiled.bits import random_state
from polysolve.cover.bitset.layout import (
    BATCH,
    Options,
    lay_out,
    record_size,
)
from polysolve.cover.bitset.search import RowBitsets
from polysolve.cover.problem import Matrix
from polysolve.cover.reduction import Branch, remainder
from polysolve.cover.search import Solutions
from polysolve.solving.retiling import (
    FIRST_BUDGET,
    GIVEN_UP,
    IMPOSSIBLE,
    STOPS,
    WANTED,
    Numbers,
    Tour,
    record_stop,
    travel,
)

STALLED = 3  # stops in one call, below which the roundup has a turn
ROUNDUP_SHARE = 3  # its steps for each one of the tour
MOST_REPEATS = 200  # solutions for settled cells, after which it starts again without those
PAUSE_STEPS = 1_000  # what it costs to stop for a solution


def run_tour(
    matrix: Matrix,
    ease: NDArray[np.float64],
    neighbours: Numbers,
    orbit: Numbers,
    single_at: Numbers,
    seed: int,
    steps_per_call: int,
    deadline: Deadline,
) -> Tour:
    """Settle as many orbits as come easily. The options must be sorted by `ease`."""
    options, levels = lay_out(matrix, paths=True)
    whole = levels._replace(
        rows=np.empty_like(levels.rows[:1]),
        option_of_bit=levels.option_of_bit[:1].copy(),
        fields=levels.fields.copy(),
        stacks=np.empty((1, (BATCH + 1) * record_size(options, levels)), np.uint64),
    )
    cells, depth = len(orbit), options.path_length
    tour = Tour(
        neighbours=neighbours,
        orbit=orbit,
        single_at=single_at,
        peers=np.searchsorted(ease, ease),
        status=np.where(single_at >= 0, WANTED, GIVEN_UP),
        budget=np.full(cells, FIRST_BUDGET + 4 * depth),
        stops=np.zeros(cells, np.int64),
        solutions=np.empty((cells, depth), np.int32),
        counters=np.zeros(2, np.int64),
        owner=np.zeros(cells, np.int64),
        lifted=np.zeros(depth, np.bool_),
        freed=np.zeros(cells, np.int64),
        found=np.empty((BATCH, depth), np.int32),
        random=random_state(seed),
    )
    roundup, stops = _Roundup(matrix, options, tour), 0
    while not deadline.passed and travel(
        options, levels, whole, matrix.option_count, tour, steps_per_call
    ):
        if tour.counters[STOPS] < stops + STALLED:
            roundup.go_on(ROUNDUP_SHARE * steps_per_call, deadline)
        stops = tour.counters[STOPS]
    roundup.go_on(roundup.spent, deadline)  # for the cells that the tour gave up
    return tour


class _Roundup:
    """One search with the cube on any open cell. A cell that it never reaches is impossible."""

    def __init__(self, matrix: Matrix, options: Options, tour: Tour) -> None:
        self._matrix, self._options, self._tour = matrix, options, tour
        self._search: RowBitsets | None = None
        self._repeats = self.spent = 0

    def go_on(self, steps: int, deadline: Deadline) -> None:
        self.spent += steps
        while steps > 0 and not deadline.passed and self._is_one_cube() and self._open().any():
            search = self._search or self._start()
            before = search.steps
            for _ in search.slices(deadline, steps):
                if len(solutions := search.take()):
                    self._collect(solutions)
                    break
            steps -= search.steps - before + PAUSE_STEPS
            if search.done:
                self._tour.status[self._open()] = IMPOSSIBLE

    def _collect(self, solutions: Solutions) -> None:
        """Record them. A new search loses the dead ends met, so it waits for many repeats."""
        tour = self._tour
        for row in self._rest.restore(solutions).tolist():
            solution, stops = [option for option in row if option >= 0], tour.counters[STOPS]
            tour.found[0] = solution + [-1] * (tour.found.shape[1] - len(solution))
            record_stop(self._options, tour)
            self._repeats += int(tour.counters[STOPS] == stops)
        if self._repeats > MOST_REPEATS:
            self._search, self._repeats = None, 0

    def _start(self) -> RowBitsets:
        banned = self._tour.single_at[~self._open() & (self._tour.single_at >= 0)]
        self._rest = remainder(self._matrix, Branch(banned=tuple(banned.tolist())))
        self._search = RowBitsets(self._rest.matrix, 1)
        return self._search

    def _open(self) -> NDArray[np.bool_]:
        """Mark the least cell of each orbit that is not settled."""
        tour = self._tour
        leading = (tour.orbit == np.arange(len(tour.orbit))) & (tour.single_at >= 0)
        return np.asarray(leading & np.isin(tour.status, (WANTED, GIVEN_UP)))

    def _is_one_cube(self) -> bool:
        """A second copy of the cube would have to be free to lie anywhere."""
        matrix, single = self._matrix, self._tour.single_at.max()
        items = matrix.items[matrix.starts[single] : matrix.starts[single + 1]]
        return bool(len(items) == 2 and matrix.exact()[items].all())
