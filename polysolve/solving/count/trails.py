"""Tell a solution's position from one number, its *trail*: the sum of its markers' *tags*.

Tags are random, and drawn again until no two positions have the same trail. The low bits of a
trail count its markers.
"""

from itertools import count
from random import Random

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import check_time
from polysolve.encode.promise import NOWHERE, Promise
from polysolve.model.positions import every_position

Numbers = NDArray[np.int64]


class Trails:
    def __init__(self, promise: Promise) -> None:
        puzzle, self.size = promise.puzzle, promise.size
        self._bits = promise.size.bit_length()
        unskipped = every_position(puzzle.replace(skip=()))[1] if puzzle.skip else promise.rows
        for seed in count():
            random = Random(seed)
            drawn = [random.getrandbits(63 - self._bits) for _ in promise.sites]
            self.by_site = np.array(drawn, np.int64) << self._bits | 1
            if np.diff(np.sort(self._sums(unskipped))).all():
                break
        trails = self._sums(promise.rows)
        self._order = trails.argsort()
        self._sorted = trails[self._order]
        markers = promise.encoding.marker[promise.cell_of]
        self.tags = np.zeros(promise.encoding.matrix.option_count, np.int64)  # by option
        self.tags[markers[markers >= 0]] = self.by_site[markers >= 0]

    def are_complete(self, trails: Numbers) -> NDArray[np.bool_]:
        are_complete: NDArray[np.bool_] = trails & ((1 << self._bits) - 1) == self.size
        return are_complete

    def positions(self, trails: Numbers) -> Numbers:
        """Return the position of each complete trail, or NOWHERE for one that is skipped."""
        places = self._sorted.searchsorted(trails) % len(self._sorted)
        return np.where(self._sorted[places] == trails, self._order[places], NOWHERE)

    def _sums(self, rows: NDArray[np.int32]) -> Numbers:
        sums = np.zeros(len(rows), np.int64)
        for sites in rows.T:
            check_time()
            sums += self.by_site[sites]
        return sums
