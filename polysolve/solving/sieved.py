"""A search that finds only the solutions that come apart, and gives up on nodes that have locks."""

from collections.abc import Iterator
from math import inf
from typing import TYPE_CHECKING

import numpy as np

from polysolve.clock import Deadline
from polysolve.cover.reduction import Remainder
from polysolve.cover.search import Search, Solutions

if TYPE_CHECKING:
    from polysolve.disassembly.sifter import Sifter

SIFTING_SECONDS = 2e-5  # a guess for each assembly, to price a search by
_NONE: Solutions = np.empty((0, 0), np.int32)


class Sieved(Search):
    """Wraps a search of a remainder that keeps its solutions. Its steps are that search's."""

    def __init__(self, search: Search, rest: Remainder, sifter: "Sifter") -> None:
        self._search, self._rest, self._sifter = search, rest, sifter
        self._waiting, self._passed, self._deadline = _NONE, list[Solutions](), Deadline()
        self._met_a_lock = False

    def slices(self, deadline: Deadline, budget: float = inf) -> Iterator[None]:
        self._deadline = deadline  # one assembly can take far longer than a slice
        return super().slices(deadline, budget)

    def advance(self, steps: int) -> None:
        search = self._search
        if not len(self._waiting):
            if self._met_a_lock:
                search.prune(lambda paths: self._sifter.have_locks(self._rest.restore(paths)))
            search.advance(steps)
            self._waiting, self._met_a_lock, self.steps = search.take(), False, search.steps
        if len(self._waiting):
            with self._deadline.heeded():
                self._judge()
        self.done = search.done and not len(self._waiting)

    def take(self) -> Solutions:
        passed, self._passed = self._passed, []
        return np.vstack(passed) if passed else _NONE

    def split(self) -> "Sieved | None":
        if not self._search.done:
            half = self._search.split()
            return Sieved(half, self._rest, self._sifter) if half else None
        if len(self._waiting) < 2:
            return None
        other = Sieved(self._search, self._rest, self._sifter)
        self._waiting, other._waiting = self._waiting[::2], self._waiting[1::2]
        return other

    def close(self) -> None:
        self._search.close()

    def _judge(self) -> None:
        passes = self._sifter.passes(self._rest.restore(self._waiting))
        judged, self._waiting = np.split(self._waiting, [len(passes)])
        self._met_a_lock |= not passes.all()
        self.found += int(passes.sum())
        self._passed += [judged[passes]] if passes.any() else []
