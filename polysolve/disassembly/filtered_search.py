"""A search that finds only the solutions that come apart, and gives up on nodes that have locks."""

from collections.abc import Callable, Iterator
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import Deadline
from polysolve.base.errors import OutOfTime
from polysolve.cover.group import Mask
from polysolve.cover.reduction import Remainder
from polysolve.cover.search import Search, Solutions

if TYPE_CHECKING:
    from polysolve.disassembly.filter import AssemblyFilter

FILTERING_SECONDS = 2e-5  # a guess for each assembly, to price a search by
WORTH_A_LOCK = 256  # solutions in a row that are passed over, which may have millions behind them
FEW_KNOWN, SHORTEST_STRIDE, LONGEST_STRIDE = 16, 64, 1 << 40  # assemblies, and steps
_NONE: Solutions = np.empty((0, 0), np.int32)


class FilteredSearch(Search):
    """Wraps a search of a remainder that keeps its solutions. Its steps are that search's.

    If `leads` is given, it marks the one solution of each orbit that is to be judged.
    """

    def __init__(
        self,
        search: Search,
        rest: Remainder,
        assembly_filter: "AssemblyFilter",
        leads: Callable[[NDArray[np.intp]], Mask] | None,
    ) -> None:
        self._search, self._rest, self._filter, self._leads = search, rest, assembly_filter, leads
        self._waiting = _NONE  # found, and not yet judged
        self._passed: list[Solutions] = []
        self._deadline = Deadline()
        self._may_prune = False
        self._known = 0  # assemblies that had a known lock, since the last pruning
        self._stride = LONGEST_STRIDE  # steps between prunings

    def slices(self, deadline: Deadline, budget: float = inf) -> Iterator[None]:
        self._deadline = deadline  # one assembly can take far longer than a slice
        return super().slices(deadline, budget)

    def advance(self, steps: int) -> None:
        try:
            with self._deadline:
                if not len(self._waiting):
                    self._assemble(steps)
                if len(self._waiting):
                    self._judge()
        except OutOfTime:
            return  # `slices` sees the deadline too, and stops
        self.done = self._search.done and not len(self._waiting)

    def take(self) -> Solutions:
        passed, self._passed = self._passed, []
        return np.vstack(passed) if passed else _NONE

    def split(self) -> "FilteredSearch | None":
        if not self._search.done:
            half = self._search.split()
            return FilteredSearch(half, self._rest, self._filter, self._leads) if half else None
        if len(self._waiting) < 2:
            return None
        other = FilteredSearch(self._search, self._rest, self._filter, self._leads)
        self._waiting, other._waiting = self._waiting[::2], self._waiting[1::2]
        return other

    def close(self) -> None:
        self._search.close()

    def _assemble(self, steps: int) -> None:
        """Find more assemblies. Prune more often while many of them have known locks."""
        search, rest = self._search, self._rest
        is_overdue = self._may_prune and search.prune(self._barred) and self._known > FEW_KNOWN
        stride = min(self._stride, steps) // 2 if is_overdue else 2 * self._stride
        self._stride = min(max(stride, SHORTEST_STRIDE), LONGEST_STRIDE)
        search.advance(min(steps, self._stride))
        self.steps = search.steps
        self._may_prune, self._known = False, 0
        found = search.take()
        self._waiting = found[self._leads(rest.restore(found))] if self._leads else found
        if len(found) >= WORTH_A_LOCK and not len(self._waiting):
            self._filter.glance(rest.restore(found[-1:]))
            self._may_prune = True

    def _barred(self, chosen: Solutions) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Ask the filter what some nodes must do without, in the remainder's own numbers."""
        nodes, options = self._filter.barred(self._rest.restore(chosen))
        numbers = self._numbers[options.clip(max=len(self._numbers) - 1)]
        is_here = (numbers >= 0) | (options < 0)
        return nodes[is_here], numbers[is_here]

    @cached_property
    def _numbers(self) -> NDArray[np.intp]:
        """Each option's number in the remainder, or -1. The last stands for all later ones."""
        numbers = np.full(self._rest.options.max(initial=0) + 2, -1)
        numbers[self._rest.options] = np.arange(len(self._rest.options))
        return numbers

    def _judge(self) -> None:
        passes, known = self._filter.passes(self._rest.restore(self._waiting))
        self._known += known
        judged, self._waiting = np.split(self._waiting, [len(passes)])
        self._may_prune |= not passes.all()
        self.found += int(passes.sum())
        if passes.any():
            self._passed.append(judged[passes])
