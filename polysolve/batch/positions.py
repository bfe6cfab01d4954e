"""A count by position in a checkpoint: the finished counts, and the tasks of one position."""

import numpy as np

from polysolve.batch.count import KeptRunner
from polysolve.batch.leaves import forget_leaves
from polysolve.batch.subtrees import MOST_UNSAVED_SECONDS
from polysolve.encode.promise import Promise
from polysolve.model.puzzle import Puzzle
from polysolve.parallel.checkpoint import Checkpoint, content_key
from polysolve.solving.count.flows import Counts
from polysolve.solving.count.positions import Keeper
from polysolve.solving.count.trails import Numbers

FINISHED, UNDER_WAY = "positions", "position under way"  # keys; positions go by their numbers


class SavingKeeper(Keeper):
    longest_search, longest_memo = 30.0, MOST_UNSAVED_SECONDS
    has_runners = True

    def __init__(self, checkpoint: Checkpoint, promise: Promise) -> None:
        super().__init__(promise)
        checkpoint.claim(
            command="count", puzzle=content_key(promise.puzzle), convention="by position"
        )
        self._checkpoint, self._leaders = checkpoint, promise.leaders
        if stored := checkpoint.get(FINISHED):
            positions, counts = zip(*stored, strict=True)
            numbers = np.array([int(each, 16) for each in counts], object)
            super().keep(promise.orbit[list(positions)].astype(np.int64), numbers)

    def keep(self, orbits: Numbers, counts: Counts) -> None:
        super().keep(orbits, counts)
        if len(orbits):
            known = self._leaders[self.is_known].tolist(), self.counts[self.is_known].tolist()
            stored = [[position, hex(count)] for position, count in zip(*known, strict=True)]
            self._checkpoint.put(FINISHED, stored)

    def runner_for(self, orbit: int, puzzle: Puzzle) -> KeptRunner:
        if self._checkpoint.get(UNDER_WAY) != (position := int(self._leaders[orbit])):
            forget_leaves(self._checkpoint)
            self._checkpoint.put(UNDER_WAY, position)
        return KeptRunner(puzzle, self._checkpoint)
